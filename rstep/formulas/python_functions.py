"""The functions of patsy, formulaic and NumPy in R's words."""

from dataclasses import replace

from rstep.errors import FormulaError, quoted
from rstep.language import syntax
from rstep.language.deparse import deparse
from rstep.language.syntax import Argument, Call, Chain, Constant, Name, Node, Parentheses, Unary

_SAME_NAME = ("log", "log2", "log10", "log1p", "exp", "expm1", "sqrt", "abs", "sign", "floor", "sin", "cos", "tan")
_NUMPY = {
    **{f"np.{name}": name for name in (*_SAME_NAME, "mean", "median")},
    **{"np.absolute": "abs", "np.ceil": "ceiling", "np.minimum": "pmin", "np.maximum": "pmax", "np.where": "ifelse"},
}
TRUE, FALSE = Constant(1.0, "logical"), Constant(0.0, "logical")
_WORDS: dict[str, Node] = {"True": TRUE, "False": FALSE, "np.pi": Name("pi")}


def is_users_function(value: object) -> bool:
    return callable(value) and not str(getattr(value, "__module__", "")).startswith(("patsy", "formulaic"))


def call(function: str, *unnamed: Node, **named: Node) -> Call:
    return Call(function, (*map(Argument, unnamed), *(Argument(value, name) for name, value in named.items())))


def as_variable(node: Node) -> Node:
    """Put I() round an operation, which a formula would otherwise take for its own."""
    return node if syntax.precedence(node) == syntax.ATOM else call("I", node)


class Respeller:
    """A translator of the libraries' calls into R's. What is R already comes through unchanged."""

    def respelled(self, node: Node) -> Node:
        match node:
            case Name(name) if name in _WORDS:
                return _WORDS[name]
            case Parentheses(inner):
                return Parentheses(self.respelled(inner))
            case Unary(operator, operand):
                return Unary(operator, self.respelled(operand))
            case Chain(operands, operators):
                return Chain(tuple(map(self.respelled, operands)), operators)
            case Call(function, arguments, None):
                node = Call(function, tuple(replace(a, value=a.value and self.respelled(a.value)) for a in arguments))
                return self._call(node)
        return node

    def _call(self, node: Call) -> Node:
        match node:
            case Call("Q", (Argument(Constant(str(name))),)):
                return Name(name)
            case Call("C") if not any(argument.name in ("object", "contr", "base") for argument in node.arguments):
                return self._categorical(node)
            case Call("center"):
                return call("scale", by_name(node, "x")["x"], scale=FALSE)
            case Call("standardize" | "scale") if node.function != "scale" or _names(node) & {"rescale", "ddof"}:
                # R's scale divides by n - 1 whatever ddof was. That changes the unit, and not the model.
                given = by_name(node, "x", "center", "rescale", "ddof")
                switches = {"center": given.get("center", TRUE), "scale": given.get("rescale", TRUE)}
                return call("scale", given["x"], **{name: on for name, on in switches.items() if on != TRUE})
            case Call("bs") if _names(node) & {"include_intercept", "lower_bound", "upper_bound"}:
                given = by_name(node, "x", "df", "knots", "degree", "include_intercept", "lower_bound", "upper_bound")
                x, ends = given.pop("x"), {"min": given.pop("lower_bound", None), "max": given.pop("upper_bound", None)}
                if any(ends.values()):
                    given["Boundary.knots"] = call("c", *(end or call(extreme, x) for extreme, end in ends.items()))
                return call("bs", x, **{name.removeprefix("include_"): value for name, value in given.items()})
        return replace(node, function=_NUMPY.get(node.function, node.function))

    def _categorical(self, node: Call) -> Node:
        given = categorical_arguments(node)
        factor, coding = call("factor", given["data"]), given.get("contrast")
        if levels := given.get("levels"):
            # R matches levels as text, and how it writes 100000 depends on the column's type.
            if any(isinstance(part, Constant) and "e+" in deparse(part) for part in syntax.walk(levels)):
                raise FormulaError("levels this large must be text")
            factor = call("factor", given["data"], levels=levels)
        match coding:
            case None:
                return factor
            case Call("Treatment" | "contr.treatment", (Argument(Constant(str()) as reference),)):
                return call("relevel", factor, ref=reference)
        raise FormulaError("its coding depends on Python's order of the levels; choose one with contrasts=")


def categorical_arguments(node: Call) -> dict[str, Node]:
    arguments = tuple(replace(a, name="contrast") if a.name == "contrasts" else a for a in node.arguments)
    return by_name(replace(node, arguments=arguments), "data", "contrast", "levels")


def _names(node: Call) -> set[str | None]:
    return {argument.name for argument in node.arguments}


def by_name(node: Call, *parameters: str, least: int = 1) -> dict[str, Node]:
    """Return a call's arguments by parameter. The first `least` parameters are required."""
    unnamed = [a.value for a in node.arguments if a.name is None and a.value]
    named = {a.name: a.value for a in node.arguments if a.name and a.value}
    given = dict(zip(parameters, unnamed, strict=False)) | named
    if len(given) != len(node.arguments) or not set(parameters[:least]) <= given.keys() <= set(parameters):
        raise FormulaError(f"cannot read {deparse(node)}: rstep takes {quoted(parameters) or 'no arguments'} there")
    return given
