"""From a stream's own timestamps to seconds from the first frame."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

LONGEST_PAUSE = 10.0  # a longer step is a jump in a spliced stream's clock, not a gap in time
LONGEST_STEP, LONGEST_STEP_BACK = 1.0, 0.5  # between the timestamps of an unbroken stream
USUAL_STEP = 0.04
SKEW = 2.0  # seconds by which streams that are stored side by side may differ


@dataclass(frozen=True)
class Part:
    """A stretch of a recording in which the clock does not jump."""

    start: float
    origin: float  # a timestamp less this is a time
    low: float  # its earliest and latest timestamps
    high: float
    first: int  # its first and last packets, counted through the file
    last: int


@dataclass(frozen=True)
class Timeline:
    """All streams share one, which keeps them together across a jump."""

    parts: tuple[Part, ...] = ()
    strays: tuple[tuple[float, float], ...] = ()  # ranges of timestamps that damage made

    @property
    def duration(self) -> float:
        return max((part.high - part.origin for part in self.parts), default=0.0)

    def origin_near(self, stamp: float, time: float) -> float | None:
        """For a timestamp that was expected at about this time."""
        if any(low <= stamp <= high for low, high in self.strays):
            return None
        origins = (part.origin for part in self._holding(stamp))
        return min(origins, key=lambda origin: abs(stamp - origin - time), default=None)

    def time_of(self, stamp: float, packet: int) -> float | None:
        def distance(part: Part) -> tuple[int, float]:
            outside = max(part.low - stamp, stamp - part.high, 0)
            return max(part.first - packet, packet - part.last, 0), outside

        part = min(self._holding(stamp), key=distance, default=None)
        return stamp - part.origin if part else None

    def _holding(self, stamp: float) -> list[Part]:
        return [part for part in self.parts if part.low - SKEW <= stamp <= part.high + SKEW]


class Clock:
    """Never runs backwards, and carries on across jumps and frames with no timestamp.

    `trusted` is for containers with an index, where a long pause is real: a held slide, or sound
    that starts late. `timeline` is called only at a jump, as it may read the whole file; without
    one, the jump is closed up. `start` is the time at which the first timestamp is expected.
    """

    def __init__(
        self,
        origin: float,
        trusted: bool = False,
        timeline: Callable[[], Timeline] | None = None,
        start: float = 0.0,
    ) -> None:
        self._origin = origin
        self._trusted = trusted
        self._timeline = timeline
        self._start = start
        self._last: float | None = None
        self._step = USUAL_STEP
        self.at_splice = False  # whether the latest timestamp was the first after a jump

    def seconds(self, stamp: float | None) -> float:
        expected = self._start if self._last is None else self._last + self._step
        origin = self._origin
        time = expected if stamp is None else self._placed(stamp, expected)
        self.at_splice = origin != self._origin
        if self._last is not None:
            if 0 < time - self._last < LONGEST_STEP:
                self._step = time - self._last
            time = max(time, self._last)
        self._last = time
        return time

    def _placed(self, stamp: float, expected: float) -> float:
        step = stamp - self._origin - (expected if self._last is None else self._last)
        if self._last is None:
            jumped = abs(step) > LONGEST_PAUSE and not self._trusted and self._timeline is not None
        elif self._timeline:
            longest = LONGEST_PAUSE if self._trusted else LONGEST_STEP
            jumped = not -LONGEST_STEP_BACK <= step <= longest
        else:
            jumped = step < -LONGEST_STEP_BACK or (step > LONGEST_PAUSE and not self._trusted)
        if jumped:
            timeline = self._timeline
            origin = timeline().origin_near(stamp, expected) if timeline else stamp - expected
            if origin is None:
                return expected
            self._origin = origin
        return stamp - self._origin
