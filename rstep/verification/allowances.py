"""What R may print that a right port does not. A new model class adds its entries here."""

import re
from collections.abc import Callable, Collection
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


@dataclass(frozen=True)
class StoppingError:
    """How far R's number may lie from the optimum, which rstep gives. A report says where it allowed for one."""

    functions: tuple[str, ...]  # R's, which made the fit
    place: str  # A pattern for the number's column or argument; outside a table, for its line
    bound: Callable[[float, float], float]  # From the size of the number, and of the largest on its line


_CLASSES = ("polr", "multinom")
# The first entry that fits a place decides.
STOPPING_ERRORS = (
    StoppingError(("glm.nb",), r"^init\.theta$", lambda own, _: 1e-4 * own),
    # A path has the differences of deviances that each rest on their own theta.
    StoppingError(("glm.nb",), r"^(Deviance|Resid\. Dev)$", lambda _, largest: 2e-6 * largest),
    StoppingError(_CLASSES, r"Deviance|Resid\. Dev|AIC|LRT|LR stat|log Lik", lambda _, largest: 1e-7 * largest),
    # Estimates, and what follows from them. One that is near zero keeps fewer digits.
    StoppingError(_CLASSES, "", lambda own, _: min(max(2e-3 * own, 5e-4), own / 20, 0.02)),
)

# Patterns for the start of lines that are no result: messages, and logs of progress
CHATTER = (
    "Waiting for profiling to be done",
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
)
# Functions of R's that print about the session, not the analysis
SESSION_FUNCTIONS = ("library", "require", "proc.time", "sessionInfo", "dev.off")

# pandas has one missing value for R's two, and Python has its own words.
SPELLINGS = {"NaN": "NA", "nan": "NA", "<NA>": "NA", "True": "TRUE", "False": "FALSE", "inf": "Inf", "-inf": "-Inf"}


def tolerance(first_lines: list[str], line: str) -> float:
    """For the numbers on a line of an output that begins so."""
    noises = (noise for noise in NOISE if any(re.match(noise.output, text) for text in first_lines))
    return max((noise.tolerance for noise in noises if re.match(noise.line, line)), default=0)


def is_zero_in_theory(lines: list[str]) -> bool:
    """Whether the last of these lines gives the deviance of a saturated glm, which is all rounding error."""
    return _SATURATED.search("\n".join(lines[-3:])) is not None


def stopping_error(functions: Collection[str], place: str, own: float, largest: float) -> float:
    """Zero unless every one of the functions, of which there must be one, stops short in this place."""
    entries = (entry for entry in STOPPING_ERRORS if functions and set(functions) <= set(entry.functions))
    return next((entry.bound(own, largest) for entry in entries if re.search(entry.place, place)), 0)
