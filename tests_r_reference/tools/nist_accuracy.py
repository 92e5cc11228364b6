"""This tool counts the correct digits of R and of rstep on NIST's certified regressions.

Its argument is a folder with the .dat files of NIST's Statistical Reference Datasets for linear regression.
"""

import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from rstep import coef, lm
from tests_r_reference.harness import cases

POWERS = {"Norris": 1, "Pontius": 2, **{f"Wampler{i}": 5 for i in range(1, 6)}, "Filip": 10}
FORMULAS = {name: "y ~ x1" + "".join(f" + I(x1^{k})" for k in range(2, top + 1)) for name, top in POWERS.items()}
FORMULAS |= {"Longley": "y ~ .", "NoInt1": "y ~ x1 - 1", "NoInt2": "y ~ x1 - 1"}


def digits(estimates, certified):
    """Return the number of correct digits in the worst coefficient, of the fifteen that NIST certifies."""
    if np.isnan(estimates).any():
        return f"{np.isnan(estimates).sum()} aliased"
    return f"{-np.log10(max(1e-15, np.max(np.abs(estimates / certified - 1)))):.1f}"


def compare(path, tolerance):
    lines = path.read_text().splitlines()
    certified = np.array([float(found[1]) for line in lines[:60] if (found := re.match(r"\s+B\d+\s+(\S+)", line))])
    rows = [line.split() for line in lines[60:] if line.strip()]
    names = ["y", *(f"x{i}" for i in range(1, len(rows[0])))]
    frame, formula = pd.DataFrame([list(map(float, row)) for row in rows], columns=names), FORMULAS[path.stem]
    columns = ", ".join(f"{name} = c({', '.join(row[i] for row in rows)})" for i, name in enumerate(names))
    code = f'cat(sprintf("%.17g", coef(lm({formula}, data.frame({columns}), tol = {tolerance}))), "\\n")'
    in_r = cases.run_in_r(f"## fit\n{code}\n").cases["fit"].text[0].replace("NA", "nan").split()
    own = coef(lm(formula, frame, tol=tolerance)).to_numpy()
    return digits(np.array(in_r, dtype=float), certified), digits(own, certified)


def main():
    print("| Set | R | rstep |\n|---|---|---|")
    for name, tolerance in [*((name, 1e-7) for name in sorted(FORMULAS)), ("Filip", 1e-12)]:
        label = name if tolerance == 1e-7 else f"{name}, `tol={tolerance}`"
        print("| {} | {} | {} |".format(label, *compare(Path(sys.argv[1], f"{name}.dat"), tolerance)))


if __name__ == "__main__":
    main()
