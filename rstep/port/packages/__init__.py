"""One module or folder for each R package. Every `Package` that they define is found."""

import pkgutil
from functools import cache
from importlib import import_module

from rstep.port.passes.records import Effect, Package


@cache
def known_packages() -> dict[str, Package]:
    modules = [import_module(found.name) for found in pkgutil.walk_packages(__path__, f"{__name__}.")]
    found = {value.name: value for module in modules for value in vars(module).values() if isinstance(value, Package)}
    # base has every function of rstep.base that no other package claims.
    others = (package for package in found.values() if package.name != "base" and not package.must_be_loaded)
    claimed = {name for package in others for name, one in package.records.items() if not one.only_if_loaded}
    found["base"].records = {name: one for name, one in found["base"].records.items() if name not in claimed}
    return found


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
