"""The text of a Cox model, and its summary."""

import numpy as np
import pandas as pd

from rstep.arguments import number
from rstep.errors import RDifferenceWarning, warn
from rstep.models.cox.fit import CoxFit
from rstep.number_format import NA, format_number, round_decimals
from rstep.numerics.arrays import Floats
from rstep.numerics.distributions import chi_squared_tail, t_quantile, t_two_sided
from rstep.printing.blocks import Block, Grid
from rstep.printing.coefficients import rounded_table, summary_digits
from rstep.printing.p_values import format_p_values
from rstep.printing.reports import Reportable
from rstep.printing.results import Matrix, NamedVector
from rstep.printing.values import cells


def _exp(values: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.where(np.isnan(values), NA, np.exp(values))


def coefficient_columns(fit: CoxFit, scale: float = 1) -> dict[str, Floats]:
    estimates, errors = fit.coefficients.to_numpy() * scale, np.sqrt(fit.variance.diagonal()) * scale
    columns = {"coef": estimates, "exp(coef)": _exp(estimates), "se(coef)": errors}
    if fit.robust:
        columns |= {"se(coef)": np.sqrt(fit.naive_variance.diagonal()), "robust se": errors}
    with np.errstate(all="ignore"):
        z = np.where(np.isnan(estimates), NA, estimates / errors)
    return columns | {"z": z, "Pr(>|z|)": t_two_sided(z, np.inf)}


def _table(rows: list[str], columns: dict[str, Floats], with_stars: bool) -> list[Block]:
    names = list(columns)
    return rounded_table(rows, columns, summary_digits(), names[:-2], ["z"], with_stars=with_stars)


def _test(statistic: float, df: int) -> pd.Series:
    return NamedVector({"test": statistic, "df": df, "pvalue": float(chi_squared_tail(statistic, df)) if df else 1.0})


def _likelihood_ratio(fit: CoxFit) -> pd.Series:
    return _test(2 * (fit.loglik[1] - fit.loglik[0]), fit.rank)


def deleted(count: int) -> str:
    return f"{count} observation{'s' if count > 1 else ''} deleted due to missingness"


def _rounded(value: float, decimals: int = 2) -> str:
    return format_number(round_decimals(value, decimals), summary_digits())


def model_blocks(fit: CoxFit) -> list[Block]:
    if not fit.design.width:
        count = f"  n={fit.n} ({deleted(fit.omitted)})" if fit.omitted else f"  n= {fit.n} "
        return [f"Call:  {fit.call}\n\nNull model\n  log likelihood= {format_number(fit.loglik[0])} \n{count}"]
    [grid] = _table(fit.design.names, coefficient_columns(fit), with_stars=False)
    assert isinstance(grid, Grid)
    statistic, _, p = _likelihood_ratio(fit)
    [p_value] = format_p_values([p], summary_digits())
    blocks: list[Block] = [
        f"Call:\n{fit.call}\n",
        Grid(grid.rows, [*grid.headers[:-1], "p"], grid.columns),
        f"\nLikelihood ratio test={_rounded(statistic)}  on {fit.rank} df, p={p_value}",
        f"n= {fit.n}, number of events= {fit.nevent} ",
    ]
    if fit.omitted:
        blocks.append(f"   ({deleted(fit.omitted)})")
    return blocks


class CoxSummary(Reportable):
    """The summary of a `coxph` fit, like survival's `summary.coxph`.

    It has `coefficients`, `conf_int`, `concordance`, `rsq`, and the tests `logtest`, `waldtest` and `sctest`.

    Examples:
        >>> R.print(summary(coxph("Surv(qsec, am) ~ wt", mtcars)).concordance, digits=3)
             C  se(C)
        0.6875 0.0761
    """

    def __init__(self, fit: CoxFit, conf_int: float, scale: float) -> None:
        self.call, self.n, self.nevent, self.loglik = fit.call, fit.n, fit.nevent, fit.loglik
        self.na_action, self.used_robust = fit.na_action, fit.robust
        columns = coefficient_columns(fit, number("scale", scale, 1e-300))
        self.coefficients = Matrix(columns, fit.design.names)
        self.conf_int: pd.DataFrame | None = None
        if conf_int is not False and (level := number("conf_int", conf_int, 0, 1 - 1e-12)):
            estimates, label = columns["coef"], format_number(round_decimals(100 * level, 2), 15)
            reach = t_quantile((1 + level) / 2, np.inf) * columns["robust se" if fit.robust else "se(coef)"]
            logs = {"exp(coef)": estimates, "exp(-coef)": -estimates}
            logs |= {f"lower .{label}": estimates - reach, f"upper .{label}": estimates + reach}
            self.conf_int = Matrix({name: _exp(values) for name, values in logs.items()}, fit.design.names)
        self.logtest, self.sctest = _likelihood_ratio(fit), _test(fit.score, fit.rank)
        self.waldtest = _test(fit.wald_test, fit.rank)
        self.waldtest["test"] = round_decimals(self.waldtest["test"], 2)
        self.robscore = None if fit.rscore is None else _test(fit.rscore, fit.rank)
        if fit.robust and np.ptp(fit.problem.offset):
            warn("R leaves the offset out of the robust score test, and rstep does not", RDifferenceWarning)
        self.rsq = NamedVector(
            -np.expm1(np.array([-self.logtest["test"], 2 * fit.loglik[0]]) / fit.n), ["rsq", "maxrsq"]
        )
        self.concordance = NamedVector(fit.concordance.to_numpy()[-2:], ["C", "se(C)"])

    def coef(self, complete: bool = True) -> pd.DataFrame:
        return self.coefficients

    def _blocks(self) -> list[Block]:
        def p_value(test: pd.Series) -> str:
            return format_p_values([test["pvalue"]], max(1, summary_digits() - 4))[0]

        def line(name: str, test: pd.Series) -> str:
            return f"{name:21}= {_rounded(test['test'])}  on {test['df']:.0f} df,   p={p_value(test)}"

        rows, (share, error) = list(self.coefficients.index), self.concordance
        blocks: list[Block] = [f"Call:\n{self.call}\n", f"  n= {self.n}, number of events= {self.nevent} "]
        if self.na_action is not None:
            blocks.append(f"   ({deleted(len(self.na_action))})")
        blocks += ["", *_table(rows, {str(k): v.to_numpy() for k, v in self.coefficients.items()}, with_stars=True)]
        if self.conf_int is not None:
            columns = [cells(column, summary_digits()) for _, column in self.conf_int.items()]
            blocks += ["", Grid(rows, list(self.conf_int.columns), columns)]
        score = line("Score (logrank) test", self.sctest)
        if self.robscore is None:
            score += "\n"
        else:
            score += (
                f",   Robust = {_rounded(self.robscore['test'])}  p={p_value(self.robscore)}\n\n"
                "  (Note: the likelihood ratio and score tests assume independence of\n"
                "     observations within a cluster, the Wald and robust score tests do not)."
            )
        return [
            *blocks,
            f"\nConcordance= {_rounded(share, 3)}  (se = {_rounded(error, 3)} )",
            line("Likelihood ratio test", self.logtest),
            line("Wald test", self.waldtest),
            score,
        ]
