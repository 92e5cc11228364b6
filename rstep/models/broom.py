"""The generics of R's broom package. Each calls the class's method, or refuses by name."""

from typing import Any

import pandas as pd

from rstep.models.dispatch import part


def tidy(x: Any, *arguments: Any, **keywords: Any) -> pd.DataFrame:
    """Tabulate a model's coefficients and their tests, as broom's `tidy` does.

    Args:
        x: A fitted model, or the result of `model_avg`, which also takes `full`. Or a table of tests, a classical test,
            the summary of an `lm`, or the result of `regsubsets`, `glmnet` or `cv_glmnet`.
        *arguments: Those of `x.tidy`, in broom's order.
        **keywords: `conf_int=True` adds the limits of `confint` at `conf_level`, 0.95 by default.
            `exponentiate=True` gives the estimates and limits as ratios, and leaves the standard errors.

    Returns:
        A plain DataFrame with a row for each coefficient, and the columns `term`, `estimate`, `std.error`,
        `statistic` and `p.value`. For an `aov` fit it has a row for each term. Other results have broom's columns.

    Examples:
        >>> tidy(lm("mpg ~ wt", mtcars)).round(3)
                  term  estimate  std.error  statistic  p.value
        0  (Intercept)    37.285      1.878     19.858      0.0
        1           wt    -5.344      0.559     -9.559      0.0
    """
    return part(x, "tidy")(*arguments, **keywords)


def glance(x: Any) -> pd.DataFrame:
    """Tabulate the measures of a whole model, as broom's `glance` does.

    Args:
        x: A fitted model.

    Returns:
        A plain DataFrame of one row, or of one for each response. Its columns depend on the class of the model.

    Examples:
        >>> glance(lm("mpg ~ wt", mtcars))[["r.squared", "AIC", "nobs"]].round(3)
           r.squared      AIC  nobs
        0      0.753  166.029    32
    """
    return part(x, "glance")()


def augment(x: Any, *arguments: Any, **keywords: Any) -> pd.DataFrame:
    """Tabulate a model's rows with their fitted values, residuals and influence, as broom's `augment` does.

    Args:
        x: A fitted model.
        *arguments: Those of `x.augment`, in broom's order.
        **keywords: `data` is the frame of the fit, to keep all its columns; the default is the model frame.
            `newdata` has other rows to predict. An `lm` also takes `se_fit`, `interval` and `conf_level`; a `glm`
            takes `type_predict`, `type_residuals` and `se_fit`; and a `coxph` takes the first two of those.

    Returns:
        A plain DataFrame, whose new columns start with a dot. The data's index takes the place of `.rownames`.

    Examples:
        >>> augment(lm("mpg ~ wt", mtcars))[["mpg", ".fitted", ".cooksd"]].head(2).round(3)
                        mpg  .fitted  .cooksd
        Mazda RX4      21.0   23.283    0.013
        Mazda RX4 Wag  21.0   21.920    0.002
    """
    return part(x, "augment")(*arguments, **keywords)
