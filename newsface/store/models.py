"""The labelers trained on this archive. With none in use, the shipped one is."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Connection, insert, select

from newsface.store.database import now
from newsface.store.schema import models


def add(connection: Connection, bags: str, method: str, summary: str, content: str) -> int:
    """The same model trained twice is kept once."""
    if known := connection.scalar(select(models.c.id).filter_by(content=content)):
        return known
    row = {"bags": bags, "method": method, "summary": summary, "content": content}
    statement = insert(models).values(made=now(), in_use=False, **row).returning(models.c.id)
    return connection.execute(statement).scalar_one()


def every(connection: Connection) -> list[Any]:
    return list(connection.execute(models.select().order_by("id")))


def in_use(connection: Connection, bags: str) -> Any:
    return connection.execute(models.select().filter_by(bags=bags, in_use=True)).first()


def use(connection: Connection, bags: str, model: int | None) -> None:
    chosen = models.c.id == model if model else False
    connection.execute(models.update().filter_by(bags=bags).values(in_use=chosen))
