"""People and their spellings. A person's id lasts for as long as they are in the archive."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import Connection, Select, bindparam, exists, func, insert, intersect, select, union

from newsface.captions.spelling import fold
from newsface.errors import NewsfaceError
from newsface.store.database import insert_all
from newsface.store.schema import (
    corrections,
    guesses,
    known_as,
    people,
    programmes,
    spelling_words,
    spellings,
    verdicts,
)

MOST_WORDS = 20

# Made once, as `label` runs them for every programme.
_SPELLINGS = spellings.select().where(spellings.c.name.in_(bindparam("names")))
_KNOWN = known_as.select().where(
    known_as.c.spelling_id.in_(bindparam("ids")), known_as.c.scope.in_(bindparam("scopes"))
)
_MERGED = people.select().where(people.c.merged_into > 0)


def words_of(name: str) -> list[str]:
    return fold(name.replace("-", " ")).split()


def spelling_ids(connection: Connection, names: Collection[str]) -> dict[str, int]:
    """Adds those that are new."""
    ids = {row.name: row.id for row in connection.execute(_SPELLINGS, {"names": list(names)})}
    if new := sorted(set(names) - ids.keys()):
        insert_all(connection, spellings, ({"name": name} for name in new))
        ids |= {row.name: row.id for row in connection.execute(_SPELLINGS, {"names": new})}
        words = (
            {"word": word, "spelling_id": ids[name]} for name in new for word in set(words_of(name))
        )
        insert_all(connection, spelling_words, words)
    return ids


def spellings_like(connection: Connection, name: str) -> list[int]:
    """Those with every word of the name or, failing that, with words that begin so."""
    word, words = spelling_words.c.word, words_of(name)[:MOST_WORDS]
    whole = [word == given for given in words]
    begun = [word.between(given, given + "\U0010ffff") for given in words]
    for conditions in (whole, begun) if words else ():
        holding = [select(spelling_words.c.spelling_id).where(each) for each in conditions]
        if found := list(connection.scalars(intersect(*holding))):
            return found
    return []


def spelt(ids: Collection[int] | Select) -> Select:
    """The ids of the people who go by any of these spellings."""
    by_entry = (
        select(func.coalesce(people.c.merged_into, people.c.id).label("id"))
        .join(known_as, known_as.c.person_id == people.c.id)
        .where(known_as.c.spelling_id.in_(ids))
    )
    names = select(spellings.c.name).where(spellings.c.id.in_(ids))
    namesakes = select(func.coalesce(people.c.merged_into, people.c.id)).where(
        people.c.name.in_(names)
    )
    return select(union(by_entry, namesakes).subquery().c.id)


def going_by(connection: Connection, names: Collection[str]) -> list[int]:
    ids = connection.scalars(select(spellings.c.id).where(spellings.c.name.in_(names)))
    return list(connection.scalars(spelt(list(ids))))


def with_merged(persons: Collection[int]) -> Select:
    """The ids of these people, and of those merged into them."""
    theirs = people.c.id.in_(persons) | people.c.merged_into.in_(persons)
    return select(people.c.id).where(theirs).correlate(None)


def spellings_of(connection: Connection, persons: Collection[int]) -> set[str]:
    """Those of the people merged into them too."""
    theirs = people.c.id.in_(with_merged(persons))
    entered = (
        select(spellings.c.name).select_from(known_as.join(spellings).join(people)).where(theirs)
    )
    return set(connection.scalars(union(entered, select(people.c.name).where(theirs))))


def in_use() -> Any:
    return exists().where(verdicts.c.person_id == people.c.id)


def every_word(connection: Connection) -> list[str]:
    """Of all spellings. By way of text, which is many times faster than a row for each."""
    words = select(spelling_words.c.word).distinct().subquery().c.word
    return (connection.scalar(select(func.group_concat(words, " "))) or "").split()


def names_holding(connection: Connection, words: Collection[str]) -> list[str]:
    """Of the named people who have any of these words in a spelling."""
    holding = select(spelling_words.c.spelling_id).where(spelling_words.c.word.in_(words))
    theirs = people.c.id.in_(spelt(holding))
    return list(connection.scalars(select(people.c.name).where(theirs, in_use()).distinct()))


def get(connection: Connection, person: int) -> Any:
    """The person, or the one that they were merged into."""
    row = connection.execute(people.select().filter_by(id=person)).first()
    if row is None:
        raise NewsfaceError(f"There is no person {person}. `newsface people` lists their ids.")
    return get(connection, row.merged_into) if row.merged_into else row


def one(connection: Connection, who: int | str) -> Any:
    """By id, or by a name that only one person has."""
    if isinstance(who, int) or who.isdecimal():
        return get(connection, int(who))
    ids = spelt(spellings_like(connection, who))
    found = list(connection.execute(people.select().where(people.c.id.in_(ids), in_use())))
    found = [row for row in found if fold(row.name) == fold(who)] or found
    if not found:
        raise NewsfaceError(f"Nobody is called {who}. `newsface people` lists who is named.")
    if len(found) > 1:
        listed = ", ".join(f"{row.id} ({row.name})" for row in found[:10])
        raise NewsfaceError(f"{len(found)} people are called {who}. Give an id: {listed}.")
    return found[0]


def known(connection: Connection, ids: Iterable[int], scopes: Iterable[str]) -> dict[int, int]:
    """The person that each of these spellings already stands for."""
    rows = connection.execute(_KNOWN, {"ids": list(ids), "scopes": list(scopes)})
    return {row.spelling_id: row.person_id for row in rows}


def merged(connection: Connection) -> dict[int, int]:
    """Each person who was merged, with the one that survives."""
    return {row.id: row.merged_into for row in connection.execute(_MERGED)}


def sharing_a_word(connection: Connection, name: str) -> dict[int, list[str]]:
    """The full spellings of everyone who might be this person."""
    sharing = select(spelling_words.c.spelling_id).where(spelling_words.c.word.in_(words_of(name)))
    near = select(known_as.c.person_id).where(known_as.c.spelling_id.in_(sharing))
    statement = (
        select(known_as.c.person_id, spellings.c.name)
        .join(spellings)
        .where(known_as.c.person_id.in_(near), known_as.c.scope == "")
    )
    found: dict[int, list[str]] = {}
    for person, spelling in connection.execute(statement):
        found.setdefault(person, []).append(spelling)
    return found


def add(connection: Connection, name: str) -> int:
    return connection.execute(insert(people).returning(people.c.id), {"name": name}).scalar_one()


def add_spelling(connection: Connection, person: int, spelling: int, scope: str) -> None:
    connection.execute(insert(known_as).values(person_id=person, spelling_id=spelling, scope=scope))


def respell_later(connection: Connection, ids: Collection[int]) -> None:
    """Once a transaction, since an anchor's spellings are counted over all their programmes."""
    connection.info.setdefault("respell", set()).update(ids)


def use_best_spellings(connection: Connection) -> None:
    """A confirmed spelling, else one seen on a banner, else the commonest."""
    ids = connection.info.pop("respell", ())
    best = (
        select(verdicts.c.name)
        .where(verdicts.c.person_id == people.c.id)
        .group_by(verdicts.c.name)
        .order_by(
            func.max(verdicts.c.confirmed).desc(),
            (func.count(verdicts.c.shown) > 0).desc(),
            func.count().desc(),
            func.length(verdicts.c.name).desc(),
        )
        .limit(1)
        .scalar_subquery()
    )
    several = select(func.count()).where(known_as.c.person_id == people.c.id).scalar_subquery() > 1
    connection.execute(
        people.update().where(people.c.id.in_(ids), several, in_use()).values(name=best)
    )


def set_merges(connection: Connection, survivors: dict[int, int]) -> None:
    connection.execute(people.update().where(people.c.merged_into > 0).values(merged_into=None))
    for person, survivor in survivors.items():
        connection.execute(people.update().filter_by(id=person).values(merged_into=survivor))


def programmes_with(connection: Connection, ids: Collection[int]) -> list[int]:
    statement = select(verdicts.c.programme_id).where(verdicts.c.person_id.in_(ids))
    return list(connection.scalars(statement.distinct()))


def drop_unused(connection: Connection) -> None:
    """After a removal: leave no name that only the removed programmes held."""
    hashes = select(programmes.c.content_hash)
    connection.execute(
        known_as.delete().where(known_as.c.scope != "", known_as.c.scope.not_in(hashes))
    )
    used = select(verdicts.c.person_id).where(verdicts.c.person_id.is_not(None))
    entered = select(corrections.c.person_id).where(
        corrections.c.content_hash.is_not(None), corrections.c.person_id.is_not(None)
    )
    connection.execute(
        people.delete().where(
            func.coalesce(people.c.merged_into, people.c.id).not_in(used),
            people.c.id.not_in(entered),
        )
    )
    connection.execute(
        spellings.delete().where(
            ~exists().where(guesses.c.spelling_id == spellings.c.id),
            ~exists().where(known_as.c.spelling_id == spellings.c.id),
            spellings.c.name.not_in(select(people.c.name)),
        )
    )
