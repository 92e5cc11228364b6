"""One record for each R function, and the package that holds them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from functools import cached_property
from importlib import import_module
from typing import Any, Literal, TypeVar

from rstep.base import registry
from rstep.language.syntax import Call, Node
from rstep.matching import Signature
from rstep.port import python as py
from rstep.port.kinds import UNKNOWN, Kind, Use
from rstep.port.passes import infer

_Rule = TypeVar("_Rule", bound=Callable[..., Any])
DATA = (None, "scalar", "vector", "array", "frame")  # The forms of what is no model
_MODULES = {
    "lmerTest": "rstep.lmerTest",
    "rstep": "rstep",
    "R": "rstep.base",
    "dplyr": "rstep.base.dplyr",
    "graphics": "rstep.base.graphics",
}


class Effect(Flag):
    NONE = 0
    PRINTS = auto()
    PLOTS = auto()
    RANDOM = auto()  # It takes random numbers.
    SEEDS = auto()
    WRITES = auto()
    STOPS = auto()
    ASSIGNS = auto()  # By <<-
    ATTACHES = auto()
    MOVES = auto()  # To another working folder
    SETS_ANY = auto()  # Afterwards any variable may be another.
    SESSION = auto()  # Afterwards any result may be another.
    UNKNOWN = auto()  # It has no record, so it may print, plot, write and take random numbers.


@dataclass(frozen=True)
class IdleDots:
    """The arguments that R's function ignores: all whose names are not the start of one of `parameters`."""

    parameters: str
    classes: tuple[str | None, ...]  # The results or forms of the first argument for which that holds
    are_evaluated: bool = False


@dataclass(frozen=True)
class Record:
    """What the port knows of one R function.

    With neither `python` nor a rule, rstep lacks the function and knows only its effects.
    """

    python: py.Imported | None = None
    gives: infer.Gives = field(default=infer.always(UNKNOWN))
    effects: Effect | Callable[[Call], Effect] = Effect.NONE
    is_visible: bool | Callable[[Call], bool] = True  # R prints its value.
    is_plot: bool = False  # A statement that calls it is there only to draw.
    has_value: bool = False  # It is a plot whose value rstep computes, and which `plot = FALSE` keeps from drawing.
    is_layer: bool = False  # It adds to the current plot.
    sets_device: bool = False  # It says where and how the next plots are drawn.
    gives_handle: bool = False  # It is a plot whose value the port has, for other plots to use.
    # It is of ggplot2's grammar: its value is a plot or a part of one, or it acts on one, as by saving it.
    in_grammar: Literal["value", "action", None] = None
    is_for_plots: bool = False  # Its value is often only drawn.
    is_set_up: bool | Callable[..., bool] = False  # It computes nothing. A function is given the context and the call.
    only_if_loaded: bool = False  # Another package has the name too, and is meant unless this one is loaded.
    selects: bool = False  # `--check` reports on its choice.

    # How it takes its arguments
    use: Use = Use.EXACT
    hands_on_names: bool = False  # Their names only become those of its value.
    keywords_of: str | None = None  # The function of rstep's whose arguments its keywords are
    passes_on: bool = False  # Its dots are the arguments of a function that it calls.
    takes_function: bool = False  # As FUN, f or what, which may be a string
    takes_results: bool = False  # It is in rstep.base, and yet can take a fitted model or a search.
    takes_formulas: bool = False  # It is in rstep.base, and reads a string as a formula.
    labels: bool = False  # It names values after the variables that hold them.
    is_lazy: bool = False  # It may leave any but its first unevaluated.
    ignores: tuple[str, ...] = ()  # Those that R passes over without a word
    idle_dots: IdleDots | None = None

    # What it needs beyond one call of `python`
    as_value: py.Expr | None = None  # What is passed to another function, if not `python`
    rewrite: Callable[[Call], Node | None] | None = None  # Other R that means the same, or None
    rule: Callable[..., py.Expr] | None = None  # It is given the `Invocation`.
    statement: Callable[..., list[py.Stmt]] | None = None  # The rule for a call that is a whole statement
    nests: bool = False  # That statement may also stand within a block or a function.
    # It is given the context, and by name the values that a function of the script's passes on to it as dots.
    check_dots: Callable[..., None] | None = None

    def effects_in(self, call: Call) -> Effect:
        return self.effects if isinstance(self.effects, Effect) else self.effects(call)

    @property
    def in_base(self) -> bool:
        return self.python is not None and self.python.module not in ("rstep", "lmerTest")

    @property
    def function(self) -> Any:
        assert self.python is not None
        return getattr(import_module(_MODULES[self.python.module]), self.python.name)

    @cached_property
    def signature(self) -> Signature:
        own = Signature.of_python(self.function)
        if self.keywords_of is None:
            return own
        return own.with_keywords_of(Signature.of_python(getattr(import_module("rstep"), self.keywords_of)))


def from_registry(r_name: str) -> Record | None:
    """Return the record of a function of rstep.base, as that describes itself."""
    if (own := registry.by_r_name().get(r_name)) is None:
        return None
    return Record(
        py.Imported("R", own.python_name),
        infer.of_word(own.gives),
        is_visible=not own.invisible,
        use=Use.EXACT if own.reads_names else Use.ANY_NAMES,
        hands_on_names=own.gives.endswith("for each") or own.gives in ("yes or no", "positions", "position"),
        passes_on=own.passes_on,
        takes_function=own.calls is not None,
    )


@dataclass
class Package:
    """An R package. Its methods take the names of several functions in one string."""

    name: str
    attaches: tuple[str, ...] = ()  # The packages that `library` loads before it
    must_be_loaded: bool = False  # Its names mean something else without it.
    records: dict[str, Record] = field(default_factory=dict)
    methods: dict[str, dict[str, Callable[..., py.Expr]]] = field(default_factory=dict)  # By generic and class

    def add(self, names: str, gives: infer.Gives | Kind = UNKNOWN, module: str = "rstep", **traits: Any) -> None:
        """Add functions that rstep has. A name is R's, or R's=Python's where underscores for dots do not give that."""
        for name in names.split():
            r_name, _, python = name.partition("=")
            implementation = py.Imported(module, python or r_name.replace(".", "_"))
            self.records[r_name] = Record(implementation, gives if callable(gives) else infer.always(gives), **traits)

    def describe(self, names: str, **traits: Any) -> None:
        """Say more of functions that were added or that rstep.base has, or tell of ones that rstep lacks."""
        for name in names.split():
            known = self.records.get(name) or from_registry(f"{self.name}::{name}") or from_registry(name)
            self.records[name] = replace(known or Record(), **traits)

    def ignores_others(self, classes: tuple[str | None, ...], are_evaluated: bool = False, **functions: str) -> None:
        """Give each function's parameters in R, where it ignores any other name. An underscore stands for a dot."""
        for name, parameters in functions.items():
            self.describe(name.replace("_", "."), idle_dots=IdleDots(parameters, classes, are_evaluated))

    def hides(self, names: str) -> None:
        """Add functions that rstep lacks, and that have the names of other packages' functions."""
        self.records |= dict.fromkeys(names.split(), Record(only_if_loaded=True))

    def plots(self, names: str, effects: Effect | Callable[[Call], Effect] = Effect.PLOTS, **traits: Any) -> None:
        """Describe functions that only draw."""
        self.describe(names, **{"is_plot": True, "is_visible": False, "effects": effects, **traits})

    def rule(self, names: str, **traits: Any) -> Callable[[_Rule], _Rule]:
        """Register a function that lowers a call of these to an expression."""
        return self._decorator(names, "rule", traits)

    def rewrite(self, names: str, **traits: Any) -> Callable[[_Rule], _Rule]:
        """Register a function that gives other R with the same meaning, or None."""
        return self._decorator(names, "rewrite", traits)

    def statement(self, names: str, **traits: Any) -> Callable[[_Rule], _Rule]:
        """Register a function that lowers a call of these to whole statements."""
        return self._decorator(names, "statement", traits)

    def method(self, generics: str, of_class: str) -> Callable[[_Rule], _Rule]:
        """Register the rule for another package's functions, where their first argument has this class."""

        def register(rule: _Rule) -> _Rule:
            for generic in generics.split():
                self.methods.setdefault(generic, {})[of_class] = rule
            return rule

        return register

    def _decorator(self, names: str, part: str, traits: dict[str, Any]) -> Callable[[_Rule], _Rule]:
        def register(rule: _Rule) -> _Rule:
            self.describe(names, **{part: rule}, **traits)
            return rule

        return register
