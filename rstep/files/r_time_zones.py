"""The time zone that a POSIXct names: one of the database, or a POSIX rule such as CET-1CEST,M3.5.0,M10.5.0/3."""

import io
import struct
from contextlib import suppress
from datetime import timezone
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

import pandas as pd

from rstep.errors import DataWarning, quoted, warn

# zoneinfo reads a rule only at the end of a zone's file. This is the rest of a file that lists no changes of clock.
_NO_CHANGES = 2 * struct.pack(">5s15x6l7x", b"TZif2", 0, 0, 0, 0, 1, 1)
_USUAL_SUMMER = ",M3.2.0,M11.1.0"  # For a rule that names a summer time and gives no dates


def time_zone(name: str, times: pd.DatetimeIndex) -> timezone | str:
    """Return a zone that pandas can hold, in which `times` read as they do in R."""
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(name.removeprefix(":") or "UTC").key
    if rule := _rule(name) or _rule(name + _USUAL_SUMMER):
        if (offset := rule.utcoffset(None)) is not None:
            return timezone(offset)
        if named := _named_like(rule, times):
            return named
    warn(f"pandas has no time zone like {quoted([name])}: the times are right, but shown in UTC", DataWarning)
    return "UTC"


def _rule(text: str) -> ZoneInfo | None:
    try:
        return ZoneInfo.from_file(io.BytesIO(_NO_CHANGES + f"\n{text}\n".encode()))
    except ValueError:
        return None


def _named_like(rule: ZoneInfo, times: pd.DatetimeIndex) -> str | None:
    """Return a zone of the database that keeps the rule's time, as pandas takes summer time only from there.

    The shortest names, such as CET, are the most general, so they are tried first.
    """
    seasons = pd.date_range("2020-01-01", periods=12, freq="MS", tz="UTC")
    moments = [*seasons.to_pydatetime(), *times.dropna().unique().to_pydatetime()]
    offsets = [moment.astimezone(rule).utcoffset() for moment in moments]
    for name in sorted(available_timezones() - {"localtime"}, key=lambda name: (len(name), name)):
        zone = ZoneInfo(name)
        if all(moment.astimezone(zone).utcoffset() == offset for moment, offset in zip(moments, offsets, strict=True)):
            return name
    return None
