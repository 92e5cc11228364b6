"""This module asks questions of live R and of rstep, and gives a verdict on each difference.

A difference is set aside in two cases only. Either rstep warns that it corrects a listed bug of R's, or R itself does
not print the differing lines again when the rows are shuffled and the data move by one unit in the last place.
"""

import difflib
import re
import traceback
from dataclasses import replace
from fnmatch import fnmatch
from functools import partial

from tests_r_reference.harness import cases, replay
from tests_r_reference.random_problems.questions import script, shaken

BATCH = 100
REPEATS = 40
VERDICTS = ("both refuse", "equal", "rounding", "listed R bug", "no optimum", "R cannot start", "unexplained")
# R's errors in the cases that docs/differences.md lists under "Where R stops and rstep answers", by function
R_TRIPS = {
    "Anova": ["arguments imply differing number of rows: *"],
    "drop1": ["scope is not a subset of term labels"],
    "force.in": ["subscript out of bounds"],
    "stepAIC": ["(subscript) logical subscript too long"],
    "strata(": ["argument is of length zero", "non-character argument", "arguments imply differing number of rows: *"],
    "car::Anova": ["Model has aliased term(s); df ambiguous.", "NAs are not allowed in subscripted assignments"],
    "polr(": ["subscript out of bounds"],
    "multinom(": ["subscript out of bounds"],
    "bestglm": [
        "subscript out of bounds",
        "incorrect number of dimensions",
        "length of 'dimnames' * not equal to array extent",
        "no valid set of coefficients has been found: please supply starting values",
        "object '*.*' not found",
        "object 'X*' not found",
    ],
}


def warns(printed, *starts):
    """Return whether any warning starts in one of these ways."""
    return any(warning.startswith(starts) for warning in printed.warnings)


def disputed_lines(expected, actual):
    """Return the positions of R's lines that rstep does not print. Added lines dispute their neighbours."""
    got = replay.aligned(expected, actual)
    changes = difflib.SequenceMatcher(None, expected, got, autojunk=False).get_opcodes()
    return [range(max(0, a - (a == b)), b + (a == b)) for kind, a, b, *_ in changes if kind != "equal"]


def differs_only_where_r_stops(expected, actual, messages):
    stops = [warning for warning in expected.warnings if warning.startswith(tuple(f"Error: {m}" for m in messages))]
    disputed = {line for at in disputed_lines(expected.text, actual.text) for line in expected.text[at.start : at.stop]}
    return bool(stops) and disputed == {"error"}


def with_q_rounded(printed):
    """Round bestglm's limits of q. It prints 15 digits, of which R's own two searches share only about 12."""
    rounded = partial(re.sub, r"\d\.\d{10,}(e-\d+)?", lambda found: f"{float(found[0]):.9g}")
    return replace(printed, text=[rounded(line) if line.startswith("BICq equiv") else line for line in printed.text])


def is_rounding(expected, actual, repeats):
    expected, actual, *repeats = map(with_q_rounded, (expected, actual, *repeats))
    unstable = {i for repeat in repeats for lines in disputed_lines(expected.text, repeat.text) for i in lines}
    return all(unstable.intersection(lines) for lines in disputed_lines(expected.text, actual.text))


def missed_warnings(expected, actual):
    """Return what R warns of and rstep does not, apart from what R says while it fails or trips over its own code."""
    noise = (
        "problem with term",
        "nans produced",
        "longer object length",
        "number of items",
        "no non missing",
        "varlist has changed",
        "forward returned error",  # With one free column. Its result is right.
        "backward returned error",
    )
    gists = set(map(replay.gist, expected.warnings)) - set(map(replay.gist, actual.warnings))
    return (
        [] if "error" in expected.text else sorted(g for g in gists.difference(noise) if not g.startswith("variable"))
    )


def is_listed(question, expected, actual):
    """Return whether docs/differences.md lists a difference: rstep says that it corrects R, or only R fails."""
    known = [message for function, messages in R_TRIPS.items() if function in question.code for message in messages]
    trips = any(fnmatch(warning, f"Error: {message}") for message in known for warning in expected.warnings)
    if warns(expected, "XHAUST returned error code"):
        return True
    if any("the table compares fits on different rows" in warning for warning in actual.warnings):
        return any("rows from a combined fit" in warning for warning in expected.warnings)
    if any("R counts only events" in warning for warning in actual.warnings):
        return True
    return actual.corrects_r or (trips and "error" not in actual.text)


def compare(questions, repeats=REPEATS, missed_warnings=missed_warnings, known_kind=None):
    """Yield each question with its verdict, and a report if it differs.

    `known_kind` gives the verdict on a difference that is peculiar to these problems, or else None.
    """
    recording = cases.run_in_r(script(questions))
    doubtful = {}
    for question in questions:
        expected = recording.cases[question.name]
        try:
            actual = replay.run_in_python(question.code, recording.data)
        except Exception:
            yield question, "unexplained", traceback.format_exc(limit=-4)
            continue
        if not replay.text_differences(expected, actual) and not missed_warnings(expected, actual):
            yield question, "both refuse" if expected.text == ["error"] else "equal", ""
        elif is_listed(question, expected, actual):
            yield question, "listed R bug", report(expected, actual)
        elif known_kind and (verdict := known_kind(question, expected, actual)):
            yield question, verdict, report(expected, actual)
        else:
            doubtful[question] = expected, actual
    shaken_ones = [shaken(question, repeat) for question in doubtful for repeat in range(repeats)]
    again = cases.run_in_r(script(shaken_ones)).cases if shaken_ones else {}
    for question, (expected, actual) in doubtful.items():
        own = [again[f"{question.name}/{repeat}"] for repeat in range(repeats)]
        steady = set(missed_warnings(expected, actual)).intersection(*(map(replay.gist, r.warnings) for r in own))
        explained = is_rounding(expected, actual, own) and not steady
        yield question, "rounding" if explained else "unexplained", report(expected, actual)


def report(expected, actual):
    said = [f"{side}: {text}" for side, printed in (("R", expected), ("rstep", actual)) for text in printed.warnings]
    return "\n".join([*replay.text_differences(expected, actual)[2:22], *said])
