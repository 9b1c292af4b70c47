"""The application: the API under /api, and the one shell that every page is drawn in."""

from __future__ import annotations

import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from newsface.archive import Archive
from newsface.errors import NewsfaceError
from newsface.web import changing, searching, similar, watching
from newsface.web.guard import Guard
from newsface.web.jobs import Jobs
from newsface.web.shapes import Failure

STATIC = Path(__file__).with_name("static")
PAGES = (
    "/",
    "/watch/{id}",
    "/search",
    "/people",
    "/people/{id}",
    "/review",
    "/corrections",
    "/similar",
)


def make_app(archive: Archive, token: str | None = None) -> FastAPI:
    """Without a token it answers only to a loopback name; with one, only to those who have it."""
    app = FastAPI(
        title="newsface",
        summary="Watch, search, review and correct an archive of TV news.",
        version=version("newsface"),
        docs_url=None,  # both pages would load scripts from the internet
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.archive = archive
    app.state.jobs, app.state.indexing = Jobs(archive), Jobs(archive)
    app.add_middleware(Guard, token=token)
    for routes in (watching, searching, similar, changing):
        app.include_router(routes.router, prefix="/api", responses={"4XX": {"model": Failure}})
    for page in PAGES:
        app.add_api_route(page, _shell, include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.exception_handler(NewsfaceError)
    async def expected(request: Request, error: NewsfaceError) -> JSONResponse:
        return _failure(str(error), 400)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        return _failure(" ".join(f"{e['loc'][-1]}: {e['msg']}." for e in error.errors()), 422)

    return app


async def _shell() -> FileResponse:
    return FileResponse(STATIC / "index.html")


def _failure(message: str, status: int) -> JSONResponse:
    return JSONResponse({"detail": message.encode(errors="replace").decode()}, status)
