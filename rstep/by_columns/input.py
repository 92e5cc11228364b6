"""The input of methods that choose among columns rather than terms: a formula with data, or `x` and `y`."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd

from rstep.arguments import by_labels
from rstep.by_columns.chosen import fitted_whole
from rstep.design.caller import Caller
from rstep.design.frame import Tally, needs_memory
from rstep.design.magnitudes import is_too_large, out_of_scale
from rstep.design.matrix import Design, check_contrasts, design_of
from rstep.design.new_data import new_rows
from rstep.design.response import linear_factor, response_of, response_variable
from rstep.errors import DataError, RStepError, quoted
from rstep.formulas.formula import Formula, is_formula
from rstep.formulas.terms import Terms, terms_of
from rstep.language import syntax
from rstep.language.syntax import Name
from rstep.models.glm.model import GeneralizedModel, glm
from rstep.models.lm.lm import build_linear, lm
from rstep.models.regression.model import Regression
from rstep.models.request import Request
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.families import Family
from rstep.numerics.rows import Rows, reduced_in_slices
from rstep.vectors.conversion import to_vector
from rstep.vectors.data_checks import spoiled_numbers
from rstep.vectors.frames import as_frame, check_aligned, has_row_labels
from rstep.vectors.values import Numbers, Vector, distinct_labels


class ColumnInput(ABC):
    """The columns to choose among, with the response, weights and offset on the same rows."""

    x: Floats  # (n, p), without an intercept
    names: list[str]
    response: Vector
    response_name: str
    weights: Floats | None
    offset: Floats | None
    index: pd.Index
    intercept = True  # False where the formula removes it
    are_named = True  # False where rstep made up the names

    @property
    def plain_names(self) -> list[str]:
        """The columns' names as the data have them, without the backticks of a formula."""
        return self.names

    def in_order(self, argument: str, given: Any) -> Any:
        """Put an argument that has a value for each column in the order of the columns."""
        return by_labels(argument, given, self.names) if self.are_named else given

    def numeric_response(self) -> Floats:
        if not isinstance(self.response, Numbers) and (fault := spoiled_numbers(distinct_labels(self.response))):
            raise DataError(f"the response {quoted([self.response_name])} {fault}")
        if not isinstance(self.response, Numbers) or self.response.values.size != len(self.x):
            raise DataError(f"the response {quoted([self.response_name])} must be one numeric column")
        return self.response.values.ravel()

    @property
    def tally(self) -> Tally:
        return Tally.of(len(self.x), 0, self.weights)

    @property
    def has_offset(self) -> bool:
        return self.offset is not None

    def factor(self, order: Sequence[int], intercept: bool) -> Floats:
        """Return the triangular factor of these columns, after any intercept, and of the response less any offset."""
        y, width = self.numeric_response() - (0 if self.offset is None else self.offset), intercept + len(order)

        def slices(height: int) -> Iterator[Rows]:
            for rows in (slice(start, start + height) for start in range(0, len(y), height)):
                x = np.empty((len(y[rows]), width), order="F")
                x[:, :intercept], x[:, intercept:] = 1, self.x[rows, order]
                yield Rows(x, y[rows], None if self.weights is None else self.weights[rows], intercept)

        return reduced_in_slices(width, slices).matrix

    def counts(self) -> Floats | None:
        """Return the response if it has two columns, and otherwise None."""
        response = self.response
        return response.values if isinstance(response, Numbers) and response.values.shape[1:] == (2,) else None

    def take(self, rows: Positions) -> Self:
        part = copy(self)
        part.x, part.response, part.index = self.x[rows], self.response.take(rows), self.index[rows]
        part.weights, part.offset = (None if values is None else values[rows] for values in (self.weights, self.offset))
        return part

    @abstractmethod
    def new_rows(self, newdata: Any, argument: str = "newdata") -> tuple[Floats, Floats | None, pd.Index]:
        """Return the columns on other rows, the formula's offset there, and the rows' labels."""

    def model(
        self, chosen: Sequence[int], intercept: bool, family: Family | None, y: Floats | None = None
    ) -> Regression:
        """Fit an lm or glm of the response on the chosen columns. `y` has its values, if it is not numeric."""
        found = self.in_own_terms(chosen, intercept, request_for(family))
        return fitted_whole(*found) if found else self.model_of_columns(chosen, intercept, family, y)

    def in_own_terms(self, chosen: Sequence[int], intercept: bool, base: Request) -> tuple[Request, Terms] | None:
        """Return `base` for the same rows, and the terms of the formula, if the chosen columns are whole terms."""
        return None

    def model_of_columns(
        self, chosen: Sequence[int], intercept: bool, family: Family | None, y: Floats | None
    ) -> Regression:
        """Fit an lm or glm whose data are the chosen columns themselves."""
        y = self.numeric_response() if y is None else y
        response = {self.response_name: y} if y.ndim == 1 else {"successes": y[:, 0], "failures": y[:, 1]}
        request, added = self.on_columns(chosen, request_for(family), response)
        names = [added[role] for role in response]
        left = names[0] if y.ndim == 1 else syntax.Call("cbind", tuple(map(syntax.Argument, names)))
        if "offset" in added:
            request = request.changed({"offset": added["offset"].name}, Caller())
        return fitted_whole(request, self.terms_of_columns(left, chosen, [] if intercept else [syntax.Constant(0.0)]))

    def on_columns(
        self, chosen: Sequence[int], base: Request, others: Mapping[str, np.ndarray | None]
    ) -> tuple[Request, dict[str, Name]]:
        """Return `base` with the weights and a frame of the chosen columns, and the names there of what is added.

        That is any weights and offset, and the `others`.
        """
        frame, added = pd.DataFrame(self.x[:, chosen], self.index, [self.names[column] for column in chosen]), {}
        for role, values in {**others, "weights": self.weights, "offset": self.offset}.items():
            if values is not None:
                name = role
                while name in frame:
                    name += "."
                frame[name], added[role] = values, Name(name)
        weights = {"weights": added["weights"].name} if "weights" in added else {}
        return base.with_argument("data", frame, Name("columns")).changed(weights, Caller()), added

    def terms_of_columns(self, left: syntax.Node, chosen: Sequence[int], others: Sequence[syntax.Node]) -> Terms:
        parts = [*(Name(self.names[column]) for column in chosen), *others]
        described = terms_of(Formula(left, syntax.joined("+", parts or [syntax.ONE])))
        return described.rewritten(described.terms)


def request_for(family: Family | None) -> Request:
    if family is None:
        return Request(lm, build_linear)
    return Request(glm, GeneralizedModel).with_argument("family", family)


class FormulaInput(ColumnInput):
    """The columns of a formula's model matrix. `arguments` are those of `lm`."""

    def __init__(self, formula: str, arguments: Mapping[str, Any], caller: Caller) -> None:
        self.request = request_for(None).changed({"formula": formula, **arguments}, caller)
        self.terms = self.request.terms()
        frame = self.request.observations(drop_unused_levels=False).frame(self.terms)
        check_contrasts(self.terms, frame)
        self.response_name, self.intercept = response_variable(self.terms).label, self.terms.intercept
        self.design = Design(frame, design_of(self.terms, frame).blocks, intercept=False)
        self.design.check_size()
        self.names = self.design.names
        if frame.in_memory:
            self.x, self.response, self.index = self.design.matrix(), response_of(self.terms, frame)[1], frame.index
            self.weights, self.offset = frame.weights, frame.offset(self.terms)

    def __getattr__(self, name: str) -> NoReturn:
        raise needs_memory() if name in ("x", "response", "index", "weights", "offset") else AttributeError(name)

    @property
    def plain_names(self) -> list[str]:
        return self.design.plain_names

    @property
    def tally(self) -> Tally:
        return super().tally if self.design.frame.in_memory else self.design.frame.tally

    @property
    def has_offset(self) -> bool:
        return self.design.frame.has_offset(self.terms)

    def factor(self, order: Sequence[int], intercept: bool) -> Floats:
        if self.design.frame.in_memory:
            return super().factor(order, intercept)
        whole = linear_factor(self.terms, Design(self.design.frame, self.design.blocks, intercept))
        columns = [*range(intercept), *(intercept + column for column in order), -1]
        return np.asfortranarray(np.linalg.qr(whole[:, columns], mode="r"))

    def new_rows(self, newdata: Any, argument: str = "newdata") -> tuple[Floats, Floats | None, pd.Index]:
        new = new_rows(self.design, self.terms, newdata)
        return new.x, new.offset, new.index

    def in_own_terms(self, chosen: Sequence[int], intercept: bool, base: Request) -> tuple[Request, Terms] | None:
        wanted, frame = set(chosen), self.design.frame
        whole = [t for t, span in zip(self.terms.terms, self.design.spans, strict=True) if wanted.issuperset(span)]
        terms = replace(self.terms, intercept=intercept).rewritten(whole)
        columns = design_of(terms, frame).names[intercept:]
        rebuilt = Counter(frozenset(name.split(":")) for name in columns)
        if rebuilt != Counter(frozenset(self.names[column].split(":")) for column in chosen):
            return None
        own = self.request
        request = replace(
            own,
            function=base.function,
            build=base.build,
            given={**own.given, **base.given},
            shown={**own.shown, **base.shown},
        )
        return request.on_rows_of(frame, terms), terms


class ArrayInput(ColumnInput):
    """The columns of a matrix or frame `x`. `default_names` gives the names of that many unnamed columns."""

    def __init__(
        self, x: Any, y: Any, weights: Any, offset: Any, default_names: Callable[[int], list[str]], weights_name: str
    ) -> None:
        self.x, given_names, index = _matrix(x, "x")
        self.are_named = given_names is not None
        self.names = given_names or default_names(self.x.shape[1])
        if repeated := [name for name, count in Counter(self.names).items() if count > 1]:
            raise DataError(f"duplicated name {quoted(repeated)} in 'x': give each column its own name")
        if not len(self.x):
            raise DataError("0 (non-NA) cases: 'x' has no rows")
        if not np.isfinite(self.x).all():
            spoiled = [self.names[column] for column in np.flatnonzero(~np.isfinite(self.x).all(axis=0))]
            raise DataError(f"x has missing or infinite values in {quoted(spoiled)}: drop or fill those rows first")
        if is_too_large(self.x):
            raise out_of_scale(self.names[np.abs(self.x).max(axis=0).argmax()])
        labelled = [value.index for value in (y, weights, offset) if isinstance(value, pd.Series | pd.DataFrame)]
        if index is None:
            index = labelled[0] if labelled else pd.RangeIndex(len(self.x))
        self.index = index
        self.response_name = y.name if isinstance(y, pd.Series) and isinstance(y.name, str) else "y"
        self.response = self._per_row("y", y)
        self.weights = None if weights is None else self._numbers(weights_name, weights)
        self.offset = None if offset is None else self._numbers("offset", offset)
        if self.weights is not None and not (self.weights.min() >= 0 and self.weights.max() > 0):
            raise DataError(f"negative weights not allowed, and one at least must be positive: check '{weights_name}'")

    def _per_row(self, name: str, given: Any) -> Vector:
        if given is None or isinstance(given, str):
            raise RStepError(f"'{name}' must be an array or Series with a value for each row of 'x'")
        if has_row_labels(given):
            check_aligned(given.index, self.index, name)
        value = to_vector(given, name)
        if len(value) != len(self.x):
            raise DataError(f"'{name}' has {len(value)} values, but 'x' has {len(self.x)} rows")
        if value.missing().any() or (isinstance(value, Numbers) and np.isinf(value.values).any()):
            raise DataError(f"'{name}' has missing or infinite values: drop or fill those rows first")
        if isinstance(value, Numbers) and is_too_large(value.values):
            raise out_of_scale(name)
        return value

    def _numbers(self, name: str, given: Any) -> Floats:
        value = self._per_row(name, given)
        if not isinstance(value, Numbers) or value.values.size != len(value):
            raise DataError(f"'{name}' must be a numeric vector")
        return value.values.ravel()

    def new_rows(self, newdata: Any, argument: str = "newdata") -> tuple[Floats, Floats | None, pd.Index]:
        if self.are_named and isinstance(newdata, pd.Series) and set(self.names) <= set(map(str, newdata.index)):
            newdata = newdata.to_frame().T.infer_objects()  # One row
        if self.are_named and _has_named_columns(newdata):
            newdata = as_frame(newdata, argument)
            if absent := [name for name in self.names if name not in newdata.columns]:
                raise DataError(f"'{argument}' lacks the columns {quoted(absent)}")
            newdata = newdata[self.names]
        x, _, index = _matrix(newdata, argument)
        if x.shape[1] != len(self.names):
            raise DataError(f"the number of variables in '{argument}' must be {len(self.names)}, not {x.shape[1]}")
        return x, None, pd.RangeIndex(len(x)) if index is None else index


def _has_named_columns(x: Any) -> bool:
    return isinstance(x, Mapping) or (hasattr(x, "columns") and not isinstance(x.columns, pd.RangeIndex))


def _matrix(x: Any, argument: str) -> tuple[Floats, list[str] | None, pd.Index | None]:
    """Return a copy of the values, with the column names and row labels if there are any."""
    x = x.to_frame() if isinstance(x, pd.Series) else x
    if not (isinstance(x, Mapping) or hasattr(x, "columns")):
        value = to_vector(x, argument)
        if not isinstance(value, Numbers) or value.clock:
            raise DataError(f"'{argument}' must be a numeric matrix or frame")
        return value.values.reshape(len(value), -1) if len(value) else np.empty((0, 0)), None, None
    frame = x if isinstance(x, pd.DataFrame) else as_frame(x, argument)
    names = [str(name) for name in frame.columns.tolist()]
    if not all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in set(frame.dtypes)):
        columns = [to_vector(column, str(name)) for name, column in frame.items()]
        if others := [name for name, c in zip(names, columns, strict=True) if not isinstance(c, Numbers) or c.clock]:
            first = columns[names.index(others[0])]
            if not isinstance(first, Numbers) and (fault := spoiled_numbers(distinct_labels(first))):
                raise DataError(f"the column {quoted(others[:1])} of '{argument}' {fault}")
            raise DataError(
                f"'{argument}' has the date, text or factor columns {quoted(others)}: use a formula, or model_matrix"
            )
        frame = pd.DataFrame(np.column_stack([c.values for c in columns if isinstance(c, Numbers)]), frame.index)
    return np.array(frame, dtype=float, order="F"), names if _has_named_columns(x) else None, frame.index


def read_columns(
    x: Any,
    y: Any,
    per_formula: Mapping[str, Any],
    weights: Any,
    offset: Any,
    default_names: Callable[[int], list[str]],
    caller: Caller,
) -> ColumnInput:
    """Read a formula `x` with its data in `y` or in `per_formula`, or else the arrays `x` and `y`."""
    if not is_formula(x):
        if given := [name for name, value in {**per_formula, "env": caller.given}.items() if value is not None]:
            raise RStepError(f"{quoted(given)} goes with a formula, but 'x' is a matrix")
        columns: ColumnInput = ArrayInput(x, y, weights, offset, default_names, "weights")
    elif y is not None and per_formula.get("data") is not None:
        raise RStepError("with a formula, give the data once: as the second argument or as data=")
    else:
        data = per_formula.get("data") if y is None else y
        columns = FormulaInput(x, {**per_formula, "data": data, "weights": weights, "offset": offset}, caller)
    if not columns.names:
        raise DataError("there are no predictors to choose among")
    return columns
