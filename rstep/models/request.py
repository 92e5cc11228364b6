"""A call of `lm` or `glm`: its arguments, copied for refits, and how R would show them."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from numbers import Real
from typing import Any

import numpy as np

from rstep import settings
from rstep.design.conversion import snapshot
from rstep.design.environment import Environment, caller_variables
from rstep.design.observations import DataSpec, Observations
from rstep.design.partitioned.observations import PartitionedObservations
from rstep.errors import RStepError, quoted
from rstep.formulas.algebra import Variable
from rstep.formulas.deparse import deparse, deparse_wrapped
from rstep.formulas.formula import Formula, read_formula
from rstep.formulas.parser import parse
from rstep.formulas.syntax import Argument, Call, Constant, Index, Name, Node, Unary
from rstep.formulas.terms import Terms, terms_of
from rstep.numerics.families import Family

_PER_ROW = ("weights", "offset", "etastart", "mustart")
_EXPRESSIONS = ("subset", *_PER_ROW)
_MOST_VALUES_SHOWN = 12


@cache
def _defaults(function: Callable[..., Any]) -> dict[str, Any]:
    return {name: parameter.default for name, parameter in inspect.signature(function).parameters.items()}


@dataclass(frozen=True)
class Request:
    function: Callable[..., Any]  # Its signature gives the arguments' order and defaults.
    build: Any = None  # Makes the model from this request, its Terms and its Observations
    given: Mapping[str, Any] = field(default_factory=dict)
    shown: Mapping[str, Node] = field(default_factory=dict)
    environment: Environment = field(default_factory=lambda: Environment(None))
    options: settings.Settings = field(default_factory=lambda: replace(settings.current))
    dialect: Callable[[Node, Environment], Node] | None = None  # Turns an adopted model's other spellings into R's

    def __getitem__(self, name: str) -> Any:
        return self.given.get(name, _defaults(self.function).get(name))

    def changed(self, arguments: Mapping[str, Any], fixed: Collection[str] = ()) -> "Request":
        """With these arguments of the user's. Names in their text are looked up afresh, unless `fixed`."""
        defaults, caller = _defaults(self.function), caller_variables()
        if unknown := arguments.keys() - defaults.keys() - {"formula"}:
            raise RStepError(
                f"unused argument {quoted(sorted(unknown))}: {self.function.__name__} takes {quoted(defaults, 30)}"
            )
        given, shown, environment = dict(self.given), dict(self.shown), self.environment
        if "data" in arguments:
            environment = environment.with_data(arguments["data"])
        typed: list[Node] = []
        for name, value in arguments.items():
            if value is defaults.get(name) or value is None:
                given.pop(name, None)
                shown.pop(name, None)
            elif name == "formula":
                given[name] = read_formula(getattr(value, "formula", value) if hasattr(value, "model_terms") else value)
                shown[name] = given[name].node
                typed.append(shown[name])
            elif name in _EXPRESSIONS and isinstance(value, str):
                shown[name] = parse(value)
                given[name] = Variable(deparse(shown[name]), shown[name])
                typed.append(shown[name])
            else:
                shown[name] = _shown(name, value, caller, shown.get("data"), environment)
                if name != "data":
                    given[name] = snapshot(value)
        environment = environment.capturing(typed, caller, fixed)
        return replace(self, given=given, shown=shown, environment=environment)

    def with_formula(self, formula: Formula) -> "Request":
        return replace(self, given={**self.given, "formula": formula}, shown={**self.shown, "formula": formula.node})

    def respelled(self, formula: Formula) -> Formula:
        """A scope or update that the user typed for this model."""
        if self.dialect is None:
            return formula
        left = formula.left and self.dialect(formula.left, self.environment)
        return Formula(left, self.dialect(formula.right, self.environment))

    def call(self) -> str:
        shown = [(name, self.shown[name]) for name in _defaults(self.function) if name in self.shown]
        arguments = tuple(Argument(node, name.replace("_", ".")) for name, node in shown)
        return deparse_wrapped(Call(self.function.__name__.replace("_", "."), arguments))

    def terms(self) -> Terms:
        return terms_of(read_formula(self["formula"]), self.environment.columns)

    def observations(self, drop_unused_levels: bool = True) -> Observations:
        contrasts = self.given.get("contrasts", self["contrasts_arg"])
        if contrasts is not None and not isinstance(contrasts, Mapping):
            raise RStepError('\'contrasts\' must be a dict from factors to contrasts, as in {"group": "contr.sum"}')
        spec = DataSpec(
            self.environment,
            self["subset"],
            {name: self.given[name] for name in _PER_ROW if name in self.given},
            settings.na_action_name(self["na_action"] or self.options.na_action),
            contrasts or {},
            self.options.contrasts,
            drop_unused_levels,
        )
        return Observations(spec) if self.environment.partitions is None else PartitionedObservations(spec)

    def fitted(self, terms: Terms | None = None) -> Any:
        return self.build(self, terms or self.terms(), self.observations())


def call_text(function: Callable[..., Any], arguments: Mapping[str, Any]) -> str:
    """R's call on one line, with the arguments that are not the defaults. A string in first place is a formula."""
    defaults = _defaults(function)
    shown: list[Argument] = []
    for name, value in arguments.items():
        default = defaults.get(name, inspect.Parameter.empty)
        if value is not default and not (isinstance(value, str | Real) and value == default):
            node = read_formula(value).node if isinstance(value, str) and not shown else shown_argument(name, value)
            shown.append(Argument(node, name.rstrip("_").replace("_", ".")))
    return deparse_wrapped(Call(function.__name__.replace("_", "."), tuple(shown))).replace("\n", " ")


def shown_argument(name: str, value: Any) -> Node:
    """For the call of a function other than `lm` and `glm`."""
    return _shown(name, value, caller_variables(), None, Environment(None))


def _shown(name: str, value: Any, caller: Mapping[str, Any], data: Node | None, environment: Environment) -> Node:
    """An R expression for an argument: its literal, or else the caller's name for it."""
    if isinstance(value, Family):
        link = (Argument(Constant(value.link, "character"), "link"),) * value.link_was_named
        theta = (Argument(Constant(value.theta)),) if hasattr(value, "theta") else ()
        return Call(type(value).__name__.replace("_", "."), theta + link)
    if callable(value) and hasattr(value, "__name__"):
        return Name(value.__name__.replace("_", "."))
    if name == "na_action":
        return Name(settings.na_action_name(value))
    if isinstance(value, str):
        return Constant(value, "character")
    if isinstance(value, Real | np.bool_):
        constant = Constant(abs(float(value)), "logical" if isinstance(value, bool | np.bool_) else "double")
        return Unary("-", constant) if value < 0 else constant
    # Interactive shells keep results under names such as _ and _12.
    innermost_first = (item for scope in getattr(caller, "maps", [caller]) for item in scope.items())
    if known := next((key for key, other in innermost_first if other is value and not key.startswith("_")), None):
        return Name(known)
    if data is not None and environment.has_column(value):
        return Index(data, "$", (Argument(Constant(value.name, "character")),))
    if name != "data" and isinstance(value, Mapping | list | tuple) and len(value) <= _MOST_VALUES_SHOWN:
        items = value.items() if isinstance(value, Mapping) else [(None, item) for item in value]
        parts = (Argument(_shown(name, item, caller, data, environment), key and str(key)) for key, item in items)
        return Call("list" if isinstance(value, Mapping) else "c", tuple(parts))
    return Name(name)
