"""Each script's port is whole, passes ruff, prints R's very text, and has R's values."""

import contextlib
import random
import runpy
import subprocess
import sys
import warnings

import pytest

from rstep.command import main
from tests_r_reference import planted_ports
from tests_r_reference.ported_scripts import SCRIPTS


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_the_port_prints_what_r_printed(script, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    port = tmp_path / "port.py"
    assert main(["port", str(script), "-o", str(port)]) == 0
    assert " 0 not translated" in (report := capsys.readouterr().out), report
    with contextlib.chdir(tmp_path), warnings.catch_warnings(action="ignore"):
        runpy.run_path(str(port), run_name="__main__")
    assert capsys.readouterr().out.splitlines() == script.with_suffix(".Rout").read_text("utf-8").splitlines()
    for check in (["check"], ["format", "--check"]):
        done = subprocess.run(
            [sys.executable, "-m", "ruff", *check, "--isolated", "--no-cache", port], capture_output=True
        )
        assert done.returncode == 0, done.stdout.decode()


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_the_port_passes_its_check_against_the_record(script, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    monkeypatch.chdir(tmp_path)
    with warnings.catch_warnings(action="ignore"):
        status = main(["port", str(script), "-o", "port.py", "--check", str(script.with_suffix(".ref"))])
    assert status == 0, capsys.readouterr().out


@pytest.mark.parametrize("name", ["coursework", "frames", "fuel", "functions", "models", "tibbles"])
def test_planted_faults_are_caught_at_their_own_line(name, tmp_path, monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    monkeypatch.chdir(tmp_path)
    script = next(script for script in SCRIPTS if script.stem == name)
    found = list(planted_ports.outcomes(script, lambda count: random.Random(1).sample(range(count), 8)))
    assert [code for _, outcome, code in found if outcome.isupper()] == []
    assert any(outcome == "caught" for _, outcome, _ in found)
