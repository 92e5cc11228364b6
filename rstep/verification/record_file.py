"""A record of R's run as a file of JSON. docs/record.md defines the form."""

import json
import math
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from rstep.errors import RStepError, quoted
from rstep.verification.run import Record, ROutput
from rstep.verification.selections import Selection
from rstep.verification.values.sketch import Sketch, sketch_of
from rstep.verification.values.value import Cells, Value

SUFFIX = ".ref"
_FORMAT, _VERSION = "rstep record", 1
_MOST_CELLS, _ALWAYS_WHOLE = 25_000, 20


def is_record(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def record_text(record: Record) -> str:
    """Return a record as JSON, with a line for each statement, value and vector, so that a diff can be read."""
    values = [*(value for one in record.statements for value in one.values.values()), *record.files.values()]
    writer = _Writer([cells for value in values for cells in _cells_in(value)])
    head = {"format": _FORMAT, "version": _VERSION} | {
        name: getattr(record, name) for name in ("script", "digest", "r_version", "notes")
    }
    statements = list(map(writer.statement, record.statements))
    files = [{"path": path, "value": writer.value(value)} for path, value in record.files.items()]
    lines = [f"{_json(name)}: {_json(value)}" for name, value in head.items()]
    for name, entries in (
        ("statements", map(_json, statements)),
        ("files", map(_json, files)),
        ("values", writer.values),
        ("vectors", writer.vectors),
    ):
        lines.append(f'"{name}": [\n' + ",\n".join(entries) + "\n]")
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def _cells_in(value: Value) -> Iterator[Cells]:
    yield from (cells for cells in (value.cells, value.levels, *value.labels) if cells is not None)
    for part in value.parts:
        yield from _cells_in(part)


class _Writer:
    """The writer of values and vectors. It keeps the shortest vectors whole, and writes equal ones once."""

    def __init__(self, vectors: list[Cells]) -> None:
        lengths = np.sort([len(cells) for cells in {id(cells): cells for cells in vectors}.values()])
        self.longest = max(_ALWAYS_WHOLE, min(lengths[np.cumsum(lengths) > _MOST_CELLS], default=math.inf) - 1)
        self.values: dict[str, int] = {}
        self.vectors: dict[str, int] = {}
        self._numbers: dict[int, int] = {}  # By the identity of the cells

    def statement(self, one: ROutput) -> dict[str, Any]:
        written = {field.name: getattr(one, field.name) for field in fields(one) if field.name != "parts"}
        written["values"] = {name: self.value(value) for name, value in one.values.items()}
        written |= {"selections": list(map(vars, one.selections)), "printed": one.text}
        return {name: entry for name, entry in written.items() if entry}

    def value(self, value: Value) -> int:
        last = len(value.labels) - 1
        labels = [self._vector(x, is_needed=bool(value.parts) and i == last) for i, x in enumerate(value.labels)]
        written = vars(value) | {"labels": labels, "parts": list(map(self.value, value.parts))}
        written |= {"cells": self._vector(value.cells), "levels": self._vector(value.levels)}
        text = _json({name: entry for name, entry in written.items() if entry or entry == 0})
        return self.values.setdefault(text, len(self.values))

    def _vector(self, cells: Cells | None, is_needed: bool = False) -> int | None:
        if cells is None:
            return None
        if id(cells) not in self._numbers:
            if isinstance(cells, np.ndarray) and (is_needed or len(cells) <= self.longest):
                written = _plain(cells)
            else:
                sketch = sketch_of(cells) if isinstance(cells, np.ndarray) else cells
                written = {"sketch": vars(sketch) | {"first": _plain(sketch.first)}}
            self._numbers[id(cells)] = self.vectors.setdefault(_json(written), len(self.vectors))
        return self._numbers[id(cells)]


def _plain(cells: np.ndarray) -> dict[str, Any]:
    return {"text": cells.tolist()} if cells.dtype == object else {"numbers": list(map(_number, cells.tolist()))}


def _number(x: float) -> float | str | None:
    if not math.isfinite(x):
        return {math.inf: "Inf", -math.inf: "-Inf"}.get(x)
    return int(x) if x.is_integer() and abs(x) < 1e15 else x


def read_record(path: Path) -> Record:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise RStepError(f"cannot open file {quoted([path])}: {error.strerror}") from None
    try:
        stored = json.loads(content)
        version = stored["version"] if stored["format"] == _FORMAT else 0
        record = _record(stored) if version == _VERSION else None
        is_later = record is None and version > _VERSION
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        record, is_later = None, False
    if is_later:
        raise RStepError(f"a later rstep wrote {quoted([path])}, in version {version} of the form: upgrade rstep")
    if record is None:
        raise RStepError(f"{quoted([path])} is damaged, or is no record: make it again with rstep record")
    return record


def _record(stored: dict[str, Any]) -> Record:
    vectors = list(map(_cells, stored["vectors"]))

    values: list[Value] = []
    for entry in stored["values"]:  # The parts of a value stand before it.
        numbers = [entry.get("cells"), entry.get("levels"), *entry.get("labels", ())]
        cells, levels, *labels = (None if number is None else vectors[number] for number in numbers)
        shape, titles = tuple(entry.get("shape", ())), tuple(entry.get("titles", ()))
        parts = tuple(values[number] for number in entry.get("parts", ()))
        values.append(
            Value(entry["kind"], entry.get("r_class", ""), shape, cells, tuple(labels), levels, parts, titles)
        )

    def statement(entry: dict[str, Any]) -> ROutput:
        entry["parts"] = [entry.pop("printed", "")]
        entry["values"] = {name: values[number] for name, number in entry.get("values", {}).items()}
        entry["selections"] = [Selection(**each) for each in entry.get("selections", ())]
        return ROutput(**entry)

    statements = list(map(statement, stored["statements"]))
    files = {file["path"]: values[file["value"]] for file in stored["files"]}
    return Record(stored["script"], stored["digest"], stored["r_version"], statements, files, stored["notes"])


def _cells(entry: dict[str, Any]) -> Cells:
    if "sketch" in entry:
        return Sketch(**entry["sketch"] | {"first": _cells(entry["sketch"]["first"])})
    return np.array(entry["text"], object) if "text" in entry else np.array(entry["numbers"], object).astype(float)
