"""Change what is recorded about programmes that are already in the archive."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from newsface.errors import NewsfaceError
from newsface.files import content_hash, stamp
from newsface.filters import iso_date
from newsface.store import programmes
from newsface.store.database import Connection, Database
from newsface.store.schema import DESCRIPTION
from newsface.verbs.sources import Inventory, Source


def checked(description: Mapping[str, object]) -> dict[str, str | None]:
    """None leaves a field as it is, and empty text clears it."""
    if unknown := description.keys() - set(DESCRIPTION):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given = {name: str(value).strip() for name, value in description.items() if value is not None}
    if given.get("date"):
        given["date"] = iso_date(given["date"])
    return {name: value or None for name, value in given.items()}


def describe(
    connection: Connection,
    video: str | Path | int | None,
    metadata: Path | None,
    description: Mapping[str, object],
) -> int:
    """How many programmes it described."""
    given = checked(description)
    if not (metadata or given) or (given and video is None):
        raise NewsfaceError("Give a programme and what to change, or an inventory with --metadata.")
    inventory = Inventory(metadata) if metadata else None
    rows = programmes.every(connection) if video is None else [programmes.one(connection, video)]
    described = 0
    for row in rows:
        source = Source(*(path and Path(path) for path in (row.media_path, row.captions_path)))
        columns = {**(inventory.describe(source) if inventory else {}), **given}
        programmes.update(connection, row.id, **columns)
        described += bool(columns)
    return described


def recording_of(programme: Any) -> Path:
    """Names must never land on other footage that has taken the file's place."""
    path = Path(programme.media_path)
    remedy = "Put the recording back, or run `newsface ingest` on it where it is now."
    if (now := stamp(path)) is None:
        raise NewsfaceError(f"{path} is no longer there. {remedy}")
    if now != programme.media_stamp and content_hash(path) != programme.content_hash:
        raise NewsfaceError(f"{path} has changed since it was ingested. {remedy}")
    return path


def relocate(database: Database, video: str | Path | int, path: Path) -> None:
    with database.reading() as connection:
        row = programmes.one(connection, video)
    if not row.media_path or content_hash(path) != row.content_hash:
        raise NewsfaceError(
            f"{path} is not the recording that was ingested as {row.video}. Give that very file."
        )
    place = programmes.storable(path.resolve())
    with database.writing() as connection:
        programmes.update(connection, row.id, media_path=place, media_stamp=stamp(path))
