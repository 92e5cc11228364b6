"""The optimality conditions of each penalty, worked out from its definition, and what is refused."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from rstep import (
    DataError,
    FitWarning,
    RStepError,
    coef,
    cv_glmnet,
    cv_ncvreg,
    glmnet,
    ncvreg,
    plot,
    refit,
    selected,
    set_seed,
)

MEANS = {"gaussian": lambda eta: eta, "binomial": expit, "poisson": np.exp}


def problem(seed, family, wide):
    rng = np.random.default_rng(seed)
    rows, width = (40, 70) if wide else (150, 12)
    x = rng.normal(size=(rows, width)) + 0.6 * rng.normal(size=(rows, 1))
    mu = MEANS[family](x[:, :3] @ [0.8, -0.7, 0.4])
    draws = {"gaussian": rng.normal, "binomial": lambda mu: rng.binomial(1, mu), "poisson": rng.poisson}
    return rng, x * 10 ** rng.uniform(-2, 2, width) + rng.normal(size=width), draws[family](mu).astype(float)


def spread(values, weights):
    return np.sqrt(weights @ (values - weights @ values) ** 2)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize("family", MEANS)
def test_the_elastic_net_is_optimal_at_every_lambda(family, wide, seed):
    rng, x, y = problem(seed, family, wide)
    weights, offset, alpha = rng.uniform(0, 2, len(y)), rng.normal(0, 0.2, len(y)), [1, 0.5, 0.1, 0][seed]
    factors = np.r_[0, rng.uniform(0.5, 2, x.shape[1] - 1)]
    options = {"alpha": alpha, "penalty_factor": factors, "standardize": seed != 1, "thresh": 1e-22, "maxit": 10**7}
    fit = glmnet(x, y, family, weights, offset, nlambda=12, lambda_min_ratio=0.05, **options)
    weights, factors = weights / weights.sum(), factors / factors.mean()
    scales = spread(x, weights) if seed != 1 else np.ones(x.shape[1])
    ridge_unit = spread(y - offset, weights) if family == "gaussian" else 1
    assert fit.df.iloc[-1] > 2
    for strength, (intercept, *beta) in list(zip(fit.lambda_, coef(fit).to_numpy().T, strict=True))[1:]:
        residuals, beta = weights * (y - MEANS[family](intercept + x @ beta + offset)), beta * scales
        slopes = residuals @ x / scales - strength * (1 - alpha) * factors * beta / ridge_unit
        bounds, slack = strength * alpha * factors, 1e-7 * spread(x, weights) / scales
        assert abs(residuals.sum()) < 1e-8
        assert np.all(np.where(beta == 0, np.abs(slopes) - bounds, np.abs(slopes - bounds * np.sign(beta))) < slack)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("penalty", ["MCP", "SCAD", "lasso"])
@pytest.mark.parametrize(("family", "wide"), [*((family, False) for family in MEANS), ("gaussian", True)])
def test_concave_penalties_are_stationary_at_every_lambda(family, wide, penalty, seed):
    _, x, y = problem(seed, family, wide)
    fit = ncvreg(x, y, family, penalty, gamma=4, nlambda=12, lambda_min=0.05, eps=1e-11, max_iter=10**6)
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    assert fit.df.iloc[-1] > 1
    for strength, (intercept, *beta) in list(zip(fit.lambda_, fit.beta.to_numpy().T, strict=True))[1:]:
        mu = MEANS[family](intercept + x @ beta)
        variances = {"gaussian": np.ones_like(mu), "binomial": np.maximum(mu * (1 - mu), 1e-4), "poisson": mu}[family]
        beta = beta * x.std(axis=0)
        size = np.abs(beta) * (variances @ z**2) / len(y)  # The adaptive rescaling
        derivative = {
            "MCP": np.maximum(strength - size / 4, 0),
            "SCAD": np.clip((4 * strength - size) / 3, 0, strength),
            "lasso": strength,
        }[penalty]
        slopes = (y - mu) @ z / len(y)
        assert np.all(
            np.where(beta == 0, np.abs(slopes) - strength, np.abs(slopes - derivative * np.sign(beta))) < 1e-7
        )


def test_a_fold_made_from_shared_cross_products_equals_a_fit_of_its_rows():
    _, x, y = problem(0, "gaussian", False)
    x[:, 5] = np.arange(150) == 7  # Constant once its row is held out
    fold, lambdas = np.arange(150) % 3 + 1, [0.3, 0.05, 0.001]
    cv = cv_glmnet(x + 1e6, y, lambda_=lambdas, foldid=fold, keep=True, thresh=1e-20)
    for number in (1, 2, 3):
        alone = glmnet(x[fold != number] + 1e6, y[fold != number], lambda_=lambdas, thresh=1e-20)
        np.testing.assert_allclose(cv.fit_preval[fold == number], alone.predict(x[fold == number] + 1e6), atol=1e-6)


def test_the_paths_own_first_lambda_selects_nothing(mtcars):
    for response in mtcars:
        path = glmnet(f"{response} ~ .", mtcars)
        assert selected(glmnet(f"{response} ~ .", mtcars, lambda_=path.lambda_), path.lambda_[1]) == []


def test_cross_validation_selects_and_refits_at_its_own_lambdas(mtcars):
    fold = np.arange(32) % 4 + 1
    cv = cv_glmnet("mpg ~ .", mtcars, foldid=fold)
    assert selected(cv) == selected(cv.glmnet_fit, cv.lambda_1se) != selected(cv, "lambda.min")
    assert list(coef(refit(cv, "lambda.min")).index[1:]) == selected(cv, "lambda.min")
    concave = cv_ncvreg("mpg ~ .", mtcars, fold=fold)
    assert selected(concave) == list(coef(concave).index[coef(concave) != 0][1:])


def test_random_folds_of_cv_ncvreg_balance_the_classes(mtcars):
    set_seed(1)
    cv = cv_ncvreg("am ~ hp + qsec", mtcars, family="binomial", nfolds=4, lambda_min=0.1, penalty="lasso")
    counts = pd.crosstab(cv.fold, mtcars.am.to_numpy())
    assert (counts.max() - counts.min()).max() == 1


def test_missing_values_in_x_are_named(mtcars):
    mtcars.loc["Valiant", ["hp", "wt"]] = np.nan
    for function in (glmnet, cv_glmnet, ncvreg, cv_ncvreg):
        with pytest.raises(DataError, match="‘hp’, ‘wt’"):
            function(mtcars.iloc[:, 1:], mtcars.mpg)


def test_running_out_of_passes_warns_and_keeps_the_converged_lambdas(mtcars):
    with pytest.warns(FitWarning, match="maxit=50"):
        short = glmnet("mpg ~ .", mtcars, maxit=50)
    np.testing.assert_array_equal(coef(short), coef(glmnet("mpg ~ .", mtcars)).iloc[:, : len(short.lambda_)])
    with pytest.warns(FitWarning, match="raise max_iter"):
        ncvreg("mpg ~ .", mtcars, max_iter=50)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (glmnet, {"alpha": 2}, "alpha"),
        (glmnet, {"family": "multinomial"}, "family"),
        (glmnet, {"relax": True}, "unused argument ‘relax’"),
        (glmnet, {"penalty_factor": [1, 2]}, "each of the 10 columns"),
        (glmnet, {"exclude": [0]}, "exclude"),
        (glmnet, {"control": {"tresh": 1}}, "control"),
        (glmnet, {"family": "binomial"}, "two classes"),
        (cv_glmnet, {"type_measure": "auc"}, "type_measure"),
        (cv_glmnet, {"foldid": [1, 2, 3]}, "32"),
        (cv_glmnet, {"repeats": 2, "keep": True}, "repeats"),
        (cv_glmnet, {"aplha": 1}, "alpha"),
        (ncvreg, {"penalty": "SCAD", "gamma": 2}, "greater than 2"),
        (cv_ncvreg, {"weights": [1]}, "unused argument ‘weights’"),
    ],
)
def test_bad_arguments_are_named(mtcars, function, arguments, message):
    with pytest.raises(RStepError, match=message):
        function(mtcars.iloc[:, 1:], mtcars.mpg, **arguments)


def test_plots_show_the_paths_and_the_chosen_lambdas(mtcars):
    from matplotlib.figure import Figure

    cv, (left, right) = cv_glmnet("mpg ~ .", mtcars, foldid=np.arange(32) % 4 + 1), Figure().subplots(1, 2)
    assert {label.get_text() for label in plot(cv.glmnet_fit, ax=left).texts} == set(mtcars.columns[1:])
    marks = {line.get_label(): line.get_xdata()[0] for line in plot(cv, ax=right).lines}
    assert (marks["lambda.min"], marks["lambda.1se"]) == (-np.log(cv.lambda_min), -np.log(cv.lambda_1se))


def test_the_path_plot_names_the_largest_effects_whatever_their_units():
    from matplotlib.figure import Figure

    random = np.random.default_rng(1)
    x = random.normal(size=(200, 20))
    fit = glmnet(x * 10.0 ** (np.arange(20) / 2), x @ np.arange(1, 21), nlambda=10)
    raw, scaled = Figure().subplots(1, 2)
    assert {label.get_text() for label in plot(fit, ax=raw).texts} == {f"V{j}" for j in range(9, 21)}
    ends = [line.get_ydata()[-1] for line in plot(fit, scaled=True, ax=scaled).lines[:20]]
    np.testing.assert_allclose(ends, fit.beta.iloc[:, -1] * x.std(axis=0) * 10.0 ** (np.arange(20) / 2))
