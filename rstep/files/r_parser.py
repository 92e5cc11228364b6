"""rdata's parsers, extended to all that R writes, and to read text columns without an object for each cell."""

import io
import struct
from abc import abstractmethod
from typing import Any

import numpy as np
from rdata.missing import R_INT_NA
from rdata.parser import RData, RObject, RObjectType
from rdata.parser._ascii import ParserASCII
from rdata.parser._binary import ParserBinary
from rdata.parser._parser import Parser, get_altrep_name, parse_r_object_info
from rdata.parser._xdr import ParserXDR

from rstep.files.r_compact import EXPANDERS
from rstep.files.r_objects import Strings
from rstep.number_format import NA

# Environments that rdata does not know, each with a known one that is laid out alike. None of them is data.
_ALIKE = {
    247: RObjectType.NAMESPACE.value,  # One kept outside the file
    248: RObjectType.NAMESPACE.value,  # An attached package
    250: RObjectType.GLOBALENV.value,  # The base namespace
    252: RObjectType.GLOBALENV.value,  # The value of a promise that has none yet
}
_CELLS_WITH_ATTRIBUTES = {RObjectType.ATTRLANG.value, RObjectType.ATTRLIST.value}
_CELLS = {RObjectType.LANG.value, RObjectType.LIST.value, RObjectType.BCREPDEF.value, *_CELLS_WITH_ATTRIBUTES}


class _Complete(Parser):
    """rdata's parser, with the kinds of object and the long vectors that it lacks."""

    _unread: int | None = None

    def parse_int(self) -> int:
        unread, self._unread = self._unread, None
        return self._integer() if unread is None else unread

    def _length(self) -> int:
        length = self.parse_int()
        return (self.parse_int() << 32) + self.parse_int() % 2**32 if length == -1 else length

    def _parse_array(self, dtype: Any) -> np.ndarray:
        return self._parse_array_values(dtype, self._length())

    @abstractmethod
    def _integer(self) -> int: ...

    @abstractmethod
    def _strings(self, count: int) -> Strings: ...

    def parse_R_object(self, reference_list: Any = None, bytecode_rep_list: Any = None, info_int: Any = None) -> Any:
        references = [] if reference_list is None else reference_list
        flags = self.parse_int()
        info = parse_r_object_info(flags := _ALIKE.get(flags, flags))
        node = RObject(info, None, None)
        if info.type is RObjectType.STR:
            node.value = self._strings(self._length())
        elif info.type is RObjectType.RAW:
            node.value = self._parse_array(np.uint8)
        elif info.type is RObjectType.WEAKREF:
            references.append(node)
        elif info.type is RObjectType.REF:  # A number too large for the flags follows them.
            node.referenced_object = references[(info.reference or self.parse_int()) - 1]
        else:
            self._unread = flags
            return super().parse_R_object(references)
        if info.attributes:
            node.attributes = self.parse_R_object(references)
        return node

    def expand_altrep_to_object(self, info: RObject, state: RObject) -> tuple[Any, Any]:
        if (name := get_altrep_name(info)) in self.altrep_constructor_dict:
            return super().expand_altrep_to_object(info, state)
        return parse_r_object_info(RObjectType.ALTREP.value), name  # Only its own package can expand it.

    def _parse_bytecode(self, reference_list: Any, bytecode_rep_list: Any = None) -> Any:
        """Pass over byte code. rdata loses its place in calls that have attributes or hold compiled functions."""
        self.parse_int()
        self._skip_code(reference_list)

    def _skip_code(self, references: list[RObject]) -> None:
        self.parse_R_object(references)
        for _ in range(self.parse_int()):
            self._skip_constant(references)

    def _skip_constant(self, references: list[RObject]) -> None:
        while (kind := self.parse_int()) in _CELLS:
            if kind == RObjectType.BCREPDEF.value:
                _, kind = self.parse_int(), self.parse_int()
            if kind in _CELLS_WITH_ATTRIBUTES:
                self.parse_R_object(references)
            self.parse_R_object(references)  # The tag
            self._skip_constant(references)
        if kind == RObjectType.BCODE.value:
            self._skip_code(references)
        elif kind == RObjectType.BCREPREF.value:
            self.parse_int()
        else:
            self.parse_R_object(references)


class _Whole(io.BytesIO):
    """A stream that raises if it ends too soon. rdata would take a vector that is cut short for a shorter one."""

    def read(self, size: Any = -1) -> bytes:
        if len(found := super().read(size)) != size:
            raise EOFError("it ends too soon")
        return found


class _Packed(_Complete):
    byteorder: Any = ">"
    file: io.BytesIO

    def __init__(self, data: Any, **options: Any) -> None:
        super().__init__(data, **options)  # type: ignore[call-arg]
        self.data, self.file = data, _Whole(data)

    def _integer(self) -> int:
        return struct.unpack(self.byteorder + "i", self.file.read(4))[0]

    def _strings(self, count: int) -> Strings:
        header, data, place = struct.Struct(self.byteorder + "ii").unpack_from, self.data, self.file.tell()
        flags, contents = strings = Strings([], [])
        for _ in range(count):
            flag, length = header(data, place)
            place += 8
            flags.append(flag)
            contents.append(None if length < 0 else data[place : (place := place + length)])
        self.file.read(place - self.file.tell())
        return strings


class _Portable(_Packed, ParserXDR):
    pass


class _Native(_Packed, ParserBinary):
    pass


class _Ascii(_Complete, ParserASCII):
    def _readline(self) -> str:
        if not (line := self.file.readline()).endswith("\n"):
            raise EOFError("it ends too soon")
        return line[:-1]

    def _integer(self) -> int:
        return int(R_INT_NA if (line := self._readline()) == "NA" else line)

    def _double(self) -> float:
        if (line := self._readline()) == "NA":
            return NA
        return float.fromhex(line) if "x" in line else float(line)

    def _parse_array_values(self, dtype: Any, length: int) -> np.ndarray:
        if dtype is np.complex128:
            return self._parse_array_values(np.float64, 2 * length).view(dtype)
        read = {np.int32: self._integer, np.float64: self._double, np.uint8: lambda: int(self._readline(), 16)}[dtype]
        return np.array([read() for _ in range(length)], dtype)

    def _strings(self, count: int) -> Strings:
        flags, contents = strings = Strings([], [])
        for _ in range(count):
            flags.append(self._integer())
            contents.append(None if (length := self._integer()) < 0 else self.parse_string(length))
        return strings


def parse(form: bytes, data: bytes) -> RData:
    """Parse the bytes that follow a file's header. `form` is the letter that the header gives for its format."""
    parser: Any = {b"X": _Portable, b"B": _Native, b"A": _Ascii}[form]
    return parser(data, expand_altrep=True, altrep_constructor_dict=EXPANDERS).parse_all()
