"""A user's corrections: each is recorded, takes effect at once, and can be undone."""

from __future__ import annotations

import re
from typing import Any, get_args

from newsface.corrections import GIVING_A_NAME, Correction, Kind, Place
from newsface.errors import NewsfaceError
from newsface.reporting import clock
from newsface.store import analyses, entries, listings, people, programmes
from newsface.store.database import Connection
from newsface.store.listings import Row
from newsface.verbs.publish import publish_with_followers

LONGEST_NAME = 200
AUTHORITIES = {
    r"(?:https?://(?:www\.|m\.)?wikidata\.org/(?:wiki|entity)/)?(Q\d+)": (
        "http://www.wikidata.org/entity/{}"
    ),
    r"(?:https?://id\.loc\.gov/authorities/names/)?(n[bors]?\d{8,10})(?:\.html)?": (
        "http://id.loc.gov/authorities/names/{}"
    ),
    r"(https?://[^\s<>\"]+)": "{}",
}


def correct(connection: Connection, kind: Kind, target: int | str, *values: int | str) -> Row:
    if kind not in get_args(Kind):
        raise NewsfaceError(f"{kind} is no correction. Give one of: {', '.join(get_args(Kind))}.")
    text = " ".join(" ".join(map(str, values)).split())
    if kind in ("merge", "authority"):
        made = _correct_person(connection, kind, people.one(connection, target).id, text)
    elif kind == "split":
        made = _split(connection, [_id(each) for each in (target, *values)])
    else:
        made = _correct_appearance(connection, kind, _id(target), text)
    [row] = entries.history(connection, id=made)
    _apply(connection, row)
    return _described(row)


def undo(connection: Connection, correction: int | None) -> Row:
    """This correction, or the latest one that stands."""
    which = {} if correction is None else {"id": correction}
    found = entries.history(connection, limit=1, undone=None, **which)
    if not found:
        what = "nothing" if correction is None else f"no correction {correction}"
        raise NewsfaceError(f"There is {what} to undo. `newsface corrections` lists them.")
    entries.mark_undone(connection, found[0].id)
    _apply(connection, found[0])
    return _described(entries.history(connection, id=found[0].id)[0])


def history(connection: Connection, limit: int | None) -> list[Row]:
    return [_described(row) for row in entries.history(connection, limit)]


def _id(given: int | str) -> int:
    if not str(given).isdecimal():
        raise NewsfaceError(f"{given} is not an appearance's id. `newsface query --all` lists ids.")
    return int(given)


def _correct_person(connection: Connection, kind: Kind, person: int, text: str) -> int:
    if kind == "merge":
        survivor = people.one(connection, text).id
        if survivor == person:
            raise NewsfaceError("Those are the same person already. Give two different people.")
        return entries.add_correction(
            connection, None, Correction(kind, person=person, other=survivor)
        )
    for pattern, address in AUTHORITIES.items():
        if found := re.fullmatch(pattern, text.replace(" ", "") if text[:1] == "n" else text):
            link = Correction(kind, value=address.format(found[1]), person=person)
            return entries.add_correction(connection, None, link)
    raise NewsfaceError(
        f"{text!r} is no authority link. Give a Wikidata id (Q42), a Library of Congress id "
        "(n80076765) or a web address."
    )


def _split(connection: Connection, ids: list[int]) -> int:
    leaving = [listings.stored_appearance(connection, each) for each in dict.fromkeys(ids)]
    programme, verdict = leaving[0].programme_id, leaving[0].verdict
    if any((row.programme_id, row.verdict) != (programme, verdict) for row in leaving):
        raise NewsfaceError("Those appearances are of different speakers. Split one at a time.")
    own = [
        row for row in analyses.load_appearances(connection, programme) if row.verdict == verdict
    ]
    if len(own) == len(leaving):
        raise NewsfaceError(
            "That is all of this speaker, so nothing would be left. Rename instead."
        )
    return _record(connection, programme, Correction("split", tuple(map(_place, leaving))))


def _correct_appearance(connection: Connection, kind: Kind, appearance: int, text: str) -> int:
    row = listings.stored_appearance(connection, appearance)
    shown = listings.one_appearance(connection, appearance)
    name = person = None
    if kind == "rename" and text.isdecimal():
        chosen = people.get(connection, int(text))
        name, person = chosen.name, chosen.id
    elif kind in (*GIVING_A_NAME, "reject"):
        first = [candidate["name"] for candidate in shown["candidates"][:1] if kind != "rename"]
        name = _checked(text or "".join(first), appearance)
    elif text:
        raise NewsfaceError(f"`{kind}` takes an appearance's id and nothing more.")
    if kind == "namesake" and name:
        person = people.add(connection, name)
    places = (_place(row), *(_answered_before(connection, row) if kind != "reject" else ()))
    return _record(
        connection, row.programme_id, Correction(kind, tuple(dict.fromkeys(places)), name, person)
    )


def _checked(name: str, appearance: int) -> str:
    if not any(map(str.isalpha, name)):
        raise NewsfaceError(
            f"Appearance {appearance} needs a name for that. Give one after the id."
        )
    if len(name) > LONGEST_NAME or any(
        ord(letter) < 32 or "\ud800" <= letter <= "\udfff" for letter in name
    ):
        raise NewsfaceError(f"That is not a name. Give up to {LONGEST_NAME} printable characters.")
    return name


def _answered_before(connection: Connection, row: Any) -> list[Place]:
    """A new answer for a speaker covers the places of earlier ones, and so replaces them."""
    rows = analyses.load_appearances(connection, row.programme_id)
    appearances = [analyses.appearance_of(each) for each in rows]
    content_hash = programmes.find(connection, id=row.programme_id).content_hash
    return [
        place
        for earlier in entries.standing(connection, content_hash=content_hash)
        if earlier.kind in (*GIVING_A_NAME, "anonymous")
        for place in earlier.places
        if (index := place.find(appearances)) is not None and rows[index].verdict == row.verdict
    ]


def _place(row: Any) -> Place:
    return Place.of(analyses.appearance_of(row))


def _record(connection: Connection, programme: int, correction: Correction) -> int:
    content_hash = programmes.find(connection, id=programme).content_hash
    return entries.add_correction(connection, content_hash, correction)


def _apply(connection: Connection, row: Any) -> None:
    if row.programme:
        publish_with_followers(connection, [row.programme])
    elif row.kind == "merge":
        before = people.merged(connection)
        after = _survivors(entries.standing(connection, kind="merge"))
        moved = {p for p in before.keys() | after.keys() if before.get(p) != after.get(p)}
        affected = people.programmes_with(connection, {before.get(p, p) for p in moved})
        people.set_merges(connection, after)
        publish_with_followers(connection, affected)


def _survivors(merges: list[Correction]) -> dict[int, int]:
    survivors: dict[int, int] = {}
    for merge in merges:
        assert merge.person and merge.other
        gone, kept = (survivors.get(person, person) for person in (merge.person, merge.other))
        if gone != kept:
            survivors = {p: kept if s == gone else s for p, s in survivors.items()} | {gone: kept}
    return survivors


def _described(row: Any) -> Row:
    time = row.places[0]["start"] if row.places else None
    where = "" if time is None else f"{row.video} at {clock(time)}"
    summaries = {
        "confirm": f"{where} is confirmed as {row.value}",
        "rename": f"{where} is named {row.value}",
        "reject": f"{where} is not {row.value}",
        "anonymous": f"{where} is anonymous",
        "named": f"{where} is named in its story",
        "split": f"{where} is a different speaker",
        "namesake": f"{where} is another {row.value}",
        "merge": f"{row.person_name} is merged into {row.other_name}",
        "authority": f"{row.person_name} is linked to {row.value}",
    }
    return {
        "id": row.id,
        "made": row.made,
        "kind": row.kind,
        "summary": summaries[row.kind],
        "undone": row.undone,
        "video": row.video,
        "programme": row.programme,
        "time": time,
        "value": row.value,
        "person": row.person_id,
    }
