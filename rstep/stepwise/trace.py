"""The text of a stepwise search."""

from typing import TypeAlias

import pandas as pd

from rstep.console import printable
from rstep.formulas.terms import Terms
from rstep.number_format import format_number, round_decimals
from rstep.printing.coefficients import anova_table
from rstep.stepwise.driver import MoveTable, Reached

_Event: TypeAlias = MoveTable | pd.DataFrame | tuple[str, float, Terms]


class Trace:
    """What a search prints, or would have printed. It holds the numbers, and makes the text when asked."""

    def __init__(self) -> None:
        self._events: list[_Event] = []

    def add(self, event: MoveTable | pd.DataFrame | Reached, printing: bool) -> None:
        if not isinstance(event, Reached):
            self._events.append(event)
        else:
            lead = "Start" if event.move is None else "\nStep"
            self._events.append((lead, event.criterion, event.score.terms))
        if printing:
            print(printable(lambda: self._text(self._events[-1])), flush=True)

    def _text(self, event: _Event) -> str:
        if isinstance(event, pd.DataFrame):
            return repr(event)
        if isinstance(event, MoveTable):
            return anova_table(list(event.labels()), event.columns)
        lead, criterion, terms = event
        return f"{lead}:  AIC={format_number(round_decimals(criterion, 2))}\n{terms.formula}\n"

    def __str__(self) -> str:
        return printable(self.__repr__)

    def __repr__(self) -> str:
        return "\n".join(map(self._text, self._events))
