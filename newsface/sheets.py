"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

from newsface.errors import NewsfaceError
from newsface.files import read_text

DELIMITERS = ",;\t|"
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
GUARD = "'"


def read_sheet(
    path: Path,
    columns: Mapping[str, Sequence[str]],
    required: Sequence[str],
    is_row: Callable[[list[str]], bool] = lambda cells: False,
) -> list[tuple[int, dict[str, str]]]:
    """Each filled row below the header, with its line. `columns` gives each one's other names.

    A file may do without a header, if `is_row` knows its first row for data in that order.
    """
    text = read_text(path).removeprefix("\ufeff")
    meanings = {
        plain_heading(name): key for key, names in columns.items() for name in (key, *names)
    }
    for delimiter in DELIMITERS:
        rows = _rows(path, text, delimiter)
        if rows and len(rows[0][1]) == len(columns) and is_row(rows[0][1]):
            rows.insert(0, (0, list(columns)))
        for position, (_, cells) in enumerate(rows):
            header = _header(cells, meanings)
            if set(required) <= header.keys() and len(header) > 1:
                body = [row for row in rows[position + 1 :] if row[1] != cells]
                return [(n, _record(path, n, row, header, len(cells))) for n, row in body]
    raise NewsfaceError(
        f"{path} has no header row that newsface knows. "
        f"Save it as CSV, with the columns named: {', '.join(columns)}."
    )


def read_rows(path: Path) -> list[list[str]]:
    """Every filled row, for a sheet that may have one column or no header."""
    text = read_text(path).removeprefix("\ufeff")
    lines = text.splitlines()
    delimiter = max(reversed(DELIMITERS), key=lambda mark: sum(mark in line for line in lines))
    return [cells for _, cells in _rows(path, text, delimiter)]


def plain_heading(heading: str) -> str:
    return " ".join(re.findall(r"[a-z]+", re.sub(r"\(.*\)", "", heading.lower())))


def _rows(path: Path, text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, list(map(_unguarded, cells))) for cells in reader]
    except csv.Error as error:
        raise NewsfaceError(f"{path}, line {reader.line_num}: {error}. Save it as CSV.") from error
    return [(line, cells) for line, cells in rows if any(cells)]


def _unguarded(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith(GUARD) and FORMULA.match(cell[1:]) else cell


def _header(cells: list[str], meanings: dict[str, str]) -> dict[str, int]:
    """Where two headings mean the same column, the one listed first in `columns` wins."""
    headings = list(map(plain_heading, cells))
    return {
        key: headings.index(heading)
        for heading, key in reversed(meanings.items())
        if heading in headings
    }


def _record(
    path: Path, line: int, cells: list[str], header: Mapping[str, int], width: int
) -> dict[str, str]:
    if any(cells[width:]):
        raise NewsfaceError(
            f"{path}, line {line}, has more cells than the header. "
            "Put quotes round any value that holds the separator."
        )
    return {key: cells[index] if index < len(cells) else "" for key, index in header.items()}


def write_sheet(
    stream: TextIO, rows: Iterable[Mapping[str, Any]], columns: Sequence[str] | None = None
) -> None:
    rows = list(rows)
    columns = columns or list(dict.fromkeys(key for row in rows for key in row))
    writer = csv.writer(stream, lineterminator="\r\n")
    writer.writerows([columns] if columns else [])
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        value = "; ".join(value)
    elif isinstance(value, list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False)
    return GUARD + value if isinstance(value, str) and FORMULA.match(value) else value


def with_flat_candidates(row: Mapping[str, Any]) -> dict[str, Any]:
    """An appearance's two candidates as columns."""
    flat = {key: value for key, value in row.items() if key != "candidates"}
    candidates: list[Mapping[str, Any]] = [*row["candidates"], {}, {}]
    for rank, candidate in enumerate(candidates[:2], 1):
        flat[f"candidate_{rank}"] = candidate.get("name")
        flat[f"probability_{rank}"] = candidate.get("probability")
        flat[f"evidence_{rank}"] = [piece["text"] for piece in candidate.get("evidence", ())]
    return flat


def seconds_of(text: str) -> float:
    """61.2, 61,2, 1:01.2 or 0:01:01, as typed or as a spreadsheet rewrites them."""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"{text} could be thousands or a decimal; write it with no comma")
    plain = re.sub(r"(?<=\d)[,'’ \xa0\u202f](?=\d{3}[.,])|\.(?=\d{3},)", "", text.lower())
    found = re.fullmatch(r"(?:(?:(\d+):)?(\d+):)?(\d*[.,]?\d+(?:e\+?\d+)?)\s*(s|am|pm)?", plain)
    if not found:
        raise ValueError(f"{text!r} is not a time; write seconds (61.2) or 0:01:01")
    hours, minutes, seconds, suffix = found.groups("0")
    hour = int(hours) % 12 + 12 * (suffix == "pm") if suffix in ("am", "pm") else int(hours)
    return hour * 3600 + int(minutes) * 60 + float(seconds.replace(",", "."))
