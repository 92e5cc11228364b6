"""Results are saved here and used in a new process."""

import os
import pickle
import subprocess
import sys

import polars as pl

import rstep

# A module of the user's, which both processes import.
MODULE = '''
import rstep

def root(x):
    return x**0.5

def uses(results, new):
    """What one does with each result, as text."""
    texts = {}
    for name, result in results.items():
        done = [result, result.to_html()]
        if hasattr(result, "predict"):
            done.append(result.predict(new, id=2) if name == "regsubsets" else result.predict(new))
        if name in ("lm", "glm", "glm_nb", "step", "polars"):
            done += [result.summary(), result.anova, rstep.drop1(result), rstep.update(result, ". ~ . + qsec")]
            done.append(rstep.stepAIC(result, "~ . + drat", trace=0).anova)
        texts[name] = list(map(repr, done))
    later = (
        rstep.as_lm(results["regsubsets"], 2), rstep.refit(results["cv_glmnet"]), results["all_subsets"].model(2),
        rstep.step(results["bestglm"].BestModel, trace=0), rstep.coef(results["glmnet"], s=0.123, exact=True),
    )
    return texts | {"later": list(map(repr, later))}
'''
LATER = """
import pickle, sys, analysis
results, new = pickle.load(sys.stdin.buffer)
pickle.dump(analysis.uses(results, new), sys.stdout.buffer)
"""


def test_every_result_works_in_a_new_process(mtcars, tmp_path, monkeypatch):
    (tmp_path / "analysis.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    from analysis import root, uses  # noqa: F401

    power, folds, formula = 2, [1, 2, 3, 4] * 8, "mpg ~ root(hp) + wt + factor(cyl)"  # noqa: F841
    fit = rstep.lm("mpg ~ root(hp) + poly(wt, power) + bs(disp, 3) + factor(cyl)", mtcars, weights="1 / wt")
    results = {
        "lm": fit,
        "glm": rstep.glm("am ~ scale(hp) + np.log(carb)", rstep.poisson("log"), mtcars),
        "glm_nb": rstep.glm_nb("hp ~ wt", mtcars),
        "polars": rstep.lm("mpg ~ wt", pl.LazyFrame(mtcars.to_dict("list")), weights=pl.Series(folds)),
        "step": rstep.step(fit, trace=0, keep=lambda fit, aic: {"aic": aic}),
        "step_p": rstep.step_p(fit, trace=0),
        "several responses": rstep.lm("cbind(mpg, qsec) ~ root(hp)", mtcars),
        "regsubsets": rstep.regsubsets(formula, mtcars),
        "leaps": rstep.leaps(mtcars[["wt", "hp"]], mtcars.mpg),
        "bestglm": rstep.bestglm(formula, data=mtcars),
        "all_subsets": rstep.all_subsets(fit),
        "glmnet": rstep.glmnet(formula, mtcars),
        "cv_glmnet": rstep.cv_glmnet(formula, mtcars, foldid=folds),
        "ncvreg": rstep.ncvreg(formula, mtcars),
        "cv_ncvreg": rstep.cv_ncvreg(mtcars[["wt", "hp"]], mtcars.mpg, fold=folds),
        "pcr": rstep.pcr(formula, data=mtcars, validation="LOO"),
        "roc": rstep.roc("am ~ root(hp)", mtcars, quiet=True, ci=True),
        "survfit": rstep.survfit("Surv(qsec, am) ~ vs", mtcars),
        "curve summary": rstep.survfit(rstep.coxph("Surv(qsec, am) ~ root(hp)", mtcars), mtcars[:2]).summary(),
        "cox_zph": rstep.cox_zph(rstep.coxph("Surv(qsec, am) ~ root(hp)", mtcars)),
        "concordance": rstep.concordance("mpg ~ root(hp) + wt", mtcars),
        "survdiff": rstep.survdiff("Surv(qsec, am) ~ vs", mtcars),
        "cv_glm": rstep.cv_glm(mtcars, rstep.lm("mpg ~ wt", mtcars)),
        "cv_select": rstep.cv_select(rstep.step, rstep.lm("mpg ~ root(hp) + wt", mtcars), foldid=folds),
        "train": rstep.train(formula, mtcars, "leapForward", "scale", trControl=rstep.trainControl("cv", 2)),
        "confusionMatrix": rstep.confusionMatrix(["a", "b", "b"], ["a", "a", "b"]),
        "summary": fit.summary(),
        "anova": rstep.anova(fit),
        "model_frame": rstep.model_frame(fit),
        "model_matrix": rstep.model_matrix(fit),
    }
    results["subset summary"] = results["regsubsets"].summary()
    expected = uses(results, mtcars)  # First, so that whatever use leaves cached is pickled too
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "PYTHONHASHSEED": "1"}
    saved = pickle.dumps((results, mtcars))
    done = subprocess.run([sys.executable, "-c", LATER], input=saved, capture_output=True, env=environment)
    assert not done.stderr.decode()
    assert pickle.loads(done.stdout) == expected
