"""`rstep port --check` against records of R."""

import re
from pathlib import Path

import pytest

from rstep.port.packages import known_packages
from rstep.port.passes.records import Record

pytestmark = pytest.mark.filterwarnings("ignore::rstep.RStepWarning")


def verdicts(report):
    return [(int(line), verdict.strip()) for line, verdict in re.findall(r"(?m)^ {0,4}(\d+)  (.{15})", report)]


@pytest.fixture
def edited(rstep_command):
    def check(name, old, new):
        assert rstep_command("port", f"{name}.R")[0] == 0
        text = Path(f"{name}.py").read_text("utf-8")
        assert old in text
        Path(f"{name}.py").write_text(changed := text.replace(old, new), "utf-8")
        result = rstep_command("port", "--check", f"{name}.ref")
        assert Path(f"{name}.py").read_text("utf-8") == changed
        return result

    return check


def test_silent_statements_agree_in_value(rstep_command):
    status, said = rstep_command("port", "values.R", "--check", "values.ref")
    assert status == 0 and verdicts(said) == [(line, "value agrees") for line in range(1, 10)], said


def test_searches_are_reproduced_though_nothing_prints_them(rstep_command):
    status, said = rstep_command("port", "--check", "searches.ref")
    assert status == 0 and said.endswith("The selection was reproduced.\n"), said


def test_another_choice_is_not_reproduced(edited):
    status, said = edited("searches", "trace=0", "trace=0, k=9")
    assert status == 1 and "At the terms of step" in said and said.endswith("NOT reproduced.\n"), said


def test_a_search_is_not_reproduced_without_the_choice_made_from_it(rstep_command):
    status, said = rstep_command("port", "--check", "choice.ref")
    assert status == 1 and said.endswith("not compared in full, as line 4 was not.\n"), said


def test_what_r_does_in_a_plot_counts(rstep_command, monkeypatch):
    # The translator is misled into taking the one for silent, and the other for free of random numbers.
    monkeypatch.setitem(known_packages()["car"].records, "influencePlot", Record(is_plot=True, is_visible=False))
    monkeypatch.setitem(known_packages()["stats"].records, "rweibull", Record())
    monkeypatch.setitem(known_packages()["stats"].records, "qqnorm", Record(is_plot=True, is_visible=False))
    status, said = rstep_command("port", "--check", "plots.ref")
    expected = ["comment", "comment", "figure lost", "differs", "value agrees", "differs", "differs"]
    assert status == 1 and [verdict for _, verdict in verdicts(said)] == expected, said
    assert "StudRes" in said and "takes random numbers, which line 7 needs" in said and "follows from line 6" in said


def test_a_script_that_saves_a_figure_passes(rstep_command):
    status, said = rstep_command("port", "--check", "files.ref")
    assert status == 0 and verdicts(said)[3] == (4, "value agrees"), said


def test_a_figure_that_ggsave_draws_and_closes_is_not_lost(rstep_command, edited):
    pytest.importorskip("plotnine")
    status, said = rstep_command("port", "--check", "saved_plot.ref")
    assert status == 0 and verdicts(said)[-1] == (3, "value agrees") and "R draws" not in said, said
    Path("saved_plot.py").unlink()
    _, said = edited("saved_plot", 'ggsave("a.png", p)', 'open("a.png", "w").close()')
    assert "R draws a figure here" in said, said


def test_a_figure_that_only_r_saves_is_a_difference(edited):
    status, said = edited("files", '"fit.png"', "None")
    assert status == 1 and verdicts(said)[1:4] == [(2, "value agrees"), (3, "value agrees"), (4, "differs")], said


def test_a_script_without_a_seed_is_compared_under_one(rstep_command):
    status, said = rstep_command("port", "--check", "unseeded.ref")
    assert status == 0 and "Line 1 takes random numbers without a seed" in said, said


def test_only_what_rests_on_a_difference_follows_from_it(edited):
    status, said = edited("unseeded", "rows + 1", "rows + 0")
    assert status == 1 and said.count("follows from line 2") == 1, said
    assert [line for line, verdict in verdicts(said) if verdict == "differs"] == [2, 3]


def test_a_change_through_another_name_is_found(edited):
    status, said = edited("unseeded", "half = ", "other = rows\nother[0] = 99\nhalf = ")
    assert status == 1 and "At rows, entry 1" in said, said


def test_a_loop_that_draws_must_still_fill_its_vector(edited):
    pytest.importorskip("matplotlib")
    status, said = edited("drawing", "sizes[i - 1] = i * 2", "pass")
    assert status == 1 and "At sizes, entry 1" in said, said


@pytest.mark.parametrize("change", ['d.loc[d.index[0], "y"] = 0.0', 'd["w"] = d["w"].fillna("p")'])
def test_a_column_that_agreed_is_compared_again_once_it_changes(change, edited):
    status, said = edited("values", "doubled = ", f"{change}\ndoubled = ")
    assert status == 1 and "At column" in said, said


def test_a_statement_translated_by_hand_is_checked(edited):
    for size, verdict in ((3, "agrees"), (4, "differs")):
        Path("choice.py").unlink(missing_ok=True)
        code = f"size = [1]\nprint(__import__('rstep').coef(fits, {size}))\n"
        _, said = edited("choice", "# coef(fits, length(size) + 2)\n", code)
        assert verdicts(said)[-1] == (4, verdict), said


def test_a_document_is_what_knitr_ran(rstep_command):
    status, said = rstep_command("port", "--check", "document.ref")
    expected = [(1, "value agrees"), (7, "value agrees"), (8, "value agrees"), (12, "not translated"), (15, "comment")]
    assert status == 1 and verdicts(said)[:6] == [*expected, (15, "value agrees")], said
    assert "knitr runs this, and the port does not have it" in said


def test_a_record_of_another_script_is_refused(rstep_command):
    status, said = rstep_command("port", "values.R", "--check", "files.ref")
    assert status == 2 and "make it again with rstep record" in said and not Path("values.py").exists()


def test_against_text_a_statement_left_out_is_not_blamed_on_the_next(rstep_command):
    Path("a.R").write_text('cat("Sizes\\n")\nmystery()\nnrow(mtcars)\n')
    Path("a.Rout").write_text("Sizes\n[1] 7\n[1] 32\n")
    _, said = rstep_command("port", "a.R", "--check", "a.Rout")
    assert verdicts(said) == [(1, "agrees"), (2, "not translated"), (3, "agrees")]


def test_a_script_and_its_text_may_have_different_encodings(rstep_command):
    Path("a.R").write_text('"Größe"\n', "cp1252")
    Path("a.Rout").write_text('[1] "Größe"\n', "utf-16")
    status, said = rstep_command("port", "a.R", "--encoding", "cp1252", "--check", "a.Rout")
    assert status == 2 and "--text-encoding" in said
    assert (
        rstep_command("port", "a.R", "--encoding", "cp1252", "--check", "a.Rout", "--text-encoding", "utf-16")[0] == 0
    )
