"""The table of R functions, and R's matching of arguments to their parameters."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from rstep.errors import FormulaError, quoted
from rstep.vectors.conversion import to_vector
from rstep.vectors.values import single_number

_Function = TypeVar("_Function", bound=Callable[..., Any])
Arguments = list[tuple[str | None, Any]]
TransformState = dict[str, Any]  # What a transform learnt from the data, kept for prediction


@dataclass(frozen=True)
class RFunction:
    """Parameters are R's with underscores for dots. A `bool`, `int` or `float` annotation asks for one such value.

    A parameter `state` gets the transform's TransformState, and `written` the text of the unnamed arguments.
    `pools_rows` marks results that depend on other rows.
    """

    function: Callable[..., Any]
    parameters: dict[str, inspect.Parameter]
    pools_rows: bool

    @property
    def keeps_state(self) -> bool:
        return "state" in self.parameters

    @property
    def _named(self) -> dict[str, inspect.Parameter]:
        own = ("state", "written")
        return {name: p for name, p in self.parameters.items() if p.kind != p.VAR_POSITIONAL and name not in own}

    @property
    def _leading(self) -> list[str]:
        return [name for name, p in self._named.items() if p.kind == p.POSITIONAL_OR_KEYWORD]

    def matched(self, arguments: Arguments) -> tuple[dict[str, Any], list[Any]]:
        """The arguments by parameter, and the unnamed ones that are left."""
        named, leading = self._named, self._leading
        given: dict[str, Any] = {}
        for name, value in arguments:
            if name is not None:
                spelled = name.replace(".", "_")
                matches = [spelled] if spelled in named else [full for full in leading if full.startswith(spelled)]
                if len(matches) != 1 or matches[0] in given:
                    known = quoted(full.replace("_", ".") for full in named)
                    raise FormulaError(f"unused or repeated argument {quoted([name])}: rstep takes {known}")
                given[matches[0]] = value
        unnamed = [value for name, value in arguments if name is None]
        for name in leading:
            if name not in given and unnamed:
                given[name] = unnamed.pop(0)
        if unnamed and not any(p.kind == p.VAR_POSITIONAL for p in self.parameters.values()):
            raise FormulaError(f"unused argument: it takes at most {len(leading)} unnamed")
        if absent := [name for name, p in named.items() if name not in given and p.default is p.empty]:
            raise FormulaError(f"argument {quoted(absent)} is missing")
        return given, unnamed

    def __call__(self, arguments: Arguments, state: TransformState, written: Iterable[str] = ()) -> Any:
        given, unnamed = self.matched(arguments)
        values = {name: _converted(p, given[name]) if name in given else p.default for name, p in self._named.items()}
        first = [values.pop(name) for name in self._leading]
        if "written" in self.parameters:
            values["written"] = list(written)
        return self.function(*first, *unnamed, **values, **({"state": state} if self.keeps_state else {}))


def _converted(parameter: inspect.Parameter, value: Any) -> Any:
    for plain in (bool, int, float):
        if parameter.annotation is plain or (parameter.annotation == plain | None and value is not None):
            return plain(single_number(parameter.name.replace("_", "."), to_vector(value, parameter.name)))
    return value


FUNCTIONS: dict[str, RFunction] = {}


def formula_function(*names: str, pools_rows: bool = False) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        entry = RFunction(function, dict(inspect.signature(function).parameters), pools_rows)
        FUNCTIONS.update(dict.fromkeys(names, entry))
        return function

    return register
