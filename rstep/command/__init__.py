"""The `rstep` command."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module

from rstep.command.data_argument import in_command_terms
from rstep.errors import RStepError
from rstep.interruption import INTERRUPTED, unwinding

# Each command's module, which has its `add_` function. Only that of the command given is loaded.
_MODULES = {"port": "porting", "record": "checking", "step": "searches", "subsets": "searches", "verify": "checking"}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status: 2 after an error, and 130 after Ctrl-C."""
    try:
        return _run(argv)
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(argv: Sequence[str] | None) -> int:
    parser = argparse.ArgumentParser(prog="rstep", description="R's model selection, with R's printed text.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    first = (sys.argv[1:] if argv is None else argv)[:1]
    for name in _MODULES.keys() & first or _MODULES:
        getattr(import_module(f"rstep.command.{_MODULES[name]}"), f"add_{name}")(commands)
    arguments = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # So that a saved text is the same everywhere
    # A search leaves nothing to tidy up, but the other commands have temporary folders and may have started R.
    with warnings.catch_warnings(), nullcontext() if _MODULES[arguments.command] == "searches" else unwinding():
        warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}", file=sys.stderr)
        try:
            return arguments.run(arguments)
        except RStepError as error:
            print(f"Error: {in_command_terms(str(error))}", file=sys.stderr)
            return 2
        except BrokenPipeError:  # The reader, such as head, has seen enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
