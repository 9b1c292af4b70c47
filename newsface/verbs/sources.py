"""Which files make up each programme, and what their names and an inventory say about it."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from newsface.captions.reading import is_caption_file
from newsface.errors import NewsfaceError
from newsface.files import open_file
from newsface.filters import iso_date
from newsface.sheets import read_sheet

MEDIA_SUFFIX = re.compile(
    r"\.(3gp|aac|ac3|aiff?|asf|avi|dv|f4v|flac|flv|gxf|m2ts?|m2v|m4[av]|mk[av]|mov|mp[234g]|mpeg"
    r"|mts|mxf|og[gv]|opus|rm|ts|vob|wav|webm|wm[av]|wtv)",
    re.I,
)
TRACK_TAG = re.compile(
    r"(\.(cc\d?|sdh|asr|align|forced|[a-z]{2}([-_][a-z]{2,4})?|eng|spa))+$", re.I
)
FOREIGN_TAG = re.compile(r"\.(?!en|cc|sdh|asr)[a-z]{2,3}([-_][a-z]{2,4})?(\.|$)", re.I)
INTERNET_ARCHIVE_NAME = re.compile(r"([A-Z0-9]+)_(\d{8}_\d{6})(?:_(.+))?")

# No plain "created" or "digitised" date: the day a tape was copied is not the day it was aired.
INVENTORY_COLUMNS = {
    "video": ("file", "filename", "file name", "path", "file path", "media"),
    "identifier": ("id", "guid", "local identifier", "catalogue number", "catalog number"),
    "title": ("episode title", "episode"),
    "channel": ("station", "network", "broadcaster"),
    "show": ("series", "series title", "programme", "program"),
    "air date": (
        "airdate",
        "aired",
        "date aired",
        "broadcast date",
        "date broadcast",
        "date",
        "year",
    ),
}
WRITTEN_DATES = ("%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y")
NO_DATE = re.compile(r"|unknown|undated|n\.? ?d\.?|n/a|none|[-?]+", re.I)


@dataclass(frozen=True)
class Source:
    media: Path | None
    captions: Path | None

    @property
    def main(self) -> Path:
        path = self.media or self.captions
        assert path is not None
        return path

    @property
    def stem(self) -> str:
        return self.main.stem if self.media else TRACK_TAG.sub("", self.main.stem)


def source_of(path: Path, captions: Path | None) -> Source:
    for given in filter(None, (path, captions)):
        open_file(given).close()
    if not is_caption_file(path):
        return Source(path, captions)
    if captions is None:
        return Source(None, path)
    if is_caption_file(captions):
        raise NewsfaceError(
            f"{path} and {captions} are both captions. Ingest one at a time, or their folder."
        )
    raise NewsfaceError(
        f"{path} holds captions, but the video comes first. "
        f"Swap them: newsface ingest {captions} {path}"
    )


def sources_in(folder: Path, unreadable: list[OSError]) -> list[Source]:
    """Every recording below the folder, with its captions, and captions with no recording."""
    sources = []
    for parent, folders, names in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        sources += _paired(Path(parent, name) for name in sorted(names) if not name.startswith("."))
    return sources


def _paired(files: Iterable[Path]) -> list[Source]:
    files = list(files)
    media = [path for path in files if MEDIA_SUFFIX.fullmatch(path.suffix)]
    owners = {name.lower() for path in media for name in (path.stem, path.name)}
    choices: dict[str, list[Path]] = {}
    for path in filter(is_caption_file, files):
        stem = path.stem.lower()
        shorter = (stem.rsplit(".", cut)[0] for cut in range(3))
        key = next((name for name in shorter if name in owners), TRACK_TAG.sub("", stem))
        choices.setdefault(key, []).append(path)
    best = {key: max(paths, key=_preference) for key, paths in choices.items()}
    sources = [Source(p, best.get(p.name.lower()) or best.get(p.stem.lower())) for p in media]
    return sources + [Source(None, path) for key, path in best.items() if key not in owners]


def _preference(path: Path) -> tuple[bool, int]:
    """English, then the fullest: a second caption track is often all but empty."""
    tag = TRACK_TAG.search(path.stem)
    return not (tag and FOREIGN_TAG.search(tag[0])), path.stat().st_size if path.exists() else 0


def described_by_name(source: Source) -> dict[str, str]:
    if found := INTERNET_ARCHIVE_NAME.fullmatch(source.stem):
        with suppress(ValueError):
            aired = datetime.strptime(found[2], "%Y%m%d_%H%M%S").replace(tzinfo=UTC)
            show = {"show": found[3].replace("_", " ")} if found[3] else {}
            return {"identifier": found[0], "channel": found[1], "date": aired.isoformat(), **show}
    return {}


class Inventory:
    """A spreadsheet with a row for each recording, found by file name, path or identifier."""

    def __init__(self, path: Path) -> None:
        self._rows: dict[str, dict[str, str]] = {}
        for line, cells in read_sheet(path, INVENTORY_COLUMNS, required=()):
            key = (cells.pop("video", "") or cells.get("identifier", "")).replace("\\", "/").lower()
            try:
                cells["date"] = _air_date(cells.pop("air date", ""))
            except NewsfaceError as error:
                raise NewsfaceError(f"{path}, line {line}: {error}") from error
            row = {column: value for column, value in cells.items() if value}
            if key and self._rows.setdefault(key, row) != row:
                raise NewsfaceError(f"{path}, line {line}, describes {key} again. Keep one row.")
        if not self._rows:
            raise NewsfaceError(f"{path} names no recording. Give it a video or identifier column.")
        # A path from another machine still finds its file, where only one row has that name.
        named = [(key.rpartition("/")[2], row) for key, row in self._rows.items()]
        uses = Counter(name for name, _ in named)
        self._by_name = {name: row for name, row in named if uses[name] == 1}

    def describe(self, source: Source) -> Mapping[str, str]:
        parts = source.main.absolute().as_posix().lower().split("/")
        endings = ["/".join(parts[start:]) for start in range(len(parts))]
        for key in (*endings, source.stem.lower()):
            if key in self._rows:
                return self._rows[key]
        return self._by_name.get(parts[-1], {})


def _air_date(text: str) -> str:
    if NO_DATE.fullmatch(text):
        return ""
    for pattern in WRITTEN_DATES:
        with suppress(ValueError):
            return datetime.strptime(text, pattern).date().isoformat()
    if found := re.fullmatch(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})", text):
        month, day = sorted(map(int, found.groups()[:2]))
        if day > 12 or day == month:
            text = f"{found[3]}-{month}-{day}"
    return iso_date(re.sub(r"[ T]00?:00(:00)?$", "", text))
