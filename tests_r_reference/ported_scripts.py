"""Store what R prints for the scripts in ports/, and a record of each: python -m tests_r_reference.ported_scripts"""

import contextlib
import subprocess
from pathlib import Path

from rstep.command import main
from rstep.verification.running.r_script import find_rscript

SCRIPTS = sorted((Path(__file__).parent / "ports").glob("*.R"))

if __name__ == "__main__":
    for script in SCRIPTS:
        done = subprocess.run([find_rscript(), script], capture_output=True, check=True)
        script.with_suffix(".Rout").write_bytes(done.stdout)
        with contextlib.chdir(script.parent):
            assert main(["record", script.name]) == 0
