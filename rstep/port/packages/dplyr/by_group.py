"""The verbs of a grouped frame as pandas' `groupby`. Each rule returns None, having lowered nothing, if it cannot."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rstep.language.syntax import Argument, Call, Chain, Constant, Name, Node, Parentheses, Unary, names_in
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.kinds import UNKNOWN, Kind, Mode, Use
from rstep.port.passes.facts.rules import switch
from rstep.port.passes.idioms.rules import base, idiom
from rstep.port.passes.idioms.tables import (
    assigned,
    counted,
    fitting,
    is_mask,
    keywords,
    marked,
    masked,
    one_or_all,
    opened,
    substituted,
    unmarked,
)
from rstep.port.passes.idioms.verbs import sorted_by
from rstep.port.passes.lower.context import Context
from rstep.port.passes.lower.rows import of_rows
from rstep.port.sizes import Bounds, Size

Arguments = Sequence[Argument]
_IN_PANDAS = {"mean": "mean", "sum": "sum", "var": "var", "sd": "std", "median": "median", "min": "min", "max": "max"}
_ADDING = ("mean", "sum", "var")  # Of short decimals, pandas' would print otherwise than R's in one group of 200.
OPERATORS = {"+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", "<=", ">", ">=", "&", "|"}
BY_VALUE = ("log", "log2", "log10", "log1p", "exp", "sqrt", "abs", "round", "floor", "ceiling", "is.na")
_SKIPPING = Argument(analysis.TRUE, "na.rm"), Argument(Name("T"), "na.rm")
_FEW_ROWS = 1000
_COUNT = Kind(mode="integer", complete=True, bounds=Bounds(are_whole=True))


@dataclass(frozen=True)
class _Summary:
    column: str
    function: py.Expr  # As `agg` and `transform` take it
    kind: Kind


def _is_usual(context: Context, node: Call) -> bool:
    """Return whether the call is of the function that its name suggests."""
    return node.package in (None, "base", "stats", "dplyr") and context.record_of(node) is not None


def _may_have_many_groups(data: Kind) -> bool:
    is_short = data.length is not None and data.length.is_within(Size(_FEW_ROWS))
    return not is_short and any(
        data.column(name).mode not in ("factor", "text", "logical") for name in data.groups or ()
    )


def _summary(context: Context, data: Kind, node: Node | None) -> _Summary | None:
    if not (isinstance(node, Call) and _is_usual(context, node) and data.groups):
        return None
    name, is_skipping = node.function, bool(node.arguments[1:])
    match node.arguments:
        case () if name == "n":
            return _Summary(data.groups[0], py.string("size"), _COUNT)
        case (Argument(Name(column), None), *rest) if column in data.columns and len(rest) < 2:
            values = data.columns[column]
        case _:
            return None
    is_other_t = "T" in names_in(node) and ("T" in data.columns or context.scope.find("T"))
    if values.form == "array" or not values.mode or is_other_t or (is_skipping and rest[0] not in _SKIPPING):
        return None
    if not is_skipping and (name == "length" or (name == "n_distinct" and values.complete)):
        return _Summary(column, py.string("size" if name == "length" else "nunique"), _COUNT)
    is_counted = values.mode == "logical" and name in ("mean", "sum")
    # pandas would give its own kind of float for integers with NA.
    if name not in _IN_PANDAS or not (
        values.mode == "double" or (values.complete and (values.is_numeric or is_counted))
    ):
        return None
    mode: Mode | None = "integer" if is_counted else values.mode
    if name in ("mean", "sd", "var"):
        mode = "double"
    elif name == "median" and mode == "integer":
        mode = "number"
    complete = values.complete and name not in ("sd", "var")
    kind = Kind(mode=mode, complete=complete, is_computed=values.is_computed)
    is_exact = name not in _ADDING or values.is_computed or (values.is_whole and name != "var")
    # pandas always skips NA, and gives NA for no values at all, where R may have NaN or Inf.
    if is_exact and (values.complete or (is_skipping and name in ("sum", "sd", "var", "median"))):
        return _Summary(column, py.string(_IN_PANDAS[name]), kind)
    if _may_have_many_groups(data):  # pandas would call the function for each, where rstep's verb takes all at once.
        return None
    function: py.Expr = py.Imported("R", name)
    if is_skipping and not values.complete:
        function = py.Lambda((own := context.names.new("x", "values"),), py.call(function, py.Name(own), na_rm=True))
    return _Summary(column, function, kind)


@dataclass
class _Reading:
    """Expressions that work value by value, in which a stand-in column takes the place of each summary."""

    context: Context
    data: Kind
    takes_summaries: bool = True
    summaries: dict[str, _Summary] = field(default_factory=dict)

    def by_value(self, node: Node | None) -> Node | None:
        """Return the expression with its stand-ins, or None if it may depend on the groups in another way."""
        if self.takes_summaries and (summary := _summary(self.context, self.data, node)):
            self.summaries[name := f"\0{len(self.summaries)}"] = summary
            return Name(name)
        parts: Sequence[Node | None]
        match node:
            case Constant():
                return None if node.value is None else node
            case Name(name) if name in self.data.columns:
                return node if self.data.columns[name].form != "array" else None
            case Name(name):
                variable = self.context.variable(name) if self.data.has_all_columns else None
                return node if variable and variable.kind.is_scalar else None
            case Parentheses(inner) | Unary("-" | "!", inner):
                parts = [inner]
            case Chain(parts, operators) if set(operators) <= OPERATORS:
                pass
            case Call(name, arguments) if name in BY_VALUE and _is_usual(self.context, node):
                parts = [argument.value for argument in arguments]
                if not all(isinstance(part, Constant) for part in parts[1:]):
                    return None
            case _:
                return None
        changed = {id(part): self.by_value(part) for part in parts}
        return None if None in changed.values() else analysis.mapped(node, lambda part: changed[id(part)] or part)

    def lowered(self, node: Node, use: Use = Use.ANY_NAMES) -> py.Expr:
        """Return the function of the rows, with pandas' summaries for the stand-ins."""
        columns = {**self.data.columns, **{name: summary.kind for name, summary in self.summaries.items()}}
        function = of_rows(self.context, replace(self.data, columns=columns, groups=()), node, use)
        if not isinstance(function, py.Lambda):
            return function
        rows = py.Name(function.parameters[0])
        changes: dict[py.Expr, py.Expr] = {
            py.subscript(rows, name): py.method(
                py.subscript(_grouped(rows, self.data), summary.column), "transform", summary.function
            )
            for name, summary in self.summaries.items()
        }
        return replace(function, body=substituted(function.body, changes).of(function.kind))

    def column(self, name: str, node: Node) -> py.Expr:
        """Return what `assign` takes for a new column, which the later expressions then see."""
        function = self.lowered(node)
        if isinstance(function, py.Lambda):
            rows = py.Name(function.parameters[0], kind=self.data)
            function = replace(function, body=base("as_column", function.body, rows))
        else:
            function = fitting(function, self.data) or function
        self.data = self.data.with_column(name, replace(function.kind, form="vector"))
        return function


def _grouped(frame: py.Expr, kind: Kind, **options: py.Value) -> py.Expr:
    """Return pandas' `groupby` for the groups of this kind.

    pandas, like dplyr, sorts text by its code points, and puts NA last.
    """
    assert kind.groups
    keys = [kind.columns.get(name, UNKNOWN) for name in kind.groups]
    if any(key.mode in ("factor", None) for key in keys):
        options["observed"] = True
    if not all(key.complete for key in keys):
        options["dropna"] = False
    return py.method(frame, "groupby", one_or_all(kind.groups), *keywords(options))


def _are_new_columns(arguments: Arguments, groups: Sequence[str]) -> bool:
    names = [argument.name for argument in arguments]
    are_free = all(name and name[0] != "." and name not in ("self", "func", *groups) for name in names)
    return bool(names) and are_free and len(set(names)) == len(names)


def _filtered(context: Context, data: py.Expr, arguments: Arguments) -> py.Expr | None:
    reading = _Reading(context, data.kind)
    nodes = [node for one in arguments if not one.name and (node := reading.by_value(one.value))]
    columns = data.kind.columns.keys() | reading.summaries.keys()
    if not nodes or len(nodes) < len(arguments) or not all(names_in(node) & columns for node in nodes):
        return None
    tests = [reading.lowered(node, Use.ANY_NAMES | Use.NA_IS_FALSE) for node in nodes]
    if not all(is_mask(test.kind, data.kind) for test in tests):  # Then R stops, or it is a column of an unknown type.
        return py.method(data, "pipe", py.Imported("dplyr", "filter"), *tests, kind=data.kind.with_other_rows())
    return masked(data, tests, data.kind.with_other_rows(), renumber=True)


def _mutated(context: Context, data: py.Expr, arguments: Arguments) -> py.Expr | None:
    if not _are_new_columns(arguments, data.kind.groups or ()):
        return None
    reading, nodes = _Reading(context, data.kind), {}
    for argument in arguments:
        if (node := reading.by_value(argument.value)) is None:
            return None
        nodes[str(argument.name)] = node
        reading.data = reading.data.with_column(str(argument.name), Kind("vector"))
    reading.data = data.kind
    columns = {name: reading.column(name, node) for name, node in nodes.items()}
    return assigned(data, columns, reading.data)


def _summarised(context: Context, data: py.Expr, arguments: Arguments, **options: py.Value) -> py.Expr | None:
    """Return `summarise` with `agg`, if it has summaries of columns and then only arithmetic on those."""
    groups, summaries, later = data.kind.groups or (), dict[str, _Summary](), dict[str, Node]()
    if not _are_new_columns(arguments, groups) or not data.kind.columns.keys() >= set(groups):
        return None
    for name, node in ((str(argument.name), argument.value) for argument in arguments):
        made = summaries.keys() | later.keys()
        if node and not later and not names_in(node) & made and (summary := _summary(context, data.kind, node)):
            summaries[name] = summary
        elif node and made and names_in(node) and names_in(node) <= made:
            reading = _Reading(context, replace(data.kind, columns=dict.fromkeys(made, UNKNOWN)), takes_summaries=False)
            if reading.by_value(node) is None:
                return None
            later[name] = node
        else:
            return None
    result = _aggregated(data, data.kind, summaries, **options)
    if later:
        reading = _Reading(context, result.kind)
        result = assigned(result, {name: reading.column(name, node) for name, node in later.items()}, reading.data)
    return marked(result, replace(result.kind.with_other_rows(), groups=groups[:-1]))


def _aggregated(data: py.Expr, kind: Kind, summaries: dict[str, _Summary], **options: py.Value) -> py.Expr:
    """Return a row for each group, without a tibble's mark."""
    bare, keys = unmarked(data), kind.with_other_rows().columns
    columns = {name: keys[name] for name in kind.groups or ()} | {name: one.kind for name, one in summaries.items()}
    named = keywords({name: (one.column, one.function) for name, one in summaries.items()})
    own = Kind("frame", rows=counted(), columns=columns, has_all_columns=True, is_plain=bare.kind.is_plain, groups=())
    return py.method(_grouped(bare, kind, as_index=False, **options), "agg", *named, kind=own)


@idiom("dplyr.count")
def _tallied(call: py.Call, use: Use) -> py.Expr | None:
    (data, *given), options, kind = call.positional, call.keywords, call.arguments[0].kind
    if not opened(data, may_have_groups=True) or not (kind.is_plain or kind.is_tibble):
        return None
    keys = tuple(dict.fromkeys([*(kind.groups or ()), *(key.kind.constant for key in given)]))
    name, is_sorted = options.get("name", py.string("n")).kind.constant, switch(options.get("sort"))
    if not keys or not kind.columns.keys() >= set(keys) or is_sorted is None or options.keys() - {"name", "sort"}:
        return None
    if not isinstance(name, str) or not _are_new_columns([Argument(None, name)], keys):
        return None
    made = _aggregated(data, replace(kind, groups=keys), {name: _Summary(keys[0], py.string("size"), _COUNT)})
    made = sorted_by(made, {name: False}, made.kind, renumber=True) if is_sorted else made
    return made if kind.is_plain else marked(made, replace(made.kind.with_other_rows(), groups=kind.groups))


_RULES = {"filter": _filtered, "mutate": _mutated, "summarise": _summarised}


def in_pandas(context: Context, verb: str, data: py.Expr, arguments: Arguments) -> py.Expr | None:
    """Return the verb with `groupby`, or None if the frame has no known groups or pandas cannot do it."""
    is_grouped = data.kind.groups and opened(data, may_have_groups=True)
    return _RULES[verb](context, data, arguments) if is_grouped and verb in _RULES else None


def by_keys(context: Context, verb: str, data: py.Expr, keys: list[str], arguments: Arguments) -> py.Expr | None:
    """Return the verb with `.by`, whose groups come as they first appear and are then forgotten."""
    kind = data.kind
    if not (bare := opened(data)) or verb not in _RULES or not (kind.is_tibble or verb != "filter"):
        return None
    grouped = marked(bare, replace(kind.with_other_rows(), groups=tuple(keys)))
    if verb == "summarise":
        made = _summarised(context, grouped, arguments, sort=False)
    else:
        made = _RULES[verb](context, grouped, arguments)
    if made is None:
        return None
    return unmarked(made) if kind.is_plain else marked(unmarked(made), replace(made.kind, groups=()))
