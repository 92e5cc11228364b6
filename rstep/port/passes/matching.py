"""The arguments of a script's call, matched with their parameters."""

from collections.abc import Sequence
from dataclasses import dataclass

from rstep.language.script_syntax import Function
from rstep.language.syntax import Argument, Name
from rstep.matching import Fault, Mismatch, Signature
from rstep.port.errors import Untranslatable

DOTS = Argument(Name("..."))
_REASONS: dict[Fault, str] = {
    "twice": "{} is given {} twice",
    "ambiguous": "rstep's {} has more than one argument {}",
    "unknown": "rstep's {} has no argument {}",
    "too many": "rstep's {} takes fewer unnamed arguments",
    "absent": "rstep's {} needs {}",
}


@dataclass(frozen=True)
class Matched:
    argument: Argument
    parameter: str | None  # None for one among the dots


def signature_of(function: Function) -> Signature:
    return Signature.of_r([str(parameter.name) for parameter in function.parameters])


def matched(function: str, signature: Signature, arguments: Sequence[Argument]) -> list[Matched]:
    """Return the arguments with their parameters, in written order.

    Empty ones hold their place, and are then left out.
    """
    dots = arguments.index(DOTS) if DOTS in arguments else None
    # What the dots hold is not known, so nothing after them can be placed.
    if dots is not None and not all(argument.name for argument in arguments[dots + 1 :]):
        raise Untranslatable("an unnamed argument follows ...")
    try:
        found = signature.matched([argument.name for place, argument in enumerate(arguments) if place != dots])
        if dots is not None:
            found.insert(dots, None)
        given = [match for match in map(Matched, arguments, found) if match.argument.value is not None]
        if dots is None:
            signature.check_given([match.parameter for match in given])
    except Mismatch as error:
        raise Untranslatable(_REASONS[error.fault].format(function, ", ".join(error.names))) from None
    return given
