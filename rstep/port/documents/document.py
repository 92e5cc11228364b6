"""The statements of a script or a document, in the order in which R or knitr runs them."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rstep.errors import RStepError
from rstep.language.script_parser import parse_script
from rstep.language.script_syntax import Application, Assignment, Braces, Statement, Unsupported
from rstep.language.syntax import Argument, Call, Constant, Index, Name, Node, walk
from rstep.port import analysis
from rstep.port.documents.constants import Constants
from rstep.port.documents.markdown import Chunk, Prose, as_r, header_of, parts_of
from rstep.port.packages import random_functions
from rstep.verification.running.r_script import DOCUMENTS, source_of

MOST_CHARACTERS = 500_000
_DEEPEST = 20  # Of children and chunks that use others
_REFERENCE = re.compile(r"\s*<<(.+)>>\s*")
_ENGINES_OF_R = (Constant("R", "character"), Constant("r", "character"))


@dataclass
class Document:
    statements: list[Statement] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)  # For each statement, its whole lines, by which R reports it
    prose: dict[int, str] = field(default_factory=dict)  # By its first line
    comments: tuple[str, ...] = ()  # After the last statement

    @property
    def script(self) -> Braces:
        return Braces(tuple(self.statements), self.comments)


def document_of(source: str, path: Path = Path("script.R"), encoding: str = "utf-8") -> Document:
    """Return the statements that a source runs. `path` says whether it is a document, and where its children are."""
    if len(source) > MOST_CHARACTERS:
        raise RStepError(
            f"the script has more than {MOST_CHARACTERS:,} characters: split it, or put its data in a file"
        )
    if path.suffix.lower() in DOCUMENTS:
        return _Knitter(encoding).knitted(source, path)
    script = parse_script(source)
    return Document(list(script.statements), _whole_lines(script, source), {}, script.comments)


def _whole_lines(script: Braces, source: str) -> list[str]:
    lines = source.split("\n")
    return ["\n".join(lines[one.first_line - 1 : one.last_line]) for one in script.statements]


class _Knitter:
    def __init__(self, encoding: str) -> None:
        self.encoding = encoding
        self.document = Document()
        self.constants = Constants()
        self.defaults: dict[str, Node] = {"eval": analysis.TRUE, "error": analysis.FALSE}
        self.labelled: dict[str, list[str]] = {}
        self.unlabelled = 0  # So far

    def knitted(self, source: str, path: Path) -> Document:
        header = header_of(source)
        for options in (_section(header, "execute"), _section(_section(header, "knitr"), "opts_chunk")):
            self.defaults |= {name: as_r(value) for name, value in options.items()}
        if params := _section(header, "params"):
            values = {name: x.get("value") if isinstance(x, dict) else x for name, x in params.items()}
            self._add(Statement(Assignment(Name("params"), as_r(values)), "params", 1, 1), "params")
        self._text(source, path, None, 0)
        return self.document

    def _text(self, source: str, path: Path, host_line: int | None, depth: int) -> None:
        """Add the chunks and prose of a text.

        All that a child holds counts as standing at `host_line`, the chunk that brings it in.
        """
        parts = list(parts_of(source))
        self.labelled |= {x.label: x.code for x in parts if isinstance(x, Chunk) and x.label and any(x.code)}
        for part in parts:
            if isinstance(part, Prose):
                self._prose(part.first_line, part.text, host_line)
                for line, code in part.inline_code():
                    self._inline(code, host_line or line)
            else:
                self._chunk(part, path, host_line, depth)

    def _prose(self, line: int, text: str, host_line: int | None) -> None:
        if text.strip() and host_line is None:
            self.document.prose[line] = text.strip()

    def _chunk(self, chunk: Chunk, path: Path, host_line: int | None, depth: int) -> None:
        options, line = self.defaults | chunk.options, host_line or chunk.first_line
        if not chunk.label:
            self.unlabelled += 1
        label = chunk.label or f"unnamed-chunk-{self.unlabelled}"
        runs = self.constants.truth_of(options["eval"])
        if runs is False or options.get("engine", Constant("R", "character")) not in _ENGINES_OF_R:
            return self._prose(chunk.first_line, chunk.text, host_line)
        doubt = None if runs else "whether knitr runs this chunk is not known until R runs"
        if "child" in options and (children := self.constants.words_of(options["child"])) != []:
            return self._children(children if runs and depth < _DEEPEST else None, chunk, path, line, depth)
        if (lines := self._code_of(chunk, options)) is None:
            return self._refuse("the chunk's code comes from elsewhere", chunk, line)
        is_own = host_line is None and lines == chunk.code
        source = "\n" * (line - 1) + "\n".join(lines)
        try:
            script = parse_script(source)
        except RStepError:
            if runs:
                raise
            return self._refuse(str(doubt), chunk, line)
        for statement, code in zip(script.statements, _whole_lines(script, source), strict=True):
            node = Unsupported(doubt, (statement.node,)) if doubt else statement.node
            may_fail = self.constants.truth_of(options["error"]) is not False
            place: dict[str, Any] = {} if is_own else {"first_line": line, "last_line": line}
            place |= {"chunk": line, "chunk_label": label}
            comments = statement.comments[line - 1 :] if statement is script.statements[0] else statement.comments
            self._add(replace(statement, node=node, may_fail=may_fail, comments=comments, **place), code)
        self._prose(chunk.first_line + len(chunk.code), "\n".join(script.comments), host_line)

    def _children(self, names: list[str] | None, chunk: Chunk, path: Path, line: int, depth: int) -> None:
        children = [path.parent / name for name in names or ()]
        if names is None or not all(child.is_file() for child in children):
            return self._refuse("rstep cannot tell which document this chunk brings in", chunk, line)
        for child in children:
            self._text(source_of(child, self.encoding), child, line, depth + 1)

    def _code_of(self, chunk: Chunk, options: dict[str, Node]) -> list[str] | None:
        """Return the chunk's code, which may be that of other chunks. Return None if it is not known."""
        if "code" in options or "file" in options:
            return None
        labels = self.constants.words_of(options["ref.label"]) if "ref.label" in options else []
        if labels is None:
            return None
        if not labels and not any(chunk.code) and chunk.label in self.labelled:
            labels = [chunk.label]
        lines = [f"<<{label}>>" for label in labels] or chunk.code
        for _ in range(_DEEPEST):
            references = [_REFERENCE.fullmatch(line) for line in lines]
            if not any(references):
                return lines
            if len(lines) > MOST_CHARACTERS or any(found and found[1] not in self.labelled for found in references):
                return None
            pairs = zip(lines, references, strict=True)
            lines = [new for line, found in pairs for new in (self.labelled[found[1]] if found else [line])]
        return None

    def _refuse(self, reason: str, chunk: Chunk, line: int) -> None:
        """Add a statement that stands for unknown code, which may have set any variable."""
        self._add(Statement(Unsupported(reason, (Call("eval", ()),)), chunk.text, line, line), chunk.text)

    def _inline(self, code: str, line: int) -> None:
        """Add inline code if it has an effect. Any other only shows a value, and stays in the prose."""
        try:
            statements = parse_script(code).statements
        except RStepError:
            return  # It is prose that only looks like code, or else knitr would have stopped.
        for statement in statements:
            node = statement.node
            draws = not random_functions().isdisjoint(analysis.called(node))
            if draws or analysis.assigned(node) or analysis.assigned_globally(node):
                node = node if isinstance(node, Assignment) else Call("invisible", (Argument(node),))
                self._add(replace(statement, node=node, first_line=line, last_line=line), f"inline {code}")

    def _add(self, statement: Statement, code: str) -> None:
        self.document.statements.append(statement)
        self.document.codes.append(code)
        self.constants.note(statement.node)
        for part in walk(statement.node):
            if sets_chunk_options(part):
                assert isinstance(part, Application)
                for option in part.arguments:
                    value = option.value and part is statement.node and self.constants.value_of(option.value)
                    self.defaults[option.name or "eval"] = value if value and option.name else Name("")


def sets_chunk_options(node: Node) -> bool:
    match node:
        case Application(Index(target, "$", (Argument(Constant("set")),))):
            return getattr(target, "name", None) == "opts_chunk"
    return False


def _section(mapping: dict[str, Any], name: str) -> dict[str, Any]:
    section = mapping.get(name)
    return section if isinstance(section, dict) else {}
