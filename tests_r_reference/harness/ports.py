"""This module lists the whole scripts in ports/, and stores what R does with each."""

import contextlib
import subprocess

from rstep.command import main
from tests_r_reference.harness.cases import ROOT, rscript

SCRIPTS = sorted((ROOT / "ports").glob("*.R"))


def store(script):
    """Store R's text and record beside a script, and return whether R ran it to the end."""
    done = subprocess.run([rscript(), script], capture_output=True)
    if done.returncode:
        print(f"{script.name}: {done.stderr.decode()}")
        return False
    script.with_suffix(".Rout").write_bytes(done.stdout)
    with contextlib.chdir(script.parent):
        return main(["record", script.name]) == 0
