"""R's lmerTest package: linear mixed models with Satterthwaite's tests, and elimination by p-values.

Its `lmer` has the name of lme4's, so it is called as `lmerTest.lmer`. The other functions are also in `rstep`.
"""

from rstep.models.mixed.elimination import get_model
from rstep.models.mixed.lmer_test import lmer
from rstep.models.mixed.ranova import ranova
from rstep.stepwise.step import step

__all__ = ["get_model", "lmer", "ranova", "step"]
