"""The G-rho tests of Harrington and Fleming (1982), of which the log-rank test is one."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number
from rstep.design.caller import Env, caller_of
from rstep.design.frame import plain_name
from rstep.entry_point import entry_point
from rstep.errors import DataError, DataWarning, FormulaError, UnsupportedError, warn
from rstep.models.cox.specials import strata_of
from rstep.models.cox.summary import deleted
from rstep.models.request import Request
from rstep.models.tidying import one_row
from rstep.number_format import NA, format_number, round_decimals
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.distributions import chi_squared_tail
from rstep.printing.blocks import Block, Grid
from rstep.printing.coefficients import summary_digits
from rstep.printing.p_values import format_p_values
from rstep.printing.reports import Reportable
from rstep.printing.results import PlainMatrix
from rstep.printing.values import cells
from rstep.survival.groups import SurvivalRows
from rstep.survival.kaplan_meier import KaplanMeier
from rstep.vectors.values import as_factor


@entry_point
def survdiff(
    formula: str,
    data: Any = None,
    subset: Any = None,
    na_action: str | None = None,
    rho: float = 0,
    timefix: bool = True,
    *,
    env: Env = None,
) -> "SurvivalDifference":
    """Test whether groups have the same survival curve, as survival's `survdiff` does.

    Args:
        formula: A formula such as "Surv(time, status) ~ arm + strata(clinic)". Each combination of the variables on
            its right is a group, and groups are compared within any `strata`.
        data: As in `lm`.
        subset: As in `lm`.
        na_action: As in `lm`.
        rho: Each event is weighted by this power of the pooled curve. 0 gives the log-rank test, and 1 that of Peto
            and Peto.
        timefix: Whether times that differ only by rounding error count as tied.
        env: As in `lm`.

    Returns:
        A `SurvivalDifference`.

    Examples:
        >>> round(survdiff("Surv(qsec, am) ~ vs", mtcars).chisq, 2)
        3.84
    """
    given = {"formula": formula, "data": data, "subset": subset, "na_action": na_action, "rho": rho, "timefix": timefix}
    request = Request(survdiff).changed(given, caller_of(env))
    return SurvivalDifference(SurvivalRows(request), number("rho", rho), request.call())


def _sums(rows: SurvivalRows, groups: Positions, strata: Positions, rho: float) -> tuple[Floats, Floats, Floats]:
    """Return the observed and the expected events, by group and stratum, and the variance of their differences."""
    pooled = KaplanMeier(rows.times, rows.status, rows.weights, strata)
    timeline, count, steps = pooled.timeline, groups.max() + 1, np.flatnonzero(pooled.events)
    before = np.roll(pooled.survival(), 1)
    before[timeline.bounds[:-1]] = 1
    weights, events, at_risk = before**rho, pooled.events[steps], pooled.at_risk[steps]
    shares = np.array([timeline.at_risk(groups == group)[steps] for group in range(count)]) / at_risk

    observed = np.zeros((count, strata.max() + 1))
    np.add.at(observed, (groups, strata), rows.status * weights[timeline.exits])
    stratum = np.searchsorted(timeline.bounds, steps, "right") - 1
    expected = np.array([np.bincount(stratum, own * weights[steps] * events, observed.shape[1]) for own in shares])
    spread = weights[steps] ** 2 * events * (at_risk - events) / np.maximum(at_risk - 1, 1)
    variance = 0.0 - (shares * spread) @ shares.T
    np.fill_diagonal(variance, (shares * (1 - shares)) @ spread)
    return observed, expected.astype(float), variance


def _counted(codes: Positions, labels: list[str], title: str) -> pd.Series:
    """Return the size of each group, in the form that `table` gives."""
    return pd.Series(np.bincount(codes), pd.Index(labels, dtype=object, name=title), name="count")


class SurvivalDifference(Reportable):
    """The result of `survdiff`, like an object of survival's class `survdiff`.

    It has each group's `n`, its weighted events `obs` and `exp`, with a column for each of any strata, their variance
    `var`, and the test's `chisq` and `pvalue`.

    Examples:
        >>> survdiff("Surv(qsec, am) ~ vs", mtcars).obs.tolist()
        [6.0, 7.0]
    """

    instead = "it has tidy and glance, and prints all that it holds"

    def __init__(self, rows: SurvivalRows, rho: float, call: str) -> None:
        if rows.times.shape[1] == 2:
            raise DataError("survdiff not defined for counting process data: the score test of coxph is the same test")
        if rows.terms.offsets:
            raise UnsupportedError("the one-sample test, with an offset, is not supported: compare two groups or more")
        stratifying = [variable for variable in rows.variables if variable in strata_of(rows.terms)]
        if not (dividing := [variable for variable in rows.variables if variable not in stratifying]):
            raise FormulaError('no groups to test: name a variable, as in "Surv(time, status) ~ arm"')
        (groups, labels), (strata, names) = rows.groups(dividing), rows.groups(stratifying, short=True)
        if len(labels) == 1:
            raise DataError(f"there is only 1 group, {labels[0]}: check the formula and any 'subset'")
        self.call, self.omitted, self.n = call, rows.omitted, _counted(groups, labels, "groups")
        self.strata = _counted(strata, names, "strata.keep") if stratifying else None
        firsts = np.unique(groups, return_index=True)[1]
        factors = {plain_name(variable): as_factor(rows.frame.value(variable).take(firsts)) for variable in dividing}
        self._levels = {name: [factor.levels[code] for code in factor.codes] for name, factor in factors.items()}

        observed, expected, variance = _sums(rows, groups, strata, rho)
        self.obs, self.exp = (PlainMatrix(sums) if stratifying else sums[:, 0] for sums in (observed, expected))
        self._observed, self._expected, self.var = observed.sum(axis=1), expected.sum(axis=1), PlainMatrix(variance)
        self._test(variance)

    def _test(self, variance: Floats) -> None:
        """Set the statistic and its p-value. A group that is at risk at no event has no part in them."""
        used = np.flatnonzero(self._expected > 0)
        self.df, free = len(used) - 1, used[1:]
        differences, variance = (self._observed - self._expected)[free], variance[np.ix_(free, free)]
        if free.size and np.linalg.matrix_rank(variance, hermitian=True) < free.size:
            raise DataError(
                "the test's variance is singular: some groups are never at risk together in a stratum. Leave them out, "
                "or use fewer strata"
            )
        self.chisq = float(differences @ np.linalg.solve(variance, differences))
        self.pvalue = float(chi_squared_tail(self.chisq, self.df)) if free.size else 1.0
        if not used.size:
            warn("there are no events, so there is nothing to test", DataWarning)
            self.pvalue = NA

    def _blocks(self) -> list[Block]:
        squares, digits = (self._observed - self._expected) ** 2, summary_digits(4)
        columns = {"N": self.n.to_numpy(dtype=float), "Observed": self._observed, "Expected": self._expected}
        with np.errstate(all="ignore"):
            columns |= {"(O-E)^2/E": squares / self._expected, "(O-E)^2/V": squares / self.var.to_numpy().diagonal()}
        blocks: list[Block] = [f"Call:\n{self.call}\n"]
        if self.omitted:
            blocks.append(f"n={self.n.sum()}, {deleted(self.omitted)}.\n")
        statistic = format_number(round_decimals(self.chisq, 1), digits)
        [p_value] = format_p_values([self.pvalue], max(1, digits - 4))
        return [
            *blocks,
            Grid(list(self.n.index), list(columns), [cells(values, digits) for values in columns.values()]),
            f"\n Chisq= {statistic}  on {self.df} degrees of freedom, p= {p_value} ",
        ]

    def tidy(self) -> pd.DataFrame:
        """See the function `tidy`. There is a row for each group."""
        counts = {"N": self.n.to_numpy(dtype=float), "obs": self._observed, "exp": self._expected}
        return pd.DataFrame(self._levels | counts)

    def glance(self) -> pd.DataFrame:
        """See the function `glance`."""
        return one_row({"statistic": self.chisq, "df": float(self.df), "p.value": self.pvalue})
