"""Refitting a statsmodels `MixedLM` as `lmer` would fit it, and making sure that it is the same model."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from rstep import settings
from rstep.design.caller import Caller
from rstep.design.spellings import typed_for_adopted
from rstep.ecosystem.adoption.original import Original, refuse
from rstep.ecosystem.adoption.regression import span_alike
from rstep.ecosystem.adoption.variables import CHANGED, ArrayNames, FormulaReader, from_arrays
from rstep.errors import quoted
from rstep.formulas.formula import Formula
from rstep.language.syntax import ONE, Chain, Constant, Name, Node, Parentheses, joined
from rstep.models.mixed.lmer import LinearMixedModel, lmer
from rstep.models.request import Request, shown_argument
from rstep.numerics.arrays import Floats

_SHORTFALL = 0.01  # Of the log-likelihood. statsmodels stops early, above all near a boundary.
_OWN_FIT = "fit it with rstep's lmer"


def adopt_mixed(result: Any, caller: Caller) -> LinearMixedModel:
    if result.model.fe_pen is not None or result.model.cov_pen is not None:
        refuse("it was fitted with a penalty", "Fit it without fe_pen and cov_pen")
    original = Original(result, caller)
    model = _request(original).fitted()
    _check_same(model, original)
    return model


def _request(original: Original) -> Request:
    given, shown = dict[str, Any](), dict[str, Node]()
    if original.formula is None:
        formula, environment = from_arrays(original)
    else:
        reader = FormulaReader(original, booleans_as_numbers=False)
        formula, environment = reader.formula(), reader.environment
        shown["data"] = shown_argument("data", original.frame, original.caller)
    if original.result.method != "REML":
        given["REML"], shown["REML"] = False, Constant(0.0, "logical")
    columns = ArrayNames(original, environment)
    group = columns.named(original.model.groups, "group")
    bars = _effects(original, columns, group) + _components(original, columns, group)
    environment = replace(environment, captured=columns.captured)
    options = replace(settings.current, na_action="na.omit")
    request = Request(lmer, LinearMixedModel, given, shown, environment, options, typed_for_adopted)
    return request.with_formula(Formula(formula.left, joined("+", [formula.right, *bars])))


def _bar(slopes: list[Node], intercept: bool, group: Node) -> Node:
    effects = (slopes or [ONE]) if intercept else [Constant(0.0), *slopes]
    return Parentheses(Chain((joined("+", effects), group), ("|",)))


def _effects(original: Original, columns: ArrayNames, group: Name) -> list[Node]:
    """Return one term for `exog_re`, or one for each of its columns if `free` makes them independent."""
    model, free = original.model, original.result.freepat
    if free is not None and not (np.all(free.fe_params) and np.all(free.vcomp)):
        refuse("'free' holds some of its coefficients or variances fixed", "Leave those terms out")
    if not model.k_re:
        return []
    is_one = (model.exog_re == 1).all(axis=0)
    names = [str(name) for name in model.data.exog_re_names]
    slopes: list[Node] = [columns.named(model.exog_re[:, j], names[j]) for j in np.flatnonzero(~is_one)]
    if free is None or np.all(free.cov_re):
        return [_bar(slopes, is_one.any(), group)]
    if not np.array_equal(free.cov_re != 0, np.eye(model.k_re)):
        refuse("'free' holds only some of its covariances fixed", f"Free all or none of them, or {_OWN_FIT}")
    intercept = [_bar([], True, group)] if is_one.any() else []
    return intercept + [_bar([slope], False, group) for slope in slopes]


def _components(original: Original, columns: ArrayNames, group: Name) -> list[Node]:
    """Return a term for each variance component. Its columns must divide the rows of each group among them."""
    model, bars = original.model, []
    for name, matrices in zip(model.exog_vc.names, model.exog_vc.mats, strict=True):
        values, codes = np.zeros(len(original.y)), np.zeros(len(original.y), dtype=int)
        for label, given in zip(model.group_labels, matrices, strict=True):
            matrix = given.toarray() if sparse.issparse(given) else np.asarray(given)
            if np.count_nonzero(matrix, axis=1).max() > 1:
                refuse(f"in its component {quoted([name])} several effects of a row share a variance", "Divide it")
            rows = model.row_indices[label]
            values[rows], codes[rows] = matrix.sum(axis=1), np.abs(matrix).argmax(axis=1)
        within = joined(":", [group, columns.dividing(model.groups, codes, name)]) if codes.any() else group
        slopes: list[Node] = [] if (values == 1).all() else [columns.named(values, name)]
        bars.append(_bar(slopes, not slopes, within))
    return bars


def _log_volume(x: Floats) -> float:
    return float(np.log(np.linalg.svd(x, compute_uv=False)).sum())


def _check_same(model: LinearMixedModel, original: Original) -> None:
    if not np.array_equal(model.frame.rows, original.rows):
        refuse(
            f"it uses {len(original.rows)} rows, but R would use {len(model.frame)}",
            f"{CHANGED}; otherwise drop the rows with missing values first",
        )
    x = model.design.matrix()
    if x.shape != original.x.shape or not span_alike(x, original.x):
        refuse(
            f'R reads "{str.__str__(model.formula)}" as another model',
            f"{CHANGED}. Otherwise give each interaction its lower terms",
        )
    ours, theirs = float(model.logLik()), float(original.result.llf)
    if model.is_REML:  # That criterion depends on how the columns are coded.
        ours += _log_volume(x) - _log_volume(original.x)
    if not abs(ours - theirs) <= _SHORTFALL:
        refuse(
            f"its log-likelihood is {theirs:.8g}, and that of R's {str.__str__(model.formula)} is {ours:.8g}",
            f"Let it converge, as with method='powell', or {_OWN_FIT}",
        )
