"""The jobs of everyday.R, timed in R and as `rstep port` translates them."""

import contextlib
import io
import os
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

from measure import rscript

from rstep.command import main

DATA, *_PARAGRAPHS = Path(__file__).with_name("everyday.R").read_text().split("\n\n")
JOBS = {paragraph.partition("\n")[0].removeprefix("# "): paragraph for paragraph in _PARAGRAPHS}
REPEATS, MARK = 3, "# timed"


def in_r(setup: str, timed: str) -> float:
    Path("timed.R").write_text(
        f"cat('\\n', min(sapply(1:{REPEATS}, function(again) eval(envir = globalenv(), quote({{\n{setup}\n"
        f"started <- Sys.time()\n{timed}\nas.numeric(Sys.time() - started, units = 'secs')}})))))"
    )
    return float(subprocess.run([rscript(), "timed.R"], capture_output=True, text=True, check=True).stdout.split()[-1])


def in_python(setup: str, timed: str) -> float:
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < 5:
        exec(setup, scope := {"__name__": "__main__"})
        started = time.perf_counter()
        exec(timed, scope)
        times.append(time.perf_counter() - started)
    return min(times)


def seconds(name: str, rows: int, checks: bool) -> tuple[float, float]:
    """Return R's time and the port's. If it `checks`, the port must first be shown to do what R does."""
    script, os.environ["RSCRIPT"] = f"n <- {rows}\n{DATA}\n{JOBS[name]}\n", rscript()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), warnings.catch_warnings(action="ignore"):
        Path("job.R").write_text(script)
        with contextlib.redirect_stdout(io.StringIO()) as report, contextlib.redirect_stderr(io.StringIO()):
            status = main(["port", "job.R", *(["--check"] if checks else [])])
            ours = None if status else in_python(*Path("job.py").read_text().split(MARK))
        if ours is None:
            raise SystemExit(f"{name}: the port does not do what R does\n{report.getvalue()}")
        return in_r(*script.split(MARK)), ours
