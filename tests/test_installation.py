"""What is loaded and compiled, and when."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import rstep

SEARCH = "from rstep import *; print(summary(regsubsets('mpg ~ .', data('mtcars'))).rss)"


def run(code, folder=None, **environment):
    command, settings = [sys.executable, "-c", code], {**os.environ, **environment}
    return subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True, check=True).stdout


def test_heavy_libraries_load_only_when_they_are_used():
    loaded = run("import sys; from rstep import *; step(lm('mpg ~ .', data('mtcars')), trace=0); print(*sys.modules)")
    assert "rstep" in loaded.split()
    assert not {"statsmodels", "numba", "matplotlib", "sklearn", "dask", "patsy", "rdata"} & set(loaded.split())


def test_a_second_process_compiles_nothing():
    expected = run(SEARCH)
    report = run(SEARCH, NUMBA_DEBUG_CACHE="1")
    assert "data loaded" in report and "saved" not in report and report.endswith(expected)


def test_it_works_where_no_cache_can_be_written(tmp_path):
    """Files stand where the caches' folders would go, as permissions would not stop an administrator."""
    shutil.copytree(Path(rstep.__file__).parent, tmp_path / "rstep", ignore=shutil.ignore_patterns("__pycache__"))
    for package in (tmp_path / "rstep").rglob("__init__.py"):
        (blocked := package.with_name("__pycache__")).touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert run(f"{SEARCH}; import rstep; print(rstep.__file__)", tmp_path, **homes).splitlines() == [
        *run(SEARCH).splitlines(),
        str(tmp_path / "rstep" / "__init__.py"),
    ]
    assert not list(tmp_path.rglob("*.nbi"))
