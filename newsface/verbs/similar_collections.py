"""What a search by example looks through: a folder's pictures, or the archive's shots."""

from __future__ import annotations

import hashlib
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from newsface.errors import NewsfaceError
from newsface.filters import Filters, Moment
from newsface.reporting import Reporter
from newsface.search import folders
from newsface.search.describing import Describer, Description
from newsface.search.index import Entry, Index, Shard
from newsface.store import listings, programmes
from newsface.store.database import Database
from newsface.store.listings import Row
from newsface.verbs.catalogue import recording_of
from newsface.verbs.sources import MEDIA_SUFFIX
from newsface.weights.loader import cache_folder

if TYPE_CHECKING:
    from newsface.search.pictures import Rgb

Example = Path | Moment
Unread = tuple[str, Callable[[], "Rgb"]]  # a key, and how to get its picture

SAVED_EVERY = 256  # pictures
MOST_THREADS = 8
SHORTEST_SHOT = 0.4  # seconds


class Collection(Protocol):
    def key_of(self, example: Example) -> str | None:
        """Where the example is itself in the collection."""

    def indexed(self, describer: Describer) -> list[Shard]: ...

    def row(self, key: str) -> Row: ...


class Folder:
    def __init__(self, path: Path, reporter: Reporter) -> None:
        self._path, self._reporter = path, reporter
        self._keys = folders.picture_keys(path, reporter.tell)

    def key_of(self, example: Example) -> str | None:
        return folders.key_of(example, self._path) if isinstance(example, Path) else None

    def indexed(self, describer: Describer) -> list[Shard]:
        name = hashlib.sha256(os.fsencode(self._path.resolve())).hexdigest()[:16]
        index = Index.of(describer, cache_folder() / "pictures" / name)
        missing = index.missing(self._keys)
        unread = ((key, partial(_read, self._path / folders.path_in(key))) for key in missing)
        for done in _describe_into(index, describer, unread, self._reporter):
            self._reporter.progress("Indexing pictures", done / len(missing))
        index.keep_only(self._keys)
        return index.shards

    def row(self, key: str) -> Row:
        return {"path": str(self._path / folders.path_in(key))}


class Shots:
    def __init__(self, database: Database, filters: Filters, reporter: Reporter) -> None:
        self._database, self._reporter = database, reporter
        with database.reading() as connection:
            self._programmes = listings.with_shots(connection, filters, SHORTEST_SHOT)
        if not self._programmes:
            raise NewsfaceError(
                "No programme with a picture matches. Ingest a video, or search a folder with --in."
            )

    def _shots(self, programme: int) -> dict[str, tuple[float, float]]:
        """By key. Those in which a forgotten person spoke are left out."""
        row, spans = self._programmes[programme]
        withheld = row.withheld or ()
        return {
            f"{programme} {start:.3f} {end:.3f}": (start, end)
            for start, end in spans
            if not any(start < place["end"] and place["start"] < end for place in withheld)
        }

    def key_of(self, example: Example) -> str | None:
        if not isinstance(example, Moment):
            return None
        row = _programme_of(example, self._database)
        if row is None or row.id not in self._programmes:
            return None
        shots = self._shots(row.id).items()
        return next((key for key, (start, end) in shots if start <= example.time < end), None)

    def indexed(self, describer: Describer) -> list[Shard]:
        plans = []
        for programme, (row, _) in self._programmes.items():
            index = Index.of(describer, self._database.cache / row.content_hash)
            shots = self._shots(programme)
            plans.append((row, index, shots, index.missing(shots)))
        total, before = sum(len(missing) for *_, missing in plans), 0
        for row, index, shots, missing in plans:
            unread = self._unread(row, {key: sum(shots[key]) / 2 for key in missing})
            for done in _describe_into(index, describer, unread, self._reporter):
                self._reporter.progress(f"Indexing {row.video}", (before + done) / total)
            before += len(missing)
            index.keep_only(shots)
        return [shard for _, index, *_ in plans for shard in index.shards]

    def _unread(self, programme: Any, times: dict[str, float]) -> Iterator[Unread]:
        if not times:
            return
        from newsface.search.stills import stills_at

        try:
            stills = stills_at(recording_of(programme), list(times.values()))
            for key, still in zip(times, stills, strict=True):
                yield key, still.view
        except NewsfaceError as error:
            self._reporter.tell(f"Skipped: {error}")

    def row(self, key: str) -> Row:
        programme, start, end = key.split()
        row, _ = self._programmes[int(programme)]
        times = {"start": float(start), "end": float(end)}
        middle = round(sum(times.values()) / 2, 3)
        where = {"path": row.media_path, "video": row.video, "programme_id": row.id}
        return {**where, **times, "time": middle}


def picture_of(example: Example, database: Database) -> Rgb:
    if isinstance(example, Path):
        if MEDIA_SUFFIX.fullmatch(example.suffix):
            raise NewsfaceError(f"{example} is a recording. Add a moment, as in {example}@12:31.")
        return _read(example)
    from newsface.search.stills import still_at

    row = _programme_of(example, database)
    if row and not row.media_path:
        raise NewsfaceError(f"{row.video} has no picture. Give a moment of a video.")
    return still_at(recording_of(row) if row else Path(str(example.video)), example.time)


def _read(path: Path) -> Rgb:
    from newsface.search.pictures import read_picture

    return read_picture(path)


def _programme_of(moment: Moment, database: Database) -> Any:
    """None for a file that is not in the archive."""
    video = moment.video
    if not isinstance(video, int) and Path(video).is_file():
        if not database.exists():
            return None
        with database.reading() as connection:
            return programmes.find(
                connection, media_path=programmes.storable(Path(video).resolve())
            )
    with database.reading() as connection:
        return programmes.one(connection, video)


def _describe_into(
    index: Index, describer: Describer, unread: Iterable[Unread], reporter: Reporter
) -> Iterator[int]:
    """Gives the count so far. A picture that cannot be read is reported and skipped."""

    def describe(read: Callable[[], Rgb]) -> Description | None:
        try:
            picture = read()
        except NewsfaceError as error:
            reporter.tell(f"Skipped: {error}")
            return None
        return describer.describe(picture)

    def in_order() -> Iterator[tuple[str, Future[Description | None]]]:
        waiting: deque[tuple[str, Future[Description | None]]] = deque()
        for key, read in unread:
            waiting.append((key, pool.submit(describe, read)))
            if len(waiting) > 2 * threads:
                yield waiting.popleft()
        yield from waiting

    threads = min(os.cpu_count() or 1, MOST_THREADS)
    entries: list[Entry] = []
    with ThreadPoolExecutor(threads) as pool:
        for done, (key, future) in enumerate(in_order(), 1):
            if description := future.result():
                entries.append((key, description))
            if len(entries) == SAVED_EVERY:
                index.add(entries)
                entries = []
            yield done
    index.add(entries)
