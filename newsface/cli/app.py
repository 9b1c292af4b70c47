"""The list of commands."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from newsface.cli import correcting, exporting, ingesting, learning, listing, serving
from newsface.cli.options import Db, ModelsFolder, with_shared_options

COMMANDS: dict[str, list[Any]] = {
    "Fill the archive": [ingesting.demo, ingesting.ingest, ingesting.describe],
    "Search it": [
        listing.query,
        listing.people,
        listing.stories,
        listing.programmes,
        listing.explain,
        listing.similar,
        serving.serve,
    ],
    "Take results out": [exporting.export, exporting.clips],
    "Improve it": [
        learning.train,
        learning.label,
        learning.evaluate,
        correcting.correct,
        correcting.undo,
        correcting.corrections,
    ],
    "Erase": [correcting.remove, correcting.forget],
    "Look at files": [listing.captions, listing.models],
}

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"newsface {version('newsface')}")
        raise typer.Exit


@app.callback()
def newsface(
    db: Db = None,
    models: ModelsFolder = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Name the people in TV news, from the programme's own words and banners."""


for panel, commands in COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(with_shared_options(command))
