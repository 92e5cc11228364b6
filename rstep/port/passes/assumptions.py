"""What a port takes for granted of a file's data, and the check that says so as it runs."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from rstep.files.column_checks import OTHERS, digest_of
from rstep.port import python as py
from rstep.port.data_sets import Trust, frame_with, types_of
from rstep.port.kinds import UNKNOWN
from rstep.port.sizes import Rows, Size
from rstep.vectors.kinds import is_automatic

_MOST_UNNAMED = 12  # Columns that a check lists though the script does not name them
_LONGEST_NAMES = 70  # Characters. A digest stands for more.


def checked(
    read: py.Expr, file: str, data: pd.DataFrame, named: Collection[str], numbered: Collection[int], trust: Trust
) -> py.Expr:
    """Return the read of a file that holds these data today, with what is then known and the check of that."""
    if trust is Trust.NOTHING or not data.columns.is_unique:
        return py.Checked(read, read, kind=read.kind, is_fresh=read.is_fresh)
    types = types_of(data)
    names = list(types)
    stated = {name: code for name, code in types.items() if name in named and _written(name)}
    known, options = stated, dict[str, py.Value]()
    if trust >= Trust.ALL and (usual := Counter(types.values()).most_common(1)):
        others = {name: code for name, code in types.items() if code != usual[0][0]}
        if len(others.keys() - stated) <= _MOST_UNNAMED and all(map(_written, others)) and all(types.values()):
            known, stated = types, {**others, OTHERS: usual[0][0]}
    if trust >= Trust.LAYOUT:
        known, listed = {name: known.get(name) for name in names}, " ".join(map(_written, names))
        is_short = len(listed) <= _LONGEST_NAMES and all(map(_written, names))
        options = {"names": listed} if is_short else {"digest": digest_of(names)}
    least = max([2, *(row for row in numbered if row <= len(data) and trust >= Trust.ROWS)]) if len(data) >= 2 else 0
    if least != 2:
        options["min_rows"] = least
    if not (are_counted := is_automatic(data.index)):
        options["row_names"] = True
    entries = " ".join((_written(name) or OTHERS) + (f":{code}" if code else "") for name, code in stated.items())
    arguments = [file, entries] if entries else [file]
    check = py.call(py.Imported("rstep", "check_columns"), read, *arguments, kind=UNKNOWN, **options)
    kind = replace(frame_with(known), has_all_columns=trust >= Trust.LAYOUT)
    kind = replace(kind, rows=Rows(True, Size.unknown(least), are_counted=are_counted))
    return py.Checked(read, check, kind=kind, is_fresh=read.is_fresh)


def _written(name: str) -> str:
    """Return the name as a check has it, or nothing if it cannot stand there."""
    if "`" in name or name in ("", OTHERS):
        return ""
    return f"`{name}`" if re.search(r"[\s:]", name) else name
