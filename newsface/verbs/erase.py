"""Take a programme or a person out of the archive for good."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

from newsface.errors import NewsfaceError
from newsface.naming.erasure import is_one_of, without_names, words_in
from newsface.reporting import Reporter
from newsface.store import analyses, entries, forgetting, namings, observations, people, programmes
from newsface.store.database import Connection, Database
from newsface.store.listings import Row
from newsface.verbs.label import store_and_label
from newsface.verbs.publish import publish_with_followers
from newsface.verbs.withholding import name_key, place_keys


def remove(database: Database, video: str | Path | int) -> str:
    database.require()
    with database.writing() as connection:
        programme = programmes.one(connection, video)
        followers = namings.linked_to(connection, [programme.id])
        programmes.delete(connection, programme.id)
        entries.delete_for(connection, programme.content_hash)
        publish_with_followers(connection, followers)
        people.drop_unused(connection)
    shutil.rmtree(database.cache / programme.content_hash, ignore_errors=True)
    return programme.video


def whom(connection: Connection, name: str) -> tuple[list[int], set[str]]:
    """The people who go by this name, and all their spellings. A lone name must be one person's."""
    if len(words_in(name)) > 1:
        near = people.sharing_a_word(connection, name)
        spelt = {
            name,
            *(s for spellings in near.values() for s in spellings if is_one_of(s, [name])),
        }
        persons = people.going_by(connection, spelt)
    else:
        spelt, persons = set(), [people.one(connection, name).id]
        if not name.isdecimal() and name_key(name) not in words_in(
            people.get(connection, persons[0]).name
        ):
            raise NewsfaceError(f"Nobody is called just {name}. Give the name in full.")
    return persons, spelt | people.spellings_of(connection, persons)


def forget(database: Database, name: str, reporter: Reporter) -> Row:
    database.require()
    with database.writing() as connection:
        persons, names = whom(connection, name)
        seen = forgetting.appearances_of(connection, persons)
        affected = {row.programme_id for row in seen} | _mentioning(connection, names)
        forgotten = forgetting.Forgotten(connection)
        forgotten.add(map(name_key, names))
        for row in seen:
            keys = place_keys(row.content_hash, analyses.appearance_of(row))
            forgotten.add(keys[len(keys) // 2 :][:1])
        history = entries.history(connection)
        naming_them = [row for row in history if row.value and is_one_of(row.value, names)]
        forgetting.delete_corrections(connection, [row.id for row in naming_them])
        forgetting.delete_people(connection, persons)
        for done, programme in enumerate(sorted(affected)):
            reporter.progress("Erasing", done / len(affected))
            store_and_label(connection, programme, observations.load(connection, programme))
        publish_with_followers(connection, {row.programme for row in naming_them if row.programme})
        for listed in programmes.every(connection):
            _clear_description(connection, listed, names, reporter)
        people.drop_unused(connection)
        forgetting.compact_indexes(connection)
    forgetting.scrub(database)
    return {"appearances": len(seen), "programmes": len(affected)}


def _mentioning(connection: Connection, names: set[str]) -> set[int]:
    """The programmes whose text holds their surname. Adds the other spellings that those use."""
    surnames, found = {words_in(name)[-1] for name in names}, set()
    for programme, text in forgetting.words_of_each(connection):
        if surnames.isdisjoint(words_in(text)):
            continue
        found.add(programme.id)
        if captions := observations.load(connection, programme.id).captions:
            text = captions.text
            mentioned = {text[mention.first : mention.last] for mention in captions.mentions}
            names |= {m for m in mentioned if len(words_in(m)) > 1 and is_one_of(m, _full(names))}
    return found


def _full(names: set[str]) -> list[str]:
    return [name for name in names if len(words_in(name)) > 1]


def _clear_description(
    connection: Connection, row: Any, names: set[str], reporter: Reporter
) -> None:
    def holds_their_name(text: str | None) -> bool:
        return any(f" {name_key(name)} " in f" {name_key(text or '')} " for name in names)

    for column in ("title", "show"):
        if holds_their_name(text := getattr(row, column)):
            programmes.update(connection, row.id, **{column: without_names(text, names)})
    if any(map(holds_their_name, (row.video, row.media_path, row.captions_path, row.identifier))):
        reporter.tell(
            f"The file name or identifier of programme {row.id} holds the name, and is kept so "
            "that the file can be found. `newsface remove` takes the programme out."
        )
