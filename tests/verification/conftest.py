import shutil
from pathlib import Path

import pytest

from rstep.command import main

RECORDS = Path(__file__).parent / "records"


@pytest.fixture
def rstep_command(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder that has the recorded scripts and their records, and gives its status and text."""
    monkeypatch.chdir(shutil.copytree(RECORDS, tmp_path / "project"))
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    return lambda *arguments: (main(arguments), "".join(reversed(capsys.readouterr())))
