"""olsrr's stepwise functions."""

from typing import Any

from rstep.arguments import number
from rstep.entry_point import entry_point
from rstep.olsrr.result import OlsStepwise, stepwise


@entry_point
def ols_step_forward_p(
    model: Any,
    p_val: float = 0.3,
    include: Any = None,
    exclude: Any = None,
    hierarchical: bool = False,
    progress: bool = False,
    details: bool = False,
) -> OlsStepwise:
    """Add the term with the largest F while its p-value is small enough, as olsrr's `ols_step_forward_p` does.

    Args:
        model: A linear model with all the candidate terms. Every submodel keeps to its rows.
        p_val: The largest p-value at which a term enters.
        include: The labels, or the numbers from 1, of terms that are always in the model.
        exclude: Those of terms that never are.
        hierarchical: Whether terms enter only in the formula's order.
        progress: Whether to print each move.
        details: Whether to print the measures behind each move too.

    Returns:
        An `OlsStepwise`.

    Examples:
        >>> formula(ols_step_forward_p(lm("mpg ~ disp + hp + wt + qsec", mtcars)).model)
        mpg ~ wt + hp + qsec
    """
    level = number("p_val", p_val, 0, 1)
    return stepwise(model, "forward", (level, level), (include, exclude), (progress, details), hierarchical)


@entry_point
def ols_step_backward_p(
    model: Any,
    p_val: float = 0.3,
    include: Any = None,
    exclude: Any = None,
    hierarchical: bool = False,
    progress: bool = False,
    details: bool = False,
) -> OlsStepwise:
    """Remove the term with the smallest F while its p-value is too large, as olsrr's `ols_step_backward_p` does.

    Args:
        model: As in `ols_step_forward_p`.
        p_val: The largest p-value at which a term stays.
        include: As in `ols_step_forward_p`.
        exclude: As in `ols_step_forward_p`.
        hierarchical: Whether terms leave only from the formula's end.
        progress: As in `ols_step_forward_p`.
        details: As in `ols_step_forward_p`.

    Returns:
        An `OlsStepwise`.

    Examples:
        >>> formula(ols_step_backward_p(lm("mpg ~ disp + hp + wt + qsec", mtcars)).model)
        mpg ~ hp + wt + qsec
    """
    level = number("p_val", p_val, 0, 1)
    return stepwise(model, "backward", (level, level), (include, exclude), (progress, details), hierarchical)


@entry_point
def ols_step_both_p(
    model: Any,
    p_enter: float = 0.1,
    p_remove: float = 0.3,
    include: Any = None,
    exclude: Any = None,
    progress: bool = False,
    details: bool = False,
) -> OlsStepwise:
    """Add terms by p-value, and after each remove one that has become needless, as olsrr's `ols_step_both_p` does.

    Args:
        model: As in `ols_step_forward_p`.
        p_enter: The largest p-value at which a term enters.
        p_remove: The largest p-value at which a term stays.
        include: As in `ols_step_forward_p`.
        exclude: As in `ols_step_forward_p`.
        progress: As in `ols_step_forward_p`.
        details: As in `ols_step_forward_p`.

    Returns:
        An `OlsStepwise`.

    Examples:
        >>> formula(ols_step_both_p(lm("mpg ~ disp + hp + wt + qsec", mtcars)).model)
        mpg ~ wt + hp
    """
    levels = (number("p_enter", p_enter, 0, 1), number("p_remove", p_remove, 0, 1))
    return stepwise(model, "both", levels, (include, exclude), (progress, details))


@entry_point
def ols_step_forward_aic(
    model: Any, include: Any = None, exclude: Any = None, progress: bool = False, details: bool = False
) -> OlsStepwise:
    """Add the term that lowers AIC most while any does, as olsrr's `ols_step_forward_aic` does.

    Args:
        model: As in `ols_step_forward_p`.
        include: As in `ols_step_forward_p`.
        exclude: As in `ols_step_forward_p`.
        progress: As in `ols_step_forward_p`.
        details: As in `ols_step_forward_p`.

    Returns:
        An `OlsStepwise`.

    Examples:
        >>> formula(ols_step_forward_aic(lm("mpg ~ disp + hp + wt + qsec", mtcars)).model)
        mpg ~ wt + hp
    """
    return stepwise(model, "forward", None, (include, exclude), (progress, details))


@entry_point
def ols_step_backward_aic(
    model: Any, include: Any = None, exclude: Any = None, progress: bool = False, details: bool = False
) -> OlsStepwise:
    """Remove the term that lowers AIC most while any does, as olsrr's `ols_step_backward_aic` does.

    Args:
        model: As in `ols_step_forward_p`.
        include: As in `ols_step_forward_p`.
        exclude: As in `ols_step_forward_p`.
        progress: As in `ols_step_forward_p`.
        details: As in `ols_step_forward_p`.

    Returns:
        An `OlsStepwise`.

    Examples:
        >>> formula(ols_step_backward_aic(lm("mpg ~ disp + hp + wt + qsec", mtcars)).model)
        mpg ~ hp + wt
    """
    return stepwise(model, "backward", None, (include, exclude), (progress, details))


@entry_point
def ols_step_both_aic(
    model: Any, include: Any = None, exclude: Any = None, progress: bool = False, details: bool = False
) -> OlsStepwise:
    """Add terms by AIC, and after each remove one if that lowers AIC, as olsrr's `ols_step_both_aic` does.

    Args:
        model: As in `ols_step_forward_p`.
        include: As in `ols_step_forward_p`.
        exclude: As in `ols_step_forward_p`.
        progress: As in `ols_step_forward_p`.
        details: As in `ols_step_forward_p`.

    Returns:
        An `OlsStepwise`.

    Examples:
        >>> formula(ols_step_both_aic(lm("mpg ~ disp + hp + wt + qsec", mtcars)).model)
        mpg ~ wt + hp
    """
    return stepwise(model, "both", None, (include, exclude), (progress, details))
