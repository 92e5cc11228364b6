"""statsmodels and scikit-learn. Neither is loaded until it is needed."""

from typing import Any

from rstep.design.caller import Caller
from rstep.models.dispatch import ADOPTERS
from rstep.models.model import Model


def _adopt(result: Any, caller: Caller) -> Model:
    from rstep.ecosystem.adoption.adopt import adopt  # It loads statsmodels.

    return adopt(result, caller)


ADOPTERS["statsmodels"] = _adopt
