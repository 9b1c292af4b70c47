"""The commands that correct and erase."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, confirm

from newsface.cli.options import Format, Formatted, Yes
from newsface.cli.output import say, show

if TYPE_CHECKING:
    from newsface.archive import Archive


def correct(
    archive: Archive,
    kind: Annotated[str, Argument(help="One of the corrections above.")],
    target: Annotated[str, Argument(help="An appearance's id or, for the last two, a person.")],
    values: Annotated[list[str] | None, Argument(help="A name, more ids, or a link.")] = None,
) -> None:
    """Overrule the model. Each correction is kept, feeds `train`, and can be undone.

    confirm ID (NAME)      the first candidate, or this name, is right
    rename ID NAME         the speaker has this name
    reject ID (NAME)       the first candidate, or this name, is wrong
    anonymous ID           the speaker has no name that can be known
    named ID               the speaker's name is among the story's
    split ID...            these appearances are someone else
    namesake ID            the speaker is another person of the same name
    merge PERSON PERSON    the first person is the second
    authority PERSON LINK  a Wikidata or Library of Congress id, or a web address
    """
    checked_later: Any = kind
    made = archive.correct(checked_later, target, *values or ())
    say(f"Correction {made['id']}: {made['summary']}. `newsface undo` takes it back.")


def undo(
    archive: Archive,
    correction: Annotated[int | None, Argument(metavar="ID", help="Otherwise the latest.")] = None,
) -> None:
    """Take back a correction."""
    undone = archive.undo(correction)
    say(f"Undid correction {undone['id']}: {undone['summary']}.")


def corrections(archive: Archive, form: Formatted = Format.TABLE) -> None:
    """List the corrections, newest first."""
    show(archive.corrections(), form, {key: key for key in ("id", "made", "summary", "undone")})


def remove(
    archive: Archive,
    video: Annotated[str, Argument(help="A file name, path or identifier.")],
    yes: Yes = False,
) -> None:
    """Take a programme out of the archive, with its corrections. Its files stay."""
    if not yes and len(found := archive.programmes(video=video)) == 1:
        confirm(f"Remove {found[0]['video']!r} and its corrections?", abort=True, err=True)
    say(f"Removed {archive.remove(video)}.")


def forget(
    archive: Archive,
    name: Annotated[str, Argument(help="The person's name.")],
    yes: Yes = False,
) -> None:
    """Erase a person for good: name, faces, voice and mentions."""
    if not yes:
        spellings = ", ".join(map(repr, archive.spellings(name)))
        question = f"Erase everyone called {spellings}, and delete this archive's backups?"
        confirm(f"{question} It cannot be undone.", abort=True, err=True)
    counts = archive.forget(name)
    say(
        "Erased {appearances} appearances, and the mentions in {programmes} programmes.".format_map(
            counts
        )
    )
