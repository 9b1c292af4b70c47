"""How long each person is seen and heard, with adverts left out."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Select, case, func, null, select

from newsface.errors import NewsfaceError
from newsface.filters import Filters
from newsface.store import entries
from newsface.store.conditions import (
    NAMED_APPEARANCES,
    in_chosen,
    on_appearances,
    on_programmes,
    on_verdicts,
)
from newsface.store.listings import Row
from newsface.store.schema import SECONDS, appearances, people, programmes, verdicts

GROUPINGS: dict[str, Any] = {
    "month": func.substr(programmes.c.date, 1, 7),
    "channel": programmes.c.channel,
    "show": programmes.c.show,
}


def list_people(connection: Connection, filters: Filters, by: str | None = None) -> list[Row]:
    if by is not None and by not in GROUPINGS:
        raise NewsfaceError(f"Cannot group by {by}. Give one of: {', '.join(GROUPINGS)}.")
    group = (GROUPINGS[by] if by else null()).label("grouping")
    named = (
        _seconds(connection, filters, group)
        .add_columns(
            verdicts.c.person_id,
            func.count(verdicts.c.programme_id.distinct()).label("programmes"),
        )
        .where(*on_verdicts(connection, filters, "named"))
        .group_by(verdicts.c.person_id)
        .subquery()
    )
    speaking = named.c.speaking_on_camera + named.c.speaking_off_camera
    statement = (
        select(named, people.c.name)
        .join(people, people.c.id == named.c.person_id)
        .where(named.c.on_screen + speaking > 0)
        .order_by(named.c.grouping, speaking.desc(), named.c.on_screen.desc(), people.c.name)
    )
    context, authorities = _context(connection, filters, group), entries.authorities(connection)
    return [
        {
            **({by: row.grouping} if by else {}),
            "id": row.person_id,
            "name": row.name,
            **{name: round(row._mapping[name], 1) for name in SECONDS},
            "programmes": row.programmes,
            **context[row.grouping],
            "authorities": authorities.get(row.person_id, []),
        }
        for row in connection.execute(statement)
    ]


def _seconds(connection: Connection, filters: Filters, group: Any) -> Select:
    """Each verdict carries its totals; appearances are summed only where a filter needs them."""
    parts: Any = verdicts.c[SECONDS]
    source, where = verdicts.join(programmes), on_appearances(connection, filters)
    if where:
        seen, heard = appearances.c.x.is_not(None), appearances.c.speaking
        length = appearances.c.end - appearances.c.start
        parts = [case((when, length), else_=0.0) for when in (seen, seen & heard, ~seen & heard)]
        source, where = NAMED_APPEARANCES, [*where, appearances.c.story_id.is_not(None)]
    sums = [func.sum(part).label(name) for part, name in zip(parts, SECONDS, strict=True)]
    statement = (
        select(group, *sums).select_from(source).where(*where, *in_chosen(verdicts, filters))
    )
    return statement.group_by("grouping")


def _context(connection: Connection, filters: Filters, group: Any) -> dict[str | None, Row]:
    """What a person's seconds must be read against: those with no name, and all that was seen."""
    anyone = replace(filters, name=None, person=None, confirmed=False)
    nameless = _seconds(connection, anyone, group).where(
        verdicts.c.person_id.is_(None), *on_verdicts(connection, anyone, "all")
    )
    unnamed = {key: seconds for key, *seconds in connection.execute(nameless)}
    hours = select(group, func.sum(programmes.c.news_seconds) / 3600).where(*on_programmes(anyone))
    context = {}
    for key, analysed in connection.execute(hours.group_by("grouping")):
        seen, *heard = unnamed.get(key, (0.0, 0.0, 0.0))
        context[key] = {
            "unnamed_on_screen": round(seen, 1),
            "unnamed_speaking": round(sum(heard), 1),
            "hours_analysed": round(analysed, 4),
        }
    return context
