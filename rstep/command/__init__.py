"""The `rstep` command."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from rstep.command.data_argument import in_command_terms
from rstep.errors import RStepError

# Each command's module, which has its `add_` function. Only that of the command given is loaded.
_MODULES = {"port": "porting", "step": "searches", "subsets": "searches", "verify": "checking"}


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status: 2 after an error."""
    parser = argparse.ArgumentParser(prog="rstep", description="R's model selection, with R's printed text.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    first = (sys.argv[1:] if argv is None else argv)[:1]
    for name in _MODULES.keys() & first or _MODULES:
        getattr(import_module(f"rstep.command.{_MODULES[name]}"), f"add_{name}")(commands)
    arguments = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # So that a saved text is the same everywhere
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}", file=sys.stderr)
        try:
            return arguments.run(arguments)
        except RStepError as error:
            print(f"Error: {in_command_terms(str(error))}", file=sys.stderr)
            return 2
        except BrokenPipeError:  # The reader, such as head, has seen enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
