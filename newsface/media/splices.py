"""Find where a recording's clock jumps, from the timestamps of its packets alone.

Each stream is followed in unbroken runs. Runs that were stored side by side with like timestamps
make one part, and the parts are laid end to end. So a gap in one stream stays a gap, while a jump
in all of them is closed up, by the same amount in each.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from newsface.media.clock import (
    LONGEST_PAUSE,
    LONGEST_STEP,
    LONGEST_STEP_BACK,
    SKEW,
    Part,
    Timeline,
)

LONGEST_STRAY = 1.0  # seconds; one damaged header may time this much sound
ROUNDING = 1e-3


@dataclass(eq=False)
class _Run:
    stream: int
    first: int  # packets
    last: int
    opening: float  # decoding timestamps
    latest: float
    low: float  # and those of showing
    high: float
    beside: dict[int, tuple[_Run, float]]  # each stream's run as this began, and how far it was
    part: int | None = None


class SpliceFinder:
    def __init__(self, main: int, origin: float, trusted: bool) -> None:
        """The `main` stream starts at `origin`. A `trusted` clock may pause for any time."""
        self._main, self._origin = main, origin
        self._longest_pause = float("inf") if trusted else LONGEST_PAUSE
        self._runs: dict[int, list[_Run]] = {}
        self._strays: list[tuple[float, float]] = []
        self.seen = 0.0  # seconds of the main stream so far, without its gaps

    def see(self, packet: int, stream: int, decoded: float, shown: float, lasts: float) -> None:
        runs = self._runs.setdefault(stream, [])
        if not runs or not _follows(runs[-1], decoded, LONGEST_STEP):
            brief = len(runs) > 1 and runs[-1].latest - runs[-1].opening < LONGEST_STRAY
            if brief and _follows(runs[-2], decoded, LONGEST_STEP + LONGEST_STRAY):
                stray = runs.pop()
                self._strays.append((stray.low - ROUNDING, stray.high))
            else:
                beside = {
                    key: (each[-1], each[-1].high) for key, each in self._runs.items() if each
                }
                runs.append(_Run(stream, packet, packet, decoded, decoded, shown, shown, beside))
        run = runs[-1]
        if stream == self._main:
            self.seen += decoded - run.latest
        run.last, run.latest = packet, decoded
        if abs(shown - decoded) <= SKEW:
            run.low, run.high = min(run.low, shown), max(run.high, shown + lasts)
        else:  # FFmpeg guessed it from a packet beyond the splice
            self._strays.append((shown - ROUNDING, shown + ROUNDING))

    def finish(self) -> Timeline:
        groups: list[list[_Run]] = []
        for run in sorted((r for runs in self._runs.values() for r in runs), key=lambda r: r.first):
            run.part = self._part_of(run)
            if run.part is None:
                run.part = len(groups)
                groups.append([])
            groups[run.part].append(run)
        parts: list[Part] = []
        for runs in groups:
            parts.append(self._laid_after(parts, runs))
        opening = self._runs[self._main][0].part if self._main in self._runs else 0
        shift = self._origin - parts[opening or 0].origin if parts else 0.0
        shifted = (
            replace(part, start=part.start - shift, origin=part.origin + shift) for part in parts
        )
        return Timeline(tuple(shifted), tuple(self._strays))

    def _part_of(self, run: _Run) -> int | None:
        before = run.beside[run.stream][0] if run.stream in run.beside else None
        if before and _follows(before, run.opening, self._longest_pause):
            return before.part
        earliest = 0
        if before and before.part is not None:
            earliest = before.part + (run.opening < before.latest)
        fitting = (
            other.part
            for other, reached in run.beside.values()
            if other.part is not None
            and other.part >= earliest
            and abs(run.opening - reached) <= self._longest_pause
        )
        return max(fitting, default=None)

    def _laid_after(self, earlier: list[Part], runs: list[_Run]) -> Part:
        """The picture runs on without a gap, unless the sound reaches well beyond it."""
        anchor = next((run for run in runs if run.stream == self._main), runs[0])
        ends = (
            reached - earlier[other.part].origin - (0 if stream == anchor.stream else SKEW)
            for stream, (other, reached) in anchor.beside.items()
            if other.part is not None and other.part < len(earlier)
        )
        low, high = min(run.low for run in runs), max(run.high for run in runs)
        opening = min(anchor.low, low + SKEW) if earlier else anchor.low
        last = max(run.last for run in runs)
        start = max(ends, default=0.0)
        return Part(start, opening - start, low, high, runs[0].first, last)


def _follows(run: _Run, stamp: float, longest: float) -> bool:
    return -LONGEST_STEP_BACK <= stamp - run.latest <= longest
