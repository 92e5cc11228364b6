"""A call of a package's function, as its rule sees it. Each argument is lowered once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from rstep.language.syntax import Argument, Call, Constant, Name, Node
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import UNKNOWN, Kind, Use
from rstep.port.passes.effects import effects_of
from rstep.port.passes.idioms.rules import base, simplest
from rstep.port.passes.lower.context import Context, Known
from rstep.port.passes.lower.rehearsal import rehearse
from rstep.port.passes.matching import DOTS, Matched, matched
from rstep.port.passes.records import Effect, Record
from rstep.port.python.names import spelled
from rstep.port.results import CLASSES

Given = list[tuple[Matched, py.Expr]]
ArgumentRule = Callable[[Matched], py.Expr | None]  # For arguments that R does not simply evaluate
_BESIDE_SURVIVAL_TIMES = ("nrow", "ncol", "dim", "names", "colnames", "head", "tail", "print")
_OF_DIMENSIONS = ("dim", "dimnames", "ncol", "colnames", "names", "apply", "str", "data.frame", "as.data.frame")
_RENAMED = {"fileEncoding": "encoding", "formula.": "formula_"}  # R's argument, where rstep has another name for it


@dataclass(frozen=True)
class Invocation:
    """One call of R's, with its function's record and the arguments that have been lowered so far."""

    context: Context
    node: Call
    record: Record
    use: Use = Use.EXACT  # Of its value
    known: Known = field(default_factory=dict)

    def value(self, node: Node, use: Use | None = None) -> py.Expr:
        """Return an argument as typed Python."""
        if id(node) not in self.known:
            usual = self.record.use
            if self.record.hands_on_names:
                usual |= self.use & Use.ANY_NAMES
            self.known[id(node)] = node, self.context.expression(node, usual if use is None else use)
        return self.known[id(node)][1]

    def values(self) -> list[py.Expr]:
        return [self.value(one.value) for one in self.node.arguments if one.value is not None and one != DOTS]

    def joined(self, separator: str) -> str | None:
        """Return the arguments as one string, if all are unnamed and known strings."""
        if any(one.name or one.value is None or one == DOTS for one in self.node.arguments):
            return None
        texts = [value.kind.constant for value in self.values()]
        return separator.join(texts) if all(isinstance(text, str) for text in texts) else None

    @property
    def first_kind(self) -> Kind:
        """The kind of the argument that R dispatches on."""
        first = next((a.value for a in self.node.arguments if a.name in (None, "object", "x") and a != DOTS), None)
        return UNKNOWN if first is None else self.value(first).kind

    def matches(self, signature: Signature | None = None) -> list[Matched]:
        kept = [argument for argument in self.node.arguments if argument.name not in self.record.ignores]
        arguments = [replace(argument, name=_RENAMED.get(argument.name or "", argument.name)) for argument in kept]
        return matched(self.node.function, signature or self.record.signature, arguments)

    def argument(self, parameter: str) -> Node | None:
        """Return the R code that the call gives for a parameter, or None."""
        return next((match.argument.value for match in self.matches() if match.parameter == parameter), None)

    def with_arguments(self, arguments: Sequence[Argument]) -> "Invocation":
        return replace(self, node=replace(self.node, arguments=tuple(arguments)))

    def without_ignored(self) -> "Invocation":
        """Return the call without the arguments that vanish in the dots of R's function, and say so in the port."""
        ignored = [argument for argument in self.node.arguments if self._is_ignored(argument)]
        if not ignored:
            return self
        self.refuse_effects([argument.value for argument in ignored])
        for argument in ignored:
            note = f"R's {self.node.function} ignores the argument {argument.name}, so it is dropped."
            self.context.notes[note] = None
        return self.with_arguments([argument for argument in self.node.arguments if argument not in ignored])

    def _is_ignored(self, argument: Argument) -> bool:
        name, dots = argument.name, self.record.idle_dots
        if name is None or name in self.record.ignores:
            return name is not None
        if dots is None or any(own.startswith(name) for own in dots.parameters.split()):
            return False
        if self.context.methods_of(self.node.function) or self.node.arguments[0].name:
            return False
        if dots.are_evaluated and not (argument.value and analysis.is_constant(argument.value)):
            return False
        kind = self.first_kind
        return (kind.result or kind.form) in dots.classes

    def adding(self, **values: Node) -> "Invocation":
        return self.with_arguments([*self.node.arguments, *(Argument(value, name) for name, value in values.items())])

    def passing_on(self) -> "Invocation":
        """Return the call as one that hands its other arguments on to another function."""
        return replace(self, record=replace(self.record, passes_on=True))

    def as_call_of(self, function: str) -> py.Expr:
        return self.context.call(replace(self.node, function=function), self.use, self.known)

    def emit(
        self,
        rule: ArgumentRule = lambda _: None,
        signature: Signature | None = None,
        kind: Kind | Callable[[Kind], Kind] = lambda usual: usual,
    ) -> py.Expr:
        """Return the simplest form of a call of the record's function. `kind` replaces or refines the record's."""
        context, record = self.context, self.record
        if record.python is None:
            raise lacking(self.node)
        signature, effects = signature or record.signature, record.effects_in(self.node)
        if Effect.RANDOM in effects:
            context.check_draws()
        given = [(match, rule(match) or self._evaluated(match)) for match in self.matches(signature)]
        _check_results(self.node.function, record, [value.kind for _, value in given])
        for match, value in given:
            if match.parameter == "file":
                context.use_file(value.kind.constant, is_written=Effect.WRITES in effects)
        places = {name: place for place, name in enumerate(signature.leading)}
        in_order = sorted(given, key=lambda pair: places.get(pair[0].parameter or "", len(places)))
        if [id(v) for _, v in in_order if v.effects] != [id(v) for _, v in given if v.effects]:
            raise Untranslatable("several arguments have effects, and R may evaluate them in another order")
        usual = record.gives([v.kind for _, v in in_order], {m.parameter: v.kind for m, v in given if m.parameter})
        if in_order and in_order[0][0].parameter in signature.leading[:1]:
            named = [(m.parameter or (m.argument.name and spelled(m.argument.name)), v.kind) for m, v in in_order]
            rehearse(record, {name: kind for name, kind in named if name}, effects)
        arguments = written(context, signature, given, record.passes_on)
        context.pending_effects += bool(effects)
        context.has_figure = context.has_figure or Effect.PLOTS in effects
        kind = kind(usual) if callable(kind) else kind
        return simplest(py.Call(record.python, arguments, kind=kind, is_fresh=True, has_effect=bool(effects)), self.use)

    def _evaluated(self, match: Matched) -> py.Expr:
        node, record = match.argument.value, self.record
        assert node is not None
        if match.argument == DOTS:
            return dots(self.context)
        if match.parameter in ("FUN", "f", "what") and record.takes_function:
            node = Name(str(node.value)) if isinstance(node, Constant) and node.kind == "character" else node
            if isinstance(node, Name):
                return self.context.function_named(node.name)
        value = self.value(node)
        return value.exact if value.kind.form == "formula" and record.in_base and not record.takes_formulas else value

    def refuse_effects(self, nodes: Sequence[Node | None]) -> None:
        """Refuse these arguments if it matters that R may never evaluate them."""
        if any(node and effects_of(self.context, node) & ~Effect.UNKNOWN for node in nodes):
            raise Untranslatable(f"an argument of {self.node.function} has effects, and R may not evaluate it")


def lacking(node: Call) -> Untranslatable:
    """Return the refusal of a function that rstep does not have."""
    name = f"{node.package}::{node.function}" if node.package else node.function
    return Untranslatable(f"rstep has no {name}")


def refuse_survival_column(reader: str, frame: Kind) -> None:
    if frame.has_survival_column:
        raise Untranslatable(f"rstep's {reader} cannot take a frame that has a column of survival times")


def _check_results(function: str, record: Record, kinds: list[Kind]) -> None:
    if function in _OF_DIMENSIONS and any(kind.lacks_middle for kind in kinds):
        raise Untranslatable(f"rstep holds this array without its second dimension, so {function} cannot take it")
    if (record.in_base or function == "summary") and function not in _BESIDE_SURVIVAL_TIMES:
        for kind in kinds:
            refuse_survival_column(function, kind)
    of = next((kind.result for kind in kinds if kind.result), None)
    if of is None or not record.in_base or record.takes_results or (function == "names" and CLASSES[of].has_names):
        return
    if CLASSES[of].python or of in ("summary.lm", "summary.glm"):
        raise Untranslatable(f"rstep's {of} is not a list, as R's is, so {function} cannot take it")
    only = CLASSES[of].also_for.split()
    if (of == "printed" or only) and function not in only:
        raise Untranslatable(f"rstep can print this, but {function} cannot take it")


def dots(context: Context) -> py.Expr:
    if "..." not in context.scope.own_names:
        raise Untranslatable("it uses the ... of another function")
    return py.Starred(py.Name(context.names.new("args")))


def written(
    context: Context, signature: Signature, given: Given, passes_on: bool, name_of: Callable[[str], str] = str
) -> tuple[py.Expr, ...]:
    """Return the arguments with the unnamed ones first. Those that the script named keep their names if they can."""
    by_parameter = {match.parameter: (match, value) for match, value in given if match.parameter}
    among_dots = [(match.argument.name, value) for match, value in given if not match.parameter]
    unnamed = [value for name, value in among_dots if name is None]
    arguments = []
    for place, parameter in enumerate(signature.leading):
        rest = [by_parameter[later][0] for later in signature.leading[place:] if later in by_parameter]
        if parameter not in by_parameter or not (unnamed or any(match.argument.name is None for match in rest)):
            if not all(isinstance(value, py.Starred) for value in unnamed):
                raise Untranslatable("an argument is left empty before the dots")
            break
        arguments.append(by_parameter.pop(parameter)[1])
    arguments += _dots_written(signature, among_dots, passes_on)
    if any(isinstance(value, py.Starred) for value in unnamed):
        arguments.append(py.Starred(py.Name(context.names.new("kwargs")), "**"))
    return (*arguments, *(py.Keyword(name_of(name), value) for name, (_, value) in by_parameter.items()))


def _dots_written(signature: Signature, dots: Sequence[tuple[str | None, py.Expr]], passes_on: bool) -> list[py.Expr]:
    names = [name for name, _ in dots]
    needs_place = [name is None or name in signature.names or names.count(name) > 1 for name in names]
    last_placed = max((place for place, needs in enumerate(needs_place) if needs), default=-1)
    placed, keywords = list[py.Expr](), list[py.Expr]()
    for place, (name, value) in enumerate(dots):
        if name is None:
            placed.append(value)
        elif passes_on:
            keywords.append(py.Keyword(spelled(name), value.exact))
        elif place <= last_placed:
            placed.append(base("named", name, value))
        else:
            keywords.append(py.Keyword(name, value))
    return placed + keywords
