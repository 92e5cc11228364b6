"""pls's segments, and the cross-validation of a regression on components."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, one_of, whole_number
from rstep.errors import DataWarning, RStepError, warn
from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.random import sample
from rstep.pls.components import Components
from rstep.pls.slices import size_labels, sliced
from rstep.printing.results import Matrix, NamedList, NamedVector
from rstep.resampling.engine import Resample, run_resamples


def segments_of(count: int, segments: Any, type: str, length: Any) -> tuple[list[Positions], str]:
    """Return the held-out rows of each segment, and the words for how they were made."""
    if np.iterable(segments) and not isinstance(segments, str):
        return _given_segments(count, segments), "user supplied"
    type = one_of("segment_type", type, ("random", "consecutive", "interleaved"))
    if length is None:
        number = whole_number("segments", segments, 2, count)
    else:
        number = -(-count // whole_number("length_seg", length, 1, count - 1))
        if count % length:
            warn("Required segment length does not divide the number of rows, so some are shorter", DataWarning)
    if type == "consecutive":
        parts = np.array_split(np.arange(count), number)
    else:
        order = np.asarray(sample(count)) - 1 if type == "random" else np.arange(count)
        parts = [order[first::number] for first in range(number)]
    return parts, "leave-one-out" if number == count else type


def _given_segments(count: int, segments: Any) -> list[Positions]:
    parts = [np.array(as_list(part)) for part in (segments.values() if isinstance(segments, Mapping) else segments)]
    are_numbers = len(parts) > 1 and all(part.ndim == 1 and part.dtype.kind in "iuf" for part in parts)
    if not (are_numbers and np.array_equal(np.sort(np.concatenate(parts)), np.arange(1, count + 1))):
        raise RStepError(
            f"'segments' must be a number, or two or more lists that hold each row number from 1 to {count} once"
        )
    return [part.astype(np.intp) - 1 for part in parts]


def cross_validated(
    fit: Callable[[Floats, Floats], Components],
    x: Floats,
    y: Floats,
    segments: list[Positions],
    index: pd.Index,
    response: str,
) -> NamedList:
    """Return the parts of R's `validation`. The adjustment is that of Mevik and Cederkvist (2004)."""
    count, everything = len(y), np.arange(len(y))

    def judged(_: Positions, held_out: Positions) -> tuple[Floats, Floats]:
        training = np.delete(everything, held_out)
        predictions = fit(x[training], y[training]).predictions(x)
        return predictions[held_out], np.mean((predictions - y[:, None]) ** 2, axis=0) * len(held_out) / count

    # Leaving one out would otherwise hold the training rows of all segments at once.
    resamples = [Resample(f"Segment {number}", everything[:0], rows) for number, rows in enumerate(segments, 1)]
    held, adjustments = zip(*(value for _, value in run_resamples(judged, resamples, strict=True).done), strict=True)
    predicted = np.concatenate(held)[np.argsort(np.concatenate(segments))]
    labels = size_labels(range(1, predicted.shape[1] + 1))
    return NamedList(
        {
            "method": "CV",
            "pred": sliced(predicted, index, response, labels),
            "coefficients": None,
            "gammas": None,
            "PRESS0": NamedVector([y.var(ddof=1) * count**2 / (count - 1)], [response]),
            "PRESS": Matrix([np.sum((predicted - y[:, None]) ** 2, axis=0)], [response], labels),
            "adj": Matrix([np.sum(adjustments, axis=0)], [response], labels),
            "segments": {f"V{number}": rows + 1 for number, rows in enumerate(segments, 1)},
            "ncomp": len(labels),
        }
    )
