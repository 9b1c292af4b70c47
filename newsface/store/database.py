"""Opening an archive's file, and the transactions that everything else runs in."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import Connection, Delete, NullPool, Select, Table, bindparam, create_engine, insert
from sqlalchemy.exc import DBAPIError

from newsface.errors import NewsfaceError

APPLICATION_ID = int.from_bytes(b"nwsf")
REVISIONS = ("0001",)  # listed here so that Alembic loads only when there is work for it
PATIENCE = 600  # seconds to wait for another writer
REMEDIES = {
    "SQLITE_NOTADB": "It is not a newsface archive. Name another file with --db.",
    "SQLITE_FULL": "Free some space and run the command again; nothing stored is lost.",
    "SQLITE_IOERR": "Check the disk and its free space, and run the command again.",
    "SQLITE_CANTOPEN": "Check that its folder exists and that you may write there.",
    "SQLITE_READONLY": "Check that you may write to it and to its folder.",
    "SQLITE_BUSY": "Close the program that is holding it, and run the command again.",
    "SQLITE_CORRUPT": "Restore it from a copy.",
}


class Database:
    """Touches the file only when it is used, and makes it only when it is written to."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).absolute()
        # For what can be made again. Each programme's part is in a folder named by its hash.
        self.cache = self.path.with_name(f"{self.path.name}.cache")
        self._current = False
        self._engine = create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=NullPool,
            json_serializer=lambda value: orjson.dumps(
                value, option=orjson.OPT_SERIALIZE_NUMPY
            ).decode(),
            json_deserializer=orjson.loads,
        )

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=PATIENCE, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA cache_size = -65536")  # kB: a batch's changes fit in it
        return connection

    def exists(self) -> bool:
        """Whether there is an archive yet. Raises where the file is something else."""
        return self.path.exists() and (self._current or self._revision() is not None)

    def reading(self) -> AbstractContextManager[Connection]:
        """One consistent view, even while others write."""
        self.require()
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        self._bring_up_to_date()
        return self._transaction("BEGIN IMMEDIATE")

    def require(self) -> None:
        if not self.exists():
            raise NewsfaceError(
                f"There is no archive at {self.path}. "
                "Make one with `newsface ingest VIDEO`, or name yours with --db."
            )
        self._bring_up_to_date()

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """Outside any transaction, with SQLite's failures put in the user's terms."""
        try:
            with self._engine.connect() as connection:
                yield connection
        except (DBAPIError, sqlite3.Error) as error:
            cause = getattr(error, "orig", error)
            code = "_".join(getattr(cause, "sqlite_errorname", "").split("_")[:2])
            if code not in REMEDIES:
                raise
            raise NewsfaceError(f"Cannot use {self.path}: {cause}. {REMEDIES[code]}") from error

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self.connection() as connection:
            connection.exec_driver_sql(begin)
            yield connection
            connection.commit()

    def _revision(self) -> str | None:
        with self._transaction("BEGIN") as connection:
            run = connection.exec_driver_sql
            if not run("SELECT count(*) FROM sqlite_master").scalar():
                return None
            if run("PRAGMA application_id").scalar() != APPLICATION_ID:
                raise NewsfaceError(f"Cannot use {self.path}. {REMEDIES['SQLITE_NOTADB']}")
            revision = run("SELECT version_num FROM alembic_version").scalar()
        if revision not in REVISIONS:
            raise NewsfaceError(
                f"{self.path} was written by a newer release of newsface (schema {revision}). "
                "Upgrade newsface to open it."
            )
        return revision

    def _bring_up_to_date(self) -> None:
        if not self._current and (revision := self._revision()) != REVISIONS[-1]:
            from newsface.store.upgrading import upgrade

            upgrade(self, revision)
        self._current = True


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def insert_numbered(
    connection: Connection, table: Table, programme: int, rows: Iterable[Mapping[str, Any]]
) -> None:
    insert_all(
        connection,
        table,
        ({"programme_id": programme, "number": number, **row} for number, row in enumerate(rows)),
    )


def insert_all(connection: Connection, table: Table, rows: Iterable[Mapping[str, Any]]) -> None:
    if listed := list(rows):
        connection.execute(_inserting(table), listed)


def rows_of(connection: Connection, table: Table, programme: int) -> list[Any]:
    return rows_with(connection, table, programme_id=programme)


def rows_with(connection: Connection, table: Table, **values: Any) -> list[Any]:
    """In the order of the table's key."""
    return list(connection.execute(_selecting(table, *values), values).all())


def clear(connection: Connection, programme: int, *tables: Table) -> None:
    for table in tables:
        connection.execute(_deleting(table), {"programme": programme})


# Making a statement costs more than running it, and `label` runs these for every programme.
_inserting = cache(insert)


@cache
def _selecting(table: Table, *columns: str) -> Select:
    same = (table.c[name].is_not_distinct_from(bindparam(name)) for name in columns)
    return table.select().where(*same).order_by(*table.primary_key)


@cache
def _deleting(table: Table) -> Delete:
    return table.delete().where(table.c.programme_id == bindparam("programme"))
