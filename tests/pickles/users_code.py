"""A module of the user's, which the saved results name."""

import rstep

_LinearModel = type(rstep.lm("y ~ 1", {"y": [1, 2]}))  # The first release did not export it.


class OwnModel(_LinearModel):
    def doubled(self):
        return 2 * self.deviance


def root(x):
    return x**0.5
