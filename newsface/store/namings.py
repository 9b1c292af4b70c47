"""The names that users see, and the links between programmes that some of them rest on."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, and_, bindparam, func, select

from newsface.conclusions import Link, Naming
from newsface.records import Embedding
from newsface.store import schema
from newsface.store.analyses import plain_evidence
from newsface.store.database import clear, insert_all, insert_numbered, rows_of
from newsface.store.observations import embedding_of
from newsface.store.people import spelling_ids
from newsface.store.schema import appearances, embeddings, links, programmes, verdicts

NAMES_KEPT = 2
EXEMPLARS_A_PERSON = 3
MOST_EXEMPLARS = 10_000


def save(
    connection: Connection,
    programme: int,
    namings: Sequence[Naming],
    summaries: Sequence[Mapping[str, Any]],
    rows: Sequence[Any],
) -> None:
    """`summaries` has each naming's other columns; `rows` are the programme's appearances."""
    clear(connection, programme, verdicts, schema.guesses)
    columns = (
        {**vars(naming), "name": naming.name, "person_id": naming.person, **summary}
        for naming, summary in zip(namings, summaries, strict=True)
    )
    insert_numbered(connection, verdicts, programme, columns)
    kept = [
        (number, rank, guess)
        for number, naming in enumerate(namings)
        for rank, guess in enumerate(naming.guesses[:NAMES_KEPT], 1)
    ]
    ids = spelling_ids(connection, {guess.name for *_, guess in kept})
    guesses = (
        {
            "programme_id": programme,
            "verdict": number,
            "rank": rank,
            "spelling_id": ids[guess.name],
            "probability": round(float(guess.probability), 4),
            "evidence": plain_evidence(guess.evidence),
        }
        for number, rank, guess in kept
    )
    insert_all(connection, schema.guesses, guesses)
    moved = [
        {"moved": rows[index].id, "verdict": number}
        for number, naming in enumerate(namings)
        for index in naming.appearances
        if rows[index].verdict != number
    ]
    if moved:
        connection.execute(
            appearances.update().where(appearances.c.id == bindparam("moved")), moved
        )


def save_links(connection: Connection, programme: int, found: Mapping[int, Link]) -> bool:
    """Whether the programme has links now, or had any."""
    had = rows_of(connection, links, programme)
    if had:
        clear(connection, programme, links)
    rows = ({"programme_id": programme, "number": bag, **vars(link)} for bag, link in found.items())
    insert_all(connection, links, rows)
    return bool(had or found)


def load_links(connection: Connection, programme: int) -> list[Any]:
    """Each link whose source still has a name of its own, with that name."""
    if not rows_of(connection, links, programme):  # as for most, and far quicker to ask
        return []
    source = and_(
        verdicts.c.programme_id == links.c.source_programme, verdicts.c.number == links.c.source_bag
    )
    statement = (
        select(links, verdicts.c.name, verdicts.c.person_id, programmes.c.video)
        .join(verdicts, source)
        .join(programmes, programmes.c.id == links.c.source_programme)
        .where(links.c.programme_id == programme, verdicts.c.name.is_not(None), ~verdicts.c.linked)
    )
    return list(connection.execute(statement))


def linked_to(connection: Connection, sources: Collection[int]) -> list[int]:
    statement = select(links.c.programme_id).where(links.c.source_programme.in_(sources))
    return list(connection.scalars(statement.distinct()))


def exemplars(connection: Connection) -> dict[tuple[int, int, int, str], dict[str, Embedding]]:
    """The latest voices and faces of named people, by programme, bag, person and name."""
    age = func.row_number().over(
        partition_by=verdicts.c.person_id, order_by=verdicts.c.programme_id.desc()
    )
    named = (
        select(*verdicts.c["programme_id", "number", "person_id", "name"], age.label("age"))
        .join(programmes)
        .where(
            verdicts.c.person_id.is_not(None),
            ~verdicts.c.linked,
            verdicts.c.speaking_on_camera > 0,
            programmes.c.settings[("naming", "link_programmes")].as_boolean(),
        )
        .subquery()
    )
    latest = (
        select(named)
        .where(named.c.age <= EXEMPLARS_A_PERSON)
        .order_by(named.c.programme_id.desc())
        .limit(MOST_EXEMPLARS)
        .subquery()
    )
    theirs = and_(
        embeddings.c.programme_id == latest.c.programme_id,
        embeddings.c.owner == "bags",
        embeddings.c.number == latest.c.number,
    )
    statement = select(latest, *embeddings.c["kind", "model", "vector"]).join(embeddings, theirs)
    found: dict[tuple[int, int, int, str], dict[str, Embedding]] = {}
    for row in connection.execute(statement):
        key = row.programme_id, row.number, row.person_id, row.name
        found.setdefault(key, {})[row.kind] = embedding_of(row)
    return found
