"""The arguments of `glmer` that say how it is fitted."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from rstep.arguments import as_list, number, one_of, whole_number
from rstep.entry_point import refuse_unknown
from rstep.errors import RStepError, UnsupportedError
from rstep.models.mixed.control import OPTIMIZERS, MixedControl, read_control
from rstep.models.mixed.generalized.outcomes import CountFamily
from rstep.numerics.families import as_family, binomial, gaussian, negative_binomial, poisson

_MOST_STEPS = 500  # A search that needs more will not end.


class Settings(NamedTuple):
    nodes: int
    tolerance: float  # The iteration for the modes stops at a smaller relative change.
    most_steps: int
    control: MixedControl


def read_settings(control: Any, nodes: Any) -> Settings:
    if not isinstance(control := {} if control is None else control, Mapping):
        raise RStepError("'control' must be a dict, as glmerControl gives")
    nodes, shared = whole_number("nAGQ", nodes, 0, 100), dict(control)
    tolerance = number("tolPwrss", shared.pop("tolPwrss", 1e-7), 1e-15, 1e-2)
    optimizers = [
        one_of("optimizer", name, OPTIMIZERS) for name in as_list(shared.get("optimizer", ["bobyqa", "Nelder_Mead"]))
    ]
    if len(optimizers) not in (1, 2):
        raise RStepError("'optimizer' must be one name, or one for each of the two stages")
    if not isinstance(limits := shared.get("optCtrl") or {}, Mapping):
        raise RStepError("'optCtrl' must be a dict, such as dict(maxfun=1000)")
    refuse_unknown(limits, ["maxfun", "maxeval"])
    steps = min([_MOST_STEPS, *(whole_number(name, value, 1) for name, value in limits.items())])
    return Settings(nodes, tolerance, steps, read_control(shared | {"optimizer": optimizers[-1 if nodes else 0]}))


def read_family(given: Any) -> CountFamily:
    family = as_family(gaussian if given is None else given)
    if isinstance(family, negative_binomial):
        return family
    if isinstance(family, binomial | poisson):
        if family.fixed_dispersion:
            return family
        raise UnsupportedError(
            f'"quasi" families cannot be used in glmer, and {family.family} is one: for overdispersion, use glmer_nb '
            "or add a random intercept for each row"
        )
    remedy = "use lmer" if isinstance(family, gaussian) else "try lmer on the logarithm of the response"
    raise UnsupportedError(
        f"glmer has no {family.family} family, but only binomial, poisson and negative_binomial: {remedy}"
    )
