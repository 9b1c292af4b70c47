"""The catalogue: which recordings are in the archive, and what is known about each."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, insert, or_, select

from newsface.errors import NewsfaceError
from newsface.store.database import rows_with
from newsface.store.schema import DESCRIPTION, programmes


def find(connection: Connection, **columns: Any) -> Any:
    """The first programme with these values, or None."""
    return next(iter(rows_with(connection, programmes, **columns)), None)


def every(connection: Connection) -> list[Any]:
    return rows_with(connection, programmes)


def add(connection: Connection, **columns: Any) -> int:
    return connection.execute(insert(programmes).returning(programmes.c.id), columns).scalar_one()


def update(connection: Connection, programme: int, **columns: Any) -> None:
    if columns:
        connection.execute(programmes.update().filter_by(id=programme), columns)


def delete(connection: Connection, programme: int) -> None:
    connection.execute(programmes.delete().filter_by(id=programme))


def called(video: str | Path | int) -> ColumnElement[bool]:
    """By id; or by file name, with or without its suffix, by path or by identifier."""
    if isinstance(video, int):
        return programmes.c.id == video
    text, path = storable(video), storable(Path(str(video).replace("\0", "")).resolve())
    name = programmes.c.video
    stem = text + "."
    return or_(
        name == text,
        programmes.c.identifier == text,
        programmes.c.media_path == path,
        programmes.c.captions_path == path,
        (name > stem) & (name < stem + "\U0010ffff") & ~name.like(f"{'_' * len(stem)}%.%"),
    )


def matching(connection: Connection, video: str | Path | int) -> list[Any]:
    return list(connection.execute(select(programmes).where(called(video))))


def one(connection: Connection, video: str | Path | int) -> Any:
    found = matching(connection, video)
    if not found:
        raise NewsfaceError(f"{video} is not in the archive. `newsface programmes` lists what is.")
    if len(found) > 1:
        paths = ", ".join(row.media_path or row.captions_path for row in found[:5])
        raise NewsfaceError(f"{len(found)} programmes are called {video}. Give a path: {paths}.")
    return found[0]


def storable(path: str | Path) -> str:
    """A file name need not be valid Unicode, but SQLite's text must be."""
    return os.fsencode(path).decode("utf-8", "replace")


def description_of(row: Any) -> dict[str, str]:
    return {name: value for name in DESCRIPTION if (value := getattr(row, name))}
