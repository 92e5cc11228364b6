"""The package broom."""

from rstep.port import python as py
from rstep.port.kinds import frame
from rstep.port.passes.infer import PRINTED
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.rows import as_tibble, marking_tibble
from rstep.port.passes.records import Package
from rstep.port.refusal import Untranslatable
from rstep.port.results import CLASSES

package = Package("broom")


def _tidied(call: Invocation) -> py.Expr:
    of, is_table = call.first_kind.result, call.first_kind == PRINTED
    if is_table or (of and not hasattr(CLASSES[of].python, call.node.function)):
        raise Untranslatable(f"rstep has no {call.node.function} for this result")
    return as_tibble(call.emit())


for _name in ("tidy", "glance"):
    package.add(_name, frame(), passes_on=True, rule=_tidied, as_value=marking_tibble(_name))
