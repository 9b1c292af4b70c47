"""`Filters` as SQL conditions on programmes, verdicts and appearances."""

from __future__ import annotations

import re
from typing import Any, Literal, TypeAlias

from sqlalchemy import ColumnElement, Connection, Join, Select, and_, false, func, select, tuple_
from sqlalchemy.ext.compiler import compiles

from newsface.filters import Filters
from newsface.store import people
from newsface.store.programmes import called
from newsface.store.schema import appearances, corrections, guesses, programmes, searches, verdicts

Condition: TypeAlias = ColumnElement[bool]
Certainty: TypeAlias = Literal["named", "doubtful", "maybe", "all"]  # maybe: named or doubtful

WORTH_A_LOOK = 0.05  # an unaccepted name below this probability is not even doubtful
LAST = "~"  # sorts after every continuation of a date

OWN_VERDICT = and_(
    verdicts.c.programme_id == appearances.c.programme_id,
    verdicts.c.number == appearances.c.verdict,
)
NAMED_APPEARANCES = appearances.join(verdicts, OWN_VERDICT).join(
    programmes, programmes.c.id == appearances.c.programme_id
)


class InOrder(Join):
    """A join that SQLite must read from the left. It has no statistics to choose by."""

    inherit_cache = True


@compiles(InOrder)
def _cross_join(join: InOrder, compiler: Any, **options: Any) -> str:
    return " CROSS JOIN ".join(compiler.visit_join(join, **options).rsplit(" JOIN ", 1))


def on_programmes(filters: Filters) -> list[Condition]:
    """A programme dated only by year or month counts if any of that time is in range."""
    conditions = [] if filters.video is None else [called(filters.video)]
    for name in ("channel", "show"):
        if wanted := getattr(filters, name):
            conditions.append(programmes.c[name].collate("NOCASE") == wanted)
    if filters.since:
        conditions.append(programmes.c.date + LAST >= str(filters.since))
    if filters.until:
        conditions.append(programmes.c.date <= f"{filters.until}{LAST}")
    if filters.confirmed:
        conditions.append(programmes.c.content_hash.in_(select(corrections.c.content_hash)))
    return conditions


def in_chosen(table: Any, filters: Filters) -> list[Condition]:
    """As a list of programmes, which can lead the search if nothing narrower does."""
    where = on_programmes(filters)
    chosen = select(programmes.c.id).where(*where).correlate(None)
    narrower = filters.video is None and any(
        (filters.name, filters.person, filters.said, filters.about, filters.with_)
    )
    return where if narrower or not where else [table.c.programme_id.in_(chosen)]


def on_verdicts(connection: Connection, filters: Filters, certainty: Certainty) -> list[Condition]:
    conditions = [_of_certainty(connection, filters, certainty)]
    if filters.role:
        conditions.append(verdicts.c.role == filters.role)
    if filters.confirmed:
        conditions.append(verdicts.c.confirmed.is_(True))
    return conditions


def _of_certainty(connection: Connection, filters: Filters, certainty: Certainty) -> Condition:
    # Adding zero keeps SQLite off that index, which would lead it through the whole archive.
    person_id = verdicts.c.person_id + 0
    named: Condition = person_id.is_not(None)
    guessing = select(guesses.c.programme_id, guesses.c.verdict)
    name = filters.name
    if filters.person is not None:
        person = people.get(connection, filters.person)
        named, name = verdicts.c.person_id == person.id, person.name
    if name is not None:
        spellings = people.spellings_like(connection, name)
        if filters.person is None:
            named = verdicts.c.person_id.in_(people.spelt(spellings))
        guessing = guessing.where(guesses.c.spelling_id.in_(spellings))
    key = tuple_(verdicts.c.programme_id, verdicts.c.number)
    if certainty == "all":
        return ~false() if name is None else named | key.in_(guessing)
    likely = guessing.where(guesses.c.probability >= WORTH_A_LOOK)
    # With no name to narrow the guesses, it is quicker to look up each verdict's own.
    own = and_(
        guesses.c.programme_id == verdicts.c.programme_id, guesses.c.verdict == verdicts.c.number
    )
    guessed = likely.where(own).exists() if name is None else key.in_(likely)
    doubtful = person_id.is_(None) & guessed
    return {"named": named, "doubtful": doubtful, "maybe": named | doubtful}[certainty]


def on_appearances(connection: Connection, filters: Filters) -> list[Condition]:
    conditions = []
    if filters.said is not None:
        conditions.append(_saying(filters.said))
    if filters.about is not None:
        conditions.append(appearances.c.story_id.in_(matches("stories", filters.about)))
    if filters.with_ is not None:
        others = people.spelt(people.spellings_like(connection, filters.with_))
        theirs = select(appearances.c.story_id).select_from(
            InOrder(verdicts, appearances, OWN_VERDICT)
        )
        theirs = theirs.where(verdicts.c.person_id.in_(others)).correlate(None)
        conditions.append(appearances.c.story_id.in_(theirs))
        conditions.append(func.coalesce(verdicts.c.person_id, 0).not_in(others))
    return conditions


def _saying(words: str) -> Condition:
    """Where the words straddle a cut, every part of the soundbite counts."""
    part = appearances.alias()
    within_one = matches("appearances", words)
    holding = select(part.c.id).where(
        part.c.soundbite_id == appearances.c.soundbite_id, (part.c.id + 0).in_(within_one)
    )
    return appearances.c.soundbite_id.in_(matches("soundbites", words)) & (
        (appearances.c.id + 0).in_(within_one) | ~holding.exists()
    )


def matches(table: str, words: str) -> Select:
    index = searches[table]
    return select(index.c.rowid).where(index.c.text.match(_search_expression(words)))


def _search_expression(words: str) -> str:
    """Words, "phrases" and OR. All else is quoted, so that nothing typed is taken for syntax."""
    choices: list[list[str]] = [[]]
    for phrase, word in re.findall(r'"([^"]*)"|([^\s"]+)', re.sub("[“”]", '"', words)):
        if word == "OR":
            choices.append([])
        elif word != "AND" and re.search(r"[^\W_]", term := (phrase or word).replace("\0", " ")):
            choices[-1].append(f'"{term}"')
    return " OR ".join(f"({' '.join(terms)})" for terms in choices if terms) or '""'
