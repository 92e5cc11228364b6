"""Small random R programs about indexing, recycling, NA and replacement: what R prints, and what their ports print.

python -m tests_r_reference.programs FIRST COUNT           compare with live R
python -m tests_r_reference.programs FIRST COUNT --store   and keep R's text, for the tests
"""

import collections
import contextlib
import io
import json
import random
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate
from rstep.verification.running.r_script import find_rscript

STORE = Path(__file__).parent / "outputs" / "programs.json"
DRIVER = """
for (file in sort(list.files(commandArgs(TRUE), full.names = TRUE))) {
  run <- function() suppressWarnings(source(file, new.env(), print.eval = TRUE))
  text <- tryCatch(capture.output(invisible(run())), error = function(e) NULL)
  if (!is.null(text)) writeLines(text, paste0(file, ".out"))
}
"""


class Writer:
    """Its variables are v and w (numbers), n (named), i (integers), b (logical), s (text), f, m, d, l and k."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def one(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def several(self, *choices, count=None):
        return f"c({', '.join(self.one(*choices) for _ in range(count or self.random.randint(1, 6)))})"

    def number(self):
        return self.one("0", "1", "2", "3", "5", "-1", "-4", "0.5", "2.25", "10", "7")

    def numbers(self, count=None):
        return self.several(self.number, self.number, self.number, self.number, self.number, "NA", count=count)

    def start(self):
        return [
            f"v <- {self.numbers(6)}",
            f"w <- {self.numbers(self.one(2, 3, 4, 6))}",
            f"n <- c(a = {self.number()}, b = {self.one(self.number, 'NA')}, c = {self.number()})",
            f"i <- {self.one('1:3', '6:1', '2:5', 'c(2L, NA, 1L)')}",
            f"b <- {self.several('TRUE', 'FALSE', 'TRUE', 'FALSE', 'NA', count=self.one(2, 3, 6))}",
            f"s <- {self.several(*map(json.dumps, 'abcAZ'), 'NA', count=6)}",
            f"f <- factor({self.several(*map(json.dumps, 'abc'), count=6)})",
            f"m <- matrix({self.one('1:6', 'v')}, {self.one('2', '3')}"
            + self.one(
                ")", ", byrow = TRUE)", ")\nrownames(m) <- letters[1:nrow(m)]", ")\ncolnames(m) <- letters[1:ncol(m)]"
            ),
            f"d <- data.frame(x = {self.numbers(6)}, y = {self.one('1:6', 'v')}, g = {self.one('f', 's')}, z = v > 1)",
            'l <- list(alpha = w, beta = "t", 3)',
            f"k <- {self.one('1', '2', '3')}",
        ]

    def scalar(self, depth=0):
        summary = self.one("sum", "mean", "max", "min")
        return self.one(
            self.number,
            "k",
            "k",
            "nrow(d)",
            lambda: f"length({self.vector(depth + 1)})",
            lambda: f"{summary}({self.vector(depth + 1)}{self.one('', ', na.rm = TRUE')})",
            lambda: f"sum({self.logical(depth + 1)})",
            lambda: f"{self.one('v', 'n', 'i')}[[{self.one('1', 'k')}]]",
        )

    def vector(self, depth=0):
        simple = ("v", "w", "n", "i", "d$x", "d$y", "l$al", 'd[["y"]]', "d[, 1]", "(1:k)", self.numbers)
        if depth > 2:
            return self.one(*simple)

        def inner():
            return self.vector(depth + 1)

        def operator():
            return self.one("+", "-", "*", "/", "+", "-", "%%", "%/%")

        return self.one(
            *simple[:6],
            lambda: self.one(*simple),
            lambda: f"({inner()} {operator()} {inner()})",
            lambda: f"({inner()} {operator()} {self.scalar(depth + 1)})",
            lambda: f"({self.scalar(depth + 1)} {operator()} {inner()})",
            lambda: f"({self.logical(depth + 1)} {self.one('+', '*', '-')} {self.one(inner, 'd$z', '1')})",
            lambda: f"({inner()}^{self.one('2', '3', '0.5', '-1', 'k')})",
            lambda: f"(-{inner()})",
            lambda: f"{inner()}[{self.index(depth + 1)}]",
            lambda: f"{inner()}[{self.index(depth + 1)}]",
            lambda: f"c({inner()}, {self.scalar(depth + 1)})",
            lambda: f"{self.one('rev', 'sort', 'abs', 'cumsum', 'unique', 'order', 'diff', 'round')}({inner()})",
            lambda: f"ifelse({self.logical(depth + 1)}, {inner()}, {self.scalar(depth + 1)})",
            lambda: f"which({self.logical(depth + 1)})",
            lambda: f"rep({inner()}, {self.one('2', 'each = 2', 'length.out = 4')})",
            lambda: f"m[{self.one('1', 'k', '-1')}, {self.one('', '', '2')}]",
            lambda: f"sapply({inner()}, function(e) e * k)",
        )

    def logical(self, depth=0):
        if depth > 2:
            return self.one("b", "d$z", "(v > 1)", "(d$x < 3)")

        def comparison():
            return self.one("<", ">", "==", "!=", "<=", ">=")

        return self.one(
            "b",
            "d$z",
            lambda: f"({self.vector(depth + 1)} {comparison()} {self.scalar(depth + 1)})",
            lambda: f"({self.vector(depth + 1)} {comparison()} {self.number()})",
            lambda: f"({self.vector(depth + 1)} {comparison()} {self.vector(depth + 1)})",
            lambda: f"({self.logical(depth + 1)} {self.one('&', '|')} {self.logical(depth + 1)})",
            lambda: f"(!{self.logical(depth + 1)})",
            lambda: f"is.na({self.vector(depth + 1)})",
            lambda: f'({self.one("s", "f", "d$g")} {self.one("==", "!=")} "a")',
            lambda: f"({self.vector(depth + 1)} %in% {self.numbers()})",
        )

    def index(self, depth=0):
        return self.one(
            *("1", "2", "k", "-1", "-k", "0", "8", "2:4", "-(1:2)", "c(1, 1, 3)", "c(0, 2)", "c(2, NA)", "i", "TRUE"),
            *('"b"', 'c("c", "a")', "c(TRUE, FALSE)", "k + 1"),
            *[lambda: self.logical(depth + 1)] * 5,
        )

    def rows(self):
        return self.one("", "1", "k", "-1", "2:3", "c(2, 2)", "d$z", "d$x > 1", "order(d$x)", "which(d$y > 1)", "b")

    def columns(self):
        return self.one("", "", "1", "2", "-1", "1:2", '"x"', 'c("y", "g")', "k", "c(TRUE, FALSE)")

    def drop(self):
        return self.one("", ", drop = FALSE")

    def shown(self):
        return self.one(
            *[self.vector] * 5,
            *[self.logical] * 2,
            self.scalar,
            lambda: f"{self.one('s', 'f', 'l', 'm')}[{self.index(1)}]",
            lambda: f"d[{self.rows()}, {self.columns()}{self.one('', '', ', drop = FALSE')}]",
            lambda: f"m[{self.one('', '1', '-1', 'c(2, 1)')}, {self.one('', '2', '-k', 'TRUE')}{self.drop()}]",
            lambda: f"m {self.one('+', '*', '>', '-')} {self.one('2', 'w', 'm', 'k', '1:2')}",
            lambda: f"subset(d, {self.one('x > 1', 'x != y', 'z & y < 4', '!z', 'is.na(x) | x > k')})",
            lambda: f"with(d, {self.one('x + y', 'mean(x - y)', 'x[z]', 'z + z', 'y * k')})",
            lambda: f"paste({self.vector(2)}, {self.one('s', 'k', 'f')})",
            lambda: f"{self.one('cbind', 'rbind')}({self.one('v', 'n', 'm')}, {self.one('k', 'w', '0')})",
            lambda: f"table({self.one('f', 's', 'b', 'd$g', 'v > 1')})",
            lambda: f"names({self.vector(1)})",
        )

    def value(self):
        return self.one(self.number, self.number, "NA", "k", lambda: self.vector(2), lambda: self.scalar(2))

    def statement(self):
        target = self.one("v", "w", "n", "i")
        return self.one(
            *[self.shown] * 9,
            lambda: f"{self.one('v', 'w', 'n')} <- {self.vector()}",
            lambda: f"{target}[{self.index(1)}] <- {self.value()}\n{target}",
            lambda: f"{target}[{self.index(1)}] <- {self.value()}\n{target}",
            lambda: (
                f"{(other := self.one('s', 'f', 'b'))}[{self.index(2)}] <- {self.one('1', 'NA', repr('a'))}\n{other}"
            ),
            lambda: f"m[{self.one('', '1', '-1', 'k')}, {self.one('', '2', 'k')}] <- {self.value()}\nm",
            lambda: f"m[m > {self.number()}] <- {self.number()}\nm",
            lambda: f"d${self.one('x', 'new', 'y')} <- {self.one(self.value, 'd$x * d$y', 'rev(d$x)', 'd$x[6:1]')}\nd",
            lambda: f"d$x[{self.index(1)}] <- {self.value()}\nd",
            lambda: f"d[{self.rows()}, {self.one('1', '2', json.dumps('x'), '1:2')}] <- {self.value()}\nd",
            lambda: f"d <- d[{self.rows()}, ]\nd",
            lambda: f"e <- d\ne$x <- {self.number()}\nd$y <- d$y + 1\nhead(d, 2)\nhead(e, 2)",
            lambda: f"l{self.one('$beta', '[[2]]', '$new', '[[5]]')} <- {self.one(self.value, 'NULL')}\nl",
            lambda: f"names({target})[{self.one('1', '2', '-1')}] <- {json.dumps('q')}\n{target}",
            lambda: (
                f"for (j in {self.one('1:k', 'k:1', '2:k', 'seq_along(w)', 'i')}) "
                f"w[j] <- {self.one('j * 2', 'v[j] + w[1]')}\nw"
            ),
            lambda: f"t0 <- 0\nfor (e in {self.vector(2)}) if (!is.na(e) && e > 1) t0 <- t0 + e else next\nt0",
            lambda: f"if ({self.scalar(1)} > 1) print({self.vector(2)}) else cat({self.vector(2)}, '\\n')",
            lambda: (
                f"g <- function(x, by = k) {{\n  x[1] <- by\n  x * by\n}}\n"
                f"g({self.vector(2)})\ng(b = 2, {target})\n{target}"
            ),
        )

    def program(self):
        return "\n".join([*self.start(), *(self.statement() for _ in range(3))]) + "\n"


def run_in_r(programs):
    """Each one's lines, or None where R stops."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number:06}.R") for number in range(len(programs))]
        for file, program in zip(files, programs, strict=True):
            file.write_text(program)
        subprocess.run([find_rscript(), "-e", DRIVER, folder], check=True)
        outputs = [Path(f"{file}.out") for file in files]
        return [file.read_text().splitlines() if file.exists() else None for file in outputs]


def outcome(program, expected):
    """The verdict, and what goes with it."""
    port = translate(document_of(program).script, Path())
    if reasons := [one.reason for one in port.statements if one.status != "translated"]:
        return "not translated", reasons[0]
    code = "\n".join([*port.imports, *(line for one in port.statements for line in one.lines)])
    with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            exec(code, {})
        except Exception as error:
            lines = printed.getvalue().splitlines()
            verdict = "the port stops" if lines == expected[: len(lines)] else "SILENTLY DIFFERENT"
            return verdict, f"{code}\n{type(error).__name__}: {error}"
    lines = printed.getvalue().splitlines()
    if lines == expected:
        return "equal", ""
    first = next(
        (pair for pair in zip(expected, lines, strict=False) if pair[0] != pair[1]), (expected[-1:], lines[-1:])
    )
    return "SILENTLY DIFFERENT", f"{code}\nR:      {first[0]}\nPython: {first[1]}"


def main(first, count, *options):
    """Programs at which R stops do not count."""
    seed, counts, stored = int(first), collections.Counter(), {}
    while counts.total() < int(count):
        programs = {number: Writer(number).program() for number in range(seed, seed + 250)}
        seed += len(programs)
        for (number, program), expected in zip(programs.items(), run_in_r(list(programs.values())), strict=True):
            if expected is not None and counts.total() < int(count):
                verdict, detail = outcome(program, expected)
                counts[verdict] += 1
                stored[number] = {"program": program, "printed": expected}
                if verdict != "equal":
                    print(f"=== {number}: {verdict}\n{program}---\n{detail}")
    print(dict(counts))
    if "--store" in options:
        STORE.write_text("{\n" + ",\n".join(f'"{seed}": {json.dumps(one)}' for seed, one in stored.items()) + "\n}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
