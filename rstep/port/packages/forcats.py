"""The package forcats. pandas' `.cat` serves only where no level is named, as a category may be a number."""

from dataclasses import replace

from rstep.base import registry
from rstep.language.syntax import Argument, Call, Name, Node
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Use
from rstep.port.passes.facts.rules import name_of
from rstep.port.passes.idioms.rules import idiom
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.records import Package

package = Package("forcats")
_RENAMED = {".f": None, ".x": "x", ".fun": "FUN", ".desc": "desc"}
_LACKING = (".na_rm", ".default", "group_other")
_LABELLED_READERS = {"read_dta", "read_stata", "read_sav", "read_spss"}


def _without_dots(call: Invocation) -> py.Expr:
    """Lower a function of forcats, without the dots that start the names of some of R's parameters."""
    arguments = sorted(call.node.arguments, key=lambda argument: argument.name != ".f")
    if lacking := next((one.name for one in arguments if one.name in _LACKING), None):
        raise Untranslatable(f"rstep's {call.node.function} has no argument {lacking}")
    renamed = [
        Argument(one.value and analysis.as_function(one.value), _RENAMED.get(one.name or "", one.name))
        for one in arguments
    ]
    # Only `fct_reorder` calls a function. For the others, `f` is the factor.
    call = replace(call.with_arguments(renamed), record=replace(call.record, takes_function=False))
    match call.argument("FUN") if call.node.function == "fct_reorder" else None:
        case Name(name) as function:
            call.known[id(function)] = function, call.context.function_named(name)
    return call.emit()


package.describe(" ".join(name for name in registry.by_r_name() if name.startswith("fct_")), rule=_without_dots)
package.describe(" ".join(name for name in package.records if name != "fct_reorder"), takes_function=False)


@package.rewrite("fct_lump_lowfreq")
def _rarest(node: Call) -> Node | None:
    is_plain = len(node.arguments) > 0 and all(argument.name for argument in node.arguments[1:])
    return Call("fct_lump", node.arguments, "forcats") if is_plain else None


@package.rule("as_factor")
def _as_factor(call: Invocation) -> py.Expr:
    """Lower `as_factor`, as an option of the read if it is applied to a file of haven's.

    haven's columns carry labels for their values, and pandas' do not.
    """
    match call.node.arguments:
        case (Argument(Call(reader) as read),) if reader in _LABELLED_READERS:
            labelled = Argument(Name("T"), "as_factor")
            return call.context.expression(replace(read, arguments=(*read.arguments, labelled)))
    if any(call.context.outline.is_used_after(reader, -1) for reader in _LABELLED_READERS):
        raise Untranslatable("rstep keeps the labels of values only where as_factor is applied to the read itself")
    return call.emit()


@idiom("fct_drop", "fct_rev")
def by_categories(call: py.Call, use: Use) -> py.Expr | None:
    x = call.arguments[0]
    if len(call.arguments) != 1 or x.kind.held != "column" or x.kind.mode != "factor":
        return None
    levels, kind = py.Attribute(x, "cat"), replace(call.kind, held="column", complete=x.kind.complete)
    if name_of(call) == "fct_drop":
        return py.method(levels, "remove_unused_categories", kind=kind)
    if not isinstance(x, py.Name | py.Subscript):  # It is written twice.
        return None
    backwards = py.Subscript(py.Attribute(levels, "categories"), py.Slice(step=py.Literal(-1)))
    return py.method(levels, "reorder_categories", backwards, kind=kind)
