"""Every public function and class has an example in its docstring, and the example prints what it shows."""

import doctest
import inspect
import re

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import rstep
from rstep import base
from rstep.base import dplyr

EXPORTS = {
    rstep: [*rstep.__all__, "BestSubsetSelector", "SelectionClassifier", "SelectionRegressor", "StepwiseSelector"],
    base: base.__all__,
    dplyr: dplyr.__all__,
}
PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module, names in EXPORTS.items()
    for name in names
    if callable(getattr(module, name))
}


@pytest.fixture
def scope(mtcars, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("Agg")
    rstep.set_seed(1)
    names = {name: getattr(rstep, name) for name in EXPORTS[rstep]}
    yield names | {"R": base, "dplyr": dplyr, "np": np, "pd": pd, "mtcars": mtcars}
    pyplot.close("all")


@pytest.mark.parametrize("name", PUBLIC)
def test_example_prints_what_it_shows(name, scope):
    test = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__ or "", scope, name, None, None)
    assert test.examples, f"{name} needs an example in its docstring"
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(test, out=report.append).failed, "".join(report)


@pytest.mark.parametrize("name", [name for name in rstep.__all__ if inspect.isfunction(getattr(rstep, name))])
def test_arguments_described_are_those_of_the_function(name):
    function = getattr(rstep, name)
    section = inspect.getdoc(function).partition("\nArgs:\n")[2].partition("\n\n")[0]
    assert re.findall(r"^    \**(\w+):", section, re.M) == list(inspect.signature(function).parameters)
