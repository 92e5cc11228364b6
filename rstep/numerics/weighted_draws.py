"""Uniform numbers to draws with unequal probabilities, arranged as R arranges them so that seeded draws agree."""

import numpy as np
from numpy.typing import NDArray

_ALIASED_ABOVE = 200  # Elements whose probability is not negligible


def needs_aliases(shares: NDArray[np.float64]) -> bool:
    """Tell whether R samples with replacement by Walker's alias method, as it does among many likely elements."""
    return int(np.count_nonzero(len(shares) * shares > 0.1)) > _ALIASED_ABOVE


def with_replacement(shares: NDArray[np.float64], uniforms: NDArray[np.float64]) -> NDArray[np.int64]:
    order = _falling_order(shares)
    return order[np.searchsorted(np.cumsum(shares[order])[:-1], uniforms)]


def without_replacement(shares: NDArray[np.float64], uniforms: NDArray[np.float64]) -> NDArray[np.int64]:
    order = _falling_order(shares)
    left, mass, drawn = shares[order], 1.0, []
    for uniform in uniforms:
        place = np.searchsorted(np.cumsum(left[:-1]), mass * uniform)
        drawn.append(order[place])
        mass -= left[place]
        left, order = np.delete(left, place), np.delete(order, place)
    return np.array(drawn, np.int64)


def _falling_order(shares: NDArray[np.float64]) -> NDArray[np.int64]:
    """Return the positions by falling share, with ties as a heapsort leaves them."""
    if len(np.unique(shares)) == len(shares):
        return np.argsort(-shares)
    keys, heap = shares.tolist(), list(range(len(shares)))

    def sink(parent: int, end: int) -> None:
        item = heap[parent]
        while (child := 2 * parent + 1) < end:
            if child + 1 < end and keys[heap[child]] > keys[heap[child + 1]]:
                child += 1
            if keys[item] <= keys[heap[child]]:
                break
            heap[parent], parent = heap[child], child
        heap[parent] = item

    for parent in reversed(range(len(heap) // 2)):
        sink(parent, len(heap))
    for end in reversed(range(1, len(heap))):
        heap[0], heap[end] = heap[end], heap[0]
        sink(0, end)
    return np.array(heap, np.int64)


def by_aliases(
    shares: NDArray[np.float64], slots: NDArray[np.int64], uniforms: NDArray[np.float64]
) -> NDArray[np.int64]:
    """Draw by Walker's method, in which each element's slot is filled up from one element that has too much."""
    n = len(shares)
    scaled = n * shares
    queue = [*np.flatnonzero(scaled < 1).tolist(), *np.flatnonzero(scaled >= 1)[::-1].tolist()]
    kept, alias, donor = scaled.tolist(), np.arange(n), int(np.count_nonzero(scaled < 1))
    for short in queue[:-1] if donor else []:
        if donor == n:
            break
        alias[short] = queue[donor]
        kept[queue[donor]] += kept[short] - 1
        donor += kept[queue[donor]] < 1
    return np.where(uniforms < np.array(kept)[slots], slots, alias[slots])
