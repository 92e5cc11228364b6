"""Finding out, when porting, what rstep would refuse as the port runs.

A call is made on a few rows of stand-in data, with the options that the script spells out. An `UnsupportedError` does
not depend on the data, so the port would meet it too. Any other error may be the stand-ins' fault, and tells nothing.
"""

import contextlib
import io
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import rstep
from rstep.errors import UnsupportedError
from rstep.numerics.random import stream
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind
from rstep.port.passes.records import Effect, Record

_HARMLESS = Effect.PRINTS | Effect.RANDOM
_FILES = ("file", "con")
_LARGEST = 10  # A larger number may ask for much work.
_STRUCTURE = ("<a list or a vector>",)  # It stands for any, to find the arguments that are refused whatever they hold.
_Options = tuple[tuple[str, Any], ...]


@cache
def _rows() -> pd.DataFrame:
    """Return data whose response suits every family."""
    count = np.arange(24)
    columns = {"a": np.sin(count), "b": np.cos(2 * count), "time": count + 1.0, "y": count % 2 * 1.0}
    return pd.DataFrame(columns).assign(grade=pd.Categorical(count % 3))


def _columns() -> pd.DataFrame:
    return _rows()[["a", "b"]]


@cache
def _result(of: str) -> Any:
    return rstep.summary(_result(of.removeprefix("summary."))) if of.startswith("summary.") else _RESULTS[of]()


_FORMULAS = {"coxph": "Surv(time, y) ~ a", "polr": "grade ~ a", "multinom": "grade ~ a"}
_FORMULAS |= dict.fromkeys(("lmer", "glmer", "glmer_nb"), "y ~ a + (1 | grade)")
_DATA: dict[str, Callable[[], Any]] = {
    "data": _rows,
    "newdata": _rows,
    "newx": _columns,
    "X": _columns,
    "Xy": lambda: _rows()[["a", "b", "y"]],
    "y": lambda: _rows()["y"],
    "p": lambda: _rows()["y"],
    "scope": lambda: "~ a + b",
    "m": _columns,
    "z": _columns,
    "seed": lambda: 1,
}
_RESULTS: dict[str, Callable[[], Any]] = {
    "lm": lambda: rstep.lm("y ~ a", _rows()),
    "aov": lambda: rstep.aov("y ~ a", _rows()),
    "glm": lambda: rstep.glm("y ~ a", rstep.binomial, _rows()),
    "negbin": lambda: rstep.glm_nb("time ~ a", _rows()),
    "coxph": lambda: rstep.coxph(_FORMULAS["coxph"], _rows()),
    "polr": lambda: rstep.polr(_FORMULAS["polr"], _rows()),
    "multinom": lambda: rstep.multinom(_FORMULAS["multinom"], _rows()),
    "lmerMod": lambda: rstep.lmer(_FORMULAS["lmer"], _rows()),
    "lmerModLmerTest": lambda: rstep.lmerTest.lmer(_FORMULAS["lmer"], _rows()),
    "glmerMod": lambda: rstep.glmer(_FORMULAS["glmer"], _rows(), rstep.binomial),
    "regsubsets": lambda: rstep.regsubsets("y ~ a + b", _rows()),
    "bestglm": lambda: rstep.bestglm(_DATA["Xy"]()),
    "glmnet": lambda: rstep.glmnet(_columns(), _rows()["y"], nlambda=3),
    "cv.glmnet": lambda: rstep.cv_glmnet(_columns(), _rows()["y"], nlambda=3, nfolds=3),
    "model.selection": lambda: rstep.dredge(_result("lm")),
    "averaging": lambda: rstep.model_avg(_result("model.selection")),
    "mvr": lambda: rstep.pcr("y ~ a + b", data=_rows()),
    "roc": lambda: rstep.roc("y ~ a", _rows()),
    "htest": lambda: rstep.bptest(_result("lm")),
}


def rehearse(record: Record, given: Mapping[str, Kind], effects: Effect) -> None:
    """Refuse the call if rstep would. `given` has the kinds of its arguments by parameter, the first one first."""
    if not given or (effects & ~_HARMLESS and Effect.SEEDS not in effects) or record.python is None:
        return
    first, of = next(iter(given)), next(iter(given.values())).result
    of = of if of and of.removeprefix("summary.") in _RESULTS else None
    options = {name: value for name, kind in given.items() if (value := _option(name, kind)) is not None}
    data = tuple(name for name in given if name in _DATA and name != first)
    unknown = [name for name in given if name not in (first, *data, *options, *_FILES)]
    if "family" in unknown:
        if record.python.name == "glmer":  # Its default family is refused.
            options["family"] = "binomial"
        unknown.remove("family")
        options.pop("type_measure", None)  # The family decides its choices.
    trials = [options] if options or of or (record.in_base and not unknown) else []
    if not record.in_base:
        trials += [{**options, name: _STRUCTURE} for name in unknown if given[name].form in ("list", "vector")]
    for trial in trials:
        reason = _refusal(record.function, record.in_base, first, of, data, tuple(trial.items()))
        if reason and _STRUCTURE[0] not in reason:
            raise Untranslatable(f"rstep refuses this: {reason}")


def _option(name: str, kind: Kind) -> Any:
    if name in (*_DATA, *_FILES, "x", "formula", "object") or not isinstance(kind.constant, str | bool | float):
        return None
    return None if isinstance(kind.constant, float) and abs(kind.constant) > _LARGEST else kind.constant


@cache
def _refusal(
    function: Callable[..., Any], in_base: bool, first: str, of: str | None, data: tuple[str, ...], options: _Options
) -> str | None:
    with _unnoticed():
        try:
            if first in ("link", "kind") and first in dict(options):
                function(**dict(options))
            if (subject := _result(of) if of else _subject(function.__name__, first, in_base)) is None:
                return None
            others = {name: _DATA[name]() for name in data}
            function(subject, **others | ({"data": _rows()} if first == "formula" else {}), **dict(options))
        except UnsupportedError as error:
            return str(error)
        except Exception:
            return None
    return None


def _subject(function: str, parameter: str, in_base: bool) -> Any:
    """Return a first argument that is no result, or None where its class could decide what is refused."""
    if parameter == "formula":
        return _FORMULAS.get(function, "y ~ a")
    if parameter == "x" and in_base:
        return _rows()["a"]
    if parameter == "x" and function in ("glmnet", "cv_glmnet", "regsubsets", "leaps"):
        return _columns()
    return _DATA[parameter]() if parameter in _DATA else None


@contextlib.contextmanager
def _unnoticed() -> Iterator[None]:
    """Within this block, nothing is shown, and the random numbers are another stream's."""
    before = stream.bits, stream.rounds
    stream.bits = np.random.MT19937(0)
    try:
        with (
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        stream.bits, stream.rounds = before
