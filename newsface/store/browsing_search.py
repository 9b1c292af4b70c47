"""The rows of `query`, a page at a time, with the newest programmes first."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Connection, func, select

from newsface.store import listings
from newsface.store.browsing import WITH_VERDICTS, faces_of
from newsface.store.browsing_scope import Scope
from newsface.store.listings import Row
from newsface.store.schema import appearances, verdicts

Cursor = tuple[int, int]  # a programme, and how many of its rows have been given
FIRST_BATCH, GROWTH, LARGEST_BATCH = 2, 3, 500  # programmes read at a time


def page(
    connection: Connection, scope: Scope, soundbites: bool, after: Cursor | None, limit: int
) -> Row:
    unit = appearances.c.soundbite_id if soundbites else appearances.c.id
    keys = _keys(connection, scope, unit, after, limit + 1)
    wanted = {key[2:]: rank for rank, key in enumerate(keys[:limit])}
    parts = connection.execute(
        select(*appearances.c["id", "programme_id", "verdict"], unit.label("unit")).where(
            unit.in_({key[0] for key in wanted})
        )
    ).all()
    part_of = {part.id: part for part in parts}
    listing = listings.list_soundbites if soundbites else listings.list_appearances
    found = listing(connection, [appearances.c.id.in_(part_of)])

    def rank(row: Row) -> int:
        return wanted.get((part_of[row["id"]].unit, row["person"] or 0), -1)

    items = sorted((row for row in found if rank(row) >= 0), key=rank)
    unseen = {row["id"]: part_of[row["id"]][1:3] for row in items if row["box"] is None}
    faces = faces_of(connection, set(unseen.values()))
    for row in items:
        row["face"] = faces.get(unseen[row["id"]]) if row["id"] in unseen else row["id"]
    return {"items": items, "next": keys[limit][:2] if len(keys) > limit else None}


def _keys(
    connection: Connection, scope: Scope, unit: Any, after: Cursor | None, count: int
) -> list[tuple[int, int, int, int]]:
    """For each row: its cursor, its soundbite or appearance, and its person or zero."""
    places, size = scope.places, FIRST_BATCH
    keys: list[tuple[int, int, int, int]] = []
    if after is not None:
        places = places[(scope.programmes[places] == after[0]).cumsum() > 0]
    while len(places) and len(keys) < count:
        batch, places = places[:size], places[size:]
        matching = (
            select(appearances.c.programme_id, unit, func.coalesce(verdicts.c.person_id, 0))
            .select_from(WITH_VERDICTS)
            .where(unit + 0 > 0, *scope.on_appearances(batch), *scope.on_verdicts)
            .where(*scope.on_parts(whole=unit is appearances.c.soundbite_id))
            .order_by(appearances.c.id + 0)
        )
        found: dict[int, list[Any]] = {key: [] for key in scope.programmes[batch].tolist()}
        for programme, *key in dict.fromkeys(connection.execute(matching)):
            found[programme].append((programme, len(found[programme]), *key))
        for programme, own in found.items():
            keys += own[after[1] :] if after and programme == after[0] else own
        size = min(size * GROWTH, LARGEST_BATCH)
    return keys[:count]
