"""Opening the files that users name, with one clear message where that fails."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from newsface.errors import NewsfaceError


def open_file(path: Path) -> BufferedReader:
    try:
        if path.is_dir():
            raise NewsfaceError(f"{path} is a folder. Give a file.")
        if path.stat().st_size == 0:
            raise NewsfaceError(f"{path} is empty. Copy or save it again.")
        return path.open("rb")
    except FileNotFoundError as error:
        raise NewsfaceError(f"{path} does not exist. Check the path.") from error
    except OSError as error:
        raise NewsfaceError(
            f"Cannot read {path}: {error.strerror}. Check its path and permissions."
        ) from error


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    with open_file(path) as file:
        readings = from_bytes(
            file.read(), threshold=1.0, cp_isolation=["utf_8", "utf_16", "utf_16_le", "cp1252"]
        )
    if not readings:
        raise NewsfaceError(f"{path} is not text. Save it as UTF-8.")
    # They come best first, but a rare script can make valid UTF-8 look the worse.
    return str(min(readings, key=lambda reading: reading.encoding != "utf_8"))


def content_hash(path: Path) -> str:
    with open_file(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp(path: Path) -> str | None:
    """Size and time of change, which tell that a file is as it was without reading it."""
    try:
        status = path.stat()
    except OSError:
        return None
    return f"{status.st_size} {status.st_mtime_ns}"


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    try:
        yield path
    except OSError as error:
        raise NewsfaceError(
            f"Cannot write {path}: {error.strerror}. Check the path and the free space."
        ) from error
