"""The text of a file that may be compressed."""

import lzma
import re
import tarfile
import unicodedata
import zipfile
import zlib
from gzip import BadGzipFile
from typing import Any

from pandas.io.common import get_handle

from rstep.errors import DataError, DataWarning, RStepError, quoted, warn

_R_ENCODINGS = {"utf-8-bom": "utf-8", "ucs-2le": "utf-16-le", "ucs-2be": "utf-16-be", "ucs-2": "utf-16"}
_R_ENCODINGS |= dict.fromkeys(("", "unknown", "native.enc"), "utf-8")
_DAMAGE = (EOFError, BadGzipFile, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


def text_of_file(file: Any, encoding: str, keeps_bytes: bool = False) -> str:
    """Return a file's text with plain line breaks, one at the end, and each accent in one spelling.

    With `keeps_bytes`, bytes that are not valid in the encoding are escaped, and not refused.
    """
    name = "the file" if hasattr(file, "read") else quoted([file])
    wrong_encoding = f'{name} is not {encoding} text: pass its encoding, such as "cp1252" or "utf-16", or save as CSV'
    if not isinstance(encoding, str):
        raise RStepError(f"'encoding' must be a name such as \"latin1\", not {encoding!r}")
    try:
        errors = "surrogateescape" if keeps_bytes else "strict"
        codec = _R_ENCODINGS.get(encoding.lower(), encoding)
        with get_handle(file, "r", encoding=codec, errors=errors, compression="infer") as opened:
            content = opened.handle.read().removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise DataError(wrong_encoding) from None
    except _DAMAGE as error:
        raise _damaged(name, error) from None
    except (OSError, ValueError, TypeError, ImportError) as error:
        if str(error) == "Invalid data stream":  # bz2 has no error of its own.
            raise _damaged(name, error) from None
        raise DataError(f"cannot open {name}: {error}") from None
    if "\0" in content:
        raise DataError(wrong_encoding)
    if keeps_bytes and not content.isascii() and re.search("[\udc80-\udcff]", content):
        warn(f"{wrong_encoding}. As in readr, its other bytes are kept, as in \\xf1", DataWarning)
        content = re.sub("[\udc80-\udcff]", lambda byte: f"\\x{ord(byte[0]) - 0xDC00:x}", content)
    content = unicodedata.normalize("NFC", content.replace("\r\n", "\n").replace("\r", "\n"))
    return content if content.endswith("\n") else content + "\n"


def _damaged(name: str, error: Exception) -> DataError:
    return DataError(f"{name} is a damaged archive ({error}): copy or download it again")
