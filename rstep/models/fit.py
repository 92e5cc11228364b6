"""A result that has a call, and so can be fitted again."""

from dataclasses import replace
from typing import Any, ClassVar, Self

from rstep import settings
from rstep.design.caller import Env, caller_of
from rstep.entry_point import entry_point
from rstep.formulas.formula import Formula, read_formula
from rstep.formulas.terms import Terms
from rstep.formulas.update import rewritten_terms
from rstep.language.parser import parse
from rstep.language.syntax import Dot, Node, walk
from rstep.models.attribute_hints import AttributeHints
from rstep.models.changes import Changes
from rstep.models.request import EXPRESSIONS, Request, variables_with
from rstep.printing.reports import Reportable


class Fit(AttributeHints, Reportable):
    """A result that keeps its `Request`, from which it shows its call and can be fitted again."""

    request: Request
    model_terms: Terms
    _for_users: ClassVar[str] = "call formula update to_html to_latex to_markdown"  # What each class adds to dir()

    def __dir__(self) -> list[str]:
        classes = [vars(kind) for kind in type(self).__mro__]
        listed = [name for own in classes for name in own.get("_for_users", "").split()]
        return listed + [name for own in classes if not own.get("__module__", "").startswith("rstep.") for name in own]

    @property
    def call(self) -> str:
        return self.request.call()

    @property
    def formula(self) -> Formula:
        return self.model_terms.formula

    @entry_point
    def update(self, formula: str | None = None, *, env: Env = None, **changes: Any) -> Self:
        """Fit the model again with another formula or other arguments, as the function `update` describes."""
        request, old = self.request, self.formula
        new = None if formula is None else read_formula(formula)
        caller = caller_of(env).behind(request.env.original).behind(variables_with(new))
        if new is not None:
            environment = request.environment.with_data(changes["data"]) if "data" in changes else request.environment
            new = replace(request, environment=environment).respelled(new, caller)
        rewritten = None if new is None else rewritten_terms(old, new)
        typed = [parse(changes[name]) for name in EXPRESSIONS if isinstance(changes.get(name), str)]
        if new:
            typed.append(new.node)
        request = Changes(request, caller, _carried_over(old, new), typed, changes).applied().changed(changes, caller)
        request = replace(request, options=settings.current).capturing([(rewritten or self).formula.node], caller)
        fit = (request if rewritten is None else request.with_formula(rewritten.formula)).fitted(rewritten)
        # Terms that were chosen on some rows stay a choice on those rows.
        keeps_choice = getattr(self, "was_selected", False) and "data" not in changes and hasattr(fit, "as_choice")
        return fit.as_choice() if keeps_choice else fit


def _carried_over(old: Formula, new: Formula | None) -> list[Node]:
    """Return the sides of the old formula that the new one still has."""
    sides = [(old.left, new.left if new else None), (old.right, new.right if new else None)]
    return [side for side, over in sides if side and (over is None or Dot() in walk(over))]
