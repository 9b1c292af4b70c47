"""What every format is written from. All text in it is one line, with no control characters."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypeAlias

from newsface.media.timecode import Timecode
from newsface.records import Box, Span

Row: TypeAlias = Mapping[str, Any]
Status: TypeAlias = Literal["confirmed", "machine", "unnamed"]

TOUCHING = 0.05  # seconds
SUREST_GUESS = 0.99  # certainty is kept for confirmed names
MEDIA_TYPES = {
    **dict.fromkeys((".mp4", ".m4v"), "video/mp4"),
    **dict.fromkeys((".mpg", ".mpeg", ".vob"), "video/mpeg"),
    **dict.fromkeys((".ts", ".m2ts", ".mts"), "video/mp2t"),
    ".mov": "video/quicktime",
    ".mkv": "video/x-matroska",
    ".webm": "video/webm",
    ".avi": "video/x-msvideo",
    ".mxf": "application/mxf",
    ".wav": "audio/x-wav",
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".flac": "audio/flac",
}
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str | None) -> str:
    return _UNPRINTABLE.sub(" ", text or "").strip()


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


def timestamp(seconds: float, point: str = ".") -> str:
    whole, rest = divmod(milliseconds(seconds), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{rest:03}"


@dataclass(frozen=True)
class Who:
    """A doubtful name never gets this far: its bearer is unnamed."""

    called: str  # tells apart everyone in a programme, namesakes and the unnamed included
    status: Status = "unnamed"
    name: str | None = None
    probability: float | None = None
    role: str | None = None
    role_line: str | None = None
    authorities: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """For formats that have nowhere else to mark a guess."""
        return f"{self.called} (machine guess)" if self.status == "machine" else self.called

    @property
    def facts(self) -> dict[str, Any]:
        facts = {key: value for key, value in vars(self).items() if value and key != "called"}
        return facts | ({"authorities": list(self.authorities)} if self.authorities else {})


@dataclass(frozen=True)
class Part(Span):
    """An appearance, a soundbite or a caption."""

    who: Who | None  # none only for a caption that no speaker claims
    text: str = ""
    speaking: bool = True
    box: Box | None = None
    story: int | None = None
    id: int = 0  # of the appearance


@dataclass(frozen=True)
class Chapter(Span):
    number: int
    text: str


@dataclass(frozen=True)
class Extract:
    """One programme, and the parts of it that were asked for."""

    stem: str  # safe in a file name, and no other programme's
    video: str
    content_hash: str
    ingested: str
    duration: float
    media: Path | None = None
    has_picture: bool = False
    has_sound: bool = False
    frame_rate: str | None = None
    first_timecode: str | None = None
    description: Mapping[str, str] = field(default_factory=dict)
    stories: tuple[Chapter, ...] = ()
    appearances: tuple[Part, ...] = ()
    soundbites: tuple[Part, ...] = ()
    captions: tuple[Part, ...] = ()
    rows: tuple[Row, ...] = ()  # the appearances, as `query` lists them

    @property
    def timecode(self) -> Timecode:
        return Timecode.of(self.first_timecode, self.frame_rate)

    @property
    def title(self) -> str:
        return self.description.get("title", self.video)

    @property
    def media_type(self) -> str:
        known = MEDIA_TYPES.get(self.media.suffix.lower()) if self.media else None
        return known or ("video/*" if self.has_picture else "audio/*")


def parts_of(
    rows: Iterable[Row], namesakes: set[str], authorities: Mapping[int, list[str]]
) -> tuple[Part, ...]:
    """From the rows of `query`."""
    return tuple(
        Part(
            row["start"],
            row["end"],
            _who(row, namesakes, authorities),
            one_line(row["text"]),
            row["speaking"],
            Box(*row["box"]) if row["box"] else None,
            row["story"],
            row["id"],
        )
        for row in rows
    )


def _who(row: Row, namesakes: set[str], authorities: Mapping[int, list[str]]) -> Who:
    if not (name := one_line(row["name"])):
        return Who(f"Unnamed speaker {row['speaker']}", role=row["role"])
    guessed = min(SUREST_GUESS, round(row["candidates"][0]["probability"], 2))
    return Who(
        f"{name} #{row['person']}" if row["name"] in namesakes else name,
        "confirmed" if row["confirmed"] else "machine",
        name,
        1.0 if row["confirmed"] else guessed,
        row["role"],
        one_line(row["role_line"]) or None,
        tuple(map(one_line, authorities.get(row["person"], ()))),
    )


def voiced(parts: Iterable[Part]) -> Iterator[tuple[Part, Who]]:
    return ((part, part.who) for part in parts if part.who)


def joined(parts: Iterable[Part], gap: float = TOUCHING) -> list[Part]:
    """In order of time, with each person's parts made one wherever no more than `gap` apart."""
    runs: list[Part] = []
    latest: dict[str, int] = {}
    for part, who in voiced(sorted(parts, key=lambda part: part.start)):
        index = latest.get(who.label)
        if index is not None and part.start - runs[index].end <= gap:
            run = runs[index]
            runs[index] = replace(
                run,
                end=max(run.end, part.end),
                who=who if who.role_line else run.who,
                speaking=run.speaking or part.speaking,
            )
        else:
            latest[who.label] = len(runs)
            runs.append(part)
    return runs
