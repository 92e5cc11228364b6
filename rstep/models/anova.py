"""R's `anova`: terms in sequence for one model, or a comparison of several."""

from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import number, one_of
from rstep.entry_point import entry_point
from rstep.errors import DataWarning, quoted, warn
from rstep.models.dispatch import part, passed_on
from rstep.models.gaps import other_rows
from rstep.models.model import Model, fitted_model
from rstep.models.searchable import gaps_among

_TESTS = ("Rao", "LRT", "Chisq", "F", "Cp", "none")


@entry_point
@np.errstate(all="ignore")
def anova(
    object: Any,
    *others: Any,
    scale: float = 0,
    dispersion: float | None = None,
    test: str | bool | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """Make a table of the analysis of variance or deviance, as R's `anova` does.

    Args:
        object: A fitted model. If it is the only one, its terms are tested in sequence.
        *others: More models, which are compared in the given order.
        scale: A known error variance, to compare linear models.
        dispersion: A known dispersion, for a glm.
        test: "F", "Chisq" (or "LRT"), "Rao", "Cp", or False for none. The default is F, or Chisq for a glm whose
            dispersion is known.
        **keywords: Those that a class adds. Mixed models take `refit=False` to be compared by REML, and `model_names`.

    Returns:
        A DataFrame that prints as R's table.

    Examples:
        >>> anova(lm("mpg ~ wt", mtcars))["F value"].dropna().round(2).tolist()
        [91.38]
    """
    models = _with_same_response([fitted_model(model, "anova") for model in (object, *others)])
    if test is False:
        test = "none"
    chosen = None if test is None else one_of("test", test, _TESTS)
    known = None if dispersion is None else number("dispersion", dispersion, 0)
    method = part(models[0], "anova_table", "anova")
    return method(models[1:], number("scale", scale, 0), known, chosen, **passed_on(anova, method, keywords))


def _with_same_response(models: list[Model]) -> list[Model]:
    """Return the models that have the first one's response, and raise unless they have as many rows."""
    first = models[0].response_name
    if strangers := [model.response_name for model in models if model.response_name != first]:
        warn(f"models with response {quoted(strangers)} removed because response differs from model 1", DataWarning)
    models = [model for model in models if model.response_name == first]
    if len({len(model.frame) for model in models}) > 1:
        counts = ", ".join(str(len(model.frame)) for model in models)
        finding = f"models were not all fitted to the same size of dataset: they use {counts} rows"
        raise other_rows(finding, gaps_among(models))
    return models
