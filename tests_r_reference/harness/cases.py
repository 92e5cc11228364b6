"""This module reads a script of cases, runs it in R, and stores what R printed. ../README.md gives the format."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from rstep.number_format import NA

ROOT = Path(__file__).parents[1]
SCRIPTS = sorted((ROOT / "scripts").glob("*.R"))


@dataclass(frozen=True)
class Printed:
    text: list
    warnings: list
    corrects_r: bool = False


@dataclass(frozen=True)
class Recording:
    versions: str
    digest: str
    data: dict
    cases: dict


def split_script(source):
    """Return a script's preamble, and each case's code by name."""
    preamble, *parts = re.split(r"^## (\S+)\n", source, flags=re.M)
    cases = dict(zip(parts[::2], parts[1::2], strict=True))
    if len(cases) != len(parts) // 2:
        raise ValueError("two cases have the same name")
    return preamble, cases


def digest(source):
    """Return a hash of all that R runs. Comments, and so the Python overrides, may change freely."""
    code = [re.sub(r"\s*# (py|warns|only R warns):.*", "", line) for line in source.splitlines()]
    kept = [line for line in code if line.strip() and not line.startswith("# ")]
    return hashlib.sha256("\n".join(kept).encode()).hexdigest()[:16]


def rscript():
    found = os.environ.get("RSCRIPT") or shutil.which("Rscript")
    if not found:
        raise SystemExit("R is needed for this: put Rscript on the PATH, or its path in RSCRIPT")
    return found


def run_in_r(source):
    preamble, cases = split_script(source)
    with tempfile.TemporaryDirectory() as folder:
        given, got = Path(folder, "cases.json"), Path(folder, "results.json")
        given.write_text(json.dumps({"preamble": preamble, "cases": cases}), encoding="utf-8")
        environment = {**os.environ, "LANG": "C.UTF-8", "OPENBLAS_NUM_THREADS": "1"}
        subprocess.run([rscript(), ROOT / "harness" / "run_cases.R", given, got], check=True, env=environment, cwd=ROOT)
        found = json.loads(got.read_text(encoding="utf-8"))
    printed = {name: Printed(**result) for name, result in found["results"].items()}
    return Recording(", ".join(found["versions"]), digest(source), found["data"] or {}, printed)


def _paths(script):
    return ROOT / "outputs" / f"{script.stem}.Rout", ROOT / "outputs" / f"{script.stem}.data.json"


def store(script, recording):
    lines = [f"# {recording.versions}", f"# script {recording.digest}"]
    for name, printed in recording.cases.items():
        lines += [f"## {name}", *(f"#! {warning}" for warning in printed.warnings), *printed.text]
    text_path, data_path = _paths(script)
    text_path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    entries = (f"{json.dumps(k)}:{json.dumps(v, separators=(',', ':'))}" for k, v in recording.data.items())
    data_path.write_text("{\n" + ",\n".join(entries) + "\n}\n", encoding="utf-8")


def load(script):
    text_path, data_path = _paths(script)
    header, bodies = split_script(text_path.read_text(encoding="utf-8"))
    versions, stamp = header.splitlines()
    cases = {}
    for name, body in bodies.items():
        lines = body.split("\n")[:-1]
        warnings = [line[3:] for line in lines if line.startswith("#! ")]
        cases[name] = Printed(lines[len(warnings) :], warnings)
    return Recording(versions[2:], stamp.split()[-1], json.loads(data_path.read_text(encoding="utf-8")), cases)


def to_python(exported):
    """Return an exported R frame, matrix or vector as a Python user would have it."""
    if "frame" in exported:
        rows = exported["rows"]
        index = rows if rows and isinstance(rows[0], str) else np.array(rows, dtype=int) - 1
        return pd.DataFrame({name: _vector(column) for name, column in exported["frame"].items()}, index=index)
    values = _vector(exported)
    if len(exported["dim"]) == 2:
        matrix = np.reshape(values, exported["dim"], order="F")
        return pd.DataFrame(matrix, columns=exported["columns"]) if exported["columns"] else matrix
    return np.asarray(values).item() if len(values) == 1 else values


def _vector(exported):
    values, kind = exported["values"], exported["kind"]
    if kind in ("factor", "ordered"):
        return pd.Categorical(values, exported["levels"], ordered=kind == "ordered")
    if kind == "double":
        return np.array([NA if value is None else float(value) for value in values])
    if None in values and kind != "character":
        return pd.array(values, dtype="Int64" if kind == "integer" else "boolean")
    return np.array(values, dtype=object if kind == "character" else None)
