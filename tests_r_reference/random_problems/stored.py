"""This module stores the random problems that the tests replay without R.

A question is kept if R prints the same when the data are shaken, and rstep does not say that it corrects R there.
"""

import json
import lzma
from dataclasses import asdict

from tests_r_reference.harness import cases, replay
from tests_r_reference.random_problems import judging, regression
from tests_r_reference.random_problems.questions import script, shaken

PATH = cases.ROOT / "outputs" / "random_problems.json.xz"
SEEDS = [*range(300), 1101743]  # In the last, a diverged fit and its neighbours have equal deviances.
_REPEATS = 4


def load():
    """Return each problem's data, and the code of each question with what R printed."""
    return json.loads(lzma.decompress(PATH.read_bytes()))["problems"]


def _is_steady(question, printed):
    own = printed[question.name]
    others = [printed[shaken(question, repeat).name] for repeat in range(_REPEATS)]
    return not any(replay.text_differences(own, other) or set(own.warnings) != set(other.warnings) for other in others)


def main():
    stored = {}
    for start in range(0, len(SEEDS), judging.BATCH):
        questions = [question for seed in SEEDS[start : start + judging.BATCH] for question in regression.problem(seed)]
        repeats = [shaken(question, repeat) for question in questions for repeat in range(_REPEATS)]
        recording = cases.run_in_r(script([*questions, *repeats]))
        for question in questions:
            expected, frame = recording.cases[question.name], question.frame
            actual = replay.run_in_python(question.code, recording.data)
            has_q = any(line.startswith("BICq equiv") for line in expected.text)
            if _is_steady(question, recording.cases) and not (has_q or judging.is_listed(question, expected, actual)):
                problem = stored.setdefault(frame, {"data": {frame: recording.data[frame]}, "questions": []})
                problem["questions"].append([question.code, asdict(expected)])
    PATH.write_bytes(lzma.compress(json.dumps({"versions": recording.versions, "problems": stored}).encode()))
    print(f"{len(stored)} problems, {sum(len(problem['questions']) for problem in stored.values())} questions")


if __name__ == "__main__":
    main()
