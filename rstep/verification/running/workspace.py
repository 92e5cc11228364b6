"""A copy of the user's folder for one run of a script.

The copy mirrors the path from the root, so that `../data` is found. Small files are copied. Large ones, and all that
lies round the folder, are links, and a link is replaced by a file of the copy's own just before it is written.
"""

import os
import shutil
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rstep.errors import RStepError, quoted
from rstep.verification.running.file_states import files_under, make_like, stamp_of
from rstep.verification.values.files import content_of
from rstep.verification.values.value import Value

_MOST_ENTRIES = 2000  # Past these, a folder is one link until it is written to.
_MOST_NEIGHBOURS = 500  # Of a larger folder outside, only the entries that the script names are linked.
_LARGEST_COPY, _LARGEST_NAMED_COPY, _ALL_COPIES = 5e6, 50e6, 100e6  # Bytes


class NotAllowed(BaseException):
    """The script would reach outside its folder. It is no Exception, so that the script cannot catch it by accident."""


class Workspace:
    def __init__(self, root: Path, script: Path, source: str, allow_outside: bool) -> None:
        self.own, self.temporary, self._mirror = root, root / "temporary", root / "copy"
        self._home, self._source, self._allow_outside = Path.cwd(), source, allow_outside
        self._folders = (self._home, script.resolve().parent)
        self._stamps: dict[Path, tuple[int, ...]] = {}  # Of each file of the copy, as it was made
        self._links: dict[Path, tuple[int, ...]] = {}  # Of the user's files that are linked
        self._backups: dict[Path, Path] = {}  # Of the user's files outside, which were allowed to be written
        self._room = _ALL_COPIES
        self.temporary.mkdir()
        self._open(self._mirror, Path(self._home.anchor))
        self.folder, self.script = self.enter(self._home), self._reach(self._copy_of(script.resolve()))
        waiting, count = deque([self.folder]), 0
        while waiting and count < _MOST_ENTRIES:
            count += len(os.listdir(folder := self._reach(waiting.popleft())))
            waiting += (entry for entry in self._folders_in(folder) if not entry.name.startswith("."))

    def _folders_in(self, copy: Path) -> list[Path]:
        """Return the entries that are folders for the user, and not links of the user's own."""
        return [entry for entry in sorted(copy.iterdir()) if entry.is_dir() and not self._real(entry).is_symlink()]

    def _copy_of(self, real: Path) -> Path:
        return self._mirror.joinpath(*real.parts[1:])

    def _real(self, copy: Path) -> Path:
        return Path(self._home.anchor, copy.relative_to(self._mirror))

    def _is_inside(self, real: Path) -> bool:
        return any(map(real.is_relative_to, self._folders))

    def in_users_terms(self, message: str) -> str:
        return message.replace(f"{self.folder}{os.sep}", "").replace(str(self._mirror), "")

    def _open(self, copy: Path, real: Path) -> None:
        """Make a folder of the copy's own, with a copy of each entry of the real one, or a link to it."""
        copy.mkdir()
        try:
            entries = list(real.iterdir())
        except OSError:  # One may pass through a folder that one may not list.
            entries = [real / folder.relative_to(real).parts[0] for folder in self._folders if real in folder.parents]
        entries = [entry for entry in entries if entry != self.own]  # The user may work in the temporary folder.
        if not (is_inside := self._is_inside(self._real(copy))) and len(entries) > _MOST_NEIGHBOURS:
            on_the_way = {part for folder in self._folders for part in folder.parts}
            entries = [entry for entry in entries if entry.name in self._source or entry.name in on_the_way]
        for entry in sorted(set(entries), key=lambda entry: entry.name not in self._source):
            with suppress(OSError):  # What cannot be read here, the script could not have read either.
                self._add(copy / entry.name, entry, is_inside)

    def _add(self, copy: Path, real: Path, is_inside: bool) -> None:
        if is_inside and real.is_file():
            size, is_named = real.stat().st_size, real.name in self._source
            if size <= min(self._room, _LARGEST_NAMED_COPY if is_named else _LARGEST_COPY):
                self._room -= size
                shutil.copy2(real, copy)
                self._stamps[copy] = stamp_of(copy)
                return
            self._links[real] = stamp_of(real)
        try:
            copy.symlink_to(real, real.is_dir())
        except OSError:  # Windows allows links only in its developer mode.
            if real.is_file():
                os.link(real, copy)
            elif is_inside or any(folder.is_relative_to(real) for folder in self._folders):
                self._open(copy, real)
        if is_inside and real.is_file():
            self._stamps[copy] = stamp_of(copy)

    def _reach(self, path: Path, keeps: bool = True) -> Path:
        """Replace any link on a path of the copy. A linked file's content is copied only if it `keeps` it."""
        here = self._mirror
        for part in path.relative_to(self._mirror).parts:
            if part != "..":
                here /= part
            elif here != self._mirror:
                here = here.parent
            if here.is_symlink() and here.is_dir():
                real = here.readlink()
                here.unlink()
                self._open(here, real)
        if here.is_symlink() or (here.is_file() and here.stat().st_nlink > 1):
            real = here.resolve() if here.is_symlink() else self._real(here)
            here.unlink()
            if real.is_file():
                if keeps:
                    shutil.copy2(real, here)
                else:
                    here.touch()
                self._stamps[here] = stamp_of(here if keeps else real)
        return here

    def bring(self, file: Path) -> None:
        """Put a copy of a file from elsewhere into the working folder."""
        if file.exists():
            shutil.copy2(file, copy := self._reach(self.folder / file.name, keeps=False))
            self._stamps[copy] = stamp_of(copy)

    def in_copy(self, folder: Path) -> Path:
        return folder if folder.is_relative_to(self.own) else self._copy_of(folder.resolve())

    def enter(self, folder: Path) -> Path:
        """Return the folder to work in, in place of this one."""
        folder = self.in_copy(folder)
        return self._reach(folder) if folder.is_relative_to(self._mirror) else folder

    def before_walking(self, folder: Path) -> None:
        """Replace the links to folders in this one, since a walk through a tree passes over links."""
        folder = folder.resolve()
        if folder.is_relative_to(self._mirror) and folder.is_dir() and self._is_inside(self._real(folder)):
            for entry in self._folders_in(folder):
                self._reach(entry)

    def before_writing(self, path: Path, keeps: bool) -> str | None:
        """Make it harmless to write or remove this, and return the name by which it is compared."""
        if path.is_relative_to(self._mirror):
            real = self._real(copy := self._reach(path, keeps))
            if not self._is_inside(real):
                self._refuse_unless_allowed(f"write {quoted([real])}, outside its folder")
            for folder, _, _ in os.walk(copy):  # Each file that goes with a folder is compared.
                self.before_walking(Path(folder))
        elif (real := path.resolve()).is_relative_to(self.own) or _is_device(path):
            return None
        else:
            how = "by its full path, and so not in the check's copy" if self._is_inside(real) else "outside its folder"
            self._refuse_unless_allowed(f"write {quoted([real])}, {how}")
            self._back_up(real)
            if path.is_symlink():  # The script may remove the link itself.
                self._back_up(path.parent.resolve() / path.name)
        return self._name(real)

    def before_running(self, command: str) -> None:
        self._refuse_unless_allowed(f"run {quoted([command])}, which may write anywhere")

    def _refuse_unless_allowed(self, deed: str) -> None:
        if not self._allow_outside:
            raise NotAllowed(deed)

    def _name(self, real: Path) -> str:
        return Path(os.path.relpath(real, self._home)).as_posix() if real.anchor == self._home.anchor else str(real)

    def _back_up(self, real: Path) -> None:
        real = next((folder for folder in reversed(real.parents) if not folder.exists()), real)
        if not any(map(real.is_relative_to, self._backups)):
            self._backups[real] = backup = self.own / f"backup {len(self._backups)}"
            make_like(real, backup)

    def written(self) -> dict[str, Value]:
        """Return what each file holds that the script wrote or removed."""
        if changed := [x for x, stamp in self._links.items() if x not in self._backups and stamp_of(x) != stamp]:
            raise RStepError(
                f"{quoted(changed)} changed during the run. If the script wrote it, that was by a function which "
                "rstep does not watch: restore the file, and check in a copy of the folder"
            )
        present = [path for path in files_under(self._mirror) if not path.is_symlink()]
        paths = {self._real(p): p for p in [*self._stamps, *present] if stamp_of(p) != self._stamps.get(p, ())}
        for real, backup in self._backups.items():
            outside = {path: backup / path.relative_to(real) for path in files_under(real)}
            outside |= {real / path.relative_to(backup): path for path in files_under(backup)}
            paths |= {path: path for path, saved in outside.items() if stamp_of(path) != stamp_of(saved)}
        return {self._name(real): content_of(path) for real, path in sorted(paths.items())}

    def restore(self) -> None:
        for real, backup in reversed(self._backups.items()):
            make_like(backup, real)


def _is_device(path: Path) -> bool:
    return str(path) == os.devnull or (path.parts[1:2] == ("dev",) and path.parts[2:3] != ("shm",))


@contextmanager
def workspace_for(script: Path, source: str, allow_outside: bool) -> Iterator[Workspace]:
    """Give a copy of the working folder. Afterwards it is removed, and any file outside it is put back as it was."""
    with tempfile.TemporaryDirectory(prefix="rstep-", ignore_cleanup_errors=True) as root:
        workspace = Workspace(Path(root).resolve(), script, source, allow_outside)
        try:
            yield workspace
        finally:
            workspace.restore()


def refusal(script: Path, line: int, deed: NotAllowed) -> RStepError:
    return RStepError(
        f"line {line} of {quoted([script])} would {deed}. It was stopped first, and nothing has changed. Keep the "
        "script to relative paths within its folder, or pass allow_outside=True"
    )
