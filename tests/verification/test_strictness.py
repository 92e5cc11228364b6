"""What looks alike and yet differs, and what looks different and yet agrees. console/strictness.R has R's side."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rstep as r
from rstep import verify
from rstep.verification.text.matching import Transcript

_, *PARTS = re.split(r"(?m)^> # case: (.*)\n", (Path(__file__).parent / "console/strictness.Rout").read_text("utf-8"))
CASES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))
m = r.data("mtcars")


@pytest.mark.parametrize(
    ("case", "right", "wrong"),
    [
        ("whole", [0, 1, 100], [0.4, 1.4, 100]),
        ("whole", [0, 1, 100], [0, 1, 100.4]),
        ("power of ten", 100000, 100400),
        ("power of ten", "100000", "100400"),
        ("half", 0.5, 0.5003),
        ("seven digits", 1234567.8, 1234568.8),
        ("beside decimals", *(pd.DataFrame({"n": [n], "x": [np.pi]}) for n in (250, 250.4))),
        ("rounded beside", *(pd.DataFrame({"n": [n], "x": [np.pi]}) for n in (250, 250.4))),
        ("word", ["NaN"], ["NA"]),
        ("sentence", ["dose 1.50 mg"], ["dose  1.50 mg"]),
        ("code", '[1] "1"\n', '[1] "001"\n'),
        ("code", "1\n", "1.0\n"),
        ("code", ["1"], [1]),
        ("codes in a frame", *(pd.DataFrame({"id": codes}) for codes in (["007", "010"], ["7", "10"]))),
        ("sentence", ["dose 1.50 mg"], ["dose 1.5 mg"]),
    ],
)
def test_only_the_right_value_agrees(case, right, wrong):
    assert (report := verify(right, CASES[case])), report
    assert not verify(wrong, CASES[case])


@pytest.mark.parametrize("as_index", [True, False])
def test_a_frame_agrees_with_its_tibble(as_index):
    means = m.groupby(["cyl", "am"], as_index=as_index).agg(mpg=("mpg", "mean"), n=("mpg", "size"))
    assert (report := verify(means, CASES["tibble"])), report
    assert not verify(means.assign(mpg=means.mpg * 1.01), CASES["tibble"])
    assert not verify(means.iloc[:-1], CASES["tibble"])


def test_the_report_says_that_a_tibble_hides_rows():
    report = verify(m.reset_index(drop=True), CASES["long tibble"])
    assert report and "A tibble shows three digits" in str(report), report
    assert not verify(m.iloc[:-1], CASES["long tibble"])


def ordinal(scale):
    return r.polr("factor(gear) ~ dd", m.assign(dd=m.disp * scale))


@pytest.mark.filterwarnings("ignore::rstep.RDifferenceWarning")
@pytest.mark.parametrize("part", [lambda fit: fit, r.coef, lambda fit: str(fit)], ids=["fit", "coef", "text"])
def test_a_small_coefficient_gets_a_small_allowance(part):
    assert (report := verify(part(ordinal(10)), CASES["small coefficient"])), report
    assert not verify(part(ordinal(10.4)), CASES["small coefficient"])


def test_a_table_is_allowed_the_error_of_a_fit_at_hand():
    fit = r.multinom("gear ~ wt", m)
    report = verify(np.exp(r.coef(fit)), CASES["odds"])
    assert report and "stopping error" in str(report), report
    assert not verify(np.exp(r.coef(fit) + 0.03), CASES["odds"])


def test_predictions_are_allowed_the_error_of_a_fit_at_hand():
    fit = r.polr("factor(gear) ~ mpg + wt", m)
    chances = r.predict(fit, m[:3], type="probs")
    assert verify(chances, CASES["chances"]) and not verify(chances * 1.005, CASES["chances"])


def test_fewer_digits_in_r_are_told_by_the_same_option():
    frame = pd.DataFrame({"n": [250.4], "x": [np.pi]})
    assert not verify(frame, CASES["three digits"])
    r.options(digits=3)
    assert verify(frame, CASES["three digits"])


def test_a_small_p_value_may_have_two_digits():
    assert verify(r.coef(r.summary(r.lm("Fertility ~ .", r.data("swiss")))), CASES["short p-values"])


def test_other_numbers_get_no_allowance_from_a_fit_above_them():
    fit = ordinal(10)
    for value in (m.wt.std(), r.coef(r.lm("mpg ~ wt", m))):
        assert verify(fit, CASES["small coefficient"]) and verify(value, CASES["small coefficient"])
        assert not verify(value * 1.0005, CASES["small coefficient"])


@pytest.mark.parametrize("line", ["[1] {:.7f}\n", "fold 1 error {:.7f}\n"])
def test_long_texts_that_differ_take_linear_work(line, monkeypatch):
    attempt, counts = Transcript.attempt, []
    monkeypatch.setattr(Transcript, "attempt", lambda *given, **named: counts.append(0) or attempt(*given, **named))
    ours, theirs = ("".join(map(line.format, row)) for row in np.random.default_rng(1).random((2, 3000)))
    assert not verify(ours, theirs)
    assert len(counts) < 20 * 3000


def test_a_long_text_is_found_after_a_long_stretch_that_only_r_prints():
    values = np.random.default_rng(1).random(3000)
    report = verify("".join(f"{x}\n" for x in values[1500:]), "".join(f"[1] {x:.7f}\n" for x in values))
    assert report and report.numbers == 1500
