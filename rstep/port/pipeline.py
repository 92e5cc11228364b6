"""The passes, in order: follow `source`, desugar, mark doubles, outline, lower with idioms, and print."""

from dataclasses import replace
from pathlib import Path

from rstep.errors import RStepError
from rstep.language.script_syntax import Braces, Unsupported
from rstep.language.syntax import Node
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.data_sets import DataSets, Trust
from rstep.port.modules import Modules
from rstep.port.packages import known_packages
from rstep.port.passes import doubles
from rstep.port.passes.desugar import desugared
from rstep.port.passes.embracing import with_column_names
from rstep.port.passes.handlers import Handlers
from rstep.port.passes.lower.parameters import Parameters
from rstep.port.passes.lower.script import Lowered, ScriptLowering
from rstep.port.passes.lower.statements import Value
from rstep.port.passes.outline import Outline
from rstep.port.passes.resolve import SearchPath
from rstep.port.python.printer import Printer
from rstep.port.python.program import Port, Ported, PortedFile
from rstep.port.sourcing import Sourcing, Whole

MOST_STATEMENTS = 5000
_MOST_REREADINGS = 2
_FIGURES = {
    py.Imported("rstep.ggplot2", "ggplot"),
    py.Imported("rstep", "plot"),
    *(py.Imported("graphics", name) for name in ("next_panel", "plot", "pairs", "corrplot")),
}
_FINISHING = ("points", "boxplot", "barplot", "dev_off")


def translate(script: Braces, folder: Path, is_notebook: bool = False, encoding: str = "utf-8", name: str = "") -> Port:
    """Return the port of a script, whose relative paths start at `folder`. No module will have the port's `name`."""
    if len(script.statements) > MOST_STATEMENTS:
        raise RStepError(f"the script has more than {MOST_STATEMENTS:,} statements: split it")
    whole = Sourcing(folder, encoding, MOST_STATEMENTS).followed(script)
    plain = _prepared(replace(script, statements=tuple(whole.statements)))
    packages = known_packages()
    outline = Outline(plain)
    names, others = outline.possible_data()
    data_sets = DataSets(folder, names, others.union(SearchPath(packages).with_attached(outline.packages)))

    def lower(parameters: Parameters) -> tuple[ScriptLowering, list[Lowered]]:
        lowering = ScriptLowering(outline, packages, data_sets, parameters, is_notebook)
        return lowering, _lowered(lowering, plain, whole)

    def plainest(trust: Trust) -> tuple[ScriptLowering, list[Lowered]]:
        data_sets.trust = trust
        lowering, lowered = lower(Parameters())
        for _ in range(_MOST_REREADINGS):  # What the calls pass lets the functions be plainer.
            if (known := lowering.parameters.for_next_reading(outline.usage.blanks)) is None:
                break
            again, plainer = lower(known)
            pairs = zip(lowered, plainer, strict=True)
            lost = [new for old, new in pairs if new.status == "left out" and old.status != "left out"]
            if any(new.would_stop for new in lost):
                return again, plainer
            if lost:
                break
            lowering, lowered = again, plainer
        return lowering, lowered

    best = plainest(max(Trust))
    if data_sets.has_checks:  # The port checks no more of its files than it takes to be this plain.
        lesser = (plainest(trust) for trust in Trust if trust < max(Trust))
        best = next((other for other in lesser if other[1] == best[1]), best)
    modules = Modules(whole, outline.nodes, best[1], best[0].names)
    # A notebook's cell may be run again, and an import would then do nothing.
    return _printed(script, best[0], modules.of_script(None if is_notebook else {name.lower()}), modules)


def _lowered(lowering: ScriptLowering, script: Braces, whole: Whole) -> list[Lowered]:
    found: list[Lowered] = []
    sourced_until = skipped_until = 0
    for place, statement in enumerate(script.statements):
        if place < skipped_until:
            found.append(Lowered("left out", []))
            continue
        is_sourced = place < sourced_until
        if is_sourced:  # Another script may call its functions in other ways.
            lowering.parameters.unseen_calls |= analysis.assigned(statement.node)
        value = Value.DROPPED if is_sourced else Value.PRINTED
        found.append(lowering.top_level(place, statement, whole.lines[place], value))
        if file := whole.files.get(place):
            sourced_until = max(sourced_until, file.stop)
            skipped_until = file.stop if found[-1].status == "left out" else 0
    return found


def _prepared(script: Braces) -> Braces:
    """Return the script after the passes that turn R into plainer R."""
    growing, handlers = doubles.growing(script), Handlers(script)
    nodes = with_column_names([_rewritten(statement.node, growing, handlers) for statement in script.statements])
    pairs = zip(script.statements, nodes, strict=True)
    return replace(script, statements=tuple(replace(statement, node=node) for statement, node in pairs))


def _rewritten(node: Node, growing: set[str], handlers: Handlers) -> Node:
    try:
        return doubles.with_floats(handlers.in_place(desugared(node)), growing)
    except RecursionError:
        return Unsupported("it is too deeply nested", (node,))


def _losses(block: list[py.Stmt]) -> tuple[str, ...]:
    found = (part for own in block for part in reversed(list(own.walk())) if isinstance(part, py.Loss))
    return tuple(dict.fromkeys(loss.text for loss in found))


def _adds(block: list[py.Stmt]) -> bool | None:
    """Return whether the statements only add to the figure in hand, or None if they do not draw."""
    used = {part for own in block for part in own.walk() if isinstance(part, py.Imported)}
    if used & _FIGURES:
        return False
    return any(one.module == "plt" or (one.module == "graphics" and one.name in _FINISHING) for one in used) or None


def _printed(script: Braces, lowering: ScriptLowering, lowered: list[Lowered], modules: Modules) -> Port:
    names, data_sets = lowering.names, lowering.data_sets
    printer = Printer(names)
    blocks = [*(one.block for one in lowered), *(module.block for module in modules.made)]
    leaves = {p for block in blocks for own in block for p in own.walk() if isinstance(p, py.Imported | py.Literal)}
    closing: list[py.Stmt] = [*map(py.Comment, script.comments)]
    if lowering.open_files:  # R finishes them as it ends.
        closing += [py.Comment(""), py.Evaluate(py.call(py.Imported("graphics", "graphics_off")))]
    if not lowering.is_notebook and leaves & _FIGURES:
        closing += [py.Comment(""), py.Evaluate(py.call(py.Imported("plt", "show")))]
    ported = [
        Ported(statement, one.status, printer.lines(one.block), one.reason, _losses(one.block), _adds(one.block))
        for statement, one in zip(script.statements, lowered, strict=True)
    ]
    last_lines = printer.lines(closing)
    written = [PortedFile(one.name, one.source, printer.lines(one.block)) for one in modules.made]
    files = {
        data.file: data for data in data_sets.found.values() if data and data.file and py.Literal(data.file) in leaves
    }
    absent, lacking = list(data_sets.absent), list(lowering.folders.lacking)
    return Port(
        ported,
        names.imports(),
        last_lines,
        list(files.values()),
        absent,
        names.in_python,
        lacking,
        written,
        modules.omissions,
    )
