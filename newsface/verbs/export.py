"""Results in other systems' formats, and soundbites as files of their own."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from newsface.errors import NewsfaceError
from newsface.export.formats import FORMATS
from newsface.filters import Filters
from newsface.replacing import replacing
from newsface.reporting import Reporter, counted
from newsface.store.conditions import Certainty
from newsface.store.database import Database
from newsface.store.listings import Row
from newsface.verbs.export_selection import Selection

if TYPE_CHECKING:
    from newsface.verbs.export_media import Cutter

File = str | Path
MARK = ".names"  # so that a folder of exports never takes the name of a recording's own captions


def export(
    database: Database,
    form: str,
    output: File | None,
    filters: Filters,
    certainty: Certainty,
    reporter: Reporter,
    models: File | None = None,
) -> list[Path]:
    """The files written: none where it went to standard output, and one each in a folder."""
    if form not in FORMATS:
        raise NewsfaceError(f"{form} is not a format. Give one of: {', '.join(FORMATS)}.")
    kind, output = FORMATS[form], None if output == "-" else output
    if output is None and not kind.writer:
        raise NewsfaceError("Video cannot go to standard output. Give --output FILE.mp4.")
    if kind.everyone and filters.name is None and filters.person is None:
        certainty = "all"
    selection = Selection(database, filters, certainty)
    found, places = selection.programmes, selection.places
    crowded = len(found) > 1 and not kind.several
    if not found and (form == "pbcore" or not kind.several):  # these have no empty form
        raise NewsfaceError(
            f"Nothing matches, so there is no {form} to write. "
            "`newsface query` shows what the same name and filters find."
        )
    if output is not None and _is_folder(output, crowded):
        folder = places.folder(Path(output))
        names = (f"{places.stem(programme)}{MARK}{kind.suffix}" for programme in found)
        jobs = [([p], places.checked(folder / name)) for p, name in zip(found, names, strict=True)]
    elif crowded:
        raise NewsfaceError(
            f"{counted(len(found), 'programme')} match, and a {form} file holds one. "
            "Choose it with --video, or give --output a folder for one file each."
        )
    elif output is None:
        sys.stdout.writelines(kind.write(selection.extract(p, kind.captioned) for p in found))
        jobs = []
    else:
        jobs = [(found, places.checked(Path(output)))]
    if not found:
        reporter.tell("Nothing matches.")
    if not kind.writer:
        return _cutter(selection, reporter, models).draw([path for _, path in jobs])
    for number, (programmes, path) in enumerate(jobs):
        reporter.progress(path.name, number / len(jobs))
        _save(path, kind.write(selection.extract(p, kind.captioned) for p in programmes))
    return [path for _, path in jobs]


def clips(
    database: Database,
    output: File,
    handles: float,
    filters: Filters,
    certainty: Certainty,
    reporter: Reporter,
    models: File | None = None,
) -> list[Row]:
    """One MP4 for each soundbite, `handles` seconds longer at either end, and a row for each."""
    if not 0 <= handles < math.inf:
        raise NewsfaceError(f"Handles cannot be {handles:g} seconds. Give zero or more.")
    selection = Selection(database, filters, certainty)
    return _cutter(selection, reporter, models).cut(Path(output), handles)


def _cutter(selection: Selection, reporter: Reporter, models: File | None) -> Cutter:
    from newsface.verbs.export_media import Cutter

    return Cutter(selection, reporter, models)


def _is_folder(output: File, crowded: bool) -> bool:
    path = Path(output)
    meant = crowded and not path.suffix and not os.path.lexists(path)
    return os.path.isdir(path) or str(output).endswith(("/", os.sep)) or meant  # noqa: PTH112


def _save(path: Path, text: Iterable[str]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(text)
