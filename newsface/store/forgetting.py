"""The salted hashes that keep people forgotten, and clearing what deletion leaves in the file."""

from __future__ import annotations

import hashlib
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sqlalchemy import Connection, func, insert, select

from newsface.errors import NewsfaceError
from newsface.store import schema
from newsface.store.database import Database
from newsface.store.people import with_merged
from newsface.store.schema import corrections, forgotten, people


class Forgotten:
    """A set of texts that can be asked about, but not listed."""

    def __init__(self, connection: Connection) -> None:
        rows = list(connection.execute(forgotten.select()))
        self._connection = connection
        self._digests = {row.digest for row in rows}
        self._salt = rows[0].salt if rows else secrets.token_hex(16)

    def __bool__(self) -> bool:
        return bool(self._digests)

    def __contains__(self, text: str) -> bool:
        return self._digest(text) in self._digests

    def add(self, texts: Iterable[str]) -> None:
        for digest in sorted({self._digest(text) for text in texts} - self._digests):
            self._connection.execute(insert(forgotten).values(digest=digest, salt=self._salt))
            self._digests.add(digest)

    def _digest(self, text: str) -> str:
        return hashlib.blake2b(text.encode(), key=self._salt.encode(), digest_size=16).hexdigest()


def words_of_each(connection: Connection) -> Iterator[tuple[Any, str]]:
    """Each programme, with all the text that was observed in it."""
    cues, overlays = schema.cues.c, schema.overlays.c
    for programme in list(connection.execute(schema.programmes.select())):
        texts = (
            connection.scalar(
                select(func.group_concat(column, " ")).filter_by(programme_id=programme.id)
            )
            for column in (cues.text, cues.speaker, overlays.text)
        )
        yield programme, " ".join(filter(None, texts))


def appearances_of(connection: Connection, persons: Collection[int]) -> list[Any]:
    from newsface.store.conditions import NAMED_APPEARANCES

    columns = select(schema.appearances, schema.programmes.c.content_hash)
    theirs = schema.verdicts.c.person_id.in_(persons)
    return list(connection.execute(columns.select_from(NAMED_APPEARANCES).where(theirs)))


def delete_corrections(connection: Connection, ids: Collection[int]) -> None:
    connection.execute(corrections.delete().where(corrections.c.id.in_(ids)))


def delete_people(connection: Connection, persons: Collection[int]) -> None:
    """With those merged into them, and every verdict's hold on them."""
    ids = list(connection.scalars(with_merged(persons)))
    holding = schema.verdicts.update().where(schema.verdicts.c.person_id.in_(ids))
    connection.execute(holding.values(person_id=None, name=None))
    connection.execute(people.delete().where(people.c.id.in_(ids)))


def compact_indexes(connection: Connection) -> None:
    """A full-text index only marks words as deleted, until it is merged."""
    for name in schema.SEARCHED:
        connection.exec_driver_sql(f"INSERT INTO {name}_search({name}_search) VALUES ('rebuild')")


def scrub(database: Database) -> None:
    """Leave nothing deleted in the file, its journal, its cache or its backups."""
    from newsface.store.upgrading import backups

    shutil.rmtree(database.cache, ignore_errors=True)
    for backup in backups(database):
        backup.unlink()
    with database.connection() as connection:
        connection.exec_driver_sql("VACUUM")
        if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
            raise NewsfaceError(
                f"Another program is reading {database.path}, so its journal still holds what was "
                "erased. Close that program and run the command again."
            )
