"""Each sourced file as a module that the port imports, or in place of its call where a module would differ.

R's files share one set of variables, and each of Python's modules has its own. So a file becomes a module only if
nothing else sets its variables, and all else that it reads comes from an earlier module.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from rstep.language.script_syntax import Assignment, Function
from rstep.language.syntax import Node, names_in, walk
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.passes.lower.script import Lowered
from rstep.port.python.expressions import Tree
from rstep.port.python.names import Names, is_module, spelled
from rstep.port.python.program import Omission
from rstep.port.sourcing import File, Whole


@dataclass(frozen=True)
class Module:
    name: str
    source: str
    block: list[py.Stmt]


def _outside_functions(tree: Tree) -> Iterator[Tree]:
    yield tree
    if not isinstance(tree, py.Def | py.Lambda):
        for part in tree.parts():
            yield from _outside_functions(part)


def _set_by(block: Iterable[Tree]) -> set[str]:
    """Return the variables that the statements set, change or define, outside any function."""
    found = set()
    for part in (part for statement in block for part in _outside_functions(statement)):
        target = getattr(part, "target", None) or getattr(part, "variable", None)
        while isinstance(target, py.Subscript | py.Attribute):
            target = target.owner
        if isinstance(named := part if isinstance(part, py.Def) else target, py.Def | py.Name):
            found.add(named.name)
    return found


def _read_by(tree: Tree) -> set[str]:
    found = {tree.name} if isinstance(tree, py.Name) else set[str]().union(*map(_read_by, tree.parts()))
    if isinstance(tree, py.Def):
        parameters = (one.value if isinstance(one, py.Starred) else one for one in tree.parameters)
        return found - _set_by(tree.body) - {getattr(one, "name", "") for one in parameters}
    return found - set(tree.parameters) if isinstance(tree, py.Lambda) else found


def _free_in(node: Node) -> set[str]:
    """Return the outer names that R's statement reads. Python's tree would not show those in a formula's text."""
    found: set[str] = set()
    for part in analysis.outside_functions(node):
        found |= analysis.free_names(part) if isinstance(part, Function) else {getattr(part, "name", "")}
    return found


class Modules:
    """The sourced files of one script, as they become modules or stay in place."""

    def __init__(self, whole: Whole, nodes: Sequence[Node], lowered: Sequence[Lowered], names: Names) -> None:
        self.whole, self.nodes, self.lowered = whole, nodes, lowered
        self.made: list[Module] = []
        self.omissions: list[Omission] = []
        self.homes: dict[str, str] = {}  # The module of each variable that one has
        self.sets, self.reads = list[set[str]](), list[set[str]]()  # Of each place
        self.setters, self.readers = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
        self.shared: set[str] = set()  # What <<- sets
        self.in_formulas: list[tuple[int, set[str]]] = []
        for place, (node, one) in enumerate(zip(nodes, lowered, strict=True) if whole.files else ()):
            self._index(place, node, one, lambda own: {names.in_python[x] for x in own if x in names.in_python})

    def _index(self, place: int, node: Node, one: Lowered, in_python: Callable[[set[str]], set[str]]) -> None:
        is_kept = one.status == "translated"
        self.sets.append(_set_by(one.block) | in_python(analysis.assigned(node) if is_kept else set()))
        self.reads.append(in_python(_free_in(node) if is_kept else set()).union(*map(_read_by, one.block)))
        self.shared |= in_python(analysis.assigned_globally(node))
        for name in self.sets[place]:
            self.setters[name].append(place)
        for name in self.reads[place]:
            self.readers[name].append(place)
        if in_formulas := {name for part in walk(node) if analysis.is_formula(part) for name in names_in(part)}:
            self.in_formulas.append((place, in_python(in_formulas)))

    def of_script(self, taken: set[str] | None) -> list[Lowered]:
        """Return the script's own statements. `taken` has the names that no module may have. None forbids all."""
        return list(self._statements(0, len(self.lowered), taken, None))

    def _statements(self, place: int, stop: int, taken: set[str] | None, within: File | None) -> Iterator[Lowered]:
        while place < stop:
            one, file, statement = self.lowered[place], self.whole.files.get(place), self.whole.statements[place]
            if within and one.status == "left out":
                self.omissions.append(Omission(within.name, statement, one.reason))
            if file and one.status != "left out":
                block = [*one.block, *self._file(file, taken)]
                computes = any(not isinstance(own, py.Comment | py.Quoted) for own in block)
                one = replace(one, status="translated" if computes else "set-up", block=block)
            yield one
            place = file.stop if file else place + 1

    def _file(self, file: File, taken: set[str] | None) -> list[py.Stmt]:
        places = range(file.start, file.stop)
        own = set[str]().union(*(self.sets[place] for place in places))
        read = set[str]().union(*(self.reads[place] for place in places))
        foreign = {name for name in read - own if name in self.setters}
        exported = sorted(name for name in own if self._is_wanted(name, places))
        is_apart = exported and foreign <= self.homes.keys() and self._is_apart(places, own, read)
        imports = [py.Import(self.homes[name], (name,)) for name in sorted(foreign & self.homes.keys())]
        block = [statement for one in self._statements(file.start, file.stop, taken, file) for statement in one.block]
        block += map(py.Comment, file.comments)
        if taken is None or not is_apart:
            return [*block, py.Quoted(f"The end of {file.name}")] if block else []
        name = spelled(file.path.stem)
        while not name.isascii() or is_module(name) or name.lower() in taken:
            name = f"{name}_port" if name.isascii() else "helpers"
        taken.add(name.lower())
        self.made.append(Module(name, file.name, [*imports, *block]))
        self.homes |= {variable: name for variable in own if variable not in self.homes}
        return [py.Import(name, tuple(exported))]

    def _is_wanted(self, name: str, places: range) -> bool:
        """Return whether the importer may need a variable.

        A formula that is pasted together may read any value, so only functions are passed over.
        """
        setter = self.nodes[self.setters[name][-1]]
        is_function = isinstance(setter, Assignment) and isinstance(setter.value, Function)
        return not is_function or _reach_beyond(self.readers[name], places)

    def _is_apart(self, places: range, own: set[str], read: set[str]) -> bool:
        """Return whether a file's statements would do the same with variables of their own."""
        if (own | read) & self.shared or any(_reach_beyond(self.setters[name], places) for name in own):
            return False
        parts = [part for place in places for statement in self.lowered[place].block for part in statement.walk()]
        if py.builtin("globals") in parts:
            return False
        # A function may be handed a formula, and would seek its variables in the module.
        elsewhere = (names - own for place, names in self.in_formulas if place not in places)
        has_functions = any(isinstance(part, py.Def | py.Lambda) for part in parts)
        return not (has_functions and any(name in self.setters for names in elsewhere for name in names))


def _reach_beyond(found: list[int], places: range) -> bool:
    return bool(found) and not (found[0] in places and found[-1] in places)
