"""What olsrr's stepwise searches print with `progress` or `details`."""

from collections.abc import Iterator

from rstep.models.regression.model import Regression
from rstep.olsrr.measures import Subset, measures
from rstep.olsrr.rule import OlsrrRule, Weighing
from rstep.olsrr.text import Column, criteria, rounded, ruled

_WORDS = {
    "forward": ("Forward Selection Method", "Entered", "added"),
    "backward": ("Backward Elimination Method", "Removed", "removed"),
    "both": ("Stepwise Selection Method", "Added/Removed", "added or removed"),
}


def trace_lines(model: Regression, rule: OlsrrRule, start: Subset, details: bool) -> Iterator[str]:
    allowed = {*start, *rule.outside, *(move.term for weighing in rule.history for move in weighing.moves)}
    candidates = [term.label for term in model.model_terms.terms if term in allowed]
    title, listed, ended = _WORDS[rule.direction]
    yield from (f"{title} ", "-" * len(title), "", "Candidate Terms: ", "")
    yield from (f"{number}. {label} " for number, label in enumerate(candidates, 1))
    yield from ("", "")
    moves = [weighing.chosen for weighing in rule.history if weighing.chosen]
    if details:
        yield from _steps(model, rule, start)
    else:
        yield from (f"Variables {listed}: ", "")
        for move in moves:
            verb = "added " if move.adding else "removed "
            yield f"=> {move.term.label} {verb if rule.direction == 'both' else ''}"
    last = rule.history[-1] if rule.history else None
    if last and not last.chosen and (last.moves[0].adding or rule.direction == "backward"):
        yield from ("", f"No more variables to be {ended}.")
    if details and moves and rule.direction == "backward":
        yield from ("", "Variables Removed: ", "", *(f"=> {move.term.label} " for move in moves))
    elif details and moves and not (rule.direction == "both" and rule.thresholds):
        yield from ("", "Variables Selected: ", "", *(f"=> {term.label} " for term in rule.inside))


def _steps(model: Regression, rule: OlsrrRule, start: Subset) -> Iterator[str]:
    def state(number: int, terms: Subset, width: int, change: dict[str, str], decimals: int = 3) -> list[str]:
        is_full = number == 0 and rule.direction == "backward"  # olsrr then measures the excluded terms too.
        own = measures(model, [model.model_terms.terms if is_full else terms]).iloc[0]
        lines = {"Step": str(number), **change}
        lines["Model"] = f"{model.response_name} ~ {' + '.join(term.label for term in terms) or 1}"
        if rule.thresholds:
            # After a removal, a search that goes both ways leaves this line without its name.
            name = " " if "Removed" in change and rule.direction == "both" else "R2"
            [lines[name]] = rounded([own["rsquare"]], decimals, 0)
        else:
            [lines["AIC"]] = rounded([own["aic"]], 5 if number else 15, 0)
        return [*(f"{name.ljust(width if name.strip() else 2)}=> {text} " for name, text in lines.items()), ""]

    yield from state(0, start, 7 if rule.thresholds else 9, {})
    yield from ("Initiating stepwise selection... ", "")
    count = 0
    for weighing in rule.history:
        if not rule.thresholds or rule.direction == "forward":
            yield from (*_table(model, rule, weighing), "")
        if move := weighing.chosen:
            count += 1
            entered = "Selected" if rule.thresholds else "Added"
            verb = entered if move.adding else "Removed"
            width = 10 if verb == "Selected" else 9
            yield from state(count, weighing.after(move), width, {verb: move.term.label}, 3 if move.adding else 5)


def _table(model: Regression, rule: OlsrrRule, weighing: Weighing) -> list[str]:
    order = list(range(len(weighing.moves))) if rule.direction == "both" else weighing.order
    moves = [weighing.moves[place] for place in order]
    table = measures(model, [weighing.after(move) for move in moves])
    labels = Column("Predictor", [move.term.label for move in moves], "<<")
    if not rule.thresholds:
        title = "Table: Adding New Variables" if moves[0].adding else "Table: Removing Existing Variables"
        return ruled(title, [labels, Column("DF", ["1"] * len(moves)), *criteria(table)])
    columns = [
        Column("Pr(>|t|)", rounded(weighing.values[order], 5)),
        Column("R-Squared", rounded(table["rsquare"])),
        Column("Adj. R-Squared", rounded(table["adjr"])),
        Column("AIC", rounded(table["aic"])),
    ]
    return ruled("Selection Metrics Table", [labels, *columns])
