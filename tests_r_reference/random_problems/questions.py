"""A question is R code about one random frame. This module joins questions into a script of cases."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Question:
    name: str
    data: str  # One line of R that assigns the frame
    code: str

    @property
    def frame(self):
        return self.data.split()[0]


def questions_of(seed, data, codes):
    """Return a question about the data for each named piece of code."""
    return [Question(f"{seed}-{name}", data, f"{code}\n") for name, code in codes.items()]


def script(questions, packages=("splines", "MASS", "leaps", "bestglm")):
    """Return a script with a case for each question."""
    libraries = "".join(f"library({name})\n" for name in packages)
    preamble = libraries + "".join(dict.fromkeys(f"{question.data}\n" for question in questions))
    return preamble + "".join(f"\n## {question.name}\n{question.code}" for question in questions)


def shaken(question, repeat):
    """Return the same question about data that differ only by rounding and in the order of their rows."""
    shake = f"{question.frame} <- shake({question.frame}, {repeat})\n"
    return replace(question, name=f"{question.name}/{repeat}", code=shake + question.code)


def unshuffle(frame):
    """Return a line of R that restores the order of the rows.

    Shuffled rows would change every number that R prints by row, and so pass any difference off as rounding.
    """
    return f"{frame} <- {frame}[order(as.numeric(rownames({frame}))), ]  # py: pass\n"
