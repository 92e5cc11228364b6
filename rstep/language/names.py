"""Names as R makes them valid, and as Python spells them."""

import keyword
import re
from collections import Counter
from collections.abc import Container, Iterable

from rstep.language.syntax import NAME, RESERVED_WORDS


def make_names(names: Iterable[str]) -> list[str]:
    """Make names valid and distinct, as R's `make.names(unique=TRUE)` does."""
    given = list(names)
    valid = ["".join(c if NAME.fullmatch("a" + c) else "." for c in name if c) for name in given]
    valid = [new if NAME.match(old) else "X" + new for old, new in zip(given, valid, strict=True)]
    valid = [name + "." if name in RESERVED_WORDS else name for name in valid]
    taken, seen = set(valid), set()
    # Names that were valid keep their spelling.
    for i in sorted(range(len(valid)), key=lambda i: valid[i] != given[i]):
        if valid[i] in seen:
            valid[i] = next(new for n in range(1, len(valid) + 1) if (new := f"{valid[i]}.{n}") not in taken)
            taken.add(valid[i])
        seen.add(valid[i])
    return valid


def numbered_where_needed(names: Iterable[str]) -> list[str]:
    """Make names distinct as the tidyverse does: one that is empty or repeated gets its position, as in x...2."""
    given = [re.sub(r"(\.\.\.\d+)+$", "", name) for name in names]
    counts = Counter(given)
    return [name if name and counts[name] == 1 else f"{name}...{place}" for place, name in enumerate(given, 1)]


def unused_name(name: str, taken: Container[str]) -> str:
    """Return the name, with as many dots after it as make it differ from those that are taken."""
    while name in taken:
        name += "."
    return name


def python_name(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name.replace(".", "_")
