"""What users entered: corrections and anonymity labels."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, func, insert, select, union

from newsface.corrections import Correction, Place
from newsface.store.database import insert_all, now, rows_with
from newsface.store.schema import anonymity_labels, corrections, people, programmes


def add_correction(connection: Connection, content_hash: str | None, correction: Correction) -> int:
    row = {
        "made": now(),
        "kind": correction.kind,
        "content_hash": content_hash,
        "places": [vars(place) for place in correction.places],
        "value": correction.value,
        "person_id": correction.person,
        "other_id": correction.other,
    }
    return connection.execute(insert(corrections).returning(corrections.c.id), row).scalar_one()


def standing(connection: Connection, **columns: Any) -> list[Correction]:
    """The corrections with these values that are not undone, oldest first."""
    return [
        Correction(
            row.kind,
            tuple(Place(**place) for place in row.places),
            row.value,
            row.person_id,
            row.other_id,
            row.made,
        )
        for row in rows_with(connection, corrections, undone=None, **columns)
    ]


def history(connection: Connection, limit: int | None = None, **columns: Any) -> list[Any]:
    """Newest first, with the programme and the people that each concerns."""
    chosen = corrections.select().filter_by(**columns).subquery()
    other = people.alias()
    statement = (
        select(
            chosen,
            programmes.c.id.label("programme"),
            programmes.c.video,
            people.c.name.label("person_name"),
            other.c.name.label("other_name"),
        )
        .select_from(chosen)
        .outerjoin(programmes, programmes.c.content_hash == chosen.c.content_hash)
        .outerjoin(people, people.c.id == chosen.c.person_id)
        .outerjoin(other, other.c.id == chosen.c.other_id)
        .order_by(chosen.c.id.desc())
        .limit(limit)
    )
    return list(connection.execute(statement))


def mark_undone(connection: Connection, correction: int) -> None:
    connection.execute(corrections.update().filter_by(id=correction).values(undone=now()))


def authorities(connection: Connection) -> dict[int, list[str]]:
    statement = (
        select(func.coalesce(people.c.merged_into, people.c.id), corrections.c.value)
        .join(corrections, corrections.c.person_id == people.c.id)
        .where(corrections.c.kind == "authority", corrections.c.undone.is_(None))
        .distinct()
    )
    found: dict[int, list[str]] = {}
    for person, address in connection.execute(statement):
        found.setdefault(person, []).append(address)
    return found


def add_labels(connection: Connection, given: Iterable[tuple[str, Place, bool]]) -> None:
    """A new label for a place replaces the old one."""
    rows = [
        {"content_hash": content_hash, "place": vars(place), "named": named, "made": now()}
        for content_hash, place, named in given
    ]
    insert_all(connection, anonymity_labels, rows)
    label = anonymity_labels.c
    latest = select(func.max(label.id)).group_by(label.content_hash, label.place)
    connection.execute(anonymity_labels.delete().where(label.id.not_in(latest)))


def labels(connection: Connection, content_hash: str) -> list[tuple[Place, bool]]:
    statement = anonymity_labels.select().filter_by(content_hash=content_hash).order_by("id")
    return [(Place(**row.place), row.named) for row in connection.execute(statement)]


def hashes_with_entries(connection: Connection) -> set[str]:
    both = union(select(corrections.c.content_hash), select(anonymity_labels.c.content_hash))
    return set(connection.scalars(both))


def delete_for(connection: Connection, content_hash: str) -> None:
    for table in (corrections, anonymity_labels):
        connection.execute(table.delete().filter_by(content_hash=content_hash))
