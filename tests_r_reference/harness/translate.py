"""This module turns a case's R into the Python that a user would type, by tokens and without rstep's parser."""

import keyword
import re

_TOKEN = re.compile(r"""\s+|"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`|[\d.]+e[-+]?\d+|[\w.]+(?:::)?|<-|[=!<>]=|.""")
_WORDS = {"TRUE": "True", "FALSE": "False", "NULL": "None", "Inf": "np.inf", "^": "**", "$": "."}
_EVALUATED_IN_THE_DATA = ("weights", "subset", "offset", "mustart", "etastart")
_TAKE_EXPRESSIONS = ("lm", "glm", "glm.nb", "update", "model.frame", "dredge", "model.avg", "get.models")
_DEFERRED = ("fails", "attempt", "or_null")
_INVISIBLE = (
    "invisible",
    "options",
    "set.seed",
    "print",
    "num",
    "criteria",
    "influence",
    "path",
    "curve",
    "tabled",
    *_DEFERRED,
)


def translate(code):
    lines = []
    for line in code.splitlines():
        r_code, marker, override = line.partition("# py:")
        if marker:
            lines.append(override.strip())
        elif line.strip() and not line.startswith("#"):
            lines.append(_line(_nested(iter(_TOKEN.findall(r_code)))))
    return "\n".join(lines)


def _nested(tokens):
    """Return the tokens, with a list for each bracketed stretch."""
    items = []
    for token in tokens:
        if token in ")}]":
            return [*items, token]
        items.append([token, *_nested(tokens)] if token in "({[" else token)
    return items


def _split(items, separator):
    parts = [[]]
    for item in items:
        parts.append([]) if item == separator else parts[-1].append(item)
    return [part for part in parts if _solid(part)]


def _solid(items):
    return [item for item in items if isinstance(item, list) or item.strip()]


def _source(items):
    return "".join(item if isinstance(item, str) else _source(item) for item in items)


def _line(items):
    return "\n".join(_statement(part) for part in _split(items, ";"))


def _statement(items):
    first, *rest = _solid(items)
    if first == "for":
        name, values = _split(rest[0][1:-1], "in")
        body = items[items.index(rest[0]) + 1 :]
        braced = isinstance(rest[1], list) and rest[1][0] == "{"
        inner = _line(rest[1][1:-1] if braced else body).replace("\n", "\n    ")
        return f"for {_expression(name)} in {_expression(values)}:\n    {inner}"
    if rest[:1] == ["<-"]:
        return f"{_name(first)} = {_expression(items[items.index('<-') + 1 :])}"
    return _expression(items) if first in _INVISIBLE else f"show({_expression(items)})"


def _name(word):
    name = word.replace(".", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


def _expression(items):
    if "~" in items:
        return repr(_source(items).strip())
    items = _solid(items)
    if ":" in items:
        return "list(range({}, {} + 1))".format(*map(_expression, _split(items, ":")))
    if items[0] == "function":
        return f"lambda {_source(items[1][1:-1])}: {_expression(items[2:])}"
    parts = []
    for before, item in zip([None, *items], items, strict=False):
        if isinstance(item, list):
            parts[-1:] = [_call(before, parts[-1] if parts else "", item)]
        elif not item.endswith("::"):
            parts.append(_WORDS.get(item) or (_name(item) if re.match(r"[^\W\d]", item) else item))
    return "".join(parts)


def _call(function, spelled, bracketed):
    if bracketed[0] != "(":
        raise ValueError(f"{_source(bracketed)} needs a '# py:' line")
    named, unnamed = {}, []
    takes_expressions = function in _TAKE_EXPRESSIONS or ("~" in bracketed and function != "predict")
    for argument in _split(bracketed[1:-1], ","):
        name, *rest = _solid(argument)
        if rest[:1] != ["="]:
            unnamed.append(_expression(argument))
            continue
        value = argument[argument.index("=") + 1 :]
        as_text = name in _EVALUATED_IN_THE_DATA and takes_expressions and _solid(value) != ["NULL"]
        named[name.strip('`"')] = repr(_source(value).strip()) if as_text else _expression(value)
    if function in ("c", "list"):
        entries = [f"{name!r}: {value}" for name, value in named.items()]
        return "{" + ", ".join(entries) + "}" if named else "[" + ", ".join(unnamed) + "]"
    arguments = ", ".join([*unnamed, *(f"{_name(name)}={value}" for name, value in named.items())])
    return f"{spelled}(lambda: {arguments})" if function in _DEFERRED else f"{spelled}({arguments})"
