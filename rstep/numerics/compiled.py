"""Kernels: loops that Numba compiles for a large job, and that Python runs as they stand for a small one.

Loading Numba takes a second and compiling takes several, where a textbook's job takes milliseconds without them.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, partial, update_wrapper
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

# As in compiled code, these give NaN or infinity where Python's raise.
_MATH = SimpleNamespace(**vars(math) | {name: getattr(np, name) for name in ("exp", "expm1", "log", "log1p", "sqrt")})
SUMS_IN_ANY_ORDER = {"contract", "reassoc"}  # As a kernel's `fastmath`, this lets its sums use vector instructions.
_Function = Callable[..., Any]
_is_small = ContextVar("is_small", default=False)
_times = ContextVar("times", default=1)
# The whole process gets a second or two, so that a loop over small jobs is soon compiled. Steps are counted and
# not timed: compiled sums round differently, and a program must give the same bits on every run.
STEPS_IN_PYTHON = 1e7
_steps_left = STEPS_IN_PYTHON


def is_compiling() -> bool:
    """Tell whether even small jobs are compiled by now."""
    return _steps_left < 0


def count_steps(steps: float) -> None:
    global _steps_left
    _steps_left -= steps


@contextmanager
def foreseen(times: int) -> Iterator[None]:
    """Take a job in this block for the first of about `times`, and compile it at once if a later one would be."""
    token = _times.set(times)
    try:
        yield
    finally:
        _times.reset(token)


@contextmanager
def job(steps: float) -> Iterator[None]:
    """Announce that the kernels in this block take about `steps` multiplications. Outside a job they are compiled."""
    count_steps(steps * _times.get() if steps * _times.get() > _steps_left else steps)
    token = _is_small.set(not is_compiling())
    try:
        yield
    finally:
        _is_small.reset(token)


class Kernel:
    """A function with an interpreted and a compiled form. Each form calls the same form of other kernels.

    A loop that NumPy has too can name that as `in_numpy`, for Python to run in its place. Other options are Numba's.
    """

    def __init__(self, function: _Function, in_numpy: _Function | None = None, **options: Any) -> None:
        update_wrapper(self, function)
        self._function, self._in_numpy, self._options = function, in_numpy, options

    def __call__(self, *arguments: Any) -> Any:
        if not _is_small.get():
            return self.compiled(*arguments)
        with np.errstate(all="ignore"):
            return _plain(self.interpreted(*arguments))

    @cached_property
    def interpreted(self) -> _Function:
        return self._in_numpy or self._seeing(lambda other: other.interpreted, math=_MATH)

    @cached_property
    def compiled(self) -> Any:
        from rstep.numerics.compiler import compiled  # Loads Numba

        return compiled(self._seeing(lambda other: other.compiled), self._options)

    def _seeing(self, form: Callable[["Kernel"], Any], **replaced: Any) -> FunctionType:
        """Return a copy of the function whose globals have the given form of each kernel that it calls."""
        code, names = self._function.__code__, self._function.__globals__
        called = {name: form(names[name]) for name in code.co_names if isinstance(names.get(name), Kernel)}
        return FunctionType(code, names | called | replaced, argdefs=self._function.__defaults__)


def _plain(result: Any) -> Any:
    """Turn NumPy's numbers into Python's, which are what compiled code returns."""
    if type(result) is tuple:
        return tuple(map(_plain, result))
    return result.item() if isinstance(result, np.generic) else result


def kernel(**options: Any) -> Callable[[_Function], Kernel]:
    """Return a decorator that makes a `Kernel` with these options.

    A kernel that Python calls must return no array: Numba turns Ctrl-C into a SystemError as it wraps one.
    """
    return partial(Kernel, **options)
