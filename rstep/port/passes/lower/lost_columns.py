"""A frame that lacks only some new columns. It counts as lost, except in statements that surely read none of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from rstep.language.script_syntax import Assignment, Function
from rstep.language.syntax import Argument, Call, Constant, Dot, Index, Name, Node, children, names_in, walk
from rstep.port import analysis
from rstep.port.passes.lower.context import Context
from rstep.port.passes.scope import Variable

# These read from their `data` only what their arguments name.
_BY_FORMULA = (
    "lm", "glm", "aov", "glm.nb", "polr", "multinom", "coxph", "survfit", "lmer", "glmer", "regsubsets",
    "model.matrix", "t.test", "aggregate", "xtabs", "plot", "boxplot",
)  # fmt: skip
_MAKING_FORMULAS = {"as.formula", "formula", "reformulate", "terms", "paste", "paste0", "sprintf"}


def without_new_column(context: Context, node: Node) -> tuple[str, Variable] | None:
    """Return the variable as it is once this statement is left out, if all that it does is to add a column."""
    match node:
        case Assignment(Index(Name(name), "$" | "[[", (Argument(Constant(str(column), "character")),)), value, False):
            if name in analysis.assigned(value) or name in context.outline.changed_by_functions:
                return None
        case _:
            return None
    held = context.scope.variables.get(name, Variable())
    rest = held.rest or held
    if rest.lost_at or rest.kind.form != "frame" or not rest.kind.has_all_columns or column in rest.kind.columns:
        return None
    rest = replace(rest, binding=(id(node), id(node)), lacks=(*rest.lacks, column), is_fresh=False, owns_cells=False)
    return name, Variable(lost_at=held.lost_at or context.line, rest=rest)


@contextmanager
def others_in_reach(context: Context, node: Node) -> Iterator[None]:
    """Give a top-level statement each such frame whose lost columns it cannot read."""
    variables = context.scope.variables
    lent = {
        name: (held, held.rest)
        for name in _frames_behind(context, node)
        if (held := variables.get(name)) and held.rest and _reads_only_others(context, node, name, held.rest)
    }
    variables.update({name: rest for name, (_, rest) in lent.items()})
    try:
        yield
    finally:
        variables.update({name: held for name, (held, _) in lent.items() if name in variables})


def _frames_behind(context: Context, node: Node) -> set[str]:
    """Return the names that the statement reads, and those that a refit of its models would."""
    names = names_in(node)
    sources = [variable.kind.source for name in names if (variable := context.scope.find(name))]
    return names.union(*(source.bindings for source in sources if source))


def _reads_only_others(context: Context, node: Node, frame: str, rest: Variable) -> bool:
    names = names_in(node)
    if names & set(rest.lacks) or frame in analysis.assigned(node) or not _by_other_names(context, node, frame, rest):
        return False
    if any(isinstance(part, Function) for part in walk(node)):
        return False
    functions = [one for name in names.union(analysis.called(node)) for one in context.functions_in(name)]
    if any(frame in context.reach(function)[0] for function in functions):
        return False
    records = [context.record_of(part) for part in walk(node) if isinstance(part, Call)]
    may_refit = functions or "update" in analysis.called(node) or any(record and record.selects for record in records)
    return not may_refit or _has_terms_written_out(context, node)


def _has_terms_written_out(context: Context, node: Node) -> bool:
    """Return whether a model that the statement refits can gain only the columns that it names."""
    kinds = [variable.kind for name in names_in(node) if (variable := context.scope.find(name))]
    has_text = any(isinstance(part, Constant) and "~" in str(part.value) for part in walk(node))
    is_plain = all(kind.result or kind.form == "frame" or kind.mode not in (None, "text") for kind in kinds)
    return is_plain and not has_text and _MAKING_FORMULAS.isdisjoint(analysis.called(node))


def _by_other_names(context: Context, node: Node, frame: str, rest: Variable) -> bool:
    """Return whether each mention of the frame picks other columns by name, or only counts its rows."""
    parts = children(node)
    match node:
        case Name(name):
            return name != frame
        case Index(Name(name), _, (*rows, Argument(choice, None))) if name == frame:
            columns = analysis.constants_in(choice) or []
            if columns and all(one in rest.kind.columns for one in columns):
                parts = [one.value for one in rows if one.value]
        case Call("nrow", (Argument(Name()),)) if context.record_of(node):
            return True
        case Call(name, (Argument(formula), *_)) if name in _BY_FORMULA and formula and context.record_of(node):
            # A refit that no statement shows, as in a function, would take a variable for the column of its name.
            has_namesake = not context.outline.variables.isdisjoint(rest.lacks)
            if analysis.is_formula(formula) and Dot() not in walk(formula) and not has_namesake:
                parts = [one.value for one in node.arguments if one.value and one != Argument(Name(frame), "data")]
    return all(_by_other_names(context, part, frame, rest) for part in parts)
