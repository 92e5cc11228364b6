"""R's formula and data for a statsmodels model, from its own formula or from its arrays."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from rstep.design.environment import Environment
from rstep.design.matrix import INTERCEPT
from rstep.design.spellings import DataRespeller, value_of
from rstep.ecosystem.adoption.original import Original, refuse
from rstep.ecosystem.adoption.python_syntax import sides, translated
from rstep.errors import DataWarning, RStepError, quoted, warn
from rstep.formulas.formula import Formula
from rstep.formulas.python_expressions import Expressions, combined
from rstep.formulas.python_functions import as_variable, call
from rstep.language import syntax
from rstep.language.names import unused_name
from rstep.language.syntax import Call, Chain, Constant, Name, Node
from rstep.numerics.arrays import Floats, Positions
from rstep.vectors.frames import as_frame
from rstep.vectors.values import Numbers, Vector, as_text

CHANGED = "If the data or a variable of the formula changed after the fit, fit it again"


def from_arrays(original: Original) -> tuple[Formula, Environment]:
    """Make a formula and its data from the model's arrays. Each column is a term, and one of ones the intercept."""
    names, data = original.names, original.model.data
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        refuse(f"it has several columns called {quoted(repeated)}", "Give each its own name")
    built = any(hasattr(data.orig_exog, spec) for spec in ("design_info", "model_spec"))
    if built and any("[" in name or ":" in name for name in names):
        warn(
            "the model was fitted to a design matrix, so each column counts as a term: fit it with "
            "statsmodels.formula.api to keep factors whole and interactions with their margins",
            DataWarning,
        )
    ones = [name for name, column in zip(names, original.x.T, strict=True) if np.all(column == 1)]
    constant = min(ones, key=lambda name: name not in ("const", "Intercept", INTERCEPT), default=None)
    columns = {name: column for name, column in zip(names, original.x.T, strict=True) if name != constant}
    terms: list[Node] = [Name(name) for name in columns] or [syntax.ONE]
    right = syntax.joined("+", terms)
    responses: list[Node] = []
    for label, column in zip(np.atleast_1d(original.model.endog_names), original.responses.T, strict=True):
        name = unused_name(str(label), columns)
        columns[name] = column
        responses.append(Name(name))
    left = responses[0] if len(responses) == 1 else call("cbind", *responses)
    formula = Formula(left, combined("-", [right, syntax.ONE]) if constant is None else right)
    return formula, Environment(pd.DataFrame(columns, data.row_labels, copy=True))


class ArrayNames:
    """Names for the values that statsmodels holds as arrays."""

    def __init__(self, original: Original, environment: Environment) -> None:
        assert environment.data is not None
        self._original, self._data = original, environment.data
        self.captured = dict(environment.captured)

    def named(self, values: Any, name: str) -> Name:
        """Return the column that has these values, so that new rows can have it too; or else keep the values."""
        rows = self._original.rows
        own = pd.Series(np.asarray(values), rows)
        listed = own.tolist()
        matches = [str(label) for label, column in self._data.items() if column.iloc[rows].tolist() == listed]
        if name in matches or len(matches) == 1:
            return Name(name if name in matches else matches[0])
        name = unused_name(name, {*self._data, *self.captured})
        self.captured[name] = own.reindex(range(self._original.row_count)).to_numpy()
        return Name(name)

    def dividing(self, groups: Any, codes: Positions, name: str) -> Name:
        """Return a column that divides each group just as the codes do, or else a name for the codes themselves."""

        def parts(values: Any) -> Positions:
            table = pd.DataFrame({"group": np.asarray(groups), "part": np.asarray(values)})
            return table.groupby(["group", "part"], sort=False).ngroup().to_numpy()

        own, data = parts(codes), self._data.iloc[self._original.rows]
        labels = sorted(data, key=lambda label: label != name)
        match = next((label for label in labels if np.array_equal(parts(data[label]), own)), None)
        return self.named(codes, name) if match is None else Name(str(match))


class FormulaReader:
    """A translator of a model's formula, which holds each variable against the column that statsmodels made of it."""

    def __init__(self, original: Original, booleans_as_numbers: bool) -> None:
        self._booleans_as_numbers = booleans_as_numbers
        if not isinstance(original.formula, str):
            refuse(f"its formula is a {type(original.formula).__name__}", "Give the formula as a string")
        self._original, self._data = original, as_frame(original.frame)
        if len(self._data) != original.row_count:
            refuse(f"it was built on {original.row_count} rows, but its data now have {len(self._data)}", CHANGED)
        self._expressions = Expressions(list(self._data.columns), original.namespace)

    @property
    def environment(self) -> Environment:
        return Environment(self._data, self._expressions.captured)

    def formula(self) -> Formula:
        left, right = sides(self._original.formula, self._original.by_patsy)  # type: ignore[arg-type]
        return Formula(self._response(translated(left, self._response_part)), translated(right, self._predictor))

    def _predictor(self, code: str, is_name: bool) -> Node:
        node = self._variable(code, is_name, self._original.names, self._original.x)
        if self._booleans_as_numbers and getattr(value_of(node, self.environment), "kind", None) == "logical":
            return call("as.numeric", node)
        return node

    def _response_part(self, code: str, is_name: bool) -> Node:
        names = [str(name) for name in np.atleast_1d(self._original.model.endog_names)]
        return self._variable(code, is_name, names, self._original.responses)

    def _response(self, node: Node) -> Node:
        if self._original.responses.shape[1] == 1:
            return node
        if isinstance(node, Chain):  # successes + failures
            return call("cbind", *node.operands)
        value = value_of(node, self.environment)
        if isinstance(value, Numbers) and value.values.ndim == 2:
            return node
        # Of two classes, statsmodels models the first and R the second. So the formula says which is meant.
        success = as_text(value).values[self._original.rows[self._original.y.argmax()]]
        if isinstance(value, Numbers):
            return call("I", combined("==", [node, Constant(float(success == "TRUE"), "logical")]))
        return call("I", combined("==", [node, Constant(success, "character")]))

    def _variable(self, code: str, is_name: bool, names: list[str], columns: Floats) -> Node:
        own = [i for i, name in enumerate(names) if _is_column_of(code, name)]
        try:
            node = DataRespeller(self.environment).respelled(self._expressions.read(code, is_name))
            node = as_variable(node)
            value = value_of(node, self.environment)
        except RStepError as error:
            if not own:
                refuse(
                    f"{quoted([code])} cannot be translated ({str(error).rstrip('.')})",
                    "Compute it as a column of the data, and fit the model with that",
                )
            # What R cannot say keeps the columns that statsmodels computed, under its code as a name.
            kept = columns[:, own[0]] if len(own) == 1 else columns[:, own]
            self._expressions.captured[code] = self._original.on_all_rows(kept)
            return Name(code)
        rescaled = any(isinstance(part, Call) and part.function == "scale" for part in syntax.walk(node))
        if code in names and not rescaled and not self._equals(value, columns[:, names.index(code)]):
            refuse(f"R's value of {quoted([code])} is not the one that was fitted", f"{CHANGED}, or make it a column")
        return node

    def _equals(self, value: Vector, column: Floats) -> bool:
        if not isinstance(value, Numbers) or value.values.size != self._original.row_count:
            return False
        # The tolerance allows for arithmetic in single precision.
        found = value.values.ravel()[self._original.rows]
        return np.allclose(found, column, rtol=1e-6, atol=1e-6 * np.ptp(column))


def _is_column_of(code: str, name: str) -> bool:
    """Return whether a column belongs to the variable's main effect, as x, g[T.b] and bs(x, 4)[0] do."""
    suffix = name[len(code) :]
    return name.startswith(code) and (not suffix or (suffix[0] == "[" and suffix[-1] == "]" and "]:" not in suffix))
