"""A selection table as MuMIn prints it."""

import re
from collections.abc import Iterable, Sequence
from functools import partial

import pandas as pd

from rstep import settings
from rstep.averaging.ranking import Dredged, Ranking
from rstep.models.searchable import Searchable
from rstep.number_format import format_numbers, round_decimals, round_significant
from rstep.printing.abbreviation import abbreviated
from rstep.printing.blocks import Block, ConsoleText, Grid
from rstep.printing.values import omitted

_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_ARGUMENT_NAME = re.compile(r"(?:^|(?<=[(,])) *\w+ *= *", re.ASCII)  # As in MuMIn, it leaves "=2" of "u == 2".


def _most_words(labels: Iterable[str]) -> int:
    """Return the most words that any label has. Each letter outside ASCII counts as a word."""
    return max((len(re.findall(rf"{_WORD.pattern}|[^\W\d_]", label)) for label in labels), default=0)


def _room(label: str) -> int:
    """Return how many letters a label leaves for every word of the header: six, less what its symbols take."""
    if _most_words([label]) > 1:
        return 3
    runs = re.findall(r"\d+|[^\w ]+|_+", _WORD.sub(" ", label))
    return 4 if "`" in label else max(3, 6 - max(map(len, runs), default=0))


def _shortened(labels: Sequence[str], length: int) -> list[str]:
    words = list(dict.fromkeys(word for label in labels for word in _WORD.findall(label)))
    short = dict(zip(words, abbreviated(words, length), strict=True))
    return [_WORD.sub(lambda word: short[word[0]], label).replace(" ", "") for label in labels]


def short_terms(terms: Sequence[str]) -> list[str]:
    """Abbreviate the terms' labels as MuMIn does in a table's header."""
    labels = [_ARGUMENT_NAME.sub("", re.sub(r"^I\((.*)\)$", r"\1", term)) for term in terms]
    labels = [re.sub(r"\b(T)RUE\b|\b(F)ALSE\b", r"\1\2", label) for label in labels]
    return _shortened(labels, min(map(_room, labels), default=6))


def filled(items: Sequence[str], lead: str = "") -> list[str]:
    """Break the items into lines as R's `cat(fill=TRUE)` does, which counts bytes."""
    lines = [lead]
    for i, item in enumerate(items):
        if i and len(f"{lines[-1]}{item} ".encode()) > settings.current.width:
            lines.append(" " * len(lead))
        lines[-1] += f"{item} " if i < len(items) - 1 else item
    return lines


def _cells(column: pd.Series, decimals: int | None) -> list[str]:
    if column.dtype.kind != "f":
        return ["" if pd.isna(value) else str(value) for value in column]
    rounded = partial(round_significant, digits=4) if decimals is None else partial(round_decimals, decimals=decimals)
    texts = iter(format_numbers(map(rounded, column.dropna())))
    return ["" if missing else next(texts) for missing in column.isna()]


def _codes(trait: str, column: Iterable[str | None]) -> dict[str, ConsoleText]:
    """Return the short forms of the families, or of an argument that is TRUE or FALSE."""
    values = sorted({value for value in column if value is not None})
    if trait != "family" and not {"TRUE", "FALSE"}.issuperset(values):
        return {}
    letters = _shortened(values, 2 if trait == "family" and _most_words(values) <= 2 else 1)
    return {value: ConsoleText.of(value, code) for value, code in zip(values, letters, strict=True)}


def _random_terms(models: list[tuple[str, ...]]) -> tuple[list[str], list[Block]]:
    """Return a column of codes if the models' random terms differ, and the lines below the table."""
    labels = list(dict.fromkeys(label for own in models for label in own))
    if not labels:
        return [], []
    if len(set(models)) == 1:
        lines = filled([*(f"{label}," for label in labels[:-1]), labels[-1]], "  ")
        return [], ["Random terms (all models): ", *lines, ""]
    codes = {label: re.sub(r"\b1\|", "", code) for label, code in zip(labels, _shortened(labels, 1), strict=True)}
    width = max(map(len, codes.values()))
    legend = "\n".join(["Random terms: ", *(f" {code.ljust(width)}: {label}" for label, code in codes.items())])
    column: list[str] = [ConsoleText.of(", ".join(own), "+".join(codes[label] for label in own)) for own in models]
    return column, [ConsoleText.of("", legend)]


def table_blocks(table: pd.DataFrame, ranking: Ranking, abbreviate: bool) -> list[Block]:
    """Lay out a selection table.

    Only the console abbreviates. A report has the whole names of terms and families, and so needs no legend.
    """
    printed = short_terms(ranking.terms) if abbreviate else ranking.terms
    short = {term: ConsoleText.of(term, text) for term, text in zip(ranking.terms, printed, strict=True)}
    decimals = {"df": 2, "logLik": 3, ranking.criterion: 1, "delta": 2, "weight": 3}
    decimals = {name: count for name, count in decimals.items() if name not in ranking.extras}
    codes = {name: own for name, column in ranking.traits.items() if (own := _codes(name, column))}
    random, random_legend = _random_terms(ranking.random_terms(ranking.labels.get_indexer(table.index)))
    last = {name: place for place, name in enumerate(table.columns)}

    def showing(most: int) -> list[str | Grid]:
        used = [place for place in range(table.shape[1]) if table.iloc[:, place].notna().any() or not len(table)]
        shown = table.iloc[: most // max(1, len(used))]
        headers, columns = [], []
        for place in used:
            name = str(table.columns[place])
            is_statistic = name in decimals and last[name] == place  # A term may be called weight too.
            headers.append(name if is_statistic else short.get(name, name))
            cells = _cells(shown.iloc[:, place], decimals[name] if is_statistic else None)
            columns.append([codes[name].get(cell, cell) for cell in cells] if name in codes else cells)
            if random and name == "df" and is_statistic:
                headers.insert(-1, "random")
                columns.insert(-1, random[: len(shown)])
        return [Grid(list(map(str, shown.index)), headers, columns), *omitted(len(table) - len(shown), "rows")]

    heading: list[Block] = []
    if isinstance(ranking.source, Dredged):
        whole = ranking.source.whole
        heading = [f"Global model call: {getattr(whole, 'call', None) or own_call(whole)}", "---"]
    legend = ["Abbreviations:"] if codes else []
    for trait, own in codes.items():
        entries = [f"{code} = ‘{name}’," for name, code in sorted(own.items(), key=lambda pair: pair[1].lower())]
        legend += filled([*entries[:-1], entries[-1][:-1]], f" {trait}: ")
    ranked = f"Models ranked by {ranking.criterion_call} "
    footer = ConsoleText.of(ranked, "\n".join([*legend, ranked]))
    return [*heading, "Model selection table ", showing, footer, *random_legend]


def own_call(model: Searchable) -> str:
    """Make up a call for a model of a user's class, which keeps none."""
    return f"{type(model.for_user).__name__}(formula = {model.formula})"
