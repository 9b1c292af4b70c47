"""A trail is a face followed without a break. Trails of one person in one shot make a track."""

from __future__ import annotations

import math
from array import array
from collections import deque
from collections.abc import Sequence

import numpy as np

from newsface.media.frame import Frame
from newsface.records import Floats
from newsface.vision.face import Face
from newsface.vision.lips import SIGNALS, LipReader
from newsface.vision.look import colours
from newsface.vision.portraits import Portrait, best, mean_look

SUDDEN_CHANGE = 0.03  # in the colours round the head, from one sample to the next
GRADUAL_CHANGE = 0.06
GRADUAL_SECONDS = 0.7
PORTRAIT_SECONDS = 0.5
PORTRAITS_KEPT = 8
COLUMNS = 5 + len(SIGNALS)

SHORTEST_TRACK = 0.35
SURE_SAMPLES, SURE_SHARE = 2, 0.15

LONGEST_GAP = 3.0  # seconds that a face may go unseen within a track
FURTHEST_STEP = 0.6  # face heights across a gap, and as many again each second
LARGEST_GROWTH = 1.5
SAME_LOOK = 0.84


class Trail:
    def __init__(self, frame: Frame, face: Face, identity: bool) -> None:
        self.start = self.end = self.doubted = frame.time
        self.first = self.last = face
        self._sure_samples = 0
        self.portraits: list[Portrait] = []
        self._identity = identity
        self._rows = array("d")
        self.lips = LipReader()
        self._heads: deque[tuple[float, Floats]] = deque()
        self._next_portrait = -math.inf
        self.extend(frame, face)

    def extend(self, frame: Frame, face: Face) -> bool:
        """False, adding nothing, where this may be somebody else."""
        if not self._looks_the_same(frame, face):
            return False
        height, width = frame.bgr.shape[:2]
        x, y, across, down = face.box
        self._rows.extend((frame.time, x / width, y / height, across / width, down / height))
        self._rows.extend(self.lips.read(frame.time, frame.bgr, face))
        self.end, self.last = frame.time, face
        self._sure_samples += face.certainty >= 1
        if frame.time >= self._next_portrait:
            self._next_portrait = frame.time + max(PORTRAIT_SECONDS, (self.end - self.start) / 2)
            self.portraits.append(Portrait.take(frame.bgr, face, self._identity))
            self.portraits = best(self.portraits, PORTRAITS_KEPT)
        return True

    def _looks_the_same(self, frame: Frame, face: Face) -> bool:
        head = colours(frame.bgr, face)
        if self._heads and (
            1 - head @ self._heads[-1][1] > SUDDEN_CHANGE
            or 1 - head @ self._heads[0][1] > GRADUAL_CHANGE
        ):
            return False
        self._heads.append((frame.time, head))
        while frame.time - self._heads[0][0] > GRADUAL_SECONDS:
            self._heads.popleft()
        return True

    def is_a_face(self) -> bool:
        needed = max(SURE_SAMPLES, SURE_SHARE * len(self._rows) / COLUMNS)
        return self.end - self.start >= SHORTEST_TRACK and self._sure_samples >= needed

    def rows(self) -> Floats:
        """One row a sample: its time, its box in shares of the frame, and the lip signals."""
        return np.array(self._rows).reshape(-1, COLUMNS)

    def absorb(self, later: Trail) -> None:
        self._rows.extend(later._rows)
        self.end, self.last = later.end, later.last
        self._sure_samples += later._sure_samples
        self.portraits = best(self.portraits + later.portraits, PORTRAITS_KEPT)


def sequel_of(later: Trail, earlier: Sequence[Trail]) -> Trail | None:
    """The trail that this one carries on, if any."""
    scored = [
        (float(mean_look(trail.portraits) @ mean_look(later.portraits)), index)
        for index, trail in enumerate(earlier)
        if _within_reach(trail, later)
    ]
    likeness, index = max(scored, default=(0.0, 0))
    return earlier[index] if likeness >= SAME_LOOK else None


def _within_reach(earlier: Trail, later: Trail) -> bool:
    gap, before, after = later.start - earlier.end, earlier.last.box, later.first.box
    return (
        0 < gap <= LONGEST_GAP
        and 1 / LARGEST_GROWTH < after.height / before.height < LARGEST_GROWTH
        and math.dist(before.centre, after.centre) < FURTHEST_STEP * (1 + gap) * before.height
    )
