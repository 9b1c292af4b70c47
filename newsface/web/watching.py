"""Programmes, and what it takes to play them."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse

from newsface.filters import Filters
from newsface.web import shapes
from newsface.web.needs import Limit, Offset, PathId, ProgrammeFilters, Seconds, TheArchive, found

router = APIRouter(tags=["watch"])


class Jpeg(Response):
    media_type = "image/jpeg"


class Mp4(Response):
    media_type = "video/mp4"


@router.get("/archive", response_model=shapes.Overview)
def overview(archive: TheArchive) -> Any:
    return archive.browse.overview()


@router.get("/programmes", response_model=shapes.Page[shapes.ListedProgramme])
def programmes(
    archive: TheArchive,
    filters: ProgrammeFilters,
    words: str = "",
    offset: Offset = 0,
    limit: Limit = 30,
) -> Any:
    """Newest first. `words` are looked for in the file's name and the description."""
    return archive.browse.programmes(Filters(**filters), words, offset, limit)


@router.get("/programmes/{id}", response_model=shapes.Programme)
def programme(archive: TheArchive, id: PathId) -> Any:
    return found(archive.browse.programme(id), f"Programme {id}")


@router.get("/programmes/{id}/excerpt", response_model=shapes.Excerpt)
def excerpt(archive: TheArchive, id: PathId, part: Annotated[list[shapes.Id], Query()]) -> Any:
    """The programme with only these appearances."""
    return found(archive.browse.excerpt(id, part), f"Programme {id}")


@router.get("/programmes/{id}/boxes", response_model=list[shapes.Track])
def boxes(archive: TheArchive, id: PathId, start: Seconds, end: Seconds) -> Any:
    return archive.browse.boxes(id, start, end)


@router.get("/appearances/{id}/face", response_class=Jpeg)
def face(archive: TheArchive, id: PathId) -> Any:
    return Jpeg(found(archive.browse.thumbnail(id), f"A face for appearance {id}"))


def _playback(archive: TheArchive, id: int) -> Any:
    return found(archive.browse.playback(id), f"The recording of programme {id}")


@router.get("/programmes/{id}/playback", response_model=shapes.Playback | None)
def playback(archive: TheArchive, id: PathId) -> Any:
    """How to play it. Null where there is no recording, or it has moved or changed."""
    recording = archive.browse.playback(id)
    return recording and recording.state()


@router.get("/programmes/{id}/media", response_class=FileResponse)
def media(archive: TheArchive, id: PathId) -> Any:
    """The file itself, whole or by range."""
    recording = _playback(archive, id)
    return FileResponse(
        recording.path, media_type=recording.native_type or "application/octet-stream"
    )


@router.get("/programmes/{id}/pieces/{number}", response_class=Mp4)
def piece(archive: TheArchive, id: PathId, number: PathId) -> Any:
    """`piece_seconds` of fragmented MP4, converted when first asked for."""
    return Mp4(found(_playback(archive, id).piece(number), f"Piece {number} of programme {id}"))


@router.get("/programmes/{id}/still", response_class=Jpeg)
def still(archive: TheArchive, id: PathId, time: Seconds) -> Any:
    return Jpeg(found(_playback(archive, id).still(time), f"A picture of programme {id}"))
