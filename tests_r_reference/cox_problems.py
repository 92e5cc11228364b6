"""Random Cox models in live R and in rstep: python -m tests_r_reference.cox_problems FIRST_SEED COUNT"""

import random

from tests_r_reference import differential
from tests_r_reference.problems import Question


def _data(seed, pick):
    rows, effect = pick([25, 40, 80, 150, 300]), pick([0, 0.3, 0.7, 1.5])
    time = pick(["t", "t", "ceiling(t * 10)", "ceiling(t * 3) / 10"])
    status = pick(["e", "e + 0", "e + 1"])
    gaps = pick(["", "", "", "", "x3[1:3] <- NA; ", "time[2] <- NA; "])
    return (
        f"d{seed} <- local({{library(survival); set.seed({seed}); n <- {rows}; "
        "x1 <- rnorm(n); x2 <- x1 / 2 + rnorm(n); "
        "x3 <- round(runif(n, 20, 80)); b <- rbinom(n, 1, 0.4); f <- factor(sample(letters[1:3], n, TRUE)); "
        f"g <- sample({pick([2, 3, 5])}, n, TRUE); h <- sample(c('u', 'v'), n, TRUE); o <- runif(n); "
        f"t <- rexp(n) * exp({effect} * (x1 - b + (f == 'b'))); e <- runif(n) < {pick([0.5, 0.7, 0.9, 1])}; "
        f"time <- {time}; start <- {pick(['time * runif(n) * rbinom(n, 1, 0.5)', 'floor(time * runif(n))'])}; {gaps}"
        f"data.frame(start, time, status = {status}, x1, x2 = x2 * {pick([1, 1, 1, 1e-3, 1e4])}, x3, b, f, g, h, o, "
        "w = sample(3, n, TRUE), v = runif(n, 0.5, 2))})"
    )


def problem(seed):
    chooser = random.Random(seed)
    pick, frame = chooser.choice, f"d{seed}"
    data = _data(seed, pick)
    terms = chooser.sample(["x1", "x2", "x3", "b", "f"], pick([1, 2, 3, 3, 4, 5]))
    terms += pick([[]] * 6 + [["x1 * b"], ["f * x2"], ["poly(o, 2)"], ["x1", "I(2 * x1)"]])
    strata = pick([[]] * 5 + [["strata(g)"], ["strata(g, h)"], ["strata(g)", "strata(h)"], ["x1 * strata(h)"]])
    terms += strata + pick([[], [], [], ["offset(o)"]])
    response = pick(["Surv(time, status)", "Surv(time, status)", "Surv(start, time, status)"])
    options = pick(["", "", ', ties = "breslow"']) + pick(["", "", "", ", weights = w", ", weights = v"])
    options += pick(["", "", "", "", ", subset = o > 0.1", ", na.action = na.exclude"])
    fit = f"fit <- coxph({response} ~ {' + '.join(terms)}, {frame}{options})\n"
    reference, scope = pick(["strata", "sample", "zero"]), "~ . + x1 + x2 + b + f + x1:x2"
    bounds = [scope, "k = 2", "k = 4"]
    if strata:  # Then R's step keeps them too.
        bounds += [f"list(lower = ~ {' + '.join(strata).removeprefix('x1 * ')}, upper = {scope})"] * 3
    questions = {
        "summary": "summary(fit)",
        "fit": "fit; num(BIC(fit)); num(fit$concordance, 1e-7); num(vcov(fit), 1e-6); num(fit$score, 1e-6)",
        "anova": "attempt(anova(fit))",
        "rows": 'num(residuals(fit), 1e-6); num(residuals(fit, "deviance"), 1e-6); num(fit$linear.predictors, 1e-6)\n'
        f'num(predict(fit, type = "risk"), 1e-6); '
        f'attempt(num(predict(fit, {frame}, reference = "{reference}"), 1e-6))',
        "tables": f'attempt(drop1(fit, test = "Chisq")); attempt(add1(fit, {scope}))',
        "Anova": f"attempt(car::Anova(fit, type = {pick([2, 3])}))",
        "search": f"attempt({pick(['step', 'MASS::stepAIC'])}(fit, {pick(bounds)})$anova)",
    }
    # Shuffled rows would change every line of R's, and so pass any difference off as rounding.
    in_order = {"rows": f"{frame} <- {frame}[order(as.numeric(rownames({frame}))), ]  # py: pass\n"}
    return [
        Question(f"{seed}-{name}", data, f"{in_order.get(name, '')}{fit}{code}\n") for name, code in questions.items()
    ]


if __name__ == "__main__":
    differential.main(problem)
