"""What a formula and its data tell of a model's matrix, its residuals and its predictions."""

from dataclasses import replace

from rstep.language.deparse import deparse
from rstep.language.syntax import Call, Chain, Constant, Dot, Index, Name, Node, Unary, names_in, walk
from rstep.port import python as py
from rstep.port.kinds import Design, Kind
from rstep.port.passes.facts.rules import fact, given
from rstep.port.sizes import Bounds, Rows, Size

_TOTAL = ("I", "poly", "factor", "as.factor", "bs", "ns", "exp", "abs")
_NO_INTERCEPT = Constant(0.0), Unary("-", Constant(1.0))
_ONE_PER_ROW = ("lm", "glm", "negbin")


def design_of(formula: Node) -> Design | None:
    if not isinstance(formula, Chain) or len(formula.operands) != 2 or any(isinstance(p, Index) for p in walk(formula)):
        return None
    left, right = formula.operands
    signs: tuple[str, ...] = ("+",)
    terms: tuple[Node, ...] = (right,)
    if isinstance(right, Chain) and set(right.operators) <= {"+", "-"}:
        signs, terms = ("+", *right.operators), right.operands
    removed = [term for sign, term in zip(signs, terms, strict=True) if sign == "-" or term in _NO_INTERCEPT]
    is_simple = all(isinstance(term, Name | Constant) or term in _NO_INTERCEPT for term in removed)
    return Design(
        reads=frozenset(names_in(right)),
        responses=frozenset(names_in(left)),
        has_dot=Dot() in walk(right),
        is_total=_is_total(right),
        is_response_total=_is_total(left),
        plain_terms=frozenset(map(_label, filter(_is_one_variable, terms))) - {_label(left)},
        most_removed=len(removed) if is_simple and (Dot() in terms or Dot() not in walk(right)) else None,
    )


def _is_one_variable(term: Node) -> bool:
    return isinstance(term, Name) or (isinstance(term, Call) and term.function in _TOTAL)


def _label(term: Node) -> str:
    return term.name if isinstance(term, Name) else deparse(term)


def _is_total(node: Node) -> bool:
    """Return whether the terms have an NA only where one of their variables has."""
    for part in walk(node):
        if isinstance(part, Call) and part.function not in _TOTAL:
            return False
        if isinstance(part, Chain) and not set(part.operators) <= {"+", "-", "*", ":"}:
            power = part.operands[-1]
            if part.operators != ("^",) or not (isinstance(power, Constant) and power.value in range(2, 21)):
                return False
    return True


def on_data(design: Design | None, data: Kind) -> Design | None:
    """Return the design with its dot spelled out."""
    if design is None or not design.has_dot:
        return design
    if not data.has_all_columns:
        return None
    others = frozenset(data.columns) - design.responses
    return replace(design, reads=design.reads | others, plain_terms=design.plain_terms | others, has_dot=False)


def least_width(design: Design | None) -> int:
    if design is None or design.most_removed is None:
        return 0
    return max(1 + len(design.plain_terms) - design.most_removed, 0)


def _are_complete(names: frozenset[str], data: Kind) -> bool:
    return data.form == "frame" and all(data.column(name).complete for name in names)


def rows_used(design: Design | None, data: Kind) -> Rows:
    """Return the rows on which the formula is complete, which are the data's own if it has no gaps."""
    is_total = design is not None and design.is_total and design.is_response_total
    if design and is_total and data.rows and _are_complete(design.reads | design.responses, data):
        return data.rows
    return Rows(of_frame=True)


def _by_row(rows: Rows | None, complete: bool) -> Kind:
    return Kind("vector", "double", complete, rows=rows, held="named", is_computed=True)


@fact("rstep.model_matrix")
def _matrix(call: py.Call) -> Kind | None:
    formula, data = given(call, "object", "data") or (None, None)
    if not (formula and data and formula.kind.form == "formula"):
        return None
    design = on_data(formula.kind.design, data.kind)
    kind = replace(call.kind, mode="double", complete=design is not None, held="labelled")
    return replace(kind, rows=rows_used(design, data.kind), width=Size.unknown(least_width(design)))


@fact("rstep.formula")
def _of_fit(call: py.Call) -> Kind | None:
    return replace(call.kind, design=call.arguments[0].kind.design) if len(call.arguments) == 1 else None


def part_of_fit(fit: Kind, part: str) -> Kind | None:
    """Return the kind of a fit's coefficients, residuals or fitted values."""
    if fit.result not in _ONE_PER_ROW:
        return None
    if part == "coefficients":
        return _by_row(Rows(size=Size.unknown(least_width(fit.design)), are_labelled=True), complete=False)
    return _by_row(fit.rows, fit.complete) if part in ("residuals", "fitted_values") else None


@fact("rstep.coef", "rstep.coefficients")
def _coefficients(call: py.Call) -> Kind | None:
    match given(call, "object", "id"):
        case (py.Expr(kind=fit), None):
            return part_of_fit(fit, "coefficients")
        case (py.Expr(kind=Kind(result="regsubsets")), py.Expr(kind=which)) if which.is_scalar:
            return _by_row(Rows(size=Size.unknown(1), are_labelled=True), complete=True)
    return None


@fact("rstep.resid", "rstep.residuals", "rstep.fitted", "rstep.fitted_values", "rstep.hatvalues")
def _residuals(call: py.Call) -> Kind | None:
    return part_of_fit(call.arguments[0].kind, "residuals") if len(call.arguments) == 1 else None


@fact("rstep.rstandard", "rstep.rstudent", "rstep.cooks_distance", "rstep.dffits")
def _influence(call: py.Call) -> Kind | None:
    return (kind := _residuals(call)) and replace(kind, complete=False)


@fact("rstep.predict")
def _predictions(call: py.Call) -> Kind | None:
    fit = call.arguments[0].kind if call.arguments else Kind()
    if fit.result in ("glmnet", "cv.glmnet"):
        return _of_penalised(fit, call)
    found = given(call, "object", "newdata", "type")
    if not found or fit.result not in _ONE_PER_ROW or call.kind.form != "vector":
        return None
    if (new := found[1]) is None:
        return part_of_fit(fit, "fitted_values")
    # R takes any variable that the new data lack from the script, whatever its length.
    design, data = fit.design, new.kind
    if not (design and data.form == "frame" and design.reads <= data.columns.keys()):
        return _by_row(None, complete=False)
    return _by_row(data.rows, design.is_total and _are_complete(design.reads, data))


def _of_penalised(fit: Kind, call: py.Call) -> Kind | None:
    match given(call, "object", "newx", "s", "type"):
        case (_, py.Expr(kind=x), penalty, wanted) if fit.width == Size(1) and x.held == "labelled":
            is_one = penalty.kind.is_scalar if penalty else fit.result == "cv.glmnet"
            is_number = wanted is None or wanted.kind.constant in ("link", "response")
            if is_one and is_number and x.rows and x.rows.of_frame:
                return replace(x, width=fit.width, is_computed=True, bounds=Bounds())
    return None
