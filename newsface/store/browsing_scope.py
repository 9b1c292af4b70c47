"""Where in the archive a search can find anything, worked out from the indexes alone.

A page of results and a chart then read only a little of that, however large the archive is.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Select, func, select

from newsface.filters import Filters
from newsface.store import people, schema
from newsface.store.browsing import NEWEST_FIRST, listed
from newsface.store.conditions import (
    OWN_VERDICT,
    Certainty,
    Condition,
    matches,
    on_programmes,
    on_verdicts,
)
from newsface.store.schema import appearances, programmes, searches, verdicts

Ids = NDArray[np.int64]


class Scope:
    """`programmes` are those that may hold a match, newest first. `hits` has, for each table whose
    words are searched, the ids that match and the place in `programmes` of each."""

    def __init__(self, connection: Connection, filters: Filters, certainty: Certainty) -> None:
        self.filters = filters
        self.on_verdicts = on_verdicts(connection, filters, certainty)
        self.by_name = filters.name is not None or filters.person is not None
        self._others = None
        where = on_programmes(filters)
        if self.by_name:
            where.append(programmes.c.id.in_(_holding(connection, filters, certainty)))
        if filters.with_ is not None:
            self._others = people.spelt(people.spellings_like(connection, filters.with_))
            theirs = select(verdicts.c.programme_id).where(verdicts.c.person_id.in_(self._others))
            where.append(programmes.c.id.in_(theirs))
        ordered = select(programmes.c.id).where(*where).order_by(*NEWEST_FIRST)
        [self.programmes] = _columns(connection, ordered)
        self.hits = {
            table: _hits(connection, table, words, self.programmes)
            for table, words in (("soundbites", filters.said), ("stories", filters.about))
            if words is not None
        }
        self.places = np.arange(len(self.programmes))  # of those that have every kind of hit
        for _, places in self.hits.values():
            self.places = np.intersect1d(self.places, places)

    def hits_in(self, table: str, places: Ids) -> Ids:
        ids, own_places = self.hits[table]
        return ids[np.isin(own_places, places)]

    def on_appearances(self, places: Ids, **chosen: Ids) -> list[Condition]:
        """The filters, within these programmes, or within some `chosen` of a table's hits.

        Adding zero to a column keeps SQLite off its index, so that the narrowest list leads.
        """
        within = self.programmes[places].tolist()
        lists = [
            (column, (chosen[table] if table in chosen else self.hits_in(table, places)).tolist())
            for table, column in (
                ("soundbites", appearances.c.soundbite_id),
                ("stories", appearances.c.story_id),
            )
            if table in self.hits
        ] or [(appearances.c.programme_id, within)]
        conditions: list[Condition] = [
            (column + 0 if rank else column).in_(listed(ids))
            for rank, (column, ids) in enumerate(lists)
        ]
        return conditions + self._with(within)

    def _with(self, within: Collection[int]) -> list[Condition]:
        if self._others is None:
            return []
        theirs = (
            select(appearances.c.story_id)
            .join(verdicts, OWN_VERDICT)
            .where(
                verdicts.c.person_id.in_(self._others),
                (verdicts.c.programme_id + 0).in_(listed(within)),
            )
        )
        return [
            (appearances.c.story_id + 0).in_(theirs.correlate(None)),
            verdicts.c.person_id.is_(None) | verdicts.c.person_id.not_in(self._others),
        ]

    def on_parts(self, whole: bool) -> list[Condition]:
        """Of a soundbite that holds the words: the parts that do, or all if they straddle a cut.

        Where soundbites are listed `whole`, this matters only in one that a user has split.
        """
        if (words := self.filters.said) is None:
            return []

        def says(part: Any) -> Condition:
            own = searches["appearances"].c.rowid == part.c.id
            return matches("appearances", words).where(own).correlate(part).exists()

        part = appearances.alias()
        any_part = select(part.c.id).where(part.c.soundbite_id == appearances.c.soundbite_id)
        holds = says(appearances) | ~any_part.where(says(part)).exists()
        split = any_part.where(part.c.verdict != appearances.c.verdict).exists()
        return [~split | holds if whole else holds]


def _holding(connection: Connection, filters: Filters, certainty: Certainty) -> Select:
    where = on_verdicts(connection, replace(filters, confirmed=False), certainty)
    return select(verdicts.c.programme_id).where(*where)


def _hits(connection: Connection, table: str, words: str, within: Ids) -> tuple[Ids, Ids]:
    """A programme's rows are stored together, so its first and last id say which are its own."""
    row = schema.metadata.tables[table].c
    programme = listed(within.tolist()).subquery().c.value
    first, last = (
        func.coalesce(
            select(edge(row.id)).where(row.programme_id == programme).scalar_subquery(), 0
        )
        for edge in (func.min, func.max)
    )
    firsts, lasts = _columns(connection, select(first, last).select_from(programme.table))
    if not lasts.any():
        return lasts[:0], lasts[:0]
    inside = searches[table].c.rowid.between(int(firsts[firsts > 0].min()), int(lasts.max()))
    [ids] = _columns(connection, matches(table, words).where(inside))
    order = np.argsort(firsts)
    places = order[np.searchsorted(firsts[order], ids, "right") - 1]
    own = ids <= lasts[places]
    return ids[own], places[own]


def _columns(connection: Connection, statement: Select) -> list[Ids]:
    """By way of text, which is many times faster than a Python object for each row."""
    joined = select(*(func.group_concat(column) for column in statement.subquery().c))
    return [
        np.fromstring(text or "", np.int64, sep=",") for text in connection.execute(joined).one()
    ]
