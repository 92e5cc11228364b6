"""A few sums that stand for a long vector, and that change if any of its cells does."""

import zlib
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, Literal

import numpy as np

_FIRST_CELLS, _SHORTEST_BLOCK, _MOST_BLOCKS = 5, 250, 32
Kind = Literal["text", "whole", "number"]


@dataclass(frozen=True, eq=False)
class Sketch:
    """The digests and sums of a long vector, with an entry for each block of cells. docs/record.md defines them."""

    kind: Kind
    length: int
    first: np.ndarray
    digests: list[int]
    sums: list[float]
    norms: list[float]

    def __len__(self) -> int:
        return self.length

    def first_other_block(self, cells: np.ndarray, share: float) -> range | None:
        """Return the first block in which these cells are not the vector's, to within a share of their size."""
        own = sketch_of(cells, self.kind)
        is_same = np.equal(own.digests, self.digests)
        if self.kind == "number":
            for ours, theirs in ((own.sums, self.sums), (own.norms, self.norms)):
                is_same &= np.abs(np.subtract(ours, theirs)) <= 2 * share * np.array(self.norms)
        return None if is_same.all() else _blocks(self.length)[int(np.argmin(is_same))]


def _blocks(length: int) -> list[range]:
    count = min(_MOST_BLOCKS, max(1, length // _SHORTEST_BLOCK))
    return [range(*ends) for ends in pairwise(length * i // count for i in range(count + 1))]


@np.errstate(all="ignore")
def sketch_of(cells: np.ndarray, kind: Kind | None = None) -> Sketch:
    blocks, first = [slice(block.start, block.stop) for block in _blocks(len(cells))], cells[:_FIRST_CELLS].copy()
    if cells.dtype == object:
        return Sketch("text", len(cells), first, [_digest_of_text(cells[block].tolist()) for block in blocks], [], [])
    is_finite, whole = np.isfinite(cells), np.rint(cells)
    kind = kind or ("whole" if np.all((whole == cells) & (abs(cells) < 1e15) | ~is_finite) else "number")
    # Python may have a rounding error where R has a whole number.
    exact = np.where(abs(whole - cells) < 1e-9, whole, cells) if kind == "whole" else np.where(is_finite, 0, cells)
    exact = np.where(np.isnan(cells), 0.5, exact + 0.0).astype("<f8")
    digests = [zlib.crc32(exact[block].tobytes()) for block in blocks]
    if kind == "whole":
        return Sketch(kind, len(cells), first, digests, [], [])
    finite = np.where(is_finite, cells, 0).clip(-1e150, 1e150)
    weighted, squares = finite * _weights(len(cells)), finite * finite
    sums = [float(weighted[block].sum()) for block in blocks]
    norms = [float(np.sqrt(squares[block].sum())) for block in blocks]
    return Sketch(kind, len(cells), first, digests, sums, norms)


def _digest_of_text(cells: list[Any]) -> int:
    try:
        text = "\0".join(cells)
    except TypeError:  # Some are missing.
        text = "\0".join(["\1" if cell is None else cell for cell in cells])
    return zlib.crc32(text.encode(errors="replace"))


@lru_cache(1)
def _weights(length: int) -> np.ndarray:
    """Return weights that are unequal, to catch cells that change places, and of both signs, so errors cancel."""
    places = np.arange(length)
    return (1 + places * 618_033 % 1_000_003 / 1_000_003) * (1 - 2 * (places * 414_213 // 500_000 % 2))
