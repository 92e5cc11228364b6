"""An average's answers to `ratio_table` and `effect_table`."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.averaging.prediction import unconditional_error
from rstep.averaging.ranking import Dredged, Ranking
from rstep.errors import RStepError
from rstep.models.estimates import in_one_order
from rstep.models.expected import Expected
from rstep.models.findings import Findings, Reporting
from rstep.models.model import Model
from rstep.numerics.arrays import Floats
from rstep.numerics.links import link_named


def averaged_findings(ranking: Ranking, table: pd.DataFrame, asked: Reporting) -> Findings:
    """Give each row of the average's table the name and the outcome that it has in the models."""
    counting = "as zero in a model that lacks it" if asked.full else "only in the models that have it"
    method = (
        f"This is the average of {len(ranking):,} models by their {ranking.criterion} weights, which counts a "
        f"coefficient {counting}. The intervals allow for the spread between these models, and not for how they were "
        "chosen."
    )
    if ranking.estimator.beta != "none":
        method += f' The coefficients are standardised, with beta="{ranking.estimator.beta}".'
    models = _describing_models(ranking, set(table.index))
    if not all(isinstance(model, Model) for model in models):
        return Findings({"": table}, None, method, {"Observations": models[0].nobs}, [], False)
    found = [model.findings(asked._replace(profiled=False)) for model in models]
    if any(list(each.tables) != list(found[0].tables) for each in found):
        raise RStepError("the averaged models are of different kinds, so their coefficients do not match: average one")
    tables = {}
    for outcome in found[0].tables:
        names = {own: pooled for model in models for own, pooled in _pooled_names(model, outcome).items()}
        names = {own: pooled for own, pooled in names.items() if pooled in table.index}
        tables[outcome] = table.loc[list(names.values())].set_axis(list(names))
    ratio_name = found[0].ratio_name if len({each.ratio_name for each in found}) == 1 else None
    return Findings(
        tables, ratio_name, method, found[0].counts, [model.design for model in models], False, found[0].comparison
    )


def _describing_models(ranking: Ranking, names: set[str]) -> list[Any]:
    """Return models that have all the coefficients between them. The global model spares fitting each of its parts."""
    if isinstance(ranking.source, Dredged):
        whole = ranking.source.whole
        if not isinstance(whole, Model) or names <= set(_pooled_names(whole, "").values()):
            return [whole]
    return [ranking.source.model(row) for row in range(len(ranking))]


def _pooled_names(model: Model, outcome: str) -> dict[str, str]:
    """Return the name in the average of each of the model's columns."""
    names = in_one_order(model.design.names, model.model_terms)
    return dict(zip(model.design.names, [f"{outcome}({name})" for name in names] if outcome else names, strict=True))


@np.errstate(all="ignore")
def averaged_expectation(found: list[Expected], weights: Floats, revised: bool) -> Expected:
    """Average the predictions on the response's scale, as `predict` does. The band is made on that of their link."""
    first = found[0]
    if any(each.outcomes != first.outcomes for each in found):
        raise RStepError("the averaged models predict different things: average models of one kind")
    used = [each.on_response_scale() for each, weight in zip(found, weights, strict=True) if weight]
    means, errors = zip(*used, strict=True)
    shares = weights[weights > 0]
    mean = np.tensordot(shares, means, 1)
    error = unconditional_error(shares, means, errors, mean, revised)
    link = first.link if all(each.link is first.link for each in found) else link_named("identity")
    values = link.apply(mean)
    note = f"Averaged over {len(found):,} models. {first.note}".strip()
    return first._replace(link=link, values=values, errors=error / np.abs(link.slope(values)), df=np.inf, note=note)
