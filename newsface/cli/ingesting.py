"""The commands that fill the archive."""

from __future__ import annotations

import tempfile
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from newsface.cli import learning, listing
from newsface.cli.options import Format, Formatted
from newsface.cli.output import Row, say, show
from newsface.reporting import clock, counted

if TYPE_CHECKING:
    from newsface.archive import Archive


def ingest(
    archive: Archive,
    description: dict[str, Any],
    path: Annotated[Path, Argument(help="A video or sound file, a caption file, or a folder.")],
    captions: Annotated[Path | None, Argument(help="The video's caption file.")] = None,
    pipeline: Annotated[
        str, Option(metavar="NAME|FILE", help="default, fast, paper, or a TOML recipe.")
    ] = "default",
    names: Annotated[
        Path | None, Option(metavar="FILE", help="A list of names, by which to mend spellings.")
    ] = None,
    link: Annotated[bool, Option(help="Name regulars from other programmes.")] = True,
    jobs: Annotated[int, Option(min=1, help="Perceive this many files at once.")] = 1,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Perceive on this Dask scheduler's workers.")
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Perceive again what is already stored.")
    ] = False,
    form: Formatted = Format.TABLE,
) -> None:
    """Find and name the people in a recording, a caption file or a folder."""
    options: dict[str, Any] = {
        "pipeline": pipeline,
        "names": names,
        "link": link,
        "jobs": jobs,
        "cluster": cluster,
        "force": force,
    }
    rows = archive.ingest(path, captions, **options, **description)
    if form != Format.TABLE:
        show(rows, form)
    for row in rows:
        if row["status"] != "failed" and (row["status"] != "unchanged" or len(rows) == 1):
            _report(row)
    if path.is_dir():
        tally = Counter(row["status"] for row in rows)
        say(", ".join(f"{count:,} {status}" for status, count in sorted(tally.items())) + ".")
    if failures := [row["error"] for row in rows if row["error"]]:
        say("\n".join(f"Failed: {failure}" for failure in failures))
        raise Exit(1)


def _report(row: Row) -> None:
    if row["status"] == "unchanged":
        say(f"{row['video']} is already in the archive; --force perceives it again.")
        return
    stories = counted(row["stories"], "story", "stories")
    found = (
        f"{clock(row['duration'])}, {stories}, {counted(row['people'], 'person', 'people')} named"
    )
    lacking = [cue for cue in ("picture", "sound", "captions") if cue not in row["cues"]]
    without = f" It has no {' or '.join(lacking)}." if lacking else ""
    say(f"{row['status'].title()} {row['video']}: {found}.{without}")
    for note in row["notes"]:
        say(f"  {note}")


def describe(
    archive: Archive,
    description: dict[str, Any],
    video: Annotated[str | None, Argument(help="A file name, path or identifier.")] = None,
) -> None:
    """Change the identifier, title, channel, show or air date of stored programmes."""
    say(f"Described {counted(archive.describe(video, **description), 'programme')}.")


def demo(
    archive: Archive,
    keep: Annotated[
        Path | None, Option(metavar="FILE", help="Keep the demo's archive, in this file.")
    ] = None,
    form: Formatted = Format.TABLE,
) -> None:
    """Ingest, train, label and query an invented newscast, in an archive of its own."""
    from newsface.archive import Archive
    from newsface.shipped import shipped

    video, captions = (shipped("sample_data", f"newscast.{suffix}") for suffix in ("mp4", "srt"))
    with tempfile.TemporaryDirectory() as scratch:
        path = keep or Path(scratch, "demo.db")
        own = Archive(path, models=archive.models_folder, reporter=archive.reporter)
        say(f"$ newsface ingest {video.name} {captions.name}")
        _report(own.ingest(video, captions)[0])
        say("\n$ newsface train")
        say("\n".join(own.train().describe()))
        say("\n$ newsface label")
        learning.label(own)
        say("\n$ newsface query --all")
        listing.query(own, {}, all=True, form=form)
