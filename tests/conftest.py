import pytest

import rstep


@pytest.fixture
def mtcars():
    return rstep.data("mtcars")


@pytest.fixture(autouse=True)
def default_options():
    earlier = rstep.options()
    yield
    rstep.options(earlier)
