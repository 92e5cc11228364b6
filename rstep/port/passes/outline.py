"""What one reading of the whole script tells of its names, so that no later pass need look ahead."""

import math
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from rstep.language.script_syntax import Assignment, Braces, For, Qualified
from rstep.language.syntax import Call, Constant, Dot, Index, Name, Node, children, names_in, walk
from rstep.port import analysis
from rstep.port.passes.closures import Closures
from rstep.port.passes.usage import Usage

_LOADING = ("library", "require", "p_load")


def packages_loaded(node: Node) -> list[str]:
    loadings = [part for part in walk(node) if isinstance(part, Call) and part.function in _LOADING]
    given = [one.value for call in loadings for one in call.arguments if one.name in (None, "package") and one.value]
    return [name for value in given if (name := analysis.root_of(value))]


def _loose_names(node: Node) -> set[str]:
    """Return the names that the node reads, other than in the formula of a call that has its own data."""
    found, waiting = set(), [node]
    while waiting:
        if isinstance(node := waiting.pop(), Name):
            found.add(node.name)
        has_data = isinstance(node, Call) and any(argument.name == "data" for argument in node.arguments)
        waiting += [child for child in children(node) if not (has_data and analysis.is_formula(child))]
    return found


class Outline:
    """Where a script sets and uses each name. A place is the number of a top-level statement, from 0."""

    def __init__(self, script: Braces) -> None:
        self.nodes = [statement.node for statement in script.statements]
        self.variables = analysis.all_variables(script)
        self.changed_by_functions = analysis.assigned_globally(script)
        self.packages = list(dict.fromkeys(packages_loaded(script)))
        self.last_assigned: dict[str, int] = {}
        self.uses = defaultdict[str, list[int]](list)  # The places that read or call each name
        for place, node in enumerate(self.nodes):
            self.last_assigned |= dict.fromkeys(analysis.assigned(node), place)
            for name in names_in(node).union(analysis.called(node)):
                self.uses[name].append(place)
        self._parts = list(walk(script))
        self.names = {part.name for part in self._parts if isinstance(part, Name)}
        self.counters = {part.variable for part in self._parts if isinstance(part, For)}
        self._texts = _texts_in(script)
        self.usage = Usage(script)
        # Without these, a model leaves out each row that has an NA.
        self.may_keep_gaps = not {"na.pass", "na.exclude"}.isdisjoint(self.names | self._texts)

    def is_used_after(self, name: str, place: int) -> bool:
        return name in self.uses and self.uses[name][-1] > place

    def reads_counter(self, name: str, place: int) -> bool:
        """Return whether this statement, or the next that uses the variable, reads it outside a loop that sets it."""
        later = self.uses[name][bisect_right(self.uses[name], place) :][:1]
        return any(analysis.reads_outside_its_loops(self.nodes[one], name) for one in (place, *later))

    @cached_property
    def closures(self) -> Closures:
        return Closures(self.nodes)

    def takes_column_of(self, name: str, value: Node, place: int) -> bool:
        """Return whether this whole statement gives the variable its last value, on which a later one uses `$`."""
        is_whole = getattr(self.nodes[place], "value", None) is value
        return is_whole and self.last_assigned.get(name) == place and self._last_dollar.get(name, -1) > place

    @cached_property
    def _last_dollar(self) -> dict[str, int]:
        return {
            part.target.name: place
            for place, node in enumerate(self.nodes)
            for part in analysis.outside_functions(node)
            if isinstance(part, Index) and part.operator == "$" and isinstance(part.target, Name)
        }

    @cached_property
    def last_loose(self) -> dict[str, int]:
        """The last place that reads each name other than in the formula of a call that has its own data."""
        return {name: place for place, node in enumerate(self.nodes) for name in _loose_names(node)}

    @cached_property
    def possible_columns(self) -> set[str]:
        """The names and strings of the script, but for those that only the formulas of models with data have."""
        return self._texts | self.last_loose.keys()

    @cached_property
    def numbered_rows(self) -> set[int]:
        """The positions that the script writes out in a first index, with or without a minus."""
        indices = [part.arguments[0].value for part in self._parts if isinstance(part, Index) and part.arguments]
        numbers = (one for index in indices for one in analysis.constants_in(index) or () if isinstance(one, float))
        return {int(abs(number)) for number in numbers if math.isfinite(number)}

    @cached_property
    def has_unwritten_scope(self) -> bool:
        """Whether a search may add terms that the script never names, as those of a model fitted to `y ~ .`."""
        calls = [part for part in self._parts if isinstance(part, Call)]
        has_scope = any(argument.name == "scope" for call in calls for argument in call.arguments)
        return has_scope and any(isinstance(part, Dot) for part in self._parts)

    @cached_property
    def dotted(self) -> dict[str, dict[str, str]]:
        """The variables that are named as S3 methods are, by generic and class."""
        found = defaultdict[str, dict[str, str]](dict)
        for name in sorted(self.last_assigned):
            for place in (place for place, character in enumerate(name) if character == "."):
                found[name[:place]][name[place + 1 :]] = name
        return dict(found)

    @cached_property
    def classes(self) -> set[str]:
        """The classes that the script may give to its own objects."""
        settings = [
            part
            for part in self._parts
            if (isinstance(part, Assignment) and getattr(part.target, "function", "") == "class")
            or (isinstance(part, Call) and part.function == "structure")
        ]
        return {text for setting in settings for text in _texts_in(setting)}

    @cached_property
    def attributes(self) -> set[str]:
        """The attributes that the script sets. An empty name stands for any."""
        targets = [part for one in self._parts if isinstance(one, Assignment) for part in walk(one.target)]
        calls = [part for part in targets if isinstance(part, Call) and part.function in ("attr", "attributes")]
        return {str(getattr(call.arguments[-1].value, "value", "")) for call in calls if call.arguments}

    def possible_data(self) -> tuple[set[str], set[str]]:
        """Return the names that may be data sets, and the packages other than the loaded ones that may have them."""
        qualified = [part for part in self._parts if isinstance(part, Qualified)]
        texts = {text for part in self._parts if getattr(part, "function", "") == "data" for text in _texts_in(part)}
        names = self.names | self.variables | texts | {one.name for one in qualified}
        return names, texts | {one.package for one in qualified}


def _texts_in(node: Node) -> set[str]:
    return {part.value for part in walk(node) if isinstance(part, Constant) and isinstance(part.value, str)}
