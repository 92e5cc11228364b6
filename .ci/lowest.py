"""Prints pip's constraints for the lowest version of each library that pyproject.toml allows."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = [needs for name, needs in project["optional-dependencies"].items() if name not in ("all", "dev")]
for requirement in sum(extras, project["dependencies"]):
    # A constraint may not name extras, so the part in brackets is dropped.
    bound = re.match(r"([\w.-]+)(?:\[.*\])?>=([\w.]+)", requirement)
    if not bound:
        raise SystemExit(f"pyproject.toml gives no lowest version in {requirement!r}")
    print(f"{bound[1]}=={bound[2]}")

# The oldest matplotlib calls names that later versions of pyparsing warn of, and a warning fails a test.
print("pyparsing<3.3")
