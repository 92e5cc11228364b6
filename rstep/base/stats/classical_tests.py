"""Tests of normality, means, variances, correlation and counts. `data_name` is what R would print for the data."""

from dataclasses import replace
from typing import Any

import numpy as np

from rstep.arguments import number, one_of
from rstep.base.core.columnwise import METHODS, cor
from rstep.base.core.descriptive import mean
from rstep.base.core.formula_columns import formula_columns
from rstep.base.core.tabulation import counted
from rstep.base.core.vectors import as_cells
from rstep.base.registry import r_function
from rstep.base.stats.distributions import pchisq, pf, pt, qf, qnorm, qt
from rstep.base.stats.htest import HypothesisTest, Interval
from rstep.errors import DataError, DataWarning, warn
from rstep.numerics.arrays import Floats
from rstep.printing.classical_tests import RELATIONS
from rstep.printing.results import NamedVector
from rstep.vectors.atomic import Atomic, atomic
from rstep.vectors.values import Numbers, as_factor, numbers


def _floats(x: Any) -> Floats:
    return numbers(atomic(x).values).values


def _complete(*columns: Floats) -> list[Floats]:
    """Return the columns without the rows in which any is missing."""
    if len({len(column) for column in columns}) > 1:
        raise DataError("'x' and 'y' must have the same length")
    return [column[~np.isnan(columns).any(axis=0)] for column in columns]


def _p_value(below: float, above: float, alternative: str) -> float:
    return {"less": below, "greater": above, "two.sided": min(1.0, 2 * min(below, above))}[alternative]


def _t_p_value(t: float, df: float, alternative: str) -> float:
    return _p_value(pt(t, df), pt(-t, df), alternative)


def _reach(alternative: str, level: float, df: float) -> Floats:
    """Return the ends of a confidence interval, in standard errors from the estimate."""
    share = (1 + number("conf_level", level, 0, 1)) / 2 if alternative == "two.sided" else level
    far = qnorm(share) if df == np.inf else qt(share, df)
    return np.array([-np.inf if alternative == "less" else -far, np.inf if alternative == "greater" else far])


def _interval(ends: Floats, level: float) -> Interval:
    interval = Interval(ends, index=[1, 2])
    interval.attrs["conf.level"] = level
    return interval


@r_function(gives="test")
def shapiro_test(x: Any, *, data_name: str = "x") -> HypothesisTest:
    """The Shapiro-Wilk test of normality. It is R's `shapiro.test`. `data_name` is the name to print for the data.

    Examples:
        >>> R.print(R.shapiro_test(mtcars["mpg"]).p_value)
        [1] 0.1228814
    """
    from scipy import stats  # Slow to load

    [values] = _complete(_floats(x))
    if not 3 <= len(values) <= 5000:
        raise DataError(f"sample size must be between 3 and 5000, not {len(values)}")
    if not 0 < np.ptp(values) < np.inf:
        raise DataError("all 'x' values are identical, or some are infinite")
    w, p = stats.shapiro(values / np.ptp(values))
    method = "Shapiro-Wilk normality test"
    return HypothesisTest({"statistic": NamedVector({"W": w}), "p.value": p, "method": method, "data.name": data_name})


@r_function(gives="test")
def t_test(
    x: Any,
    y: Any = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    data: Any = None,
    data_name: str | None = None,
) -> HypothesisTest:
    """Student's or Welch's test.

    `x` may be a formula, "y ~ group", with the data second or as `data`. It is R's `t.test`. `data_name` is the name to
    print for the data.

    Examples:
        >>> R.print(R.t_test("mpg ~ am", mtcars).p_value)
        [1] 0.001373638
    """
    alternative, mu = one_of("alternative", alternative, list(RELATIONS)), number("mu", mu)
    labels, subject = ["mean of x", "mean of y"], "difference in means"
    if isinstance(x, str):
        if paired:
            raise DataError("cannot use 'paired' in formula method: pass the two vectors")
        x, y, data_name, groups = _two_groups(x, y if data is None else data)
        labels = [f"mean in group {group}" for group in groups] or labels
        subject += " between group " + " and group ".join(groups)
    elif data is not None:
        raise DataError("'data' goes with a formula: pass the columns themselves")
    data_name = data_name or ("x" if y is None else "x and y")
    if paired:
        samples = [np.subtract(*_complete(_floats(x), _floats(y)))]
        method, labels, subject = "Paired t-test", ["mean difference"], "mean difference"
    elif y is None:
        samples, method, labels, subject = _complete(_floats(x)), "One Sample t-test", labels[:1], "mean"
    else:
        samples = [*_complete(_floats(x)), *_complete(_floats(y))]
        method = " Two Sample t-test" if var_equal else "Welch Two Sample t-test"
    means, error, df = _means_and_error(samples, var_equal)
    difference = means[0] - means[1:].sum()
    t = (difference - mu) / error
    return HypothesisTest(
        {
            "statistic": NamedVector({"t": t}),
            "parameter": NamedVector({"df": df}),
            "p.value": _t_p_value(t, df, alternative),
            "conf.int": _interval(difference + error * _reach(alternative, conf_level, df), conf_level),
            "estimate": NamedVector(means, labels),
            "null.value": NamedVector({subject: mu}),
            "stderr": error,
            "alternative": alternative,
            "method": method,
            "data.name": data_name,
        }
    )


@r_function(gives="test")
def var_test(
    x: Any,
    y: Any = None,
    ratio: float = 1,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    *,
    data: Any = None,
    data_name: str = "x and y",
) -> HypothesisTest:
    """The F test of two variances. It is R's `var.test`, and takes a formula as `t_test` does.

    Examples:
        >>> R.print(R.var_test("mpg ~ am", mtcars).p_value)
        [1] 0.06690592
    """
    alternative, level = one_of("alternative", alternative, list(RELATIONS)), number("conf_level", conf_level, 0, 1)
    if isinstance(x, str):
        x, y, data_name, _ = _two_groups(x, y if data is None else data)
    a, b = (values[np.isfinite(values)] for values in (_floats(x), _floats(y)))
    if min(len(a), len(b)) < 2:
        raise DataError("not enough observations")
    found, df = a.var(ddof=1) / b.var(ddof=1), (len(a) - 1.0, len(b) - 1.0)
    f = found / number("ratio", ratio, 1e-300)
    share = (1 + level) / 2 if alternative == "two.sided" else level
    low = 0.0 if alternative == "less" else found / qf(share, *df)
    high = np.inf if alternative == "greater" else found / qf(1 - share, *df)
    return HypothesisTest(
        {
            "statistic": NamedVector({"F": f}),
            "parameter": NamedVector(df, ["num df", "denom df"]),
            "p.value": _p_value(pf(f, *df), 1 - pf(f, *df), alternative),
            "conf.int": _interval(np.array([low, high]), level),
            "estimate": NamedVector({"ratio of variances": found}),
            "null.value": NamedVector({"ratio of variances": float(ratio)}),
            "alternative": alternative,
            "method": "F test to compare two variances",
            "data.name": data_name,
        }
    )


def _two_groups(formula: str, data: Any) -> tuple[Floats, Floats | None, str, list[str]]:
    """Return the two samples of "y ~ group", the name to print, and the levels. "y ~ 1" gives one sample."""
    left, right = formula_columns(formula, data)
    if len(left) != 1 or len(right) > 1:
        raise DataError("'formula' missing or incorrect: write it as y ~ group")
    [(name, response)] = left.items()
    values = numbers(response).values
    if not right:
        return values, None, name, []
    [(by, column)] = right.items()
    group = as_factor(column)
    group = group.with_levels(group.used_levels())
    if len(group.levels) != 2:
        raise DataError(f"grouping factor must have exactly 2 levels, not {len(group.levels)}")
    return values[group.codes == 0], values[group.codes == 1], f"{name} by {by}", list(group.levels)


def _means_and_error(samples: list[Floats], pooled: bool) -> tuple[Floats, float, float]:
    """Return the samples' means, the standard error of the mean or difference, and its degrees of freedom."""
    counts = np.array([len(sample) for sample in samples], dtype=float)
    df = counts.sum() - len(counts)
    if counts.min() < (1 if pooled else 2) or df < 1:
        raise DataError("not enough observations")
    means = np.array([mean(sample) for sample in samples])
    squares = np.array([len(sample) * sample.var() for sample in samples])
    shares = (squares.sum() / df if pooled else squares / (counts - 1)) / counts
    if not (error := np.sqrt(shares.sum())) > 2e-15 * np.abs(means).max():
        raise DataError("data are essentially constant")
    if not pooled and len(counts) > 1:
        df = error**4 / np.sum(shares**2 / (counts - 1))  # Welch's approximation
    return means, error, df


@r_function(gives="test")
@np.errstate(divide="ignore")
def cor_test(
    x: Any,
    y: Any,
    alternative: str = "two.sided",
    method: str = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    *,
    data_name: str = "x and y",
) -> HypothesisTest:
    """The test of no correlation.

    Spearman's needs ties or `exact=False`, as R's exact p-value is not available. It is R's `cor.test`. `data_name` is
    the name to print for the data.

    Examples:
        >>> R.print(R.cor_test(mtcars["mpg"], mtcars["qsec"]).p_value)
        [1] 0.01708199
    """
    alternative, method = one_of("alternative", alternative, list(RELATIONS)), one_of("method", method, METHODS)
    a, b = _complete(_floats(x), _floats(y))
    if (n := len(a)) < 3:
        raise DataError("not enough finite observations")
    r, has_ties = np.float64(cor(a, b, method=method)), min(len(set(a)), len(set(b))) < n
    t = r * np.sqrt((n - 2) / (1 - r**2))
    if exact is None:
        exact = method == "spearman" or n < 50
    if exact and has_ties and method != "pearson":
        warn("Cannot compute exact p-value with ties", DataWarning)
    parts: dict[str, Any] = {"statistic": None, "parameter": None, "p.value": _t_p_value(t, n - 2, alternative)}
    if method == "pearson":
        symbol, title = "cor", "Pearson's product-moment correlation"
        parts |= {"statistic": NamedVector({"t": t}), "parameter": NamedVector({"df": n - 2})}
    elif method == "spearman":
        if exact and not has_ties and n <= 1290:  # With more pairs, R takes the t approximation.
            raise DataError("R's exact p-value for Spearman's rho is not available: pass exact=False")
        symbol, title = "rho", "Spearman's rank correlation rho"
        parts["statistic"] = NamedVector({"S": (n**3 - n) * (1 - r) / 6})
    else:
        symbol, title = "tau", "Kendall's rank correlation tau"
        parts |= _kendall_test(a, b, alternative, exact and not has_ties)
    parts |= {
        "estimate": NamedVector({symbol: r}),
        "null.value": NamedVector({"correlation" if method == "pearson" else symbol: 0.0}),
        "alternative": alternative,
        "method": title,
        "data.name": data_name,
    }
    if method == "pearson" and n > 3:
        ends = np.arctanh(r) + _reach(alternative, conf_level, np.inf) / np.sqrt(n - 3)
        parts["conf.int"] = _interval(np.tanh(ends), conf_level)
    return HypothesisTest(parts)


def _kendall_test(a: Floats, b: Floats, alternative: str, exact: bool) -> dict[str, Any]:
    from scipy import stats  # Slow to load

    method = "exact" if exact else "asymptotic"
    tau, below = stats.kendalltau(a, b, method=method, alternative="less")
    above = stats.kendalltau(a, b, method=method, alternative="greater").pvalue
    if exact:
        statistic = {"T": np.rint((tau + 1) * len(a) * (len(a) - 1) / 4)}
    else:
        statistic = {"z": qnorm(below) if tau < 0 else -qnorm(above)}
    return {"statistic": NamedVector(statistic), "p.value": _p_value(below, above, alternative)}


@r_function(gives="test")
@np.errstate(invalid="ignore", divide="ignore")
def chisq_test(
    x: Any, y: Any = None, correct: bool = True, p: Any = None, rescale_p: bool = False, *, data_name: str | None = None
) -> HypothesisTest:
    """Pearson's test of independence in a table or of two factors, or of a vector of counts against `p`.

    It is R's `chisq.test`. `data_name` is the name to print for the data.

    Examples:
        >>> R.print(R.chisq_test([20, 30]).p_value)
        [1] 0.1572992
    """
    observed = atomic(x)
    if 1 in observed.shape:
        observed = Atomic.of(observed.values)
    data_name = data_name or ("x" if y is None else "x and y")
    if y is not None and len(observed.shape) == 1:
        observed = _crossed(observed, atomic(y, "y"), data_name)
    counts = as_cells(observed)
    if not (np.all(counts >= 0) and 0 < counts.sum() < np.inf and counts.size > 1):
        raise DataError("all entries of 'x' must be nonnegative and finite, with two at least and one positive")
    if counts.ndim > 2:
        raise DataError("chisq_test takes one or two dimensions: use margin_table, or a slice")
    total, correction = counts.sum(), 0.0
    if counts.ndim == 2:
        rows, columns = counts.sum(axis=1), counts.sum(axis=0)
        expected, method = np.outer(rows, columns) / total, "Pearson's Chi-squared test"
        variance = expected * np.outer(1 - rows / total, 1 - columns / total)
        if correct and counts.shape == (2, 2) and (correction := min(0.5, np.abs(counts - expected).min())):
            method += " with Yates' continuity correction"
    else:
        shares = np.ones(len(counts)) if p is None else _floats(p)
        shares = shares / shares.sum() if rescale_p or p is None else shares
        if len(shares) != len(counts) or not (np.all(shares >= 0) and abs(shares.sum() - 1) < 1.5e-8):
            raise DataError("probabilities must sum to 1, with one for each count and none negative")
        expected, method = total * shares, "Chi-squared test for given probabilities"
        variance = expected * (1 - shares)
    if (expected < 5).any():
        warn("Chi-squared approximation may be incorrect", DataWarning)
    statistic = np.sum((np.abs(counts - expected) - correction) ** 2 / expected)
    df = np.prod(np.subtract(counts.shape, 1))

    def shaped(values: Floats, is_table: bool = observed.is_table) -> Any:
        return replace(observed, values=Numbers(values.ravel(order="F")), is_table=is_table).to_python()

    return HypothesisTest(
        {
            "statistic": NamedVector({"X-squared": statistic}),
            "parameter": NamedVector({"df": df}),
            "p.value": pchisq(statistic, df, lower_tail=False),
            "method": method,
            "data.name": data_name,
            "observed": observed.to_python(),
            "expected": shaped(expected, observed.is_table and counts.ndim == 2),
            "residuals": shaped((counts - expected) / np.sqrt(expected)),
            "stdres": shaped((counts - expected) / np.sqrt(variance)),
        }
    )


def _crossed(x: Atomic, y: Atomic, data_name: str) -> Atomic:
    """Tabulate two factors in the rows where both are present."""
    if len(x) != len(y):
        raise DataError("'x' and 'y' must have the same length")
    rows = np.flatnonzero(~(x.values.missing() | y.values.missing()))
    factors = [as_factor(side.values.take(rows)) for side in (x, y)]
    factors = [factor.with_levels(factor.used_levels()) for factor in factors]
    if min(len(factor.levels) for factor in factors) < 2:
        raise DataError("'x' and 'y' must have at least 2 levels")
    return counted(factors, [*data_name.split(" and "), ""][:2])
