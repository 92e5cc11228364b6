"""What R may print that a right port does not. For its stopping error, see `stopping`."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Noise:
    """Numbers whose last digits in R are only its rounding or stopping error."""

    output: str  # A pattern for the start of one of the output's first three lines
    line: str  # A pattern for the start of each line that holds such numbers
    tolerance: float  # Relative


NOISE = (Noise("BICq equivalent", "BICq equivalent", 1e-9),)
ROUNDED_ZERO = 1e-9
_SATURATED = re.compile(r"(Residual deviance: +\S+ +on +0 +degrees|; +0 Residual\n.*\nResidual Deviance:).*\Z")


# Patterns for the start of lines that are no result: messages, and logs of progress
CHATTER = (
    "Waiting for profiling to be done",
    "Computing profile confidence intervals",
    r"refitting model\(s\) with ML",
    "trying [-+] ",
    "Re-fitting to get Hessian$",
    r"# weights: +[0-9]+ \([0-9]+ variable\)$",
    r"(initial|iter *[0-9]+|final) +value [0-9.]+ *$",
    "converged$",
    "Loading required (package|namespace): ",
    r"Loaded \w+ [0-9.-]+$",
    "Attaching package: ",
    "Morgan-Tatar search",
    "Note: (binary categorical|model has aliased|in this special)",
    "There were [0-9]+ (or more )?warnings",
    r"\[Previously saved workspace restored\]",
    r" *\[\[ suppressing ",
    "# . Use `",
)
# Functions of R's that print about the session, not the analysis
SESSION_FUNCTIONS = ("library", "require", "proc.time", "sessionInfo", "dev.off", "getwd", "gc", "citation", "help")

SPELLINGS = {"<int>": "<dbl>", "<fct>": "<chr>", "<ord>": "<chr>"}  # A tibble's types. Its cells are compared.
# pandas has one missing value for R's two, and Python has its own words.
SPELLINGS |= {"NaN": "NA", "nan": "NA", "<NA>": "NA", "True": "TRUE", "False": "FALSE", "inf": "Inf", "-inf": "-Inf"}


def tolerance(first_lines: list[str], line: str) -> float:
    """Return the relative tolerance for the numbers on a line, in an output that has these first lines."""
    noises = (noise for noise in NOISE if any(re.match(noise.output, text) for text in first_lines))
    return max((noise.tolerance for noise in noises if re.match(noise.line, line)), default=0)


def is_zero_in_theory(lines: list[str]) -> bool:
    """Return whether the last of these lines gives the deviance of a saturated glm, which is all rounding error."""
    return _SATURATED.search("\n".join(lines[-3:])) is not None
