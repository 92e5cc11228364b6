import subprocess
import sys

import numpy as np
import pytest

from rstep import binomial, glm, lm, step
from rstep.command import main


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
    assert main(["step", "y ~ x", str(tmp_path / "d.csv")]) == 2
    assert "pass --sep ';', or --skip if" in capsys.readouterr().err
