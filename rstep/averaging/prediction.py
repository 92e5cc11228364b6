"""Predictions averaged over models."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rstep.averaging.own_classes import check_call
from rstep.errors import RStepError, UnsupportedError
from rstep.models.dispatch import part
from rstep.models.estimates import in_one_order
from rstep.models.searchable import Searchable
from rstep.numerics.arrays import Floats
from rstep.numerics.links import Link, link_named
from rstep.printing.blocks import Block
from rstep.printing.results import NamedList, RowTable, RowVector
from rstep.printing.values import vector_block
from rstep.vectors.by_row import ByRow


def _link(model: Any) -> Link | None:
    link = getattr(getattr(model, "family", None), "link_function", None)
    is_gaussian = getattr(model, "is_least_squares", False) or getattr(model, "has_scale", False)
    return link or (link_named("identity") if is_gaussian else None)


def _shared_link(models: list[Any], type: str | None) -> Link:
    if own := [model.__class__.__name__ for model in models if not isinstance(model, Searchable)]:
        raise RStepError(
            f"rstep knows no link or model matrix of a {own[0]}, so it can only average what its "
            'predict gives: leave out backtransform= and full=, and beside other classes give type="response"'
        )
    first, *others = map(_link, models)
    if first is None or any(link is not first for link in others):
        raise RStepError('averaging on the scale of the link needs models with one link: use type="response"')
    if type is not None and not "link".startswith(type):
        raise RStepError('backtransform=True and full=False average on the scale of the link: use type="link"')
    return first


def _labelled(values: Any) -> Any:
    if type(values) in (pd.DataFrame, ByRow):
        return RowTable(values)
    return RowVector(values) if type(values) is pd.Series else values


def _mapped(function: Any, values: Any) -> Any:
    return values * 0 + function(np.asarray(values, dtype=float))  # The zeros keep the labels.


def _predicted(model: Any, given: list[Any], named: Mapping[str, Any]) -> tuple[Any, Any]:
    """Return one model's predictions, and their standard errors or zero."""
    predict = part(model, "predict")
    if not isinstance(model, Searchable):
        check_call(model, predict, given, named)
    found = predict(*given, **named)
    try:
        fit, error = (found["fit"], found["se.fit"]) if named.get("se_fit") else (found, 0)
    except (LookupError, TypeError):
        raise RStepError(
            f"predict of a {type(model).__name__} gives no standard errors: with se_fit=True it must return a dict of "
            '"fit" and "se.fit"'
        ) from None
    fit, error = (np.asarray(each) if isinstance(each, list | tuple) else each for each in (fit, error))
    return fit, error


def averaged_prediction(
    models: list[Any],
    weights: Floats,
    newdata: Any,
    se_fit: bool,
    backtransform: bool,
    revised: bool,
    arguments: Mapping[str, Any],
) -> Any:
    """Return the weighted mean of the models' predictions. `arguments` go to each one's `predict`."""
    kind = arguments.get("type")
    on_link = kind is None or "link".startswith(kind)
    links = {link and link.name for link in map(_link, models)}
    link = _shared_link(models, kind) if backtransform or (on_link and len(links) > 1) else None
    if kind is not None and "terms".startswith(kind):
        raise RStepError('type="terms" cannot be averaged, as the models have different terms')
    shares = weights[weights > 0]
    fits, errors = [], []
    for model in (model for model, weight in zip(models, weights, strict=True) if weight):
        own = dict(arguments) | ({"se_fit": True} if se_fit else {})
        if on_link and getattr(model, "has_link", None) is False:  # A linear model has only the one scale.
            own.pop("type", None)
        fit, error = _predicted(model, [] if newdata is None else [newdata], own)
        fits.append(fit)
        errors.append(error)
    if getattr(getattr(fits[0], "dtype", None), "kind", "f") not in "fiu":
        raise RStepError('predicted classes cannot be averaged: ask for type="probs"')
    mean = sum(share * fit for share, fit in zip(shares, fits, strict=True))
    result = _labelled(_mapped(link.inverse, mean) if link else mean)
    if not se_fit:
        return result
    error = unconditional_error(shares, fits, errors, mean, revised) * (abs(_mapped(link.slope, mean)) if link else 1)
    # As in MuMIn, these have no row names when they print.
    return NamedList({"fit": UnnamedRows(result), "se.fit": UnnamedRows(error)})


def unconditional_error(shares: Floats, fits: Sequence[Any], errors: Sequence[Any], mean: Any, revised: bool) -> Any:
    """Return the standard error of an averaged prediction, which counts the spread between the models."""
    power = 1 if revised else 0.5
    spread = sum(
        share * (se**2 + (fit - mean) ** 2) ** power for share, fit, se in zip(shares, fits, errors, strict=True)
    )
    return spread ** (0.5 / power)


class UnnamedRows(RowVector):
    """Values by row that print without their labels."""

    def _blocks(self) -> list[Block]:
        return [vector_block(self.to_numpy())]


def conditional_prediction(
    models: list[Any], weights: Floats, newdata: Any, type: str | None, backtransform: bool
) -> Any:
    """Predict from the conditional averages of the coefficients.

    A conditional average is the full one over the weight of the models that have the coefficient.
    """
    if any(model.random_labels for model in models if isinstance(model, Searchable)):
        raise UnsupportedError("full=False cannot average random effects, and MuMIn ignores it here: leave it out")
    is_linear = all(_link(model) is link_named("identity") for model in models)
    link = _shared_link(models, None if is_linear else type)
    used = [(model, weight) for model, weight in zip(models, weights, strict=True) if weight]
    names = [in_one_order(model.design.names, model.model_terms) for model, _ in used]
    totals = Counter[str]()
    for (model, weight), own in zip(used, names, strict=True):
        totals.update(
            {name: weight for name, value in zip(own, model.coefficients, strict=True) if not np.isnan(value)}
        )
    mean: Any = 0
    for (model, weight), own in zip(used, names, strict=True):
        predictor = model.predictor(newdata, estimates=model.estimates / [totals[name] or 1 for name in own])
        mean = mean + weight * predictor.labelled(predictor.linear()[0], None)
    return _labelled(_mapped(link.inverse, mean) if backtransform else mean)
