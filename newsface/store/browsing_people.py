"""People, as the pages show them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, Literal

from sqlalchemy import Connection, bindparam, func, select

from newsface.store import entries, people, schema
from newsface.store.browsing import NEWEST_FIRST, WITH_VERDICTS, SpeakerKey, faces_of, rows
from newsface.store.conditions import OWN_VERDICT, InOrder
from newsface.store.listings import Row
from newsface.store.schema import SECONDS, appearances, programmes, verdicts

Order = Literal["airtime", "name"]
RECENT_FOR_A_CARD = 8  # speakers looked through for a face and a role line
FACES = 24
COMPANIONS = 12
PROGRAMMES_FOR_COMPANIONS = 20
ROLE_LINES = 12


def page_of_people(connection: Connection, name: str, order: Order, offset: int, limit: int) -> Row:
    person = schema.people.c
    in_use = person.airtime > 0
    first = (person.airtime.desc(), person.id.desc()) if order == "airtime" else (person.name,)
    ordered = select(person.id).order_by(*first)
    if name:
        spelt = people.spelt(people.spellings_like(connection, name))
        every = connection.scalars(ordered.where(in_use, person.id.in_(spelt))).all()
        total, shown = len(every), every[offset : offset + limit]
    else:
        total = connection.execute(select(func.count()).where(in_use)).scalar_one()
        shown = connection.scalars(ordered.where(in_use).offset(offset).limit(limit)).all()
    return {"total": total, "items": cards(connection, shown)}


def cards(connection: Connection, ids: Collection[int]) -> list[Row]:
    """Each with a recent face and role line, in the order given."""
    latest = (
        select(*verdicts.c["programme_id", "number", "role_line", "on_screen"])
        .where(verdicts.c.person_id == bindparam("person"))
        .order_by(verdicts.c.programme_id.desc())
        .limit(RECENT_FOR_A_CARD)
    )
    recent = {person: connection.execute(latest, {"person": person}).all() for person in ids}
    seen = {
        person: max(own, key=lambda row: row.on_screen)[:2] for person, own in recent.items() if own
    }
    faces = faces_of(connection, list(seen.values()))
    named = select(*schema.people.c["id", "name", "airtime"]).where(schema.people.c.id.in_(ids))
    found = {row["id"]: row for row in rows(connection, named)}
    return [
        found[person]
        | {
            "face": faces.get(seen[person]) if own else None,
            "role_line": next((row.role_line for row in own if row.role_line), None),
        }
        for person, own in recent.items()
    ]


def profile(connection: Connection, person: int) -> Row:
    speakers = connection.execute(
        select(
            *verdicts.c["programme_id", "number", "role", "role_line", "confirmed", *SECONDS],
            programmes.c.date,
        )
        .join(programmes)
        .where(verdicts.c.person_id == person)
        .order_by(*NEWEST_FIRST)
    ).all()
    keys = [(row[0], row[1]) for row in speakers]
    _, _, roles, _, confirmed, *seconds, dates = zip(*speakers, strict=True) if keys else [()] * 9
    seen = [key for key, on_screen in zip(keys, seconds[0], strict=True) if on_screen]
    own_programmes = list(dict.fromkeys(programme for programme, _ in keys))
    return cards(connection, [person])[0] | {
        **{name: round(sum(each), 1) for name, each in zip(SECONDS, seconds, strict=True)},
        "programmes": len(own_programmes),
        "confirmed": sum(confirmed),
        "role": next(iter(Counter(filter(None, roles)).most_common(1)), (None,))[0],
        "first": min(filter(None, dates), default=None),
        "last": max(filter(None, dates), default=None),
        "spellings": sorted(people.spellings_of(connection, [person])),
        "authorities": entries.authorities(connection).get(person, []),
        "role_lines": _role_lines(speakers),
        "faces": _faces(connection, seen[:: -(-len(seen) // FACES) or 1]),
        "companions": _companions(connection, person, own_programmes[:PROGRAMMES_FOR_COMPANIONS]),
        "companions_from": min(len(own_programmes), PROGRAMMES_FOR_COMPANIONS),
    }


def _role_lines(speakers: Sequence[Any]) -> list[Row]:
    dates: dict[str, list[str | None]] = {}
    for _, _, _, line, *_, date in speakers:
        if line:
            dates.setdefault(line, []).append(date)
    return [
        {
            "text": line,
            "count": len(shown),
            "first": min(filter(None, shown), default=None),
            "last": max(filter(None, shown), default=None),
        }
        for line, shown in sorted(dates.items(), key=lambda pair: -len(pair[1]))[:ROLE_LINES]
    ]


def _faces(connection: Connection, speakers: Collection[SpeakerKey]) -> list[Row]:
    statement = (
        select(
            *appearances.c["id", "start"],
            programmes.c.id.label("programme"),
            *programmes.c["video", "date"],
        )
        .join(programmes)
        .where(appearances.c.id.in_(faces_of(connection, speakers).values()))
    )
    return rows(connection, statement.order_by(*NEWEST_FIRST))


def _companions(connection: Connection, person: int, within: Collection[int]) -> list[Row]:
    """Those who are named in most of this person's stories."""
    theirs = (
        select(appearances.c.story_id)
        .select_from(InOrder(verdicts, appearances, OWN_VERDICT))
        .where(verdicts.c.person_id == person, verdicts.c.programme_id.in_(within))
    )
    named = (
        select(verdicts.c.person_id, func.count(appearances.c.story_id.distinct()))
        .select_from(WITH_VERDICTS)
        .where(appearances.c.story_id.in_(theirs.correlate(None)), verdicts.c.person_id != person)
        .group_by(verdicts.c.person_id)
    )
    shared = Counter({row[0]: row[1] for row in connection.execute(named)})
    most = [who for who, _ in shared.most_common(COMPANIONS)]
    return [card | {"stories": shared[card["id"]]} for card in cards(connection, most)]
