"""The likelihood of the multinomial logit model, with its exact derivatives."""

from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np
from scipy.linalg import block_diag
from scipy.special import log_softmax

from rstep.models.categorical.newton import Maximum, maximise, orthonormalising
from rstep.numerics.arrays import Floats


def log_probabilities(x: Floats, coefficients: Floats, offset: Floats | None) -> Floats:
    """(rows, classes). `coefficients` has a row for each class but the first."""
    eta = x @ coefficients.T + (0 if offset is None else offset[:, None])
    return log_softmax(np.column_stack([np.zeros(len(x)), eta]), axis=1)


def fit_multinomial(x: Floats, counts: Floats, offset: Floats | None, maxit: int) -> Maximum:
    """The estimates run class by class. Aliased columns share an effect as in nnet: with the least sum of squares."""
    total, classes = float(counts.sum()), counts.shape[1] - 1
    shares, weights = counts / total, counts.sum(axis=1) / total
    kept, scaling, in_kept = orthonormalising(x, weights)
    z, width = x[:, kept] @ scaling, len(kept)

    def loss(parameters: Floats) -> tuple[float, Callable[[], tuple[Floats, Floats]]]:
        logs = log_probabilities(z, parameters.reshape(classes, width), offset)

        def derivatives() -> tuple[Floats, Floats]:
            chances, hessian = np.exp(logs[:, 1:]), np.empty((classes, width, classes, width))
            for a, b in combinations_with_replacement(range(classes), 2):
                spread = weights * chances[:, a] * ((a == b) - chances[:, b])
                hessian[a, :, b] = hessian[b, :, a] = (z.T * spread) @ z
            gradient = (weights[:, None] * chances - shares[:, 1:]).T @ z
            return gradient.ravel(), hessian.reshape(gradient.size, gradient.size)

        return float(-np.sum(shares * logs)), derivatives

    # At first the coefficients undo as much of the offset as they can.
    start = np.zeros(classes * width) if offset is None else -(weights * offset) @ z
    sharing = np.eye(width) if width == x.shape[1] else np.linalg.pinv(in_kept)
    return maximise(loss, start, block_diag(*[sharing @ scaling] * classes), total, maxit)
