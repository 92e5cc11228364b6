"""Text for a console that lacks some characters. As in R, quotes are then plain, and the rest are written <U+00E9>."""

import re
import sys
from collections.abc import Callable
from contextvars import ContextVar

_PLAIN_QUOTES = {"‘": "'", "’": "'", "“": '"', "”": '"'}
_printing = ContextVar("printing", default=False)


def _shown(character: str, encoding: str) -> str:
    if character.encode(encoding, "ignore"):
        return character
    code = ord(character)
    return _PLAIN_QUOTES.get(character) or (f"<U+{code:04X}>" if code <= 0xFFFF else f"<U+{code:08X}>")


def encodable(text: str) -> str:
    """Return `text` in the characters that standard output has."""
    encoding = getattr(sys.stdout, "encoding", None)
    if text.isascii() or not encoding:
        return text
    return re.sub("[^\0-\x7f]", lambda character: _shown(character[0], encoding), text)


def as_printed(cell: str) -> str:
    """Return what will be seen of a cell, so that its column can be made wide enough."""
    return encodable(cell) if _printing.get() else cell


def printable(text: Callable[[], str]) -> str:
    """Return what `text` returns, laid out and spelled for standard output."""
    token = _printing.set(True)
    try:
        return encodable(text())
    finally:
        _printing.reset(token)
