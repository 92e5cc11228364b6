"""Formulas, which stay R's text."""

from dataclasses import replace

from rstep.base.registry import in_formulas
from rstep.language.deparse import deparse
from rstep.language.syntax import Call, Construct, Index, Name, Node, walk
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind
from rstep.port.passes.facts.designs import design_of
from rstep.port.passes.lower.context import Context

_OF_A_FIT = ("resid", "residuals", "fitted", "fitted.values", "predict", "rstandard", "rstudent", "hatvalues")


def formula(context: Context, node: Node) -> py.Expr:
    check_evaluable(context, node)
    text = py.Literal(deparse(node))
    kind = Kind("formula", design=None if context.outline.may_keep_gaps else design_of(node))
    return replace(py.call(py.Imported("rstep", "formula"), text, kind=kind), plain=text)


def check_evaluable(context: Context, node: Node) -> None:
    """Refuse unless rstep can evaluate this as R would, among the data and the script's variables."""
    columns = {name for mask in context.masks for name in mask.frame.kind.columns}
    for part in walk(node):
        if isinstance(part, Construct | analysis.Piped):
            raise Untranslatable("a formula can hold only calls and operators")
        if isinstance(part, Index) and isinstance(part.target, Name) and part.target.name not in columns:
            kind = context.expression(part.target).kind
            if kind.form not in (None, "frame", "array", "vector", "list") and kind.result != "Surv":
                raise Untranslatable(f"a formula cannot take a part of {part.target.name}")
        elif isinstance(part, Name) and part.name not in columns and context.scope.find(part.name):
            context.check_not_lost(part.name)
            _check_spelling(context, part.name)
        elif isinstance(part, Call) and (function := context.own_function(part.function)):
            context.check_can_run(function)
            context.parameters.note_unseen(part.function)
            _check_spelling(context, part.function)
        elif isinstance(part, Call) and part.function in _OF_A_FIT and len(part.arguments) == 1:
            context.names.import_for_formula(part.function.replace(".", "_"))
        elif isinstance(part, Call) and not in_formulas(part.function):
            raise Untranslatable(f"rstep's formulas have no {part.function}")


def _check_spelling(context: Context, name: str) -> None:
    """Refuse a variable that a formula would not find under its Python name.

    An assignment at the top level also sets a variable under R's own spelling.
    """
    outline = context.outline
    is_set_exactly = not (context.scope.outer or name in outline.counters or name in outline.changed_by_functions)
    if context.names.collides(name) and not is_set_exactly:
        raise Untranslatable(f"{name} and another variable have one spelling in Python: rename one")
