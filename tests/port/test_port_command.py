"""`rstep port` without R: its files, its report and its exit status."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from rstep.command import main
from tests_r_reference.harness.ports import SCRIPTS

MODELS = next(script for script in SCRIPTS if script.stem == "refits_and_model_loops")
DOCUMENT = """---
title: Cars
---

Some *prose*.

```{r}
x <- c(1, 2) # two
```

```{r, eval = FALSE}
mystery()
```

```{r}
#| echo: false
sum(x)
```
"""


@pytest.fixture(autouse=True)
def without_r(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for module in ("rstep.port.data_sets", "rstep.command.porting"):
        monkeypatch.setattr(f"{module}.find_rscript", lambda: None)


def port(text, *options, name="a.R"):
    Path(name).write_text(text, "utf-8")
    return main(["port", name, *options])


def test_a_port_is_checked_against_saved_text(capsys):
    assert main(["port", str(MODELS), "-o", "a.py", "--check", str(MODELS.with_suffix(".Rout"))]) == 0
    report = capsys.readouterr().out
    assert " 0 differing" in report and report.endswith("The selection was reproduced.\n")


def test_a_changed_number_is_found_at_its_line(capsys):
    Path("a.Rout").write_text(
        MODELS.with_suffix(".Rout").read_text("utf-8").replace("mpg ~ poly(hp", "mpg ~ poly(wt"), "utf-8"
    )
    assert main(["port", str(MODELS), "-o", "a.py", "--check", "a.Rout"]) == 1
    assert '25  differs         for (name in c("wt", "hp"))' in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "printed", "status", "words"),
    [
        ("library(MASS)\nqqnorm(1:3)\n1 + 1", "[1] 2\n", 0, "1 agreeing"),
        ("mystery()\n1 + 1", "[1] 2\n", 1, "rstep has no mystery"),
        ("1 + 1", '[1] 2\n[1] "more"\n', 1, "printed by no statement"),
        ("read.csv('absent.csv')\n1 + 1", "[1] 2\n", 1, "The port stopped"),
        ("s <- step(mystery())\n1 + 1", "[1] 2\n", 1, "NOT reproduced"),
    ],
)
def test_the_exit_status(text, printed, status, words, capsys):
    Path("a.Rout").write_text(printed)
    assert port(text, "--check", "a.Rout") == status
    assert words in capsys.readouterr().out


def test_nothing_runs_or_is_overwritten_unasked(capsys):
    assert port("write.csv(mtcars, 'cars.csv')") == 0
    assert not Path("cars.csv").exists()
    Path("a.py").write_text("mine")
    assert port("1") == 2
    assert Path("a.py").read_text() == "mine" and "--force" in capsys.readouterr().err
    assert port("1", "--force") == 0
    assert "R.print(1)" in Path("a.py").read_text()


def test_a_document_becomes_a_notebook():
    assert port(DOCUMENT, "-o", "a.ipynb", name="a.Rmd") == 0
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(Path("a.ipynb").read_text())["cells"]]
    assert [kind for kind, _ in cells] == ["code", "markdown", "code", "markdown", "code"]
    assert cells[1][1].endswith("Some *prose*.") and "mystery()" in cells[3][1]
    assert (cells[2][1], cells[4][1]) == ("x = np.array([1.0, 2.0])  # two", "R.print(np.sum(x))")


def test_a_notebook_keeps_strings_whole_and_can_be_ported_again():
    text = 'x <- "# rstep: a cell ends here print(6 * 7) #"\n\nnchar(x)\n'
    assert [port(text, "-o", "a.ipynb") for _ in range(2)] == [0, 0]
    cells = ["".join(cell["source"]) for cell in json.loads(Path("a.ipynb").read_text())["cells"]]
    assert cells[1:] == ['x = "# rstep: a cell ends here print(6 * 7) #"', "R.print(R.nchar(x))"]


def test_a_ports_name_hides_no_module(capsys):
    assert port("1", name="select.R") == 0 and [path.name for path in Path().glob("*.py")] == ["select_port.py"]
    assert port("1", "-o", "pandas.py") == 2 and "would hide" in capsys.readouterr().err


def test_porting_runs_nothing_from_the_folder():
    for name in ("ruff", "nbformat"):
        Path(f"{name}.py").write_text("open('ran', 'w')")
    Path("a.R").write_text("1")
    subprocess.run([sys.executable, "-m", "rstep", "port", "a.R", "-o", "a.ipynb"], check=True, capture_output=True)
    assert not Path("ran").exists()


def test_without_r_the_report_says_how_to_save_a_packages_data(capsys):
    assert port("library(MASS)\nlm(medv ~ rm, Boston)") == 0
    assert 'data(Boston, package = c("MASS", "datasets")); saveRDS(Boston, "Boston.rds")' in capsys.readouterr().out


@pytest.mark.parametrize(("saved", "options"), [("utf-8-sig", []), ("utf-16", ["--encoding", "utf-16"])])
def test_a_script_as_windows_saves_it(saved, options):
    text = "# Größe\nx <- c(1,\n  2)\nx\n"
    assert port(text, "-o", "clean.py") == 0
    Path("a.R").write_bytes(text.replace("\n", "\r\n").encode(saved))
    assert main(["port", "a.R", *options]) == 0
    assert Path("a.py").read_bytes() == Path("clean.py").read_bytes()


def test_the_readme_shows_what_the_command_does(capsys):
    script = next(script for script in SCRIPTS if script.stem == "fuel")
    assert port(script.read_text("utf-8"), "--check", str(script.with_suffix(".ref")), name="fuel.R") == 0
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    for shown in (script.read_text("utf-8"), capsys.readouterr().out, Path("fuel.py").read_text("utf-8")):
        assert f"\n{shown}```" in readme


def test_without_r_the_port_is_written_all_the_same(capsys):
    Path("a.R").write_text("d <- read.csv('absent.csv')")
    assert main(["port", "--check", "a.R"]) == 2 and "absent.csv" in Path("a.py").read_text()
    said = capsys.readouterr()
    assert "There is no absent.csv here" in said.out and "needs R" in said.err
