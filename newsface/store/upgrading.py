"""Run the migrations, all in one transaction, after keeping a copy of the old file."""

from __future__ import annotations

import glob
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from newsface.errors import NewsfaceError
from newsface.store.database import APPLICATION_ID, Database
from newsface.store.schema import VIEWS

MIGRATIONS = Path(__file__).with_name("migrations")
WAL_ATTEMPTS = 100


def backups(database: Database) -> list[Path]:
    return sorted(database.path.parent.glob(f"{glob.escape(database.path.name)}.schema-*.backup*"))


def upgrade(database: Database, revision: str | None) -> None:
    from alembic import command
    from alembic.config import Config

    with database.connection() as connection:
        run = connection.exec_driver_sql
        _use_write_ahead_log(connection)
        # With foreign keys on, rebuilding a table would delete its children's rows.
        run("PRAGMA foreign_keys = OFF")
        run("BEGIN IMMEDIATE")
        if revision is not None:
            _back_up(database.path, revision)
        run(f"PRAGMA application_id = {APPLICATION_ID}")
        for name in VIEWS:
            run(f"DROP VIEW IF EXISTS {name}")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")
        for name, query in VIEWS.items():
            run(f"CREATE VIEW {name} AS {query}")
        if run("PRAGMA foreign_key_check").first():
            raise NewsfaceError(
                f"{database.path} has rows that point nowhere, so it was not upgraded. "
                "Restore it from a copy."
            )
        connection.commit()


def _use_write_ahead_log(connection: Connection) -> None:
    """SQLite does not wait for this lock, which two processes making one archive both want."""
    for attempts_left in reversed(range(WAL_ATTEMPTS)):
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            return
        except OperationalError as error:
            if not attempts_left or "locked" not in str(error.orig):
                raise
            time.sleep(0.05)


def _back_up(path: Path, revision: str) -> None:
    copy = path.with_name(f"{path.name}.schema-{revision}.backup")
    with closing(sqlite3.connect(path)) as source:
        if source.execute("SELECT version_num FROM alembic_version").fetchone() != (revision,):
            return  # another process upgraded it while this one waited
        with closing(sqlite3.connect(copy)) as target:
            source.backup(target)
