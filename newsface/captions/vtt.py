"""WebVTT, including the joined segments of a stream."""

from __future__ import annotations

import re

import webvtt
from webvtt.models import Timestamp

from newsface.captions.blocks import Block, find_blocks
from newsface.captions.cards import Card
from newsface.captions.markup import plain_lines

TICKS_PER_SECOND = 90_000
TICKS_BEFORE_WRAP = 1 << 33
_LOCAL = re.compile(r"LOCAL:((?:\d{1,4}:)?[0-5]\d:[0-5]\d\.\d{3})")
_TICKS = re.compile(r"MPEGTS:(\d{1,12})")


def read_cards(text: str) -> list[Card]:
    blocks = find_blocks(text, webvtt=True)
    strict = ("\n".join(block.strict(".")).replace("-->", "--&gt;") for block in blocks)
    source = "\n\n".join(["WEBVTT", *(cue.replace("--&gt;", "-->", 1) for cue in strict)])
    return [
        Card(
            max(0.0, round(_seconds(caption.start_time) + shift, 3)),
            max(0.0, round(_seconds(caption.end_time) + shift, 3)),
            plain_lines(caption.raw_text),
        )
        for caption, shift in zip(webvtt.from_string(source).captions, _shifts(blocks), strict=True)
    ]


def _shifts(blocks: list[Block]) -> list[float]:
    """X-TIMESTAMP-MAP ties cue times to the stream's clock; the first map marks its first frame."""
    shifts, shift, origin = [], 0.0, None
    for block in blocks:
        for line in block.before:
            local, ticks = _LOCAL.search(line), _TICKS.search(line)
            if line.startswith("X-TIMESTAMP-MAP") and local and ticks:
                origin = int(ticks[1]) if origin is None else origin
                elapsed = (int(ticks[1]) - origin) % TICKS_BEFORE_WRAP / TICKS_PER_SECOND
                shift = elapsed - _seconds(Timestamp.from_string(local[1]))
        shifts.append(shift)
    return shifts


def _seconds(time: Timestamp) -> float:
    hours, minutes, seconds, milliseconds = time.to_tuple()
    return hours * 3600 + minutes * 60 + seconds + milliseconds / 1000
