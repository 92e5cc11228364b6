"""A call of a fitting function: its arguments, copied for refits, and how R would show them."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rstep import settings
from rstep.design.caller import Caller, Env, caller_of
from rstep.design.environment import DataSpec, Environment
from rstep.design.frame import ModelFrame
from rstep.design.observations import Observations
from rstep.design.partitioned.observations import PartitionedObservations
from rstep.design.spellings import has_patsy_calls, typed_for_r
from rstep.errors import DataError, RStepError, quoted
from rstep.formulas.algebra import Variable, warn_of_lost_powers
from rstep.formulas.formula import Formula, is_formula, read_formula
from rstep.formulas.terms import Terms, terms_of
from rstep.language.deparse import deparse, deparse_wrapped
from rstep.language.parser import parse
from rstep.language.syntax import Argument, Call, Constant, Index, Name, Node, Unary
from rstep.models.origins import Origin, VariableOrigins
from rstep.numerics.families import Family
from rstep.numerics.row_numbers import RowNumbers, row_numbers
from rstep.vectors.conversion import snapshot, to_vector
from rstep.vectors.other_frames import is_dask
from rstep.vectors.values import Numbers

_PER_ROW = ("weights", "offset", "etastart", "mustart")
EXPRESSIONS = ("subset", *_PER_ROW)
_MOST_VALUES_SHOWN = 12


@cache
def _defaults(function: Callable[..., Any]) -> dict[str, Any]:
    return {name: parameter.default for name, parameter in inspect.signature(function).parameters.items()}


@dataclass(frozen=True)
class Request:
    """The arguments of one fit. `request[name]` gives one, or its default.

    A fitting function returns `Request(itself, build).called(**locals())`, where `build` is usually the model's
    class.
    """

    function: Callable[..., Any]  # Its signature gives the arguments' order and defaults.
    build: Any = None  # It makes the model from this request, its Terms and its Observations.
    given: Mapping[str, Any] = field(default_factory=dict)
    shown: Mapping[str, Node] = field(default_factory=dict)
    environment: Environment = field(default_factory=lambda: Environment(None))
    options: settings.Settings = field(default_factory=lambda: settings.current)
    dialect: Callable[[Node, Environment], Node] | None = None  # It turns an adopted model's spellings into R's.
    argument_origins: Mapping[str, Origin] = field(default_factory=dict)
    variable_origins: Mapping[str, Origin] = field(default_factory=dict)
    env: Origin = field(default_factory=lambda: Origin(None))  # It leads to any variables given as `env`.
    keep_order: bool = False  # The formula came as terms that are not sorted by degree.

    def __getitem__(self, name: str) -> Any:
        return self.given[name] if name in self.given else _defaults(self.function).get(name)

    def origin(self, argument: str) -> Origin | None:
        """Return where an argument came from, or None if its value is not the user's, as with the rows of a fold."""
        origin = self.argument_origins.get(argument)
        held = self.environment.data if argument == "data" else self.given.get(argument)
        return origin if origin and origin.copy is held else None

    def called(self, *, env: Env, **arguments: Any) -> Any:
        """Return the model that a user's call with these arguments asks for."""
        return self.changed(arguments, caller_of(env)).fitted()

    def changed(self, arguments: Mapping[str, Any], caller: Caller) -> "Request":
        """Return the request with these arguments of the user's, and copies of the variables that their text names."""
        defaults = _defaults(self.function)
        caller = caller.behind(carried := variables_with(arguments.get("formula")))
        if unknown := arguments.keys() - defaults.keys() - {"formula"}:
            raise RStepError(
                f"unused argument {quoted(sorted(unknown))}: {self.function.__name__} takes {quoted(defaults, 30)}"
            )
        given, shown, environment = dict(self.given), dict(self.shown), self.environment
        if isinstance(shown.get("formula"), Call | Constant):
            shown["formula"] = given["formula"].node
        origins = dict(self.argument_origins)
        if isinstance(arguments.get("formula"), pd.DataFrame | np.ndarray):
            raise RStepError(f'give a formula and then the data, as in {self.function.__name__}("y ~ .", frame)')
        if "data" in arguments:
            environment = environment.with_data(arguments["data"])
        typed: list[Node] = []
        for name, value in arguments.items():
            if value is defaults.get(name) or value is None:
                given.pop(name, None)
                shown.pop(name, None)
            elif name == "formula":
                given[name] = read_formula(getattr(value, "formula", value) if hasattr(value, "model_terms") else value)
                if not (hasattr(value, "request") or getattr(value, "design", None)):  # A fit's is in R's words.
                    given[name] = self._respelled(given[name], caller, environment)
                shown[name] = given[name].node
                typed.append(shown[name])
                warn_of_lost_powers(given[name].right)
            elif name in EXPRESSIONS and isinstance(value, str):
                shown[name] = parse(value)
                given[name] = Variable(deparse(shown[name]), shown[name])
                typed.append(shown[name])
            else:
                if name == "subset":
                    _refuse_plain_positions(value)
                shown[name] = _shown(name, value, caller, shown.get("data"), environment)
                if name != "data":
                    given[name] = snapshot(value)
                if name in ("data", *EXPRESSIONS):
                    origins[name] = Origin.of(value, given.get(name, environment.data), caller.name_of(value), caller)
        handed = carried if caller.given is None else caller.given
        env = self.env if handed is None else Origin(None, reference=lambda: handed)
        keep_order = self.keep_order
        if "formula" in arguments:
            keep_order = hasattr(described := arguments["formula"], "model_terms") and described.model_terms.keeps_order
        request = replace(
            self,
            given=given,
            shown=shown,
            environment=environment,
            argument_origins=origins,
            env=env,
            keep_order=keep_order,
        )
        return request.capturing(typed, caller)

    def capturing(self, nodes: Iterable[Node], caller: Caller) -> "Request":
        """Return the request with copies of the caller's variables that the expressions name, where it has none."""
        environment, held = self.environment.capturing(nodes, caller), self.environment.captured
        if environment is self.environment:
            return self
        new = {name: copy for name, copy in environment.captured.items() if name not in held}
        origins = {name: Origin.of(caller[name], copy, name, caller) for name, copy in new.items()}
        return replace(self, environment=environment, variable_origins={**self.variable_origins, **origins})

    def with_variables(self, variables: Mapping[str, Any], caller: Caller) -> "Request":
        """Return the request with new copies of these variables."""
        captured, origins = dict(self.environment.captured), dict(self.variable_origins)
        for name, value in variables.items():
            captured[name] = snapshot(value)
            origin = Origin.of(value, captured[name], name, caller)
            followed = name in origins and origins[name].original is value
            origins[name] = replace(origin, place=origins[name].place) if followed else origin
        return replace(self, environment=replace(self.environment, captured=captured), variable_origins=origins)

    def with_new_copy(self, argument: str, original: Any) -> "Request":
        """Return the request with a new copy of an argument that has changed in place."""
        request = self.with_argument(argument, original, self.shown[argument])
        copy = request.environment.data if argument == "data" else request.given[argument]
        origins = {**self.argument_origins, argument: replace(self.argument_origins[argument], copy=copy)}
        return replace(request, argument_origins=origins)

    def with_argument(self, name: str, value: Any, shown: Node | None = None) -> "Request":
        """Return the request with an argument of rstep's own choosing."""
        request = replace(self, shown={**self.shown, name: shown or shown_argument(name, value, Caller())})
        if name == "data":
            return replace(request, environment=self.environment.with_data(value))
        return replace(request, given={**self.given, name: snapshot(value)})

    def on_rows_of(self, frame: ModelFrame, terms: Terms) -> "Request":
        """Return the request kept to the frame's rows, even if the terms lack a variable that has missing values."""
        if frame.observations.frame(terms) is frame:
            return self
        rows = frame.index if frame.observations.index.is_unique else row_numbers(frame.rows + 1)
        return self.with_argument("subset", rows, Name("complete"))

    def with_formula(self, formula: Formula) -> "Request":
        given, shown = {**self.given, "formula": formula}, {**self.shown, "formula": formula.node}
        return replace(self, given=given, shown=shown, keep_order=False)

    def shown_as(self, call: str) -> "Request":
        """Return the request with the call that R shows for a fit that a package made.

        That call takes the formula's place until anything changes.
        """
        return replace(self, shown={**self.shown, "formula": parse(call)})

    def respelled(self, formula: Formula, caller: Caller) -> Formula:
        """Return a formula, scope or update that the user typed for this model, in R's spelling."""
        return self._respelled(formula, caller, self.environment)

    def _respelled(self, formula: Formula, caller: Caller, environment: Environment) -> Formula:
        if self.dialect is None and not has_patsy_calls(formula.node):
            return formula
        dialect = self.dialect or typed_for_r
        environment = environment.capturing([formula.node], caller.behind(self.env.original))
        meant = Formula(
            formula.left and dialect(formula.left, environment), dialect(formula.right, environment), formula.library
        )
        if formula.env is not None:
            meant.env = formula.env
        return meant

    def argument_order(self) -> list[str]:
        """Return R's names for the function's arguments, in order."""
        return [name.replace("_", ".") for name in _defaults(self.function)]

    def call(self) -> str:
        if isinstance(whole := self.shown.get("formula"), Call | Constant):
            return deparse_wrapped(whole)
        shown = [(name, self.shown[name]) for name in _defaults(self.function) if name in self.shown]
        arguments = tuple(Argument(node, name.replace("_", ".")) for name, node in shown)
        return deparse_wrapped(Call(self.function.__name__.replace("_", "."), arguments))

    def terms(self) -> Terms:
        return terms_of(read_formula(self["formula"]), self.environment.columns, self.keep_order)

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
            VariableOrigins(self.variable_origins) if self.variable_origins else None,
        )
        return Observations(spec) if self.environment.partitions is None else PartitionedObservations(spec)

    def fitted(self, terms: Terms | None = None) -> Any:
        return self.build(self, terms or self.terms(), self.observations())


def _refuse_plain_positions(subset: Any) -> None:
    if isinstance(subset, RowNumbers | pd.Index) or is_dask(subset):
        return
    if isinstance(value := to_vector(subset, "subset"), Numbers) and value.kind != "logical":
        raise DataError(
            "'subset' holds plain numbers, which count from 1 in R and from 0 in Python. Give True or False for each "
            'row, an Index such as data.index[positions], or R\'s numbers in a string, as in subset="c(1, 5)" or '
            'subset="rows"'
        )


def variables_with(formula: Any) -> Mapping[str, Any] | None:
    """Return the variables that were handed over with a formula or its terms, if any."""
    formula = formula.formula if hasattr(formula, "model_terms") else formula
    return formula.env if isinstance(formula, Formula) else None


def call_text(
    function: Callable[..., Any], arguments: Mapping[str, Any], caller: Caller, kept: Collection[str] = ()
) -> str:
    """Return R's call on one line, with the arguments that are not the defaults, or are `kept`.

    A string in first place is a formula.
    """
    defaults = _defaults(function)
    shown: list[Argument] = []
    for name, value in arguments.items():
        default = defaults.get(name, inspect.Parameter.empty)
        is_default = value is default or (isinstance(value, str | Real) and value == default)
        if not is_default or (name in kept and value is not None):
            node = read_formula(value).node if is_formula(value) and not shown else shown_argument(name, value, caller)
            shown.append(Argument(node, name.rstrip("_").replace("_", ".")))
    return deparse_wrapped(Call(function.__name__.replace("_", "."), tuple(shown))).replace("\n", " ")


def shown_argument(name: str, value: Any, caller: Caller) -> Node:
    """Return the R expression that shows an argument in a call that has no `Request`."""
    return _shown(name, value, caller, None, Environment(None))


def _shown(name: str, value: Any, caller: Caller, data: Node | None, environment: Environment) -> Node:
    """Return an R expression for an argument: its literal, or else the caller's name for it."""
    if isinstance(value, Family):
        link = (Argument(Constant(value.link, "character"), "link"),) if value.link_was_named else ()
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
    if known := caller.name_of(value):
        return Name(known)
    if data is not None and environment.has_column(value):
        return Index(data, "$", (Argument(Constant(value.name, "character")),))
    if name != "data" and isinstance(value, Mapping | list | tuple) and len(value) <= _MOST_VALUES_SHOWN:
        items = value.items() if isinstance(value, Mapping) else [(None, item) for item in value]
        parts = (Argument(_shown(name, item, caller, data, environment), key and str(key)) for key, item in items)
        return Call("list" if isinstance(value, Mapping) else "c", tuple(parts))
    return Name(name)
