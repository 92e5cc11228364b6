"""Each script's port is whole, passes ruff, prints R's very text, and has R's values."""

import random
import runpy
import subprocess
import warnings

import pytest
from ruff.__main__ import find_ruff_bin

from rstep.command import main
from tests_r_reference.harness.ports import SCRIPTS
from tests_r_reference.tools import faulty_ports


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_the_port_has_the_values_and_the_text_of_r(script, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    monkeypatch.chdir(tmp_path)
    port = tmp_path / "port.py"
    with warnings.catch_warnings(action="ignore"):
        status = main(["port", str(script), "-o", "port.py", "--check", str(script.with_suffix(".ref"))])
        report = capsys.readouterr().out
        assert status == 0, report
        assert "NOT TRANSLATED" not in port.read_text("utf-8")
        runpy.run_path(str(port), run_name="__main__")
    assert capsys.readouterr().out.splitlines() == script.with_suffix(".Rout").read_text("utf-8").splitlines()
    for check in (["check"], ["format", "--check"]):
        done = subprocess.run([find_ruff_bin(), *check, "--isolated", "--no-cache", port], capture_output=True)
        assert done.returncode == 0, done.stdout.decode()


@pytest.mark.parametrize(
    "name", ["copies_and_formula_values", "data_frames", "fuel", "functions", "refits_and_model_loops", "tibbles"]
)
def test_planted_faults_are_caught_at_their_own_line(name, tmp_path, monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    monkeypatch.chdir(tmp_path)
    script = next(script for script in SCRIPTS if script.stem == name)
    found = list(faulty_ports.outcomes(script, lambda count: random.Random(1).sample(range(count), 8)))
    assert [code for _, outcome, code in found if outcome.isupper()] == []
    assert any(outcome == "caught" for _, outcome, _ in found)
