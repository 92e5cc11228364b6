"""This module records what R did with each statement of a program."""

import hashlib
import subprocess
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from rstep.verification import running
from rstep.verification.running.messages import decoded, value_of
from rstep.verification.running.r_script import find_rscript

DRIVER, R_PARTS = Path(__file__).with_name("driver.R"), Path(running.__file__).parent
STORE = Path(__file__).parent.parent / "outputs" / "programs.zip"


@dataclass(frozen=True)
class Step:
    code: str
    printed: str
    random_state: str
    values: dict  # Of the variables that it changed
    types: dict  # R's `typeof` for each of those, or for each of its columns
    removed: list


def steps_of(record):
    return [
        Step(
            step["code"][0],
            step["printed"][0],
            step["random_state"][0],
            {name: value_of(one, None, lambda cells: cells) for name, one in dict(step["values"]).items()},
            dict(step["types"]),
            [] if step["removed"] is None else list(step["removed"]),
        )
        for step in decoded(record)["steps"]
    ]


def records_of(programs, cache):
    """Return R's record of each program. One process runs all those that the folder `cache` does not have yet."""
    drivers = b"".join(file.read_bytes() for file in (DRIVER, R_PARTS / "messages.R", R_PARTS / "values.R"))
    files = [cache / f"{hashlib.sha256(drivers + program.encode()).hexdigest()[:24]}.record" for program in programs]
    if new := {file: program for file, program in zip(files, programs, strict=True) if not file.exists()}:
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            for file, program in new.items():
                Path(folder, file.stem).write_text(program)
            subprocess.run([find_rscript(), DRIVER, R_PARTS, folder], check=True)
            for file in new:
                Path(folder, file.name).replace(file)
    return [file.read_bytes() for file in files]


def store(records):
    with zipfile.ZipFile(STORE, "w") as archive:
        for name, record in records.items():
            archive.writestr(zipfile.ZipInfo(name), record, zipfile.ZIP_DEFLATED)


def stored():
    with zipfile.ZipFile(STORE) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
