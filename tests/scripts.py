"""Tiny caption-only programmes, and ways to compare archives."""

import sqlite3
from contextlib import closing

TURN_SECONDS = 10


def write_vtt(path, *turns):
    """Each turn is a speaker's tag and their words."""
    cues = [
        f"{clock(number * TURN_SECONDS)} --> {clock((number + 1) * TURN_SECONDS)}\n<v {who}>{words}"
        for number, (who, words) in enumerate(turns)
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n\n".join(["WEBVTT", *cues]) + "\n", "utf-8")
    return path


def clock(seconds):
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.000"


def interview(path, guest="Renée Okondé", topic="the harbor bridge"):
    return write_vtt(
        path,
        ("Mara Vellick", f"Good evening. The council met today to talk about {topic}."),
        (guest, f"We have been running out of money for {topic}, and the work has to stop."),
        ("Mara Vellick", "And what happens to the people who depend on it every day?"),
        (guest, "They will have to take the ferry until the spring, I am sorry to say."),
    )


def names(rows):
    return {row["name"] for row in rows}


def at(archive, time, **filters):
    """The appearance that speaks at this time."""
    rows = archive.query(all=True, **filters)
    [row] = [row for row in rows if row["speaking"] and row["start"] <= time < row["end"]]
    return row


def sql(archive, statement):
    with closing(sqlite3.connect(archive.database.path)) as connection, connection:
        return connection.execute(statement).fetchall()


def dump(archive):
    with closing(sqlite3.connect(archive.database.path)) as connection:
        return list(connection.iterdump())
