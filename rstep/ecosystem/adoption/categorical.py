"""Refitting an `OrderedModel` as `polr` would fit it, or an `MNLogit` as `multinom` would."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from rstep import settings
from rstep.design.caller import Caller
from rstep.design.response import response_of
from rstep.design.spellings import typed_for_adopted, value_of
from rstep.ecosystem.adoption.intercept import with_intercept
from rstep.ecosystem.adoption.original import Original, refuse
from rstep.ecosystem.adoption.regression import span_alike
from rstep.ecosystem.adoption.variables import CHANGED, FormulaReader
from rstep.formulas.python_functions import call
from rstep.language.syntax import Constant, Node
from rstep.models.categorical.model import CategoricalModel
from rstep.models.multinomial.model import MultinomialModel, multinom
from rstep.models.ordinal.model import OrdinalModel, polr
from rstep.models.request import Request, shown_argument
from rstep.vectors.values import Factor, as_factor

_METHODS = {"logistic": "logistic", "norm": "probit", "gumbel_r": "loglog", "gumbel_l": "cloglog"}  # By SciPy's name


class _ClassReader(FormulaReader):
    """A reader that takes the response whole, as a factor. Its classes are checked once they have been fitted."""

    def _response_part(self, code: str, is_name: bool) -> Node:
        return self._variable(code, is_name, [], self._original.responses)

    def _response(self, node: Node) -> Node:
        return node if isinstance(value_of(node, self.environment), Factor) else call("factor", node)


def adopt_ordinal(result: Any, caller: Caller) -> CategoricalModel:
    method = _METHODS.get(getattr(result.model.distr, "name", ""))
    if method is None:
        refuse("rstep's polr has no such distribution", 'Use "logit", "probit", or gumbel_r or gumbel_l of SciPy')
    return _adopted(result, caller, polr, OrdinalModel, {} if method == "logistic" else {"method": method})


def adopt_multinomial(result: Any, caller: Caller) -> CategoricalModel:
    return _adopted(result, caller, multinom, MultinomialModel, {})


def _adopted(
    result: Any, caller: Caller, function: Callable[..., Any], kind: type, given: dict[str, str]
) -> CategoricalModel:
    own_fit = f"fit it with rstep's {function.__name__}"
    if getattr(result.model, "formula", None) is None:
        refuse("it was fitted to arrays", f"Make it with from_formula, or {own_fit}")
    original = Original(result, caller)
    if original.offset is not None:
        refuse("it has an offset", f"Write offset() in the formula, and {own_fit}")
    reader = _ClassReader(original, booleans_as_numbers=False)
    formula = reader.formula()
    shown: dict[str, Node] = {name: Constant(value, "character") for name, value in given.items()}
    shown["data"] = shown_argument("data", original.frame, caller)
    options = replace(settings.current, na_action="na.omit")
    request = Request(function, kind, given, shown, reader.environment, options, typed_for_adopted)
    model: CategoricalModel = with_intercept(request.with_formula(formula).fitted(), original)

    # These make the likelihoods equal, however far short of the maximum statsmodels has stopped.
    if not np.array_equal(model.frame.rows, original.rows):
        refuse(f"it uses other rows than the {len(model.frame)} of R", f"{CHANGED}; otherwise drop incomplete rows")
    if not np.array_equal(as_factor(response_of(model.model_terms, model.frame)[1]).codes, original.y):
        refuse("R's classes are not the ones that were fitted", f"{CHANGED}; otherwise make the response a column")
    cut_points = np.ones((len(original.x), int(kind is OrdinalModel)))
    if not span_alike(*(np.hstack([cut_points, x]) for x in (model.design.matrix(), original.x))):
        refuse(
            f'R reads "{str.__str__(model.formula)}" as another model',
            f"{CHANGED}. Otherwise give each interaction its lower terms, or {own_fit}",
        )
    return model
