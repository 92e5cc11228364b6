"""What `bestglm` chooses among: the terms of a formula, or the columns of R's `Xy` frame."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rstep.by_columns.chosen import fitted_whole
from rstep.design.caller import Caller
from rstep.design.frame import plain_name
from rstep.design.matrix import check_contrasts, design_of
from rstep.design.response import glm_problem
from rstep.errors import DataError, FormulaError, RDifferenceWarning, RStepError, quoted, warn
from rstep.formulas.formula import is_formula
from rstep.language.deparse import quote_name
from rstep.models.glm.fit import requested_control
from rstep.models.glm.model import GeneralizedModel, glm
from rstep.models.lm.lm import build_linear, lm
from rstep.models.regression.model import Regression
from rstep.models.request import Request
from rstep.numerics.families import Family, binomial, gaussian
from rstep.numerics.irls import Control
from rstep.subsets.search.likelihood import Predictors
from rstep.vectors.frames import as_frame
from rstep.vectors.values import Factor


class Candidates:
    """The full model's terms on its complete rows. `arguments` are those of `lm` or `glm`."""

    def __init__(
        self, Xy: Any, data: Any, family: Family, intercept: bool, arguments: Mapping[str, Any], caller: Caller
    ) -> None:
        if is_formula(Xy):
            formula = Xy
        elif data is not None:
            raise RStepError("'data' goes with a formula, but 'Xy' is not one: give the data once")
        else:
            formula, data = formula_for(Xy, family), Xy
        linear = isinstance(family, gaussian) and family.link == "identity"
        if linear:
            request = Request(lm, build_linear)
        else:
            request = Request(glm, GeneralizedModel).changed({"family": family}, caller)
        given = {name: value for name, value in arguments.items() if value is not None}
        self._is_as_in_r = data is Xy and not given and (linear or intercept)  # R has no other such call.
        self._request = request.changed({"formula": formula, "data": data, **given}, caller)
        terms = self._request.terms()
        self._terms = terms = replace(terms, intercept=intercept and terms.intercept)
        self.frame = frame = self._request.observations().frame(terms)
        self._check_terms()
        check_contrasts(terms, frame)
        control = requested_control(self._request)
        if control["trace"]:
            raise RStepError("'trace' is not available in bestglm, which skips most fits: refit BestModel to trace it")
        problem = glm_problem(terms, frame, family, Control(control["epsilon"], control["maxit"]))
        design = design_of(replace(terms, intercept=True), frame)
        firsts = [term.variables[0] for term in terms.terms]
        self.names = [plain_name(t.variables[0]) if len(t.variables) == 1 else t.label for t in terms.terms]
        factors = [i for i, variable in enumerate(firsts) if frame.is_factor(variable)]
        self.has_factors = any(frame.predictor(firsts[i]).levels != ("FALSE", "TRUE") for i in factors)  # type: ignore[union-attr]
        widths = [len(span) for span in design.spans]
        self.predictors = Predictors(problem, design.matrix()[:, 1:], widths, factors, terms.intercept, linear)
        self._warn_of_data()

    def _check_terms(self) -> None:
        terms = self._terms
        if not terms.terms:
            raise DataError("there are no predictors to choose among")
        if terms.response and terms.response.label in terms.labels:
            raise FormulaError(f"the response {quoted([terms.response.label])} is among the predictors: remove it")
        if mixed := [t.label for t in terms.terms if len(t.key) > 1 and any(map(self.frame.is_factor, t.variables))]:
            raise FormulaError(
                f"bestglm cannot choose among interactions with factors, such as {quoted(mixed, 2)}, whose meaning "
                "depends on the other terms: use all_subsets, which keeps marginality"
            )

    def _warn_of_data(self) -> None:
        frame = self.frame
        if omitted := int(frame.incomplete.sum()):
            warn(
                f"missing values in {omitted} rows: every model is fitted to the {len(frame)} complete rows. "
                "R's bestglm fails, or compares models on different rows",
                RDifferenceWarning,
            )
        for name, term in zip(self.names, self._terms.terms, strict=True):
            declared = frame.observations.evaluator.variable(term.variables[0])
            if isinstance(declared, Factor) and len(declared.take(frame.rows).used_levels()) < len(declared.levels):
                warn(f"unused levels of {quoted([name])} are dropped. R's bestglm penalises them", RDifferenceWarning)

    def model(self, members: Sequence[int]) -> Regression:
        """Return an ordinary fit of these terms, on the rows of the search."""
        terms = self._terms.rewritten([self._terms.terms[member] for member in members])
        request = self._request.on_rows_of(self.frame, terms)
        if request["contrasts"]:
            used = {name for variable in terms.variables for name in (variable.label, plain_name(variable))}
            kept = {name: value for name, value in request["contrasts"].items() if name in used}
            if kept != request["contrasts"]:
                request = request.changed({"contrasts": kept or None}, Caller())
        model = fitted_whole(request, terms)
        if self._is_as_in_r:
            model.request = model.request.shown_as(_call_in_r(model))
        return model


def _call_in_r(model: Regression) -> str:
    """Return the call that R's `BestModel` prints, which does not name what was chosen."""
    if model.has_link:
        described = "., family = family, data = Xi" if model.model_terms.terms else "1, family = family"
        return f"glm(formula = y ~ {described}, weights = weights)"
    data = "data.frame(Xy[, c(bestset[-1], FALSE), drop = FALSE], y = y)"
    return f"lm(formula = y ~ {'' if model.design.intercept else '-1 + '}., data = {data})"


def formula_for(Xy: Any, family: Family) -> str:
    """Return the last column on the others; or for binomial counts, the last two."""
    frame = as_frame(Xy, "Xy")
    if repeated := [name for name, count in Counter(frame.columns).items() if count > 1]:
        raise DataError(f"duplicated name {quoted(repeated)} in 'Xy': give each column its own name")
    names = [quote_name(name) for name in frame.columns]
    if len(names) < 2:
        raise DataError("'Xy' needs one predictor at least, and then the response as its last column")
    if isinstance(family, binomial) and _ends_in_counts(frame):
        return f"cbind({names[-2]}, {names[-1]}) ~ ."
    return f"{names[-1]} ~ ."


def _ends_in_counts(frame: pd.DataFrame) -> bool:
    pair = frame.iloc[:, -2:].dropna()
    numeric = [dtype.kind in "iuf" for dtype in pair.dtypes]
    if not numeric[1] or pair.empty:
        return False
    if numeric[0] and np.ptp(pair.to_numpy(dtype=float).sum(axis=1)) == 0:
        return True
    if pair.iloc[:, 1].max() > 1:
        raise DataError(
            f"Binomial nonlogistic-regression: S + F must be constant, but the total of {quoted(pair.columns)} is "
            'not. Give a 0/1 response last, or for unequal totals a formula such as "cbind(s, f) ~ ." with data='
        )
    return False
