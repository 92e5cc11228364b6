"""How numbers look when they are held as text."""

import re

_HEXADECIMAL = r"[-+]?0[xX][0-9a-fA-F]{1,200}"
NUMBER = re.compile(rf"{_HEXADECIMAL}|[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:inf(?:inity)?|nan))")
_DOTTED_DATE = re.compile(r"[0-9]{1,4}\. ?[0-9]{1,2}\. ?[0-9]{1,4}")
_DRESSED_NUMBER = re.compile(r"[-+(\u2212]?[$€£¥]? ?-?[0-9][0-9.,'’ \u00a0\u202f]*+(?:[eE][-+]?[0-9]+)? ?[$€£¥%]?[-)]?")
_GAPS = frozenset(
    {"", "na", "n/a", "#n/a", "n.a.", "<na>", "null", "none", "missing", ".", "?", "-", "--", "#div/0!", "#value!"}
)


def is_numeral(word: str) -> bool:
    """Tell whether a word is a number as R reads it, or one with a decimal comma, separators, a currency or a %."""
    return bool(NUMBER.fullmatch(word) or (_DRESSED_NUMBER.fullmatch(word) and not _DOTTED_DATE.fullmatch(word)))


def is_gap(word: str) -> bool:
    """Tell whether people write this word for a missing value."""
    return word.lower() in _GAPS
