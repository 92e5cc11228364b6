"""This module writes random programs from the grammars in `topics`. Every topic also has the rules of common.txt.

| In a grammar | Means |
|---|---|
| `@name = a ; b` | A rule with two choices. Indented lines give more, and a topic's rule replaces the common one |
| `v <- a ; b` | The first value of a variable, which a program sets only if it needs it |
| `@name` | One of the rule's choices. With a digit after it, the same each time within this choice |
| `a;b` between backticks | One of these |
| `?a` | An edge, such as NA or an index past the end. Most programs take few |
| `*3 a` | A choice that is three times as likely |

A program is `@opening`, its variables, and a few of `@statement`. Deep down, a rule gives its first choice.
"""

import random
import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "topics"
TOPICS = sorted(file.stem for file in FOLDER.glob("*.txt") if file.stem != "common")
DEEPEST, STATEMENTS = 5, 3
WEIGHTS_OF_EDGES = (0.02, 0.02, 0.15, 0.15, 1)


@cache
def grammar_of(topic):
    rules = {}
    for name in ("common", topic):
        for line in (FOLDER / f"{name}.txt").read_text().splitlines():
            if line.startswith("#") or not line:
                continue
            if not line.startswith(" "):
                head, line = re.fullmatch(r"(\S+) (?:=|<-)(.*)", line).groups()
                rules[head] = []
            rules[head] += filter(None, line.strip().split(" ; "))
    return rules


def names_in(code):
    """Return the variables that code may read. Strings, parts and the names of arguments do not count."""
    return set(re.findall(r"(?<![\w.$])[A-Za-z][\w.]*+(?! = )", re.sub(r'".*?"', "", code)))


class Writer:
    def __init__(self, topic, seed):
        self.rules, self.random = grammar_of(topic), random.Random(f"{topic} {seed}")
        self.weight_of_edges = self.random.choice(WEIGHTS_OF_EDGES)

    def program(self):
        lines = [self._expanded("@statement", 0) for _ in range(STATEMENTS)]
        for name in reversed(self.rules):
            if name in names_in("\n".join(lines)):
                lines.insert(0, f"{name} <- {self._expanded(self._one(self.rules[name]), 1)}")
        return "\n".join([self._expanded("@opening", 0), *lines]) + "\n"

    def _one(self, choices):
        parts = [re.fullmatch(r"(?:\*(\d+) )?(\?)?(.*)", choice).groups() for choice in choices]
        weights = [int(times or 1) * (self.weight_of_edges if is_edge else 1) for times, is_edge, _ in parts]
        return self.random.choices(parts, weights)[0][2]

    def _expanded(self, text, depth):
        kept = {}

        def choice(match):
            name, digit = match.groups()
            if not digit or match[0] not in kept:
                choices = self.rules[name]
                kept[match[0]] = self._expanded(self._one(choices if depth < DEEPEST else choices[:1]), depth + 1)
            return kept[match[0]]

        text = re.sub(r"`(.*?)`", lambda match: self._one(match[1].split(";")), text)
        return re.sub(r"(@[a-z_]+)(\d?)", choice, text)
