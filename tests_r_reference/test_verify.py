"""These tests run `verify` on every stored reference.

The stored text stands for Python's side, since test_references.py shows that rstep prints it.
"""

import random
import re

import pytest

from rstep import verify
from rstep.verification.text.console import r_lines
from tests_r_reference.tools import other_widths
from tests_r_reference.tools.changed_references import STORED, changes, text_of, verdict

BEFORE = "> head(d, 2)\n   height weight\n1      58    115\n2      59    117\n> nrow(d)\n[1] 1500\n"
AFTER = "> table(d$group)\n\nctrl trt1 \n  10   10 \n"
WARNING = "Warning message:\nIn sqrt(-1) : NaNs produced\n"


def remarks(report):
    """Return the notes, but for the one that every tibble gets."""
    return [note for note in report.notes if not note.startswith("A tibble shows")]


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def with_prompts(text):
    return f"> run(y ~ a +\n+ b,\n+     data = d)\n{text}> \n"


def knitted(text):
    return "```r\nrun(y ~ a +\n  b)\n```\n\n```\n" + each_line("## {}".format)(text) + "```\n"


def with_tabs(line):
    """Turn runs of spaces into tabs, as an editor does."""
    if not line.isascii() or "\t" in line:
        return line
    return "".join(re.sub(r"  +$", "\t", part) if len(part) == 8 else part for part in re.findall(".{1,8}", line))


# Each reference is tried in one or two of these, and after every edit.
SURROUNDINGS = {
    "prompts": with_prompts,
    "knitr": knitted,
    "reprex": each_line("#> {}".format),
    "other output": lambda text: BEFORE + with_prompts(text) + AFTER,
    "other output, no prompts": lambda text: f"Reading the data\n[1] 1500\n{text}{WARNING}All done\n",
}
EDITS = {
    "warnings in a trace": lambda text: text.replace("\nStep: ", f"{WARNING}\nStep: "),
    "ASCII quotes": lambda text: re.sub("[‘’]", "'", text),
    "CRLF and a byte-order mark": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no trailing blanks": each_line(str.rstrip),
    "tabs": each_line(with_tabs),
    "indented": each_line("    {}".format),
    "stripped": lambda text: text.strip() + "\n",
}
MANGLINGS = {"none": str, **SURROUNDINGS, **EDITS}


def own_mangling(name):
    """Name the form in which a reference must be accepted, and rejected once it is changed."""
    return random.Random(name).choice(list(MANGLINGS))


@pytest.mark.parametrize("name", STORED)
def test_a_reference_is_accepted_however_it_was_pasted(name):
    text = text_of(STORED[name])
    plain = verify(text, text)
    assert not remarks(plain)
    as_read = r_lines(text)
    for mangling in sorted({own_mangling(name), random.Random(name[::-1]).choice(list(SURROUNDINGS)), *EDITS}):
        if (pasted := MANGLINGS[mangling](text)) == text or r_lines(pasted) == as_read:
            continue  # `verify` sees R's text only as these lines, so it would repeat the plain comparison.
        report = verify(text, pasted)
        assert report, (mangling, report)
        assert (report.numbers, report.labels) == (plain.numbers, plain.labels), mangling


def is_noticed(text, wrong):
    return verdict(text, wrong) != "accepted"


@pytest.mark.parametrize("name", STORED)
def test_a_reference_is_rejected_after_one_change(name):
    text = text_of(STORED[name])
    mangle = MANGLINGS[own_mangling(name)]
    for wrong, place in changes(text, name, 1):
        assert is_noticed(text, mangle(wrong)), place


@pytest.mark.parametrize("width", other_widths.WIDTHS)
def test_references_from_a_console_of_another_width(width):
    stored = other_widths.load(width)
    current = {name: printed for name, printed in STORED.items() if other_widths.key(printed) in stored}
    assert len(current) > 0.8 * len(stored), "run python -m tests_r_reference.tools.other_widths"
    for name, printed in current.items():
        usual, other = other_widths.console_text(printed), stored[other_widths.key(printed)]
        for report in (verify(usual, other), verify(other, usual)):
            assert report and not remarks(report), (name, report)
        for wrong, place in changes(other, name, 1):
            assert is_noticed(usual, wrong), (name, place)
