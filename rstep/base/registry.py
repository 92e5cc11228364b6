"""One record for each function of `rstep.base`. Formulas, users, the translator and the manual all find it here."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, Literal, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])
# What is known of a function's result before it runs. port/table.py says what each word means to the translator.
Gives = Literal[
    "unknown", "number", "extreme", "number or matrix", "count", "truth or NA", "truth", "double for each",
    "number for each", "truth for each", "text for each", "as doubles", "as integers", "as text", "as logicals",
    "as factor", "yes or no", "positions", "position", "unnamed integers", "numbers", "numeric array", "array",
    "basis", "logical matrix", "vector", "unnamed text without NA", "scored factor", "text", "string",
    "unnamed text", "logicals", "factor", "some of the first", "frame", "list", "test",
]  # fmt: skip


@dataclass(frozen=True)
class Record:
    function: Callable[..., Any]
    r_names: tuple[str, ...] = ()  # Empty for a helper, which does what R does by syntax
    gives: Gives = "unknown"
    reads_names: bool = True  # Whether the names of its arguments' elements bear on its result
    invisible: bool = False  # R does not print its value.
    passes_on: bool = False  # Its dots are the arguments of a function that it calls.

    @property
    def python_name(self) -> str:
        return self.function.__name__

    @property
    def namespace(self) -> str:
        return "dplyr" if self.function.__module__.startswith("rstep.base.dplyr") else "base"


_RECORDS: list[Record] = []


def r_function(*r_names: str, **traits: Any) -> Callable[[_Function], _Function]:
    """Register a function of R's. Its name there is by default its own, with dots for underscores."""

    def register(function: _Function) -> _Function:
        _RECORDS.append(Record(function, r_names or (function.__name__.rstrip("_").replace("_", "."),), **traits))
        return function

    return register


def helper(function: _Function) -> _Function:
    """Register a function that has no name in R."""
    _RECORDS.append(Record(function))
    return function


@cache
def records(namespace: str = "base") -> dict[str, Record]:
    """Return the records by their Python names. This loads every module of the namespace."""
    for folder in ("core", "stats", "packages") if namespace == "base" else (namespace,):
        package = import_module(f"rstep.base.{folder}")
        for module in pkgutil.iter_modules(package.__path__):
            import_module(f"{package.__name__}.{module.name}")
    return {record.python_name: record for record in _RECORDS if record.namespace == namespace}


@cache
def by_r_name() -> dict[str, Record]:
    return {name: record for record in records().values() for name in record.r_names}


def exported(namespace: str, name: str, others: dict[str, Any]) -> Any:
    """Return an attribute of a namespace: a function, one of the `others`, or `__all__`, which lists both."""
    known = others | {own: record.function for own, record in records(namespace).items()}
    if name != "__all__" and name not in known:
        raise AttributeError(f"rstep's {namespace} has no {name!r}")
    return sorted(known) if name == "__all__" else known[name]
