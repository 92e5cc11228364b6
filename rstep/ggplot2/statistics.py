"""plotnine's statistics and positions, where ggplot2 computes other numbers."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from plotnine.stats.binning import result_dataframe
from plotnine.stats.smoothers import predictdf
from plotnine.stats.stat import stat
from scipy import stats

from rstep.errors import RDifferenceWarning, warn
from rstep.models.generics import predict
from rstep.models.glm.model import glm
from rstep.models.lm.lm import lm
from rstep.numerics.random import sample, stream_from

_FUZZ = 1e-8  # Of a bin's width. A value this near a break counts as on it.
_MOST_FOR_LOESS = 999


def _ends(scale: Any) -> tuple[float, float]:
    """Return the range of a scale, without the widening that plotnine gives to a single value."""
    return scale._range.range if scale.limits is None else scale.dimension()


def _breaks(low: float, high: float, params: dict[str, Any]) -> np.ndarray:
    width, center, boundary = params["binwidth"], params["center"], params["boundary"]
    if width is None:
        bins = params["bins"] or 30
        if low == high:
            width = 0.1
        elif bins == 1:
            return np.array([low, high])
        else:
            width = (high - low) / (bins - 1)
            if boundary is None:
                boundary = (low if center is None else center) - width / 2
            if boundary % width in (low % width, high % width):
                width = (high - low) / bins
    if boundary is None:
        boundary = width / 2 if center is None else center - width / 2
    origin = boundary + np.floor((low - boundary) / width) * width
    return origin + width * np.arange(max(int((high - origin) / width + 1 - _FUZZ), 1) + 1)


class _Bins(p9.stat_bin):
    def setup_params(self, data: pd.DataFrame) -> None:
        """Do nothing, where plotnine would choose the number of bins from the data."""

    def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
        given = self.params["breaks"]
        breaks = _breaks(*_ends(scales.x), self.params) if given is None else np.sort(scales.x.transform(given))
        widths = np.diff(breaks := np.asarray(breaks, float))
        fuzz = np.full(len(breaks), _FUZZ * np.median(widths) * (1 if self.params["closed"] == "right" else -1))
        fuzz[[0, -1]] = -abs(fuzz[0]), abs(fuzz[0])
        counts = np.histogram(data["x"], breaks + fuzz, weights=data.get("weight"))[0].astype(float)
        middles = breaks[:-1] + widths / 2
        if self.params["pad"]:
            counts, widths = np.pad(counts, 1), np.pad(widths, 1, "edge")
            middles = np.r_[middles[0] - widths[0], middles, middles[-1] + widths[-1]]
        with np.errstate(invalid="ignore"):
            return result_dataframe(counts, middles, widths)


class _RuleOfThumb(stat):
    """A density with R's bandwidth, which plotnine's misses by a little, and by much where most values are tied."""

    params: dict[str, Any]

    def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
        values, given = data["y" if isinstance(self, p9.stat_ydensity) else "x"], self.params
        if given["bw"] == "nrd0" and len(values) > 1:
            spread = min(values.std(), stats.iqr(values) / 1.34) or values.std() or abs(values.iloc[0]) or 1
            self.params = given | {"bw": 0.9 * spread * len(values) ** -0.2, "n": min(given["n"], 512)}
        try:
            return super().compute_group(data, scales)
        finally:
            self.params = given


class _Density(_RuleOfThumb, p9.stat_density):
    pass


class _Violin(_RuleOfThumb, p9.stat_ydensity):
    pass


def _normal_scores(count: int) -> np.ndarray:
    offset = 3 / 8 if count <= 10 else 1 / 2
    return stats.norm.ppf((np.arange(1, count + 1) - offset) / (count + 1 - 2 * offset))


class _Quantiles(p9.stat_qq):
    def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
        return pd.DataFrame({"sample": np.sort(data["sample"]), "theoretical": _normal_scores(len(data))})


class _QuartileLine(p9.stat_qq_line):
    def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
        across, up = stats.norm.ppf(self.params["line_p"]), np.quantile(data["sample"], self.params["line_p"])
        ends = _normal_scores(len(data))[[0, -1]]
        return pd.DataFrame({"x": ends, "y": up[0] + (ends - across[0]) * np.diff(up) / np.diff(across)})


class _Smoother(p9.stat_smooth):
    def setup_params(self, data: pd.DataFrame) -> None:
        if self.params["method"] == "auto":
            self.params["method"] = "loess"
            if data.groupby(["PANEL", "group"], observed=True).size().max() > _MOST_FOR_LOESS:
                message = "for 1,000 points or more ggplot2 smooths with mgcv's gam, and this is loess: give a method"
                warn(message, RDifferenceWarning)

    def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
        if data["x"].nunique() < 2:
            return pd.DataFrame()
        params, data = self.params, data.astype({"x": float, "y": float})
        ends = scales.x.dimension() if params["fullrange"] else (data["x"].min(), data["x"].max())
        grid = np.linspace(ends[0], ends[1], params["n"])
        if params["method"] in ("lm", "glm"):
            return self._regression(data, pd.DataFrame({"x": grid}))
        try:
            return predictdf(data, grid, params | {"method_args": dict(params["method_args"])})
        except ValueError as error:
            warn(f"a group has no smoother, as loess failed: {error}", RDifferenceWarning)
            return pd.DataFrame()

    def _regression(self, data: pd.DataFrame, curve: pd.DataFrame) -> pd.DataFrame:
        params, is_linear = self.params, self.params["method"] == "lm"
        fitter: Any = lm if is_linear else glm
        formula, weights = params["formula"] or "y ~ x", data.get("weight")
        fit = fitter(formula, data=data[["x", "y"]], weights=weights, **params["method_args"])
        found = predict(fit, curve, se_fit=True)
        middle, error = np.asarray(found.fit), np.asarray(found.se_fit)
        reach = error * (stats.t(fit.df_residual) if is_linear else stats.norm).ppf((1 + params["level"]) / 2)
        response = np.asarray if is_linear else fit.family.linkinv
        curve = curve.assign(y=response(middle))
        if not params["se"]:
            return curve
        return curve.assign(ymin=response(middle - reach), ymax=response(middle + reach), se=error)


def _mean_and_error(values: pd.Series) -> pd.DataFrame:
    mean, error = values.mean(), values.sem()
    return pd.DataFrame({"y": [mean], "ymin": mean - error, "ymax": mean + error})


class _Summary(p9.stat_summary):
    def setup_params(self, data: pd.DataFrame) -> None:
        """Take the standard error where plotnine would bootstrap, and give ends to a range that has only its middle."""
        if self.params["fun_data"] in ("mean_cl_boot", "mean_se"):
            self.params["fun_data"] = _mean_and_error
        for end in ("fun_ymin", "fun_ymax"):
            self.params[end] = self.params[end] or self.params["fun_y"]
        super().setup_params(data)


def _seed(given: int | None) -> int:
    """Return the seed of a jittered layer. ggplot2 takes one number from R's stream each time that it builds one."""
    return int(np.ravel(sample(2**31 - 1, 1))[0]) if given is None else int(given)


class _Jitter(p9.position_jitter):
    def setup_params(self, data: pd.DataFrame) -> dict[str, Any]:
        return self.params | {"random_state": _seed(self.params["random_state"])}

    @classmethod
    def compute_layer(cls, data: pd.DataFrame, params: dict[str, Any], layout: Any) -> pd.DataFrame:
        data = data.astype({"x": float, "y": float}).reset_index(drop=True)
        for panel, rows in data.groupby("PANEL", observed=True):
            stream = stream_from(params["random_state"])
            for axis, amount in (("x", params["width"]), ("y", params["height"])):
                if amount is None:
                    is_discrete = hasattr(getattr(layout.get_scales(panel), axis), "na_translate")
                    gaps = np.diff(np.unique(rows[axis].dropna()))
                    amount = 0.4 * (1 if is_discrete else min(gaps[gaps > _FUZZ], default=1))
                if amount:
                    data.loc[rows.index, axis] += amount * (2 * stream.uniform(len(rows)) - 1)
        return data


class _JitterDodge(p9.position_jitterdodge):
    def setup_params(self, data: pd.DataFrame) -> dict[str, Any]:
        return super().setup_params(data) | {"random_state": np.random.RandomState(_seed(self.params["random_state"]))}


AS_IN_R: dict[type, type] = {
    p9.stat_bin: _Bins,
    p9.stat_density: _Density,
    p9.stat_ydensity: _Violin,
    p9.stat_qq: _Quantiles,
    p9.stat_qq_line: _QuartileLine,
    p9.stat_smooth: _Smoother,
    p9.stat_summary: _Summary,
    p9.position_jitter: _Jitter,
    p9.position_jitterdodge: _JitterDodge,
}
for _theirs, _ours in AS_IN_R.items():
    _ours.__name__ = _theirs.__name__  # plotnine's warnings name the class.
