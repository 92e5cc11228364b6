"""R's regular expressions, rewritten for Python's `re`. What the two would read differently is refused."""

import re
import string
import warnings
from collections.abc import Iterator

from rstep.errors import RDifferenceWarning, RStepError, quoted, warn

_CLASSES = {
    "alpha": r"[^\W\d_]",
    "alnum": r"[^\W_]",
    "digit": "[0-9]",
    "xdigit": "[0-9A-Fa-f]",
    "space": r"\s",
    "blank": r"[ \t]",
    "cntrl": r"[\x00-\x1f\x7f]",
    "print": r"[^\x00-\x1f\x7f]",
    "graph": r"[^\x00-\x20\x7f]",
    "punct": r"(?:[^\w\s\x00-\x1f\x7f]|_)",
}
_CASES = {"upper": str.isupper, "lower": str.islower}
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|[^]])*\]|.", re.S)
_PERL_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^]\\])*\]|.", re.S)
_EDGES = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", "$": r"\Z"}


def _class(name: str) -> str:
    if name in _CASES:
        return "[" + "".join(filter(_CASES[name], map(chr, range(0x2000)))) + "]"
    if name not in _CLASSES:
        raise re.error(f"there is no class [:{name}:]")
    return _CLASSES[name]


def _bracket(token: str, perl: bool) -> str:
    """Rewrite a set of characters in brackets. Without `perl`, a backslash there stands for itself."""
    negated = token.startswith("[^")
    inside = token[2:-1] if negated else token[1:-1]
    if re.search(r"\[([.=]).+\1\]", inside):
        raise re.error("collating elements are not implemented")
    choices = [_class(name) for name in re.findall(r"\[:(\w+):\]", inside)]
    if rest := re.sub(r"\[:\w+:\]", "", inside):
        special = r"(?<!\\)[][&~|^]" if perl else r"[][&~|^\\]"
        choices.append("[" + re.sub(special, lambda found: "\\" + found[0], rest) + "]")
    return f"(?:(?!{'|'.join(choices)})(?s:.))" if negated else f"(?:{'|'.join(choices)})"


def _rewritten(token: str, perl: bool) -> str:
    if token[0] == "[" and len(token) > 1:
        return _bracket(token, perl)
    if token[0] == "\\" and token[-1] in string.ascii_letters and token[-1] not in "dDsSwWbBntrf":
        raise re.error(f"{token} is not implemented")
    return token if perl else _EDGES.get(token, token)


class Pattern:
    """One of R's regular expressions, compiled: POSIX's extended kind, Perl's, or fixed text."""

    def __init__(self, pattern: str, ignore_case: bool = False, perl: bool = False, fixed: bool = False) -> None:
        tokens = (_PERL_TOKEN if perl else _TOKEN).findall(pattern)
        outline = "" if perl or fixed else "".join(token if len(token) == 1 else "x" for token in tokens)
        # Of several ways to match, POSIX takes the longest and Python the first.
        self.has_choices = bool(re.search(r"\||\)[?*+{]", outline))
        self.has_word_edges = not (perl or fixed or "^" in tokens) and bool({r"\b", r"\<"} & set(tokens))
        flags = (re.I if ignore_case and not fixed else 0) | (re.A if perl else re.S)
        try:
            if re.search(r"\(\?[^:]|[*+?}]\+", outline) or (self.has_choices and re.search(r"[*+?}]\?", outline)):
                raise re.error("this needs perl=True")
            with warnings.catch_warnings():
                warnings.simplefilter("error", FutureWarning)
                source = re.escape(pattern) if fixed else "".join(_rewritten(token, perl) for token in tokens)
                self.compiled = re.compile(source, flags)
        except (re.error, FutureWarning) as error:
            raise RStepError(f"cannot read the regular expression {quoted([pattern])}: {error}") from None

    def search(self, word: str, start: int = 0) -> re.Match[str] | None:
        """Find the first match from `start`. Of several that begin there, a POSIX pattern takes the longest."""
        first = self.compiled.search(word, start)
        if first and self.has_choices:
            for left in range(len(word) - first.end()):
                ending = re.compile(rf"(?:{self.compiled.pattern})(?=.{{{left}}}\Z)", self.compiled.flags)
                if longer := ending.match(word, first.start()):
                    return longer
        return first

    def matches(self, word: str) -> Iterator[re.Match[str]]:
        """Yield each match in turn, but not an empty one just after another."""
        start, ended = 0, -1
        while start <= len(word) and (found := self.search(word, start)):
            if found[0] or found.start() != ended:
                yield found
            ended = found.end()
            start = ended if found[0] else ended + 1
            if self.has_word_edges and self.compiled.match(word[start:]) and not self.compiled.match(word, start):
                warn("R's gsub sees the edge of a word after each match, and rstep does not", RDifferenceWarning)
