"""R's `by`."""

from itertools import product
from math import prod
from typing import Any

from rstep import settings
from rstep.base.core.applying import Function, function_of, single_values
from rstep.base.core.binding import as_data_frame
from rstep.base.core.containers import form, items_of, labels
from rstep.base.core.factors import grouping_columns
from rstep.base.core.groups import Groups
from rstep.base.core.indexing import at
from rstep.base.core.shapes import NROW, is_matrix
from rstep.base.core.tabulation import cells_of
from rstep.base.registry import r_function
from rstep.errors import DataError
from rstep.number_format import NA
from rstep.printing.blocks import Block
from rstep.printing.plain_values import plain_blocks
from rstep.printing.reports import Reportable
from rstep.storing import stored
from rstep.vectors.values import as_factor


@stored
class GroupResults(Reportable):
    """A value for each group, under the lines that name the group."""

    r_class = "by"

    def __init__(self, headings: list[str], results: list[Any]) -> None:
        self._headings, self._results = headings, results

    def _blocks(self) -> list[Block]:
        rule = "-" * int(0.75 * settings.current.width) + " "
        groups = zip(self._headings, self._results, strict=True)
        return [block for heading, result in groups for block in (rule, heading, *plain_blocks(result))][1:]


@stored
class ListOfGroupResults(GroupResults, dict[str, Any]):
    """Those of one factor, which are also a list by its levels."""


@r_function(passes_on=True)
def by(data: Any, INDICES: Any, FUN: Function, *values: Any, indices_name: str = "INDICES", **named: Any) -> Any:
    """The function's value for each group of rows. `indices_name` is what to print for a lone factor.

    With one factor, and values that are more than single ones, it is also a dict. Otherwise it only prints.

    Examples:
        >>> R.print(R.by(mtcars["mpg"], {"am": mtcars["am"]}, R.mean))
        am: 0
        [1] 17.14737
        ------------------------------------------------------------
        am: 1
        [1] 24.39231
    """
    if "simplify" in named:
        raise DataError("by has no 'simplify' here: use split and lapply")
    if is_matrix(data):
        data, indices_name = as_data_frame(data), "INDICES"
    factors = grouping_columns(INDICES if form(INDICES) in ("list", "frame") else {indices_name: INDICES})
    cells, empty = cells_of([as_factor(column) for _, column in factors], [name for name, _ in factors])
    if len(cells) != NROW(data):
        raise DataError(f"arguments must have same length, not {NROW(data)} and {len(cells)}")
    function, groups = function_of(FUN, *values, **named), Groups.of_codes(cells, prod(empty.shape))
    found = {place: function(_part(data, rows + 1)) for place, rows in enumerate(groups) if len(rows)}
    results = [found.get(place) for place in range(len(groups))]
    pooled = single_values([found.get(place, NA) for place in range(len(groups))])
    if pooled is not None:
        results = items_of(pooled)[0]
    levels = [labels(axis) or [] for axis in empty.labels]
    lines = [[f"{name or ''}: {level}" for level in own] for (name, _), own in zip(factors, levels, strict=True)]
    headings = ["\n".join(reversed(group)) for group in product(*reversed(lines))]
    if pooled is not None or len(factors) > 1:
        return GroupResults(headings, results)
    listed = ListOfGroupResults(headings, results)
    listed.update(zip(map(str, levels[0]), results, strict=True))
    return listed


def _part(data: Any, rows: Any) -> Any:
    return at(data, rows, ..., drop=False) if form(data) == "frame" else at(data, rows)
