"""The review queue, and everything that writes."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request

from newsface.web import jobs, shapes
from newsface.web.needs import LARGEST_ID, PathId, TheArchive

router = APIRouter(tags=["correct"])


@router.get("/review", response_model=shapes.Queue)
def review(
    archive: TheArchive,
    programme: Annotated[int | None, Query(ge=0, le=LARGEST_ID)] = None,
    after: Annotated[tuple[float, shapes.Id, shapes.Id] | None, Query()] = None,
) -> Any:
    """The speaker who is most in doubt, weighted by how much they say."""
    return archive.browse.review(programme, after)


@router.get("/corrections", response_model=list[shapes.Correction])
def corrections(archive: TheArchive, limit: Annotated[int, Query(ge=1, le=10**6)] = 100) -> Any:
    """Newest first, with those that were undone."""
    return archive.corrections(limit)


@router.post("/corrections", response_model=shapes.Correction, status_code=201)
def correct(archive: TheArchive, correction: shapes.NewCorrection) -> Any:
    return archive.correct(correction.kind, correction.target, *correction.values)


@router.post("/corrections/{id}/undo", response_model=shapes.Correction)
def undo(archive: TheArchive, id: PathId) -> Any:
    return archive.undo(id)


@router.put("/programmes/{id}/path", status_code=204)
def relocate(archive: TheArchive, id: PathId, place: shapes.NewPlace) -> None:
    """Point a programme at its recording's new place. Only that very recording is accepted."""
    archive.relocate(id, Path(place.path.strip().strip('"')))  # Windows copies paths in quotes


@router.get("/job")
async def job(request: Request) -> shapes.Job | None:
    """The latest one since the server started."""
    return request.app.state.jobs.latest


@router.post("/job", status_code=202)
async def start_job(request: Request, wanted: shapes.NewJob) -> shapes.Job:
    if started := request.app.state.jobs.start(
        jobs.train if wanted.kind == "train" else jobs.label
    ):
        return started
    raise HTTPException(409, "Training or relabelling is under way. Wait for it to finish.")
