"""stringr's patterns, which are ICU's. What the regex library would read differently is rewritten or refused."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rstep.base.core.pasting import one_string
from rstep.base.registry import r_function
from rstep.errors import RStepError, UnsupportedError, quoted

_BREAKS = r"\n\x0b\f\r\x85\u2028\u2029"
_CLASSES = {"punct": r"\p{P}", "digit": r"\p{Nd}", "alnum": r"[\p{Alphabetic}\p{Nd}]", "xdigit": r"[\p{Nd}\p{Hex}]"}
_TOKEN = re.compile(r"\\Q.*?(?:\\E|\Z)|\\[pP]\{[^}]*\}|\\.|\[:\^?\w+:\]|\[\^?\]?|\][-&]\[|\(\?[a-z-]+|.", re.S)
_SAME_ESCAPES = "AbBdDfhnpPrsStuUwWxX"
_CHARACTER = r"""[\w ,;:=<>/'"!@#%&~-]|\\[][.^$*+?(){}|\\]"""
_SET = r"\[\^?(?:[A-Za-z0-9]-[A-Za-z0-9]|[A-Za-z0-9_ ,;.%()/])+\]"


def is_portable(pattern: str, more: str = "(?!)") -> bool:
    """Tell whether ICU, Python and Arrow read the pattern alike. It then has no groups, and matches no empty text.

    `more` matches the further items that are alike on the text in hand.
    """
    item = f"(?:{_CHARACTER}|{_SET}|{more})"
    run = rf"(?:{item}[*?])*{item}\+?(?:{item}[*+?]?)*"
    return pattern.isascii() and re.fullmatch(rf"\^{run}|{run}(?:\|{run})*", pattern) is not None


@dataclass(frozen=True)
class TextPattern:
    """One of stringr's patterns, with its options."""

    text: str
    is_fixed: bool = False
    ignore_case: bool = False
    multiline: bool = False
    dotall: bool = False

    @cached_property
    def compiled(self) -> Any:
        import regex as library  # Only these patterns need it.

        flags = library.V1 | (library.I if self.ignore_case else 0) | (library.S if self.dotall else 0)
        try:
            # The empty pattern stands for each character as a reader sees one.
            return library.compile((re.escape(self.text) if self.is_fixed else self._source()) or r"\X", flags)
        except library.error as error:
            raise RStepError(f"cannot read the regular expression {quoted([self.text])}: {error}") from None

    @property
    def for_ascii(self) -> str | None:
        """The pattern for Arrow, or None unless that finds the same matches in printable ASCII."""
        source = re.sub(r"[][.^$*+?(){}|\\]", r"\\\g<0>", self.text) if self.is_fixed else self.text
        bare = source if self.is_fixed or source.endswith(r"\$") else source.removesuffix("$")
        return source if not self.ignore_case and is_portable(bare, r"\.|\\[dDsSwW]") else None

    def _source(self) -> str:
        parts, depth = [], 0
        for token in _TOKEN.findall(self.text):
            parts.append(self._rewritten(token, depth > 0))
            if token[0] == "[" and token[1:2] != ":":
                depth += 1
            elif token == "]" and depth > 0:
                depth -= 1
        return "".join(parts)

    def _rewritten(self, token: str, is_in_set: bool) -> str:
        if token.startswith(r"\Q"):
            return re.escape(token[2:].removesuffix(r"\E"))
        if token.startswith("[:"):
            name = token.strip("[:^]")
            return f"[{'^' if '^' in token else ''}{_CLASSES.get(name, f'[:{name}:]')}]"
        is_odd_escape = re.fullmatch(r"\\[A-Za-z0]", token) and token[1] not in _SAME_ESCAPES
        is_odd_flag = token.startswith("(?") and token[2:] not in ("i", "-i") and not is_in_set
        if is_odd_escape or is_odd_flag or (is_in_set and token in ("]-[", "]&[")):
            raise UnsupportedError(
                f"{token} is not implemented in the pattern {quoted([self.text])}: write it another way"
            )
        if is_in_set:
            return "\\" + token if token in ("|", "~") else token
        if token == "." and not self.dotall:
            return f"[^{_BREAKS}]"
        if token == "$" and self.multiline:
            return rf"(?!(?<=\r)\n)(?=[{_BREAKS}]|\Z)"
        if token == "$":
            return rf"(?!(?<=\r)\n)(?=(?:\r\n|[{_BREAKS}])?\Z)"
        if token == "^" and self.multiline:
            return rf"(?:\A|(?<=[{_BREAKS}])(?!\Z|(?<=\r)\n))"
        return token


def pattern_of(given: Any) -> TextPattern:
    """Return an argument as a pattern. A plain string is a regular expression."""
    return given if isinstance(given, TextPattern) else TextPattern(one_string("pattern", given))


@r_function()
def fixed(pattern: str, ignore_case: bool = False) -> TextPattern:
    """A pattern that stands for its very characters.

    Examples:
        >>> R.print(R.str_detect(["a.b", "ab"], R.fixed(".")))
        [1]  TRUE FALSE
    """
    return TextPattern(one_string("pattern", pattern), True, bool(ignore_case))


@r_function()
def regex(pattern: str, ignore_case: bool = False, multiline: bool = False, *, dotall: bool = False) -> TextPattern:
    """A regular expression with options.

    Examples:
        >>> R.print(R.str_detect("AIC", R.regex("^a", ignore_case=True)))
        [1] TRUE
    """
    return TextPattern(one_string("pattern", pattern), False, bool(ignore_case), bool(multiline), bool(dotall))
