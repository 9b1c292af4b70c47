"""Captions whose times are a tape's timecode, or the time of day, rather than the video's."""

from __future__ import annotations

from collections.abc import Sequence

from newsface.captions.cards import UnreadableCaptions
from newsface.records import Cue

SLACK = 30.0  # seconds that live captions may run on after the video
EARLIEST_TAPE_START = 3480.0  # bars and slate run from 00:58:00 to the programme at 01:00:00
ROUND_STARTS = (3600, 1800, 60)  # where a tape most likely starts, in order


def from_first_frame(
    cues: tuple[Cue, ...], duration: float, starts: Sequence[float] = ()
) -> tuple[Cue, ...]:
    """`starts` are the timecodes of the first frame, in seconds, that the files suggest."""
    if not cues:
        return cues
    shift = _tape_start(cues[0].start, cues[-1].start, duration, starts)
    return tuple(
        Cue(_shifted(cue.start, shift), _shifted(cue.end, shift), cue.text, cue.speaker)
        for cue in cues
    )


def _shifted(time: float, shift: float) -> float:
    return max(0.0, round(time - shift, 3))


def _tape_start(first: float, last: float, duration: float, starts: Sequence[float]) -> float:
    def fits(shift: float) -> bool:
        return -SLACK <= first - shift < duration and last - shift <= duration + SLACK

    for start in starts:
        if start > SLACK and fits(start):
            return start
    if fits(0) or first < min(duration + SLACK, EARLIEST_TAPE_START):
        return 0.0  # the captions may well be longer than an excerpt of the video
    rounded = [(first + late) // step * step for step in ROUND_STARTS for late in (0, SLACK)]
    if first >= EARLIEST_TAPE_START:
        for shift in (*rounded, first):
            if fits(shift):
                return shift
        if first - rounded[0] < duration:
            return rounded[0]
    raise UnreadableCaptions(
        f"its first cue comes at {first:.0f} s, but the video ends at {duration:.0f} s. "
        "Check that these are this video's captions, or shift their times to match it"
    )
