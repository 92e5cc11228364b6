"""Converting dates and times, and R's arithmetic on them."""

from dataclasses import replace
from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from rstep.base.registry import TransformState, for_python, r_function
from rstep.errors import DataError, DataWarning, quoted, warn
from rstep.vectors import times
from rstep.vectors.atomic import Atomic, atomic, flat
from rstep.vectors.comparison import on_one_clock, read_times
from rstep.vectors.values import Numbers, Vector, recycled


def _zone(name: str | None) -> Any:
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise DataError(f'unknown time zone {quoted([name])}: give a name such as "Europe/Paris"') from None


def _span(word: str) -> times.Clock:
    """Return the clock of the unit of time whose name starts with this word."""
    matches = [unit for name, unit in times.UNITS.items() if word and name.startswith(word)]
    if len(matches) != 1:
        raise DataError(f"'units' should be one of {quoted(times.UNITS)}")
    return times.span(matches[0])


def in_units(x: Any, units: str) -> Numbers:
    """Return lengths of time, counted in the named units."""
    if not (isinstance(found := atomic(x).values, Numbers) and found.clock and found.clock.is_span):
        raise DataError("'units' belongs to a difference of dates or times")
    return found.on_clock(_span(units))


def keeping_days(result: Numbers) -> Numbers:
    """Return fractions of days as plain numbers. As pandas' lengths of time they would later count in seconds."""
    is_lost = result.clock == times.span(times.DAY) and np.any(result.values % 1 > 0)
    return replace(result, clock=None) if is_lost else result


def in_usual_units(x: Any) -> Any:
    """Give pandas' lengths of time, which keep no unit, the one that R chooses for a difference of times."""
    if getattr(getattr(x, "dtype", None), "kind", "") != "m" and not isinstance(x, timedelta):
        return x
    found = atomic(x).values
    if not isinstance(found, Numbers) or found.clock != times.span(1):
        return x
    if (clock := times.fitting_span(found.values)) == found.clock:
        return x
    unit = next(name for name, seconds in times.UNITS.items() if seconds == clock.unit)
    warn(f"these are {unit}, as R would choose unless it was told otherwise: give as_numeric its 'units'", DataWarning)
    return found.on_clock(clock)


def _seconds(value: Vector, unit: int, origin: Any, zone: Any, format: str | None) -> np.ndarray:
    """Return dates, times or text as seconds since 1970. Plain numbers count steps of `unit` seconds from `origin`."""
    if not isinstance(value, Numbers):
        return read_times(value, zone, format)
    if value.clock is None:
        return value.values * unit + (0 if origin is None else _seconds(flat(origin), unit, None, None, None))
    if value.clock.is_span:
        raise DataError("a length of time is not a date: add it to one")
    return value.values * value.clock.unit


@r_function(rows="each", paired=("x", "origin"), reads_codes=False)
@for_python
def as_Date(x: Any, format: str | None = None, *, tz: str | None = None, origin: Any = None) -> Any:
    """Dates from text, times or counts of days. Text that does not fit the `format` is an error. It is R's `as.Date`.

    Examples:
        >>> R.print(R.as_Date("31/01/2020", "%d/%m/%Y"))
        [1] "2020-01-31"
    """
    found = atomic(x)
    seconds, clock = _seconds(found.values, times.DAY, origin, None, format), getattr(found.values, "clock", None)
    if clock and clock.r_class == "POSIXct" and (zone := _zone(tz)):
        seconds = times.seconds_of(times.as_pandas(seconds, replace(times.TIME, zone=zone)).tz_localize(None))
    is_count = isinstance(found.values, Numbers) and clock is None
    return found.holding(Numbers(seconds / times.DAY if is_count else seconds // times.DAY, clock=times.DATE))


def _as_time(x: Vector, tz: str | None, format: str | None = None, origin: Any = None) -> Numbers:
    zone = _zone(tz) or (x.clock.zone if isinstance(x, Numbers) and x.clock else None)
    return Numbers(_seconds(x, 1, origin, zone, format), clock=replace(times.TIME, zone=zone))


@r_function(rows="each", paired=("x", "origin"), reads_codes=False)
@for_python
def as_POSIXct(x: Any, tz: str | None = None, format: str | None = None, origin: Any = None) -> Any:
    """Times from text, dates or counts of seconds. It is R's `as.POSIXct`.

    Examples:
        >>> R.print(R.as_numeric(R.as_POSIXct("1970-01-01 00:02:00", tz="UTC")))
        [1] 120
    """
    found = atomic(x)
    return found.holding(_as_time(found.values, tz, format, origin))


@r_function(rows="each")
@for_python
def difftime(
    time1: Any, time2: Any, tz: str | None = None, units: str = "auto", *, state: TransformState | None = None
) -> Any:
    """The time from the second to the first. Outside a formula the `units` must be pandas': whole days, or seconds.

    Examples:
        >>> R.print(R.as_numeric(R.difftime("2020-01-15", "2020-01-01"), units="weeks"))
        [1] 2
    """
    later, earlier = atomic(time1), atomic(time2)
    seconds = time_arithmetic("-", _as_time(later.values, tz), _as_time(earlier.values, tz), in_seconds=True)
    span = seconds.on_clock(times.fitting_span(seconds.values) if units == "auto" else _span(units))
    if state is None and span.clock != times.counted(times.as_pandas(span.values, span.clock))[1]:  # type: ignore[arg-type]
        raise DataError("pandas would hold these in other units: write as_numeric(minus(a, b), units=...)")
    return max(later, earlier, key=len).holding(span) if len(span) else Atomic.of(span)


def _sort_of(x: Numbers) -> str:
    if not x.clock:
        return "number"
    return "span" if x.clock.is_span else "moment"


def time_arithmetic(operator: str, a: Numbers, b: Numbers, in_seconds: bool = False) -> Numbers:
    """Add, subtract, multiply or divide two vectors, of which one at least holds dates, times or lengths of time."""
    clock: times.Clock | None
    match _sort_of(a), operator, _sort_of(b):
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
                a = a.on_clock(times.TIME)  # Dates that gain part of a day were times at midnight.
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
