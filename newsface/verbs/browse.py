"""The reads behind the web pages. Each takes about as long on a vast archive as on a small one."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from newsface.errors import NewsfaceError
from newsface.filters import Filters
from newsface.store import (
    browsing,
    browsing_chart,
    browsing_people,
    browsing_review,
    browsing_search,
    people,
    programmes,
)
from newsface.store.browsing_scope import Scope
from newsface.store.conditions import Certainty
from newsface.store.database import Database
from newsface.store.listings import Row
from newsface.verbs.browse_chart import bars

if TYPE_CHECKING:
    from newsface.verbs.browse_media import Models, Playback

BOX_MARGIN = 1.0  # seconds of boxes either side of those asked for, to interpolate from


class Browse:
    """What is asked for by id and is not there comes back as None."""

    def __init__(self, database: Database, models: Models = None) -> None:
        self._database = database
        self._models = models

    def overview(self) -> Row:
        """Also of an archive that is not there yet."""
        path = {"path": programmes.storable(self._database.path)}
        if not self._database.exists():
            return path | {"programmes": 0, "seconds": 0, "channels": [], "shows": []}
        with self._database.reading() as connection:
            return path | browsing.overview(connection)

    def programmes(self, filters: Filters, words: str, offset: int, limit: int) -> Row:
        with self._database.reading() as connection:
            return browsing.page_of_programmes(connection, filters, words, offset, limit)

    def programme(self, programme: int) -> Row | None:
        """With its stories, speakers and appearances, whose texts make up the transcript."""
        with self._database.reading() as connection:
            heading = browsing.heading(connection, programme)
            return heading and heading | browsing.timeline(connection, programme)

    def excerpt(self, programme: int, parts: list[int]) -> Row | None:
        """Enough of a programme to play these appearances."""
        with self._database.reading() as connection:
            heading = browsing.heading(connection, programme)
            return heading and heading | {
                "appearances": browsing.turns(connection, programme, parts)
            }

    def boxes(self, programme: int, start: float, end: float) -> list[Row]:
        with self._database.reading() as connection:
            tracks = browsing.tracks_during(connection, programme, start, end)
        found = []
        for number, times, boxes in tracks:
            near = (times >= start - BOX_MARGIN) & (times <= end + BOX_MARGIN)
            timed = np.column_stack([times, boxes])[near].astype(float).round(3)
            found.append({"track": number, "boxes": timed.tolist()})
        return found

    def thumbnail(self, appearance: int) -> bytes | None:
        with self._database.reading() as connection:
            return browsing.thumbnail(connection, appearance) or None

    def playback(self, programme: int) -> Playback | None:
        from newsface.verbs.browse_media import playback_of

        with self._database.reading() as connection:
            row = programmes.find(connection, id=programme)
        return row and playback_of(row, self._database.cache, self._models)

    def search(
        self,
        filters: Filters,
        certainty: Certainty = "named",
        soundbites: bool = True,
        after: browsing_search.Cursor | None = None,
        limit: int = 25,
    ) -> Row:
        """Rows of `Archive.query`, each with the appearance whose `face` shows its speaker."""
        with self._database.reading() as connection:
            scope = Scope(connection, filters, certainty)
            return browsing_search.page(connection, scope, soundbites, after, limit)

    def chart(self, filters: Filters, certainty: Certainty = "named", exact: bool = False) -> Row:
        with self._database.reading() as connection:
            scope = Scope(connection, filters, certainty)
            found = browsing_chart.speaking_by_date(connection, scope, exact)
        return bars(found["seconds"], found["analysed"]) | {"estimated": found["estimated"]}

    def people(self, name: str, order: browsing_people.Order, offset: int, limit: int) -> Row:
        with self._database.reading() as connection:
            return browsing_people.page_of_people(connection, name, order, offset, limit)

    def person(self, person: int) -> Row | None:
        """One who was merged is answered for by the survivor."""
        with self._database.reading() as connection:
            try:
                survivor = people.get(connection, person).id
            except NewsfaceError:
                return None
            return browsing_people.profile(connection, survivor)

    def review(self, programme: int | None, after: browsing_review.Place | None) -> Row:
        """The next question past a place in the queue, and how many wait there."""
        with self._database.reading() as connection:
            waiting, first = browsing_review.waiting(connection, programme, after)
            question = first and browsing_review.question(connection, first[1], first[2])
        return {
            "waiting": waiting,
            "more": waiting == browsing_review.COUNTED_UP_TO,
            "question": question and question | {"place": tuple(first)},
        }
