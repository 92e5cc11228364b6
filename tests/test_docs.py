"""Every Python example in the manual runs, and prints the text that follows it."""

import re
import runpy
from pathlib import Path

import pytest

import rstep

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.M | re.S)


def trimmed(text):
    return [line.rstrip() for line in text.strip("\n").splitlines()]


@pytest.mark.parametrize("page", [p for p in PAGES if EXAMPLE.search(p.read_text("utf-8"))], ids=lambda page: page.name)
def test_examples_print_what_the_page_shows(page, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope = {}
    for code, shown in EXAMPLE.findall(page.read_text("utf-8")):
        exec(code, scope)
        assert trimmed(capsys.readouterr().out) == trimmed(shown), code


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_public_name_is_listed_and_has_help():
    table = (ROOT / "docs" / "r-to-python.md").read_text("utf-8")
    assert [name for name in rstep.__all__ if not re.search(rf"`{name}[`(]", table)] == []
    assert [name for name in rstep.__all__ if not getattr(rstep, name).__doc__] == []


def test_what_is_derived_from_the_records_is_up_to_date():
    generated = runpy.run_path(str(ROOT / "docs" / "site" / "generate.py"))["generated"]()
    stale = [path.name for path, text in generated.items() if path.read_text("utf-8") != text]
    assert stale == [], "run python docs/site/generate.py"
