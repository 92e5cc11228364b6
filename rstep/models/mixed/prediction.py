"""`predict` of a mixed model, with all, some or none of its random effects."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from rstep.arguments import flag, one_of
from rstep.design.new_data import new_rows, new_values
from rstep.entry_point import entry_point
from rstep.errors import DataError, FormulaError, RDifferenceWarning, RStepError, UnsupportedError, quoted, warn
from rstep.formulas.bars import codes_of, effects_of, groupings_of, with_bars_apart
from rstep.formulas.formula import is_formula, read_formula
from rstep.formulas.terms import terms_of
from rstep.models.mixed.conditional import Conditional
from rstep.models.mixed.factorisation import Factorisation
from rstep.models.mixed.fit import MixedFit
from rstep.models.mixed.products import products_of
from rstep.models.mixed.structure import RandomTerm, effects_matrix, grouping_factor
from rstep.number_format import NA
from rstep.numerics.arrays import Floats, Mask, Positions
from rstep.printing.results import NamedList, RowVector


@entry_point
def predict_mixed(
    self: MixedFit,
    newdata: Any = None,
    newparams: None = None,
    re_form: Any = None,
    random_only: bool = False,
    terms: None = None,
    type: str = "link",
    allow_new_levels: bool = False,
    na_action: str = "na.pass",
    se_fit: bool = False,
) -> Any:
    """Predict the linear predictor, or with type="response" the mean.

    re_form: the random terms to include. The default is all; "~0" or NA is none, and "~ (1 | g)" is some.
    random_only: leave out the fixed effects and the offset.
    allow_new_levels: give a group that the fit has not seen no effect of its own, where it is otherwise an error.
    na_action: "na.omit" leaves out the new rows whose prediction is NA.
    se_fit: give a list of `fit` and `se_fit`, which takes the variances for known.
    """
    if newparams is not None or terms is not None:
        raise UnsupportedError("'newparams' and 'terms' are not supported: leave them out")
    is_mean = one_of("type", type, ("link", "response")) == "response"
    omits = one_of("na_action", na_action, ("na.pass", "na.exclude", "na.omit")) == "na.omit"
    chosen, allow_new_levels = _chosen_effects(self, re_form), flag("allow_new_levels", allow_new_levels)
    if newdata is None:
        x, offset, index = self.fixed_matrix, self.frame.offset(self.model_terms), None
    else:
        new = new_rows(self.design, self.model_terms, newdata)
        x, offset, index = new.x[:, self.kept], new.offset, new.index
    if flag("random_only", random_only):
        x, offset = np.zeros(x.shape), None
    elif newdata is not None and self.request["offset"] is not None:
        warn(
            "lme4 leaves the argument 'offset' out of predictions for new data. rstep adds it; with offset() in the "
            "formula, R agrees",
            RDifferenceWarning,
        )
    z = _effects_matrix(self, chosen, newdata, len(x), allow_new_levels)
    eta = x @ self.estimate.beta + z @ self.random_effects + (0 if offset is None else offset)
    is_missing = np.isnan(eta)

    def labelled(values: Floats) -> pd.Series:
        values = np.where(is_missing, NA, values)
        if index is None:
            return self.per_row(values)
        return RowVector(values[~is_missing], index[~is_missing]) if omits else RowVector(values, index)

    fit = labelled(self.inverse_link(eta) if is_mean else eta)
    if not flag("se_fit", se_fit):
        return fit
    if z.nnz and len(self.structure.terms) > 1:
        warn(
            "with several random terms, R can mix up their effects in a prediction's standard error. rstep's agree "
            "with R's hatvalues",
            RDifferenceWarning,
        )
    errors = np.sqrt(prediction_variances(self, x, z))
    return NamedList({"fit": fit, "se.fit": labelled(errors * np.abs(self.mean_slope(eta)) if is_mean else errors)})


def prediction_variances(fit: MixedFit, x: Floats, z: sparse.csr_array) -> Floats:
    """Return the variance of the error in each row of x beta + z b, given theta (Henderson 1975)."""
    of_effects, found = 0.0, fit.estimate
    if z.nnz:
        of_effects = found.sigma**2 * Conditional(fit).between(z, z)  # type: ignore[assignment]
        if x.shape[1]:  # The modes move against an error in the fixed effects.
            solved = Factorisation(products_of(fit.structure, fit.fixed_matrix, fit.working_weights), found.theta)
            x = x - z @ fit.structure.effects(found.theta, solved.modes(np.eye(x.shape[1])))
    return of_effects + np.einsum("ij,ij->i", x @ fit.fixed_covariance, x)


def _chosen_effects(fit: MixedFit, re_form: Any) -> list[Mask]:
    """Return, for each random term, which of its effects the formula names."""
    terms = fit.structure.terms
    chosen = [np.full(term.width, re_form is None) for term in terms]
    if pd.isna(re_form) is True or (isinstance(re_form, str) and re_form.strip("~ ") == "NA"):
        return chosen
    if not is_formula(re_form):
        raise RStepError("'re_form' must be None for all random terms, \"~0\" for none, or a formula of some")
    asked = with_bars_apart(terms_of(read_formula(re_form)))
    if asked.terms and not asked.random:
        raise FormulaError(f"'re_form' has no random term: write it as in \"~ (1 | {terms[0].group})\"")
    for bar in asked.random:
        effects = effects_of(bar.node)
        wanted = effects.keys | ({frozenset[str]()} if effects.intercept else set())
        for grouping in groupings_of(bar.node):
            lacking = set(wanted)
            for term, mask in zip(terms, chosen, strict=True):
                if term.grouping.key == grouping.key:
                    keys = [term.effects.terms[i - 1].key if i else frozenset[str]() for i in term.design.assign]
                    mask |= [key in wanted for key in keys]
                    lacking -= set(keys)
            if lacking:
                raise FormulaError(
                    f"'re_form' names random effects for {quoted([grouping.label])} that were not present in the "
                    f"original model, {str.__str__(fit.formula)}"
                )
    return chosen


def _effects_matrix(
    fit: MixedFit, chosen: Sequence[Mask], newdata: Any, rows: int, allow_new_levels: bool
) -> sparse.csr_array:
    """Return Z for these rows. The data need not have the variables of a term that is left out."""
    parts = []
    for term, mask in zip(fit.structure.terms, chosen, strict=True):
        if not mask.any():
            parts.append(sparse.csr_array((rows, term.count * term.width)))
            continue
        codes, values = term.factor.codes, term.values
        if newdata is not None:
            codes = _new_codes(fit, term, newdata, allow_new_levels)
            owners = np.unique(term.design.assign[mask])
            needed = replace(
                term.design, blocks=[term.design.blocks[i - 1] for i in owners if i], intercept=0 in owners
            )
            values = np.zeros((rows, term.width))
            values[:, mask] = new_rows(needed, term.effects, newdata).x
        parts.append(effects_matrix(np.maximum(codes, 0), values * mask * (codes >= 0)[:, None], term.count))
    return sparse.csr_array(sparse.hstack(parts, format="csr"))


def _new_codes(fit: MixedFit, term: RandomTerm, newdata: Any, allow_new_levels: bool) -> Positions:
    """Return each new row's level in the fit, or -1 for a group that it has not seen."""
    found = grouping_factor(
        term.grouping, new_values(fit.design, list(map(codes_of, term.grouping.variables)), newdata)
    )
    codes = found.with_levels(term.factor.levels).codes
    remedy = 'pass allow_new_levels=True to give them no effect of their own, or re_form="~0" for the population'
    if not allow_new_levels and found.missing().any():
        raise DataError(f"NAs are not allowed in prediction data for the grouping variable {term.group}: {remedy}")
    if not allow_new_levels and (codes < 0).any():
        strangers = [found.levels[code] for code in np.unique(found.codes[codes < 0])]
        raise DataError(f"new levels detected in newdata: {term.group} has {quoted(strangers)}; {remedy}")
    return codes
