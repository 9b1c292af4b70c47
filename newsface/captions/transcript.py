"""The captions as one running text, with a time for every character."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from newsface.records import Captions, Floats, Mention


@dataclass(frozen=True, eq=False)
class Transcript:
    """Times are interpolated between knots, so replacing `times` takes a lag out."""

    text: str
    mentions: tuple[Mention, ...]
    offsets: Floats  # two knots a cue: its first character, and one past its last
    times: Floats  # never falls

    @classmethod
    def of(cls, captions: Captions | None) -> Transcript:
        if captions is None or not captions.cues:
            return cls("", (), np.zeros(1), np.zeros(1))
        lengths = np.array([len(cue.text) for cue in captions.cues], float)
        lasts = np.cumsum(lengths + 1) - 1
        starts = np.array([cue.start for cue in captions.cues], float)
        ends = np.minimum([cue.end for cue in captions.cues], np.append(starts[1:], np.inf))
        offsets = np.column_stack([lasts - lengths, lasts]).ravel()
        times = np.maximum.accumulate(np.column_stack([starts, ends]).ravel())
        return cls(captions.text, captions.mentions, offsets, times)

    def time_at(self, offset: int) -> float:
        return float(np.interp(offset, self.offsets, self.times))

    def offset_at(self, time: float) -> int:
        """The start of the first word that begins at or after this time."""
        offset = round(float(np.interp(time, self.times, self.offsets)))
        if offset == 0:
            return 0
        space = self.text.find(" ", offset - 1)
        return len(self.text) if space < 0 else space + 1

    def between(self, start: float, end: float) -> str:
        return self.text[self.offset_at(start) : self.offset_at(end)].strip()
