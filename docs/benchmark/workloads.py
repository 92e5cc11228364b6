"""What is timed: simulated data, and the same calculation in R and in rstep. Each gives one number to compare."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Workload:
    about: str
    rows: int
    width: int
    true: int  # Predictors that affect the response
    signal: float  # The variance that they explain, against a noise of 1
    r: str
    python: str
    binary: bool = False
    factors: int = 0  # Predictors that are cut into three levels
    r_repeats: int = 1
    tolerance: float = 1e-7  # Of the answer

    def data(self, rows: int | None = None, seed: int = 3) -> pd.DataFrame:
        """Neighbouring predictors have a correlation of 0.5."""
        random, rows = np.random.default_rng(seed), rows or self.rows
        x = random.standard_normal((rows, self.width))
        for j in range(1, self.width):
            x[:, j] = 0.5 * x[:, j - 1] + np.sqrt(0.75) * x[:, j]
        effects = np.zeros(self.width)
        sizes = random.choice([-1, 1], self.true) * random.uniform(0.3, 1, self.true)
        effects[random.choice(self.width, self.true, replace=False)] = sizes
        eta = x @ effects
        eta *= np.sqrt(self.signal) / eta.std()
        y = (random.logistic(size=rows) < eta).astype(int) if self.binary else eta + random.standard_normal(rows)
        frame = pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(self.width)])
        cut = {
            name: np.array(list("abc"))[np.digitize(frame[name], [-0.5, 0.5])] for name in frame.columns[: self.factors]
        }
        return frame.assign(**cut, y=y)


def _step(fit_in_r: str, fit: str, arguments: str) -> tuple[str, str]:
    return f"deviance(step({fit_in_r}, {arguments}, trace=0))", f"deviance(step({fit}, {arguments}, trace=0))"


def _lasso(width: int, rows: int, family: str) -> tuple[str, str]:
    return (
        f"cv.glmnet(as.matrix(d[1:{width}]), d$y, family='{family}', foldid=rep_len(1:10, {rows}))$lambda.1se",
        f"cv_glmnet(d.iloc[:, :{width}], d.y, family='{family}', foldid=np.arange(len(d)) % 10 + 1).lambda_1se",
    )


def _mixed(function: str, width: int, response: str, in_r: str, in_python: str) -> tuple[str, str]:
    """The last predictor makes about 90 groups, each of which gets an effect."""
    formula, groups = f"y ~ {' + '.join(f'x{j}' for j in range(1, width))} + (1 | g)", f"round(15 * d$x{width})"
    y = response.format(f"d$y + sin({groups})")
    own_groups, own_y = (
        text.replace("$", ".").replace("round", "np.round").replace("sin", "np.sin") for text in (groups, y)
    )
    return (
        f"{{e <- transform(d, g={groups}, y={y}); "
        f"sum(MuMIn::dredge(lme4::{function}({formula}, e, {in_r}, na.action=na.fail))$AICc)}}",
        f"dredge({function}('{formula}', d.assign(g={own_groups}, y={own_y}), {in_python}))['AICc'].sum()",
    )


def _trained(method: str, in_r: str, in_python: str) -> tuple[str, str]:
    return (
        f"{{set.seed(1); min(caret::train(y ~ ., d, method='{method}', {in_r}, "
        "trControl=trainControl('repeatedcv', 10, repeats=5))$results$RMSE)}",
        f"set_seed(1) or train('y ~ .', d, method='{method}', {in_python}, "
        "trControl=trainControl('repeatedcv', 10, repeats=5)).results['RMSE'].min()",
    )


_LM = "lm(y ~ ., d)", "lm('y ~ .', d)"
WORKLOADS = {
    "step-small": Workload("backward, lm", 32, 10, 3, 4, *_step(*_LM, "direction='backward'"), r_repeats=20),
    "step-lm": Workload("both ways, lm", 10_000, 60, 15, 1, *_step(*_LM, "direction='both'")),
    "step-factors": Workload(
        "scope `.^2` of 300 terms, 6 factors", 2000, 24, 8, 1, *_step(*_LM, "scope='~ .^2', k=4"), factors=6
    ),
    "step-forward": Workload(
        "20 forward steps",
        500,
        2000,
        20,
        4,
        "deviance(step(lm(y ~ 1, d), reformulate(names(d)[1:2000]), direction='forward', steps=20, trace=0))",
        "deviance(step(lm('y ~ 1', d), reformulate(d.columns[:2000]), direction='forward', steps=20, trace=0))",
    ),
    "step-glm": Workload(
        "both ways, logistic",
        10_000,
        30,
        8,
        2,
        *_step("glm(y ~ ., binomial, d)", "glm('y ~ .', binomial, d)", "direction='both'"),
        binary=True,
    ),
    "step-probit": Workload(
        "both ways, probit",
        10_000,
        20,
        8,
        2,
        *_step("glm(y ~ ., binomial('probit'), d)", "glm('y ~ .', binomial('probit'), d)", "direction='both'"),
        binary=True,
    ),
    "regsubsets": Workload(
        "exhaustive, every size",
        1000,
        40,
        10,
        0.5,
        "sum(summary(regsubsets(d[1:40], d$y, nvmax=40))$rss)",
        "sum(summary(regsubsets(d.iloc[:, :40], d.y, nvmax=40)).rss)",
    ),
    "bestglm": Workload(
        "logistic, AIC",
        1000,
        13,
        4,
        2,
        "sum(bestglm(d, binomial, IC='AIC')$Subsets$AIC)",
        "bestglm(d, binomial, IC='AIC').Subsets['AIC'].sum()",
        binary=True,
    ),
    "train-step": Workload(
        "`lmStepAIC`, 5 times 10 folds", 500, 20, 6, 1, *_trained("lmStepAIC", "trace=0", "trace=0")
    ),
    "train-forward": Workload(
        "`leapForward`, 5 times 10 folds", 500, 20, 6, 1, *_trained("leapForward", "tuneLength=19", "tuneLength=19")
    ),
    "step-cox": Workload(
        "both ways, Cox",
        5000,
        20,
        6,
        1,
        "AIC(step(survival::coxph(survival::Surv(exp(y), cos(100 * y) < 0.5) ~ ., d), direction='both', trace=0))",
        "AIC(step(coxph('Surv(exp(y), cos(100 * y) < 0.5) ~ .', d), direction='both', trace=0))",
    ),
    "dredge-lm": Workload(
        "4,096 linear models",
        1000,
        12,
        4,
        1,
        "sum(MuMIn::dredge(lm(y ~ ., d, na.action=na.fail))$AICc)",
        "dredge(lm('y ~ .', d))['AICc'].sum()",
    ),
    "dredge-glm": Workload(
        "2,048 logistic models",
        1000,
        11,
        4,
        2,
        "sum(MuMIn::dredge(glm(y ~ ., binomial, d, na.action=na.fail))$AICc)",
        "dredge(glm('y ~ .', binomial, d))['AICc'].sum()",
        binary=True,
    ),
    "dredge-lmer": Workload(
        "256 linear mixed models", 5000, 9, 4, 1, *_mixed("lmer", 9, "{}", "REML=FALSE", "REML=False")
    ),
    "dredge-glmer": Workload(
        "64 logistic mixed models",
        5000,
        7,
        3,
        1,
        *_mixed("glmer", 7, "1 * ({} > 0)", "binomial", "binomial"),
        tolerance=1e-6,  # R's Laplace value is inexact.
    ),
    "bootstrap": Workload(
        "200 backward searches, logistic",
        1000,
        20,
        5,
        2,
        "{ set.seed(1); mean(apply(replicate(200, sample(nrow(d), replace=TRUE)), 2, function(i) "
        "length(labels(terms(step(glm(y ~ ., binomial, d[i, ]), trace=0)))))) }",
        "set_seed(1) or stability(step, glm('y ~ .', binomial, d), B=200, n_jobs=1).frequency.sum()",
        binary=True,
    ),
    "cv-glmnet": Workload("lasso, 10 folds", 5000, 500, 20, 1, *_lasso(500, 5000, "gaussian")),
    "cv-glmnet-wide": Workload("lasso, 10 folds", 200, 5000, 10, 4, *_lasso(5000, 200, "gaussian")),
    "cv-glmnet-cox": Workload(
        "lasso, 10 folds, Cox",
        5000,
        50,
        10,
        1,
        "cv.glmnet(as.matrix(d[1:50]), cbind(time=exp(d$y), status=cos(100 * d$y) < 0.5), family='cox', "
        "cox.ties='breslow', foldid=rep_len(1:10, nrow(d)))$lambda.1se",
        "cv_glmnet(d.iloc[:, :50], Surv(np.exp(d.y), np.cos(100 * d.y) < 0.5), family='cox', "
        "foldid=np.arange(len(d)) % 10 + 1).lambda_1se",
    ),
    "cv-glmnet-logistic": Workload("lasso, 10 folds", 5000, 100, 20, 2, *_lasso(100, 5000, "binomial"), binary=True),
}
# On mtcars, which is m: R's whole script, and rstep's
SMALL_JOBS = {
    "step": ("step(lm(mpg ~ ., m))", "step(lm('mpg ~ .', m))"),
    "regsubsets": ("summary(leaps::regsubsets(mpg ~ ., m))", "summary(regsubsets('mpg ~ .', m))"),
    "bestglm": (
        "bestglm::bestglm(m[c('wt', 'hp', 'drat', 'vs')], binomial)",
        "bestglm(m[['wt', 'hp', 'drat', 'vs']], binomial)",
    ),
    "glmnet": ("glmnet::glmnet(as.matrix(m[-1]), m$mpg)", "glmnet(m.iloc[:, 1:], m.mpg)"),
}
NOISE = Workload("exhaustive", 80, 46, 1, 0, "", "sum(summary(regsubsets(d.iloc[:, :46], d.y, nvmax=46)).rss)")
MILLION = Workload("both ways, lm", 1_000_000, 50, 15, 1, *_step(*_LM, "direction='both'"))
TEXT_FILES = {"20 words, repeated": 20, "Identifiers, nearly all distinct": 10**9}


def text_columns(distinct: int) -> pd.DataFrame:
    codes = np.random.default_rng(3).integers(distinct, size=(200_000, 5))
    return pd.DataFrame({f"x{j + 1}": [f"site {code}" for code in column] for j, column in enumerate(codes.T)})
