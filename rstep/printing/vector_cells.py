"""A vector's values as text: in a common format, as `print` has them, or one by one, as `paste` has them."""

import numpy as np

from rstep.number_format import NA, format_numbers
from rstep.printing import layout
from rstep.vectors import times
from rstep.vectors.values import Numbers, Vector, as_text, as_written, number_label, strings


def is_plain_number(values: Vector) -> bool:
    return isinstance(values, Numbers) and not values.clock


def doubles(values: Numbers) -> list[float]:
    """Return the values as floats. Only a double can be NaN: any other gap is NA."""
    if values.kind != "double" or values.clock:
        return np.where(np.isnan(values.values), NA, values.values).tolist()
    if values.narrow is None:
        return values.values.tolist()
    return np.where(np.isnan(values.values), values.values, as_written(values.narrow)).tolist()


def string_list(values: Vector) -> list[str | None]:
    return strings(values).values.tolist()


def words(values: Vector, missing: str = "NA") -> list[str]:
    return [missing if label is None else label for label in string_list(values)]


def survival_cells(rows: np.ndarray, pads: bool = False) -> list[str]:
    """Return the text of each row of times and status. A plus marks a censored time, for which `pads` leaves room."""
    *times, status = np.where(np.isnan(rows), NA, rows).T
    is_padded = pads and len(times) == 1 and (status != 1).any()
    marks = np.select([status == 1, status == 0], [" " if is_padded else "", "+"], "?")
    parts = zip(*map(format_numbers, times), marks, strict=True)
    return [f"({row[0]},{row[1]}{row[2]}]" if len(times) == 2 else "".join(row) for row in parts]


def in_quotes(text: str) -> str:
    return '"' + layout.escaped(text).replace('"', '\\"') + '"'


def unit_name(clock: times.Clock) -> str:
    return next(name for name, unit in times.UNITS.items() if unit == clock.unit)


def number_cells(values: Numbers, digits: int | None = None) -> list[str]:
    if values.kind == "double":
        return format_numbers(doubles(values), digits)
    return ["NA" if x != x else number_label(x, values.kind) for x in values.values.tolist()]


def time_cells(values: Numbers, with_zone: bool = False) -> list[str | None]:
    """Write dates, times and their differences as R's `format` does."""
    assert values.clock
    if values.clock.is_span:
        return [f"{cell} {unit_name(values.clock)}" for cell in format_numbers(doubles(values))]
    moments = times.as_pandas(values.values, values.clock)
    if values.clock.r_class == "Date":
        return as_text(values).values.tolist()
    present = moments.dropna()
    form = "%Y-%m-%d" if (present == present.normalize()).all() else "%Y-%m-%d %H:%M:%S"
    if with_zone:
        form += " %Z" if values.clock.zone else " UTC"
    return [label if isinstance(label, str) else None for label in moments.strftime(form)]


def vector_cells(values: Vector, quote: bool = False) -> list[str]:
    if isinstance(values, Numbers) and not values.clock:
        return number_cells(values)
    labels = time_cells(values, with_zone=quote) if isinstance(values, Numbers) else string_list(values)
    if quote:
        return ["NA" if label is None else in_quotes(label) for label in labels]
    return ["<NA>" if label is None else layout.escaped(label) for label in labels]
