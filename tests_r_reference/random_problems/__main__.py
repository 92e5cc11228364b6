"""This command makes a problem from each seed, asks it of live R and of rstep, and counts the verdicts."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tests_r_reference.random_problems import (
    averaging,
    categorical,
    cox,
    cox_checks,
    cox_lasso,
    glmer,
    judging,
    lmer,
    lmer_selections,
    regression,
    survival_curves,
)
from tests_r_reference.random_problems.judging import VERDICTS


@dataclass(frozen=True)
class Topic:
    """A topic writes the questions for a seed, and may add to the usual judgment of their answers."""

    problem: Callable
    known_kind: Callable | None = None
    missed_warnings: Callable = judging.missed_warnings
    refined: Callable = lambda verdict, details: verdict
    repeats: int = judging.REPEATS
    batch: int = judging.BATCH


TOPICS = {
    "regression": Topic(regression.problem),
    **{
        function: Topic(partial(categorical.problem, function), refined=categorical.refined)
        for function in ("aov", "polr", "multinom")
    },
    "averaging": Topic(averaging.problem, averaging.known_kind, averaging.missed_warnings, repeats=6, batch=50),
    "cox": Topic(cox.problem, cox.known_kind, cox.missed_warnings),
    "cox_checks": Topic(cox_checks.problem, cox_checks.known_kind, cox.missed_warnings),
    "cox_lasso": Topic(cox_lasso.problem, cox_lasso.known_kind, cox_lasso.missed_warnings),
    "survival_curves": Topic(survival_curves.problem, survival_curves.known_kind),
    "lmer": Topic(lmer.problem, lmer.known_kind, lmer.missed_warnings, repeats=4),
}
# These compare numbers and not text, so they have verdicts of their own.
OWN_REPORTS = {"glmer": glmer.report, "lmer_selections": lmer_selections.report}


def report(topic, seeds, shown, repeats):
    """Print the questions that have a verdict in `shown`, and the counts. Return whether any is unexplained."""
    worst, by_question = {}, Counter()
    for start in range(0, len(seeds), topic.batch):
        questions = [question for seed in seeds[start : start + topic.batch] for question in topic.problem(seed)]
        for question, verdict, details in judging.compare(questions, repeats, topic.missed_warnings, topic.known_kind):
            verdict = topic.refined(verdict, details)
            by_question[verdict] += 1
            worst[question.data] = max(worst.get(question.data, verdict), verdict, key=VERDICTS.index)
            if verdict in shown:
                print(f"## {question.name}: {verdict}\n{question.code}{details}\n", flush=True)
    for unit, counts in (("problems", Counter(worst.values())), ("questions", by_question)):
        print(f"{counts.total()} {unit}:", ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS))
    return by_question["unexplained"] > 0


def main():
    parser = argparse.ArgumentParser("python -m tests_r_reference.random_problems", description=__doc__)
    parser.add_argument("topic", choices=[*TOPICS, *OWN_REPORTS])
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="the number of problems")
    parser.add_argument("--show", choices=VERDICTS, nargs="+", help="which questions to print (default: unexplained)")
    parser.add_argument("--repeats", type=int, help="how often R answers again on shaken data, for each difference")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.count)
    if arguments.topic in OWN_REPORTS:
        if arguments.show or arguments.repeats is not None:
            parser.error(f"{arguments.topic} takes neither --show nor --repeats")
        return OWN_REPORTS[arguments.topic](seeds)
    topic = TOPICS[arguments.topic]
    repeats = topic.repeats if arguments.repeats is None else arguments.repeats
    return report(topic, seeds, arguments.show or ["unexplained"], repeats)


if __name__ == "__main__":
    sys.exit(main())
