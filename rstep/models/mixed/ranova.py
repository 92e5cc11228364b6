"""lmerTest's `ranova`: likelihood-ratio tests of the random terms, each reduced by one step."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.arguments import flag
from rstep.entry_point import entry_point
from rstep.errors import UnsupportedError
from rstep.formulas.bars import effects_of, groupings_of, terms_with_bars
from rstep.formulas.formula import Formula
from rstep.formulas.scope import Scope
from rstep.formulas.terms import Terms, spelled
from rstep.language.deparse import deparse
from rstep.language.syntax import ONE, Chain, Node, Parentheses, Unary, joined, walk
from rstep.models.dispatch import adopted
from rstep.models.fitter import TableColumns, after_first, where_tested
from rstep.models.gaps import ROWS_CHANGED, other_rows
from rstep.models.lm.lm import build_linear, lm
from rstep.models.mixed.lmer import LinearMixedModel
from rstep.models.model import Model
from rstep.numerics.distributions import chi_squared_tail
from rstep.printing.results import AnovaTable

_OF_LM = ("formula", "data", "subset", "weights", "na_action", "offset", "contrasts")


class Reductions(NamedTuple):
    """The fits with a random term reduced, and their table, whose first row is for the model itself."""

    labels: list[str]
    fits: list[Model]
    columns: TableColumns


@entry_point
def ranova(model: Any, reduce_terms: bool = True) -> pd.DataFrame:
    """Test each random term of a linear mixed model by its likelihood ratio, as lmerTest's `ranova` does.

    The fixed terms stay as they are, so a REML fit is compared by REML.

    Args:
        model: A fit of `lmer` or `lmerTest.lmer`.
        reduce_terms: Whether a term with slopes loses one of them at a time. Otherwise it goes whole.

    Returns:
        A DataFrame that prints as R's table, with a row for the model and one for each reduction.

    Examples:
        >>> ranova(lmer("mpg ~ wt + (1 | cyl)", mtcars))["LRT"].dropna().round(2).to_dict()
        {'(1 | cyl)': 6.1}
    """
    model = adopted(model)
    if not isinstance(model, LinearMixedModel):
        raise UnsupportedError(
            f"'model' should be an lmer-fit, not a {type(model).__name__}: compare other models with anova(a, b)"
        )
    found, terms = reductions(model, model.is_REML, flag("reduce_terms", reduce_terms)), model.model_terms
    parts = [*filter(None, [_without_bars(terms.formula.right)])] or [ONE]
    shown = Formula(terms.formula.left, joined("+", [*parts, *map(Parentheses, single_bars(terms))]))
    heading = f"ANOVA-like table for random-effects: Single term deletions\n\nModel:\n{shown}"
    return AnovaTable.of(heading, ["<none>", *found.labels], found.columns)


def reductions(model: Model, REML: bool, reduce_terms: bool) -> Reductions:
    """Fit and test each model that has one random term reduced by a step, or without `reduce_terms` removed."""
    pairs = list(_reduced_bars(single_bars(model.model_terms), reduce_terms))
    fits = [on_same_rows(model, _with_random(model, bars)) for _, bars in pairs]
    likelihoods = [fit.logLik(REML=REML) for fit in (model, *fits)]
    values, counts = np.array([(float(each), each.df) for each in likelihoods]).T
    statistic, df = after_first(2 * (values[0] - values)), after_first(counts[0] - counts)
    statistic[np.abs(statistic) < 1e-12 * max(1, abs(values[0]))] = 0  # A variance of zero leaves rounding error.
    columns = {"npar": counts, "logLik": values, "AIC": 2 * counts - 2 * values, "LRT": statistic, "Df": df}
    columns["Pr(>Chisq)"] = where_tested(df, chi_squared_tail(statistic, df))
    return Reductions([label for label, _ in pairs], fits, columns)


def on_same_rows(model: Model, smaller: Model) -> Model:
    """Return the smaller fit, and raise unless it has as many observations as the model."""
    if smaller.nobs != model.nobs:
        finding = f"{ROWS_CHANGED} {smaller.formula} has {smaller.nobs}, and the whole model {model.nobs}"
        raise other_rows(finding, model.gaps_in(model.model_terms))
    return smaller


def single_bars(terms: Terms) -> list[Chain]:
    """Return the random terms with one grouping factor each."""
    return [
        _bar(bar.node.operands[0], spelled(grouping)) for bar in terms.random for grouping in groupings_of(bar.node)
    ]


def _bar(effects: Node, grouping: Node) -> Chain:
    return Chain((effects, grouping), ("|",))


def _reduced_bars(bars: list[Chain], reduce_terms: bool) -> Iterator[tuple[str, list[Chain]]]:
    """Yield each reduction's label, and all the random terms after it."""
    for bar in bars:
        others, label, effects = [other for other in bars if other is not bar], f"({deparse(bar)})", effects_of(bar)
        if not (reduce_terms and effects.terms):
            yield label, others
            continue
        for slope in Scope().droppable(effects):
            left = effects.minus(slope)
            reduced = _bar(left.formula.right if left.terms else ONE, bar.operands[1])
            yield f"{slope.label} in {label}", [*others, reduced]


def _with_random(model: Model, bars: list[Chain]) -> Model:
    terms = terms_with_bars(model.model_terms, bars)
    if bars:
        return model.refitted(terms)
    request = model.request
    given, shown = ({name: own[name] for name in _OF_LM if name in own} for own in (request.given, request.shown))
    request = replace(request, function=lm, build=build_linear, given=given, shown=shown)
    return request.with_formula(terms.formula).fitted(terms)


def _without_bars(node: Node) -> Node | None:
    """Return the fixed part of a formula's right side as it was typed, if there is one."""
    if not any(isinstance(part, Chain) and {"|", "||"} & {*part.operators} for part in walk(node)):
        return node
    if isinstance(node, Parentheses):
        inner = _without_bars(node.inner)
        return inner and Parentheses(inner)
    if not isinstance(node, Chain):
        return node
    if not {"+", "-"} >= {*node.operators}:
        return None if {"|", "||"} & {*node.operators} else node
    signed = zip(("+", *node.operators), map(_without_bars, node.operands), strict=True)
    kept = [(sign, operand) for sign, operand in signed if operand is not None]
    if kept and kept[0][0] == "-":
        kept[0] = "+", Unary("-", kept[0][1])
    if len(kept) < 2:
        return kept[0][1] if kept else None
    return Chain(tuple(operand for _, operand in kept), tuple(sign for sign, _ in kept[1:]))
