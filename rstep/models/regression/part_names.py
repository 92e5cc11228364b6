"""What R's `names` gives for a fit of `lm` or `glm`, and for its summary. rstep lacks a few of these parts."""

from typing import Any

_LM = """coefficients residuals effects rank fitted.values assign qr df.residual na.action offset contrasts xlevels call
    terms model"""
_WEIGHTED_LM = _LM.replace("effects rank fitted.values", "fitted.values effects weights rank")
_GLM = """coefficients residuals fitted.values effects R rank qr family linear.predictors deviance aic null.deviance
    iter weights prior.weights df.residual df.null y converged boundary model na.action call formula terms data
    offset control method contrasts xlevels"""
_LM_SUMMARY = """call terms weights residuals coefficients aliased sigma df r.squared adj.r.squared fstatistic
    cov.unscaled na.action"""
_GLM_SUMMARY = """call terms family deviance aic contrasts df.residual null.deviance df.null iter na.action
    deviance.resid coefficients aliased dispersion df cov.unscaled cov.scaled"""


def _is_usual(fit: Any) -> bool:
    """Return whether the fit has the usual parts. Other classes, empty models and some arguments give others."""
    changes_parts = {"x", "y", "qr", "model"} & fit.request.given.keys()
    return fit.request.function.__name__ in ("lm", "glm") and fit.rank > fit.design.intercept and not changes_parts


def _present(names: str, fit: Any) -> list[str]:
    has = {"na.action": fit.na_action is not None}
    if not fit.has_link:
        has |= {"weights": fit.weighted, "offset": fit.offset is not None, "contrasts": bool(fit.contrasts)}
    return [name for name in names.split() if has.get(name, True)]


def names_of_fit(fit: Any) -> list[str] | None:
    if not _is_usual(fit):
        return None
    of_lm = _WEIGHTED_LM if fit.weighted else _LM
    names = _present(_GLM if fit.has_link else of_lm, fit)
    if fit.search_record is None:
        return names
    # A search that made no move leaves the formula in the model that it was given.
    if len(fit.anova) == 1 and not fit.has_link:
        names.append("formula")
    names.append("anova")
    if fit.keep is not None:
        names.append("keep")
    return names


def names_of_summary(fit: Any) -> list[str] | None:
    return _present(_GLM_SUMMARY if fit.has_link else _LM_SUMMARY, fit) if _is_usual(fit) else None
