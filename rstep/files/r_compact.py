"""R's compact (ALTREP) vectors in full. Each expander gives rdata the vector's type and values."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from rdata.parser import DEFAULT_ALTREP_MAP, RObject, RObjectInfo, RObjectType

from rstep import settings
from rstep.files.r_objects import ASCII, Strings, tagged
from rstep.number_format import format_number, is_na


def _plain(kind: RObjectType) -> RObjectInfo:
    return RObjectInfo(kind, object=False, attributes=False, tag=False, gp=0, reference=0)


def _sequence(kind: RObjectType, state: RObject) -> tuple[RObjectInfo, np.ndarray]:
    """Expand a sequence of evenly spaced numbers. rdata's own expander ends a descending one two values early."""
    count, first, step = state.value
    values = first + step * np.arange(int(count))
    return _plain(kind), values.astype(np.int32 if kind is RObjectType.INT else float)


def _deferred_text(state: RObject) -> tuple[RObjectInfo, Any]:
    """Expand as.character(numbers), which R saves as the numbers with the options `scipen` and `OutDec`."""
    source, scipen = state.value
    if source.info.type is RObjectType.ALTREP:
        return _plain(RObjectType.ALTREP), source.value
    if source.info.type is RObjectType.INT:
        texts = [None if number is None else b"%d" % number for number in source.value.tolist()]
    else:
        point = next((mark.value.contents[0] for _, mark in tagged(scipen.attributes)), b".")
        _, first, places = np.unique(source.value.view("int64"), return_index=True, return_inverse=True)
        with settings.using(replace(settings.current, scipen=int(scipen.value[0]))):
            distinct = [_spelled(number, point) for number in source.value[first].tolist()]
        texts = [distinct[place] for place in places.tolist()]
    return _plain(RObjectType.STR), Strings([ASCII if text and text.isascii() else 0 for text in texts], texts)


def _spelled(number: float, point: bytes) -> bytes | None:
    return None if is_na(number) else format_number(number, 15).encode().replace(b".", point)


EXPANDERS: dict[bytes, Callable[[RObject], tuple[RObjectInfo, Any]]] = {
    **DEFAULT_ALTREP_MAP,
    b"compact_intseq": partial(_sequence, RObjectType.INT),
    b"compact_realseq": partial(_sequence, RObjectType.REAL),
    b"deferred_string": _deferred_text,
    b"wrap_list": DEFAULT_ALTREP_MAP[b"wrap_real"],
}
