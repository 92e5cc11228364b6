"""The package readr, and the reading of a file as a tibble, which readxl and haven share."""

from dataclasses import replace
from typing import Any

from rstep.language.syntax import Argument, Call, Constant, Node
from rstep.matching import Signature
from rstep.port import analysis
from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.kinds import Kind, frame
from rstep.port.passes import infer
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.rows import as_tibble, marking_tibble
from rstep.port.passes.matching import matched
from rstep.port.passes.records import Effect, Package

package = Package("readr")
_CODES = {
    "col_character": "c", "col_double": "d", "col_integer": "i", "col_number": "n", "col_logical": "l",
    "col_factor": "f", "col_date": "D", "col_datetime": "T", "col_time": "t", "col_guess": "?", "col_skip": "_",
}  # fmt: skip
_IDLE = ("progress", "lazy", "num_threads", "show_col_types")  # These change no value.
_USUAL_MARKS = {".": ",", ",": "."}


def _code(node: Node | None) -> Any:
    match node:
        case Constant(str(code)) if len(code) == 1:
            return code
        case Call(name, () | (Argument(Constant("" | None), None | "format" | "levels"),)) if name in _CODES:
            return _CODES[name]
        case Call("col_factor", (Argument(given, None | "levels"),)):
            if (levels := analysis.constants_in(given)) and all(isinstance(level, str) for level in levels):
                return levels
    raise Untranslatable("rstep takes a column's type without options, or a factor with its levels as text")


def _types(node: Call) -> Any:
    """Return the value of `cols`, `cols_only` or `list` as rstep's readers take it."""
    names, codes = [argument.name for argument in node.arguments], [_code(one.value) for one in node.arguments]
    if codes and not any(names) and node.function != "cols_only":
        return codes
    if not all(names):
        raise Untranslatable("rstep takes the columns' types all by name, or all by position")
    return dict(zip(names, codes, strict=True)) | ({".default": "_"} if node.function == "cols_only" else {})


def _locale(node: Call) -> list[Argument]:
    """Return a `locale` as arguments of the reader.

    The mark that groups digits must be the one that goes with the decimal mark.
    """
    given = {one.name: one.value for one in node.arguments}
    decimal = getattr(given.get("decimal_mark"), "value", ".")
    usual = Argument(analysis.text(_USUAL_MARKS.get(decimal, "")), "grouping_mark")
    kept = [argument for argument in node.arguments if argument != usual]
    if odd := [one.name or "an unnamed argument" for one in kept if one.name not in ("encoding", "decimal_mark")]:
        raise Untranslatable(f"rstep's locale does not take {odd[0]}")
    return kept


def _plain_arguments(node: Call) -> list[Argument]:
    arguments = []
    for argument in node.arguments:
        match argument:
            case Argument(Call("locale") as locale, "locale"):
                arguments += _locale(locale)
            case Argument(Call("I", (text,)), None | "file"):
                arguments.append(text)
            case Argument(Call("cols", ()) | Constant(None, "NULL"), "col_types"):
                pass
            case Argument(value, "path"):
                arguments.append(Argument(value, "file"))
            case _ if argument.name not in _IDLE:
                arguments.append(argument)
    return arguments


def _known_value(call: Invocation, node: Node) -> Any:
    """Return an argument's value, or None unless the script spells it out."""
    if isinstance(node, Call) and node.function in ("cols", "cols_only", "list"):
        return _types(node)
    if isinstance(node, Call) and (texts := analysis.constants_in(node)) and all(isinstance(x, str) for x in texts):
        return texts
    value = call.value(node).kind.constant
    return int(value) if isinstance(value, float) and value.is_integer() else value


def read_as_tibble(call: Invocation) -> py.Expr:
    """Lower a reader whose result is a tibble. Any `col_select` becomes a `select` after the read."""
    node, context = call.node, call.context
    if choice := next((one for one in node.arguments if one.name == "col_select"), None):
        whole = replace(node, arguments=tuple(one for one in node.arguments if one is not choice))
        is_list = isinstance(choice.value, Call) and choice.value.function in ("c", "list")
        chosen = getattr(choice.value, "arguments", ()) if is_list else (Argument(choice.value),)
        return context.expression(Call("select", (Argument(whole), *chosen), "dplyr"), call.use)
    call = call.with_arguments(_plain_arguments(node))
    given = {m.parameter: _known_value(call, m.argument.value) for m in call.matches() if m.argument.value}
    file = given.pop("file", None)
    if isinstance(file, str) and "://" in file:
        raise Untranslatable("rstep reads no URL: download the file, and give its path")
    read = call.emit(
        lambda m: py.as_expr(given[m.parameter]) if isinstance(given.get(m.parameter), list | dict) else None
    )
    if isinstance(file, str) and "\n" not in file and None not in (*given, *given.values()):
        options = {str(name): value for name, value in given.items()}
        read = context.checked(read, file, context.peek(call.record.function, file, **options))
    return as_tibble(read)


def add_readers(home: Package, names: str, **traits: Any) -> None:
    for name in names.split():
        python = name.rpartition("=")[2]
        home.add(name, frame(), rule=read_as_tibble, as_value=marking_tibble(python), **traits)


add_readers(package, "read_csv=read_csv_readr")
add_readers(
    package,
    "read_tsv read_csv2=read_csv2_readr read_delim=read_delim_readr read_table=read_table_readr "
    "read_table2=read_table_readr",
    keywords_of="read_csv_readr",
)


def _with_plain_arguments(call: Invocation) -> py.Expr:
    return call.with_arguments(_plain_arguments(call.node)).emit()


package.add("parse_number", Kind("vector", "double", unnamed=True), rule=_with_plain_arguments)
_WRITER: dict[str, Any] = {"is_visible": False, "effects": Effect.WRITES, "rule": _with_plain_arguments}
package.add("write_delim", lambda kinds, _: infer.first(kinds), **_WRITER)
package.add(
    "write_csv=write_csv_readr write_tsv", lambda kinds, _: infer.first(kinds), keywords_of="write_delim", **_WRITER
)


@package.rewrite("read_rds")
def _read_rds(node: Call) -> Node | None:
    return Call("readRDS", tuple(_plain_arguments(node)), "base")


@package.rewrite("write_rds", is_visible=False, effects=Effect.WRITES)
def _write_rds(node: Call) -> Node | None:
    signature = Signature(("x", "file", "compress"), required=("x", "file"))
    given = {match.parameter: match.argument.value for match in matched("write_rds", signature, _plain_arguments(node))}
    return Call("saveRDS", (Argument(given["x"]), Argument(given["file"])), "base")
