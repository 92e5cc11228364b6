"""Ctrl-C ends the command with status 130 and no traceback."""

import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="A process cannot be sent Ctrl-C there.")


def interrupted(arguments, sign, stream):
    """The status and the error output, when Ctrl-C follows the first line that has `sign`."""
    with subprocess.Popen(
        [sys.executable, "-u", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A job in the background ignores it.
    ) as process:
        try:
            next(line for line in getattr(process, stream) if sign in line)
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    return process.returncode, errors


@pytest.mark.parametrize("as_script", [False, True])
def test_while_importing(as_script, tmp_path):
    (tmp_path / "rstep").write_text("from rstep.command import main\nmain()\n")
    program = [tmp_path / "rstep"] if as_script else ["-m", "rstep"]
    status, errors = interrupted(["-X", "importtime", *program, "step", "mpg ~ .", "mtcars"], "numpy", "stderr")
    assert status == 130 and "Traceback" not in errors


def test_during_a_search(tmp_path):
    pd.DataFrame(np.random.default_rng(0).normal(size=(300, 120))).to_csv(tmp_path / "d.csv", index=False)
    assert interrupted(["-m", "rstep", "step", "X0 ~ .", tmp_path / "d.csv"], "Start", "stdout") == (130, "")


def test_a_program_that_imports_rstep_keeps_its_exception():
    program = "import rstep, time\ntry:\n print('ready'); time.sleep(60)\nexcept KeyboardInterrupt:\n exit(7)"
    assert interrupted(["-c", program], "ready", "stdout")[0] == 7
