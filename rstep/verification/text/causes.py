"""Why Python's output may differ from R's, judged from the two texts."""

import math
import re
from collections.abc import Iterator

from rstep.verification.text import tables
from rstep.verification.text.lines import Line
from rstep.verification.text.matching import Attempt, Mismatch
from rstep.verification.text.numbers import Verdict, compare, number_in

LAST_DIGITS = "rounding error, past the eleventh digit: have R print fewer"
_RESIDUAL_DF = re.compile(r"on (\d+) degrees of freedom|; (\d+) Residual|^Residuals (\d+) ")
_NOTE_OF_MISSING = {"(", "observation", "observations", "deleted", "due", "to", "missingness)"}
_CRITERIA = ("AIC", "Cp")
_FITS = ("RSS", "Deviance", "Resid. Dev")
# What the output holds, the column that differs, and the bug that docs/differences.md lists for it
_R_BUGS = (
    (r"Single term additions|^\+ ", r"F value|Pr\(>F\)", "add1's F test, when a candidate has missing values"),
    (r"Rao score|scaled Rao", r"Rao|Pr\(>Chi\)", "the score test, with an offset or without an intercept"),
    (r"Sum of Sq RSS AIC Pr\(Chi\)", r"Pr\(Chi\)", "MASS gives every p-value of an lm's Chisq test as zero"),
    (r"sequential replacement", "", 'regsubsets with method="seqrep" stops swapping too soon'),
    (r"Subset selection(.|\n)*^\S+ (TRUE FALSE|FALSE TRUE)$", "", "regsubsets shows forced columns by the wrong names"),
    (r"likelihood-ratio test - GLM", "", "the summary of bestglm swaps the null and the full model"),
)


def known_bug(description: str) -> str:
    return f"a known bug of R, listed in the manual under Differences: {description}"


def likely_cause(attempt: Attempt, mismatch: Mismatch, column: str | None) -> str | None:
    theirs = attempt.theirs[: max(len(attempt.ours), mismatch.position + 1) + 2]
    return next(_causes(attempt.ours, theirs, mismatch, column), None)


def _causes(ours: list[Line], theirs: list[Line], mismatch: Mismatch, column: str | None) -> Iterator[str]:
    a, b = mismatch.ours, mismatch.theirs
    our_text, their_text = ("\n".join(line.shown() for line in lines) for lines in (ours, theirs))
    if mismatch.position == len(theirs):
        yield "R's text is cut short"
    if mismatch.part == "the formula" and a and b:
        if re.search(r"[<>=&|]", a) and a != b and re.sub(r"[()]", "", a) == re.sub(r"[()]", "", b):
            yield known_bug("R drops the parentheses round a comparison when it rewrites a formula")
        if sorted(a.split()) == sorted(b.split()):
            yield "the same terms in another order"
    if mismatch.part:
        return
    if "max.print" in their_text:
        yield "R left out rows, past its option max.print"
    if column == "stars" and ("Signif. codes" in our_text) != ("Signif. codes" in their_text) and _only_stars(mismatch):
        yield "one side shows no stars: see options(show_signif_stars=)"
    yield from _of_digits(a, b)
    yield from _of_levels(ours, theirs, our_text)
    counts = [
        next((int(m[m.lastindex or 0]) for m in map(_RESIDUAL_DF.search, text.split("\n")) if m), 0)
        for text in (our_text, their_text)
    ]
    if all(counts) and counts[0] != counts[1] and _names(ours) <= _names(theirs) | _NOTE_OF_MISSING:
        remedy = "Check subset= and missing values"
        yield f"other rows: {counts[1]} degrees of freedom in R, and {counts[0]} in Python. {remedy}"
    yield from _of_search(ours, theirs, mismatch.position)
    for holds, columns, bug in _R_BUGS:
        if re.search(holds, our_text, re.M) and re.search(columns, column or ""):
            yield known_bug(bug)


def _only_stars(mismatch: Mismatch) -> bool:
    return None in (mismatch.ours, mismatch.theirs)


def _of_digits(a: str | None, b: str | None) -> Iterator[str]:
    ours, theirs = number_in(a or ""), number_in(b or "")
    if ours and theirs:
        if compare(ours, theirs) is Verdict.COARSE:
            yield "R printed more digits: raise options(digits=), or pass the result rather than its text"
        elif compare(ours, theirs) in (Verdict.ROUNDS, Verdict.HALFWAY) and theirs.is_short:
            yield "a number as short as R's is taken as exact. If R's code rounds it, round it in Python too"
        if math.isclose(ours.value, theirs.value, rel_tol=1e-11):
            yield LAST_DIGITS
        if max(abs(ours.value), abs(theirs.value)) < 1e-10 and 0 in (ours.value, theirs.value):
            yield "rounding error, in a value that is zero in theory"


def _names(lines: list[Line]) -> set[str]:
    return {w.text for line in lines if not line.is_call for w in line.words if not w.is_value and w.text.strip("*")}


def _of_levels(ours: list[Line], theirs: list[Line], our_text: str) -> Iterator[str]:
    """Give the causes that lie in a factor's levels, which follow the variable in a coefficient's name."""
    if "(Intercept)" not in our_text:
        return
    formula = next((line.shown() for line in ours if line.is_call), None)
    own, other = _names(ours), _names(theirs)
    for a in sorted(own - other):
        for b in sorted(other - own):
            stems = [a[:size] for size in range(len(a), 0, -1) if b.startswith(a[:size])]
            if formula is not None:
                named = [s for s in stems if re.search(rf"(?<![\w.]){re.escape(s)}(?![\w.])", formula)]
                stems = named or (stems if "~ ." in formula else [])
            if not stems or ":" in a + b or a == "(Intercept)":
                continue
            levels = a[len(stems[0]) :], b[len(stems[0]) :]
            names = f"R has {b}, and Python has {a}"
            if not all(levels):
                yield f"{stems[0]} is a factor on one side and a number on the other: {names}"
            elif any(level in (".L", ".Q", ".C") for level in levels) or levels[0].isdigit() != levels[1].isdigit():
                yield f"other contrasts, or a factor that is ordered on one side only: {names}"
            else:
                yield f"another baseline level: {names}. Use relevel(), or a Categorical with R's order of levels"


def _first_table(lines: list[Line], position: int) -> dict[tuple[str | None, str | None], float]:
    """Return the numbers of the table at or after `position`, by row and column."""
    lines = lines[max(0, position - 60) : position + 60]
    position, above = min(position, 60), tables.headers(lines)
    top = next((top for top in above[position:] if top is not None), None)
    cells = {}
    for row in (row for row, header in enumerate(above) if header == top and top is not None):
        for word in lines[row].words:
            if number := number_in(word.text):
                cells[tables.cell_names(lines, row, word, above)] = float(number.value)
    return cells


def _of_search(ours: list[Line], theirs: list[Line], position: int) -> Iterator[str]:
    """Give the causes that a table of `step`, `add1` or `drop1` shows, whose criterion is a fit plus k times Df."""
    own, other = _first_table(ours, position), _first_table(theirs, position)
    shared = own.keys() & other.keys()
    fit, criterion = (
        next((name for name in names if ("<none>", name) in shared), None) for names in (_FITS, _CRITERIA)
    )
    formulas = [
        next((line.shown() for line in lines[position : position + 2] if line.is_formula), None)
        for lines in (ours, theirs)
    ]
    if all(formulas) and formulas[0] != formulas[1]:
        yield f"the searches are at other models: R at {formulas[1]}, and Python at {formulas[0]}"
    if fit is None or criterion is None:
        return
    if not math.isclose(own["<none>", fit], other["<none>", fit], rel_tol=1e-3):
        yield f"other rows, or other values or weights in them: the same model has another {fit}"
    rows = [row for row, name in shared if name == "Df" and row and own[row, name] and (row, criterion) in shared]
    shift = other["<none>", criterion] - own["<none>", criterion]
    changes = [abs(other[row, criterion] - own[row, criterion] - shift) / own[row, "Df"] for row in rows]
    if changes and shift and min(changes) > 0.02 and max(changes) - min(changes) < 0.03 + 0.05 * max(changes):
        change = f"{sum(changes) / len(changes):.2f} {'larger' if shift > 0 else 'smaller'}"
        yield f"another k: R's is about {change}. AIC has k=2, and BIC k=log(n)"
    moves = [{row for row, _ in cells if row} for cells in (own, other)]
    if moves[0] != moves[1]:
        side, extra = ("R", moves[1] - moves[0]) if moves[1] - moves[0] else ("Python", moves[0] - moves[1])
        yield f"another scope or direction: only {side} weighs {', '.join(sorted(extra))}"
