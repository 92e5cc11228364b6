"""The Cox model, without a penalty, of the columns that a penalised fit chose."""

from collections.abc import Sequence

from rstep.by_columns.input import ColumnInput, FormulaInput
from rstep.language.syntax import Argument, Call
from rstep.models.cox.model import CoxModel, coxph
from rstep.models.request import Request
from rstep.penalised.cox.response import Survival


def cox_model(columns: ColumnInput, survival: Survival, chosen: Sequence[int]) -> CoxModel:
    """Fit `coxph` on the chosen columns, in the terms of the fit's own formula where those can express them."""
    base = Request(coxph, CoxModel).with_argument("ties", "efron" if survival.efron else "breslow")
    is_stratified = survival.strata.any()
    has_offset_argument = isinstance(columns, FormulaInput) and "offset" in columns.request.given  # coxph has none.
    if not (is_stratified or has_offset_argument) and (found := columns.in_own_terms(chosen, True, base)):
        return found[0].with_formula(found[1].formula).fitted(found[1])
    times = {"start": survival.start, "time": survival.stop, "status": survival.status}
    strata = survival.strata + 1 if is_stratified else None
    request, names = columns.on_columns(chosen, base, times | {"strata": strata})
    left = Call("Surv", tuple(Argument(names[role]) for role in times if role in names))
    specials = [Call(role, (Argument(names[role]),)) for role in ("strata", "offset") if role in names]
    terms = columns.terms_of_columns(left, chosen, specials)
    return request.with_formula(terms.formula).fitted(terms)
