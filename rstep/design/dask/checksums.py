"""Noticing that a Dask frame has changed. Nothing here depends on the order of the rows, or on where they are cut."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from rstep.errors import DataError, quoted

ColumnNames = tuple[str, ...]
_SAMPLE_SIZE = 1 << 14
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def changed(how: str) -> DataError:
    return DataError(
        f"the Dask frame {how}. It is read several times, so it must not change: save it with to_parquet, and fit "
        "to that"
    )


def hashes(partition: pd.DataFrame) -> dict[ColumnNames, np.ndarray]:
    """Return the rows' hashes in each column, and in all the columns together."""
    found: dict[ColumnNames, np.ndarray] = {}
    joint = np.zeros(len(partition), np.uint64)
    for name, column in partition.items():
        hashable = column.astype(str) if infer_dtype(column) == "mixed" else column  # Such as a matrix's rows
        found[name,] = pd.util.hash_pandas_object(hashable, index=False).to_numpy()
        joint = (joint ^ (joint >> np.uint64(32))) * _MIXER + found[name,]
    return found | {tuple(partition.columns): pd.util.hash_array(joint)} if len(found) > 1 else found


def check_sums(known: dict[ColumnNames, int], found: dict[ColumnNames, int]) -> None:
    """Raise an error if a checksum differs from the known one, and add those that are new to `known`."""
    differing = [names for names, total in found.items() if (known.setdefault(names, total) - total) % 2**64]
    if differing:
        raise _other_values([names[0] for names in differing if len(names) == 1] or list(differing[0]))


def _other_values(names: list[str]) -> DataError:
    return changed(f"now has other values in {quoted(names)} than when it was first read")


@dataclass(frozen=True)
class RowSample:
    """The lowest hashes of whole rows. One partition can be checked against it, with no pass over the others."""

    columns: ColumnNames
    lowest: np.ndarray

    @classmethod
    def of(cls, columns: ColumnNames, row_hashes: np.ndarray) -> "RowSample":
        rising = pd.unique(np.sort(row_hashes))  # np.unique takes several times as long.
        return cls(columns, rising[:_SAMPLE_SIZE].copy())

    def __add__(self, other: "RowSample") -> "RowSample":
        return RowSample.of(self.columns, np.concatenate([self.lowest, other.lowest]))

    def check(self, partition: pd.DataFrame) -> None:
        rows = hashes(partition[list(self.columns)])[self.columns]
        covered = rows if len(self.lowest) < _SAMPLE_SIZE else rows[rows <= self.lowest[-1]]
        if not np.isin(covered, self.lowest).all():
            raise _other_values(list(self.columns))
