"""The likelihood of the multinomial logit model, with its exact derivatives."""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from scipy.linalg import block_diag
from scipy.special import log_softmax

from rstep.models.categorical.newton import Maximum, maximise, orthonormalising
from rstep.models.likelihood_fitter import Likelihood
from rstep.numerics.arrays import Floats
from rstep.numerics.concave import Loss, LossFunction


def log_probabilities(x: Floats, coefficients: Floats, offset: Floats | None) -> Floats:
    """Return the log-probabilities as (rows, classes). `coefficients` has a row for each class but the first."""
    eta = x @ coefficients.T + (0 if offset is None else offset[:, None])
    return log_softmax(np.column_stack([np.zeros(len(x)), eta]), axis=1)


class MultinomialLikelihood(Likelihood):
    """The multinomial likelihood, whose parameters run class by class.

    Arrays have a row for each class, as NumPy is slow along short rows.
    """

    def __init__(self, counts: Floats, offset: Floats | None) -> None:
        self.total_weight, self.predictors, self.offset = float(counts.sum()), counts.shape[1] - 1, offset
        self.shares = np.ascontiguousarray(counts.T) / self.total_weight
        self.weights = self.shares.sum(axis=0)

    def loss_on(self, columns: Floats) -> LossFunction:
        classes, width, shares, weights = self.predictors, len(columns), self.shares, self.weights

        def loss(parameters: Floats) -> Loss:
            eta = np.zeros(shares.shape)
            np.matmul(parameters.reshape(classes, width), columns, out=eta[1:])
            if self.offset is not None:
                eta[1:] += self.offset
            eta -= eta.max(axis=0)
            odds = np.exp(eta)
            totals = odds.sum(axis=0)
            chances = odds[1:] / totals

            def hessian() -> Floats:
                blocks, weighted = np.empty((classes, width, classes, width)), weights * chances
                for a, b in combinations_with_replacement(range(classes), 2):
                    blocks[a, :, b] = blocks[b, :, a] = (columns * (weighted[a] * ((a == b) - chances[b]))) @ columns.T
                return blocks.reshape(len(parameters), len(parameters))

            value = float(weights @ np.log(totals) - np.vdot(shares, eta))
            return Loss(value, lambda: ((weights * chances - shares[1:]) @ columns.T).ravel(), hessian)

        return loss

    def parameters_of(self, model: Any) -> Floats | None:
        return model.maximum.sound_estimates()

    def maximum(self, x: Floats, maxit: int) -> Maximum:
        """Fit these columns. As in nnet, aliased ones share an effect with the least sum of squares."""
        kept, scaling, in_kept = orthonormalising(x, self.weights)
        z, width = scaling.T @ x[:, kept].T, len(kept)
        # At first the coefficients undo as much of the offset as they can.
        start = np.zeros(self.predictors * width) if self.offset is None else z @ -(self.weights * self.offset)
        sharing = np.eye(width) if width == x.shape[1] else np.linalg.pinv(in_kept)
        to_estimates = block_diag(*[sharing @ scaling] * self.predictors)
        return maximise(self.loss_on(z), start, to_estimates, self.total_weight, maxit)
