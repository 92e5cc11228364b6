"""What lets each test run alone, in any order, and as part of a sample."""

import gc
import math
import os
import signal
import sys
import zlib

import pytest

import rstep
from rstep.numerics import compiled


def pytest_configure():
    os.environ["MPLBACKEND"] = "Agg"  # A machine with a screen would open windows.
    # A shell starts a job in the background with Ctrl-C ignored, and some tests press it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Each process that a test starts would compile rstep again.
    gc.set_threshold(50_000)  # At Python's 700, a twentieth of the time goes on searching for cycles.


def pytest_addoption(parser):
    parser.addoption("--one-in", type=int, default=1, metavar="N", help="run a fixed sample of about one test in N")


def pytest_collection_modifyitems(config, items):
    """A test's own name decides whether it is in the sample, so adding a test brings in no other."""
    kept, dropped = [], []
    for item in items:
        (dropped if zlib.crc32(item.nodeid.encode()) % config.getoption("--one-in") else kept).append(item)
    config.hook.pytest_deselected(items=dropped)
    items[:] = kept


def pytest_collection_finish():
    gc.freeze()  # The libraries and the tests last to the end, so no search for cycles need visit them.


@pytest.fixture(autouse=True, scope="session")
def compiled_kernels():
    """The two forms round differently, so the change from one to the other must not fall within some test."""
    compiled.count_steps(math.inf)


@pytest.fixture(autouse=True)
def default_options_and_seed():
    earlier = rstep.options()
    # No test gives this seed itself, so none passes because of it when seeding is broken.
    rstep.set_seed(918273, sample_kind="Rejection")
    yield
    rstep.options(earlier)


@pytest.fixture(autouse=True)
def no_figures_left():
    """A figure left open would be drawn on by a later test, and pyplot warns once there are twenty."""
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    if devices := sys.modules.get("rstep.base.graphics.devices"):
        devices.session.reset()


@pytest.fixture
def mtcars():
    return rstep.data("mtcars")
