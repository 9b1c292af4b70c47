"""What exports read besides the listings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, func, select

from newsface.filters import Filters
from newsface.store.conditions import NAMED_APPEARANCES, Condition, on_programmes
from newsface.store.schema import appearances, programmes, verdicts


def matching(
    connection: Connection, filters: Filters, where: Sequence[Condition] = ()
) -> list[Any]:
    """Programmes in the order of the listings. Given `where`, those with such an appearance."""
    statement = programmes.select().where(*on_programmes(filters))
    if where:
        having = select(appearances.c.programme_id).select_from(NAMED_APPEARANCES).where(*where)
        statement = statement.where(programmes.c.id.in_(having.correlate(None)))
    return list(connection.execute(statement.order_by(programmes.c.date, programmes.c.id)))


def files(connection: Connection) -> list[Any]:
    """Of every programme: its name, and where and what its sources are."""
    places = programmes.c["media_path", "captions_path", "media_stamp"]
    columns = programmes.c["video", "content_hash", "captions_hash"]
    return list(connection.execute(select(*columns, *places)))


def within(programme: int) -> Condition:
    return appearances.c.programme_id == programme


def namesakes(connection: Connection, programme: int) -> set[str]:
    """Names that two people in the programme share."""
    statement = select(verdicts.c.name).filter_by(programme_id=programme).group_by(verdicts.c.name)
    return set(
        connection.scalars(statement.having(func.count(verdicts.c.person_id.distinct()) > 1))
    )
