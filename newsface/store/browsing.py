"""The catalogue and single programmes, as the pages show them."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import Connection, Select, func, select, tuple_

from newsface.filters import Filters
from newsface.store import schema
from newsface.store.conditions import OWN_VERDICT, InOrder, on_programmes
from newsface.store.listings import PATH, Row
from newsface.store.schema import appearances, guesses, programmes, spellings, tracks, verdicts

SPEAKING = verdicts.c.speaking_on_camera + verdicts.c.speaking_off_camera
NEWEST_FIRST = programmes.c.date.desc(), programmes.c.id.desc()
HEADING = tuple(programmes.c["id", "video", "duration", *schema.DESCRIPTION, "cues"])
PEOPLE_A_PROGRAMME = 5

SpeakerKey = tuple[int, int]  # a programme, and a verdict's number in it


WITH_VERDICTS = InOrder(appearances, verdicts, OWN_VERDICT)


def listed(values: Iterable[Any]) -> Select:
    """For IN, with no limit on how many."""
    return select(func.json_each(json.dumps(list(values))).table_valued("value").c.value)


def rows(connection: Connection, statement: Select) -> list[Row]:
    result = connection.execute(statement)
    keys = list(result.keys())
    return [dict(zip(keys, row, strict=True)) for row in result.all()]


def overview(connection: Connection) -> Row:
    def values(column: Any) -> list[str]:
        return list(connection.scalars(select(column).where(column > "").group_by(column)))

    totals = select(
        func.count().label("programmes"), func.total(programmes.c.duration).label("seconds")
    )
    facets = {"channels": values(programmes.c.channel), "shows": values(programmes.c.show)}
    return rows(connection, totals)[0] | facets


def page_of_programmes(
    connection: Connection, filters: Filters, words: str, offset: int, limit: int
) -> Row:
    described = func.printf("%s %s %s %s %s", *programmes.c["video", *schema.DESCRIPTION[:4]])
    holding = (described.contains(word, autoescape=True) for word in words.split())
    statement = select(programmes.c.id).where(*on_programmes(filters), *holding)
    ids = list(connection.scalars(statement.order_by(*NEWEST_FIRST)))
    shown = ids[offset : offset + limit]
    page = select(*HEADING).where(programmes.c.id.in_(shown)).order_by(*NEWEST_FIRST)
    people = _named_in(connection, shown)
    items = [row | people[row["id"]] for row in rows(connection, page)]
    return {"total": len(ids), "items": items}


def _named_in(connection: Connection, ids: Collection[int]) -> dict[int, Row]:
    """Guests come before the anchors, who tell one edition from another least."""
    statement = (
        select(*verdicts.c["programme_id", "number", "person_id", "name"])
        .where(verdicts.c.programme_id.in_(ids), verdicts.c.name.is_not(None))
        .order_by(verdicts.c.role.is_("anchor"), SPEAKING.desc())
    )
    named: dict[int, dict[int, Any]] = {programme: {} for programme in ids}
    for row in connection.execute(statement).all():
        named[row.programme_id].setdefault(row.person_id, row)
    first = {key: list(own.values())[:PEOPLE_A_PROGRAMME] for key, own in named.items()}
    faces = faces_of(connection, [row[:2] for own in first.values() for row in own])
    return {
        programme: {
            "named": len(named[programme]),
            "people": [
                {"id": row.person_id, "name": row.name, "face": faces.get(row[:2])} for row in own
            ],
        }
        for programme, own in first.items()
    }


def faces_of(connection: Connection, speakers: Collection[SpeakerKey]) -> dict[SpeakerKey, int]:
    """The appearance that shows each speaker best, if they are seen at all."""
    pairs = func.json_each(json.dumps(list(speakers))).table_valued("value")
    wanted = select(*(func.json_extract(pairs.c.value, f"$[{index}]") for index in (0, 1)))
    key = appearances.c["programme_id", "verdict"]
    programme, number = wanted.subquery().c
    size = appearances.c.height * func.min(appearances.c.end - appearances.c.start, 3)
    statement = (
        select(*key, appearances.c.id, func.max(size))  # SQLite gives the row of the maximum
        .where(tuple_(*key) == tuple_(programme, number), appearances.c.track.is_not(None))
        .group_by(*key)
    )
    return {(row[0], row[1]): row.id for row in connection.execute(statement)}


def thumbnail(connection: Connection, appearance: int) -> bytes | None:
    own = tuple_(*tracks.c["programme_id", "number"]) == tuple_(
        *appearances.c["programme_id", "track"]
    )
    return connection.scalar(select(tracks.c.thumbnail).where(own, appearances.c.id == appearance))


def heading(connection: Connection, programme: int) -> Row | None:
    statement = select(*HEADING, *programmes.c["aspect", "notes"], PATH)
    return next(iter(rows(connection, statement.where(programmes.c.id == programme))), None)


def _spans(table: Any, programme: int, *columns: Any) -> Select:
    edges = (func.round(table.c[edge], 3).label(edge) for edge in ("start", "end"))
    return select(*columns, *edges).where(table.c.programme_id == programme).order_by(table.c.start)


def turns(connection: Connection, programme: int, only: Collection[int] | None = None) -> list[Row]:
    speaker = appearances.c.verdict.label("speaker")
    own = _spans(appearances, programme, *appearances.c["id", "track", "speaking", "text"], speaker)
    return rows(connection, own if only is None else own.where(appearances.c.id.in_(listed(only))))


def timeline(connection: Connection, programme: int) -> Row:
    return {
        "stories": rows(connection, _spans(schema.stories, programme, schema.stories.c.number)),
        "adverts": rows(connection, _spans(schema.adverts, programme)),
        "speakers": _speakers(connection, programme),
        "appearances": turns(connection, programme),
    }


def _speakers(connection: Connection, programme: int) -> list[Row]:
    statement = select(
        *verdicts.c["number", "name", "role", "role_line", "confirmed", "on_screen"],
        verdicts.c.person_id.label("person"),
        SPEAKING.label("speaking"),
    ).where(verdicts.c.programme_id == programme)
    speakers: dict[int, Row] = {
        row["number"]: {**row, "candidates": []} for row in rows(connection, statement)
    }
    candidates = (
        select(*guesses.c["verdict", "probability", "evidence"], spellings.c.name)
        .join(spellings)
        .where(guesses.c.programme_id == programme)
        .order_by(guesses.c.verdict, guesses.c.rank)
    )
    for candidate in rows(connection, candidates):
        speakers[candidate.pop("verdict")]["candidates"].append(candidate)
    faces = faces_of(connection, [(programme, number) for number in speakers])
    return [row | {"face": faces.get((programme, number))} for number, row in speakers.items()]


def tracks_during(connection: Connection, programme: int, start: float, end: float) -> list[Any]:
    statement = select(*tracks.c["number", "times", "boxes"]).where(
        tracks.c.programme_id == programme, tracks.c.end >= start, tracks.c.start <= end
    )
    return list(connection.execute(statement))
