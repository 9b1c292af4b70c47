"""What exported files are called, and where they must not go."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from newsface.errors import NewsfaceError
from newsface.files import content_hash, open_file, writing
from newsface.store.database import Database

LONGEST_PIECE = 90  # bytes; two of them and the rest of a clip's name fit in 255
LARGEST_CAPTIONS = 64 << 20
SQLITE = b"SQLite format 3\0"


def slug(text: str) -> str:
    """Safe in a file name on any system, and in a shell."""
    letters = unicodedata.normalize("NFC", re.sub("['’]", "", text))
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" or c in "_." else "-" for c in letters)
    short = re.sub(r"[-.]{2,}", "-", kept).encode()[:LONGEST_PIECE].decode(errors="ignore")
    return short.strip("-.") or "_"


class Places:
    def __init__(self, database: Database, files: Sequence[Any]) -> None:
        self._database = database
        self._stems = Counter(slug(Path(row.video).stem).casefold() for row in files)
        self._paths = {path for row in files for path in (row.media_path, row.captions_path)}
        self._hashes = {digest for row in files for digest in (row.content_hash, row.captions_hash)}
        self._sizes = {int(row.media_stamp.split()[0]) for row in files if row.media_stamp}

    def stem(self, programme: Any) -> str:
        stem = slug(Path(programme.video).stem)
        return stem if self._stems[stem.casefold()] < 2 else f"{stem}-{programme.content_hash[:8]}"

    def checked(self, path: Path) -> Path:
        with writing(path):
            target, archive = (Path(os.path.realpath(p)) for p in (path, self._database.path))
            beside = (
                re.escape(str(archive)) + r"(-wal|-shm|-journal|\.schema-.*|\.cache([/\\].*)?)?"
            )
            size = target.stat().st_size if target.is_file() else 0
        if re.fullmatch(beside, str(target)) or (size and _is_database(target)):
            raise NewsfaceError(f"{path} belongs to an archive. Give --output another path.")
        # By content as well, since a source may have been moved or renamed since.
        could_be = 0 < size <= LARGEST_CAPTIONS or size in self._sizes
        if str(target) in self._paths or (could_be and content_hash(target) in self._hashes):
            raise NewsfaceError(
                f"{path} is a recording or caption file that the archive was made from. "
                "Give --output another path."
            )
        return path

    def folder(self, path: Path) -> Path:
        if self.checked(path).exists() and not path.is_dir():
            raise NewsfaceError(f"{path} is a file. Give --output a folder.")
        with writing(path):
            path.mkdir(parents=True, exist_ok=True)
        return path


def _is_database(path: Path) -> bool:
    with open_file(path) as file:
        return file.read(len(SQLITE)) == SQLITE
