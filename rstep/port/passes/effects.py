"""What running a piece of R may do besides giving a value. Only a function's record or its body tells."""

from rstep.language.script_syntax import Assignment, Braces, For, Function, If, While
from rstep.language.syntax import Call, Chain, Name, Node, children
from rstep.port import analysis
from rstep.port.passes.matching import matched, signature_of
from rstep.port.passes.records import Effect, Record
from rstep.port.passes.resolve import Resolver, Summary, summarised

MAY_TAKE_NUMBERS = Effect.RANDOM | Effect.SEEDS | Effect.UNKNOWN


def effects_of(resolver: Resolver, node: Node) -> Effect:
    """Return the effects of the node, and of every function of the script's that it may call."""
    if isinstance(node, Function) and id(node) in resolver.known_effects:
        return resolver.known_effects[id(node)]
    found, seen = Effect.NONE, set[str]()
    waiting = [resolver.summary(node) if isinstance(node, Function) else summarised(node)]
    for summary in waiting:
        found |= _direct(resolver, summary)
        new = summary.names - seen
        new |= {method for name in new for method in resolver.methods_of(name).values()} - seen
        seen |= new
        for function in (function for name in new for function in resolver.functions_in(name)):
            if id(function) in resolver.known_effects:
                found |= resolver.known_effects[id(function)]
            else:
                waiting.append(resolver.summary(function))
    if isinstance(node, Function):
        resolver.known_effects[id(node)] = found
        resolver.consulted |= seen
    return found


def _direct(resolver: Resolver, summary: Summary) -> Effect:
    found = Effect.ASSIGNS if summary.assigns else Effect.NONE
    for call in summary.calls:
        if call.function not in summary.own_names or resolver.record_of(call):
            found |= of_call(resolver, call, summary.own_names)
    called = {call.function for call in summary.calls}
    for name in summary.names - called - summary.own_names:  # It may be a function that is passed to another.
        if not resolver.scope.find(name) and (record := resolver.in_packages(name)):
            found |= record.effects_in(Call(name, ())) & Effect.RANDOM
    return found


def of_call(resolver: Resolver, call: Call, local: set[str] | None = None) -> Effect:
    """Return the effects of the called function alone, without its arguments or a body of the script's."""
    if record := resolver.record_of(call):
        is_given_unknown = record.takes_function and _is_given_unknown(resolver, call, local or set())
        return record.effects_in(call) | (Effect.UNKNOWN if is_given_unknown else Effect.NONE)
    if call.package or not resolver.is_own(call.function):
        return Effect.UNKNOWN
    if resolver.own_function(call.function):
        return Effect.NONE
    return Effect.UNKNOWN | (Effect.ASSIGNS if resolver.outline.changed_by_functions else Effect.NONE)


def _is_given_unknown(resolver: Resolver, call: Call, local: set[str]) -> bool:
    given = [one.value for one in call.arguments[1:] if one.name in (None, "FUN", "f")]
    names = [value.name for value in given if isinstance(value, Name) and value.name not in ("T", "F", "...")]
    return any(name not in local and not resolver.scope.find(name) and not resolver.in_packages(name) for name in names)


def forced_first(resolver: Resolver, function: Function) -> list[str]:
    """Return the parameters that a call surely evaluates before any effect of its own, in that order."""
    return _Forcing(resolver, function, ()).run()


class _Forcing:
    """A walk through a function's body that lists its parameters as R would first evaluate them."""

    def __init__(self, resolver: Resolver, function: Function, callers: tuple[Function, ...]) -> None:
        self.resolver, self.function, self.callers = resolver, function, (*callers, function)
        self.waiting = {str(parameter.name) for parameter in function.parameters}
        self.forced: list[str] = []

    def run(self) -> list[str]:
        self._follow(self.function.body)
        return self.forced

    def _follow(self, node: Node) -> bool:
        """Return whether what comes after the node surely runs, with no effect before it."""
        match node:
            case Name(name) if name in self.waiting:
                self.waiting.remove(name)
                self.forced.append(name)
                return True
            case Function():
                return True
            case Assignment(target, value, is_global):
                goes_on = self._follow(value) and (isinstance(target, Name) or self._follow(target))
                self.waiting.discard(analysis.root_of(target) or "")
                return goes_on and not is_global
            case If(condition, then, otherwise):
                return self._follow(condition) and self._either(then, otherwise or Braces(()))
            case For(_, first, body) | While(first, body):
                is_run = isinstance(first, Chain) and first.operators == (":",)
                return self._follow(first) and (self._follow(body) if is_run else self._is_quiet(body))
            case Chain((first, *rest), ("&&" | "||", *_)):
                return self._follow(first) and all(map(self._is_quiet, rest))
            case Call():
                return self._call(node, self.resolver.record_of(node))
        return analysis.is_formula(node) or all(map(self._follow, children(node)))

    def _either(self, *branches: Braces) -> bool:
        waiting, forced, ends = self.waiting, self.forced, []
        for branch in branches:
            if getattr(analysis.bare(branch), "function", "") != "stop":
                self.waiting, self.forced = set(waiting), []
                ends.append((self._follow(branch), self.forced))
        on_all = [name for name in (ends[0][1] if ends else ()) if all(name in names for _, names in ends)]
        self.waiting, self.forced = waiting - set(on_all), forced + on_all
        return all(goes_on for goes_on, _ in ends)

    def _call(self, node: Call, record: Record | None) -> bool:
        given = children(node)
        if inner := self.resolver.own_function(node.function):
            if any(inner is caller for caller in self.callers):
                return False
            by_name = {
                m.parameter: m.argument.value for m in matched(node.function, signature_of(inner), node.arguments)
            }
            order = _Forcing(self.resolver, inner, self.callers).run()
            return all(self._follow(value) for name in order if (value := by_name.get(name))) and self._is_quiet(node)
        if record and record.is_lazy:
            return all(map(self._follow, given[:1])) and self._is_quiet(node)
        if node.function in ("missing", "UseMethod"):
            given = [Name(str(self.function.parameters[0].name))] if node.function == "UseMethod" else []
        is_quiet = not of_call(self.resolver, node) & ~Effect.STOPS and node.function not in ("return", "UseMethod")
        return all(map(self._follow, given)) and is_quiet

    def _is_quiet(self, node: Node) -> bool:
        return not effects_of(self.resolver, node) & ~Effect.STOPS and "return" not in analysis.called(node)
