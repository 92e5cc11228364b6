"""This tool stores what R prints for the cases on a narrow and a wide console.

Only cases that print differently there are stored, each under a digest of its usual text.
"""

import hashlib
import re

from tests_r_reference.harness import cases

WIDTHS = (46, 132)


def console_text(printed):
    """Return a case's text without the lines of `num`, whose last digits vary from run to run."""
    return "".join(f"{line}\n" for line in printed.text if not line.startswith("~ "))


def key(printed):
    return hashlib.sha256(console_text(printed).encode()).hexdigest()[:16]


def path(width):
    return cases.ROOT / "outputs" / f"width_{width}.txt"


def load(width):
    return cases.split_script(path(width).read_text(encoding="utf-8"))[1]


def regenerate(width):
    texts = {}
    for script in cases.SCRIPTS:
        usual = cases.load(script).cases
        source = re.sub(r"^## \S+\n", rf"\g<0>options(width = {width})\n", script.read_text("utf-8"), flags=re.M)
        for name, printed in cases.run_in_r(source).cases.items():
            if console_text(printed) != console_text(usual[name]):
                texts[key(usual[name])] = console_text(printed)
    path(width).write_text("".join(f"## {name}\n{text}" for name, text in texts.items()), encoding="utf-8")


if __name__ == "__main__":
    for width in WIDTHS:
        regenerate(width)
