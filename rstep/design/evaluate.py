"""Evaluating a variable from its tree. Nothing here reaches Python's `eval`, attributes or builtins."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.base.core import operators
from rstep.base.core.maths import elementwise
from rstep.base.core.vectors import bind_columns
from rstep.base.formula_table import FUNCTIONS, Arguments, TransformState
from rstep.design.environment import Environment
from rstep.design.learnt import Learnt, conformed
from rstep.design.row_wise import is_own
from rstep.errors import DataError, FormulaError, RStepError, did_you_mean, quoted
from rstep.formulas.algebra import Variable
from rstep.language.deparse import deparse, quote_name
from rstep.language.syntax import Call, Chain, Constant, Index, Name, Node, Parentheses, Unary, children
from rstep.vectors.conversion import is_vector_like, to_python, to_vector
from rstep.vectors.frames import check_aligned
from rstep.vectors.values import Numbers, Text, Vector, scalar, text

_PACKAGES = ("base", "stats", "splines", "survival")
_BUILT_IN = {"T": scalar(1, "logical"), "F": scalar(0, "logical"), "pi": scalar(np.pi)}
_PYTHON_WORDS = {"True": "TRUE", "False": "FALSE", "None": "NULL"}


class Evaluator:
    """Evaluates each expression once. What has been `learnt` from other rows outranks what these rows say."""

    def __init__(self, environment: Environment, learnt: Learnt | None = None) -> None:
        self.environment, self.learnt = environment, learnt or Learnt()
        self.index: pd.Index | None = None if environment.data is None else environment.data.index
        self.values: dict[Node, Any] = {}
        self.states: dict[Node, TransformState] = {}
        self._variables: dict[str, Vector] = {}

    def variable(self, variable: Variable) -> Vector:
        label, node = variable
        if label not in self._variables:
            try:
                with np.errstate(all="ignore"):
                    self._variables[label] = self.vector(self.value(node), label)
            except RStepError as error:
                if isinstance(node, Name):
                    raise
                raise type(error)(f"{str(error).rstrip('.')} (in {label})") from error.__cause__
        return self._variables[label]

    def vector(self, value: object, name: str) -> Vector:
        """A Python object as a variable, after checking that its rows are the data's."""
        if isinstance(value, pd.Series | pd.DataFrame):
            if self.index is None:
                self.index = value.index
            check_aligned(value.index, self.index, name)
        return to_vector(value, name)

    def _imported(self, value: object, node: Node) -> object:
        """Vectors become R values. Frames, dicts and the rest stay, for `$` and the caller's functions."""
        return self.vector(value, deparse(node)) if is_vector_like(value) else value

    def value(self, node: Node) -> Any:
        if node in self.learnt.constants:
            return self.learnt.constants[node]
        if node not in self.values:
            value, form = self._computed(node), self.learnt.forms.get(node)
            # A column of TRUE and FALSE is not one of numbers, although ifelse may give either.
            is_flag = isinstance(node, Name) and isinstance(form, Numbers) and getattr(value, "kind", "") == "logical"
            is_kept = form is None or (is_flag and not value.missing().all())
            self.values[node] = value if is_kept else conformed(value, form)  # type: ignore[arg-type]
        return self.values[node]

    def _computed(self, node: Node) -> Any:
        match node:
            case Name():
                return self._look_up(node)
            case Constant(_, "NULL"):
                return None
            case Constant(value, "character"):
                return text([None if value is None else str(value)])
            case Constant(value, kind):
                return scalar(np.nan if value is None else float(value), kind)  # type: ignore[arg-type]
            case Parentheses(inner):
                return self.value(inner)
            case Unary(operator, operand):
                return operators.unary(operator, self.value(operand))
            case Chain(operands, symbols):
                result = self.value(operands[0])
                for symbol, operand in zip(symbols, operands[1:], strict=True):
                    result = operators.binary(symbol, result, self.value(operand))
                return result
            case Index(target, opener, arguments):
                if any(argument.name for argument in arguments):
                    raise FormulaError("an index takes no named arguments")
                return self._imported(self._indexed(target, opener, [a.value for a in arguments]), node)
            case Call():
                return self._call(node)
        raise FormulaError("'.' cannot be used inside a function call: name the variable")

    def _indexed(self, target: Node, opener: str, nodes: list[Node | None]) -> object:
        values = (self._not_by_row(node) if place else node and self.value(node) for place, node in enumerate(nodes))
        selectors = [to_vector(v.to_numpy(), "index") if isinstance(v, pd.DataFrame) else v for v in values]
        if len(nodes) == 1 and isinstance(selectors[0], Text) and (named := self._series(target)) is not None:
            places = operators.positions(selectors[0], len(named), named.index)
            return self._not_by_row(target).take(places)
        whole = self.value(target)
        if len(nodes) == 2 and isinstance(whole, pd.DataFrame) and isinstance(columns := nodes[1], Name):
            mask = self._series(columns)
            if mask is not None and mask.dtype.kind == "b" and set(mask.index) == set(whole.columns):
                check_aligned(mask.index, whole.columns, columns.name)
        return operators.index(whole, opener, selectors)

    def _series(self, node: Node) -> pd.Series | None:
        """The caller's Series of this name, which still has its labels."""
        if not isinstance(node, Name) or self.environment.column(node.name) is not None:
            return None
        found = self.environment.captured.get(node.name)
        return found if isinstance(found, pd.Series) else None

    def _not_by_row(self, node: Node | None) -> Any:
        """A value whose labels name columns or elements, and so say nothing about the data's rows."""
        index, self.index = self.index, None
        try:
            return node and self.value(node)
        finally:
            self.index = index

    def _look_up(self, node: Name) -> object:
        name, captured = node.name, self.environment.captured
        if (doubles := self.environment.doubles(name)) is not None:
            return Numbers(doubles)  # The data are a private copy already.
        if (column := self.environment.column(name)) is not None:
            return to_vector(column, name)
        if name in captured and not (name in _BUILT_IN and callable(captured[name])):
            return self._imported(captured[name], node)
        if name in _BUILT_IN:
            return _BUILT_IN[name]
        if name in _PYTHON_WORDS:
            raise FormulaError(f"object {quoted([name])} not found: R writes {_PYTHON_WORDS[name]}")
        holder = self.environment.holders.get(name)
        stale = f" {holder} has it, but is not the frame of the fit: refit with update(fit, data={holder})."
        known = [*(self.environment.columns or ()), *self.environment.caller_names]
        raise DataError(
            f"object {quoted([name])} not found: it is no column of the data, and no variable of the caller or of env=."
            + did_you_mean(name, map(quote_name, known))
            + (stale if holder else "")
        )

    def _call(self, call: Call) -> object:
        name = call.function
        if call.package not in (None, *_PACKAGES):
            raise FormulaError(f"there is no package called {quoted([call.package])}: rstep has {quoted(_PACKAGES)}")
        function: Any = self.environment.captured[name] if is_own(call, self.environment) else None
        if name == "cbind" and function is None:
            given = [(a.name or (a.value.name if isinstance(a.value, Name) else ""), a.value) for a in call.arguments]
            return bind_columns([(label, self.value(value)) for label, value in given if value is not None])
        if name in FUNCTIONS and function is None:
            state = self.states[call] = deepcopy(self.learnt.states.get(call, {}))
            written = (deparse(a.value) for a in call.arguments if a.value and not a.name)
            return FUNCTIONS[name](self._arguments(call), state, written)
        ufunc = vars(np).get(name[3:]) if name.startswith("np.") else None
        if isinstance(ufunc, np.ufunc) and ufunc.nout == 1 and ufunc.signature is None:
            return self._ufunc(ufunc, self._arguments(call))
        if function is None:
            raise FormulaError(
                f'could not find function "{name}": define a Python function of that name, or compute the column '
                f"beforehand.{did_you_mean(name, ['cbind', *FUNCTIONS])}"
            )
        arguments = [(key, to_python(value, self.index)) for key, value in self._arguments(call)]
        try:
            result = function(*(v for key, v in arguments if key is None), **{key: v for key, v in arguments if key})
        except Exception as error:
            raise DataError(f"the function {name} raised {type(error).__name__}: {error}") from error
        return self.vector(result, name) if isinstance(result, pd.DataFrame) else self._imported(result, call)

    def _arguments(self, call: Call) -> Arguments:
        for position, argument in enumerate(call.arguments):
            if argument.value is None:
                raise FormulaError(f"argument {position + 1} of {call.function}() is empty")
        return [(a.name, self.value(node)) for a, node in zip(call.arguments, inputs(call), strict=True)]

    @staticmethod
    def _ufunc(ufunc: np.ufunc, arguments: Arguments) -> Vector:
        if len(arguments) != ufunc.nin or any(name for name, _ in arguments):
            raise FormulaError(f"np.{ufunc.__name__} takes {ufunc.nin} unnamed arguments")
        try:
            return elementwise(ufunc, *(value for _, value in arguments))
        except TypeError:
            raise DataError(f"np.{ufunc.__name__} does not take real numbers") from None


def inputs(node: Node) -> list[Node]:
    """The children, as they are evaluated: in C(f, sum) the name of the contrasts is text."""
    parts = children(node)
    if isinstance(node, Call) and node.function == "C":
        parts[1:] = [
            Constant(part.name, "character") if isinstance(part, Name) and _names_contrasts(part.name) else part
            for part in parts[1:]
        ]
    return parts


def _names_contrasts(name: str) -> bool:
    return "contr." + name.removeprefix("contr.") in settings.CONTRAST_NAMES
