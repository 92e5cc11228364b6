"""This module runs a case in rstep, and compares all that it prints and warns of with R."""

import contextlib
import difflib
import io
import re
import warnings

import numpy as np
import pandas as pd

import rstep
from rstep import base
from rstep.printing.values import value_text
from tests_r_reference.harness.cases import Printed, to_python
from tests_r_reference.harness.translate import translate
from tests_r_reference.harness.value_descriptions import exactly


def show(value):
    """Print a value as R's top level does, so that Python's numbers and lists print as R's vectors."""
    print(value_text(value))


def num(x, tol=1e-8):
    print("~", tol, *np.asarray(x, dtype=float).ravel(order="F"))


def tabled(table, tol=1e-8):
    assert type(table) is pd.DataFrame
    for name, column in table.items():
        print(name)
        num(column, tol) if pd.api.types.is_numeric_dtype(column) else print(*column, sep="|")


def fails(call):
    try:
        call()
    except rstep.RStepError:
        print("error")
    else:
        print("no error")


def attempt(call):
    """Print what the call prints and returns, or else only that it failed."""
    try:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            if (result := call()) is not None:
                show(result)
    except rstep.RStepError as error:
        _note(error)
        print("error")
    else:
        print(printed.getvalue(), end="")


def or_null(call):
    try:
        return call()
    except rstep.RStepError as error:
        return _note(error)


def _note(error):
    warnings.warn(f"Error: {error}", rstep.RStepWarning, stacklevel=1)


def existing(fit):
    if fit is None:
        raise rstep.RStepError("the fit failed")
    return fit


_INFLUENCE = (rstep.hatvalues, rstep.cooks_distance, rstep.rstandard, rstep.rstudent, rstep.dffits, rstep.dfbetas)
_R_FUNCTIONS = {
    "tabled": tabled,
    "or_null": or_null,
    "existing": existing,
    "columns_of": lambda frame, names: frame[names],
    "print": show,
    "invisible": lambda value: None,
    "criteria": lambda s: [num(values) for values in (s.rsq, s.rss, s.adjr2, s.cp, s.bic)],
    "influence": lambda fit: [num(measure(fit)) for measure in _INFLUENCE],
    "path": lambda f: [num(part) for part in (f.lambda_, f.df, f.dev_ratio, f.nulldev, rstep.coef(f), f.npasses)],
    "curve": lambda cv: [num(part) for part in (cv.lambda_, cv.cvm, cv.cvsd, cv.nzero, [cv.lambda_min, cv.lambda_1se])],
    "na_exclude": "na.exclude",
    "log": np.log,
    "nrow": len,
    "names": lambda x: list(x.columns if isinstance(x, pd.DataFrame) else x.index),
    "colnames": lambda x: list(x.columns),
    "rownames": lambda x: list(x.index),
}


def run_in_python(code, data):
    scope = {name: getattr(rstep, name) for name in rstep.__all__}
    scope |= {
        "R": base,
        "np": np,
        "pd": pd,
        "show": show,
        "num": num,
        "fails": fails,
        "attempt": attempt,
        "exactly": exactly,
        **_R_FUNCTIONS,
    }
    scope |= {name: to_python(value) for name, value in data.items() if re.search(rf"\b{re.escape(name)}\b", code)}
    defaults = rstep.options()
    with (
        contextlib.redirect_stdout(io.StringIO()) as printed,
        contextlib.redirect_stderr(io.StringIO()),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        try:
            exec(translate(code), scope)
        finally:
            rstep.options(defaults)
    foreign = [warning for warning in caught if not issubclass(warning.category, rstep.RStepWarning)]
    if foreign:
        raise foreign[0].message
    corrects_r = any(warning.category is rstep.RDifferenceWarning for warning in caught)
    return Printed(printed.getvalue().split("\n")[:-1], [str(warning.message) for warning in caught], corrects_r)


def same_line(expected, actual):
    """Return whether two lines are equal as text, or as numbers if `num` printed them.

    The tolerance is relative to each number, or to a thousandth of the largest.
    """
    if not (expected.startswith("~ ") and actual.startswith("~ ")):
        return expected == actual
    tolerance, *want = (float(word.replace("NA", "nan")) for word in expected.split()[1:])
    got = [float(word.replace("NA", "nan")) for word in actual.split()[2:]]
    floor = tolerance * max([0, *(abs(x) for x in want if np.isfinite(x))]) / 1000
    return len(want) == len(got) and np.allclose(got, want, rtol=tolerance, atol=floor, equal_nan=True)


def aligned(want, got):
    """Return the lines of `got`, with R's spelling of each line of numbers that agrees."""
    numbers = iter([line for line in want if line.startswith("~ ")])
    counterparts = [next(numbers, "") if line.startswith("~ ") else line for line in got]
    return [other if same_line(other, line) else line for other, line in zip(counterparts, got, strict=True)]


def text_differences(expected, actual):
    got = aligned(expected.text, actual.text)
    return list(difflib.unified_diff(expected.text, got, "R", "rstep", lineterm="", n=2))


def gist(message):
    """Return a warning's first three words. rstep's warnings start as R's do, and go on to name a remedy."""
    return " ".join(
        re.sub(r"[^\w/]+", " ", re.sub(r"= \S+", "=", message).replace("=", " equals ")).split()[:3]
    ).lower()


def warning_differences(code, expected, actual):
    r_gists, own_gists = set(map(gist, expected.warnings)), set(map(gist, actual.warnings))
    only_r = set(map(gist, re.findall(r"^# only R warns: (.*)", code, re.M)))
    only_rstep = set(map(gist, re.findall(r"^# warns: (.*)", code, re.M)))
    return [
        *(f"warning of R alone, or wrongly declared so: {text}" for text in (r_gists - own_gists) ^ only_r),
        *(f"warning of rstep alone, or wrongly declared so: {text}" for text in (own_gists - r_gists) ^ only_rstep),
    ]


def differences(code, data, expected):
    actual = run_in_python(code, data)
    return text_differences(expected, actual) + warning_differences(code, expected, actual)
