"""Reading and making pandas objects by way of their storage, as its constructors cost more than a small fit's sums.

Only this module uses pandas' private names. If they fail a trial, each function takes the public way to its result.
"""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

_FEW = 50
_NUMERIC = (np.dtype(float), np.dtype(np.int64), np.dtype(bool))


def stored_column(frame: pd.DataFrame, place: int) -> Any:
    """Return the array of the column at this place, for reading only."""
    return frame._get_column_array(place) if is_direct else frame.iloc[:, place].values


def stored_values(series: pd.Series) -> Any:
    """Return NumPy's array, or else pandas', for reading only."""
    if is_direct and type(values := series._values) is np.ndarray:
        return values
    return series.values if isinstance(series.dtype, np.dtype) else series.array


def stored_matrix(frame: pd.DataFrame, types: Sequence[np.dtype]) -> np.ndarray | None:
    """Return the cells, for reading only, if there are some and all have the same one of these types."""
    if is_direct:
        blocks = frame._mgr.blocks
        if len(blocks) == 1 and type(cells := blocks[0].values) is np.ndarray and cells.size and cells.dtype in types:
            is_in_order = type(places := blocks[0].mgr_locs.indexer) is slice and places == slice(0, len(cells), 1)
            return cells.T if is_in_order else frame.to_numpy()
    found = {block.dtype for block in blocks} if is_direct else set(frame.dtypes.values)
    return frame.to_numpy() if len(found) == 1 and found.pop() in types and len(frame) else None


def place_of(frame: pd.DataFrame, name: str) -> int | None:
    """Return the place of the one column of this name. pandas would first make a hash table of the labels."""
    if len(columns := frame.columns) <= _FEW:
        names = listed(columns)
        return names.index(name) if names.count(name) == 1 else None
    return place if name in columns and isinstance(place := columns.get_loc(name), int) else None


def listed(index: pd.Index) -> list[Any]:
    """Return what `index.tolist()` does."""
    if is_direct and type(index) is pd.Index:
        if type(values := index._data) is np.ndarray:
            return values.tolist() if values.dtype == object else index.tolist()
        if type(values) is pd.arrays.ArrowStringArray and None not in (text := values._pa_array.to_pylist()):
            return text
    return index.tolist()


def new_index(labels: Any, name: Any = None) -> pd.Index:
    """Return an index of an array of objects, integers or pandas' text that nothing else holds."""
    return pd.Index._simple_new(labels, name) if is_direct else pd.Index(labels, labels.dtype, name=name)


def counting(count: int, name: Any = None) -> pd.RangeIndex:
    """Return the index that counts from 0."""
    return pd.RangeIndex._simple_new(range(count), name) if is_direct else pd.RangeIndex(count, name=name)


def renamed(index: pd.Index, name: Any) -> pd.Index:
    """Return the labels of an index of one level under another name."""
    if is_direct and type(index) is pd.Index:
        return pd.Index._simple_new(index._data, name, index._references)
    view = index.view()
    view.name = name
    return view


def labels_taken(index: pd.Index, places: np.ndarray) -> pd.Index:
    """Return the labels at places that count from 0 and lie inside."""
    if is_direct and type(index) is pd.Index and type(values := index._data) is np.ndarray:
        return new_index(values.take(places), index.name)
    if type(index) is pd.RangeIndex:
        return new_index(places.astype(np.int64) * index.step + index.start, index.name)
    return index.take(places)


def new_series(array: Any, index: pd.Index, name: Any = None, kind: Any = pd.Series) -> Any:
    """Return a Series of an array and an index that nothing else holds. A subclass's `__init__` may be passed over."""
    if not (is_direct and type(array) is np.ndarray and array.dtype in _NUMERIC and array.shape == (len(index),)):
        return kind(array, index, object if array.dtype == object else None, name, copy=False)
    series = kind._from_mgr(_storage.SingleBlockManager(_block(array, len(array)), index), [index])
    object.__setattr__(series, "_name", name)
    return series


def new_matrix(cells: np.ndarray, rows: pd.Index, columns: pd.Index, kind: Any = pd.DataFrame) -> Any:
    """Return a frame of a matrix, in the way of `new_series`."""
    if not (is_direct and cells.dtype in _NUMERIC and cells.size and cells.shape == (len(rows), len(columns))):
        return kind(cells, rows, columns, copy=False)
    return _frame(kind, [_block(cells.T, cells.shape[1])], rows, columns)


def relabelled(
    frame: pd.DataFrame, index: pd.Index, columns: pd.Index, rows: np.ndarray | None = None, copy: bool = True
) -> pd.DataFrame:
    """Return a plain frame, without `attrs`, of all rows or of some that lie inside. Only all rows can be shared."""
    if not is_direct:
        part = pd.DataFrame(frame, copy=copy) if rows is None else pd.DataFrame(frame).take(rows)
        part.index, part.columns, part.attrs = index, columns, {}
        return part
    if rows is None and not copy:
        blocks = [block.copy(deep=False) for block in frame._mgr.blocks]
    else:
        blocks = [type(block)(_copied(block.values, rows), block.mgr_locs, 2) for block in frame._mgr.blocks]
    result = _frame(pd.DataFrame, blocks, index, columns)
    result._mgr._blknos, result._mgr._blklocs = frame._mgr.blknos.copy(), frame._mgr.blklocs.copy()
    return result


def pieces(frame: pd.DataFrame, spans: Iterable[slice], kind: type) -> Iterator[Any]:
    """Yield a frame of this class for each span of rows, numbered afresh. They share the values of this one."""
    for span in spans:
        index = counting(span.stop - span.start)
        if is_direct:
            blocks = [block.slice_block_rows(span) for block in frame._mgr.blocks]
            yield _frame(kind, blocks, index, frame.columns.view())
        else:
            yield kind(frame.iloc[span].set_axis(index))


def joined_if_alike(frames: Sequence[pd.DataFrame]) -> pd.DataFrame | None:
    """Return the frames one below another, if all have the same columns and types."""

    def layout(d: pd.DataFrame) -> tuple[Any, ...]:
        types = [(b.dtype, b.mgr_locs.as_array.tobytes()) for b in d._mgr.blocks] if is_direct else list(d.dtypes)
        return listed(d.columns), types

    first = layout(frames[0])
    if any(layout(d) != first for d in frames[1:]):
        return None
    if not is_direct:
        return pd.DataFrame(pd.concat(frames, ignore_index=True))
    blocks = []
    for place, block in enumerate(frames[0]._mgr.blocks):
        parts = [d._mgr.blocks[place].values for d in frames]
        if isinstance(block.values, np.ndarray):
            values = np.concatenate(parts, axis=1)
        else:
            values = block.values._concat_same_type(parts, **({"axis": 1} if block.values.ndim == 2 else {}))
        blocks.append(type(block)(values, block.mgr_locs, 2))
    return _frame(pd.DataFrame, blocks, counting(blocks[0].values.shape[-1]), frames[0].columns) if blocks else None


def _copied(values: Any, rows: np.ndarray | None) -> Any:
    """Copy some rows of a block, or all. They run along its last axis."""
    if type(values) is pd.Categorical:
        return values._from_backing_data(_copied(values._ndarray, rows))
    if rows is None:
        return values.copy()
    if values.ndim == 1:
        return values.take(rows)
    is_by_row = type(values) is np.ndarray and not values.flags.c_contiguous  # NumPy would first copy it all.
    return values.T.take(rows, axis=0).T if is_by_row else values.take(rows, axis=1)


def _block(array: np.ndarray, count: int) -> Any:
    return pd.core.internals.blocks.NumpyBlock(array, pd._libs.internals.BlockPlacement(slice(0, count)), array.ndim)


def _frame(kind: Any, blocks: list[Any], rows: pd.Index, columns: pd.Index) -> Any:
    axes = [columns, rows]
    return kind._from_mgr(_storage.BlockManager(tuple(blocks), axes, verify_integrity=False), axes)


def _passes_trial() -> bool:
    """Use each private name once, and ask pandas' public methods what came of it."""
    rows, text = np.array([1, 0]), pd.Index(["a", "b"], dtype="str")
    names, numbers = labels_taken(text, rows), renamed(new_index(rows), "row")
    frame = new_matrix(np.array([[1.0, 2.0], [3.0, 4.0]]), numbers, names)
    cells = stored_matrix(frame, _NUMERIC)
    part = relabelled(relabelled(frame, numbers, text), counting(2), text, rows)
    series = new_series(stored_column(part, 1), names, "x")
    found = [listed(names), cells is not None and cells.tolist(), stored_values(series).tolist(), series.name]
    found += [series["a"], part["a"].tolist(), _copied(pd.Categorical.from_codes(rows, text), rows).codes.tolist()]
    joined = joined_if_alike(list(pieces(part, [slice(1, 2), slice(0, 1)], pd.DataFrame)))
    found.append(joined is not None and joined["a"].tolist())
    return found == [["b", "a"], [[1, 2], [3, 4]], [4, 2], "x", 2, [3, 1], [0, 1], [1, 3]]


# Before pandas 3, a frame kept its columns' Series and did not copy on write.
if is_direct := pd.__version__.startswith("3."):
    try:
        with warnings.catch_warnings(action="error"):
            _storage = pd.core.internals.managers
            is_direct = _passes_trial()
    except Exception:
        is_direct = False
