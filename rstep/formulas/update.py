"""R's `update` for formulas."""

from dataclasses import replace

from rstep.errors import RDifferenceWarning, quoted, warn
from rstep.formulas.algebra import warn_of_lost_powers
from rstep.formulas.dots import substitute
from rstep.formulas.formula import Formula
from rstep.formulas.terms import Terms, terms_of
from rstep.language import syntax
from rstep.language.syntax import Constant, Dot


def updated_terms(old: Formula, new: Formula) -> Terms:
    """Return the model that `new` describes, where a `.` is that side of `old`."""
    left = new.left
    if old.left is not None:
        left = substitute(left or Dot(), old.left, inside_variables=True)
    if isinstance(left, Constant) and left.kind == "NULL":
        left = None
    terms = terms_of(Formula(left, substitute(new.right, old.right, inside_variables=True)))
    terms = terms.rewritten(terms.terms)
    return replace(terms, written=Formula(left, terms.formula.right, new.library)) if new.library else terms


def rewritten_terms(old: Formula, new: Formula) -> Terms:
    """Return the `updated_terms` for a formula that the user typed, and give the warnings that it deserves."""
    warn_of_lost_powers(new.right)
    warn_if_r_drops_parentheses(rewritten := updated_terms(old, new))
    return rewritten


def warn_if_r_drops_parentheses(terms: Terms) -> None:
    """Warn where R would rewrite y ~ a + (b > 1) as y ~ a + b > 1, which is another model."""
    used = {v.label: v.node for term in terms.terms for v in term.variables}
    exposed = [label for label, node in used.items() if syntax.AND <= syntax.precedence(node) <= syntax.COMPARE]
    crossed = {label for term in terms.terms if len(term.key) > 1 for label in term.key}
    exposed += [label for label, node in used.items() if syntax.precedence(node) == syntax.OR and label in crossed]
    if exposed and (len(used) > 1 or terms.offsets or not terms.intercept):
        warn(
            f"R drops the parentheses round {quoted(exposed)} when it rewrites a formula, and so fits another "
            "model. rstep keeps them; with I() round the comparison, R agrees",
            RDifferenceWarning,
        )
