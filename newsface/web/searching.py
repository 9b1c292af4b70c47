"""Soundbites, charts and people."""

from io import StringIO
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response

from newsface.filters import Filters
from newsface.sheets import with_flat_candidates, write_sheet
from newsface.web import shapes
from newsface.web.needs import Limit, Offset, PathId, QueryFilters, TheArchive, found

router = APIRouter(tags=["search"])
Certainty = Annotated[
    Literal["named", "doubtful", "maybe", "all"],
    Query(description="`maybe` is the named and the doubtful together."),
]


class Csv(Response):
    media_type = "text/csv"


@router.get("/search", response_model=shapes.Results)
def search(
    archive: TheArchive,
    filters: QueryFilters,
    certainty: Certainty = "named",
    soundbites: bool = True,
    after: Annotated[tuple[shapes.Id, shapes.Id] | None, Query()] = None,
    limit: Limit = 25,
) -> Any:
    """The rows of `newsface query`, with the newest programmes first."""
    return archive.browse.search(Filters(**filters), certainty, soundbites, after, limit)


@router.get("/search.csv", response_class=Csv)
def download(
    archive: TheArchive,
    filters: QueryFilters,
    certainty: Literal["named", "maybe", "all"] = "named",
    soundbites: bool = True,
) -> Any:
    """Every row, as `newsface query --format csv` writes it."""
    rows = archive.query(
        maybe=certainty == "maybe", all=certainty == "all", soundbites=soundbites, **filters
    )
    write_sheet(sheet := StringIO(), map(with_flat_candidates, rows))
    saved = {"Content-Disposition": 'attachment; filename="newsface.csv"'}
    return Csv(sheet.getvalue().encode("utf-8-sig"), headers=saved)  # Excel needs the mark


@router.get("/chart", response_model=shapes.Chart)
def chart(
    archive: TheArchive, filters: QueryFilters, certainty: Certainty = "named", exact: bool = False
) -> Any:
    """The length of the soundbites that a search finds, by date, with adverts left out."""
    return archive.browse.chart(Filters(**filters), certainty, exact)


@router.get("/suggestions")
def suggestions(archive: TheArchive, name: str) -> list[str]:
    """Names that are spelt nearly so."""
    return archive.suggest(name)


@router.get("/people", response_model=shapes.Page[shapes.Card])
def people(
    archive: TheArchive,
    name: str = "",
    order: Literal["airtime", "name"] = "airtime",
    offset: Offset = 0,
    limit: Limit = 48,
) -> Any:
    return archive.browse.people(name.strip(), order, offset, limit)


@router.get("/people/{id}", response_model=shapes.Person)
def person(archive: TheArchive, id: PathId) -> Any:
    return found(archive.browse.person(id), f"Person {id}")
