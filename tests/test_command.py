import subprocess
import sys

import numpy as np
import pytest

from rstep import binomial, glm, lm, read_rds, regsubsets, step
from rstep.command import main
from tests_r_reference.harness.data_files import kept


def test_the_command_prints_what_step_prints(mtcars, capsys):
    print(step(lm("mpg ~ .", mtcars)))
    done = subprocess.run([sys.executable, "-m", "rstep", "step", "mpg ~ .", "mtcars"], capture_output=True, text=True)
    assert (done.stdout, done.stderr, done.returncode) == (capsys.readouterr().out, "", 0)


def test_options_reach_the_search(mtcars, tmp_path, capsys):
    mtcars.to_csv(tmp_path / "mtcars.csv", sep=";", decimal=",")
    fit = glm("am ~ drat", binomial(link="probit"), mtcars)
    print(step(fit, {"lower": "~ drat", "upper": "~ . + hp + vs"}, direction="forward", k=np.log(32), test="LRT"))
    expected = capsys.readouterr().out
    options = "--family binomial --link probit --lower ~drat --scope ~.+hp+vs --direction forward --k log(n) --test LRT"
    assert main(["step", "am ~ drat", str(tmp_path / "mtcars.csv"), "--sep", ";", "--dec", ",", *options.split()]) == 0
    assert capsys.readouterr().out == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mpg ~ wtt", "mtcars"], "Did you mean ‘wt’"),
        (["mpg ~ wt", "nothing.csv"], "there is no file ‘nothing.csv’"),
        (["mpg ~ wt", "mtcars", "--k", "many"], "--k must be a number"),
        (["mpg ~ wt", "mtcars", "--sep", ";"], "bundled data set"),
        (["mpg ~ main()", "mtcars"], "could not find function"),
    ],
)
def test_an_error_is_a_message_and_a_status(arguments, message, capsys):
    assert main(["step", *arguments]) == 2
    assert message in capsys.readouterr().err


def test_remedies_name_the_commands_options(tmp_path, capsys):
    (tmp_path / "d.csv").write_text("y;x\n1;2\n")
    assert main(["step", "y ~ x", str(tmp_path / "d.csv"), "--sep", ","]) == 2
    assert "pass --sep ';', or --skip for" in capsys.readouterr().err


@pytest.mark.parametrize("above", ["", "# Cars, by model\n"])
@pytest.mark.parametrize("options", [{"sep": " "}, {"sep": ";", "decimal": ","}, {"sep": "\t"}])
def test_tables_of_any_layout_are_read(above, options, mtcars, tmp_path, capsys):
    print(step(lm("mpg ~ .", mtcars)))
    expected = capsys.readouterr().out
    (tmp_path / "mtcars.txt").write_text(above + mtcars.to_csv(index=False, **options))
    assert main(["step", "mpg ~ .", str(tmp_path / "mtcars.txt")]) == 0
    assert capsys.readouterr().out == expected


def test_a_table_may_have_no_header(mtcars, tmp_path, capsys):
    d = mtcars.set_axis([f"V{i + 1}" for i in range(11)], axis=1)
    print(step(lm("V1 ~ .", d)))
    expected = capsys.readouterr().out
    d.to_csv(tmp_path / "d.dat", sep=" ", header=False, index=False)
    assert main(["step", "V1 ~ .", str(tmp_path / "d.dat"), "--no-header"]) == 0
    assert capsys.readouterr().out == expected


@pytest.mark.parametrize("name", ["trial-xz.rds", "trial-xz.RData"])
def test_rs_own_files_are_read(name, capsys):
    step(lm("y ~ 1", read_rds(kept("trial-xz.rds"))), steps=0)
    expected = capsys.readouterr().out
    assert main(["step", "y ~ 1", str(kept(name))]) == 0
    assert capsys.readouterr().out.startswith(expected)


def test_a_binomial_response_may_be_text(mtcars, tmp_path, capsys):
    mtcars.assign(vs=np.where(mtcars.vs, "Yes", "No")).to_csv(tmp_path / "mtcars.csv")
    print(step(glm("vs ~ wt + drat", binomial(), mtcars)))
    expected = capsys.readouterr().out
    assert main(["step", "vs ~ wt + drat", str(tmp_path / "mtcars.csv"), "--family", "binomial"]) == 0
    printed = capsys.readouterr()
    assert printed.out.replace("binomial,", "binomial(),") == expected
    assert "‘Yes’ against ‘No’" in printed.err
    assert main(["step", "X ~ wt", str(tmp_path / "mtcars.csv"), "--family", "binomial"]) == 2
    assert "needs two classes" in capsys.readouterr().err


def test_subsets_prints_the_summary_with_its_criteria_and_saves_the_plot(mtcars, tmp_path, capsys):
    expected = regsubsets("mpg ~ .", data=mtcars, nvmax=3, nbest=2).summary()
    arguments = ["subsets", "mpg ~ .", "mtcars", "--nvmax", "3", "--nbest", "2", "--plot", str(tmp_path / "best.png")]
    assert main(arguments) == 0
    shown, criteria = capsys.readouterr().out.split("\n\n")
    assert shown == str(expected)
    assert [float(line.split()[-1]) for line in criteria.splitlines()[1:]] == pytest.approx(list(expected.bic))
    assert (tmp_path / "best.png").read_bytes().startswith(b"\x89PNG")
    assert main(arguments) == 2
    assert "exists already" in capsys.readouterr().err
