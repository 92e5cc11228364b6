"""The functions of patsy, formulaic and NumPy in R's words, for an adopted formula and for its scopes."""

from contextlib import suppress
from dataclasses import replace

from rstep.design.environment import Environment
from rstep.design.evaluate import Evaluator
from rstep.errors import FormulaError, quoted
from rstep.formulas.algebra import Variable
from rstep.language.deparse import deparse
from rstep.language.parser import parse
from rstep.language.syntax import Argument, Call, Chain, Constant, Name, Node, Parentheses, Unary
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_factor, as_text

_SAME_NAME = ("log", "log2", "log10", "log1p", "exp", "expm1", "sqrt", "abs", "sign", "floor", "sin", "cos", "tan")
_NUMPY = {
    **{f"np.{name}": name for name in (*_SAME_NAME, "mean", "median")},
    **{"np.absolute": "abs", "np.ceil": "ceiling", "np.minimum": "pmin", "np.maximum": "pmax", "np.where": "ifelse"},
}
_TRUE, _FALSE = Constant(1.0, "logical"), Constant(0.0, "logical")
_WORDS: dict[str, Node] = {"True": _TRUE, "False": _FALSE, "np.pi": Name("pi")}
_CODINGS = {"Treatment": "contr.treatment", "Sum": "contr.sum", "Helmert": "contr.helmert", "Poly": "contr.poly"}


def is_users_function(value: object) -> bool:
    return callable(value) and not str(getattr(value, "__module__", "")).startswith(("patsy", "formulaic"))


def call(function: str, *unnamed: Node, **named: Node) -> Call:
    return Call(function, (*map(Argument, unnamed), *(Argument(value, name) for name, value in named.items())))


def value_of(node: Node, environment: Environment) -> Vector:
    return Evaluator(environment).variable(Variable(deparse(node), node))


def typed_for_adopted(node: Node, environment: Environment) -> Node:
    """A scope or update for an adopted model, in which R's spellings and patsy's may be mixed."""
    return Respeller(environment).respelled(node)


class Respeller:
    """What is R already comes through unchanged."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._kept_as_columns: dict[Node, Node] = {}
        for code in environment.captured:
            with suppress(FormulaError):
                self._kept_as_columns[parse(code)] = Name(code)

    def respelled(self, node: Node) -> Node:
        match node:
            case Name(name) if name in _WORDS and self._environment.column(name) is None:
                return _WORDS[name]
            case Parentheses(inner):
                return Parentheses(self.respelled(inner))
            case Unary(operator, operand):
                return Unary(operator, self.respelled(operand))
            case Chain(operands, operators):
                return Chain(tuple(map(self.respelled, operands)), operators)
            case Call() if node in self._kept_as_columns:
                return self._kept_as_columns[node]
            case Call(function, arguments, None):
                node = Call(function, tuple(replace(a, value=a.value and self.respelled(a.value)) for a in arguments))
                return node if is_users_function(self._environment.captured.get(function)) else self._call(node)
        return node

    def _call(self, node: Call) -> Node:
        match node:
            case Call("Q", (Argument(Constant(str(name))),)):
                return Name(name)
            case Call("C") if not any(argument.name in ("object", "contr", "base") for argument in node.arguments):
                return self._categorical(node)
            case Call("center"):
                return call("scale", _matched(node, "x")["x"], scale=_FALSE)
            case Call("standardize" | "scale") if node.function != "scale" or _names(node) & {"rescale", "ddof"}:
                # R's scale divides by n - 1 whatever ddof was. That changes the unit, and not the model.
                given = _matched(node, "x", "center", "rescale", "ddof")
                switches = {"center": given.get("center", _TRUE), "scale": given.get("rescale", _TRUE)}
                return call("scale", given["x"], **{name: on for name, on in switches.items() if on != _TRUE})
            case Call("bs") if _names(node) & {"include_intercept", "lower_bound", "upper_bound"}:
                given = _matched(node, "x", "df", "knots", "degree", "include_intercept", "lower_bound", "upper_bound")
                x, ends = given.pop("x"), {"min": given.pop("lower_bound", None), "max": given.pop("upper_bound", None)}
                if any(ends.values()):
                    given["Boundary.knots"] = call("c", *(end or call(extreme, x) for extreme, end in ends.items()))
                return call("bs", x, **{name.removeprefix("include_"): value for name, value in given.items()})
        return replace(node, function=_NUMPY.get(node.function, node.function))

    def _categorical(self, node: Call) -> Node:
        """Plain C(x) takes R's order of levels. A coding that the user chose keeps the meaning that it had."""
        arguments = tuple(replace(a, name="contrast") if a.name == "contrasts" else a for a in node.arguments)
        given = _matched(replace(node, arguments=arguments), "data", "contrast", "levels")
        x, coding = given["data"], given.get("contrast")
        factor = x if isinstance(x, Call) and x.function == "factor" else call("factor", x)
        if "levels" in given:
            factor = call("factor", x, levels=self._like(x, given["levels"]))
        if coding is None:
            return factor
        coding = Call(coding.name, ()) if isinstance(coding, Name) else coding
        if not isinstance(coding, Call) or coding.function not in (*_CODINGS, *_CODINGS.values()):
            return node
        kind = _CODINGS.get(coding.function, coding.function)
        in_r = as_factor(value_of(factor, self._environment))
        levels = _python_levels(value_of(factor if "levels" in given else x, self._environment))
        if kind == "contr.treatment":
            reference = _matched(coding, "reference" if coding.function in _CODINGS else "base", least=0)
            first = self._level(levels, *reference.values()) if reference else levels[0]
            if in_r.ordered:
                factor = replace(factor, arguments=(*factor.arguments, Argument(_FALSE, "ordered")))
            is_default = not reference and first == in_r.levels[0]
            return factor if is_default else call("relevel", factor, ref=Constant(first, "character"))
        if omitted := _matched(coding, *["omit"] * (kind == "contr.sum"), least=0):
            levels.append(levels.pop(levels.index(self._level(levels, omitted["omit"]))))
        if (used := [level for level in levels if level in in_r.levels]) != list(in_r.levels):
            factor = call("factor", x, levels=call("c", *(Constant(level, "character") for level in used)))
        return call("C", factor, Name(kind))

    def _like(self, x: Node, levels: Node) -> Node:
        """R matches levels as text, and writes 100000 as 1e+05 unless it is an integer."""
        have, named = (as_factor(value_of(node, self._environment)).levels for node in (x, levels))
        missed = any("e+" in label and label not in have for label in named)
        return call("as.integer", levels) if missed and all(label.lstrip("-").isdigit() for label in have) else levels

    def _level(self, levels: list[str], node: Node) -> str:
        """As in patsy, a level itself, or failing that a position from 0."""
        value = value_of(node, self._environment)
        if len(value) == 1 and (label := as_text(value).values[0]) in levels:
            return str(label)
        if len(value) == 1 and isinstance(value, Numbers) and (number := float(value.values[0])).is_integer():
            if str(int(number)) in levels:
                return str(int(number))
            if -len(levels) <= number < len(levels):
                return levels[int(number)]
        raise FormulaError(f"{deparse(node)} is not one of the levels {quoted(levels)}")


def _python_levels(value: Vector) -> list[str]:
    levels = list((value if isinstance(value, Factor) else as_factor(value)).levels)
    return sorted(levels) if isinstance(value, Text) else levels


def _names(node: Call) -> set[str | None]:
    return {argument.name for argument in node.arguments}


def _matched(node: Call, *parameters: str, least: int = 1) -> dict[str, Node]:
    """The arguments by name. The first `least` parameters are needed."""
    unnamed = [a.value for a in node.arguments if a.name is None and a.value]
    given = dict(zip(parameters, unnamed, strict=False)) | {
        a.name: a.value for a in node.arguments if a.name and a.value
    }
    if len(given) != len(node.arguments) or not set(parameters[:least]) <= given.keys() <= set(parameters):
        raise FormulaError(f"cannot read {deparse(node)}: rstep takes {quoted(parameters) or 'no arguments'} there")
    return given
