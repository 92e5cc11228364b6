"""Write what is derived from the records of rstep.base: python docs/site/generate.py

These are the stubs from which editors and type checkers learn its names, and the manual's tables of functions.
"""

import inspect
import re
import sys
from collections import defaultdict
from pathlib import Path

from rstep import base
from rstep.base import dplyr, registry
from rstep.base.core import constants

ROOT = Path(__file__).parents[2]
STUB_HEAD = "# Written by docs/site/generate.py from the records in registry.py.\n# ruff: noqa\n# fmt: off\n"
STUB_HEAD += "# mypy: allow-untyped-defs\n"


def by_module(namespace):
    names = defaultdict(list)
    for name, record in registry.records(namespace).items():
        names[record.function.__module__].append(name)
    return dict(sorted(names.items()))


def declaration(function):
    """Return the signature and summary of one of a family, which an editor cannot read from the source."""
    signature = inspect.signature(function)
    parameters = [parameter.replace(annotation=parameter.empty) for parameter in signature.parameters.values()]
    result = " -> bool" if signature.return_annotation is bool else ""
    summary = function.__doc__.splitlines()[0]
    return f'def {function.__name__}{inspect.Signature(parameters)}{result}: """{summary}"""'


def is_of_a_family(value):
    return inspect.isfunction(value) and inspect.unwrap(value).__code__.co_name != value.__name__


def stub(module, imports):
    lines, declared = [], []
    for home, names in imports.items():
        made = [name for name in names if is_of_a_family(getattr(module, name))]
        declared += [declaration(getattr(module, name)) for name in made]
        if written := [f"{name} as {name}" for name in names if name not in made]:
            lines.append(f"from {home} import {', '.join(written)}")
    return STUB_HEAD + "\n".join([*lines, *declared]) + "\n"


def table(namespace, folder):
    """Return a row for each file of the folder, whose topic is the first sentence of its docstring."""
    rows = ["| Topic | Functions |", "|---|---|"]
    for module, names in by_module(namespace).items():
        if module.startswith(f"rstep.base.{folder}."):
            topic = re.split(r"\.(?:\s|$)", sys.modules[module].__doc__)[0]
            rows.append(f"| {topic} | {', '.join(f'`{name}`' for name in names)} |")
    return "\n".join(rows)


def with_tables(page, tables):
    for name, text in tables.items():
        start = f"<!-- Generated: {name} -->\n\n"
        page = re.sub(re.escape(start) + r"(\|.*\n)*", lambda _, whole=f"{start}{text}\n": whole, page)
    return page


def generated():
    """Return the text that each file should have."""
    others = {"rstep.base": ["dplyr"], constants.__name__: constants.__all__}
    tables = {folder: table("base", folder) for folder in ("core", "stats", "packages")}
    tables["dplyr"] = table("dplyr", "dplyr")
    manual = ROOT / "docs" / "base.md"
    return {
        ROOT / "rstep" / "base" / "__init__.pyi": stub(base, others | by_module("base")),
        ROOT / "rstep" / "base" / "dplyr" / "__init__.pyi": stub(dplyr, by_module("dplyr")),
        manual: with_tables(manual.read_text("utf-8"), tables),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8")
