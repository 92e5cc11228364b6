"""Short names for headings, by the rule that R documents for `abbreviate`."""

from collections import Counter
from collections.abc import Callable, Sequence

_DROPPED_IN_TURN: tuple[Callable[[str], bool], ...] = ("aeiou".__contains__, str.islower, lambda letter: letter != " ")


def abbreviated(names: Sequence[str], length: int = 4) -> list[str]:
    """Shorten names to `length` letters. Those that would be confused get more."""
    short = {name: _shortened(name, length) for name in names}
    while length < max(map(len, names), default=0):
        length += 1
        counts = Counter(short.values())
        short |= {name: _shortened(name, length) for name in short if counts[short[name]] > 1}
    return [short[name] for name in names]


def _shortened(name: str, length: int) -> str:
    """Drop letters from the end, vowels first, but never the first of a word. Spaces go last."""
    letters = list(name.strip())
    for is_dropped in _DROPPED_IN_TURN:
        for place in reversed(range(1, len(letters))):
            if len(letters) - letters.count(" ") > length and letters[place - 1] != " " and is_dropped(letters[place]):
                del letters[place]
    return "".join(letter for letter in letters if letter != " " or len(letters) <= length)
