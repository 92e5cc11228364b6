"""This command writes random programs, runs them in R, and shows each whose port differs or stops."""

import argparse
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests_r_reference.programs.judging import EQUAL, outcome, shrunk
from tests_r_reference.programs.records import records_of, steps_of, store
from tests_r_reference.programs.writing import TOPICS, Writer


def arguments():
    parser = argparse.ArgumentParser("python -m tests_r_reference.programs", description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="the number of programs")
    parser.add_argument("--topic", choices=TOPICS, action="append", help="otherwise the topics take turns")
    parser.add_argument(
        "--cache",
        type=Path,
        default=os.environ.get("RSTEP_PROGRAMS_CACHE"),
        help="a folder that keeps R's records for later runs (default: $RSTEP_PROGRAMS_CACHE)",
    )
    parser.add_argument("--show", type=int, default=10, help="the most failures to show for a topic (default: 10)")
    parser.add_argument("--reasons", action="store_true", help="count why statements were left out")
    parser.add_argument("--store", action="store_true", help="make these programs the tests' sample")
    return parser.parse_args()


def judged(topic, records, options):
    """Print the failures and a line of counts, and return how many programs failed."""
    verdicts, reasons, statements, retyped, failed = Counter(), Counter(), 0, 0, []
    for seed, record in records.items():
        found = outcome(steps_of(record))
        verdicts[found.verdict] += 1
        statements += len(found.steps)
        retyped += found.has_other_type
        reasons.update(re.sub(r"it needs .*", "it needs what was left out", reason) for reason in found.reasons)
        if found.verdict != EQUAL:
            failed.append(seed)
            if len(failed) <= options.show:
                print(f"=== {seed} 1 --topic {topic}: {found.verdict}\n{shrunk(found)}")
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    print(f"{topic}: {counts}; {reasons.total()} of {statements} statements left out; ", end="")
    print(f"{retyped} with integers for doubles or the reverse" + (f"; seeds {failed}" if failed else ""), flush=True)
    if options.reasons:
        for reason, count in reasons.most_common():
            print(f"{count:6} {reason}")
    return len(failed)


def main():
    options, failed, sample = arguments(), 0, {}
    topics, seeds = options.topic or TOPICS, range(options.first, options.first + options.count)
    with tempfile.TemporaryDirectory() as folder:
        # Each topic has an R process of its own, as the packages of one would hide functions from the next.
        for turn, topic in enumerate(topics):
            if own := [seed for seed in seeds if seed % len(topics) == turn]:
                programs = [Writer(topic, seed).program() for seed in own]
                records = dict(zip(own, records_of(programs, options.cache or Path(folder)), strict=True))
                failed += judged(topic, records, options)
                sample |= {f"{topic}-{seed}": record for seed, record in records.items()}
    if options.store:
        store(sample)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
