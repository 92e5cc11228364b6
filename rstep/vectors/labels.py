"""Indexes of text labels, which pandas takes longer to make than a small model takes to solve."""

from collections.abc import Iterable
from functools import lru_cache

import pandas as pd

_MOST_LABELS_KEPT = 200


def label_index(labels: Iterable[str], dtype: type | None = None) -> pd.Index:
    """Return what `pd.Index(labels, dtype)` gives. Each caller gets a copy of its own."""
    listed = tuple(labels)
    return _kept(listed, dtype).copy(deep=True) if len(listed) <= _MOST_LABELS_KEPT else _made(listed, dtype)


def _made(labels: tuple[str, ...], dtype: type | None) -> pd.Index:
    return pd.Index(list(labels), dtype=dtype)


_kept = lru_cache(maxsize=256)(_made)
