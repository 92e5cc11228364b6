"""A document's port runs what knitr does. `rstep record options.Rmd` in documents/ makes the record."""

import shutil
from pathlib import Path

import pytest

from rstep.command import main
from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate


def test_the_port_runs_the_chunks_that_knitr_ran(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "documents", tmp_path / "project"))
    assert main(["port", "--check", "options.ref"]) == 0, capsys.readouterr().out


@pytest.mark.parametrize("options", ["eval=runif(1) > 0", "eval=c(1, 3)", "child=files", "code=readLines('a.R')"])
def test_a_chunk_whose_run_is_not_known_costs_what_it_may_set(options):
    text = f"```{{r}}\nx <- 1\n```\n\n```{{r {options}}}\nx <- 2\n```\n\n```{{r}}\nx\n1\n```\n"
    port = translate(document_of(text, Path("a.Rmd")).script, Path())
    assert [one.status for one in port.statements] == ["translated", "left out", "left out", "translated"]
