import pytest

import rstep
from rstep.numerics import compiled


@pytest.fixture
def mtcars():
    return rstep.data("mtcars")


@pytest.fixture(autouse=True)
def default_options():
    earlier = rstep.options()
    yield
    rstep.options(earlier)


@pytest.fixture(autouse=True)
def compiled_kernels(monkeypatch):
    """The two forms round differently, so the change from one to the other must not fall within some test."""
    monkeypatch.setattr(compiled, "_steps_left", -1)
