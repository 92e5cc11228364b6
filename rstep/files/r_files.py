"""R's `readRDS` and `load`. The rdata library parses the file, and `r_objects` makes Python's data of it."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rstep.errors import DataError, DataWarning, RStepError, quoted, warn
from rstep.files.r_objects import NotData, Reader, tagged

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_DECOMPRESSORS: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b": gzip.decompress,
    b"BZh": bz2.decompress,
    b"\xfd7zXZ": lzma.decompress,
    b"\x28\xb5\x2f\xfd": zstd.decompress,
}
_HEADER = re.compile(rb"(?P<workspace>RD[ABX][23]\r?\n)?(?P<form>A(?=\r?\n[23]\r?\n)|[BX](?=\n[\0\2\3]))\r?\n")
_RECURSION_LIMIT = threading.RLock()


@contextmanager
def _any_depth() -> Iterator[None]:
    """Lift the limit on recursion, as rdata recurses for each object of a workspace and each term of a formula.

    That is safe, since Python's own calls need no C stack.
    """
    with _RECURSION_LIMIT:
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual, 10_000_000))
        try:
            yield
        finally:
            sys.setrecursionlimit(usual)


def read_rds(file: Any, *, encoding: str | None = None) -> Any:
    r"""Read the data in a file that R's `saveRDS` wrote, as R's `readRDS` does.

    Args:
        file: A path or a binary file object.
        encoding: The encoding of text that the file does not mark, as in files from R before 3.6. The default is the
            file's own, or else UTF-8. Once it is given, a byte that is not valid in its string is kept as R prints it,
            as in `Caf\xe9`.

    Returns:
        A data frame or tibble becomes a DataFrame, with its row names, and with its factors' levels, order and
            contrasts. A list becomes a dict or list. A vector or matrix becomes an array, or a Series or DataFrame if
            it has names.

    Examples:
        >>> import io
        >>> read_rds(io.BytesIO(b"A\n2\n262144\n131840\n14\n2\n1.5\n4\n"))
        array([1.5, 4. ])
    """
    content, reader = _parsed(file, encoding, workspace=False)
    try:
        with _any_depth():
            return reader.value(content)
    except NotData as error:
        raise DataError(f"the file holds {error}, but rstep reads only data: save the data frame itself") from None


def load(file: Any, *, encoding: str | None = None) -> dict[str, Any]:
    r"""Read the data in a file that R's `save` wrote, as R's `load` does.

    Unlike R's `load`, this assigns no variables. Functions and fitted models are left out, with a warning.

    Args:
        file: A path or a binary file object.
        encoding: As in `read_rds`.

    Returns:
        A dict of the objects by name. Each is converted as in `read_rds`.

    Examples:
        >>> import io
        >>> load(io.BytesIO(b"RDA2\nA\n2\n262144\n131840\n1026\n1\n262153\n1\nx\n14\n2\n1.5\n4\n254\n"))
        {'x': array([1.5, 4. ])}
    """
    content, reader = _parsed(file, encoding, workspace=True)
    found, others = {}, []
    for symbol, item in tagged(content):
        name = reader.string(symbol)
        try:
            with _any_depth():
                found[name] = reader.value(item)
        except NotData:
            others.append(name)
    if others:
        warn(f"left out {quoted(others)}: rstep reads data, not R's functions or fitted models", DataWarning)
    return found


def classes_in(file: Any) -> dict[str, list[str]]:
    """Return the class attribute of each object in a file that R's `save` wrote."""
    content, reader = _parsed(file, None, workspace=True)
    return {reader.string(symbol): reader.classes(item) for symbol, item in tagged(content)}


def _parsed(file: Any, encoding: str | None, workspace: bool) -> tuple[Any, Reader]:
    from rstep.files.r_parser import parse  # rdata loads xarray, which is slow.

    if encoding is not None:
        try:
            "a".encode(encoding)
        except (LookupError, TypeError):
            raise RStepError(f'unknown encoding {encoding!r}: give one such as "cp1252" or "utf-8"') from None
    content = _bytes(file)
    subject = quoted([os.fspath(file)]) if isinstance(file, str | os.PathLike) else "the file"
    with _as_damage(subject):
        content = next((full(content) for start, full in _DECOMPRESSORS.items() if content.startswith(start)), content)
    if re.match(rb"RD[ABX]1\r?\n", content):
        raise DataError(f"{subject} has the format of R before 1.4: load it in R, and save it again")
    if not (header := _HEADER.match(content)):
        raise DataError(f"unknown input format: {subject} is not from R's saveRDS() or save(). For text, use read_csv")
    if header["workspace"] and not workspace:
        raise DataError(f"{subject} was written by save(), not by saveRDS(): read it with load")
    if workspace and not header["workspace"]:
        raise DataError(f"{subject} was written by saveRDS(), not by save(): read it with read_rds")
    content = content[header.end() :]
    with _as_damage(subject), _any_depth():
        parsed = parse(header["form"], content)
    errors = "backslashreplace" if encoding else "strict"
    return parsed.object, Reader(encoding or parsed.extra.encoding or "utf-8", errors)


def _bytes(file: Any) -> bytes:
    is_path = isinstance(file, str | os.PathLike)
    if not is_path and (isinstance(file, io.TextIOBase) or not hasattr(file, "read")):
        raise RStepError(f"'file' must be a path or a file opened with \"rb\", not a {type(file).__name__}")
    try:
        return Path(file).expanduser().read_bytes() if is_path else file.read()
    except OSError as error:
        raise DataError(f"cannot open file: {error}") from None


@contextmanager
def _as_damage(subject: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # The parser has no error of its own, and a damaged file can raise any.
        cause = f"{type(error).__name__}: {str(error)[:80]}"
        raise DataError(f"{subject} is damaged ({cause}): copy it again, or save it again in R") from None
