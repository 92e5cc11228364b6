"""This tool changes one number or word of a stored reference at a time, and counts how many changes `verify` rejects.

Its argument is the most numbers, and the most words, to change in each reference. The default is 3.
"""

import random
import re
import sys
from collections import Counter

from rstep import verify
from tests_r_reference.harness import cases

STORED = {
    f"{script.stem}:{name}": printed for script in cases.SCRIPTS for name, printed in cases.load(script).cases.items()
}
_CALL = re.compile(r"(?m)(?:^(?:Call|Global model call):\s+[\w.:]+\(|^[\w.]+\(formula = ).*(?:\n    .*)*")


def text_of(printed):
    return "\n".join(printed.text) + "\n"


def changed(text, found):
    """Return the text with the match's last digit or letter changed. Only seven digits of bestglm's q count."""
    end = found.end()
    if text[: found.start()].rpartition("\n")[2].startswith("BICq equivalent for q in ("):
        end = found.start() + re.match(r"[0.]*[0-9.]{0,7}|.*", found[0]).end() or end
    old = text[end - 1]
    new = str((int(old) + 1) % 10) if old.isdecimal() else "y" if old == "x" else "x"
    return text[: end - 1] + new + text[end:]


def changes(text, name, count):
    """Yield texts with one number or one label changed. What follows a call's formula is tested elsewhere."""
    calls = [found.span() for found in _CALL.finditer(text)]
    spelling = [range(start + text[start:end].find(","), end) for start, end in calls if "~" in text[start:end]]
    spelling += [range(start, end) for start, end in calls if "~" not in text[start:end]]
    chooser = random.Random(name)
    for pattern in (r"(?<![\w.])[0-9]+(\.[0-9]+)?", r"[^\W\d]\w*"):
        places = [found for found in re.finditer(pattern, text) if not any(found.start() in span for span in spelling)]
        for found in chooser.sample(places, min(count, len(places))):
            yield changed(text, found), f"{found[0]} on line {text.count(chr(10), 0, found.start()) + 1}"


def verdict(text, wrong):
    """Return what `verify` makes of a changed text.

    Where R stops short, a last digit may pass if the report says so. test_stopping_error.py holds the limits.
    """
    if not (report := verify(text, wrong)):
        return "rejected"
    is_allowed = re.search(r"\b(glm\.nb|polr|multinom)\(formula", text) and "Allowed for R's stopping" in str(report)
    return "within R's stopping error" if is_allowed else "accepted"


def main(count):
    counts = Counter({"accepted": 0})
    for name, printed in STORED.items():
        for wrong, place in changes(text_of(printed), name, count):
            counts[found := verdict(text_of(printed), wrong)] += 1
            if found == "accepted":
                print(f"Accepted: {name}, {place}")
    print(f"{counts.total()} changes in {len(STORED)} references: {dict(counts)}")
    return counts["accepted"] > 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 3))
