"""Base R on pandas and NumPy values. Its names are listed in `exports`, and load when the first is used."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

# These register the functions that formulas call, which is all that a fit needs.
from rstep.base import bases, dates, factors, maths, operators, pasting, vectors  # noqa: F401
from rstep.base.registry import FUNCTIONS as FUNCTIONS

if TYPE_CHECKING:
    from rstep.base.exports import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        if name.isidentifier() and name[0] != "_" and find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")  # Asking for one module must not load all the others.
        if name != "__all__" and (name.startswith("_") or name not in __dir__()):
            raise AttributeError(f"module 'rstep.base' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module("rstep.base.exports"), name)
        return value

    def __dir__() -> list[str]:
        return import_module("rstep.base.exports").__all__
