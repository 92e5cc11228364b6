"""The parts of an R Markdown or Quarto text: its header, its chunks with their options, and its prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from rstep.errors import RStepError
from rstep.language.script_parser import parse_script
from rstep.language.script_syntax import Unsupported
from rstep.language.syntax import Argument, Call, Constant, Node

_OPENING = re.compile(r"([\t >]*)(`{3,})\s*\{([a-zA-Z0-9_]+)( *[ ,].*)?\}\s*")
_CLOSING = re.compile(r"[\t >]*(`{3,})\s*")
_INLINE = re.compile(r"(?<!^``)(?<!\n``)`r[ #]([^`]+?)\s*`")
_UNREADABLE = Unsupported("rstep cannot read its options")


@dataclass(frozen=True)
class Chunk:
    first_line: int  # Of its code
    code: list[str]
    options: dict[str, Node]
    text: str  # As it stands in the document, with its fences

    @property
    def label(self) -> str | None:
        label = self.options.get("label")
        return str(label.value) if isinstance(label, Constant) else None


@dataclass(frozen=True)
class Prose:
    first_line: int
    text: str

    def inline_code(self) -> Iterator[tuple[int, str]]:
        """Yield the line and the text of each piece of inline code."""
        for found in _INLINE.finditer(self.text):
            yield self.first_line + self.text.count("\n", 0, found.start()), found[1]


def header_of(source: str) -> dict[str, Any]:
    found = re.match(r"\s*---[ \t]*\n(.*?)\n(---|\.\.\.)[ \t]*(\n|$)", source, re.S)
    header = _yaml(found[1]) if found else None
    return header if isinstance(header, dict) else {}


def parts_of(source: str) -> Iterator[Chunk | Prose]:
    """Yield the chunks of R and the prose between them. A chunk in another language is prose."""
    lines, start, place = source.split("\n"), 0, 0
    while place < len(lines):
        if opening := _OPENING.fullmatch(lines[place]):
            end = next((i for i in range(place + 1, len(lines)) if _closes(lines[i], opening[2])), len(lines))
            if opening[3].lower() == "r":
                yield Prose(start + 1, "\n".join(lines[start:place]))
                yield _chunk(opening, lines[place : end + 1], place + 1, end - place - 1)
                start = end + 1
            place = end
        place += 1
    yield Prose(start + 1, "\n".join(lines[start:]))


def _closes(line: str, fence: str) -> bool:
    closing = _CLOSING.fullmatch(line)
    return closing is not None and len(closing[1]) >= len(fence)


def _chunk(opening: re.Match[str], lines: list[str], fence_line: int, count: int) -> Chunk:
    code = [line.removeprefix(opening[1]).removeprefix(opening[1].rstrip()) for line in lines[1 : count + 1]]
    marked = next((i for i, line in enumerate(code) if not line.startswith("#|")), len(code))
    options = _r_options(opening[4] or "") | _marked_options("\n".join(line[3:] for line in code[:marked]))
    return Chunk(fence_line + 1 + marked, code[marked:], options, "\n".join(lines))


def _r_options(text: str) -> dict[str, Node]:
    """Read options that are written as a call's arguments. A label without quotes may come first, commas and all."""
    first, _, rest = text.strip(" ,").partition(",")
    if len(first) > 1 and first[0] not in "'\"" and (words := re.fullmatch(r"([^=]*)(?:,|$)(.*)", text.strip(" ,"))):
        first, rest = words.groups()
    label = {} if "=" in first or not first else {"label": Constant(first.strip(" '\""), "character")}
    call = _parsed(f"options({rest if label else text.strip(' ,')}\n)")
    if not isinstance(call, Call):
        return {**label, "eval": call}
    return label | {argument.name: argument.value for argument in call.arguments if argument.name and argument.value}


def _marked_options(text: str) -> dict[str, Node]:
    """Read the options of lines that start with #|, in YAML or as in a chunk's first line."""
    if not re.match(r"[^ :]+:($|\s)", text):
        return _r_options(text.replace("\n", " "))
    options = _yaml(text)
    if not isinstance(options, dict):
        return {"eval": _UNREADABLE}
    return {str(name).replace("-", "."): as_r(value) for name, value in options.items()}


def _parsed(code: str) -> Node:
    try:
        (statement,) = parse_script(code).statements
    except (RStepError, ValueError):
        return _UNREADABLE
    return statement.node


class _Loader(yaml.SafeLoader):
    """A YAML loader that takes the tags !r and !expr for R code, and dates for text, as knitr does."""


for _tag in ("!r", "!expr"):
    _Loader.add_constructor(_tag, lambda _, node: _parsed(str(node.value)))
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def _yaml(text: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError:
        return None


def as_r(value: Any) -> Node:
    """Return the R expression for a value of YAML's."""
    if isinstance(value, dict):
        return Call("list", tuple(Argument(as_r(item), str(name)) for name, item in value.items()))
    if isinstance(value, list):
        is_vector = len(set(map(type, value))) == 1 and isinstance(value[0], str | int | float)
        return Call("c" if is_vector else "list", tuple(Argument(as_r(item)) for item in value))
    if isinstance(value, bool):
        return Constant(float(value), "logical")
    if isinstance(value, int | float):
        return Constant(float(value), "integer" if isinstance(value, int) else "double")
    if isinstance(value, str):
        return Constant(value, "character")
    return Constant(None, "NULL") if value is None else value
