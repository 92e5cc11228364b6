"""Evaluating a variable from its tree. Nothing here reaches Python's `eval`, attributes or builtins."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.base.core import vector_operators
from rstep.base.core.calling import Arguments, called
from rstep.base.core.maths import elementwise
from rstep.base.registry import Record, TransformState, for_python, in_formulas, names_in_formulas, r_function
from rstep.design.environment import Environment
from rstep.design.learnt import Learnt, conformed
from rstep.design.row_wise import by_parameter, is_own, record_of, rows_of_call
from rstep.design.subscripts import part_of, positions
from rstep.errors import DataError, FormulaError, RStepError, did_you_mean, quoted
from rstep.formulas.algebra import Variable
from rstep.language.deparse import deparse, quote_name
from rstep.language.syntax import Call, Chain, Constant, Index, Name, Node, Parentheses, Unary, children
from rstep.vectors.conversion import is_vector_like, to_python, to_vector
from rstep.vectors.frames import check_aligned, has_row_labels
from rstep.vectors.values import Factor, Numbers, Text, Vector, scalar, text

_PACKAGES = ("base", "stats", "splines", "survival")
_BUILT_IN = {"T": scalar(1, "logical"), "F": scalar(0, "logical"), "pi": scalar(np.pi)}
_PYTHON_WORDS = {"True": "TRUE", "False": "FALSE", "None": "NULL"}
_OF_NUMPY = Record(for_python(elementwise), ("a function of NumPy's",))


@r_function("I", rows="each", reads_codes=False)
@r_function("offset", rows="each")
def as_is(x: Any) -> Any:
    return x


class Evaluator:
    """An evaluator of expressions, each only once. What is `learnt` from other rows outranks what these rows say."""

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
                    if isinstance(value := self.value(node), list):  # The caller's lists are vectors by now.
                        raise DataError(f"invalid type (list) for variable {quoted([label])}: use unlist")
                    self._variables[label] = self.vector(value, label)
            except RStepError as error:
                if isinstance(node, Name):
                    raise
                raise type(error)(f"{str(error).rstrip('.')} (in {label})") from error.__cause__
        return self._variables[label]

    def vector(self, value: Any, name: str) -> Vector:
        """Convert a Python object to a variable, after checking that its rows are the data's."""
        if has_row_labels(value):
            if self.index is None:
                self.index = value.index
            check_aligned(value.index, self.index, name)
        return to_vector(value, name)

    def _imported(self, value: object, node: Node) -> object:
        """Convert a vector to R's value. Frames, dicts and the rest stay, for `$` and the caller's functions."""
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
                return vector_operators.unary(operator, self.value(operand))
            case Chain(operands, symbols):
                result = self.value(operands[0])
                for symbol, operand in zip(symbols, operands[1:], strict=True):
                    result = _operated(symbol, result, self.value(operand))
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
        if len(nodes) == 1 and isinstance(selectors[0], Text | Factor) and (named := self._series(target)) is not None:
            places = positions(selectors[0], len(named), named.index)
            if isinstance(selectors[0], Factor) and not np.array_equal(places, selectors[0].codes):
                raise DataError("R indexes by a factor's codes, and not its labels: write as.character or as.integer")
            return self._not_by_row(target).take(places)
        whole = self.value(target)
        if len(nodes) == 2 and isinstance(whole, pd.DataFrame) and isinstance(columns := nodes[1], Name):
            mask = self._series(columns)
            if mask is not None and mask.dtype.kind == "b" and set(mask.index) == set(whole.columns):
                check_aligned(mask.index, whole.columns, columns.name)
        return part_of(whole, opener, selectors)

    def _series(self, node: Node) -> pd.Series | None:
        """Return the caller's Series of this name, which still has its labels."""
        if not isinstance(node, Name) or self.environment.column(node.name) is not None:
            return None
        found = self.environment.captured.get(node.name)
        return found if isinstance(found, pd.Series) else None

    def _not_by_row(self, node: Node | None) -> Any:
        """Evaluate a node whose labels name columns or elements, and so say nothing about the data's rows."""
        index, self.index = self.index, None
        try:
            return node and self.value(node)
        finally:
            self.index = index

    def _look_up(self, node: Name) -> object:
        name, captured = node.name, self.environment.captured
        if (column := self.environment.vector(name)) is not None:
            return column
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
        if record := record_of(call, self.environment):
            return self._r_call(record, call)
        ufunc = vars(np).get(name[3:]) if name.startswith("np.") else None
        if isinstance(ufunc, np.ufunc) and ufunc.nout == 1 and ufunc.signature is None:
            return self._ufunc(ufunc, self._arguments(call))
        if function is None:
            raise FormulaError(
                f'could not find function "{name}": define a Python function of that name, or compute the column '
                f"beforehand.{did_you_mean(name, names_in_formulas())}"
            )
        arguments = [(key, to_python(value, self.index)) for key, value in self._arguments(call)]
        try:
            result = function(*(v for key, v in arguments if key is None), **{key: v for key, v in arguments if key})
        except Exception as error:
            raise DataError(f"the function {name} raised {type(error).__name__}: {error}") from error
        return self.vector(result, name) if isinstance(result, pd.DataFrame) else self._imported(result, call)

    def _r_call(self, record: Record, call: Call) -> object:
        arguments, rows = self._arguments(call), rows_of_call(call, self.environment) or "all"
        for place, (parameter, node) in enumerate(by_parameter(call)):
            name, value = arguments[place]
            if parameter and parameter == record.calls and isinstance(value, Text):
                arguments[place] = name, self._function(value.values[0])
            elif call.function == "cbind" and not name and isinstance(node, Name):
                arguments[place] = node.name, value
            if isinstance(value, pd.DataFrame) and self.index is not None and len(value) == len(self.index):
                check_aligned(value.index, self.index, deparse(node))
        state = self.states[call] = deepcopy(self.learnt.states.get(call, {}))
        written = (deparse(a.value) for a in call.arguments if a.value and not a.name)
        return called(record, arguments, state, rows, written)

    def _function(self, name: str) -> Callable[..., Any]:
        """Return the function that a call such as sapply(x, f) names."""
        if callable(own := self.environment.captured.get(name)):
            return own
        if (record := in_formulas(name)) is None:
            raise FormulaError(f'could not find function "{name}".{did_you_mean(name, names_in_formulas())}')
        return record.function

    def _arguments(self, call: Call) -> Arguments:
        for position, argument in enumerate(call.arguments):
            if argument.value is None:
                raise FormulaError(f"argument {position + 1} of {call.function}() is empty")
        return [
            (a.name, self.value(node)) for a, node in zip(call.arguments, inputs(call, self.environment), strict=True)
        ]

    @staticmethod
    def _ufunc(ufunc: np.ufunc, arguments: Arguments) -> Vector:
        if len(arguments) != ufunc.nin or any(name for name, _ in arguments):
            raise FormulaError(f"np.{ufunc.__name__} takes {ufunc.nin} unnamed arguments")
        if not any(loop.startswith("d" * ufunc.nin) for loop in ufunc.types):
            raise DataError(f"np.{ufunc.__name__} does not take real numbers")
        return called(_OF_NUMPY, [(None, ufunc), *arguments], {}, "each")


def _operated(operator: str, left: object, right: object) -> object:
    if operator.startswith("%") and operator not in vector_operators.ARITHMETIC and (record := in_formulas(operator)):
        return called(record, [(None, left), (None, right)], {})
    return vector_operators.binary(operator, left, right)


def inputs(node: Node, environment: Environment) -> list[Node]:
    """Return a node's children as they are evaluated: in C(f, sum) and sapply(x, f), a function's name is text."""
    parts = children(node)
    if isinstance(node, Call) and node.function == "C":
        parts[1:] = [
            Constant(part.name, "character") if isinstance(part, Name) and _names_contrasts(part.name) else part
            for part in parts[1:]
        ]
    elif (record := record_of(node, environment)) and (parameter := record.calls):
        places = [place for place, (own, _) in enumerate(by_parameter(node)) if own == parameter]
        parts = [
            Constant(part.name, "character") if place in places and isinstance(part, Name) else part
            for place, part in enumerate(parts)
        ]
    return parts


def _names_contrasts(name: str) -> bool:
    return "contr." + name.removeprefix("contr.") in settings.CONTRAST_NAMES
