"""One of every kind of result, and what one does with each. It runs under every release of rstep.

To keep a release's files, in this folder: PYTHONPATH=<its code> python -m saved_results <name of the format>
"""

import json
import lzma
import pickle
import sys
import warnings
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from users_code import OwnModel, root  # noqa: F401

import rstep

HERE = Path(__file__).parent


def cars():
    frame = rstep.data("mtcars")[["mpg", "cyl", "disp", "hp", "drat", "wt", "qsec", "am", "carb"]]
    return frame.assign(size=np.where(frame.wt > 3.3, "big", "small"), gap=frame.qsec.where(frame.carb != 3))


def results():
    d, power, folds, formula = cars(), 2, [1, 2, 3, 4] * 8, "mpg ~ root(hp) + wt + factor(cyl)"  # noqa: F841
    x, from_r = d[["wt", "hp", "qsec"]], rstep.read_rds(HERE / "contrasts.rds")
    column = from_r.f  # noqa: F841
    rstep.set_seed(1)
    fit = rstep.lm("mpg ~ root(hp) + poly(wt, power) + bs(disp, 3) + factor(cyl)", d, weights="1 / wt")
    small, counts = rstep.lm("mpg ~ wt + hp + qsec", d), rstep.glm("carb ~ scale(hp) + wt + size", "poisson", d)
    negative = rstep.glm_nb("hp ~ wt + am", d)
    own = rstep.lm("mpg ~ wt", d)
    own.__class__, own.note = OwnModel, "mine"
    parts = dd.from_pandas(d.reset_index(drop=True), 2)
    found = {
        "lm": fit,
        "transforms": rstep.lm(
            "mpg ~ ns(wt, 2) + cut(hp, c(0, 150, 400)) + I(disp - mean(disp)) + exp(scale(qsec))", d
        ),
        "factors": rstep.lm("mpg ~ C(factor(cyl), sum) * wt + relevel(factor(am), '1') + ordered(carb > 2)", d),
        "missing": rstep.lm("mpg ~ gap + size + offset(wt)", d, subset="hp > 60", na_action="na.exclude"),
        "rows": rstep.lm("mpg ~ size", d, subset=rstep.sample(32, 20), contrasts={"size": rstep.contr_sum}),
        "from R": rstep.lm("mpg ~ f + g", from_r),
        "R's frame": from_r,
        "subclass": own,
        "adopted": rstep.step(smf.ols("mpg ~ C(cyl) + np.log(hp) + center(wt)", d).fit(), trace=0),
        "glm": counts,
        "binomial": rstep.glm("cbind(carb, 8 - carb) ~ wt", rstep.binomial("probit"), d),
        "Gamma": rstep.glm("mpg ~ wt", rstep.Gamma("log"), d, control=rstep.glm_control(maxit=50)),
        "started": rstep.glm("mpg ~ wt + hp", rstep.gaussian("log"), d, start=[3, 0, 0], control={"trace": True}),
        "dot": rstep.glm("carb ~ . - 1 + I(-(wt + 1))", rstep.poisson, d[["carb", "wt", "qsec", "drat"]]),
        "R's column": rstep.lm("mpg ~ column", from_r),
        "dask factors": rstep.lm("mpg ~ size + cut(hp, c(0, 150, 400)) + bs(wt)", parts.astype({"size": "category"})),
        "glm_nb": negative,
        "stepAIC with tests": rstep.stepAIC(small, trace=0, test="F"),
        "bestglm CV": rstep.bestglm(d[["wt", "hp", "mpg"]], IC="CV", t=3),
        "dask": rstep.lm("mpg ~ poly(wt, 2) + factor(cyl) + I(hp - mean(hp)) + size", parts, weights=parts.drat),
        "dask glm": rstep.step(rstep.glm("carb ~ scale(hp) + wt", "poisson", parts, subset="hp > 60"), trace=0),
        "step": rstep.step(fit, trace=0, keep=lambda fit, aic: {"aic": aic, "fit": fit}),
        "step glm": rstep.step(counts, trace=0),
        "stepAIC": rstep.stepAIC(negative, trace=0),
        "step_p": rstep.step_p(small, trace=0),
        "several responses": rstep.lm("cbind(mpg, qsec) ~ root(hp)", d),
        "regsubsets": rstep.regsubsets(formula, d, nbest=2),
        "regsubsets of arrays": rstep.regsubsets(x, d.mpg),
        "leaps": rstep.leaps(x, d.mpg),
        "bestglm": rstep.bestglm(formula, data=d),
        "bestglm binomial": rstep.bestglm(d[["drat", "hp", "am"]], family=rstep.binomial(), IC="AIC"),
        "all_subsets": rstep.all_subsets(small),
        "all_subsets glm": rstep.all_subsets(counts),
        "glmnet": rstep.glmnet(formula, d, nlambda=5),
        "glmnet poisson": rstep.glmnet(x, d.carb, family="poisson", nlambda=5),
        "cv_glmnet": rstep.cv_glmnet(formula, d, foldid=folds, nlambda=5),
        "ncvreg": rstep.ncvreg(formula, d, nlambda=5),
        "cv_ncvreg": rstep.cv_ncvreg(x, d.mpg, fold=folds, nlambda=5),
        "cv_glm": rstep.cv_glm(d, small),
        "cv_select": rstep.cv_select(rstep.step, small, foldid=folds),
        "StepwiseSelector": rstep.StepwiseSelector().fit(x, d.mpg),
        "BestSubsetSelector": rstep.BestSubsetSelector().fit(x, d.mpg),
        "anova": rstep.anova(fit),
        "model_frame": rstep.model_frame(fit),
        "model_matrix": rstep.model_matrix(fit),
        "coef": rstep.coef(fit),
        "residuals": rstep.residuals(fit),
        "confint": rstep.confint(counts),
        "formula": rstep.formula(fit),
        "terms": rstep.terms(fit),
        "logLik": rstep.logLik(fit),
        "extractAIC": rstep.extractAIC(fit),
        "xlevels": fit.xlevels["factor(cyl)"],
        "sample": rstep.sample(5),
        "negative_binomial": rstep.negative_binomial(2),
    }
    for name in ("gaussian", "quasibinomial", "quasipoisson", "inverse_gaussian"):
        found[name] = getattr(rstep, name)()
    for name in ("lm", "glm", "glm_nb", "several responses", "regsubsets", "bestglm", "dask glm"):
        found[f"summary of {name}"] = rstep.summary(found[name])
    found["sparse"], found["Subsets"] = rstep.coef(found["glmnet"]), found["bestglm"].Subsets
    if hasattr(rstep, "read_pickle"):  # What the first release could not make, or could not save
        found["model_spec"], found["summary of dask"] = fit.model_spec, found["dask"].summary()
        days = pd.Timestamp("2020-01-01") + pd.to_timedelta(d.hp, "D")
        found["dates"] = rstep.lm("mpg ~ day", d.assign(day=days))
        found["dredge"] = rstep.dredge(small)
        found["model_avg"] = rstep.model_avg(found["dredge"], subset="delta < 4")
        found["lmer"] = rstep.lmer("mpg ~ root(hp) + wt + (1 | cyl)", d)
        found["lmerTest"] = rstep.lmerTest.lmer("mpg ~ wt + hp + (1 | cyl)", d)
        found["glmer"] = rstep.glmer("hp ~ wt + (1 | cyl)", d, rstep.poisson)
        found["elimination"], found["summary of lmer"] = rstep.step(found["lmerTest"]), found["lmer"].summary()
        found["stability"] = rstep.stability(rstep.step, small, B=5, n_jobs=1)
    else:
        found["refused today"] = rstep.lm("wt ~ text", d.assign(text=d.mpg.astype(str)))
    if hasattr(rstep, "ratio_table"):
        found |= results_of_format_3(d, folds)
    return found


def results_of_format_3(d, folds):
    cox = rstep.coxph("Surv(qsec, am) ~ wt + hp", d)
    rstep.set_seed(1)
    return {
        "survfit": rstep.survfit("Surv(qsec, am) ~ size", d),
        "survdiff": rstep.survdiff("Surv(qsec, am) ~ size", d),
        "cox_zph": rstep.cox_zph(cox),
        "concordance": rstep.concordance(cox),
        "cox lasso": rstep.cv_glmnet("Surv(qsec, am) ~ wt + hp", d, family="cox", foldid=folds, nlambda=5),
        "ratio_table": rstep.ratio_table(cox),
        "train": rstep.train("mpg ~ wt + hp", d, method="lm", trControl=rstep.trainControl("cv", 3)),
        "roc": rstep.roc(d.am, d.wt, quiet=True),
        "ols_step": rstep.ols_step_backward_p(rstep.lm("mpg ~ wt + drat", d)),
    }


def uses(name, result):
    """What one does with a result, by a name for each use."""
    new, kind = cars().iloc[[0, 4, 17]], type(result).__name__
    if name in ("from R", "R's column"):
        new = rstep.read_rds(HERE / "contrasts.rds").head(3).assign(column=lambda frame: frame.f)
    if name in ("regsubsets of arrays", "glmnet poisson", "cv_ncvreg") or "Selector" in kind:
        new = new[["wt", "hp", "qsec"]]
    if name == "refused today":
        return {"print": lambda: result, "summary": result.summary}
    if name == "dates":
        new = new.assign(day=pd.Timestamp("2020-03-01"))
    if name == "started":  # The first release could not refit it.
        return {"print": lambda: result, "predict": lambda: result.predict(new)}
    if name == "model_spec":
        return {"matrix": lambda: result.get_model_matrix(new).to_numpy().tolist()}
    if name == "R's frame":
        return {"fit": lambda: rstep.lm("mpg ~ f + g", result)}
    done = {"print": lambda: result}
    if hasattr(result, "predict") and kind not in ("BestGlm", "Leaps", "AllSubsets"):  # No release has stored theirs.
        done["predict"] = lambda: result.predict(new, id=2) if kind == "SubsetSearch" else result.predict(new)
    if hasattr(result, "summary") and kind not in ("GlmnetFit", "GlmnetCV"):  # Nor theirs
        done["summary"] = result.summary
    if hasattr(type(result), "log_likelihood"):
        done |= {
            "search": lambda: [result.anova, result.path, result.trace, result.keep],
            "numbers": lambda: [float(value).hex() for value in (*result.coefficients, result.deviance)],
            "theta": lambda: " ".join(float(value).hex() for value in np.ravel(getattr(result, "theta", 0))),
            "drop1": lambda: rstep.drop1(result),
            "update": lambda: rstep.update(result, ". ~ . + qsec"),
            "step": lambda: rstep.stepAIC(result, {"upper": "~ . + drat"}, trace=0).formula,
        }
        if "dask" in name:
            done["fitted"] = lambda: rstep.fitted(result).compute().round(6).tolist()
        elif hasattr(result, "ranef"):
            done["ranef"] = result.ranef
        else:
            done["hatvalues"] = lambda: rstep.hatvalues(result)
    later = {
        "SubsetSearch": lambda: rstep.as_lm(result, 2),
        "AllSubsets": lambda: result.model(2),
        "ModelSelection": lambda: [rstep.sw(result), rstep.get_models(result, 1)[0], rstep.model_avg(result).coef()],
        "ModelAverage": lambda: [rstep.confint(result), rstep.vcov(result)],
        "Elimination": lambda: rstep.get_model(result),
        "Stability": lambda: [result.frequency, result.models, result.estimates],
        "BestGlm": lambda: [result.BestModel, result.Subsets, result.BestModels, result.qTable],
        "GlmnetFit": lambda: rstep.coef(result, s=0.123, exact=True),
        "GlmnetCV": lambda: rstep.refit(result),
        "NcvregCV": lambda: rstep.refit(result),
        "StepwiseSelector": lambda: [result.transform(new).tolist(), result.model_],
        "BestSubsetSelector": lambda: [result.transform(new).tolist(), result.model_],
        "OwnModel": lambda: [result.note, result.doubled()],
    }
    return done | ({"later": later[kind]} if kind in later else {})


def texts(name, result):
    with warnings.catch_warnings(action="ignore", category=rstep.RStepWarning):
        return {use: repr(function()) for use, function in uses(name, result).items()}


if __name__ == "__main__":
    made = results()
    unused = pickle.dumps(made)
    printed = {name: texts(name, result) for name, result in made.items()}
    # Use leaves cached values in a result, so each is kept both ways.
    files = {"unused.pkl": unused, "used.pkl": pickle.dumps(made), "json": json.dumps(printed).encode()}
    for ending, content in files.items():
        (HERE / f"{sys.argv[1]}.{ending}.xz").write_bytes(lzma.compress(content))
