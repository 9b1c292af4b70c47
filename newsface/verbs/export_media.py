"""The exports that go back to the recording: clips, and video with names drawn on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from newsface.errors import NewsfaceError
from newsface.export.extract import Extract, Part, Who, timestamp, voiced
from newsface.media.encoding import Quality, encode
from newsface.media.opening import Recording
from newsface.records import Progress, Span
from newsface.reporting import Reporter, counted
from newsface.store.listings import Row
from newsface.verbs.catalogue import recording_of
from newsface.verbs.export_places import slug
from newsface.verbs.export_selection import Selection
from newsface.verbs.sound_tracks import heard_tracks

FOR_WATCHING = Quality(crf=21)
MOST_LISTED = 10


class Cutter:
    """Carries on past a recording that it cannot use, and lists such failures at the end."""

    def __init__(self, selection: Selection, reporter: Reporter, models: str | Path | None) -> None:
        self._selection, self._reporter, self._models = selection, reporter, models
        self._failures: list[str] = []
        self._lacking: list[str] = []  # not failures, unless nothing else could be made

    def draw(self, targets: list[Path]) -> list[Path]:
        """There is a target for each programme."""
        from newsface.export.video import Overlay

        written = []
        for number, programme in enumerate(self._selection.programmes):
            extract = self._selection.extract(programme)
            if not extract.has_picture:
                self._lacking.append(f"{extract.video} has no picture to draw on.")
                continue
            with self._carrying_on():
                recording = Recording.probe(recording_of(programme))
                encode(
                    recording,
                    targets[number],
                    quality=FOR_WATCHING,
                    tracks=heard_tracks(recording, self._models),
                    draw=Overlay(extract.appearances, self._selection.tracks(programme)),
                    tags=_tags(extract, 0, extract.title),
                    progress=self._progress(extract, number, 0, 1),
                )
                written.append(targets[number])
        self._account(len(written), "video")
        return written

    def cut(self, folder: Path, handles: float) -> list[Row]:
        rows: list[Row] = []
        for number, programme in enumerate(self._selection.programmes):
            extract = self._selection.extract(programme)
            if extract.soundbites and not extract.media:
                self._lacking.append(f"{extract.video} was ingested as captions alone.")
            elif extract.soundbites:
                self._selection.places.folder(folder)
                with self._carrying_on():
                    rows += self._cut(
                        Recording.probe(recording_of(programme)), extract, number, folder, handles
                    )
        self._account(len(rows), "clip")
        return rows

    def _cut(
        self, recording: Recording, extract: Extract, number: int, folder: Path, handles: float
    ) -> Iterator[Row]:
        tracks = heard_tracks(recording, self._models)
        for index, (name, soundbite, who) in enumerate(_named(extract)):
            if soundbite.start >= extract.duration:
                self._lacking.append(f"{extract.video} ends before the words of {name}.")
                continue
            path = self._selection.places.checked(folder / name)
            end = min(extract.duration, soundbite.end + handles)
            span = Span(max(0.0, soundbite.start - handles), end)
            progress = self._progress(extract, number, index, len(extract.soundbites))
            tags = _tags(extract, span.start, who.label)
            encode(recording, path, span, tracks=tracks, tags=tags, progress=progress)
            yield {
                "path": str(path),
                "video": extract.video,
                "start": round(span.start, 3),
                "end": round(span.end, 3),
                "name": who.name,
                "status": who.status,
                "text": soundbite.text,
            }

    @contextmanager
    def _carrying_on(self) -> Iterator[None]:
        try:
            yield
        except NewsfaceError as error:
            self._failures.append(str(error))

    def _progress(self, extract: Extract, number: int, file: int, files: int) -> Progress:
        total = len(self._selection.programmes)
        return lambda share: self._reporter.progress(
            extract.video, (number + (file + share) / files) / total
        )

    def _account(self, made: int, what: str) -> None:
        if self._lacking and not made:
            self._failures += [*self._lacking[:MOST_LISTED], "Ingest a video with the captions."]
        else:
            for note in self._lacking:
                self._reporter.tell(f"Left out: {note}")
        if self._failures:
            done = [f"Wrote {counted(made, what)}, but not all."] if made else []
            raise NewsfaceError("\n".join([*done, *self._failures]))


def _named(extract: Extract) -> Iterator[tuple[str, Part, Who]]:
    """Names that sort by programme and time, and say who and how surely."""
    uses: Counter[str] = Counter()
    for soundbite, who in voiced(extract.soundbites):
        time = timestamp(soundbite.start).partition(".")[0].replace(":", "-")
        name = f"{extract.stem}_{time}_{slug(who.called)}" + (f"_{who.status}" if who.name else "")
        uses[name] += 1
        yield f"{name}{f'_{uses[name]}' if uses[name] > 1 else ''}.mp4", soundbite, who


def _tags(extract: Extract, start: float, title: str) -> dict[str, str]:
    tags = {"title": title, "comment": f"From {extract.video} at {timestamp(start)}"}
    return tags | ({"timecode": extract.timecode.at(start)} if extract.first_timecode else {})
