"""Why a statement's results may differ from R's though the port is right. No cause here excuses a difference."""

from rstep.errors import quoted
from rstep.verification.run import PythonOutput
from rstep.verification.text.causes import known_bug

_LATEST_FITS = 3  # A statement may rest on the thousand fits of a loop.


def known_cause(output: PythonOutput | None, seen: str | None = None) -> str | None:
    """Return the causes that a statement's results and warnings suggest, after any that was `seen` in the numbers."""
    if output is None:
        return seen
    causes = [seen, *(fit.lack_of_optimum() for fit in (output.origin.sources or [])[-_LATEST_FITS:])]
    if output.lasso is not None and (names := output.lasso.repeated_column()):
        causes.append(
            f"{quoted(names[:1])} repeats {quoted(names[1:])}, so the lasso needs only one of them. R can give the "
            "other a coefficient that is only rounding error, and count it as nonzero. Drop one of the two"
        )
    causes += map(known_bug, output.corrections[:1])
    return ". Also, ".join(dict.fromkeys(filter(None, causes))) or None
