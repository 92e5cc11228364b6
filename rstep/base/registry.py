"""One record for each function of `rstep.base`. Formulas, users, the translator and the manual all find it here."""

import inspect
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, wraps
from importlib import import_module
from typing import Any, Literal, TypeVar

from rstep.vectors.atomic import Atomic

_Function = TypeVar("_Function", bound=Callable[..., Any])
# What is known of a function's result before it runs. port/passes/infer.py says what each word means to a port.
Gives = Literal[
    "unknown", "number", "extreme", "number or matrix", "count", "truth or NA", "truth", "double for each",
    "number for each", "truth for each", "text for each", "as doubles", "as integers", "as text", "as logicals",
    "as factor", "yes or no", "positions", "position", "unnamed integers", "numbers", "numeric array", "array",
    "basis", "logical matrix", "vector", "unnamed text without NA", "scored factor", "text", "string",
    "unnamed text", "logicals", "factor", "some of the first", "frame", "list", "test",
]  # fmt: skip
# What a row's result depends on: that row; all rows through a summary, or through a state that the function learns
# in the fit; or all rows at once, which is the safe answer, as new rows and Dask frames then refuse it.
Rows = Literal["each", "summary", "learnt", "all"]
TransformState = dict[str, Any]  # What a transform learnt from the data, kept for prediction


@dataclass(frozen=True)
class Record:
    """What formulas, the translator and the manual know of one function, beside its signature."""

    function: Callable[..., Any]
    r_names: tuple[str, ...] = ()  # Empty for a helper, which does what R does by syntax
    gives: Gives = "unknown"
    reads_names: bool = True  # Whether the names of its arguments' elements bear on its result
    invisible: bool = False  # R does not print its value.
    passes_on: bool = False  # Its dots are the arguments of a function that it calls.
    rows: Rows = "all"
    # From the arguments of a call, by parameter and among the dots, whether `rows` holds. If not, it needs all rows.
    only_if: Callable[[Mapping[str, Any], Sequence[Any]], bool] | None = None
    paired: tuple[str, ...] = ()  # The parameters with a value per row, and "..." for the dots. By default all are.
    needs: Literal["levels", "range", None] = None  # Of all rows, to give each its value
    reads_codes: bool = True  # Whether the order of a factor's levels bears on its result

    @property
    def on_r_values(self) -> Callable[..., Any] | None:
        """The function as it was written, if `for_python` converts its result or it is only for formulas."""
        return self.function if self.namespace == "formulas" else getattr(self.function, "on_r_values", None)

    @cached_property
    def calls(self) -> str | None:
        """The parameter that takes a function, if there is one."""
        parameters = list(inspect.signature(self.function).parameters)
        if parameters and parameters[0] in ("f", "what", "function"):
            return parameters[0]
        return "FUN" if "FUN" in parameters else None

    @property
    def python_name(self) -> str:
        return self.function.__name__

    @property
    def namespace(self) -> str:
        """Where the function is offered: in "base", in "dplyr", or only in "formulas"."""
        home = self.function.__module__
        if home.startswith("rstep.base.dplyr"):
            return "dplyr"
        return "base" if home.startswith("rstep.base") else "formulas"


_RECORDS: list[Record] = []
_IN_FORMULAS: dict[str, Record] = {}


def r_function(*r_names: str, **traits: Any) -> Callable[[_Function], _Function]:
    """Register a function of R's. Its name there is by default its own, with dots for underscores."""

    def register(function: _Function) -> _Function:
        record = Record(function, r_names or (function.__name__.rstrip("_").replace("_", "."),), **traits)
        _RECORDS.append(record)
        # A formula has no use for what only prints or stops.
        if record.namespace != "dplyr" and not record.invisible:
            _IN_FORMULAS.update({name: record for name in record.r_names if not name.endswith("<-")})
        return function

    return register


def tidy_function(**traits: Any) -> Callable[[_Function], _Function]:
    """Register a function of the tidyverse's, whose name has underscores in R too."""
    return lambda function: r_function(function.__name__, **traits)(function)


def helper(function: _Function) -> _Function:
    """Register a function that has no name in R."""
    _RECORDS.append(Record(function))
    return function


def for_python(function: Callable[..., Any]) -> Callable[..., Any]:
    """Give users an Atomic result as Python's value. Formulas take it as it is, with its precision and units.

    Only they give the parameter `state`, which is the call's TransformState.
    """

    @wraps(function)
    def converted(*values: Any, **named: Any) -> Any:
        result = function(*values, **named)
        return result.to_python() if type(result) is Atomic else result

    vars(converted)["on_r_values"] = function
    if "state" in function.__annotations__:
        signature = inspect.signature(function)
        public = [parameter for parameter in signature.parameters.values() if parameter.name != "state"]
        vars(converted)["__signature__"] = signature.replace(parameters=public)
    return converted


def named_as(
    function: _Function, name: str, summary: str, example: str, printed: str, used_in: str = "{}"
) -> _Function:
    """Give one of a family of functions its name and docstring.

    `example` holds the arguments of a call, and `printed` its values. If that has several lines, it is all the print.
    """
    namespace = "dplyr" if function.__module__.startswith("rstep.base.dplyr") else "R"
    output = printed.replace("\n", "\n    ") if "\n" in printed else f"[1] {printed}"
    function.__name__ = function.__qualname__ = name
    call = used_in.format(f"{namespace}.{name}({example})")
    function.__doc__ = f"{summary}\n\nExamples:\n    >>> R.print({call})\n    {output}\n"
    return function


def in_formulas(name: str) -> Record | None:
    """Return the record of R's function. The rest of base loads only if those that fits usually need lack it."""
    if name not in _IN_FORMULAS:
        records()
    return _IN_FORMULAS.get(name)


def names_in_formulas() -> list[str]:
    """Return the R names of all the functions that a formula may call."""
    records()
    return sorted(_IN_FORMULAS)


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
    """Return the records of base by their names in R."""
    return {name: record for record in records().values() for name in record.r_names}


def exported(namespace: str, name: str, others: dict[str, Any]) -> Any:
    """Return an attribute of a namespace: a function, one of the `others`, or `__all__`, which lists both."""
    known = others | {own: record.function for own, record in records(namespace).items()}
    if name != "__all__" and name not in known:
        raise AttributeError(f"rstep's {namespace} has no {name!r}")
    return sorted(known) if name == "__all__" else known[name]
