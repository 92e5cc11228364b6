"""R's dates, times and their differences: numbers, and the clock that they are read on."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from rstep.errors import DataError, quoted
from rstep.numerics.arrays import Floats

DAY = 86_400
UNITS = {"secs": 1, "mins": 60, "hours": 3600, "days": DAY, "weeks": 7 * DAY}
_YEAR_FIRST = re.compile(r"\d{4}([-/])\d\d?\1\d\d?([ T]\d\d?:\d\d(:\d\d(\.\d+)?)? ?(Z|[-+]\d\d(:?\d\d)?)?)?")


@dataclass(frozen=True)
class Clock:
    r_class: Literal["Date", "POSIXct", "difftime"]
    unit: int  # In seconds
    zone: Any = None  # Times without one are counted as if in UTC.
    inferred: bool = field(default=False, compare=False)  # A Date only because its times are all midnight

    @property
    def is_span(self) -> bool:
        return self.r_class == "difftime"


DATE, TIME = Clock("Date", DAY), Clock("POSIXct", 1)


def span(unit: int) -> Clock:
    return Clock("difftime", unit)


def fitting_span(seconds: Floats) -> Clock:
    """Return the clock that R gives differences: the largest unit, up to days, that the shortest one fills."""
    finite = np.abs(seconds[np.isfinite(seconds)])
    shortest = finite.min(initial=DAY)
    return span(max(unit for unit in (1, 60, 3600, DAY) if unit <= max(shortest, 1)))


def seconds_of(times: pd.DatetimeIndex | pd.TimedeltaIndex) -> Floats:
    whole, part = np.divmod(times.asi8, per_second := np.timedelta64(1, "s") // np.timedelta64(1, times.unit))
    return np.where(times.isna(), np.nan, whole + part / per_second)


def counted(times: pd.DatetimeIndex | pd.TimedeltaIndex, are_dates: bool = False) -> tuple[Floats, Clock]:
    """Return the times with their clock: in days if all are whole days without a time zone, or else in seconds."""
    seconds, zone = seconds_of(times), getattr(times, "tz", None)
    unit = DAY if zone is None and not np.any(seconds % DAY > 0) else 1
    if isinstance(times, pd.TimedeltaIndex):
        return seconds / unit, span(unit)
    return seconds / unit, Clock("Date" if unit == DAY else "POSIXct", unit, zone, inferred=not are_dates)


def as_pandas(values: Floats, clock: Clock) -> pd.DatetimeIndex | pd.TimedeltaIndex:
    """Return the times as pandas' index, to the microsecond, which is as much as a double holds of a time."""
    seconds = np.where(np.isfinite(values), values * clock.unit, np.nan)
    whole = np.floor(seconds)
    spans = whole.astype("m8[s]") + np.rint((seconds - whole) * 1e6).astype("m8[us]")
    if clock.is_span:
        return pd.TimedeltaIndex(spans)
    times = pd.DatetimeIndex(np.datetime64(0, "us") + spans)
    return times if clock.zone is None else times.tz_localize("UTC").tz_convert(clock.zone)


def in_zone(wall_seconds: Floats, zone: Any) -> Floats:
    """Return the moments at which the zone's clocks show these times."""
    if zone is None:
        return wall_seconds
    wall = as_pandas(wall_seconds, TIME)
    placed = wall.tz_localize(zone, ambiguous="NaT", nonexistent="NaT")
    if (lost := placed.isna() & ~wall.isna()).any():
        raise DataError(f"{wall[lost][0]} occurs twice or never in {zone}: give its offset from UTC, as in +01:00")
    return seconds_of(placed)


def time_labels(values: Floats, clock: Clock) -> list[str]:
    """Write times as R's `as.character` does, which leaves out midnight."""
    times = as_pandas(values, clock)
    if clock.r_class == "Date":
        return list(times.strftime("%Y-%m-%d"))
    full = times.strftime("%Y-%m-%d %H:%M:%S.%f")
    return [label.rstrip("0").removesuffix(".").removesuffix(" 00:00:00") for label in full]


def read_seconds(label: str, zone: Any = None, layout: str | None = None) -> float:
    """Read text as seconds since 1970. Without a layout the year must come first, as 01/02/2021 could be either day."""
    try:
        if layout is None and not _YEAR_FIRST.fullmatch(label.strip()):
            raise ValueError
        moment = pd.DatetimeIndex([pd.Timestamp(label) if layout is None else pd.to_datetime(label, format=layout)])
    except ValueError:
        remedy = "write it as 2021-12-31 or 2021-12-31 23:59:00, or give as.Date its 'format'"
        raise DataError(
            f"{quoted([label])} is not a date in a standard unambiguous format: {remedy}"
            if layout is None
            else f"{quoted([label])} does not match the format {quoted([layout])}: mend one of them"
        ) from None
    return float(in_zone(seconds_of(moment), None if moment.tz else zone)[0])
