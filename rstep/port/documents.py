"""The R code of a script, or of an R Markdown or Quarto document."""

import re
from dataclasses import dataclass

_OPENING = re.compile(r"\s*(`{3,})\s*\{[rR]\b(.*)\}\s*")
_NOT_RUN = re.compile(r"\b(eval|purl)\s*(=\s*(FALSE|F)\b|:\s*false\b)")


@dataclass(frozen=True)
class Document:
    code: str  # With a blank for each line that is not code, so that lines keep their numbers
    prose: dict[int, str]  # By its first line


def document_of(source: str, is_markdown: bool) -> Document:
    return _of_markdown(source.split("\n")) if is_markdown else Document(source, {})


def _of_markdown(lines: list[str]) -> Document:
    code, prose = [""] * len(lines), {}
    start = place = 0
    while place < len(lines):
        if opening := _OPENING.fullmatch(lines[place]):
            end = next((i for i in range(place + 1, len(lines)) if lines[i].strip().startswith(opening[1])), len(lines))
            options = [opening[2], *(line for line in lines[place + 1 : end] if line.lstrip().startswith("#|"))]
            if not any(map(_NOT_RUN.search, options)):
                prose[start + 1] = "\n".join(lines[start:place]).strip()
                code[place + 1 : end] = ["" if line in options[1:] else line for line in lines[place + 1 : end]]
                start = end + 1
            place = end
        place += 1
    prose[start + 1] = "\n".join(lines[start:]).strip()
    return Document("\n".join(code), {line: text for line, text in prose.items() if text})
