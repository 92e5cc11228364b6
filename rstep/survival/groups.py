"""The rows of a formula such as Surv(time, status) ~ sex, whose right side only divides them into groups."""

from collections.abc import Sequence

import numpy as np

from rstep.arguments import flag
from rstep.design.frame import needs_memory, plain_name
from rstep.errors import DataError, FormulaError, quoted
from rstep.formulas.algebra import Variable
from rstep.models.cox.problem import with_near_ties_joined
from rstep.models.cox.specials import check_specials, strata, survival_columns
from rstep.models.request import Request
from rstep.numerics.arrays import Positions
from rstep.vectors.values import Numbers


class SurvivalRows:
    """The `times`, `status` and `weights` of the complete rows, and the `variables` of the right side."""

    def __init__(self, request: Request) -> None:
        if request.environment.partitions is not None:
            raise needs_memory()
        self.terms = terms = request.terms()
        check_specials(terms)
        if any(len(term.variables) > 1 for term in terms.terms):
            raise FormulaError(
                "interaction terms are not valid for this function: a + b already gives each combination"
            )
        assert terms.response
        self.variables = [term.variables[0] for term in terms.terms]
        self.frame = frame = request.observations(drop_unused_levels=False).frame(terms)
        response = survival_columns(frame.value(terms.response))
        self.times, self.status = response[:, :-1], response[:, -1] == 1
        if flag("timefix", request["timefix"]):
            self.times = with_near_ties_joined(self.times)
        if np.any(np.diff(self.times) == 0):
            raise DataError("an interval has effective length 0: drop such rows, or pass timefix=False")
        self.weights = np.ones(len(frame)) if frame.weights is None else frame.weights
        self.omitted = frame.tally.omitted

    def groups(self, variables: Sequence[Variable], short: bool = False) -> tuple[Positions, list[str]]:
        """Return each row's combination of the variables, and the labels of those that occur."""
        if not variables:
            return np.zeros(len(self.status), dtype=np.intp), [""]
        values, names = [self.frame.value(v) for v in variables], [plain_name(v) for v in variables]
        for value, name in zip(values, names, strict=True):
            if isinstance(value, Numbers) and value.values.size != len(value):
                raise FormulaError(f"{quoted([name])} has several columns, so it cannot divide the rows into groups")
        found = strata(*values, shortlabel=short, state={}, written=names)
        return found.codes.astype(np.intp), list(found.levels)
