"""`glmer` and `glmer.nb` of R's lme4 package."""

import io
from collections.abc import Mapping
from contextlib import redirect_stderr
from typing import Any

from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.errors import RStepError, collected_warnings
from rstep.models.mixed.generalized.model import GeneralizedMixedModel
from rstep.models.mixed.generalized.overdispersion import likeliest_theta
from rstep.models.mixed.generalized.settings import read_settings
from rstep.models.request import Request
from rstep.numerics.families import negative_binomial


@entry_point
def glmer(
    formula: str,
    data: Any = None,
    family: Any = None,
    control: Mapping[str, Any] | None = None,
    start: Any = None,
    verbose: int = 0,
    nAGQ: int = 1,
    subset: Any = None,
    weights: Any = None,
    na_action: str | None = None,
    offset: Any = None,
    contrasts: Mapping[str, Any] | None = None,
    mustart: Any = None,
    etastart: Any = None,
    devFunOnly: bool = False,
    *,
    env: Env = None,
) -> GeneralizedMixedModel:
    """Fit a generalised linear mixed model, as lme4's `glmer` does.

    Args:
        formula: As in `lmer`. A binomial response is as in `glm`.
        data: As in `lmer`.
        family: `binomial`, `poisson` or `negative_binomial(theta)`, given as in `glm`.
        control: A dict from `glmerControl`.
        start: The theta to start from, alone or as dict(theta=..., fixef=...).
        verbose: Only 0 is supported.
        nAGQ: 1 for Laplace's approximation, or more nodes for quadrature, which needs a single scalar random term.
            0 is faster and rougher. As in R, the likelihood of quadrature is on a scale of its own.
        subset: As in `lm`.
        weights: As in `glm`.
        na_action: As in `lm`.
        offset: As in `lm`.
        contrasts: As in `lmer`.
        mustart: As in `glm`.
        etastart: As in `glm`.
        devFunOnly: Only False is supported.
        env: As in `lm`.

    Returns:
        A `GeneralizedMixedModel`.

    Examples:
        >>> fit = glmer("cbind(ncases, ncontrols) ~ I(alcgp == '120+') + (1 | agegp)", data("esoph"), binomial)
        >>> fixef(fit).round(1).tolist()
        [-2.1, 2.6]
    """
    return Request(glmer, GeneralizedMixedModel).called(**locals())


@entry_point
def glmer_nb(formula: str, data: Any = None, *, env: Env = None, **arguments: Any) -> GeneralizedMixedModel:
    """Fit a negative binomial mixed model and its theta, as lme4's `glmer.nb` does.

    As in R, the result is a `glmer` fit whose family has that theta. So `update`, `drop1` and `dredge` hold it fixed.

    Args:
        formula: As in `glmer`.
        data: As in `glmer`.
        env: As in `lm`.
        **arguments: Those of `glmer`, but for `family`.

    Returns:
        A `GeneralizedMixedModel`. The estimate is its `family.theta`.

    Examples:
        >>> round(glmer_nb("breaks ~ wool + (1 | tension)", data("warpbreaks")).family.theta, 1)
        9.2
    """
    if "family" in arguments:
        raise RStepError("glmer_nb takes no 'family': leave it out, or give glmer negative_binomial(theta)")
    given = {"formula": formula, "data": data, **arguments}
    request = Request(glmer, GeneralizedMixedModel).changed(given, caller_of(env))
    with collected_warnings(), redirect_stderr(io.StringIO()):  # The last fit says all that matters.
        first = request.with_argument("family", negative_binomial(1)).fitted()
    theta = likeliest_theta(first.problem(), first.fixed_matrix, first.for_others())
    return request.with_argument("family", negative_binomial(theta)).fitted()


def glmerControl(
    optimizer: Any = None,
    *,
    calc_derivs: bool | None = None,
    check_nobs_vs_nlev: str | None = None,
    check_nobs_vs_nRE: str | None = None,
    check_rankX: str | None = None,
    check_scaleX: str | None = None,
    check_conv_grad: str | None = None,
    check_conv_singular: str | None = None,
    check_conv_hess: str | None = None,
    optCtrl: Mapping[str, float] | None = None,
    tolPwrss: float | None = None,
) -> dict[str, Any]:
    """Collect the settings of `glmer`, as lme4's `glmerControl` does.

    Args:
        optimizer: One or two of the names in `lmerControl`. All give the optimum, so this changes only a label.
        calc_derivs: Whether standard errors come from the Hessian of all parameters, as they do by default below
            10,000 rows.
        check_nobs_vs_nlev: As in `lmerControl`.
        check_nobs_vs_nRE: As in `lmerControl`.
        check_rankX: As in `lmerControl`.
        check_scaleX: As in `lmerControl`.
        check_conv_grad: For a search that has not converged: "warning" (the default) or "ignore".
        check_conv_singular: As in `lmerControl`.
        check_conv_hess: For a Hessian that is not positive: "warning" (the default) or "ignore".
        optCtrl: A dict of `maxfun` or `maxeval`, which limits the steps of each stage.
        tolPwrss: The relative change at which the iteration for the modes stops. The default of 1e-7 gives R's
            numbers, and 1e-13 gives Laplace's approximation exactly.

    Returns:
        A dict of the settings that were given.

    Examples:
        >>> glmerControl(optimizer="bobyqa", optCtrl=dict(maxfun=100000))
        {'optimizer': 'bobyqa', 'optCtrl': {'maxfun': 100000}}
    """
    given = {name: value for name, value in locals().items() if value is not None}
    read_settings(given, 1)
    return given
