"""The base class of lmer's and glmer's fits, which gathers the generics that they share."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, one_of
from rstep.entry_point import entry_point
from rstep.errors import RDifferenceWarning
from rstep.formulas.bars import terms_with_bars
from rstep.formulas.terms import Terms
from rstep.language.deparse import deparse
from rstep.models.expected import EffectGrid, Expected
from rstep.models.findings import Findings, Reporting
from rstep.models.fitter import Fitter
from rstep.models.leeway import Leeway
from rstep.models.marginal_tests import MarginalTests
from rstep.models.mixed.anova import compared, in_sequence, wald_tests
from rstep.models.mixed.effects import group_coefficients, random_effects
from rstep.models.mixed.fit import MixedFit
from rstep.models.mixed.fitter import MixedFitter
from rstep.models.mixed.independent_groups import bars_by_copy, outermost_groups
from rstep.models.mixed.leeway import leeway_of
from rstep.models.mixed.measures import explained_shares, plot_residuals
from rstep.models.mixed.prediction import predict_mixed
from rstep.models.mixed.profile import mixed_intervals
from rstep.models.mixed.summary import MixedSummary
from rstep.models.mixed.text import model_blocks
from rstep.models.mixed.tidying import augment_mixed, glance_mixed, tidy_mixed
from rstep.models.mixed.variances import VarianceComponents
from rstep.models.model import Model
from rstep.numerics.arrays import Positions
from rstep.printing.blocks import Block
from rstep.printing.results import NumberedVector


class MixedModel(MixedFit):
    """The base class of the results of `lmer` and `glmer`, like lme4's class `merMod`.

    Of the slots of R's object it has `theta`, `beta` and `u`.

    Examples:
        >>> isinstance(lmer("mpg ~ wt + (1 | cyl)", mtcars), MixedModel)
        True
    """

    _for_users = "VarCorr augment glance plot predict ranef summary tidy"
    instead = "rstep does not offer that for a mixed model. To compare one with an lm or glm, give it first to anova"
    coef = group_coefficients  # type: ignore[assignment]
    ranef = random_effects
    predict = predict_mixed
    confint = mixed_intervals
    plot = plot_residuals
    r_squaredGLMM = explained_shares
    tidy = tidy_mixed
    glance = glance_mixed
    augment = augment_mixed

    def leeway(self) -> list[Leeway]:
        return leeway_of(self)

    def _blocks(self) -> list[Block]:
        return model_blocks(self)

    @entry_point
    def summary(self, correlation: bool | None = None) -> MixedSummary:
        """Return the summary. It prints the fixed effects' `correlation` if asked, and by default for up to 12."""
        return MixedSummary(self, None if correlation is None else flag("correlation", correlation))

    def VarCorr(self) -> VarianceComponents:
        return VarianceComponents(self)

    def weights_of_type(self, type: str) -> pd.Series | None:
        is_prior = one_of("type", type, ("prior",) if self.has_scale else ("prior", "working")) == "prior"
        values = self.frame.weights if is_prior else self.working_weights
        return NumberedVector(self.per_row(np.ones(len(self.frame)) if values is None else values))

    def extractAIC(self, k: float = 2) -> tuple[float, float]:
        """Return the number of parameters and the AIC. As in R, a REML fit is first fitted by maximum likelihood."""
        return self.parameter_count, self.for_comparison().estimate.criterion + k * self.parameter_count

    def fitter(self, as_mass: bool = False) -> Fitter[Any]:
        return MixedFitter(self.for_comparison())

    def anova_table(
        self,
        others: list[Model],
        scale: float,
        dispersion: float | None,
        test: str | None,
        *,
        refit: bool = True,
        model_names: Any = None,
    ) -> pd.DataFrame:
        if not others:
            return in_sequence(self, scale, dispersion, test)
        return compared([self, *others], scale, dispersion, test, flag("refit", refit), model_names)

    @property
    def random_labels(self) -> tuple[str, ...]:
        return tuple(deparse(bar.node) for bar in self.model_terms.random)

    @property
    def row_groups(self) -> Positions:
        return outermost_groups(self.structure)

    def with_copies_apart(self, copy: str) -> Terms:
        return terms_with_bars(self.model_terms, bars_by_copy(self.model_terms, self.structure, copy))

    def predicted_means(self, newdata: Any) -> pd.Series:
        with warnings.catch_warnings(action="ignore", category=RDifferenceWarning):  # No function of R's asks for this.
            return self.predict(newdata, type="response", allow_new_levels=True)

    def findings(self, asked: Reporting) -> Findings:
        found = super().findings(asked)
        groups = {f"Groups: {name}": count for name, count in self.ngrps().items()}
        return found._replace(counts=found.counts | groups)

    def expected(self, grid: EffectGrid) -> Expected:
        return super().expected(grid)._replace(note="The random effects are zero.")

    def marginal_tests(self, asked: MarginalTests) -> pd.DataFrame:
        return wald_tests(asked)
