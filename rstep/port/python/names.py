"""The port's names: the script's own in Python's spelling, and those that it imports."""

import sys
import sysconfig
import unicodedata
from collections.abc import Iterable
from importlib.machinery import PathFinder

from rstep.language.names import python_name
from rstep.port.errors import Untranslatable

# The usual name of each module that a port may use, and its import
MODULES = {
    "np": "import numpy",
    "pd": "import pandas",
    "plt": "import matplotlib.pyplot",
    "R": "from rstep import base",
    "dplyr": "from rstep.base import dplyr",
    "graphics": "from rstep.base import graphics",
    "lmerTest": "from rstep import lmerTest",
    "rstep": "import rstep",
    "plotnine": "import plotnine",
    "mizani.labels": "import mizani.labels",
    "rstep.ggplot2": "import rstep.ggplot2",
    "os": "import os",
    "pathlib": "import pathlib",
    "builtins": "import builtins",
}
# What these hold needs no prefix, unless a variable hides it.
_BY_OWN_NAME = ("rstep", "pathlib", "builtins", "plotnine", "mizani.labels", "rstep.ggplot2")


def is_module(name: str) -> bool:
    """Return whether Python or an installed library has a module of this name."""
    libraries = [sysconfig.get_path(place) for place in ("purelib", "platlib")]
    return name in (*sys.stdlib_module_names, "rstep") or PathFinder.find_spec(name, libraries) is not None


def spelled(name: str) -> str:
    """Return Python's spelling of an R name, which is also the one that a formula looks for."""
    plain = "".join(c if f"a{c}".isidentifier() else "_" for c in unicodedata.normalize("NFKC", name))
    plain = plain if plain.isidentifier() else f"_{plain}"
    return f"{plain}_" if plain.startswith("__") else python_name(plain)


class Names:
    """The variables and imports of one port, under names that do not collide."""

    def __init__(self, variables: Iterable[str], mentioned: Iterable[str]) -> None:
        """Name the `variables`, which are all that the script assigns. A formula may also read any `mentioned` name."""
        self.in_python: dict[str, str] = {}
        self.in_r: dict[str, str] = {}
        self._taken: set[str] = set()
        for name in sorted(variables, key=lambda name: (spelled(name) != name, name)):
            self.of(name)
        self._mentioned = set(map(spelled, mentioned))
        self._last_number: dict[str, int] = {}
        self._modules: dict[str, str] = {}
        self._imported: set[tuple[str, str]] = set()
        self._in_formulas: set[str] = set()

    def of(self, name: str) -> str:
        """Return Python's name for a variable of the script's."""
        if name not in self.in_python:
            python = spelled(name)
            while python in self._taken:
                python += "_"
            self.in_python[name], self.in_r[python] = python, name
            self._taken.add(python)
        return self.in_python[name]

    def collides(self, name: str) -> bool:
        """Return whether another variable has taken this one's usual spelling."""
        return self.of(name) != spelled(name)

    def new(self, *wanted: str) -> str:
        """Return a name that hides nothing of the script's. It is not set aside."""
        for name in wanted:
            if self._is_free(name):
                return name
        number = self._last_number.get(wanted[-1], 2)
        while not self._is_free(name := f"{wanted[-1]}_{number}"):
            number += 1
        self._last_number[wanted[-1]] = number
        return name

    def _is_free(self, name: str) -> bool:
        return name not in self._taken and name not in self._mentioned

    def reserved(self, wanted: str) -> str:
        """Return a new name, and set it aside."""
        self._taken.add(name := self.new(wanted))
        return name

    def release(self, names: Iterable[str]) -> None:
        """Free names that were reserved for code that is not kept."""
        for name in names:
            self._taken.discard(name)
            stem, _, number = name.rpartition("_")
            if number.isdecimal() and stem in self._last_number:
                self._last_number[stem] = min(self._last_number[stem], int(number))

    def reference(self, module: str, name: str) -> str:
        """Return how the port writes something of a module's, and note the import."""
        if module in _BY_OWN_NAME and name not in self._taken:
            if module != "builtins":
                self._imported.add((module, name))
            return name
        if module not in self._modules:
            wanted = "base" if module == "R" and not self._is_free("R") else module.split(".")[-1]
            self._modules[module] = self.reserved(wanted)
        return f"{self._modules[module]}.{name}"

    def import_for_formula(self, function: str) -> None:
        """Import a function that only a formula calls.

        The formula finds it among the caller's variables, where ruff sees no use of it.
        """
        if function in self._taken:
            raise Untranslatable(f"in Python, the variable {function} would hide the function from the formula")
        self._in_formulas.add(function)

    def imports(self) -> list[str]:
        lines = [
            MODULES[module] if MODULES[module].endswith(f" {own}") else f"{MODULES[module]} as {own}"
            for module, own in self._modules.items()
        ]
        plain = self._imported - {("rstep", function) for function in self._in_formulas}
        lines += [f"from {module} import {name}" for module, name in sorted(plain)]
        return lines + [f"from rstep import {function}  # noqa: F401" for function in sorted(self._in_formulas)]
