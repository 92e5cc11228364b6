"""The check that a file still has the columns that a port was written for."""

import re
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.errors import DataError, RStepError, quoted
from rstep.vectors.kinds import form_of, is_automatic

OTHERS = "*"
_TYPES = {"dbl": "decimals", "int": "whole numbers", "lgl": "logicals", "chr": "text", "fct": "a factor"}
_BY_DTYPE = {"f": "dbl", "i": "int", "b": "lgl"}
_ENTRY = re.compile(rf"\s*(?:`([^`]+)`|([^\s`:]+))(?::((?:{'|'.join(_TYPES)})\??))?(?=\s|$)")


def type_of(column: pd.Series) -> str | None:
    """Return a column's type as `check_columns` writes it, or None if it has none of those."""
    found = "fct" if column.dtype == "category" else _BY_DTYPE.get(column.dtype.kind)
    if found is None and pd.api.types.infer_dtype(column) == "string":
        found = "chr"
    return f"{found}?" if found and _gaps(column).any() else found


def _gaps(column: pd.Series) -> np.ndarray:
    if column.dtype.kind == "f":
        return ~np.isfinite(column.to_numpy(dtype=float, na_value=np.nan))
    return column.isna().to_numpy()


def digest_of(names: Sequence[str]) -> str:
    """Return the number of the names, and a checksum of them in their order."""
    return f"{len(names)}:{zlib.crc32(chr(0).join(names).encode('utf-8', 'backslashreplace')):08x}"


def check_columns(
    data: Any,
    file: str,
    types: str = "",
    *,
    names: str | None = None,
    digest: str | None = None,
    min_rows: int = 2,
    row_names: bool = False,
) -> pd.DataFrame:
    """Return data that were read from a file, or stop if they are no longer what a port was written for.

    `rstep port` writes this call where its Python is right only for such columns as the file had.

    Args:
        data: What was read.
        file: The file's name, for the message.
        types: Columns and their types, as in `"age:int weight:dbl?"`. A type is `dbl`, `int`, `lgl`, `chr` or `fct`.
            Without a `?` after it, no value may be missing or infinite. `*` stands for all the other columns, and
            a name with a space or a colon goes in backticks.
        names: All the columns in their order, with spaces between them.
        digest: For many columns, their number and a checksum of their names, as `rstep port` writes it.
        min_rows: The fewest rows that will do.
        row_names: Whether the rows may have names, or other numbers than 1, 2, 3 and so on.

    Returns:
        `data` itself.

    Examples:
        >>> check_columns(data("airquality"), "air.csv", "Ozone:dbl? Day:int").shape
        (153, 6)
    """
    wanted, order = _entries(types, "types"), None if names is None else list(_entries(names, "names"))
    if form_of(data) != "frame":
        change: str | None = "it holds no data frame"
    elif len(data) < min_rows:
        change = f"it has fewer than {min_rows} rows"
    elif not (row_names or is_automatic(data.index)):
        change = "its rows have names"
    else:
        own = list(map(str, data.columns))
        present = {*own, OTHERS}
        lacking = [name for name in dict.fromkeys([*wanted, *(order or ())]) if name not in present]
        change = f"it has no column {quoted(lacking)}" if lacking else _other_layout(own, order, digest)
        change = change or _other_type(data, wanted)
    if change:
        raise DataError(f"{quoted([file])} has changed since the script was ported: {change}. Port the script again")
    return data


def _entries(text: str, argument: str) -> dict[str, str | None]:
    if not isinstance(text, str) or _ENTRY.sub("", text).strip():
        raise RStepError(
            f"cannot read '{argument}': give a string of names or of name:type, as in \"age:int sex:chr?\""
        )
    return {entry[1] or entry[2]: entry[3] for entry in _ENTRY.finditer(text)}


def _other_layout(own: list[str], order: list[str] | None, digest: str | None) -> str | None:
    if order is not None and own != order:
        if new := [name for place, name in enumerate(own) if name not in order or name in own[:place]]:
            return f"it has the new column {quoted(new)}"
        moved = next(name for name, old in zip(own, order, strict=True) if name != old)
        return f"its column {quoted([moved])} has moved"
    if digest is None or digest_of(own) == digest:
        return None
    count = digest.partition(":")[0]
    if count.isdecimal() and (added := len(own) - int(count)) > 0:
        for start in range(int(count) + 1):
            if digest_of(own[:start] + own[start + added :]) == digest:
                return f"it has the new column {quoted(own[start : start + added])}"
    if count == str(len(own)):
        return "its columns have other names, or another order"
    return f"it has {len(own)} columns, and had {count}"


def _other_type(data: pd.DataFrame, wanted: dict[str, str | None]) -> str | None:
    for name, column in data.items():
        if (old := wanted.get(str(name), wanted.get(OTHERS))) is None or (new := type_of(column)) == old:
            continue
        now, then = (_TYPES.get((code or "").rstrip("?"), "other values") for code in (new, old))
        if now != then:
            return f"its column {quoted([name])} holds {now}, and held {then}"
        if not old.endswith("?"):
            return f"its column {quoted([name])} has a missing or infinite value, in row {_gaps(column).argmax() + 1}"
    return None
