"""The spellings of patsy and formulaic in R's words, where that takes the data or the caller's names."""

from contextlib import suppress
from dataclasses import replace

from rstep.design.environment import Environment
from rstep.design.evaluate import Evaluator
from rstep.errors import FormulaError, RStepError, quoted
from rstep.formulas.algebra import Variable
from rstep.formulas.python_functions import (
    FALSE,
    TRUE,
    Respeller,
    by_name,
    call,
    categorical_arguments,
    is_users_function,
)
from rstep.language.deparse import deparse
from rstep.language.parser import parse
from rstep.language.syntax import ONE, Argument, Call, Chain, Constant, Name, Node, walk
from rstep.vectors.values import Factor, Numbers, Text, Vector, as_factor, as_text

_CODINGS = {"Treatment": "contr.treatment", "Sum": "contr.sum", "Helmert": "contr.helmert", "Poly": "contr.poly"}
_FUNCTIONS = ("Q", "C", "center", "standardize")
_SKIPPING_NA = {"na.rm": TRUE}


def value_of(node: Node, environment: Environment) -> Vector:
    return Evaluator(environment).variable(Variable(deparse(node), node))


def typed_for_adopted(node: Node, environment: Environment) -> Node:
    """Respell a scope or update for an adopted model, in which R's spellings and patsy's may be mixed."""
    return DataRespeller(environment).respelled(node)


def has_patsy_calls(node: Node) -> bool:
    return any(isinstance(part, Call) and part.function in _FUNCTIONS for part in walk(node))


def typed_for_r(node: Node, environment: Environment) -> Node:
    """Respell the calls of patsy's in an ordinary formula. What has a meaning in R keeps it, and its label."""
    return _BesideR(environment).respelled(node)


class DataRespeller(Respeller):
    """A respeller that has the data, and so can keep the meaning of codings that depend on the levels' order."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._kept_as_columns: dict[Node, Node] = {}
        for code in environment.captured:
            with suppress(FormulaError):
                self._kept_as_columns[parse(code)] = Name(code)

    def respelled(self, node: Node) -> Node:
        if isinstance(node, Name) and node.name in (self._environment.columns or ()):
            return node
        if isinstance(node, Call) and node in self._kept_as_columns:
            return self._kept_as_columns[node]
        return super().respelled(node)

    def _call(self, node: Call) -> Node:
        return node if is_users_function(self._environment.captured.get(node.function)) else super()._call(node)

    def _categorical(self, node: Call) -> Node:
        """Respell C(). Plain C(x) takes R's order of levels, and a coding that the user chose keeps its meaning."""
        given = categorical_arguments(node)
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
            reference = by_name(coding, "reference" if coding.function in _CODINGS else "base", least=0)
            first = self._level(levels, *reference.values()) if reference else levels[0]
            if in_r.ordered:
                factor = replace(factor, arguments=(*factor.arguments, Argument(FALSE, "ordered")))
            is_default = not reference and first == in_r.levels[0]
            return factor if is_default else call("relevel", factor, ref=Constant(first, "character"))
        parameters = ["omit"] if kind == "contr.sum" else []
        if omitted := by_name(coding, *parameters, least=0):
            levels.append(levels.pop(levels.index(self._level(levels, omitted["omit"]))))
        if (used := [level for level in levels if level in in_r.levels]) != list(in_r.levels):
            factor = call("factor", x, levels=call("c", *(Constant(level, "character") for level in used)))
        return call("C", factor, Name(kind))

    def _like(self, x: Node, levels: Node) -> Node:
        """Return `levels` in the type of `x`: R matches them as text, and writes 100000 as 1e+05 unless an integer."""
        have, named = (as_factor(value_of(node, self._environment)).levels for node in (x, levels))
        missed = any("e+" in label and label not in have for label in named)
        return call("as.integer", levels) if missed and all(label.lstrip("-").isdigit() for label in have) else levels

    def _level(self, levels: list[str], node: Node) -> str:
        """Return the level that a node names as in patsy: by its label, or failing that by its position from 0."""
        value = value_of(node, self._environment)
        if len(value) == 1 and (label := as_text(value).values[0]) in levels:
            return str(label)
        if len(value) == 1 and isinstance(value, Numbers) and (number := float(value.values[0])).is_integer():
            if str(int(number)) in levels:
                return str(int(number))
            if -len(levels) <= number < len(levels):
                return levels[int(number)]
        raise FormulaError(f"{deparse(node)} is not one of the levels {quoted(levels)}")


class _BesideR(DataRespeller):
    """A respeller of only those of patsy's calls that R would refuse."""

    def respelled(self, node: Node) -> Node:
        return super().respelled(node) if has_patsy_calls(node) else node

    def _call(self, node: Call) -> Node:
        if node.function not in _FUNCTIONS or self._is_users(node.function):
            return node
        if node.function == "standardize":
            return self._standardized(node)
        return super()._call(node)

    def _is_users(self, name: str) -> bool:
        value = self._environment.captured.get(name)
        return value is not None and (is_users_function(value) or (name in _CODINGS and not callable(value)))

    def _categorical(self, node: Call) -> Node:
        match node.arguments:
            case (Argument(x, None),) if x is not None:
                is_patsys = self._is_numeric(x)
            case (_, Argument(Name(coding) | Call(coding), None), *_) if coding in _CODINGS:
                is_patsys = not self._is_users(coding)
            case _:
                is_patsys = any(argument.name in ("contrast", "levels") for argument in node.arguments)
        if not is_patsys:
            return node
        # The levels of Dask data are not known yet.
        return Respeller._categorical(self, node) if self._environment.partitions else super()._categorical(node)

    def _is_numeric(self, node: Node) -> bool:
        environment = self._environment
        if environment.partitions and environment.data is not None:  # It has no rows, and a blank one shows the type.
            environment = replace(environment, data=environment.data.reindex([0]))
        with suppress(RStepError):  # The fit reports it.
            return isinstance(value_of(node, environment), Numbers)
        return False

    def _standardized(self, node: Call) -> Node:
        """Respell standardize() as scale(), with patsy's divisor n, unless ddof=1 asks for R's."""
        given = by_name(node, "x", "center", "rescale", "ddof")
        x, ddof = given["x"], given.get("ddof", Constant(0.0))
        center, rescale = (Respeller().respelled(given.get(name, TRUE)) for name in ("center", "rescale"))
        if ddof not in (Constant(0.0), ONE) or not {center, rescale} <= {TRUE, FALSE}:
            raise FormulaError(f"cannot read {deparse(node)}: center and rescale are True or False, and ddof 0 or 1")
        switches: dict[str, Node] = {} if center == TRUE else {"center": FALSE}
        if rescale == FALSE:
            switches["scale"] = FALSE
        elif ddof == ONE and center == FALSE:  # R would divide by the root mean square.
            switches["scale"] = call("sd", x, **_SKIPPING_NA)
        elif ddof != ONE:
            deviations = call("scale", x, scale=FALSE)
            switches["scale"] = call("sqrt", call("mean", Chain((deviations, Constant(2.0)), ("^",)), **_SKIPPING_NA))
        return call("scale", x, **switches)


def _python_levels(value: Vector) -> list[str]:
    levels = list((value if isinstance(value, Factor) else as_factor(value)).levels)
    return sorted(levels) if isinstance(value, Text) else levels
