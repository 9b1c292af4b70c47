"""The speakers that the review queue asks about, most pressing first."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Connection, func, select, tuple_

from newsface.store import listings
from newsface.store.browsing import faces_of
from newsface.store.listings import Row
from newsface.store.schema import appearances, bags, verdicts

Place = tuple[float, int, int]  # in the queue: priority, programme and verdict
COUNTED_UP_TO = 10_000
LONG_ENOUGH = 3.0  # seconds in which to know someone
NEIGHBOURS = 40  # appearances searched for the words before and after


def waiting(connection: Connection, programme: int | None, after: Place | None) -> tuple[int, Any]:
    """How many questions lie past this place, and the first of them."""
    place = verdicts.c["priority", "programme_id", "number"]
    where: list[Any] = [verdicts.c.priority.is_not(None)]
    if programme is not None:
        where.append(verdicts.c.programme_id == programme)
    if after is not None:
        where.append(tuple_(*place) < after)
    some = select(verdicts.c.priority).where(*where).limit(COUNTED_UP_TO).subquery()
    first = select(*place).where(*where).order_by(*(column.desc() for column in place)).limit(1)
    count = connection.execute(select(func.count()).select_from(some)).scalar_one()
    return count, connection.execute(first).first()


def question(connection: Connection, programme: int, verdict: int) -> Row:
    """Put through the speaker's first speech on camera, where they are likeliest to be named."""
    own = listings.list_appearances(
        connection, [appearances.c.programme_id == programme, appearances.c.verdict == verdict]
    )
    lead = max(own, key=_fitness)
    face = faces_of(connection, [(programme, verdict)]).get((programme, verdict))
    bag = select(appearances.c.bag).where(appearances.c.id == lead["id"]).scalar_subquery()
    candidates = select(bags.c.candidates).filter_by(programme_id=programme, number=bag)
    before, after = (_words_beside(connection, lead, verdict, side) for side in (-1, 1))
    return {
        "appearance": lead | {"face": lead["id"] if lead["box"] else face},
        "faces": [row["id"] for row in own if row["box"]],
        "names": [candidate["name"] for candidate in connection.scalar(candidates) or ()],
        "before": before,
        "after": after,
    }


def _fitness(row: Row) -> tuple[bool, bool, float]:
    return row["speaking"], row["box"] is not None, min(row["end"] - row["start"], LONG_ENOUGH)


def _words_beside(connection: Connection, lead: Row, verdict: int, side: int) -> str | None:
    """The nearest words of someone else: where introductions and thanks are."""
    reach = sorted((lead["id"], lead["id"] + side * NEIGHBOURS))
    statement = select(appearances.c.text).where(
        appearances.c.id.between(*reach),
        appearances.c.programme_id + 0 == lead["programme"],
        appearances.c.verdict != verdict,
        appearances.c.text != "",
    )
    return connection.scalar(statement.order_by(appearances.c.id * side).limit(1))
