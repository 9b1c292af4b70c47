"""The ways to narrow a listing, shared by every verb that lists."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from newsface.errors import NewsfaceError
from newsface.reporting import clock

ROLES = ("anchor", "reporter", "subject")


@dataclass(frozen=True)
class Moment:
    video: str | Path | int  # a programme in the archive, or any video file
    time: float

    def __str__(self) -> str:
        return f"{self.video}@{clock(self.time)}"


@dataclass(frozen=True)
class Filters:
    name: str | None = None
    said: str | None = None  # the speaker's own words
    about: str | None = None  # the story's words
    with_: str | None = None  # someone else named in the same story
    role: str | None = None
    video: str | Path | int | None = None
    channel: str | None = None
    show: str | None = None
    since: str | date | None = None
    until: str | date | None = None
    confirmed: bool = False
    person: int | None = None  # an id, which tells namesakes apart

    def __post_init__(self) -> None:
        if self.role not in (None, *ROLES):
            raise NewsfaceError(f"{self.role} is not a role. Give one of: {', '.join(ROLES)}.")
        for bound in ("since", "until"):
            if given := getattr(self, bound):
                object.__setattr__(self, bound, iso_date(given))


def iso_date(given: str | date) -> str:
    """A year, a month, a day or a moment, written so that text order is time order."""
    text = str(given).strip()
    try:
        if partial := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", text):
            parts = [int(part) for part in partial.groups() if part]
            day = date(*(*parts, 1, 1)[:3])
            return "-".join(day.isoformat().split("-")[: len(parts)])
        moment = datetime.fromisoformat(text)
    except ValueError as error:
        raise NewsfaceError(
            f"{given!r} is not a date that can be read in only one way. "
            "Write it year first: 1998, 1998-06 or 1998-06-21."
        ) from error
    return moment.isoformat(timespec="seconds") if len(text) > 10 else moment.date().isoformat()
