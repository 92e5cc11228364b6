"""The port's names: the script's own in Python's spelling, and those that it imports."""

import re
import unicodedata
from collections.abc import Iterable

from rstep.language.names import python_name
from rstep.port.code import Untranslatable

_MODULES = {
    "np": "import numpy as {}",
    "plt": "import matplotlib.pyplot as {}",
    "R": "from rstep import base as {}",
    "dplyr": "from rstep.base import dplyr as {}",
    "rstep": "import rstep as {}",
    "Path": "from pathlib import Path as {}",
}


def spelled(name: str) -> str:
    """As a formula also looks for it."""
    plain = "".join(c if f"a{c}".isidentifier() else "_" for c in unicodedata.normalize("NFKC", name))
    plain = plain if plain.isidentifier() else f"_{plain}"
    return f"{plain}_" if plain.startswith("__") else python_name(plain)


class Names:
    def __init__(self, variables: Iterable[str], mentioned: Iterable[str]) -> None:
        """`variables` are all that the script assigns. A formula may also read any name that is `mentioned`."""
        self.in_python: dict[str, str] = {}
        self._taken: set[str] = set()
        for name in sorted(variables, key=lambda name: (spelled(name) != name, name)):
            self.of(name)
        self._mentioned = set(map(spelled, mentioned))
        self._modules: dict[str, str] = {}
        self._functions: set[str] = set()
        self._in_formulas: set[str] = set()

    def of(self, name: str) -> str:
        if name not in self.in_python:
            python = spelled(name)
            while python in self._taken:
                python += "_"
            self.in_python[name] = python
            self._taken.add(python)
        return self.in_python[name]

    def check_for_formula(self, name: str) -> None:
        if self.of(name) != spelled(name):
            raise Untranslatable(f"{name} and another variable have one spelling in Python: rename one")

    def new(self, *wanted: str) -> str:
        """One that hides nothing of the script's. It is not set aside."""
        for name in (*wanted, *(f"{wanted[-1]}_{count}" for count in range(2, len(self._taken) + 3))):
            if name not in self._taken and name not in self._mentioned:
                return name
        raise AssertionError("there are more candidates than names")

    def reserved(self, wanted: str) -> str:
        self._taken.add(name := self.new(wanted))
        return name

    def is_free(self, builtin: str) -> bool:
        return builtin not in self._taken

    def module(self, usual: str) -> str:
        if usual not in self._modules:
            self._modules[usual] = self.reserved("base" if usual == "R" and self.new("R") != "R" else usual)
        return self._modules[usual]

    def rstep(self, function: str) -> str:
        """A script may well call its data `data`, or a summary `summary`."""
        if function in self._taken:
            return f"{self.module('rstep')}.{function}"
        self._functions.add(function)
        return function

    def import_for_formula(self, function: str) -> None:
        """A formula finds it among the caller's variables, where ruff sees no use of it."""
        if function in self._taken:
            raise Untranslatable(f"in Python, the variable {function} would hide the function from the formula")
        self._in_formulas.add(function)

    def imports(self) -> list[str]:
        """Of all that was asked for. Some may have been in statements that were then left out."""
        lines = [re.sub(r"(\w+) as \1$", r"\1", _MODULES[usual].format(own)) for usual, own in self._modules.items()]
        lines += [f"from rstep import {function}" for function in sorted(self._functions - self._in_formulas)]
        return lines + [f"from rstep import {function}  # noqa: F401" for function in sorted(self._in_formulas)]
