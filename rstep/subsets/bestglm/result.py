"""What `bestglm` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rstep import settings
from rstep.errors import RDifferenceWarning, warn
from rstep.language.names import make_names
from rstep.language.syntax import Name
from rstep.models.anova import anova
from rstep.models.choices import refuse_choice
from rstep.models.regression.model import Regression
from rstep.number_format import NA, format_number
from rstep.numerics.distributions import chi_squared_tail, f_tail
from rstep.plotting.by_size import criterion_by_size
from rstep.printing import coefficients, layout
from rstep.printing.blocks import Block, ConsoleText
from rstep.printing.p_values import format_p_values
from rstep.printing.reports import Reportable
from rstep.printing.results import NamedList, PlainMatrix, Table, size_index
from rstep.printing.values import value_blocks
from rstep.subsets.bestglm.information_criteria import QRange, best_ranges
from rstep.subsets.search.likelihood import Scored


class _Missing(float):
    def __repr__(self) -> str:
        return "[1] NA"


MISSING = _Missing(NA)  # A part that does not apply: NaN to Python, and NA in print


def membership(names: Sequence[str], models: Sequence[Scored]) -> list[tuple[str, list[bool]]]:
    return [(name, [place in model.members for model in models]) for place, name in enumerate(names)]


def table_of(rows: Sequence[Any] | pd.Index, columns: Sequence[tuple[str, Any]]) -> Table:
    """Make a table from pairs of a name and a column. Names may repeat, since a predictor may be called BIC."""
    table = Table(dict(enumerate(values for _, values in columns)), index=rows)
    table.columns = pd.Index([name for name, _ in columns])
    return table


class SubsetsTable(Table):
    """A table with a row for each size. The chosen one prints with a star."""

    _metadata: ClassVar[list[str]] = ["chosen_size"]
    chosen_size = -1

    @classmethod
    def of(cls, sizes: Sequence[int], columns: Sequence[tuple[str, Any]], chosen_size: int) -> Table:
        table = cls(table_of(size_index(sizes), columns))
        table.chosen_size = chosen_size
        return table

    def _row_labels(self) -> list[str]:
        return [f"{size}{'*' if size == self.chosen_size else ' '}" for size in self.index]


class QTable(Table):
    """A table with a row for each size that BICq can choose. R's console numbers the rows instead."""

    def _row_labels(self) -> list[str]:
        return list(map(ConsoleText.of, super()._row_labels(), layout.numbered_rows(len(self))))


def q_parts(ranges: Sequence[QRange], level: float, size: int) -> tuple[Any, Any, str]:
    """Return `Bestq`, `qTable`, and the title's second line."""
    if not ranges:
        return MISSING, MISSING, ""
    best = [(found.q1, found.q2, found.size) for found in best_ranges(ranges, level)]
    every = [(found.log_likelihood, found.q1, found.q2, found.size) for found in ranges]
    limits = [f"({format_number(r.q1, 15)}, {format_number(r.q2, 15)})" for r in ranges if r.size == size]
    return (
        PlainMatrix(best, ["BICq1", "BICq2"], ["q1", "q2", "selected k"], dtype=float),
        QTable(every, size_index(found.size for found in ranges), ["LogL", "q1", "q2", "k"], dtype=float),
        f"\nBICq equivalent for q in {limits[0]}" if limits else "\nNo BICq equivalent",
    )


@dataclass(frozen=True, repr=False)
class BestGlmSummary(Reportable):
    """The summary of a `bestglm` search, like R's `summary.bestglm`.

    It tests the best model against the null model. Where R's test is wrong, you get an `RDifferenceWarning`.

    Its `table` holds their residual degrees of freedom and deviances. The test is in `statistic`, `df` and `p_value`.

    Examples:
        >>> import warnings
        >>> with warnings.catch_warnings(action="ignore", category=RDifferenceWarning):
        ...     R.print(summary(bestglm(mtcars[["wt", "qsec", "drat", "mpg"]])).df)
        [1] 2
    """

    algorithm: str
    table: pd.DataFrame
    statistic: float
    df: int
    p_value: float

    def _blocks(self) -> list[Block]:
        heading = f"Fitting algorithm:  {self.algorithm}"
        if not self.df:
            return [heading, "Best model is null model!"]
        test = _likelihood_ratio_test(self.algorithm, self.statistic, self.df, self.p_value)
        return [heading, "Best Model:", *value_blocks(self.table), test]


class BestGlm(NamedList):
    """The result of `bestglm`, like an object of R's class `bestglm`.

    It has `BestModel`, `BestModels`, `Bestq`, `qTable`, `Subsets`, `Title` and `ModelReport`.

    Examples:
        >>> R.print(bestglm(mtcars[["wt", "qsec", "drat", "mpg"]]).BestModels.head(2))
            wt qsec  drat Criterion
        2 TRUE TRUE FALSE  64.83990
        3 TRUE TRUE  TRUE  66.28829
    """

    def __init__(self, parts: Mapping[str, Any], criterion: str, leaders: Sequence[Scored], chosen: int) -> None:
        super().__init__(parts)
        self._criterion, self._leaders, self._chosen = criterion, leaders, chosen

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"no part called {name!r}: there are {list(vars(self).get('_parts', ()))}")

    def _blocks(self) -> list[Block]:
        model = self.BestModel
        if not model.design.width:
            return [self.Title, "Best Model is the null model with no parameters."]
        labels = _valid_labels(model) if self.ModelReport.gaussianQ else model.model_terms.labels
        if self.ModelReport.NumDF.max() == 1:
            body = _coefficients(model, labels)
        else:
            body = _analysis_of_deviance(model) if self.ModelReport.glmQ else _analysis_of_variance(model, labels)
        return [self.Title, "Best Model:", *body]

    def chosen_model(self, s: Any) -> Regression:
        refuse_choice(s)
        return self.BestModel

    def predict(self, *arguments: Any, **keywords: Any) -> Any:
        """Return the predictions of `BestModel`, with the arguments of its `predict`."""
        return self.BestModel.predict(*arguments, **keywords)

    def summary(self) -> BestGlmSummary:
        """Test the best model against the null model by their likelihood ratio, with no allowance for the search."""
        model, report = self.BestModel, self.ModelReport
        if report.LEAPSQ:
            fitter = "leaps"
        elif report.glmQ:
            fitter = "glm"
        else:
            fitter = "lm"
        deviances = [report.NullModel["Deviance"], model.deviance]
        dfs = [int(report.NullModel["DF"]), model.df_residual]
        statistic = 2 * (self._leaders[self._chosen].log_likelihood - self._leaders[0].log_likelihood)
        if df := dfs[0] - dfs[1]:
            fixed = report.glmQ and model.family.fixed_dispersion
            statistic = deviances[0] - deviances[1] if fixed else statistic
            also = "" if fixed else ", and its test takes the dispersion to be 1, so depends on the units"
            warn(f"summary of bestglm: R swaps the rows Null Model and Full Model{also}", RDifferenceWarning)
        table = Table({"df": dfs, "deviance": deviances}, index=["Null Model", "Full Model"])
        p_value = float(chi_squared_tail(statistic, df)) if df else NA
        return BestGlmSummary(f"{self.Title.splitlines()[0]}-{fitter}", table, statistic, df, p_value)

    def plot(self, ax: Any = None) -> Any:
        """Draw the criterion of each size's best model, with bars of a standard error for HTF. Return the Axes."""
        if self._criterion == "CV" and self.Subsets.columns[-1] == "sdCV":
            values, errors = self.Subsets.iloc[:, -2], self.Subsets.iloc[:, -1]
        else:
            values, errors = self.Subsets.iloc[:, -1], None
        sizes = [len(model.members) for model in self._leaders]
        return criterion_by_size(sizes, values, self._criterion, errors=errors, chosen=self._chosen, ax=ax)


def _valid_labels(model: Regression) -> list[str]:
    """Return the terms' labels as R prints them for a linear model, where a column `body mass` is body.mass."""
    terms = model.model_terms.terms
    columns = {t.label: node.name for t in terms if isinstance(node := t.variables[0].node, Name) and len(t.key) == 1}
    valid = dict(zip(columns, make_names(columns.values()), strict=True))
    return [valid.get(term.label, term.label) for term in terms]


def _coefficients(model: Regression, labels: list[str]) -> list[Block]:
    names = list(model.design.names)
    for old, new, span in zip(model.model_terms.labels, labels, model.design.spans, strict=True):
        for column in span:
            names[column] = names[column].replace(old, new, 1)
    return value_blocks(Table(model.summary().coefficients.set_axis([names[column] for column in model.solution.kept])))


def _analysis_of_deviance(model: Regression) -> list[Block]:
    warn(
        "R's bestglm prints least-squares tables for a glm with factors. rstep prints the analysis of deviance",
        RDifferenceWarning,
    )
    return value_blocks(anova(model))


@np.errstate(all="ignore")
def _analysis_of_variance(model: Regression, labels: list[str]) -> list[Block]:
    solution = model.solution
    owners = model.design.assign[solution.kept]
    terms = np.unique(owners[owners > 0])
    dfs = [*(int((owners == term).sum()) for term in terms), model.df_residual]
    sums = [*(float((solution.effects[owners == term] ** 2).sum()) for term in terms), solution.rss]
    means = np.divide(sums, dfs)
    ratios = means[:-1] / means[-1]
    tests = {"F value": [*ratios, NA], "Pr(>F)": [*f_tail(ratios, dfs[:-1], dfs[-1]), NA]}
    columns: dict[str, Any] = {"Df": dfs, "Sum Sq": sums, "Mean Sq": means, **tests}
    return _sums_of_squares([labels[term - 1] for term in terms], columns, model.design.intercept)


def _sums_of_squares(labels: Sequence[str], columns: Mapping[str, Sequence[float]], intercept: bool) -> list[Block]:
    """Lay out R's summary of an `aov`, with the residuals last. Room is left for the intercept's label."""
    width = len("(Intercept)") if intercept else 0
    rows = [layout.pad(label, width, right=False) for label in [*labels, "Residuals"]]
    digits = coefficients.summary_digits()
    return coefficients.rounded_table(rows, columns, digits, (), ["F value"], list(columns)[:3], missing="")


def _likelihood_ratio_test(algorithm: str, statistic: float, df: int, p_value: float) -> str:
    digits = settings.current.digits
    p_text = format_p_values([p_value], max(1, digits - 3))[0]
    p_text = f"< {p_text[1:].strip()}" if p_text.startswith("<") else f"= {p_text}"
    return (
        "\n\tlikelihood-ratio test - GLM\n\n"
        f"data:  H0: Null Model vs. H1: Best Fit {algorithm}\n"
        f"X = {format_number(statistic, max(1, digits - 2))}, df = {df}, p-value {p_text}\n"
    )
