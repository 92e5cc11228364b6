"""The package broom."""

from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import frame, tibble
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.rows import as_tibble, marking_tibble
from rstep.port.passes.records import Package
from rstep.port.results import CLASSES

package = Package("broom")
package.hides("bootstrap")


def _tidied(call: Invocation) -> py.Expr:
    kind = call.first_kind
    is_tests = kind.is_anova and call.node.function != "augment"
    if kind.is_atomic or (kind.is_opaque and not is_tests) or kind.result in ("printed", "Surv"):
        raise Untranslatable(f"rstep has no {call.node.function} for this result")
    if kind.result and CLASSES[kind.result].python and not hasattr(CLASSES[kind.result].python, call.node.function):
        raise Untranslatable(f"rstep has no {call.node.function} for this result")
    return _as_tibble(call.node.function, call.emit())


def _as_tibble(function: str, plain: py.Expr) -> py.Expr:
    if function != "augment":
        return as_tibble(plain)
    return py.method(plain, "pipe", py.Imported("R", "with_rownames"), kind=tibble(frame()))


for _name in ("tidy", "glance"):
    package.add(_name, frame(), passes_on=True, rule=_tidied, as_value=marking_tibble(_name))
_AUGMENTED = py.call(py.Imported("rstep", "augment"), py.Name("x"), py.Starred(py.Name("more"), "**"))
package.add(
    "augment",
    frame(),
    passes_on=True,
    rule=_tidied,
    as_value=py.Lambda(("x", "**more"), _as_tibble("augment", _AUGMENTED)),
)
