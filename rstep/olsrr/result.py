"""Running one of olsrr's stepwise searches, and its result."""

import math
from collections import deque
from typing import Any

import pandas as pd

from rstep.arguments import flag
from rstep.errors import FitError, RDifferenceWarning, warn
from rstep.models.choices import refuse_choice
from rstep.models.regression.model import Regression
from rstep.olsrr.measures import Subset, full_model, held_and_free, measures
from rstep.olsrr.rule import OlsrrRule
from rstep.olsrr.text import Column, criteria, regression, ruled
from rstep.olsrr.trace import trace_lines
from rstep.printing.blocks import Block
from rstep.printing.results import NamedList, RowTable
from rstep.stepwise.driver import search
from rstep.stepwise.plot import stepwise_path

_METRICS = {"rsquare": "r2", "adjr": "adj_r2", "aic": "aic", "sbc": "sbc", "sbic": "sbic"}


class OlsStepwise(NamedList):
    """The result of olsrr's stepwise searches: the chosen `model`, and the `metrics` of each step.

    Examples:
        >>> list(ols_step_both_p(lm("mpg ~ disp + hp + wt", mtcars)).metrics["variable"])
        ['wt', 'hp']
    """

    def __init__(self, model: Regression, metrics: pd.DataFrame, path: pd.DataFrame) -> None:
        super().__init__({"metrics": metrics, "model": model})
        self._path = path  # The measures of the starting model too, under the labels that print

    def chosen_model(self, s: Any) -> Regression:
        refuse_choice(s)
        return self.model

    def plot(self, ax: Any = None) -> Any:
        """Draw AIC along the path, and return the Axes."""
        return stepwise_path(list(self._path.index), self._path["aic"].to_numpy(), "AIC", ax)

    def _blocks(self) -> list[Block]:
        path = self._path
        if len(path) == 1:
            change = "removed from" if path.index[0] == "Full Model" else "added to"
            if "method" in self.metrics:
                change = "added to or removed from"
            return [f'[1] "No variables have been {change} the model."']
        steps = [Column("Step", list(map(str, range(len(path)))), "^^"), Column("Variable", list(path.index), "<<")]
        summary = ruled("Stepwise Summary", [*steps, *criteria(path)], margins=(" ", " "))
        return ["", "", *summary, "", "Final Model Output ", "-" * 18, "", *regression(self.model, path.iloc[-1])]


def stepwise(
    object: Any,
    direction: str,
    thresholds: tuple[float, float] | None,
    bounds: tuple[Any, Any],
    tracing: tuple[bool, bool],
    hierarchical: bool = False,
) -> OlsStepwise:
    """Run one of olsrr's stepwise searches, by p-values if there are `thresholds` and otherwise by AIC.

    `bounds` has the arguments `include` and `exclude`, and `tracing` has `progress` and `details`.
    """
    model = full_model(object, f"ols_step_{direction}_{'p' if thresholds else 'aic'}")
    terms = model.model_terms
    held, free = held_and_free(model, *bounds)
    progress, details = flag("progress", tracing[0]), flag("details", tracing[1])
    start, outside = held, free
    if direction == "backward":
        start = held + free if thresholds else [term for term in terms.terms if term in held + free]
        outside = []
    fitter = model.submodel(terms.rewritten([])).fitter()  # It keeps to the rows of the full model.
    fitter.expect(terms)
    rule = OlsrrRule(fitter, direction, thresholds, held, start, outside, flag("hierarchical", hierarchical))
    deque(search(fitter, rule, fitter.score(terms.rewritten(start)), math.inf), maxlen=0)
    if thresholds and direction != "backward" and rule.history and not rule.history[0].chosen:
        raise FitError("None of the variables satisfy the criteria for entering the model: raise the p-value to enter")
    if progress or details:
        print(*trace_lines(model, rule, start, details), sep="\n")
    return _result(model, rule, start)


def _result(model: Regression, rule: OlsrrRule, start: Subset) -> OlsStepwise:
    steps = [
        (each.chosen.term.label, each.chosen.adding, each.after(each.chosen)) for each in rule.history if each.chosen
    ]
    if rule.direction == "forward" and rule.thresholds:
        steps[:0] = [(term.label, True, rule.held[: place + 1]) for place, term in enumerate(rule.held)]
    is_backward = rule.direction == "backward"
    path = measures(model, [model.model_terms.terms if is_backward else start, *(terms for *_, terms in steps)])
    if is_backward and not rule.thresholds:
        path["sbic"] = path["own_sbic"]
    _warn_of_other_choices(model, rule, start)
    names = _METRICS | ({"cp": "mallows_cp", "rmse": "rmse"} if rule.thresholds else {})
    labels = [label for label, *_ in steps]
    metrics: dict[str, Any] = {"step": range(1, len(steps) + 1), "variable": labels}
    if rule.direction == "both":
        metrics["method"] = ["addition" if adding else "removal" for _, adding, _ in steps]
        labels = [f"{label} ({'+' if adding else '-'})" for label, adding, _ in steps]
    metrics |= {name: path[own].to_numpy()[1:] for own, name in names.items()}
    path.index = pd.Index(["Full Model" if is_backward else "Base Model", *labels])
    chosen = model.submodel(model.model_terms.rewritten(rule.inside))
    listed = "c(include, cterms)" if is_backward and rule.thresholds else "preds"
    call = f'lm(formula = paste(response, "~", paste({listed}, collapse = " + ")), data = l)'
    return OlsStepwise(chosen.request.shown_as(call).fitted(chosen.model_terms).as_choice(), RowTable(metrics), path)


def _warn_of_other_choices(model: Regression, rule: OlsrrRule, start: Subset) -> None:
    first = rule.history[0] if rule.history else None
    if rule.direction == "backward" and not rule.thresholds and len(start) < len(model.model_terms.terms) and first:
        in_r = first.values.min() < rule.criterion(rule.fitter.score(model.model_terms))
        if in_r != bool(first.chosen):
            warn(
                "olsrr weighs the first removal against the model with the excluded terms. rstep weighs it against "
                "the model without them",
                RDifferenceWarning,
            )
    added = sum(bool(each.chosen and each.chosen.adding) for each in rule.history)
    if rule.direction == "forward" and rule.thresholds and added > max(1, added + len(rule.outside) - len(rule.held)):
        warn(
            "olsrr stops early, as it counts the included terms among the candidates. rstep goes on", RDifferenceWarning
        )
