"""This is the Python side of the class in scripts/own_class.R, whose criterion is not linear in its df."""

import rstep


class Own:
    def __init__(self, formula, data):
        self.formula, self.data, self.fit = formula, data, rstep.lm(formula, data)
        self.nobs = self.fit.nobs

    def update(self, formula):
        return Own(formula, self.data)

    def extractAIC(self, k):
        edf = self.fit.rank + 1.5
        return edf, -2 * rstep.logLik(self.fit) + k * edf + k * edf * (edf + 1) / (self.nobs - edf - 1)
