"""Reading the messages that messages.R writes."""

import io
import struct
from typing import Any

import numpy as np

_NULL, _NUMBERS, _STRINGS = range(3)


def decoded(content: bytes) -> dict[str, Any]:
    """A vector of R's becomes an array, and a list becomes a dict if it has names."""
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
        return np.array([None, *stream.read(size).decode(errors="replace").split("\0")], object)[codes]
    names, parts = _next(stream), [_next(stream) for _ in range(length)]
    return parts if names is None else dict(zip(names, parts, strict=True))
