"""Store what R prints for the scripts in ports/: python -m tests_r_reference.ported_scripts"""

import subprocess
from pathlib import Path

from rstep.verification.r_script import find_rscript

SCRIPTS = sorted((Path(__file__).parent / "ports").glob("*.R"))

if __name__ == "__main__":
    for script in SCRIPTS:
        done = subprocess.run([find_rscript(), script], capture_output=True, check=True)
        script.with_suffix(".Rout").write_bytes(done.stdout)
