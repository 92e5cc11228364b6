"""One module or folder for each R package. Every `Package` that they define is found."""

import pkgutil
from functools import cache
from importlib import import_module

from rstep.port.passes.records import Effect, Package


@cache
def known_packages() -> dict[str, Package]:
    modules = [import_module(found.name) for found in pkgutil.walk_packages(__path__, f"{__name__}.")]
    return {value.name: value for module in modules for value in vars(module).values() if isinstance(value, Package)}


@cache
def selections() -> set[str]:
    """Return the functions whose choice `--check` reports on."""
    return {name for package in known_packages().values() for name, one in package.records.items() if one.selects}


@cache
def random_functions() -> set[str]:
    """Return the functions that take random numbers or set the seed, whatever their arguments."""
    records = [pair for package in known_packages().values() for pair in package.records.items()]
    return {
        name
        for name, one in records
        if isinstance(one.effects, Effect) and one.effects & (Effect.RANDOM | Effect.SEEDS)
    }
