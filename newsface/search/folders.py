"""The pictures in a folder and in those below it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from newsface.errors import NewsfaceError

# HEIC is listed so that it is reported as unreadable, and not passed over.
SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp"),
    *(".avif", ".jp2", ".ppm", ".pgm", ".pbm", ".heic", ".heif"),
)


def picture_keys(folder: Path, tell: Callable[[str], None]) -> list[str]:
    """For each picture its size, its time of change and its path within the folder."""
    if not folder.is_dir():
        raise NewsfaceError(f"{folder} is not a folder. Give a folder of pictures.")
    keys = list(_walk(str(folder), "", tell))
    if not keys:
        raise NewsfaceError(f"{folder} holds no pictures. Give a folder of JPEG, PNG or the like.")
    return keys


def path_in(key: str) -> str:
    return key.split(" ", 2)[2]


def key_of(path: Path, folder: Path) -> str | None:
    """None unless the file is in the folder."""
    try:
        within = (path.parent.resolve() / path.name).relative_to(folder.resolve())
        return _key(path.stat(), str(within))
    except (OSError, ValueError):
        return None


def _key(status: os.stat_result, within: str) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {within}"


def _walk(folder: str, prefix: str, tell: Callable[[str], None]) -> Iterator[str]:
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        tell(f"Skipped: cannot read {folder}: {error.strerror}.")
        return
    for entry in entries:
        name = entry.name
        try:
            if name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from _walk(entry.path, f"{prefix}{name}{os.sep}", tell)
            elif name.lower().endswith(SUFFIXES):
                yield _key(entry.stat(), prefix + name)
        except OSError as error:
            tell(f"Skipped: cannot read {entry.path}: {error.strerror}.")
