"""A port reads and writes the files that R does, or leaves the statement out."""

from pathlib import Path

import pytest

from rstep.command import main

RAW = "y\n1\n2\n"


@pytest.fixture(autouse=True)
def project(monkeypatch, tmp_path):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    monkeypatch.chdir(tmp_path)
    Path(".here").touch()
    Path("d.csv").write_text(RAW)
    Path("wave2").mkdir()
    Path("wave2/d.csv").write_text("z\n7\n")


@pytest.fixture
def run(capsys, tmp_path):
    """Return the report on a script, its port, and what that prints."""

    def ported(text):
        Path("a.R").write_text(text.replace("ROOT", tmp_path.as_posix()))
        assert main(["port", "a.R"]) == 0
        report, code = capsys.readouterr().out, Path("a.py").read_text()
        exec(code, {})
        return report, code, capsys.readouterr().out

    return ported


@pytest.mark.parametrize(
    "move",
    [
        "setwd('wave2')",
        "setwd('ROOT/wave2')",
        "root <- getwd()\nsetwd(file.path(root, 'wave2'))",
        "setwd(here::here('wave2'))",
        "for (i in 2:2) setwd(paste0('wave', i))",
        "go <- function(to) { setwd(to); invisible() }\ngo('wave2')",
        "if (file.exists('wave2/d.csv')) setwd('wave2')",
    ],
)
def test_a_file_is_read_where_the_script_has_moved(move, run):
    report, _, printed = run(f"first <- function() read.csv('d.csv')\n{move}\nread.csv('d.csv')$z\nfirst()$z")
    assert " 0 not translated" in report and printed == "[1] 7\n[1] 7\n"


@pytest.mark.parametrize("making", ["dir.create('out')", "if (!dir.exists('out')) dir.create('out')"])
def test_a_file_is_written_in_the_folder_that_the_script_makes(making, run, tmp_path):
    run(f"d <- read.csv('d.csv')\n{making}\nsetwd('out')\nwrite.csv(head(d, 1), 'd.csv', row.names = FALSE)")
    assert [(tmp_path / file).read_text() for file in ("d.csv", "out/d.csv")] == [RAW, '"y"\n1\n']


@pytest.mark.parametrize("folder", ["'C:/Users/ann/thesis'", "dirname(rstudioapi::getSourceEditorContext()$path)"])
def test_a_folder_of_another_machine_stays_a_comment(folder, run):
    report, _, printed = run(f"setwd({folder})\nread.csv('d.csv')$y")
    assert "folder of line 1 is not here" in report and " 0 not translated" in report and printed == "[1] 1 2\n"


@pytest.mark.parametrize(
    "text",
    [
        "d <- read.csv('d.csv')\nsetwd('C:/out')\nwrite.csv(d, './d.csv')",
        "d <- read.csv('d.csv')\nif (TRUE) setwd('C:/out')\nfor (f in c('d.csv', 'e.csv')) write.csv(d, f)",
        "keep <- function(d) write.csv(d, 'd.csv')\nd <- read.csv('d.csv')\nsetwd('C:/out')\nkeep(d)",
        "get <- function(f) read.csv(f)\nd <- get('d.csv')\nsetwd('C:/out')\nwrite.csv(d, 'd.csv')",
        "d <- read.csv(here::here('d.csv'))\nsetwd('C:/out')\nwrite.csv(d, 'd.csv')",
        "setwd('C:/out')\nwrite.csv(mtcars, 'd.csv')\nsetwd('C:/raw')\nread.csv('d.csv')",
        "setwd('C:/one')\nd <- read.csv('d.csv')\nsetwd('C:/two')\nread.csv('d.csv')",
        "d <- read.csv('d.csv')\nfor (i in 1:2) { setwd('C:/out'); write.csv(d, 'd.csv') }",
        "old <- setwd(mystery())\nwrite.csv(mtcars, 'd.csv')",
        "setwd('absent')\nsetwd('..')\nwrite.csv(mtcars, 'd.csv')",
    ],
)
def test_one_file_never_stands_for_two(text, run, tmp_path):
    _, code, _ = run(text)
    assert "NOT TRANSLATED" in code and (tmp_path / "d.csv").read_text() == RAW
