"""The summary of a linear model that fits perfectly, whose residuals and standard errors are zero in theory."""

from collections.abc import Iterable
from dataclasses import replace

from rstep.verification.text.lines import Line, Word
from rstep.verification.text.numbers import number_in

_PERFECT_F = 1e24  # The residuals are then about 1e-12 of the fitted values, in any units.
_ROUNDED_T = 1e4  # An estimate within so many standard errors of zero is rounding error, as they are.


def without_rounding_error(lines: list[Line]) -> list[Line] | None:
    """Return the lines with 0 for each number that rounding error decides, or None unless they show a perfect fit."""
    end = next((i for i, line in enumerate(lines) if line.text.startswith("F-statistic: ")), None)
    if end is None or not _exceeds(lines[end].words[1], _PERFECT_F):
        return None
    start = max((i for i in range(end) if lines[i].text in ("Residuals:", "Weighted Residuals:")), default=end)
    result, section = list(lines), "residuals"
    for i, line in enumerate(lines[start:end], start):
        values = [word for word in line.words if word.is_value and word.text != "."]
        if line.text.startswith("Coefficients:"):
            section = "heading"
        elif line.shown() == "Estimate Std. Error t value Pr(>|t|)":
            section = "coefficients"
        elif line.text.startswith("Residual standard error:"):
            result[i], section = _zeroed(line, values[:1]), "end"
        elif section == "residuals" and not all(word.text.isdecimal() for word in values):  # Those name the rows.
            result[i] = _zeroed(line, values)
        elif section == "coefficients" and len(values) >= 4 and not line.text.startswith("Signif. codes"):
            result[i] = _row_of_estimate(line, *values[-4:])
    result[end] = _zeroed(lines[end], [lines[end].words[1], lines[end].words[-1]])
    return result


def _row_of_estimate(line: Line, estimate: Word, error: Word, ratio: Word, p_value: Word) -> Line:
    if estimate.text == "NA":
        return line
    rounded = [error, ratio, p_value] if _exceeds(ratio, _ROUNDED_T) else [estimate, error, ratio, p_value]
    without_stars = replace(line, text=line.text[: p_value.end])
    return _zeroed(without_stars, rounded)


def _exceeds(word: Word, limit: float) -> bool:
    number = number_in(word.text)
    return abs(number.value) > limit if number else word.text in ("Inf", "-Inf")


def _zeroed(line: Line, words: Iterable[Word]) -> Line:
    text = line.text
    for word in words:
        text = text[: word.start] + "0".rjust(word.end - word.start) + text[word.end :]
    return replace(line, text=text)
