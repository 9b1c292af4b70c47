"""What routes are given, and how they say that something is not there."""

from __future__ import annotations

from typing import Annotated, Any, Literal, TypeVar

from fastapi import Depends, HTTPException, Path, Query, Request

from newsface.archive import Archive

Found = TypeVar("Found")
LARGEST_ID = 2**63 - 1


async def _archive(request: Request) -> Archive:
    return request.app.state.archive


async def _programme_filters(
    video: Annotated[str | None, Query(description="A file name, path or identifier.")] = None,
    channel: str | None = None,
    show: str | None = None,
    since: Annotated[str | None, Query(description="1998, 1998-06 or 1998-06-21.")] = None,
    until: str | None = None,
) -> dict[str, Any]:
    return _filled(video=video, channel=channel, show=show, since=since, until=until)


async def _filters(
    programmes: ProgrammeFilters,
    name: Annotated[str | None, Query(description="Any part of a name.")] = None,
    said: Annotated[str | None, Query(description='Their own words, "phrases", OR.')] = None,
    about: Annotated[str | None, Query(description="Words in the story.")] = None,
    with_: Annotated[str | None, Query(alias="with", description="Another in the story.")] = None,
    role: Literal["anchor", "reporter", "subject"] | None = None,
    person: Annotated[int | None, Query(ge=1, le=LARGEST_ID)] = None,
    confirmed: bool = False,
) -> dict[str, Any]:
    words = _filled(name=name, said=said, about=about, with_=with_, role=role)
    return programmes | words | {"person": person, "confirmed": confirmed}


def _filled(**given: str | None) -> dict[str, Any]:
    """A form sends its empty fields too."""
    texts = {name: (text or "").replace("\0", " ").strip() for name, text in given.items()}
    return {name: text for name, text in texts.items() if text}


def found(thing: Found | None, what: str) -> Found:
    if thing is None:
        raise HTTPException(404, f"{what} is not in the archive.")
    return thing


TheArchive = Annotated[Archive, Depends(_archive)]
ProgrammeFilters = Annotated[dict[str, Any], Depends(_programme_filters)]
QueryFilters = Annotated[dict[str, Any], Depends(_filters)]
PathId = Annotated[int, Path(ge=0, le=LARGEST_ID)]
Offset = Annotated[int, Query(ge=0, le=LARGEST_ID)]
Limit = Annotated[int, Query(ge=1, le=200)]
Seconds = Annotated[float, Query(ge=0, le=10**6)]
