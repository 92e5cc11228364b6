"""Whether what was selected is what R selected. R's text often holds other models too, such as the starting one."""

import re
from collections.abc import Sequence

from rstep.models.model import Model
from rstep.verification.report import Difference
from rstep.verification.text.calls import formula_in
from rstep.verification.text.lines import Line

_SELECTION = re.compile(r"Start: .*AIC|Stepwise Model Path|Step Df |Best Model:|[0-9]+ \( 1 \)|[0-9]+ x 1 sparse ")


def shows_selection(lines: Sequence[Line]) -> bool:
    """Return whether the lines hold a trace, a path, best subsets, or the coefficients of a lasso."""
    return any(_SELECTION.match(line.shown()) for line in lines)


def shows_model(lines: Sequence[Line]) -> bool:
    return any(line.is_call or line.is_formula or "(Intercept)" in line.text for line in lines)


def _formula_on(line: Line) -> str | None:
    if line.is_call:
        return formula_in(line.shown())
    return line.shown() if line.is_formula else None


def rival(search: Model, compared_to: int, skipped: Sequence[Line]) -> Difference | None:
    """Return the difference if R seems to choose another model than a search whose steps were not compared.

    R printed the search's result at line `compared_to`. But it prints the starting model, or an end of the scope,
    whatever it chooses. So if a skipped line names another model of the same response, that is taken for R's choice.
    """
    assert search.anova is not None
    last_move, last_table = str(search.anova["Step"].iloc[-1]).strip(), repr(search.trace).rpartition("Step: ")[2]
    if last_move and f"\n{last_move[0]} " in last_table:
        return None
    ours = " ".join(str(search.formula).split())
    coefficients = " ".join(map(str, search.coefficients.index))
    for line in reversed(skipped):
        if theirs := _formula_on(line):
            is_other = theirs.split("~")[0] == ours.split("~")[0] and theirs != ours and "." not in theirs.split()
        else:  # The names over coefficients
            names = line.shown()
            is_other = names.startswith("(Intercept) ") and not line.words[1].is_value
            is_other = is_other and not f"{coefficients} ".startswith(f"{names} ")
        if is_other and (line.number > compared_to or not last_move):
            cause = (
                f"Python's search ends at {'an end of its scope' if last_move else 'its starting model'}, and R seems "
                "to choose this other model. If not, have R print the search's trace or its path"
            )
            return Difference(line.number, theirs or line.shown(), ours, within="the chosen model", cause=cause)
    return None
