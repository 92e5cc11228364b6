"""What a statsmodels result says about its model, and which of its options rstep can honour."""

from collections import ChainMap
from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np
import statsmodels.api as sm

from rstep.design.caller import Caller
from rstep.errors import RStepError
from rstep.models.regression.export import FAMILIES, LINKS
from rstep.numerics.arrays import Floats
from rstep.numerics.families import Family, as_family, binomial, negative_binomial, poisson

_POWERS = {1: "identity", 0.5: "sqrt", -1: "inverse", -2: "1/mu^2"}
_DISCRETE = {sm.Logit: binomial(), sm.Probit: binomial("probit"), sm.Poisson: poisson()}
MAX_REPEATED_ROWS = 5_000_000


def refuse(cause: str, remedy: str) -> NoReturn:
    raise RStepError(f"cannot adopt this statsmodels model: {cause}. {remedy}") from None


class Original:
    """A statsmodels result whose options rstep can honour. Its arrays cover the rows that statsmodels used."""

    def __init__(self, result: Any, caller: Caller) -> None:
        self.result, self.model, self.caller = result, result.model, caller
        model, data = self.model, self.model.data
        if model.exog is None or model.endog.ndim > 1:
            refuse("it has several responses, or no columns", "Fit one response at a time, on a constant at least")
        self.x, self.y = np.asarray(model.exog, dtype=float), np.asarray(model.endog, dtype=float)
        self.names = [str(name) for name in model.exog_names]
        self.responses = np.asarray(data.orig_endog, dtype=float).reshape(len(self.y), -1)
        self.family = self._family()
        self.weights = self._per_row("weights" if self.family is None else "var_weights", neutral=1)
        # statsmodels holds the exposure as its logarithm.
        self.offset, self.log_exposure = self._per_row("offset", neutral=0), self._per_row("exposure", neutral=0)
        self.repeats = self._repeats()
        self.formula = getattr(model, "formula", None)
        self.frame = getattr(data, "frame", None)
        # The places of those rows in the frame. Arrays keep no record of the others.
        dropped = [] if self.formula is None else getattr(data, "missing_row_idx", [])
        self.row_count = len(self.y) + len(dropped)
        self.rows = np.delete(np.arange(self.row_count), np.asarray(dropped, dtype=int))
        spec = getattr(data, "model_spec", getattr(data, "design_info", None))
        self._patsy_factors = getattr(spec, "factor_infos", None)
        self.by_patsy = self._patsy_factors is not None

    @property
    def namespace(self) -> Mapping[str, Any]:
        """The values of the formula's names that are not columns. patsy remembers them, and formulaic does not."""
        if self._patsy_factors is None:
            return self.caller
        remembered: dict[str, Any] = {}
        for info in self._patsy_factors.values():
            namespace = info.state["eval_env"].namespace
            code = compile(info.factor.code, "<formula>", "eval")  # Only read for its names, never run
            remembered |= {name: namespace[name] for name in code.co_names if name in namespace}
        return ChainMap(remembered, self.caller)  # type: ignore[arg-type]

    @property
    def means(self) -> Floats:
        if isinstance(self.model, sm.WLS):  # OLS is one too.
            return self.x @ np.asarray(self.result.params)
        return np.asarray(self.result.predict())

    @property
    def converged(self) -> bool:
        return bool(getattr(self.result, "mle_retvals", {}).get("converged", getattr(self.result, "converged", True)))

    def on_all_rows(self, values: Floats) -> Floats:
        """Spread the values over all rows of the data, with NaN in those that statsmodels dropped."""
        padded = np.full((self.row_count, *values.shape[1:]), np.nan)
        padded[self.rows] = values
        return padded

    def _per_row(self, name: str, neutral: float) -> Floats | None:
        values = getattr(self.model, name, None)
        if values is None or np.all(values == neutral):
            return None
        return np.broadcast_to(np.asarray(values, dtype=float).ravel(), self.y.shape)

    def _repeats(self) -> np.ndarray | None:
        """Return how often to repeat each row. Frequency weights count as observations, which R's weights never do."""
        counts = self._per_row("freq_weights", neutral=1)
        if counts is None:
            return None
        remedy = "Give them as var_weights, which are R's weights"
        if np.any(counts != np.rint(counts)) or counts.min() < 0:
            refuse("its freq_weights are not all counts", remedy)
        if counts.sum() > MAX_REPEATED_ROWS:
            refuse(f"its freq_weights stand for more than {MAX_REPEATED_ROWS:,} rows", remedy)
        shares = self.responses.shape[1] == 1 and self.weights is None and np.any(self.y % 1)
        if isinstance(self.family, binomial) and shares:
            refuse("it has proportions with freq_weights, which repeat rows and are not numbers of trials", remedy)
        return counts.astype(int)

    def _family(self) -> Family | None:
        if type(self.model) is not sm.GLM:
            return _DISCRETE.get(type(self.model))
        given = self.model.family
        name = next((name for name, kind in FAMILIES.items() if type(given) is kind), None)
        if name is None and type(given) is not sm.families.NegativeBinomial:
            refuse(f"R's glm has no {type(given).__name__} family", "Choose another family")
        family = negative_binomial(1 / given.alpha) if name is None else as_family(name)
        link = _link_name(given.link)
        scale = float(self.result.scale)
        if not (scale == 1 and (family.fixed_dispersion or name is None)):
            self._check_estimated(scale)
            family = as_family(f"quasi{name}") if family.fixed_dispersion else family
        if link == family.link:
            return family
        return negative_binomial(1 / given.alpha, link) if name is None else type(family)(link)

    def _check_estimated(self, scale: float) -> None:
        """Refuse a scale that is not Pearson's estimate. `scaletype` tells only of the model's latest fit."""
        model, means = self.model, self.means
        with np.errstate(all="ignore"):
            squares = model.iweights * (self.y - means) ** 2 / model.family.variance(means) / self.result.df_resid
        estimates = np.array(
            [squares.sum(), (squares * model.n_trials).sum(), self.result.pearson_chi2 / model.df_resid]
        )
        rounding = 1e-24 * np.mean(self.y**2)  # All that is left of the scale of a perfect fit
        if model.df_resid and not np.isclose(scale, estimates, rtol=1e-6, atol=rounding).any():
            refuse(
                f"it was fitted with scale={scale:g}, but R's glm has a dispersion of 1 or Pearson's estimate",
                'Fit it without scale, or with scale="X2"; summary and anova take a known dispersion=',
            )


def _link_name(link: Any) -> str:
    if isinstance(link, sm.families.links.Power):
        found = _POWERS.get(link.power)
    else:  # Links inherit from unrelated links, and old lower-case names from the new.
        spelled = type(link).__name__.lower()
        found = next((name for name, kind in LINKS.items() if kind.__name__.lower() == spelled), None)
    return found or refuse(f"rstep has no {type(link).__name__} link like this one", f"Use one of {', '.join(LINKS)}")
