import pytest

import rstep


@pytest.fixture
def mtcars():
    return rstep.data("mtcars")
