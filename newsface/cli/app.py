"""The list of commands."""

from __future__ import annotations

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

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


class _Overview(TyperGroup):
    """The list of commands is plain text, since loading Rich would double the time it takes."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        self.rich_markup_mode = None
        super().format_help(ctx, formatter)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for panel, commands in COMMANDS.items():
            with formatter.section(panel):
                formatter.write_dl(
                    [(each.__name__.ljust(11), each.__doc__.split(".")[0]) for each in commands]
                )


app = typer.Typer(
    cls=_Overview, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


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


for commands in COMMANDS.values():
    for command in commands:
        app.command()(with_shared_options(command))
