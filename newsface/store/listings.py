"""Appearances, stories and programmes, as the rows that users get."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import Any, TypeAlias

from sqlalchemy import Connection, Select, and_, func, select, tuple_

from newsface.errors import NewsfaceError
from newsface.filters import Filters
from newsface.store import schema
from newsface.store.conditions import (
    NAMED_APPEARANCES,
    OWN_VERDICT,
    Certainty,
    Condition,
    in_chosen,
    matches,
    on_appearances,
    on_programmes,
    on_verdicts,
)
from newsface.store.schema import appearances, guesses, programmes, spellings, stories, verdicts

Row: TypeAlias = dict[str, Any]
PATH = func.coalesce(programmes.c.media_path, programmes.c.captions_path).label("path")


def conditions(connection: Connection, filters: Filters, certainty: Certainty) -> list[Condition]:
    return [
        *in_chosen(appearances, filters),
        *on_verdicts(connection, filters, certainty),
        *on_appearances(connection, filters),
    ]


def count(connection: Connection, where: Iterable[Condition]) -> int:
    statement = select(func.count()).select_from(NAMED_APPEARANCES).where(*where)
    return connection.execute(statement).scalar_one()


def _guess(rank: int) -> tuple[Any, Any]:
    guess, spelling = guesses.alias(), spellings.alias()
    own = and_(
        guess.c.programme_id == verdicts.c.programme_id,
        guess.c.verdict == verdicts.c.number,
        guess.c.rank == rank,
    )
    name = select(spelling.c.name).where(spelling.c.id == guess.c.spelling_id).scalar_subquery()
    columns = (name, guess.c.probability, guess.c.evidence)
    return (guess, own), [column.label(f"guess_{rank}_{n}") for n, column in enumerate(columns)]


def _appearances(where: Iterable[Condition]) -> Select:
    (first, first_columns), (second, second_columns) = _guess(1), _guess(2)
    joined = NAMED_APPEARANCES.outerjoin(stories, stories.c.id == appearances.c.story_id)
    return (
        select(
            appearances,
            *verdicts.c["name", "person_id", "role_line", "shown", "confirmed"],
            *programmes.c["video", "channel", "show", "date"],
            stories.c.number.label("story"),
            *first_columns,
            *second_columns,
        )
        .select_from(joined.outerjoin(*first).outerjoin(*second))
        .where(*where)
        .order_by(programmes.c.date, programmes.c.id, appearances.c.id)
    )


def _row(found: Any) -> Row:
    box = (found.x, found.y, found.width, found.height)
    return {
        "id": found.id,
        "video": found.video,
        "story": found.story,
        "start": round(found.start, 3),
        "end": round(found.end, 3),
        "speaking": found.speaking,
        "role": found.role,
        "box": None if found.x is None else [round(side, 4) for side in box],
        "text": found.text,
        "name": found.name,
        "role_line": found.role_line,
        "confirmed": found.confirmed,
        "candidates": [
            {"name": name, "probability": probability, "evidence": evidence}
            for name, probability, evidence in (found[-6:-3], found[-3:])
            if name is not None
        ],
        "name_as_shown": found.shown,
        "person": found.person_id,
        "speaker": found.speaker,
        "programme": found.programme_id,
        "channel": found.channel,
        "show": found.show,
        "date": found.date,
    }


def list_appearances(connection: Connection, where: Iterable[Condition]) -> list[Row]:
    return [_row(found) for found in connection.execute(_appearances(where))]


def one_appearance(connection: Connection, appearance: int) -> Row:
    found = 0 < appearance < 2**63 and list_appearances(
        connection, [appearances.c.id == appearance]
    )
    if not found:
        raise NewsfaceError(
            f"There is no appearance {appearance}. `newsface query --all` lists ids."
        )
    return found[0]


def stored_appearance(connection: Connection, appearance: int) -> Any:
    own = appearances.select().filter_by(id=one_appearance(connection, appearance)["id"])
    return connection.execute(own).one()


def list_soundbites(connection: Connection, where: Iterable[Condition]) -> list[Row]:
    """Every soundbite of which a part matches, whole, told by its longest part on camera."""
    key = appearances.c.soundbite_id, func.coalesce(verdicts.c.person_id, 0)
    matching = select(*key).select_from(NAMED_APPEARANCES).where(*where).correlate(None)
    found = connection.execute(_appearances([tuple_(*key).in_(matching)]))
    rows = []
    for _, group in groupby(found, lambda part: (part.soundbite_id, part.person_id)):
        parts = [_row(part) for part in group]
        lead = max(parts, key=lambda part: (part["box"] is not None, part["end"] - part["start"]))
        whole = {
            "start": parts[0]["start"],
            "end": max(part["end"] for part in parts),
            "text": " ".join(part["text"] for part in parts if part["text"]),
            "appearances": [part["id"] for part in parts],
        }
        rows.append(lead | whole)
    return rows


def list_stories(connection: Connection, filters: Filters) -> list[Row]:
    where = in_chosen(stories, filters)
    if filters.about is not None:
        where.append(stories.c.id.in_(matches("stories", filters.about)))
    names = (
        select(func.json_group_array(verdicts.c.name.distinct(), type_=schema.JSON))
        .select_from(appearances.join(verdicts, OWN_VERDICT))
        .where(appearances.c.story_id == stories.c.id, verdicts.c.name.is_not(None))
        .scalar_subquery()
    )
    statement = (
        select(
            programmes.c.video,
            stories.c.number.label("story"),
            func.round(stories.c.start, 3).label("start"),
            func.round(stories.c.end, 3).label("end"),
            names.label("names"),
            stories.c.text,
            programmes.c.id.label("programme"),
        )
        .join_from(stories, programmes)
        .where(*where)
        .order_by(programmes.c.date, programmes.c.id, stories.c.number)
    )
    return [dict(row) for row in connection.execute(statement).mappings()]


def list_programmes(connection: Connection, filters: Filters) -> list[Row]:
    def counted(column: Any) -> Any:
        own = column.table.c.programme_id == programmes.c.id
        return select(func.count(column.distinct())).where(own).scalar_subquery()

    statement = (
        select(
            *programmes.c["id", "video"],
            func.round(programmes.c.duration, 3).label("duration"),
            *programmes.c[*schema.DESCRIPTION, "cues", "pipeline"],
            counted(stories.c.id).label("stories"),
            counted(verdicts.c.person_id).label("people"),
            *programmes.c["notes", "ingested", "frame_rate", "timecode", "aspect"],
            PATH,
            *programmes.c["captions_path", "content_hash"],
        )
        .where(*on_programmes(filters))
        .order_by(programmes.c.date, programmes.c.id)
    )
    return [dict(row) for row in connection.execute(statement).mappings()]


def with_shots(
    connection: Connection, filters: Filters, shortest: float
) -> dict[int, tuple[Any, list[tuple[float, float]]]]:
    """Each programme by id, with the starts and ends of its shots, but for black, bars and snow."""
    shots = schema.shots
    chosen = programmes.select().where(*on_programmes(filters))
    rows = {row.id: row for row in connection.execute(chosen)}
    spans = connection.execute(
        select(*shots.c["programme_id", "start", "end"])
        .where(shots.c.kind == "picture", shots.c.end - shots.c.start >= shortest)
        .where(shots.c.programme_id.in_(chosen.with_only_columns(programmes.c.id)))
        .order_by(shots.c.programme_id, shots.c.number)
    )
    return {
        programme: (rows[programme], [(start, end) for _, start, end in own])
        for programme, own in groupby(spans, lambda span: span[0])
    }
