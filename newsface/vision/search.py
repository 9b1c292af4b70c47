"""Decide when and where in a shot to look for faces that are not yet being followed."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from newsface.media.frame import Frame
from newsface.pipeline import PictureSettings
from newsface.records import Box
from newsface.vision.detector import Detector
from newsface.vision.face import Face

TILE_SECONDS = 2.0  # between looks at the tiles
CALM_SECONDS = 2.0
SLOWEST = 3.0
FINE_TILE = 0.55  # of the frame's shorter side
SMALLEST_TILE = 128  # pixels; there is nothing more to be seen in less
TILE_OVERLAP = 0.15
CLOSE_UP = 0.2  # beside a face this tall, very small ones are only passers-by
UNCHANGED = 10  # levels of brightness in the sketch
CHANGED_PIXELS = 4
ROUND_A_FACE = 0.35  # of its size: hair and neck, which move with it


class Search:
    """For one shot. An area is searched again only once something in it has changed."""

    def __init__(self, detector: Detector, settings: PictureSettings) -> None:
        self._detector = detector
        self._settings = settings
        self._looked = self._tiled = self._last_news = -math.inf
        self._followed = 0
        self._seen: dict[Box, np.ndarray] = {}

    def forget(self) -> None:
        """A face has gone, so what was hidden behind it is unknown."""
        self._seen.clear()

    def find(self, frame: Frame, known: Sequence[Face]) -> list[Face]:
        if len(known) != self._followed:
            self._followed, self._last_news = len(known), frame.time
        # The longer the same faces have held the screen, the less likely another is.
        calm = (frame.time - self._last_news) / CALM_SECONDS if known else 0
        slowing = min(SLOWEST, max(1.0, calm))
        if frame.time - self._looked < slowing / self._settings.faces_per_second - 0.02:
            return []
        self._looked = frame.time
        height, width = frame.bgr.shape[:2]
        found = self._look(frame, [Box(0, 0, width, height)], known)
        if self._settings.small_faces and frame.time - self._tiled >= slowing * TILE_SECONDS:
            self._tiled = frame.time
            side = min(width, height)
            if side < max(width, height):
                found += self._look(frame, tiles(width, height, side), [*known, *found])
            close_up = any(face.box.height > CLOSE_UP * side for face in (*known, *found))
            if not close_up and FINE_TILE * side >= SMALLEST_TILE:
                found += self._look(frame, tiles(width, height, FINE_TILE * side), [*known, *found])
        return found

    def _look(self, frame: Frame, areas: Sequence[Box], known: Sequence[Face]) -> list[Face]:
        found: list[Face] = []
        for area in areas:
            if self._has_changed(frame, area, known):
                for face in self._detector.detect(frame.bgr, area):
                    if not any(face.covers(other) for other in (*known, *found)):
                        found.append(face)
        return found

    def _has_changed(self, frame: Frame, area: Box, known: Sequence[Face]) -> bool:
        luma = frame.sketch[..., 0].astype(np.int16)
        if area in self._seen:
            changed = np.abs(luma - self._seen[area]) > UNCHANGED
            for face in known:
                changed[_in_sketch(frame, face.box, ROUND_A_FACE)] = False
            if np.count_nonzero(changed[_in_sketch(frame, area)]) < CHANGED_PIXELS:
                return False
        self._seen[area] = luma
        return True


def tiles(width: int, height: int, side: float) -> list[Box]:
    """Overlapping squares that cover a frame."""

    def starts(length: int) -> list[float]:
        count = math.ceil((length - side) / (side * (1 - TILE_OVERLAP)) - 1e-6) + 1
        return np.linspace(0, length - side, count).tolist()

    return [Box(x, y, side, side) for y in starts(height) for x in starts(width)]


def _in_sketch(frame: Frame, box: Box, margin: float = 0.0) -> tuple[slice, slice]:
    def within(start: float, length: float, axis: int) -> slice:
        scale = frame.sketch.shape[axis] / frame.bgr.shape[axis]
        first, last = start - margin * length, start + (1 + margin) * length
        return slice(max(0, int(first * scale)), max(0, math.ceil(last * scale)))

    return within(box.y, box.height, 0), within(box.x, box.width, 1)
