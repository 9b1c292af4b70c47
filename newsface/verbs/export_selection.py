"""From filters to `Extract`s, one programme at a time."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from newsface.export.extract import Chapter, Extract, Part, Row, one_line, parts_of
from newsface.filters import Filters
from newsface.records import Track
from newsface.store import analyses, entries, exporting, listings, observations, programmes
from newsface.store.conditions import Certainty
from newsface.store.database import Connection, Database
from newsface.verbs.export_places import Places

PROGRAMME_FILTERS = ("video", "channel", "show", "since", "until")


class Selection:
    """Each programme is read in a transaction of its own, so a long export holds nothing up."""

    def __init__(self, database: Database, filters: Filters, certainty: Certainty) -> None:
        self._database = database
        by_programme = {key: getattr(filters, key) for key in PROGRAMME_FILTERS}
        narrowed = filters != Filters(**by_programme)
        self._whole = certainty == "all" and not narrowed
        with database.reading() as connection:
            self._where = listings.conditions(connection, filters, certainty)
            self.programmes = exporting.matching(connection, filters, self._where * narrowed)
            self.places = Places(database, exporting.files(connection))
            self._authorities = entries.authorities(connection)

    def extract(self, programme: Any, captioned: bool = False) -> Extract:
        with self._database.reading() as connection:
            namesakes = exporting.namesakes(connection, programme.id)

            def parts(rows: Iterable[Row]) -> tuple[Part, ...]:
                return parts_of(rows, namesakes, self._authorities)

            own = exporting.within(programme.id)
            rows = listings.list_appearances(connection, [*self._where, own])
            stories = listings.list_stories(connection, Filters(video=programme.id))
            described = programmes.description_of(programme)
            extract = Extract(
                self.places.stem(programme),
                one_line(programme.video),
                programme.content_hash,
                programme.ingested,
                programme.duration,
                media=Path(programme.media_path) if programme.media_path else None,
                has_picture="picture" in programme.cues,
                has_sound="sound" in programme.cues,
                frame_rate=programme.frame_rate,
                first_timecode=programme.timecode,
                description={key: one_line(value) for key, value in described.items()},
                stories=tuple(
                    Chapter(row["start"], row["end"], row["story"], one_line(row["text"]))
                    for row in stories
                ),
                appearances=parts(rows),
                soundbites=parts(listings.list_soundbites(connection, [*self._where, own])),
                rows=tuple(rows),
            )
            if not captioned:
                return extract
            if programme.captions_source is None:
                return replace(extract, captions=extract.soundbites)
            everyone = parts(listings.list_appearances(connection, [own]))
            captions = _captions(connection, programme.id, everyone)
        wanted = {part.id for part in extract.appearances}
        kept = (caption for caption in captions if self._whole or caption.id in wanted)
        return replace(extract, captions=tuple(kept))

    def tracks(self, programme: Any) -> dict[int, Track]:
        """By appearance."""
        with self._database.reading() as connection:
            picture = observations.load(connection, programme.id).picture
            rows = analyses.load_appearances(connection, programme.id)
        return {
            row.id: picture.tracks[row.track] for row in rows if picture and row.track is not None
        }


def _captions(connection: Connection, programme: int, everyone: tuple[Part, ...]) -> list[Part]:
    """Live captions trail the speech, so they are moved back to it, as they were for naming."""
    from newsface.captions.transcript import Transcript
    from newsface.export.attribution import attribute
    from newsface.naming.lag import remove_lag
    from newsface.naming.turns import caption_turns

    observed = observations.load(connection, programme)
    transcript = Transcript.of(observed.captions)
    if "transcript" not in observed.cues_present:  # words taken from the sound are on time
        transcript = remove_lag(observed, transcript, caption_turns(observed.captions, transcript))
    return attribute(transcript, everyone)
