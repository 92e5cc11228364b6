"""A formulaic `Formula` or a patsy `ModelDesc` as R's tree. Its library has expanded the terms already."""

from typing import Any

from formulaic import SimpleFormula
from patsy import EvalFactor

from rstep.errors import FormulaError, quoted
from rstep.formulas.python_expressions import Expressions, combined
from rstep.formulas.python_functions import Respeller, as_variable, call
from rstep.language import syntax
from rstep.language.syntax import Call, Constant, Name, Node


def sides_of(described: Any, library: str) -> tuple[Node | None, Node]:
    left, right = ([_variables(term, library) for term in side] for side in _term_lists(described, library))
    if any(len(term) != 1 for term in left):
        raise FormulaError(f"the response of this {library} formula has an intercept or an interaction: use I()")
    responses = [term[0] for term in left]
    predictors = syntax.joined("+", [syntax.joined(":", term) for term in right if term] or [syntax.ONE])
    if [] not in right:  # The intercept is the term without variables.
        predictors = combined("-", [predictors, syntax.ONE])
    response = call("cbind", *responses) if len(responses) > 1 else next(iter(responses), None)
    return response, predictors


def _term_lists(described: Any, library: str) -> tuple[Any, Any]:
    if library == "patsy":
        return described.lhs_termlist, described.rhs_termlist
    if isinstance(described, SimpleFormula):
        return [], described
    parts = described._to_dict(recurse=False)
    if parts.keys() != {"lhs", "rhs"} or not all(isinstance(part, SimpleFormula) for part in parts.values()):
        raise FormulaError('this formulaic formula has several parts: give one, as in Formula("y ~ x")')
    return parts["lhs"], parts["rhs"]


def _variables(term: Any, library: str) -> list[Node]:
    """Return the variables of a library's term as R's trees. The intercept has none."""
    nodes = []
    for factor in term.factors:
        try:
            nodes += _from_patsy(factor) if library == "patsy" else _from_formulaic(factor)
        except FormulaError as error:
            raise FormulaError(
                f"cannot read {quoted([factor.name() if library == 'patsy' else factor.expr])} in this {library} "
                f"formula: {error}. Compute it as a column, or give the formula as a string in R's syntax"
            ) from None
    return nodes


def _from_patsy(factor: Any) -> list[Node]:
    if type(factor) is not EvalFactor:
        raise FormulaError(f"it is a {type(factor).__name__}, and rstep reads an EvalFactor")
    return [_expression(factor.code, dividing_by_n=("standardize", "scale"))]


def _from_formulaic(factor: Any) -> list[Node]:
    if factor.eval_method.value == "literal":
        if factor.expr != "1":
            raise FormulaError("R has no constant in a term")
        return []
    is_name = factor.eval_method.value == "lookup"
    node = Name(factor.expr) if is_name else _expression(factor.expr, dividing_by_n=("standardize",))
    return [call("factor", node) if factor.kind.value == "categorical" else node]


def _expression(code: str, dividing_by_n: tuple[str, ...]) -> Node:
    node = Expressions([], None).read(code, is_name=False)
    for part in syntax.walk(node):
        if isinstance(part, Call) and part.function in ("standardize", "scale"):
            default = Constant(float(part.function not in dividing_by_n))
            if next((a.value for a in part.arguments if a.name == "ddof"), default) != syntax.ONE:
                raise FormulaError("R's scale divides by n - 1, so it needs ddof=1")
    return as_variable(Respeller().respelled(node))
