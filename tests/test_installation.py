"""What is loaded and compiled, and when."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rstep

SEARCH = (  # Large enough to be compiled
    "from rstep import *; set_seed(1); x = rnorm(3600).reshape(100, 36); "
    "print(summary(regsubsets(x[:, 1:], x[:, 0])).rss)"
)
KERNELS = (  # Two that are quick to compile, as any is outside a job. One calls the other.
    "import numpy; from rstep.subsets.search.deviance_kernels import _invert; "
    "x = numpy.diag([2.0, 4.0]); _invert(x); print(abs(x).sum())"
)
HEAVY = "statsmodels numba matplotlib sklearn dask patsy rdata formulaic narwhals wcwidth scipy.optimize"


def run(code, folder=None, **environment):
    command, settings = [sys.executable, "-c", code], {**os.environ, **environment}
    return subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True, check=True).stdout


def modules_after(code):
    return set(run(f"import sys\n{code}\nprint(*sys.modules)").splitlines()[-1].split())


def test_small_jobs_load_no_heavy_library():
    jobs = [
        "step(lm('mpg ~ wt + hp + factor(cyl)', m))",
        "summary(regsubsets('mpg ~ .', m))",
        "bestglm(m[['wt', 'hp', 'qsec', 'drat', 'vs']], binomial)",
        "cv_glmnet(m.iloc[:, 1:], m.mpg)",
        "ncvreg(m.iloc[:, 1:], m.mpg)",
    ]
    loaded = modules_after(f"from rstep import *; m = data('mtcars'); print({', '.join(jobs)})")
    assert "rstep" in loaded
    assert not {*HEAVY.split(), "rstep.base.stats.distributions", "rstep.verification.report"} & loaded


def test_importing_loads_no_reader_yet_lists_them():
    loaded = modules_after("import rstep; assert {*rstep.__all__} <= {*dir(rstep)}")
    assert not {"rstep.files", "rstep.port", "rstep.command", "rstep.base.dplyr"} & loaded


def test_a_command_loads_no_other():
    loaded = modules_after("from rstep.command import main; assert not main(['step', 'mpg ~ wt', 'mtcars'])")
    assert not {"rstep.port", "rstep.verification.text"} & loaded


def test_a_formula_loads_the_rest_of_base_only_if_it_must():
    fit = "from rstep import *; lm('mpg ~ log(wt) + factor(cyl) + I(hp^2){}', data('mtcars'))"
    assert "rstep.base.core.strings" not in modules_after(fit.format(""))
    assert "rstep.base.core.strings" in modules_after(fit.format(" + nchar(disp)"))


def test_what_loads_late_can_be_pickled_by_name():
    run(
        "from rstep import storing, printing\n"
        "early = set(storing.BY_NAME)\n"
        "import rstep.command.porting\n"
        "storing.store_subclasses(printing.reports.Reportable)\n"
        "assert set(storing.BY_NAME) - early <= set(storing.DEFERRED)"
    )


@pytest.mark.parametrize("name", ["Report", "Difference", "HypothesisTest", "Interval", "ScaledMatrix", "Unquoted"])
def test_a_pickle_finds_what_loads_late(name):
    assert rstep.restore(2, name).__name__ == name


def test_many_small_jobs_are_compiled():
    loop = "for _ in range(60): glmnet(m.iloc[:, 1:], m.mpg)"
    assert "numba" in modules_after(f"from rstep import *; m = data('mtcars')\n{loop}")


def test_it_says_once_that_it_compiles(tmp_path):
    code = f"import sys; sys.stderr = sys.stdout; {KERNELS}"
    assert run(code, NUMBA_CACHE_DIR=str(tmp_path)).count("rstep is compiling") == 1
    assert "compiling" not in run(code, NUMBA_CACHE_DIR=str(tmp_path))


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
    assert run(f"{KERNELS}; import rstep; print(rstep.__file__)", tmp_path, **homes).splitlines() == [
        "0.75",
        str(tmp_path / "rstep" / "__init__.py"),
    ]
    assert not list(tmp_path.rglob("*.nbi"))
