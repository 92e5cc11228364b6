"""What counts in a `Call:`: the function, the formula, and constants that both sides give to the same argument.

The rest is spelling, such as the data's name. If it changes the model, the numbers under the call show that.
"""

import re
from dataclasses import dataclass

from rstep.verification.stopping import IN_CALLS
from rstep.verification.text.lines import NUMBER
from rstep.verification.text.numbers import are_estimates, is_within, number_in

_PIECE = re.compile(r""""(?:[^"\\]|\\.)*"|`[^`]*`|.""")
_CONSTANT = re.compile(rf'{NUMBER}|TRUE|FALSE|"[^"]*"')
_ALIASES = {"T": "TRUE", "F": "FALSE"}


@dataclass(frozen=True)
class CallComparison:
    differing: tuple[str, str, str] | None  # What differs, ours and R's
    passed_over: list[str]
    stopped: tuple[tuple[str, str], ...] = ()  # Estimates, ours and R's, that differ by R's stopping error


def _parts(text: str) -> tuple[str, dict[str, str]]:
    """Return a call's function, and its arguments by name. Those without one are numbered, except the formula."""
    function, _, rest = text.removeprefix("Call:").removeprefix("Global model call:").strip().partition("(")
    pieces, depth = [""], 0
    for piece in _PIECE.findall(rest.removesuffix(")")):
        depth += (piece in "([{") - (piece in ")]}")
        if piece == "," and not depth:
            pieces.append("")
        else:
            pieces[-1] += piece
    arguments = {}
    for position, piece in enumerate(map(str.strip, pieces), 1):
        named = re.fullmatch(r"([\w.]+) = (.*)", piece)
        name, value = named.groups() if named else (f"argument {position}", piece)
        value = re.sub(rf"^({NUMBER})L$", r"\1", _ALIASES.get(value, value))
        arguments["formula" if name in ("argument 1", "x", "object") and "~" in value else name] = value
    return function.rpartition("::")[2], arguments


def _written_formula(arguments: dict[str, str]) -> str | None:
    """Return the formula as written, or None if the call only names a variable that holds it, or computes it."""
    value = re.sub(r"^(?:(?:as\.)?formula\()(.*)\)$", r"\1", arguments.get("formula", ""))
    value = re.sub(r'^"([^"]*)"$', r"\1", value)
    return None if "~" not in value or re.match(r"(paste0?|sprintf|update|reformulate)\(", value) else value


def formula_in(call: str) -> str | None:
    return _written_formula(_parts(call)[1])


def _same_constant(ours: str, theirs: str) -> bool:
    if ours.startswith('"'):  # R takes abbreviations.
        return ours.startswith(theirs[:-1]) or theirs.startswith(ours[:-1])
    return ours == theirs


def _stopped_short(our_text: str, their_text: str, share: float) -> bool:
    ours, theirs = number_in(our_text), number_in(their_text)
    if not (share and ours and theirs and are_estimates(ours, theirs)):
        return False
    return is_within(ours, theirs, share * abs(float(theirs.value)))


def function_in(call: str) -> str:
    return _parts(call)[0]


def compare_calls(our_text: str, their_text: str) -> CallComparison:
    (our_function, ours), (their_function, theirs) = _parts(our_text), _parts(their_text)
    if our_function != their_function:
        return CallComparison(("the function", our_function, their_function), [])
    our_formula, their_formula = _written_formula(ours), _written_formula(theirs)
    if ("formula" in ours) != ("formula" in theirs) and not {"argument 1", "x", "object"} & (
        ours.keys() ^ theirs.keys()
    ):
        return CallComparison(("the formula", ours.get("formula", "nothing"), theirs.get("formula", "nothing")), [])
    if our_formula and their_formula:
        if _without_spaces(our_formula) != _without_spaces(their_formula):
            return CallComparison(("the formula", our_formula, their_formula), [])
        del ours["formula"], theirs["formula"]
    passed_over, stopped = [], []
    for name in theirs | ours:
        a, b = ours.get(name, "nothing"), theirs.get(name, "nothing")
        if _CONSTANT.fullmatch(a) and _CONSTANT.fullmatch(b):
            if _same_constant(a, b):
                continue
            if not _stopped_short(a, b, IN_CALLS.get((our_function, name), 0)):
                return CallComparison((name, a, b), [])
            stopped.append((a, b))
        elif a != b:
            passed_over.append(f"{name} (R has {b}, Python {a})")
    return CallComparison(None, passed_over, tuple(stopped))


def _without_spaces(code: str) -> str:
    return "".join(piece for piece in _PIECE.findall(code) if piece != " ")
