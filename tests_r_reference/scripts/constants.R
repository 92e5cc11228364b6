# Constants that R's help pages leave out. Each case finds one from R's output alone, or shows R on both sides of it.
mtcars <- datasets::mtcars
uniforms <- function(seed, count) { set.seed(seed); runif(count) }

## seeding
set.seed(7); w <- .Random.seed[3:626] %% 2^32  # py: from rstep.numerics.random import stream; set_seed(7); w = stream.bits.state["state"]["key"].tolist()
a <- 1:1e5; a <- a[(a * (w[2] - w[1])) %% 2^32 == (w[3] - w[2]) %% 2^32]  # py: (a,) = [a for a in range(1, 10**5) if a * (w[1] - w[0]) % 2**32 == (w[2] - w[1]) % 2**32]
b <- (w[2] - a * w[1]) %% 2^32  # py: b = (w[1] - a * w[0]) % 2**32
steps <- Reduce(function(x, i) (a * x + b) %% 2^32, 1:1000, 7, accumulate = TRUE)  # py: steps = [(7 * a**k + b * (a**k - 1) // (a - 1)) % 2**32 for k in range(100)]
num(c(a, b, match(w[1], steps) - 2, all(w[-1] == (a * w[-624] + b) %% 2^32)))  # py: num([a, b, steps.index(w[0]) - 1, w[1:] == [(a * x + b) % 2**32 for x in w[:-1]]])

## uniform-for-a-word-of-zero
set.seed(1); state <- .Random.seed; state[c(2, 4)] <- c(1L, 0L); assign(".Random.seed", state, globalenv())  # py: from rstep.numerics.random import stream; stream.bits.state = {"bit_generator": "MT19937", "state": {"key": np.r_[1, 0, [1] * 622].astype(np.uint32), "pos": 1}}
num(runif(1) * (2^32 - 1), 1e-12)  # py: num(runif(1) * (2**32 - 1), 1e-12)

## two-uniforms-to-a-normal
u <- matrix(uniforms(1, 200), 2); set.seed(1); z <- rnorm(100)  # py: set_seed(1); u = runif(200).reshape(-1, 2).T; set_seed(1); z = rnorm(100)
num(which.min(sapply(1:32, function(k) sum((pnorm(z) - (floor(2^k * u[1, ]) + u[2, ]) / 2^k)^2))))  # py: num(1 + np.argmin([sum((R.pnorm(z) - (np.floor(2**k * u[0]) + u[1]) / 2**k) ** 2) for k in range(1, 33)]))

## bits-of-each-uniform-in-a-sample
u <- matrix(uniforms(1, 40), 2); set.seed(1); drawn <- sample(2^20, 20, TRUE) - 1  # py: set_seed(1); u = runif(40).reshape(-1, 2).T; set_seed(1); drawn = np.asarray(sample(2**20, 20, True)) - 1
num(which(sapply(1:26, function(k) all((floor(2^k * u[1, ]) * 2^k + floor(2^k * u[2, ])) %% 2^20 == drawn))))  # py: num([k for k in range(1, 27) if all((np.floor(2**k * u[0]) * 2**k + np.floor(2**k * u[1])) % 2**20 == drawn)])

## two-uniforms-to-a-large-rounded-sample
u <- matrix(uniforms(1, 40), 2); set.seed(1, sample.kind = "Rounding"); drawn <- sample(2^40, 20, TRUE) - 1; RNGkind(sample.kind = "Rejection")  # py: set_seed(1); u = runif(40).reshape(-1, 2).T; set_seed(1, sample_kind="Rounding"); drawn = np.asarray(sample(2**40, 20, True)) - 1; RNGkind(sample_kind="Rejection")
num(which(sapply(1:32, function(k) all(floor(2^(40 - k) * (floor(2^k * u[1, ]) + u[2, ])) == drawn))))  # py: num([k for k in range(1, 33) if all(np.floor(2 ** (40 - k) * (np.floor(2**k * u[0]) + u[1])) == drawn)])

## shift-of-a-knot-on-the-boundary
x <- c(rep(0, 12), 1:18); knots <- attr(splines::bs(x, df = 3, degree = 1), "knots")  # py: x = np.r_[[0] * 12, 1:19]; first = model_matrix(lm("y ~ bs(x, df = 3, degree = 1)", {"x": x, "y": np.sin(x)})).to_numpy()[14, 1]; upper = np.quantile(x, 2 / 3)
num(knots[1] / knots[2])  # py: num((upper - (upper - 3) / first) / upper)

## the-mark-of-NA
num(readBin(writeBin(NA_real_, raw(), endian = "little"), "integer", endian = "little"))  # py: from rstep.number_format import NA; num(int(np.float64(NA).view(np.uint64)) % 2**32)

## most-values-printed
printed <- capture.output(print(numeric(100005))); cat(printed[length(printed)], "\n", sep = "")  # py: from rstep.printing.values import value_text; R.cat(value_text(np.zeros(100005)).splitlines()[-1], "\n", sep="")

## successes-that-count-as-whole
num(coef(glm(cbind(am + 9e-4, 2) ~ 1, binomial, mtcars)))

## successes-that-do-not-count-as-whole
num(coef(glm(cbind(am + 11e-4, 2) ~ 1, binomial, mtcars)))

## counts-that-count-as-whole
num(AIC(glm(I(am + 9e-10) ~ 1, poisson, mtcars)))

## where-inversion-ends-and-what-follows
set.seed(1); num(rpois(20, 9.99)); num(rpois(20, 10)); num(rpois(20, 500))
num(rbinom(20, 100, 0.299)); num(rbinom(20, 100, 0.3)); num(rbinom(20, 1000, 0.8)); num(rexp(20))

## counts-that-do-not-count-as-whole
AIC(glm(I(am + 11e-10) ~ 1, poisson, mtcars))

## ends-that-a-colon-reaches
num(c(length(1:(3 - 1.19e-7)), length(1:(3 - 1.2e-7)), length(3:(1 + 1e-8)), length(seq(1, 3 - 1e-8)), length(seq(1, 3 - 1e-8, by = 1))))  # py: num([len(R.colon(1, 3 - 1.19e-7)), len(R.through(1, 3 - 1.2e-7)), len(R.through(3, 1 + 1e-8)), len(R.seq(1, 3 - 1e-8)), len(R.seq(1, 3 - 1e-8, by=1))])

## probabilities-just-outside-their-range
num(quantile(1:3, c(-2.2e-14, 1 + 2.2e-14), names = FALSE))  # py: num(R.quantile([1, 2, 3], [-2.2e-14, 1 + 2.2e-14], names=False))

## spearman-with-many-pairs
x <- 1:1291; num(cor.test(x, sin(x), method = "spearman", exact = TRUE)$p.value)  # py: x = np.arange(1, 1292); num(R.cor_test(x, np.sin(x), method="spearman", exact=True).p_value)

## spearman-with-many-pairs-and-ties
x <- 1:1291; num(cor.test(x %% 7, sin(x), method = "spearman")$p.value)  # py: x = np.arange(1, 1292); num(R.cor_test(x % 7, np.sin(x), method="spearman").p_value)

## counts-that-a-distribution-takes-as-whole
num(c(pbinom(1 - 0.9e-7, 2, 0.5), pbinom(1 - 1.1e-7, 2, 0.5), dbinom(1 + 0.9e-9, 2, 0.5), dbinom(1 + 1.1e-9, 2, 0.5)))  # py: num([R.pbinom(1 - 0.9e-7, 2, 0.5), R.pbinom(1 - 1.1e-7, 2, 0.5), R.dbinom(1 + 0.9e-9, 2, 0.5), R.dbinom(1 + 1.1e-9, 2, 0.5)])

## order-of-merged-rows-of-equal-keys
k <- (1:130)^2 %% 5; num(merge(data.frame(k = k, i = 1:130), data.frame(k = 0:4))$i)  # py: i = np.arange(1, 131); num(R.merge(R.data_frame(k=i**2 % 5, i=i), R.data_frame(k=np.arange(5)))["i"])

## pretty-without-a-range
for (x in c(0, 7, 10, 11, 1234, -250)) num(pretty(x, min.n = 3))  # py: for x in (0, 7, 10, 11, 1234, -250): num(R.pretty(x, min_n=3))
