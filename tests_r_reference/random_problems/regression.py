"""This module writes random problems for lm and glm, their stepwise searches, regsubsets, leaps and bestglm."""

import random

from tests_r_reference.random_problems.questions import Question

_NAMES = (
    ["x", "z", "w", "u", "v", "g", "h", "f", "o", "l"],
    ["Sepal.Width", "age_years", "lambda", "dose.mg", "in_2", "Group", "site.id", "class", "Stage", "is.male"],
    ["größe", "重量", "température", "año", "вес", "région", "色", "tipo_é", "grado", "sí"],
    ["body mass", "cost ($)", "2nd", "a-b", "if", "my group", "x:z", "a+b", "tumour stage", "ok?"],
    [f"a_rather_long_name_for_{word}" for word in "abcdefghij"],
)
_LEVELS = (
    ["a", "b", "c", "d", "e"],
    ["low", "Medium", "high", "Very high", "none"],
    ["b", "B", "a", "A", "_z"],
    ["10", "9", "100", "2b", "1"],
    ["é", "z", "ä", "重", "e"],
)
_FAMILIES = {
    "gaussian": ["identity", "identity", "log", "inverse"],
    "binomial": ["logit", "logit", "probit", "cloglog", "cauchit"],
    "poisson": ["log", "log", "sqrt", "identity"],
    "Gamma": ["inverse", "log", "log", "identity"],
    "inverse.gaussian": ["1/mu^2", "log", "inverse"],
    "quasibinomial": ["logit", "probit"],
    "quasipoisson": ["log", "sqrt"],
}


def _vector(strings):
    return "c(" + ", ".join(f'"{string}"' for string in strings) + ")"


class Writer:
    """A writer draws one problem from its seed. A change in the order of its draws changes every problem."""

    def __init__(self, seed):
        self.seed, self.random, self.frame = seed, random.Random(seed), f"d{seed}"
        self.pick = self.random.choice
        names = _NAMES[self.pick([0, 0, 0, 1, 2, 3, 4])]
        self.names = [f"`{name}`" if names is _NAMES[3] else name for name in names]
        self.numeric, self.discrete = self.names[:5], self.names[5:]
        self.family = self.pick([None] * 7 + [*_FAMILIES, "binomial", "binomial", "poisson"])
        self.counts = self.chance(0.4)
        self.rows = self.pick([30, 40, 60, 90] if self.family is None else [50, 80, 120])
        self.scales = [self.pick([1e-8, 1e-4, 100, 1e6, 1e12]) if self.chance(0.15) else 1 for _ in self.numeric]

    def chance(self, probability):
        return self.random.random() < probability

    def maybe(self, item, probability):
        """Return a list that holds the item with this probability, and is otherwise empty."""
        return [item] if self.chance(probability) else []

    def some(self, items, low, high):
        return self.random.sample(items, self.random.randint(low, min(high, len(items))))

    def data(self, missing):
        """Return R code for the frame: five numeric columns, the second positive, and five discrete ones."""
        levels = [self.pick(_LEVELS)[: self.random.randint(2, most)] for most in (4, 3, 3, 5)]
        draws = [f"sample({_vector(labels)}, n, TRUE, {len(labels)}:1 + {self.pick([0, 5])})" for labels in levels]
        fifth = self.pick(["rnorm(n)"] * 5 + ["rnorm(n) + x1", "x1 - 2 * x3", "3 * x1", "x1 + rnorm(n) / 1000"])
        steps = [
            f"set.seed({self.seed}); n <- {self.rows}",
            f"x1 <- rnorm(n); x2 <- rexp(n) + 0.2; x3 <- rnorm(n, {self.pick([0, 0, 5, 1000])})",
            f"x4 <- sample(1:6, n, TRUE); x5 <- {fifth}",
            f"g1 <- factor({draws[0]}, {_vector(levels[0])}); g2 <- {draws[1]}; g3 <- factor({draws[2]})",
            f"g4 <- ordered({draws[3]}, {_vector(levels[3])}); g5 <- runif(n) < 0.4",
            "e <- scale(cbind(x1, log(x2), x3, x4, g1, g5, x1 * as.numeric(g3))) %*% (rnorm(7) * rbinom(7, 1, 0.6))",
            f"e <- drop(e) * {self.pick([0.2, 0.4, 0.4, 1] + ([2.5] if self.family == 'binomial' else []))}",
            "size <- sample(1:9, n, TRUE)",
            f"y <- {self._response()}",
            "d <- data.frame(y, {}, g1, g2, g3, g4, g5)".format(
                ", ".join(f"x{i}" if scale == 1 else f"x{i} * {scale}" for i, scale in enumerate(self.scales, 1))
            ),
            f"names(d) <- {_vector(['y', *(name.strip('`') for name in self.names)])}",
            "d$size <- size; d$wts <- runif(n, 0.5, 3)",
            *(f"d[sample(n, 3), {self.random.randint(1, 11)}] <- NA" for _ in range(missing)),
        ]
        return f"{self.frame} <- local({{{'; '.join(steps)}; d}})"

    def _response(self):
        if self.family is None:
            return f"(e + rnorm(n) + {self.pick([0, 10, 10])}) * {self.pick([1] * 6 + [1e-8, 1e-3, 1e4, 1e12])}"
        if "binomial" in self.family:
            return f"rbinom(n, {'size' if self.counts else 1}, plogis(e))"
        if "poisson" in self.family:
            return "rpois(n, exp(2 + e / 2))"
        return "rgamma(n, 8, 8) * exp(1 + e / 3)"

    def variable(self):
        (x, z, w, u, v), (g, h, f, o, yes) = self.numeric, self.discrete
        if self.chance(0.7):
            return self.pick(self.names)
        any_x = self.pick([x, z, w, v])
        if self.chance(0.3):
            return self.rare_variable(any_x)
        return self.pick(
            [
                *(f"log({z})", f"sqrt({z})", f"I({any_x}^2)", f"I(1/{z})", f"abs({x})", f"I({x} * {z} - 1)"),
                *(f"poly({any_x}, 2)", f"poly({z}, 2, raw = TRUE)", f"scale({any_x})", f"log({u} + 1, 2)"),
                *(f"bs({any_x}, df = 4)", f"ns({any_x}, 2)", f"cut({any_x}, 3)", f"factor({u} %% 3)"),
                *(f"I({x} > 0)", f"I({yes} & {x} < 0)", f"ifelse({yes}, {z}, 0)", f"pmax({x}, 0)", f"pmin({u}, 3)"),
                *(f"as.numeric({o})", f"relevel({g}, 2)", f"as.factor({h})", f"ordered({f})", f"as.numeric(!{yes})"),
                *(f"cbind({x}, {z})", f"exp(-{z}/max({z}, na.rm = TRUE))", f"I({u} %in% c(1, 4))"),
            ]
        )

    def rare_variable(self, any_x):
        (x, z, _, u, _), (g, h, f, o, yes) = self.numeric, self.discrete
        positive = [
            "log2",
            "log10",
            "log1p",
            "exp",
            "expm1",
            "sin",
            "cos",
            "tan",
            "atan",
            "sinh",
            "cosh",
            "tanh",
            "asinh",
            "gamma",
            "lgamma",
            "digamma",
        ]
        positive += ["factorial", "lfactorial", "plogis", "pnorm"]
        centre, spread = self.pick(["mean", "median", "min", "sum"]), self.pick(["sd", "var", "max"])
        return self.pick(
            [
                *[f"{self.pick(positive)}({u}/2)", f"{self.pick(['asin', 'acos', 'atanh', 'qlogis', 'qnorm'])}({u}/7)"]
                * 2,
                f"{self.pick(['floor', 'ceiling', 'trunc', 'round', 'as.integer'])}({u} * 0.7)",
                *(f"sign({x})", f"signif({any_x}, 2)", f"round({u}/3, 1)", f"acosh({u})", f"atan2({u}, size)"),
                f"I(({any_x} - {centre}({any_x}, na.rm = TRUE))/{spread}({any_x}, na.rm = TRUE))",
                f"cut({any_x}, quantile({any_x}, c(0, 0.4, 1), na.rm = TRUE), include.lowest = TRUE)",
                *(f"cut({u}, seq(0, 6, by = 2))", f"rank({any_x})", f"cumsum({u})", f"seq_along({x})"),
                *(f"I({u} %/% 2)", f"I({u}/length({u}))", f'I({h} != "a")', f"I({x} >= 0 | {yes})", f"I(-{u}^-1)"),
                *(f"xor({yes}, {u} <= 2)", f"as.logical({u} == 2)", f"as.character({u} > 3)", f"as.vector({any_x})"),
                *(f"interaction({f}, {yes}, drop = TRUE)", f"paste({yes}, {u} > 3)", f'paste0("n", {u} %% 2)'),
                *(f"C({g}, {self.pick(['sum', 'helmert', 'poly'])})", f"droplevels({o})", f"as.ordered({u} %% 3)"),
                *(f"addNA(cut({u}, c(1, 3, 6)))", f"ifelse(is.na({x}), 0, {x})", f"poly({x}, {z}, degree = 2)"),
                *(
                    f"bs({u}, knots = mean({u}, na.rm = TRUE), degree = 2)",
                    f"scale({z}, center = FALSE)",
                    f"rep(0:1, {self.rows // 2})",
                ),
            ]
        )

    def terms(self, most):
        parts = []
        for _ in range(self.random.randint(1, most)):
            a, b, c = (self.variable() for _ in range(3))
            crossed = [f"{a} * {b}", f"{a}:{b}", f"{a}/{b}", f"{a} %in% {b}", f"{a} * {b} - {a}", f"({a} + {b}):{c}"]
            rare = [f"({a} + {b} + {c})^2", f"{a} * {b} * {c}"] if self.rows > 60 else crossed
            parts.append(a if self.chance(0.72) else self.pick(crossed if self.chance(0.85) else rare))
        return " + ".join(parts)

    def fit(self):
        response, extras = "y", []
        if self.family and "binomial" in self.family:
            forms = ["cbind(y, size - y)", "y/size"] if self.counts else ["y", "factor(y)", "y > 0"]
            response = self.pick(forms)
            if response == "y/size":
                extras.append("weights = size")
        right = self.pick([self.terms(4)] * 10 + ["1", ". - size - wts"])
        right += self.pick([""] * 12 + [" - 1", " + 0"])
        if self.chance(0.1):
            right += " + offset(wts/9)"
        if not extras and self.chance(0.2):
            extras.append(f"weights = {'size' if self.family else 'wts'}")
        extras += self.maybe("subset = size > 2", 0.1) + self.maybe("offset = wts/20", 0.04)
        extras += self.maybe("na.action = na.exclude", 0.05)
        family = f'{self.family}(link = "{self.pick(_FAMILIES[self.family])}"), ' if self.family else ""
        return f"{'glm' if self.family else 'lm'}({response} ~ {right}, {family}{', '.join([self.frame, *extras])})"

    def test(self):
        return self.pick(["none", "Chisq", "F", *(["LRT", "Rao"] if self.family else [])])

    def step_arguments(self, test):
        upper = self.pick([f"~ . + {self.terms(4)}"] * 3 + [f"~ (. + {self.variable()})^2"])
        scope = self.pick([None, upper, upper, f"list(lower = ~ 1, upper = {upper})", "list(lower = ~ .)"])
        arguments = ["fit", *([scope] if scope else [])]
        arguments += self.maybe(f'direction = "{self.pick(["both", "backward", "forward"])}"', 0.5)
        arguments += self.maybe(f"k = {self.pick(['1', '3.5', f'log({self.rows})'])}", 0.3)
        arguments += self.maybe(f'test = "{test}"', 0.3) + self.maybe("scale = 1.3", 0.06)
        return ", ".join([*arguments, f"steps = {self.pick([2, 8, 20])}"])

    def model_problem(self):
        fit = self.fit()
        comparison = self.pick(["F", "Chisq", "Cp", *(["Rao"] if self.family else [])])
        questions = [
            "fit",
            "summary(fit)",
            "anova(fit)",
            f'drop1(fit, test = "{self.test()}")',
            f'drop1(fit, ~ ., test = "{self.test()}", k = 3)',
            f'add1(fit, ~ . + {self.terms(3)}, test = "{self.test()}")',
            f'anova(fit, update(fit, ~ . + {self.variable()}), update(fit, ~ 1), test = "{comparison}")',
        ]
        if self.family:
            questions.append(f'anova(fit, test = "{comparison}")')
        asked = [*self.some(questions, 2, 3), "num(coef(fit), 1e-6)", "num(AIC(fit))"]
        asked += self.maybe(f"step({self.step_arguments(self.test())})$anova", 0.7)
        asked += self.maybe(f"stepAIC({self.step_arguments(self.pick(['Chisq', 'F']))})$anova", 0.35)
        return self.cases(self.data(self.pick([0, 0, 0, 0, 1, 2])), fit, asked)

    def regsubsets_problem(self):
        self.family, self.rows = None, self.pick([40, 60, 90])
        right = " + ".join([*self.some(self.names, 3, 6), *self.maybe(self.terms(1), 0.6)])
        arguments = [f"y ~ {self.pick([right] * 5 + ['. - size - wts'])}", self.frame]
        arguments += self.maybe(f"nbest = {self.random.randint(2, 4)}", 0.3)
        arguments += self.maybe(f"nvmax = {self.random.randint(2, 14)}", 0.5)
        arguments += self.maybe(f'method = "{self.pick(["forward", "backward"] * 4 + ["seqrep"])}"', 0.4)
        arguments += self.maybe(f"force.in = {self.pick(['1', '2', 'c(1, 3)'])}", 0.15)
        arguments += self.maybe("force.out = 2", 0.03) + self.maybe("intercept = FALSE", 0.08)
        missing = self.pick([0, 0, 0, 1])
        if not missing:
            arguments += self.maybe(f"weights = {self.frame}$wts", 0.2)
        asked = ["summary(fit)$which", "coef(fit, 1:2)", "num(vcov(fit, 2), 1e-6)"]
        asked += [f"num(summary(fit)${name})" for name in self.some(["rsq", "rss", "adjr2", "cp", "bic"], 2, 2)]
        plain = not any(argument.startswith(("force", "intercept")) for argument in arguments)  # Which R misprints
        asked.append("summary(fit)" if plain else "summary(fit)$outmat")
        return self.cases(self.data(missing), f"regsubsets({', '.join(arguments)})", asked)

    def leaps_problem(self):
        self.family = None
        (x, z, w, u, v), extra = self.numeric, self.pick(["", " + {}", " + {} + size"])
        right = " + ".join(self.some(self.numeric, 2, 5)) + extra.format(
            self.pick([f"log({z})", f"{x}:{u}", f"{w}:{v}"])
        )
        arguments = [f"model.matrix(~ {right} - 1, {self.frame})", f"{self.frame}$y"]
        arguments += self.maybe(f"wt = {self.frame}$wts", 0.25) + self.maybe("int = FALSE", 0.15)
        arguments += self.maybe(f'method = "{self.pick(["Cp", "adjr2", "r2"])}"', 0.6)
        arguments += self.maybe(f"nbest = {self.random.randint(1, 5)}", 0.6)
        return self.cases(self.data(0), f"leaps({', '.join(arguments)})", ["fit"])

    def bestglm_problem(self):
        self.family, self.counts = self.pick([None] * 4 + ["binomial"] * 3 + ["poisson", "poisson", "Gamma"]), False
        self.rows = self.pick([50, 80, 120])
        factors = self.some(self.discrete[:1] + self.discrete[2:3], 1, 2) if self.chance(0.3) else []
        columns = [name.strip("`") for name in self.some(self.some(self.numeric, 3, 5) + factors, 3, 6)]
        criterion = self.pick(
            ["AIC", "BIC", "BIC", "BICg", "BICq", *([] if self.family or factors else ["LOOCV", "CV"])]
        )
        arguments = [
            f"columns_of({self.frame}, {_vector([*columns, 'y'])})",
        ]
        if self.family:
            arguments.append(f"family = {self.family}")
        arguments += [f'IC = "{criterion}"', *self.maybe(f"TopModels = {self.random.randint(2, 7)}", 0.3)]
        tuning = self.pick([0.1, 0.4, 0.8])
        if criterion in ("BICg", "BICq"):
            arguments += self.maybe(f"t = {tuning}", 0.5)
        folds = f'CVArgs = list(Method = "{self.pick(["HTF", "DH"])}", K = 5, REP = 2)'
        validation = self.pick(["t = 7", folds])
        if criterion == "CV":
            arguments.append(validation)
        arguments += self.maybe("nvmax = 3", 0.1)
        asked = ["fit$Subsets", "num(coef(fit$BestModel), 1e-6)", *self.maybe("fit", 0.3)]
        if "CV" not in criterion:
            asked.append("fit$BestModels")
        return self.cases(self.data(0), f"bestglm({', '.join(arguments)})", asked)

    def cases(self, data, fit, questions):
        lines = self.maybe(f"options(width = {self.random.randint(30, 130)})", 0.2)
        lines += self.maybe('options(contrasts = c("contr.sum", "contr.helmert"))', 0.03)
        setup = "\n".join([*lines, f"set.seed({self.seed}); fit <- or_null({fit})\n"])
        codes = [f"{setup}attempt({question.replace('fit', 'existing(fit)', 1)})\n" for question in questions]
        return [Question(f"seed-{self.seed}/{i}", data, code) for i, code in enumerate(codes)]


def problem(seed):
    """Return the questions of one problem."""
    writer = Writer(seed)
    subsets = [writer.regsubsets_problem] * 3 + [writer.bestglm_problem] * 2 + [writer.leaps_problem]
    return writer.pick([writer.model_problem] * 14 + subsets)()
