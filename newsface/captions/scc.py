"""Scenarist SCC: the byte pairs of CEA-608, written out beside their timecodes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from newsface.captions.cards import Card, UnreadableCaptions
from newsface.captions.embedded_choice import best_track
from newsface.captions.line21 import Pair, decode_field
from newsface.media.timecode import Timecode

FRAME_RATE = "30000/1001"
FRAME = 1001 / 30000
_LINE = re.compile(r"(\d?\d:[0-5]\d:[0-5]\d[:;.,]\d\d)((?:\s+[0-9a-fA-F]{4})*)")


def read_cards(text: str) -> list[Card]:
    return best_track(decode_field(_pairs(text)))


def tape_start(text: str) -> float:
    """The real time of the hour at which the captions start: 3603.6 for non-drop 01:00:00:00."""
    first = _LINE.search(text)
    if first is None:
        return 0.0
    hour = first[1].partition(":")[0]
    return Timecode.of(f"{hour}:00:00{first[1][-3]}00", FRAME_RATE).seconds


def _pairs(text: str) -> Iterator[Pair]:
    lines = [line.strip().strip("\ufeff\x00\x1a") for line in text.rstrip().splitlines()]
    for number, line in enumerate(lines, 1):
        found = _LINE.match(line)
        whole = found and (found.end() == len(line) or number == len(lines))  # it may be cut short
        if found and whole:
            start = Timecode.of(found[1], FRAME_RATE).seconds
            for count, word in enumerate(found[2].split()):
                first, second = bytes.fromhex(word)
                yield start + count * FRAME, first & 0x7F, second & 0x7F
        elif line[:1].isdigit() and number < len(lines):
            raise UnreadableCaptions(
                f"line {number} is not a timecode and its codes: {line[:60]!r}. "
                "Write it like 00:01:02;15 9420 9420"
            )
