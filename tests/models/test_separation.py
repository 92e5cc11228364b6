import numpy as np
import pandas as pd
import pytest

import rstep


@pytest.mark.filterwarnings("ignore::rstep.FitWarning")
def test_extreme_weights_do_not_make_an_aliased_column_new():
    """Small cells are separated, and under this link their weights all but vanish."""
    for seed in range(50):
        random = np.random.default_rng(seed)
        cells = {"g": random.choice(list("abcd"), 40), "h": random.choice(list("uvw"), 40)}
        d = pd.DataFrame(cells).assign(x=random.normal(size=40), y=random.integers(2, size=40))
        fit = rstep.glm("y ~ g:h + x", rstep.binomial("cauchit"), d)
        assert fit.rank <= np.linalg.matrix_rank(rstep.model_matrix(fit))
