"""The spreadsheet of anonymity labels: writing the rows to fill in, and reading them back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from newsface.corrections import Place
from newsface.errors import NewsfaceError
from newsface.files import writing
from newsface.reporting import Reporter, clock
from newsface.sheets import read_sheet, seconds_of, write_sheet
from newsface.store import analyses, programmes
from newsface.store.database import Connection
from newsface.store.listings import Row

COLUMNS = {
    "video": ("file", "filename", "file name", "programme", "program"),
    "time": ("seconds", "start", "timestamp"),
    "label": ("named or anonymous", "named anonymous", "anonymity", "named", "status", "answer"),
}
TEMPLATE_COLUMNS = (*COLUMNS, "at", "said", "names in the story")
ANSWERS = dict.fromkeys(("named", "yes", "y", "true", "1"), True) | dict.fromkeys(
    ("anonymous", "anon", "no", "false", "0"), False
)
SLACK = 0.5  # seconds: a typed time is rounded


def write_template(connection: Connection, path: Path) -> int:
    if path.exists() and path.stat().st_size and _has_answers(path):
        raise NewsfaceError(f"{path} exists and is not an empty template. Give another name.")
    every = programmes.every(connection)
    uses = Counter(programme.video for programme in every)
    rows = [
        {"video": each.video if uses[each.video] == 1 else each.media_path or each.captions_path}
        | question
        for each in every
        for question in _questions(connection, each.id)
    ]
    with writing(path), path.open("w", encoding="utf-8-sig", newline="") as file:
        write_sheet(file, rows, TEMPLATE_COLUMNS)
    return len(rows)


def _read(path: Path) -> list[tuple[int, dict[str, str]]]:
    def is_row(cells: list[str]) -> bool:
        return cells[1][:1].isdigit() and cells[2].lower() in ANSWERS

    return read_sheet(path, COLUMNS, list(COLUMNS), is_row)


def _has_answers(path: Path) -> bool:
    try:
        return any(row["label"] for _, row in _read(path))
    except NewsfaceError:
        return True


def _questions(connection: Connection, programme: int) -> list[Row]:
    """One for each bag that speaks and has names to choose from, at its clearest moment."""
    appearances = analyses.load_appearances(connection, programme)
    questions = []
    for bag in analyses.load_bags(connection, programme):
        names = sorted(candidate.name for candidate in bag.candidates if candidate.in_captions)
        speech = [appearances[index] for index in bag.appearances if appearances[index].speaking]
        if names and speech:
            best = max(speech, key=lambda row: (row.x is not None, row.end - row.start))
            time = round((best.start + best.end) / 2, 1)
            said = best.text[:200] or "(no words)"
            questions.append(
                {"time": time, "at": f"at {clock(time)}", "said": said, "names in the story": names}
            )
    return sorted(questions, key=lambda question: question["time"])


def read_labels(
    connection: Connection, path: Path, reporter: Reporter
) -> Iterator[tuple[str, Place, bool]]:
    """Rows left blank are passed over."""
    found: dict[str, tuple[Any, list[Any]]] = {}
    for line, row in _read(path):
        if not row["label"]:
            continue
        try:
            if (named := ANSWERS.get(row["label"].lower())) is None:
                raise ValueError(f"{row['label']!r} is not a label; write named or anonymous")
            time = seconds_of(row["time"])
            if row["video"] not in found:
                programme = _programme(connection, row["video"])
                found[row["video"]] = programme, analyses.load_appearances(connection, programme.id)
            programme, appearances = found[row["video"]]
            if time > max([programme.duration, *(each.end for each in appearances)]) + SLACK:
                raise ValueError(f"{row['time']} is after its end, at {clock(programme.duration)}")
        except (ValueError, NewsfaceError) as error:
            raise NewsfaceError(f"{path}, line {line}: {str(error).rstrip('.')}.") from error
        if (appearance := _meant(appearances, time)) is None:
            reporter.tell(
                f"{path}, line {line}, is left out: no one person is there at {clock(time)}."
            )
        else:
            yield programme.content_hash, Place.of(analyses.appearance_of(appearance)), named


def _programme(connection: Connection, video: str) -> Any:
    """A path from another machine still finds its programme, by the file's name."""
    known = programmes.matching(connection, video)
    return programmes.one(connection, video if known else PureWindowsPath(video).name)


def _meant(appearances: list[Any], time: float) -> Any:
    """Whoever speaks then or, failing that, the only face."""
    near = [row for row in appearances if row.start - SLACK <= time <= row.end + SLACK]
    if speaking := [row for row in near if row.speaking]:
        return max(speaking, key=lambda row: (row.start <= time < row.end, row.x is not None))
    return near[0] if len(near) == 1 else None
