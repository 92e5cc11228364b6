"""Where R's working folder is at a point of the script, and whether the port's files are still the same as R's."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from rstep.port.errors import Untranslatable


@dataclass
class Folders:
    """The port's working folder, and the files that have been used.

    Where `setwd` names a folder that this machine lacks, the port stays put, so one folder stands for several.
    """

    working: Path | None  # The port's, as a full path. It is None where only running would tell.
    made: set[Path] = field(default_factory=set)  # By the script
    has_moved: bool = False
    lost_at: int | None = None  # The line of a move that the port does not follow
    lacking: dict[int, bool] = field(default_factory=dict)  # Such a `setwd`'s line, and whether its path is relative
    saved: dict[Path | None, bool] = field(default_factory=dict)  # By `saveRDS`, and whether perhaps only as a pickle
    sinks: list[object] = field(default_factory=list)  # The paths of those that are open
    _unwritten: dict[Path, int] = field(default_factory=dict)  # The line that writes each in R, and was left out
    _used: dict[Path | None, int] = field(default_factory=dict)  # How many of those came before each file's first use

    def full(self, path: str) -> Path | None:
        """Return the full path, or None if that needs a working folder that is not known."""
        path = os.path.expanduser(path)
        if self.working is None and not os.path.isabs(path):
            return None
        return Path(os.path.normpath(os.path.join(self.working or "", path)))

    def lacks(self, path: str) -> bool:
        """Return whether the folder is surely not there, and the script has not made it."""
        if (full := self.full(path)) is None:
            return bool(PureWindowsPath(path).drive)
        return full not in self.made and not os.path.isdir(full)

    def lose(self, line: int) -> None:
        """Note that this line moves R to a folder that the port does not follow."""
        self.working, self.lost_at = None, line

    def check_followed(self, path: object = None) -> None:
        """Refuse a path that may start at a folder other than R's."""
        if self.lost_at and not (isinstance(path, str) and os.path.isabs(path)):
            raise Untranslatable(f"it needs the working folder, which depends on line {self.lost_at}")

    def use(self, path: object) -> None:
        """Note that a file is read or written, unless it could be another folder's. Only a string is a known path."""
        self.check_followed(path)
        name = self.full(path) if isinstance(path, str) else None
        earlier = self._used.values() if name is None else [self._used[key] for key in self._used.keys() & {name, None}]
        is_full = isinstance(path, str) and os.path.isabs(path)
        if not is_full and (first := min(earlier, default=len(self.lacking))) < len(self.lacking):
            line = list(self.lacking)[first]
            raise Untranslatable(f"the folder of line {line} is not here, so this could be a file that was used before")
        self._used.setdefault(name, len(self.lacking))

    def miss_writes(self, paths: Iterable[object], line: int) -> None:
        """Note that this line, which the port leaves out, may write to these files in R."""
        for path in paths:
            if isinstance(path, str) and (full := self.full(path)):
                self._unwritten[full] = line

    def check_written(self, path: object) -> None:
        """Refuse to read a file that lacks what R has written to it."""
        if isinstance(path, str) and (full := self.full(path)) in self._unwritten:
            raise Untranslatable(f"it needs the file {path}, which depends on line {self._unwritten[full]}")

    def holds(self, path: object) -> bool:
        """Return whether there may be a file at the path already."""
        return not isinstance(path, str) or (full := self.full(path)) is None or os.path.exists(full)
