"""R's strings: bytes, each with a mark of its encoding or none."""

from typing import NamedTuple

from rstep.errors import DataError

ASCII, _UTF8, _LATIN1 = 1 << 18, 1 << 15, 1 << 14  # Among a string's flags
_MARKED = {ASCII: "ascii", _UTF8: "utf-8", _LATIN1: "cp1252"}  # R reads Latin-1 as Windows does, with € in it.


class Strings(NamedTuple):
    flags: list[int]
    contents: list[bytes | None]  # None is NA.

    def decoded(self, unmarked: str, errors: str) -> list[str | None]:
        names = {flag: _MARKED.get(flag & (ASCII | _UTF8 | _LATIN1), unmarked) for flag in set(self.flags)}
        try:
            return [
                None if content is None else content.decode(names[flag], errors)
                for flag, content in zip(self.flags, self.contents, strict=True)
            ]
        except UnicodeDecodeError as error:
            problem = f"{error.object[:40]!r} is not valid in its encoding"
        except LookupError:
            problem = f"the file's text is in {unmarked!r}, which Python does not know"
        raise DataError(f'{problem}: pass encoding=, such as "cp1252"')
