"""Timing one calculation, in R or in a fresh Python process. Memory is read from Linux's /proc."""

import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path
from typing import NamedTuple


class Timing(NamedTuple):
    answer: float
    seconds: float  # Warm
    first: float  # In a fresh process, with the import of rstep
    megabytes: float  # The most that the first call added to the process


def rscript() -> str:
    if not (found := os.environ.get("RSCRIPT") or shutil.which("Rscript")):
        raise SystemExit("R is needed for this: put Rscript on the PATH, or its path in RSCRIPT")
    return found


def whole_process(*command: str) -> float:
    """The best of five, with nothing that Numba has compiled at hand."""
    with tempfile.TemporaryDirectory() as empty:
        environment = {**os.environ, "NUMBA_CACHE_DIR": empty}
        run = partial(subprocess.run, command, env=environment, capture_output=True, check=True)
        return min(timeit.repeat(run, number=1, repeat=5))


def in_r(frame, code: str, repeats: int) -> tuple[float, float]:
    """The answer, and the seconds."""
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(Path(folder, "d.csv"), index=False)
        script = (
            "suppressMessages({library(leaps); library(bestglm); library(glmnet); loadNamespace('MuMIn'); "
            f"if (grepl('caret::', {json.dumps(code)})) library(caret); "
            "loadNamespace('survival'); loadNamespace('lme4')}) -> loaded; d <- read.csv('d.csv'); "
            f"s <- system.time(for (i in 1:{repeats}) v <- suppressMessages({code})); "
            f"cat(sprintf('%.15g', v), s[3] / {repeats})"
        )
        answer, seconds = subprocess.check_output([rscript(), "-e", script], text=True, cwd=folder).split()
    return float(answer), float(seconds)


def in_python(frame, code: str, repeats: int = 5, compiling: bool = False, source: str | None = None) -> Timing:
    """`source` is a folder with another release of rstep."""
    with tempfile.TemporaryDirectory() as folder:
        frame.to_pickle(path := Path(folder, "d.pickle"))
        environment = {**os.environ, **({"NUMBA_CACHE_DIR": folder} if compiling else {})}
        environment |= {"PYTHONPATH": source} if source else {}
        command = [sys.executable, __file__, path, code, str(repeats)]
        finished = subprocess.run(command, env=environment, capture_output=True, text=True)
    if finished.returncode:
        raise SystemExit(finished.stderr)
    return Timing(*json.loads(finished.stdout))


def megabytes(field: str) -> float:
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def _seconds(code: str, scope: dict) -> tuple[float, float]:
    start = time.perf_counter()
    answer = eval(code, scope)
    return time.perf_counter() - start, answer


def _main(path: str, code: str, repeats: str) -> None:
    with open(path, "rb") as file:
        scope = {"d": pickle.load(file)}
    start = time.perf_counter()
    exec("import numpy as np\nfrom rstep import *", scope)
    importing = time.perf_counter() - start
    Path("/proc/self/clear_refs").write_text("5")  # Resets the high-water mark.
    before = megabytes("VmRSS")
    first, answer = _seconds(code, scope)
    added = megabytes("VmHWM") - before
    warm = min((_seconds(code, scope)[0] for _ in range(int(repeats))), default=first)
    print(json.dumps([float(answer), warm, importing + first, added]))


if __name__ == "__main__":
    _main(*sys.argv[1:])
