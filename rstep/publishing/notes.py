"""The sentences under a table of ratios."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import pandas as pd

from rstep.design.matrix import INTERCEPT, Design
from rstep.formulas.algebra import Variable
from rstep.language.syntax import names_in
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
        yield from _notes_on_terms(design, rows, labels)
    shown = pd.concat([table.loc[[row.column for row in rows if row.column]] for table in found.tables.values()])
    if shown["estimate"].isna().any():
        yield "A row is not estimable if other terms determine it. Their rows then hold its effect too."
    if shown.dropna(subset="estimate")[LIMITS].isna().any(axis=None):
        yield "A limit of NA could not be found, as happens where a level has no events or too few cases remain."
    if found.ratio_name and any(row.column == INTERCEPT for row in rows):
        yield "The intercept is no ratio, but the value where all variables are zero or at their reference levels."
    if found.was_selected:
        yield SELECTED


def _notes_on_terms(design: Design, rows: list[TermRow], labels: Mapping[str, str]) -> Iterator[str]:
    """Yield a warning for each term whose rows would be misread as the effect of one unit, or of one level."""
    shown = {row.term for row in rows}
    measures: Counter[str] = Counter()
    for block, span in zip(design.blocks, design.spans, strict=True):
        if block.term.key not in shown:
            continue
        variables = block.term.variables
        if not design.intercept and all(variable.label in block.all_levels for variable in variables):
            name = " \N{MULTIPLICATION SIGN} ".join(labels.get(each, each) for each in map(shown_name, variables))
            yield f"The model has no intercept, so the rows of {name} are not comparisons."
        if len(variables) == 1 and not design.frame.is_factor(variables[0]):
            measures[_curve_of(design, variables[0])] += len(span)
    for name, count in measures.items():
        if name and count > 1:
            yield f"The rows of {labels.get(name, name)} make one curve, so none is its effect alone."


def _curve_of(design: Design, variable: Variable) -> str:
    """Return the one column of the data that the variable is computed from, or else an empty string."""
    columns = names_in(variable.node).intersection(design.frame.observations.spec.environment.columns or ())
    return columns.pop() if len(columns) == 1 else ""
