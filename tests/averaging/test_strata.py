"""No search compares partial likelihoods that have different strata."""

import numpy as np
import pytest

import rstep
from rstep import DataError, RDifferenceWarning, RStepError, coxph, dredge, get_models, labels, model_avg, model_sel, sw

pytestmark = pytest.mark.filterwarnings("ignore::rstep.RDifferenceWarning")


@pytest.fixture
def cox(mtcars):
    return lambda right: coxph(f"Surv(mpg, am) ~ {right}", mtcars.assign(g=np.arange(32) % 2))


@pytest.mark.parametrize(
    ("right", "arguments", "count"),
    [
        ("drat + wt + strata(vs)", {}, 4),
        ("drat + strata(vs) + strata(g)", {}, 2),
        ("drat + strata(vs) * strata(g)", {}, 2),
        ("drat * strata(vs)", {}, 3),
        ("drat + wt:strata(vs)", {}, 2),
        ("drat:strata(vs) + wt:strata(vs)", {}, 3),
        ("drat + offset(wt) + strata(vs)", {}, 4),
        ("drat + wt + strata(vs)", {"fixed": "wt"}, 2),
        ("drat + wt + strata(vs)", {"m_lim": (0, 2)}, 3),
        ("drat + wt + strata(vs)", {"subset": "!(drat && wt)"}, 3),
    ],
)
def test_dredge_keeps_the_strata(cox, right, arguments, count):
    full = cox(right)
    with pytest.warns(RDifferenceWarning, match="also ranks models without"):
        table = dredge(full, **arguments)
    assert len(table) == count
    assert all(set(fit.strata_variables) == set(full.strata_variables) for fit in get_models(table))


@pytest.mark.filterwarnings("error")
def test_fixed_strata_need_no_warning(cox):
    assert sw(dredge(cox("drat + strata(vs)"), fixed="strata(vs)"))["strata(vs)"] == pytest.approx(1)


@pytest.mark.parametrize("arguments", [{"m_max": 0}, {"subset": "!strata(vs)"}])
def test_an_empty_result_names_the_strata(cox, arguments):
    with pytest.raises(RStepError, match=r"Every model has ‘strata\(vs\)’"):
        dredge(cox("drat + strata(vs)"), **arguments)


def test_strata_explain_nothing(cox):
    with pytest.warns(RDifferenceWarning, match="against a model without the strata"):
        assert dredge(cox("drat + strata(vs)"), extra="R^2")["R^2"].min() == 0


def test_m_lim_counts_the_terms(cox):
    with pytest.warns(RDifferenceWarning, match="one term too many"):
        assert dredge(cox("drat + wt"), m_lim=(1, 1))["df"].tolist() == [1, 1]


@pytest.mark.parametrize("function", [model_sel, model_avg, sw])
@pytest.mark.parametrize("other", ["wt", "wt + strata(g)", "wt + strata(vs, g)"])
def test_fits_with_other_strata_are_refused(cox, function, other):
    with pytest.raises(DataError, match="their strata differ"):
        function([cox("drat + strata(vs)"), cox(other)])


def test_the_same_strata_may_be_spelled_otherwise(cox):
    assert len(model_sel(cox("drat + strata(vs, g)"), cox("wt + strata(g) + strata(vs)"))) == 2


@pytest.mark.parametrize("search", [rstep.step, rstep.stepAIC, rstep.step_p])
def test_no_move_changes_the_strata(cox, search):
    with pytest.warns(RDifferenceWarning, match="changes the strata"):
        assert "strata" not in search(cox("drat"), "~ . + wt:strata(vs)", trace=0).formula
    assert "strata" not in search(cox("drat"), "~ . + wt * strata(vs)", trace=0).formula


def test_the_last_holder_of_strata_stays(cox):
    assert labels(rstep.step(cox("drat + wt:strata(vs)"), k=50, trace=0)) == ["wt:strata(vs)"]


def test_stability_keeps_the_strata(cox):
    rstep.set_seed(1)
    assert rstep.stability(dredge, cox("drat + strata(vs)"), B=5, n_jobs=1).frequency["strata(vs)"] == 1
