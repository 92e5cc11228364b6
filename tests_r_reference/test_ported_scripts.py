"""Each script's port is whole, passes ruff, and prints R's very text."""

import subprocess
import sys

import pytest

from rstep.command import main
from tests_r_reference.ported_scripts import SCRIPTS


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_the_port_prints_what_r_printed(script, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    port = tmp_path / "port.py"
    assert main(["port", str(script), "-o", str(port)]) == 0
    assert " 0 not translated" in (report := capsys.readouterr().out), report
    done = subprocess.run([sys.executable, "-X", "utf8", port], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == script.with_suffix(".Rout").read_text("utf-8").splitlines()
    for check in (["check"], ["format", "--check"]):
        done = subprocess.run(
            [sys.executable, "-m", "ruff", *check, "--isolated", "--no-cache", port], capture_output=True
        )
        assert done.returncode == 0, done.stdout.decode()
