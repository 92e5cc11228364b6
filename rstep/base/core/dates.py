"""Converting dates and times, and R's arithmetic on them."""

from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from rstep.base.formula_table import formula_function
from rstep.base.registry import r_function
from rstep.errors import DataError, quoted
from rstep.vectors import times
from rstep.vectors.atomic import atomic, flat
from rstep.vectors.comparison import on_one_clock, read_times
from rstep.vectors.values import Numbers, Text, as_numeric, recycled, vector


def _word(argument: str, given: object) -> str | None:
    if given is not None and not (isinstance(given, Text) and len(given) == 1):
        raise DataError(f"'{argument}' must be one string")
    return None if given is None else given.values[0]


def _zone(tz: object) -> Any:
    name = _word("tz", tz)
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise DataError(f'unknown time zone {quoted([name])}: give a name such as "Europe/Paris"') from None


def _span(units: object) -> times.Clock:
    word = _word("units", units)
    matches = [unit for name, unit in times.UNITS.items() if word and name.startswith(word)]
    if len(matches) != 1:
        raise DataError(f"'units' should be one of {quoted(times.UNITS)}")
    return times.span(matches[0])


@formula_function("as.numeric", "as.double")
def _as_numeric(x: object, units: object = None) -> Numbers:
    if units is None:
        return as_numeric(x)
    if not (isinstance(x, Numbers) and x.clock and x.clock.is_span):
        raise DataError("'units' belongs to a difference of dates or times")
    return as_numeric(x.on_clock(_span(units)))


def _seconds(x: object, unit: int, origin: object, zone: Any, format: object) -> np.ndarray:
    value = vector(x)
    if not isinstance(value, Numbers):
        return read_times(value, zone, _word("format", format))
    if value.clock is None:
        return value.values * unit + (0 if origin is None else _seconds(origin, unit, None, None, None))
    if value.clock.is_span:
        raise DataError("a length of time is not a date: add it to one")
    return value.values * value.clock.unit


@formula_function("as.Date")
def _as_date(x: object, format: object = None, *, tz: object = None, origin: object = None) -> Numbers:
    seconds = _seconds(x, times.DAY, origin, None, format)
    if isinstance(x, Numbers) and x.clock and x.clock.r_class == "POSIXct" and (zone := _zone(tz)):
        seconds = times.seconds_of(times.as_pandas(seconds, replace(times.TIME, zone=zone)).tz_localize(None))
    is_count = isinstance(x, Numbers) and x.clock is None
    return Numbers(seconds / times.DAY if is_count else seconds // times.DAY, clock=times.DATE)


@formula_function("as.POSIXct")
def _as_time(x: object, tz: object = None, format: object = None, origin: object = None) -> Numbers:
    zone = _zone(tz) or (x.clock.zone if isinstance(x, Numbers) and x.clock else None)
    return Numbers(_seconds(x, 1, origin, zone, format), clock=replace(times.TIME, zone=zone))


@formula_function("difftime")
def _difftime(time1: object, time2: object, tz: object = None, units: object = None) -> Numbers:
    difference = time_arithmetic("-", _as_time(time1, tz), _as_time(time2, tz), in_seconds=True)
    automatic = _word("units", units) in (None, "auto")
    return difference.on_clock(times.fitting_span(difference.values) if automatic else _span(units))


def time_arithmetic(operator: str, a: Numbers, b: Numbers, in_seconds: bool = False) -> Numbers:
    """One side at least has a clock."""
    sorts = ["number" if not side.clock else "span" if side.clock.is_span else "moment" for side in (a, b)]
    clock: times.Clock | None
    match sorts[0], operator, sorts[1]:
        case "moment", "-", "moment":
            a, b = on_one_clock([a, b])
            difference = np.subtract(*recycled(a.values, b.values))
            if a.clock == times.DATE:
                return Numbers(difference, clock=times.span(times.DAY))
            seconds = Numbers(difference, clock=times.span(1))
            return seconds if in_seconds else seconds.on_clock(times.fitting_span(difference))
        case "span" | "number", "+", "moment":
            return time_arithmetic("+", b, a)
        case "moment", "+" | "-", "span" | "number":
            assert a.clock
            if b.clock and a.clock.inferred and np.any(b.values * b.clock.unit % a.clock.unit > 0):
                a = a.on_clock(times.TIME)  # Midnights and some hours
            assert a.clock
            steps = b.on_clock(times.span(a.clock.unit)).values if b.clock else b.values
            b, clock = Numbers(np.rint(steps) if b.clock and a.clock == times.DATE else steps), a.clock
        case "span", "/", "span":
            a, b = on_one_clock([a, b])
            clock = None
        case (
            ("span" | "number", "+" | "-", "span" | "number") | ("span", "*" | "/", "number") | ("number", "*", "span")
        ):
            a, b = on_one_clock([a, b])
            clock = a.clock or b.clock
        case _:
            classes = " and ".join(f'"{side.clock.r_class}"' if side.clock else "numbers" for side in (a, b))
            raise DataError(f"{operator} is not defined for {classes}: use as.numeric() first")
    function = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}[operator]
    return Numbers(function(*recycled(a.values, b.values)), clock=clock)


@r_function()
def as_Date(x: Any, format: str | None = None, *, origin: Any = None) -> Any:
    """Dates from text, times or counts of days. Text that does not fit the `format` is an error. It is R's `as.Date`.

    Examples:
        >>> R.print(R.as_Date("31/01/2020", "%d/%m/%Y"))
        [1] "2020-01-31"
    """
    found = atomic(x)
    layout, start = (None if given is None else flat(given) for given in (format, origin))
    return found.holding(_as_date(found.values, layout, origin=start)).to_python()
