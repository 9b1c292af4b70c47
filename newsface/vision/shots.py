"""Split frames into shots as they pass, holding back just enough of them to see what follows."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from statistics import median

from newsface.media.frame import Frame
from newsface.records import Shot
from newsface.vision.change import Scene

CUT_CHANGE = 0.2
CUT_CONTRAST = 2.0  # times the change between the frames around it
CUT_LEAD = 0.15  # and this much more than it
NEIGHBOURS = 3
RELIT = 0.85  # two frames this alike are one scene in another light
FLASH_SECONDS = 0.3
FLASH_RETURN = 0.5  # the change across a flash is less than this share of the change into it
DISSOLVE_REACHES = (0.8, 0.4, 0.2)  # seconds either side
DISSOLVE_CHANGE = 0.3
DISSOLVE_UNEVENNESS = 3.0  # a step this many times the present one is a cut nearby
DISSOLVE_TAIL = 0.55  # its last part is too faint to be seen as a blend
HALF_DISSOLVED = 0.4
SHORTEST_SHOT = 0.25
KIND_SECONDS = 0.3  # black, bars or snow must last this long
HORIZON = max(DISSOLVE_REACHES) + 0.1


@dataclass(eq=False)
class Take:
    """A shot in the making."""

    start: float
    transition: str
    kinds: Counter[str] = field(default_factory=Counter)
    end: float | None = None  # until the next begins
    arrived: float = -math.inf  # the last blended frame of the dissolve into it

    @property
    def kind(self) -> str:
        return max(self.kinds, key=self.kinds.__getitem__, default="picture")

    def established(self, time: float) -> bool:
        return time - self.start >= SHORTEST_SHOT and bool(self.kinds)

    def arriving(self, time: float) -> bool:
        """Whether the dissolve that began this shot may still be going on."""
        return time - self.arrived <= DISSOLVE_TAIL

    def give_way(self, time: float, transition: str) -> Take:
        self.end = time
        return Take(time, transition, arrived=time if transition == "dissolve" else -math.inf)

    def shot(self, recording_end: float) -> Shot:
        return Shot(self.start, self.end or recording_end, self.kind, self.transition)


@dataclass(frozen=True)
class Placed:
    """A sampled frame in its shot."""

    frame: Frame
    take: Take
    clear: bool  # a picture, and neither a flash nor a blend of two shots


def place_in_shots(frames: Iterable[Frame]) -> Iterator[Placed]:
    take = Take(0.0, "cut")
    blended = False
    for window in _windows(frames):
        now = window.now
        jolted = window.jolts()
        flash = jolted and window.flashes()
        cut = window.reshaped() or (jolted and not flash and take.kind != "snow")
        if cut and take.established(now.time):
            take, blended = take.give_way(now.time, "cut"), False
        if not now.frame.sampled:
            continue
        share = window.blend()
        if take.arriving(now.time):
            if share is not None:
                take.arrived = now.time
        elif take.established(now.time) and (blended if share is None else share >= HALF_DISSOLVED):
            take = take.give_way(now.time, "dissolve")
        blended = share is not None
        if now.kind != take.kind and window.keeps_kind():
            if take.kind == "picture" and take.arriving(now.time):
                take.kinds.clear()  # it was a fade, and this is what it led to
            elif take.established(now.time):
                take = take.give_way(now.time, "cut" if take.kind == "snow" else "dissolve")
        take.kinds[now.kind] += 1
        yield Placed(now.frame, take, now.kind == "picture" and not blended and not flash)


class _Window:
    """The frames within the horizon either side of the one being judged."""

    def __init__(self) -> None:
        self.scenes: list[Scene] = []
        self.times: list[float] = []
        self.steps: list[float] = []  # each frame's change from the one before
        self.at = 0

    @property
    def now(self) -> Scene:
        return self.scenes[self.at]

    def add(self, scene: Scene) -> None:
        self.steps.append(scene.change(self.scenes[-1]) if self.scenes else 0.0)
        self.scenes.append(scene)
        self.times.append(scene.time)

    def advance(self) -> None:
        self.now.frame.release()
        stale = max(0, min(self._index(-HORIZON), self.at - NEIGHBOURS))
        del self.scenes[:stale], self.times[:stale], self.steps[:stale]
        self.at += 1 - stale

    def _index(self, offset: float) -> int:
        return min(bisect_left(self.times, self.now.time + offset - 1e-3), len(self.times) - 1)

    def reshaped(self) -> bool:
        return self.now.frame.display != self.scenes[max(0, self.at - 1)].frame.display

    def jolts(self) -> bool:
        """Whether the picture changed at a stroke, more than its movement explains."""
        step = self.steps[self.at]
        if step < CUT_CHANGE or not self.now.differs(self.scenes[self.at - 1], CUT_CHANGE):
            return False
        before = self.steps[max(0, self.at - NEIGHBOURS) : self.at]
        after = self.steps[self.at + 1 : self.at + 1 + NEIGHBOURS]
        quiet, busy = sorted(median(side or [0.0]) for side in (before, after))
        usual = (quiet + busy) / 2
        return step > max(CUT_CONTRAST * usual, usual + CUT_LEAD, busy + CUT_LEAD / 2)

    def flashes(self) -> bool:
        """Whether the scene from before the jolt is still there, or comes straight back."""
        last, step = self.scenes[self.at - 1], self.steps[self.at]
        pairs = [(last, s) for s in self.scenes[self.at : self._index(FLASH_SECONDS) + 1]]
        pairs += [(s, self.now) for s in self.scenes[self._index(-FLASH_SECONDS) : self.at - 1]]
        return any(not a.differs(b, FLASH_RETURN * step) or a.likeness(b) > RELIT for a, b in pairs)

    def blend(self) -> float | None:
        pace = max(self.steps[self.at : self.at + 2])
        for reach in DISSOLVE_REACHES:
            first, last = self._index(-reach), self._index(reach)
            if max(self.steps[first + 1 : last + 1], default=0) > DISSOLVE_UNEVENNESS * pace:
                continue
            before, after = self.scenes[first], self.scenes[last]
            share = self.now.blend(before, after)
            if share is not None and before.differs(after, DISSOLVE_CHANGE):
                return share
        return None

    def keeps_kind(self) -> bool:
        following = self.scenes[self.at : self._index(KIND_SECONDS) + 1]
        return len(following) > 1 and all(scene.kind == self.now.kind for scene in following)


def _windows(frames: Iterable[Frame]) -> Iterator[_Window]:
    window = _Window()
    most_held = 256  # where timestamps stand still
    for frame in frames:
        window.add(Scene(frame))
        while frame.time - window.now.time > HORIZON or len(window.scenes) - window.at > most_held:
            yield window
            window.advance()
    while window.at < len(window.scenes):
        yield window
        window.advance()
