"""Why a statement's results may differ from R's though the port is right. No cause here excuses a difference."""

from collections.abc import Iterator

import numpy as np

from rstep.errors import quoted
from rstep.models.cox.fit import CoxFit
from rstep.models.glm.fit import GeneralizedFit
from rstep.models.model import Model
from rstep.penalised.fit import PenalisedFit
from rstep.verification.run import PythonOutput
from rstep.verification.stopping import has_infinite_theta
from rstep.verification.text.causes import known_bug

_LATEST_FITS = 3  # A statement may rest on the thousand fits of a loop.
_LONG_STEP = 0.5  # On the link's scale. A separated row moves by about 1 at each step, and any other has settled.
_SAME_COLUMN = 1 - 1e-12  # A correlation


def known_cause(output: PythonOutput | None, seen: str | None = None) -> str | None:
    """Return the causes that a statement's results and warnings suggest, after any that was `seen` in the numbers."""
    causes = [seen] if seen else []
    if output:
        causes += [cause for fit in (output.origin.sources or [])[-_LATEST_FITS:] for cause in _lack_of_optimum(fit)]
        causes += _repeated_columns(output.penalised_fit) if output.penalised_fit else []
        causes += map(known_bug, output.corrections[:1])
    return ". Also, ".join(dict.fromkeys(causes)) or None


def _lack_of_optimum(fit: Model) -> Iterator[str]:
    if isinstance(fit, CoxFit) and not fit.maximum.converged and fit.control.iter_max > 1:
        yield (
            "coxph ran out of iterations, so its numbers are of no optimum. If a coefficient is infinite, they rest "
            "on where the risks overflow or underflow"
        )
    if has_infinite_theta(fit):
        yield "the counts are not overdispersed, so theta is infinite, and each side stops at another large number"
    if isinstance(fit, GeneralizedFit) and fit.frame.in_memory and _is_separated(fit):
        yield (
            "the data are separated, so some coefficients are infinite. They and their standard errors show only "
            "where each side stopped"
        )


def _is_separated(fit: GeneralizedFit) -> bool:
    """Return whether one more step of the iteration would still move a row far, though the deviance has settled."""
    last = fit.fit
    if not last.converged:
        return False
    x, roots = fit.design.matrix(), np.sqrt(last.working_weights)
    x = x / np.maximum(np.abs(x).max(axis=0), 1e-300)
    step = np.linalg.lstsq(x * roots[:, None], np.where(roots > 0, last.working_residuals, 0) * roots, 1e-12)[0]
    return bool(np.abs(x[roots > 0] @ step).max(initial=0) > _LONG_STEP)


@np.errstate(all="ignore")
def _repeated_columns(fit: PenalisedFit) -> Iterator[str]:
    """Name a column that repeats one in the model. Its slope equals the penalty, so rounding error can let it in."""
    x = fit.data.x - fit.data.x.mean(axis=0)
    x /= np.linalg.norm(x, axis=0)
    is_nonzero = fit.path.beta != 0
    for used in np.flatnonzero(is_nonzero.any(axis=1)):
        for other in np.flatnonzero(np.abs(x[:, used] @ x) > _SAME_COLUMN):
            if (is_nonzero[used] & ~is_nonzero[other]).any():
                kept, left = (quoted([fit.columns.plain_names[column]]) for column in (used, other))
                yield (
                    f"{left} repeats {kept}, so the lasso needs only one of them. R can give the other a coefficient "
                    "that is only rounding error, and count it as nonzero. Drop one of the two"
                )
                return
