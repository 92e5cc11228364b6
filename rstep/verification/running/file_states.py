"""Telling whether files have changed, and putting them back."""

import os
import shutil
from pathlib import Path


def make_like(original: Path, target: Path) -> None:
    """Make the target what the original is, or remove it. What is the same is not touched, lest a failure lose it."""
    is_folder = target.is_dir() and not target.is_symlink()
    if original.is_dir() and not original.is_symlink():
        if not is_folder:
            target.unlink(missing_ok=True)
            target.mkdir()
        for name in {*os.listdir(original), *os.listdir(target)}:
            make_like(original / name, target / name)
        if not is_folder:
            shutil.copystat(original, target)
    elif (
        is_folder or _link(target) != _link(original) or (not _link(target) and stamp_of(target) != stamp_of(original))
    ):
        if is_folder:
            shutil.rmtree(target)
        elif target.is_symlink() or original.is_symlink() or not original.exists():
            target.unlink(missing_ok=True)
        if os.path.lexists(original):
            shutil.copy2(original, target, follow_symlinks=False)


def _link(path: Path) -> Path | None:
    return path.readlink() if path.is_symlink() else None


def stamp_of(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns


def files_under(top: Path) -> list[Path]:
    return [top] if top.is_file() else [Path(folder, name) for folder, _, names in os.walk(top) for name in names]
