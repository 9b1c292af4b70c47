"""The commands that take results out of the archive."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from newsface.cli.listing import All, Maybe, Name
from newsface.cli.options import Format, Formatted
from newsface.cli.output import say, show, span, use_utf8
from newsface.export.formats import FORMATS
from newsface.reporting import counted

if TYPE_CHECKING:
    from newsface.archive import Archive


def export(
    archive: Archive,
    filters: dict[str, Any],
    form: Annotated[str, Option("--format", metavar="FORMAT", help=f"{', '.join(FORMATS)}.")],
    name: Name = None,
    output: Annotated[
        str | None,  # a Path would lose the slash that marks a new folder
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file, or a folder for one file a programme. Otherwise standard output.",
        ),
    ] = None,
    maybe: Maybe = False,
    all: All = False,
) -> None:
    """Write the results in another system's format."""
    use_utf8()
    written = archive.export(
        name, format=form.lower(), output=output, maybe=maybe, all=all, **filters
    )
    if len(written) == 1:
        say(f"Wrote {written[0]}.")
    elif written:
        say(f"Wrote {counted(len(written), 'file')} in {written[0].parent}.")


def clips(
    archive: Archive,
    filters: dict[str, Any],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder for them.")],
    name: Name = None,
    handles: Annotated[
        float, Option(metavar="SECONDS", help="Keep this much more at each end, to edit with.")
    ] = 0.0,
    maybe: Maybe = False,
    all: All = False,
    form: Formatted = Format.TABLE,
) -> None:
    """Cut each soundbite to an MP4 of its own."""
    rows = archive.clips(name, output=output, handles=handles, maybe=maybe, all=all, **filters)
    show(rows, form, {"file": "path", "time": span, "name": "name", "status": "status"})
    say(f"Wrote {counted(len(rows), 'clip')} in {output}." if rows else "No soundbite matches.")
