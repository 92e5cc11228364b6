"""Dividing rows into folds: at random, by strata, in whole groups, repeatedly, or by a scikit-learn splitter."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.arguments import truncated, whole_number
from rstep.design.folds import fold_numbers, splits
from rstep.errors import DataError, RStepError, did_you_mean, quoted
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.random import sample
from rstep.resampling.engine import Resample
from rstep.vectors.frames import check_aligned

_NAMES = ("K", "foldid")
_MOST_CLASSES = 10  # Numbers with more values than this are stratified by their quartiles.


class RowsInUse(NamedTuple):
    """The rows to divide into folds, with what may stratify, weigh or group them."""

    data: pd.DataFrame
    outcome: Floats
    weights: Floats | None
    groups: Positions | None = None  # Those of a mixed model

    def column(self, argument: str, given: Any) -> pd.Series:
        """Return the values of a column's name, or of an array with one for each row."""
        if isinstance(given, str):
            if given not in self.data:
                advice = did_you_mean(given, map(str, self.data.columns))
                raise RStepError(f"'{argument}' names {quoted([given])}, which is not a column of the data.{advice}")
            given = self.data[given]
        if np.shape(given) != (len(self.data),):
            raise RStepError(f"'{argument}' must be a column's name, or a value for each of the {len(self.data)} rows")
        if isinstance(given, pd.Series):
            check_aligned(given.index, self.data.index, argument)
        if (values := pd.Series(given)).isna().any():
            raise DataError(f"'{argument}' has missing values: fill them, or drop those rows before fitting")
        return values


@dataclass(frozen=True, eq=False)
class Folding:
    """The arguments of `cv_select` that say how rows are divided."""

    K: int | None
    foldid: Any
    repeats: int
    strata: Any
    groups: Any
    splitter: Any

    def folds(self, rows: RowsInUse) -> tuple[Positions | None, list[Resample]]:
        """Return each row's fold, unless a splitter divides them, and the folds with the rows that score them."""
        repeats, strata = whole_number("repeats", self.repeats, 1), self._strata(rows)
        groups = rows.groups if self.groups is None else pd.factorize(rows.column("groups", self.groups), sort=True)[0]
        if self.splitter is not None:
            numbers, folds = None, self._split(rows, strata, groups)
        else:
            drawn = [self._numbers(rows.data.index, strata, groups) for _ in range(repeats)]
            numbers = drawn[0] if repeats == 1 else np.array(drawn)
            folds = [
                Resample(f"Fold{number}.Rep{repeat}" if repeats > 1 else f"Fold{number}", *pair)
                for repeat, fold in enumerate(drawn, 1)
                for number, pair in enumerate(splits(fold), 1)
            ]
        for whole, owner in ((rows.groups, " of the mixed model"), (groups, "")):
            if whole is not None and any(np.isin(whole[fold.held_out], whole[fold.training]).any() for fold in folds):
                given = "groups" if self.splitter is None else "splitter"
                if self.foldid is not None:
                    given = "foldid"
                raise RStepError(
                    f"'{given}' divides a group{owner} among folds, which would make the error too low: give all rows "
                    "of a group one fold"
                )
        if rows.weights is not None:
            folds = [fold._replace(held_out=fold.held_out[rows.weights[fold.held_out] > 0]) for fold in folds]
            if not all(len(fold.held_out) for fold in folds):
                raise DataError("a fold has only rows of zero weight: drop those rows before fitting")
        return numbers, folds

    def _strata(self, rows: RowsInUse) -> Positions | None:
        if self.strata is None or self.strata is False:
            return None
        values = rows.column("strata", rows.outcome if self.strata is True else self.strata)
        if values.dtype.kind in "iuf" and values.nunique() > _MOST_CLASSES:
            return np.searchsorted(values.quantile([0.25, 0.5, 0.75]), values)
        return pd.factorize(values, sort=True)[0]

    def _numbers(self, index: pd.Index, strata: Positions | None, groups: Positions | None) -> Positions:
        if self.foldid is not None:
            if hasattr(self.foldid, "get_n_splits"):
                raise RStepError("'foldid' takes each row's fold: give a splitter as splitter=")
            if self.repeats != 1 or strata is not None:
                raise RStepError("'foldid' leaves no place for 'repeats' or 'strata': give only one of them")
            fold = fold_numbers(index, 0, self.foldid, _NAMES)
            if self.K not in (None, fold.max()):
                raise RStepError(f"K={self.K}, but 'foldid' has {fold.max()} folds: give only one of them")
            return fold
        if groups is not None:
            if strata is not None:
                raise RStepError("for 'strata' with groups, give scikit-learn's StratifiedGroupKFold as the splitter")
            units = pd.RangeIndex(groups.max() + 1)
            return fold_numbers(units, min(10, len(units)) if self.K is None else self.K, None, _NAMES)[groups]
        count = 10 if self.K is None else self.K
        if strata is None:
            return fold_numbers(index, count, None, _NAMES)
        # The rows of each stratum are shuffled, and dealt to the folds in turn.
        places = np.argsort(np.lexsort((np.asarray(sample(len(index))), strata)))
        return places % truncated("K", count, 2, len(index)) + 1

    def _split(self, rows: RowsInUse, strata: Positions | None, groups: Positions | None) -> list[Resample]:
        if self.K is not None or self.foldid is not None or self.repeats != 1:
            raise RStepError("'splitter' leaves no place for 'K', 'foldid' or 'repeats': give only one of them")
        if not hasattr(self.splitter, "get_n_splits"):
            raise RStepError("'splitter' must be one of scikit-learn's, such as KFold(5, shuffle=True)")
        pairs = self.splitter.split(rows.data, rows.outcome if strata is None else strata, groups)
        folds = [Resample(f"Split{number}", *map(np.asarray, pair)) for number, pair in enumerate(pairs, 1)]
        if len(folds) < 2 or not all(len(f.held_out) and not np.isin(f.held_out, f.training).any() for f in folds):
            raise RStepError("'splitter' must give at least two splits, each holding out rows that it does not fit")
        return folds
