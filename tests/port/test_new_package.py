"""The module that the contributors' page shows is all that a new package needs."""

import re
import sys
from pathlib import Path

from rstep.port import packages
from rstep.port.documents.document import document_of
from rstep.port.pipeline import translate
from rstep.port.python.writing import script_text

PAGE = Path(__file__).parents[2] / "docs" / "contributing.md"
SCRIPT = """library(accuracy)
fit <- choose_terms(lm(mpg ~ wt, mtcars), trace = 0)
plot_errors(fit)
rmse(c(1, 2), c(4, 5))
"""


def test_the_example_is_found_and_used(tmp_path, monkeypatch, capsys):
    (module,) = (
        code for code in re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.S) if "Package(" in code
    )
    (tmp_path / "accuracy.py").write_text(module)
    monkeypatch.setattr("rstep.port.data_sets.find_rscript", lambda: None)
    monkeypatch.setattr(packages, "__path__", [*packages.__path__, str(tmp_path)])
    monkeypatch.setattr("rstep.port.pipeline.known_packages", packages.known_packages.__wrapped__)
    try:
        port = translate(document_of(SCRIPT).script, tmp_path)
    finally:
        sys.modules.pop("rstep.port.packages.accuracy", None)
    assert [one.status for one in port.statements] == ["set-up", "translated", "drawing", "translated"]
    exec(script_text(port, {}, "a.R"), {})
    assert capsys.readouterr().out == "[1] 3\n"
