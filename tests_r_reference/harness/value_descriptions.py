"""This module writes a value's type, elements, names and dimensions, as `exactly` does in scripts/base_vectors.R."""

import warnings

from rstep import RStepError, RStepWarning
from rstep.base.core.containers import items_of
from rstep.base.core.labels import labels
from rstep.vectors.atomic import atomic
from rstep.vectors.kinds import form_of, rows_of
from rstep.vectors.values import Factor, Text, as_text, is_undefined


def _quoted(words):
    return " ".join("NA" if word is None else f"'{word}'" for word in ([] if words is None else words))


def _number(value, undefined):
    return ("NaN" if undefined else "NA") if value != value else f"{value + 0.0:.9g}".replace("inf", "Inf")


def described(x):
    if x is None:
        return "NULL"
    shape = ""
    if form_of(x) in ("list", "frame"):
        items, names = items_of(x)
        kind, body = form_of(x), ", ".join(map(described, items))
        axes = [labels(rows_of(x)), names] if kind == "frame" else [names]
    else:
        found = atomic(x)
        values, axes = found.values, list(map(labels, found.labels))
        if isinstance(values, Factor):
            kind = "ordered" if values.ordered else "factor"
            body = f"{_quoted(as_text(values).values)} of {_quoted(values.levels)}"
        elif isinstance(values, Text):
            kind, body = "character", _quoted(values.values)
        else:
            kind, body = values.kind, " ".join(map(_number, values.values, is_undefined(values)))
        if found.is_table or len(found.shape) == 2:
            shape = (" table " if found.is_table else " ") + "x".join(map(str, found.shape))
    return f"{kind}({body}){shape}" + (f" [{'; '.join(map(_quoted, axes))}]" if any(axes) else "")


def exactly(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("error")
        warnings.simplefilter("always", RStepWarning)
        try:
            print(described(call()) + (" warns" if caught else ""))
        except RStepError:
            print("error")
