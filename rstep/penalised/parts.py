"""`summary` of a result of glmnet, for which R has no method, and so lists the parts."""

from collections.abc import Mapping

from rstep.language.parser import parse
from rstep.language.syntax import Call
from rstep.printing.blocks import Block, Grid
from rstep.printing.results import Table

Part = tuple[int, str, str]  # R's length, class and mode


class PartsSummary(Table):
    """A table with a row for each part of R's object."""

    def _body(self) -> list[Block]:
        width = len(str(self["Length"].max()))
        columns = [
            [str(length).rjust(width) for length in self["Length"]],
            *(self[name].tolist() for name in self.columns[1:]),
        ]
        return [Grid(self._row_labels(), self._column_labels(), columns, right=False)]


def plain_part(length: int, mode: str = "numeric") -> Part:
    return length, "-none-", mode


def call_part(text: str) -> Part:
    call = parse(text)
    assert isinstance(call, Call)
    return plain_part(len(call.arguments) + 1, "call")


def parts_summary(parts: Mapping[str, Part]) -> PartsSummary:
    return PartsSummary(list(parts.values()), list(parts), ["Length", "Class", "Mode"])
