"""SMPTE timecode, drop-frame included."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction

from newsface.records import Span

DROP_RATES = (Fraction(30000, 1001), Fraction(60000, 1001))
RATES = (*DROP_RATES, Fraction(24000, 1001), *map(Fraction, (24, 25, 30, 48, 50, 60)))
USUAL_RATE = Fraction(25)  # for sound alone, and for rates that no editing system counts in
NEAR = 0.02  # a measured rate this close to a standard one is that one
_LABEL = re.compile(r"(\d\d?):([0-5]\d):([0-5]\d)([:;.,])(\d{1,3})")


@dataclass(frozen=True)
class Timecode:
    """How a recording's frames are numbered."""

    rate: Fraction = USUAL_RATE
    drop: bool = False
    first: int = 0  # the first frame, counted from 00:00:00:00

    @classmethod
    def of(cls, label: str | None, frame_rate: str | None) -> Timecode:
        """From the first frame's label. With none that can be read, it counts from zero."""
        stated = Fraction(frame_rate or 0)
        nearest = min(RATES, key=lambda rate: abs(rate - stated))
        standard = abs(nearest - stated) <= NEAR * nearest
        found = _LABEL.fullmatch((label or "").strip())
        rate = nearest if standard else stated if found and stated >= 1 else USUAL_RATE
        if not found:
            return cls(rate)
        hour, minute, second, frame = map(int, found.group(1, 2, 3, 5))
        counting = cls(rate, drop=found[4] != ":" and rate in DROP_RATES)
        minutes = hour * 60 + minute
        skipped = counting._skipped * (minutes - minutes // 10)
        return cls(rate, counting.drop, (minutes * 60 + second) * round(rate) + frame - skipped)

    @property
    def _skipped(self) -> int:
        """Labels left out at the start of each minute but every tenth."""
        return round(self.rate) // 15 if self.drop else 0

    @property
    def seconds(self) -> float:
        """Real time from 00:00:00:00 to the first frame. Non-drop 29.97 has 3603.6 to the hour."""
        return float(self.first / self.rate)

    def frame_at(self, time: float) -> int:
        """The frame that starts nearest to this many seconds into the recording."""
        return self.first + round(time * self.rate)

    def frames(self, span: Span) -> range:
        """At least one."""
        first = self.frame_at(span.start)
        return range(first, max(first + 1, self.frame_at(span.end)))

    def label(self, frame: int) -> str:
        base = round(self.rate)
        short_minute = 60 * base - self._skipped
        tens, within = divmod(frame, 10 * short_minute + self._skipped)
        frame += self._skipped * (9 * tens + max(0, within - self._skipped) // short_minute)
        seconds, frames = divmod(frame, base)
        clock = f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        return f"{clock}{';' if self.drop else ':'}{frames:02}"

    def at(self, time: float) -> str:
        return self.label(self.frame_at(time))
