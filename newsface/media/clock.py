"""From a stream's own timestamps to seconds from the first frame."""

from __future__ import annotations

LONGEST_PAUSE = 10.0  # a longer step is a jump in a spliced stream's clock, not a gap in time
LONGEST_STEP_BACK = 0.5
USUAL_STEP = 0.04


class Clock:
    """Never runs backwards, and carries on across jumps and frames with no timestamp.

    `trusted` is for containers with an index, where a long pause is real: a held slide, or sound
    that starts late.
    """

    def __init__(self, origin: float, trusted: bool = False) -> None:
        self._origin = origin
        self._trusted = trusted
        self._last: float | None = None
        self._step = USUAL_STEP

    def seconds(self, stamp: float | None) -> float:
        expected = 0.0 if self._last is None else self._last + self._step
        time = expected if stamp is None else stamp - self._origin
        if self._last is not None:
            step = time - self._last
            if step < -LONGEST_STEP_BACK or (step > LONGEST_PAUSE and not self._trusted):
                self._origin += time - expected
                time = expected
            elif 0 < step < 1:
                self._step = step
            time = max(time, self._last)
        self._last = time
        return time
