"""The commands that list."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from newsface.cli.options import Format, Formatted
from newsface.cli.output import Columns, Row, result, say, shortened, show, span
from newsface.reporting import clock, counted

if TYPE_CHECKING:
    from newsface.archive import Archive

Name = Annotated[str | None, Argument(help="Any part of a name; case and accents do not matter.")]
Maybe = Annotated[bool, Option("--maybe", help="Add the doubtful appearances.")]
All = Annotated[bool, Option("--all", help="Add every other appearance.")]


class Grouping(StrEnum):
    MONTH = "month"
    CHANNEL = "channel"
    SHOW = "show"


def _candidates(row: Row) -> str:
    return "\n".join(f"{each['name']} {each['probability']:.2f}" for each in row["candidates"])


def _presence(row: Row) -> str:
    state = "off camera" if row["box"] is None else "speaking" if row["speaking"] else "silent"
    return "\n".join(filter(None, (state, row["role"])))


APPEARANCE: Columns = {
    "id": "id",
    "video, time": lambda row: f"{row['video']}\n{span(row)}",
    "name": lambda row: "\n".join(filter(None, (row["name"] or "-", row["role_line"]))),
    "candidates": _candidates,
    "is": _presence,
    "said": lambda row: shortened(row["text"]),
}


def query(
    archive: Archive,
    filters: dict[str, Any],
    name: Name = None,
    maybe: Maybe = False,
    all: All = False,
    soundbites: Annotated[
        bool, Option("--soundbites", help="Join a speaker's continuous speech across cutaways.")
    ] = False,
    form: Formatted = Format.TABLE,
) -> None:
    """List named appearances, with both candidates."""
    from newsface.sheets import with_flat_candidates

    rows = archive.query(name, maybe=maybe, all=all, soundbites=soundbites, **filters)
    show(rows, form, APPEARANCE, with_flat_candidates)
    if not rows:
        _nothing_found(archive, name, filters)
    if not (maybe or all) and (doubtful := archive.doubtful(name, **filters)):
        say(f"{counted(doubtful, 'doubtful appearance')} not shown; --maybe adds them.")


def _nothing_found(archive: Archive, name: str | None, filters: dict[str, Any]) -> None:
    filtered_out = name and any(filters.values()) and archive.people(name)
    near = archive.suggest(name) if name and not filtered_out else []
    say("Nothing matches." + (f" Did you mean {' or '.join(near)}?" if near else ""))


def people(
    archive: Archive,
    filters: dict[str, Any],
    name: Name = None,
    by: Annotated[Grouping | None, Option(help="A row for each person in each of these.")] = None,
    form: Formatted = Format.TABLE,
) -> None:
    """List people, with their seconds on screen and speaking."""
    rows = archive.people(name, by=by and by.value, **filters)
    columns = {
        **({by.value: by.value} if by else {}),
        "id": "id",
        "name": "name",
        "on screen": "on_screen",
        "speaking on camera": "speaking_on_camera",
        "off camera": "speaking_off_camera",
        "programmes": "programmes",
        **({"unnamed speech": "unnamed_speaking", "hours": "hours_analysed"} if by else {}),
    }
    show(rows, form, columns)
    if not rows:
        _nothing_found(archive, name, filters)
    elif form == Format.TABLE and not by:
        result(
            "\nIn seconds. Unnamed: {unnamed_on_screen} on screen and {unnamed_speaking} speaking, "
            "in {hours_analysed:.2f} hours analysed.".format_map(rows[0])
        )


def stories(
    archive: Archive, story_filters: dict[str, Any], form: Formatted = Format.TABLE
) -> None:
    """List the stories, and who is named in each."""
    columns: Columns = {
        "video": "video",
        "story": "story",
        "time": span,
        "names": "names",
        "begins": lambda row: shortened(row["text"]),
    }
    show(archive.stories(**story_filters), form, columns)


def programmes(
    archive: Archive, programme_filters: dict[str, Any], form: Formatted = Format.TABLE
) -> None:
    """List what was ingested, and with which cues."""
    rows = archive.programmes(**programme_filters)
    columns: dict[str, Any] = {"video": "video", "length": lambda row: clock(row["duration"])}
    optional = ("date", "channel", "show", "cues", "pipeline", "stories", "people", "notes")
    show(rows, form, columns | {key: key for key in optional if any(row[key] for row in rows)})


def explain(
    archive: Archive,
    appearance: Annotated[int, Argument(metavar="ID", help="An id from `query`.")],
    form: Formatted = Format.TABLE,
) -> None:
    """Show every candidate for one appearance, with its features and evidence."""
    rows = archive.explain(appearance)
    if form != Format.TABLE:
        show(rows, form, flatten=lambda row: {**row, **row["features"], "features": None})
        return
    show([archive.appearance(appearance)], form, APPEARANCE)
    for row in rows:
        verdict = ", accepted" if row["accepted"] else ""
        result(f"\n{row['name']}: {row['probability']:.2f}{verdict}")
        for values in filter(None, (row["features"], row["cues"])):
            result(
                "  " + ", ".join(f"{name} {round(value, 2):g}" for name, value in values.items())
            )
        for piece in row["evidence"]:
            reason = f" ({piece['reason']})" if piece["reason"] else ""
            result(f"  {clock(piece['time'])} {piece['source']}{reason}: {piece['text']}")
    if not rows:
        say("It has no candidates: no name is in its story or on a banner.")


def similar(
    archive: Archive,
    programme_filters: dict[str, Any],
    like: Annotated[
        list[str], Option(metavar="EXAMPLE", help="A picture, or a moment: evening.mp4@12:31.")
    ],
    unlike: Annotated[
        list[str] | None, Option(metavar="EXAMPLE", help="One that shows what is not wanted.")
    ] = None,
    folder: Annotated[
        Path | None, Option("--in", metavar="FOLDER", help="Search these pictures, not the shots.")
    ] = None,
    top: Annotated[int, Option(min=1, help="How many to list.")] = 20,
    method: Annotated[
        str, Option(help="auto, contrast, or the paper's bayes-max, bayes-mean, naive and dd.")
    ] = "auto",
    form: Formatted = Format.TABLE,
) -> None:
    """Find shots or pictures like the examples."""
    rows = archive.similar(
        like, unlike or (), folder=folder, top=top, method=method, **programme_filters
    )
    where: Columns = {"path": "path"} if folder else {"video": "video", "time": span}
    show(rows, form, {**where, "score": "score"})


def captions(
    archive: Archive,
    file: Annotated[Path, Argument(help="A caption file, or a video that holds captions.")],
    form: Formatted = Format.TABLE,
) -> None:
    """List the cleaned cues of a file, and the names in them."""
    columns: Columns = {"time": span, "speaker": "speaker", "text": "text", "names": "names"}
    show(archive.captions(file), form, columns)


def models(
    archive: Archive,
    fetch: Annotated[
        Path | None, Option(metavar="DIR", help="Copy them here, for a machine that is offline.")
    ] = None,
    form: Formatted = Format.TABLE,
) -> None:
    """Get any model that is missing, and list them with source and licence."""
    columns = {key: key for key in ("name", "present", "makers", "licence", "source")}
    show(archive.models(fetch), form, columns)
