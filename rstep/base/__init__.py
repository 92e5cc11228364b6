"""Base R on pandas and NumPy values. Its functions are those of `registry`, and load when the first is used."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from rstep.base import registry

# These register the functions that formulas usually call, so that most fits need not load the rest.
from rstep.base.core import factors, intervals, maths  # noqa: F401
from rstep.base.stats import bases  # noqa: F401


def __getattr__(name: str) -> Any:
    if name.startswith("_") and name != "__all__":
        raise AttributeError(f"module 'rstep.base' has no attribute {name!r}")
    if name.isidentifier() and name != "__all__" and find_spec(f"{__name__}.{name}"):
        return import_module(f"{__name__}.{name}")  # Asking for one module must not load all the others.
    constants = import_module("rstep.base.core.constants")
    others = {each: getattr(constants, each) for each in constants.__all__}
    others["dplyr"] = import_module("rstep.base.dplyr")
    globals()[name] = value = registry.exported("base", name, others)
    return value


def __dir__() -> list[str]:
    return __getattr__("__all__")
