"""The sentences under a table of ratios."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import pandas as pd

from rstep.design.matrix import INTERCEPT
from rstep.models.findings import LIMITS, Findings
from rstep.publishing.term_rows import TermRow, shown_name

SELECTED = (
    "The terms were selected on these data. The intervals and p-values take no account of that, so they overstate "
    "the evidence."
)


def notes_on(
    findings: Mapping[str, Findings], rows: Mapping[str, list[TermRow]], labels: Mapping[str, str]
) -> list[str]:
    """Return each note once, after the names of its models unless it holds for all."""
    owners = defaultdict(list)
    for name, found in findings.items():
        for note in dict.fromkeys(filter(None, _notes(found, rows[name], labels))):
            owners[note].append(name)
    return [note if len(names) == len(findings) else f"{', '.join(names)}: {note}" for note, names in owners.items()]


def _notes(found: Findings, rows: list[TermRow], labels: Mapping[str, str]) -> Iterator[str]:
    yield found.comparison
    yield found.method
    main_effects = {row.term for row in rows if len(row.term) == 1}
    if any(own < row.term for row in rows for own in main_effects):
        yield (
            "Where a variable is in an interaction, its own row holds where the others in it are zero or at their "
            "reference levels."
        )
    for design in found.designs:
        for block in design.blocks:
            if len(block.term.variables) == 1 and block.all_levels:
                name = shown_name(block.term.variables[0])
                yield f"The model has no intercept, so the rows of {labels.get(name, name)} are not comparisons."
    shown = pd.concat([table.loc[[row.column for row in rows if row.column]] for table in found.tables.values()])
    if shown["estimate"].isna().any():
        yield "A row is not estimable if other terms determine it. Their rows then hold its effect too."
    if shown.dropna(subset="estimate")[LIMITS].isna().any(axis=None):
        yield "A limit of NA could not be found, as happens where a level has no events or too few cases remain."
    if found.ratio_name and any(row.column == INTERCEPT for row in rows):
        yield "The intercept is no ratio, but the value where all variables are zero or at their reference levels."
    if found.was_selected:
        yield SELECTED
