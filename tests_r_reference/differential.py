"""Random problems in live R and in rstep: python -m tests_r_reference.differential FIRST_SEED COUNT

A difference is set aside in two cases only. Either rstep warns that it corrects a listed bug of R's, or R itself does
not print the differing lines again when the rows are shuffled and the data move by one unit in the last place.
"""

import argparse
import difflib
import sys
import traceback
from collections import Counter
from dataclasses import replace

from tests_r_reference import cases, problems, replay

BATCH = 100
REPEATS = 12


def shaken(problem, repeat):
    frame = problem.data.split()[0]
    return replace(
        problem, name=f"{problem.name}/{repeat}", code=f"{frame} <- shake({frame}, {repeat})\n{problem.code}"
    )


def disputed_lines(expected, actual):
    """The positions of R's lines that rstep does not print. Added lines dispute their neighbours."""
    got = replay.aligned(expected, actual)
    changes = difflib.SequenceMatcher(None, expected, got, autojunk=False).get_opcodes()
    return [range(max(0, a - (a == b)), b + (a == b)) for kind, a, b, *_ in changes if kind != "equal"]


def is_rounding(expected, actual, repeats):
    unstable = {i for repeat in repeats for lines in disputed_lines(expected.text, repeat.text) for i in lines}
    return all(unstable.intersection(lines) for lines in disputed_lines(expected.text, actual.text))


def missed_warnings(expected, actual):
    """What R warns of and rstep does not, apart from what R says while it fails or trips over its own code."""
    noise = ("problem with term", "nans produced", "longer object length", "number of items", "no non missing")
    gists = set(map(replay.gist, expected.warnings)) - set(map(replay.gist, actual.warnings))
    return [] if "error" in expected.text else sorted(gists.difference(noise))


def compare(seeds):
    """Yield each problem with its verdict, and a report if it differs."""
    batch = [problems.problem(seed) for seed in seeds]
    recording = cases.run_in_r(problems.script(batch))
    doubtful = {}
    for problem in batch:
        expected = recording.cases[problem.name]
        try:
            actual = replay.run_in_python(problem.code, recording.data)
        except Exception:
            yield problem, "unexplained", traceback.format_exc(limit=-4)
            continue
        if not replay.text_differences(expected, actual) and not missed_warnings(expected, actual):
            yield problem, "equal", ""
        elif actual.corrects_r:
            yield problem, "listed R bug", ""
        else:
            doubtful[problem] = expected, actual
    if not doubtful:
        return
    repeats = [shaken(problem, repeat) for problem in doubtful for repeat in range(REPEATS)]
    again = cases.run_in_r(problems.script(repeats)).cases
    for problem, (expected, actual) in doubtful.items():
        own = [again[f"{problem.name}/{repeat}"] for repeat in range(REPEATS)]
        missed = [
            gist for gist in missed_warnings(expected, actual) if all(gist in map(replay.gist, r.warnings) for r in own)
        ]
        report = [*replay.text_differences(expected, actual)[:40], *(f"only R warns: {gist}" for gist in missed)]
        yield (
            problem,
            "rounding" if is_rounding(expected, actual, own) and not missed else "unexplained",
            "\n".join(report),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--show", default="unexplained", help="the verdict whose problems are printed")
    arguments = parser.parse_args()
    seeds, verdicts = range(arguments.first, arguments.first + arguments.count), Counter()
    for start in range(0, len(seeds), BATCH):
        for problem, verdict, report in compare(seeds[start : start + BATCH]):
            verdicts[verdict] += 1
            if verdict == arguments.show:
                print(f"## {problem.name}\n{problem.code}{report}\n", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    sys.exit(verdicts["unexplained"] > 0)


if __name__ == "__main__":
    main()
