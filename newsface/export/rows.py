"""CSV and JSON Lines: the rows of `query`, with what a catalogue needs to place them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from io import StringIO

from newsface.export.extract import Extract, Row, voiced
from newsface.sheets import with_flat_candidates, write_sheet

WHEN_EMPTY = ("id", "video", "start", "end", "name", "status")


def write_jsonl(extracts: Iterable[Extract]) -> Iterator[str]:
    for extract in extracts:
        for row in _rows(extract):
            line = json.dumps(row, ensure_ascii=False)
            # Some readers end a line at these, too.
            yield line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}) + "\n"


def write_csv(extracts: Iterable[Extract]) -> Iterator[str]:
    headed = False
    for extract in extracts:
        if extract.rows:
            write_sheet(sheet := StringIO(), map(with_flat_candidates, _rows(extract)))
            yield sheet.getvalue().partition("\n")[2] if headed else sheet.getvalue()
            headed = True
    if not headed:
        write_sheet(sheet := StringIO(), [], WHEN_EMPTY)
        yield sheet.getvalue()


def _rows(extract: Extract) -> Iterator[Row]:
    timecode = extract.timecode
    for row, (part, who) in zip(extract.rows, voiced(extract.appearances), strict=True):
        yield {
            **row,
            "status": who.status,
            "authorities": list(who.authorities),
            "identifier": extract.description.get("identifier"),
            "timecode_in": timecode.at(part.start) if extract.frame_rate else None,
            "timecode_out": timecode.at(part.end) if extract.frame_rate else None,
        }
