"""Work out what is new in each source, perceive that, and store it in one transaction."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from newsface.errors import NewsfaceError
from newsface.files import content_hash, stamp
from newsface.filters import Filters
from newsface.perceive import Earlier, models_for, perceive
from newsface.pipeline import Pipeline
from newsface.records import Programme
from newsface.reporting import Reporter
from newsface.store import entries, listings, observations, programmes
from newsface.store.database import Connection, Database, now
from newsface.store.listings import Row
from newsface.store.programmes import storable
from newsface.verbs.sources import Inventory, Source, described_by_name, source_of, sources_in
from newsface.verbs.workers import Call, Here, in_order, workers_for
from newsface.weights import Weights
from newsface.weights.manifest import can_transcribe

if TYPE_CHECKING:
    from newsface.captions.roster import Roster

OVERRUN = 120  # seconds by which captions may outlast their video before that looks like a mix-up
TRUST = ("transcribed", "embedded", "file")  # stored words give way only to as good or better
WHENCE = {
    "embedded": "The captions are those inside the recording.",
    "transcribed": "Its speech was transcribed, with names spelt by ear; --names mends them.",
}
NO_TRANSCRIBER = (
    "Where there are no captions, only banners name people. "
    "Install newsface with its `asr` extra to have the speech transcribed."
)


@dataclass(frozen=True)
class Task:
    source: Source
    content_hash: str = ""
    files: Mapping[str, Any] = field(default_factory=dict)  # the programme's columns about them
    error: NewsfaceError | None = None


@dataclass(frozen=True)
class Ingest:
    database: Database
    pipeline: Pipeline
    weights: Weights
    reporter: Reporter
    description: Mapping[str, str | None]
    inventory: Inventory | None
    force: bool
    roster: Roster | None = None
    told: set[str] = field(default_factory=set)

    def run(self, path: Path, captions: Path | None, jobs: int, cluster: str | None) -> list[Row]:
        """One file's failure is raised. In a folder it is a row, and the rest go on."""
        self.database.exists()  # refuses a file that is no archive, before any long work
        if not path.is_dir():
            [row] = self._each([source_of(path, captions)], 1, cluster)
            if row["error"]:
                raise NewsfaceError(row["error"])
            return [row]
        if captions:
            raise NewsfaceError(
                f"{path} is a folder, whose captions are found by name. Give it alone."
            )
        unreadable: list[OSError] = []
        sources = sources_in(path, unreadable)
        if not sources and not unreadable:
            raise NewsfaceError(f"{path} holds no video, sound or caption files. Check the path.")
        closed = [
            _failed(Path(e.filename), f"Cannot read {e.filename}: {e.strerror}.")
            for e in unreadable
        ]
        return [*self._each(sources, min(jobs, len(sources)), cluster), *closed]

    def _each(self, sources: Sequence[Source], jobs: int, cluster: str | None) -> Iterator[Row]:
        sizes = {s: s.main.stat().st_size if s.main.exists() else 0 for s in sources}
        total, done = sum(sizes.values()) or 1, 0

        def progress(source: Source, share: float) -> None:
            self.reporter.progress(source.main.name, (done + share * sizes[source]) / total)

        with workers_for(jobs, cluster) as workers:
            watch = progress if isinstance(workers, Here) else None
            for task, result in in_order(workers, (self._plan(s, watch) for s in sources)):
                progress(task.source, 0)
                yield self._finish(task, result)
                done += sizes[task.source]

    def _plan(
        self, source: Source, progress: Callable[[Source, float], None] | None
    ) -> tuple[Task, Call | None]:
        try:
            task, stored = self._identify(source)
            recording = None
            if source.media and (stored is None or self.force or self._perceives_otherwise(stored)):
                from newsface.media.opening import Recording

                recording = Recording.probe(source.media)
                recording = replace(recording, path=source.media.absolute())
        except NewsfaceError as error:
            return Task(source, error=error), None
        earlier = _earlier(stored)
        if recording:
            captioned = bool(source.captions) or earlier.captioned
            self.weights.prepare(
                models_for(recording, self.pipeline, captioned), self.reporter.tell
            )
        known = stored is not None and stored.captions_hash == task.files.get("captions_hash")
        if not (recording or (source.captions and (self.force or not known))):
            return task, None
        captions = source.captions and source.captions.absolute()
        call = partial(perceive, recording, captions, self.pipeline, self.weights, earlier=earlier)
        return task, partial(call, progress=partial(progress, source)) if progress else call

    def _identify(self, source: Source) -> tuple[Task, Any]:
        """Hash the files, unless the archive has this very path at the same size and time."""
        files: dict[str, Any] = {}
        if source.captions:
            files["captions_hash"] = content_hash(source.captions)
            files["captions_path"] = storable(source.captions.resolve())
        if source.media is None:
            stored = self._find(content_hash=files["captions_hash"])
            stored = stored or self._find(captions_hash=files["captions_hash"])
            return Task(
                source, stored.content_hash if stored else files["captions_hash"], files
            ), stored
        where = {"media_path": storable(source.media.resolve()), "media_stamp": stamp(source.media)}
        stored = None if self.force else self._find(**where)
        digest = stored.content_hash if stored else content_hash(source.media)
        return Task(source, digest, files | where), stored or self._find(content_hash=digest)

    def _find(self, **columns: Any) -> Any:
        if not self.database.exists():
            return None
        with self.database.reading() as connection:
            return programmes.find(connection, **columns)

    def _perceives_otherwise(self, stored: Any) -> bool:
        earlier = Pipeline.from_dict(stored.pipeline, stored.settings)
        return replace(earlier, naming=self.pipeline.naming) != self.pipeline

    def _finish(self, task: Task, result: Call) -> Row:
        path = task.source.main
        try:
            if task.error:
                raise task.error
            perceived = result()
        except NewsfaceError as error:
            return _failed(path, str(error))
        except Exception as error:
            return _crashed(path, error)
        try:
            with self.database.writing() as connection:
                programme, status = self._store(connection, task, perceived)
                [row] = listings.list_programmes(connection, Filters(video=programme))
        except NewsfaceError:
            raise  # the archive itself is in trouble, so the next file would fare no better
        except Exception as error:
            return _crashed(path, error)
        if perceived and perceived.sound and perceived.sound.turns:
            wordless = not {"captions", "transcript"} & set(row["cues"])
            if wordless and self.pipeline.sound.transcribe and not can_transcribe():
                self._tell_once(NO_TRANSCRIBER)
        advice = _advice(task.source, perceived) if perceived else []
        return row | {"status": status, "notes": [*row["notes"], *advice], "error": None}

    def _tell_once(self, message: str) -> None:
        if message not in self.told:
            self.told.add(message)
            self.reporter.tell(message)

    def _respelt(self, programme: Programme) -> Programme:
        if not (self.roster and programme.captions):
            return programme
        captions = self.roster.respell(programme.captions)
        return (
            programme if captions is programme.captions else replace(programme, captions=captions)
        )

    def _store(
        self, connection: Connection, task: Task, perceived: Programme | None
    ) -> tuple[int, str]:
        stored = programmes.find(connection, content_hash=task.content_hash)
        recipe = {"pipeline": self.pipeline.name, "settings": self.pipeline.to_dict()}
        given = {
            **(self.inventory.describe(task.source) if self.inventory else {}),
            **self.description,
        }
        if stored is None:
            if perceived is None:
                raise NewsfaceError(f"{task.source.main} was removed meanwhile. Ingest it again.")
            perceived = self._respelt(perceived)
            columns = described_by_name(task.source) | _supersede(connection, task) | given
            programme = programmes.add(
                connection,
                content_hash=task.content_hash,
                video=storable(task.source.main.name),
                ingested=now(),
                **{**recipe, **task.files, **columns},
            )
        else:
            programme = stored.id
            programmes.update(
                connection, programme, **given, **_new_places(stored, task, perceived)
            )
            captions_alone = stored.media_path and not task.source.media
            recipe = {} if captions_alone else recipe
            same = perceived is None and recipe.get("settings", stored.settings) == stored.settings
            if same and not self.roster:
                return programme, "unchanged"
            before = observations.load(connection, programme)
            perceived = self._respelt(_merged(before, perceived))
            if same and perceived is before:
                return programme, "unchanged"
            _supersede(connection, task)
            programmes.update(connection, programme, **recipe)
        from newsface.verbs.label import store_and_label

        store_and_label(connection, programme, perceived)
        return programme, "added" if stored is None else "updated"


def _earlier(stored: Any) -> Earlier:
    if stored is None or not stored.media_path:
        return Earlier()
    from_file = stored.captions_source == "file"
    return Earlier(stored.duration, stored.frame_rate, stored.timecode, from_file)


def _from_file(perceived: Programme | None) -> bool:
    return bool(perceived and perceived.captions and perceived.captions.source == "file")


def _new_places(stored: Any, task: Task, perceived: Programme | None) -> dict[str, Any]:
    """Follow a file that has moved, but not a copy. Note new captions only if they were used."""
    files = dict(task.files)
    if stored.media_path != files.get("media_path") and _is_still(
        stored.media_path, stored.media_stamp
    ):
        files = {key: value for key, value in files.items() if not key.startswith("media")}
    unused = stored.captions_path and not _from_file(perceived)
    moved = files.get("captions_hash") == stored.captions_hash and not stamp(
        Path(stored.captions_path or "")
    )
    if unused and not moved:
        files = {key: value for key, value in files.items() if not key.startswith("captions")}
    return files


def _is_still(path: str | None, as_stored: str | None) -> bool:
    return path is not None and stamp(Path(path)) == as_stored


def _merged(stored: Programme, perceived: Programme | None) -> Programme:
    """Whatever was not perceived this time stays as it was."""
    if perceived is None:
        return stored
    present = filter(None, (perceived.captions, stored.captions))
    captions = max(present, key=lambda each: TRUST.index(each.source), default=None)
    has_media = stored.picture or stored.sound
    base = stored if has_media and not (perceived.picture or perceived.sound) else perceived
    return replace(base, captions=captions)


def _supersede(connection: Connection, task: Task) -> dict[str, Any]:
    """A video takes the place of its captions ingested alone, unless a user has worked on those."""
    alone = task.source.media and programmes.find(
        connection, content_hash=task.files.get("captions_hash")
    )
    if not alone or alone.content_hash in entries.hashes_with_entries(connection):
        return {}
    programmes.delete(connection, alone.id)
    return programmes.description_of(alone)


def _advice(source: Source, perceived: Programme) -> list[str]:
    captions, advice = perceived.captions, []
    if source.captions and not _from_file(perceived):
        advice.append(f"{source.captions} has next to no words, and was not used.")
    if captions is None:
        return advice
    if captions.source != "file":
        advice.append(WHENCE[captions.source])
    if not captions.english:
        what = "The speech is" if captions.source == "transcribed" else "The captions are"
        advice.append(f"{what} not in English, so names come from banners alone.")
    elif source.media and captions.cues[-1].start > perceived.duration + OVERRUN:
        advice.append("The captions go on long after the video ends. Check that they belong to it.")
    return advice


def _crashed(path: Path, error: Exception) -> Row:
    """One strange file must not end a weekend's run."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(last.filename).name}, line {last.lineno}"
    return _failed(path, f"{path} could not be analysed: {error!r} in {where}. Please report this.")


def _failed(path: Path, message: str) -> Row:
    return {
        "video": storable(path.name),
        "path": storable(path),
        "status": "failed",
        "error": message,
    }
