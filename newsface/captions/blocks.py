"""Finding the cues in SRT or WebVTT text, however loosely it was written.

pysrt and webvtt-py pass over what they do not expect. So each timing line is found here and
rewritten in its strict form, and a line that cannot be mended is reported.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from newsface.captions.cards import UnreadableCaptions

FRAME_RATE = 30  # for times that end in a frame count; the error at 25 is under 0.2 s

_TIME = r"(-?)(?:(\d{1,3}):)?(\d{1,3}):(\d{1,2})(?:([.,:;]) ?(\d{1,9}))?"
_ARROW = r"(?:[-–—][- ]{0,3}(?:>|&gt;)|→)"
_TIMING = re.compile(rf"(?:\d+\s+)?{_TIME}\s*{_ARROW}\s*{_TIME}(?![\w:])(.*)")
_DAMAGED_TIMING = re.compile(
    r"\S{0,12}\d:\S{0,12}\s*-->|-->\s*\d+:\d|\d\d:\d\d:\d\d[,.]\d+[-\s]+\d\d:\d\d:\d\d[,.]\d+$"
)
_SETTINGS = re.compile(
    r"\s*(?:(?:[XY][12]|align|line|position|size|region|vertical):\S+\s*)*", re.I
)
_NOT_A_CUE = re.compile(r"(NOTE|STYLE|REGION|WEBVTT)(\s|$)|X-TIMESTAMP-MAP")


@dataclass
class Block:
    start: int  # milliseconds
    end: int
    number: int | None
    before: list[str]  # the lines since the last timing line
    payload: list[str] = field(default_factory=list)

    def strict(self, decimal_mark: str) -> list[str]:
        start, end = (_clock(time, decimal_mark) for time in (self.start, self.end))
        return [f"{start} --> {end}", *self.payload]


def find_blocks(text: str, webvtt: bool) -> list[Block]:
    blocks: list[Block] = []
    pending: list[str] = []
    lines = [line.strip().strip("\ufeff\x00\x1a") for line in text.rstrip().splitlines()]
    if "\r\r\n" in text:  # line ends converted twice
        lines = [line.strip() for line in text.rstrip().split("\n")]
    for number, line in enumerate(lines, 1):
        if timing := _TIMING.match(line):
            blocks.append(_block(timing, pending))
            pending = []
        elif _DAMAGED_TIMING.match(line) and (number < len(lines) or not blocks):
            raise UnreadableCaptions(
                f"line {number} is not a pair of times: {line[:60]!r}. "
                "Write it like 00:01:02,500 --> 00:01:04,000"
            )
        else:
            pending.append(line)
    for block, following in pairwise(blocks):
        between = _without_identifier(following.before, block.number, webvtt)
        block.payload += _spoken(between, webvtt)
    if blocks:
        blocks[-1].payload += _spoken(_without_stump(pending, blocks[-1].number), webvtt)
    return blocks


def _block(timing: re.Match[str], before: list[str]) -> Block:
    *fields, rest = timing.groups("")
    label = next((line for line in reversed(before) if line), "")
    number = int(label) if label.isdecimal() and len(label) < 10 else None
    words = _SETTINGS.sub("", rest, count=1)
    start, end = _milliseconds(*fields[:6]), _milliseconds(*fields[6:])
    return Block(start, end, number, before, [words] if words else [])


def _milliseconds(sign: str, hours: str, minutes: str, seconds: str, mark: str, part: str) -> int:
    whole = int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)
    if mark in (":", ";") and len(part) == 2:
        fraction = int(part) / FRAME_RATE
    else:
        fraction = 1.0 if part == "1000" else float(f"0.{part}")  # some programs round up to it
    return 0 if sign else round((whole + fraction) * 1000)


def _clock(time: int, decimal_mark: str) -> str:
    seconds = time // 1000
    clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{clock}{decimal_mark}{time % 1000:03}"


def _without_identifier(lines: list[str], previous: int | None, webvtt: bool) -> list[str]:
    """The next cue's number or name stands last, unless that is a number that was spoken."""
    filled = [index for index, line in enumerate(lines) if line]
    if not filled:
        return []
    last = filled[-1]
    apart = last > 0 and not lines[last - 1]
    touches = last == len(lines) - 1
    if re.fullmatch(r"\d+\.?", lines[last]):
        identifier = previous is not None or (apart and touches)
        identifier &= touches or apart or lines[last] == str((previous or 0) + 1)
    else:
        identifier = webvtt and apart and touches
    return lines[:last] if identifier else lines


def _without_stump(lines: list[str], previous: int | None) -> list[str]:
    """A file cut short may end in the number and half the times of a cue with no words."""
    for index, line in enumerate(lines):
        numbered = index and not lines[index - 1] and line == str((previous or 0) + 1)
        if numbered and not re.search(r"[^\d\s:,.>-]", "".join(lines[index:])):
            return lines[:index]
    return [line for line in lines if not _DAMAGED_TIMING.match(line)]


def _spoken(lines: list[str], webvtt: bool) -> Iterator[str]:
    """Words after a stray blank line still belong to the cue; comments and styles do not."""
    comment = False
    for before, line in pairwise(["-", *lines]):
        comment = (
            webvtt and bool(line) and (comment or (not before and bool(_NOT_A_CUE.match(line))))
        )
        if line and not comment:
            yield line
