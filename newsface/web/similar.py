"""Shots like some that are liked, and unlike others."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from newsface.filters import Moment
from newsface.web import shapes
from newsface.web.needs import Limit, TheArchive

router = APIRouter(tags=["similar"])

# Never a path, which `Archive.similar` would open.
Example = Annotated[
    str,
    Field(
        pattern=r"^[0-9]{1,18}@[0-9]{1,6}(\.[0-9]+)?$", description="A programme's id @ seconds."
    ),
]


class Region(BaseModel):
    """Its sides are shares of the picture."""

    left: float
    top: float
    right: float
    bottom: float
    weight: float


class Shot(shapes.Span):
    programme_id: int
    video: str
    time: float = Field(description="Of the frame that was compared.")
    score: float = Field(description="Only its order means anything.")
    regions: list[Region]


def _shots(examples: list[str]) -> list[Moment]:
    pairs = (example.split("@") for example in examples)
    return [Moment(int(programme), float(time)) for programme, time in pairs]


@router.get("/similar", response_model=list[Shot])
def similar(
    archive: TheArchive,
    like: Annotated[list[Example], Query()],
    unlike: Annotated[list[Example], Query(default_factory=list)],
    limit: Limit = 24,
) -> Any:
    """Best first. It waits for any shots that are not indexed yet."""
    return archive.similar(_shots(like), _shots(unlike), top=limit)


@router.post("/similar/index", status_code=202)
async def start_indexing(request: Request, like: Example) -> shapes.Job:
    """Index new shots in the background, as a search for this one would, or join in waiting."""
    jobs = request.app.state.indexing
    return jobs.start(lambda archive, _: archive.similar(_shots([like]), top=1)) or jobs.latest


@router.get("/similar/index")
async def indexing(request: Request) -> shapes.Job | None:
    return request.app.state.indexing.latest
