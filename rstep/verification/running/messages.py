"""Reading the messages that messages.R writes."""

import io
import struct
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from rstep.verification.values.value import Cells, Value

_NULL, _NUMBERS, _STRINGS = range(3)


def decoded(content: bytes) -> dict[str, Any]:
    """Return a message of R's. A vector becomes an array, and a list becomes a dict if it has names."""
    return _next(io.BytesIO(content))


def _next(stream: io.BytesIO) -> Any:
    tag, length = struct.unpack("<2i", stream.read(8))
    if tag == _NULL:
        return None
    if tag == _NUMBERS:
        return np.frombuffer(stream.read(8 * length), "<f8")
    if tag == _STRINGS:
        (size,) = struct.unpack("<i", stream.read(4))
        codes = np.frombuffer(stream.read(4 * length), "<i4")
        # A byte that is not UTF-8 is spelled as R prints it, which is how rstep's readers hold it.
        return np.array([None, *stream.read(size).decode(errors="backslashreplace").split("\0")], object)[codes]
    names, parts = _next(stream), [_next(stream) for _ in range(length)]
    return parts if names is None else dict(zip(names, parts, strict=True))


def value_of(described: dict[str, Any], earlier: Value | None, kept: Callable[[Cells], Cells]) -> Value:
    """Return the value that values.R described, with what `kept` makes of its cells."""
    if "same_as" in described and earlier:
        return earlier.parts[int(described["same_as"][0]) - 1] if earlier.parts else Value("other")
    titles = described.get("titles")
    value = Value(
        described["kind"][0],
        described["r_class"][0],
        tuple(map(int, described.get("shape", ()))),
        described.get("cells"),
        tuple(described.get("labels", ())),
        described.get("levels"),
        titles=() if titles is None else tuple(titles),
    ).with_cells(kept)
    return replace(value, parts=tuple(value_of(part, earlier, kept) for part in described.get("parts", ())))
