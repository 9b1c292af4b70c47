"""How much, and in what way, the picture changes between frames."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np

from newsface.media.frame import Frame
from newsface.records import Floats
from newsface.vision.kinds import BLACK_LEVEL, kind_of
from newsface.vision.palette import palette

SCENE_ROWS = 28  # of 36: banners and tickers come and go below these
CELLS = (16, 7)
CELL_WEIGHTS = np.array([[1.0, 1.5, 1.5]], np.float32)  # colour moves less than brightness
FULL_CHANGE = 40  # a cell counts no more than this, so that a bright inset is not a new scene
MOVED_CHANGE = 0.62  # below this, in the same colours, the scene has only moved
MOVED_COLOURS = 0.006

# A frame is a blend of two others when it lies on the line between them, away from both ends,
# and has lost the contrast that mixing two pictures loses. Movement loses none.
BLEND_SHARE = (0.2, 0.8)
BLEND_NOVELTY = 0.2
BLEND_MISFIT = 0.16
BLEND_DIP = 0.6
# Wipes, and dissolves between moving shots, fit worse: they must also lead to other colours.
WIPE_MISFIT = 0.38
WIPE_COLOURS = 0.06


class Scene:
    """The part of a frame that says which shot it belongs to."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.time = frame.time
        self._pixels = frame.sketch[:SCENE_ROWS]
        self._lit = _cells(self._pixels)[..., 0] > BLACK_LEVEL - 10

    @cached_property
    def kind(self) -> str:
        return kind_of(self.frame.sketch)

    @cached_property
    def detail(self) -> Floats:
        luma = self._pixels[..., 0].astype(np.float32)
        return np.asarray(luma - cv2.blur(luma, (7, 7))).ravel()

    @cached_property
    def energy(self) -> float:
        return float(self.detail @ self.detail) + self.detail.size  # never zero

    def change(self, other: Scene) -> float:
        """From 0 to 1, when everything has changed. Black borders do not count."""
        cells = cv2.transform(_cells(cv2.absdiff(self._pixels, other._pixels)), CELL_WEIGHTS)
        lit = max(int(np.count_nonzero(self._lit | other._lit)), cells.size // 4)
        return min(1.0, float(np.minimum(cells, FULL_CHANGE).sum()) / FULL_CHANGE / lit)

    def differs(self, other: Scene, least: float) -> bool:
        """Whether it has changed this much, and by more than things moving or jumping about."""
        change = self.change(other)
        if not least <= change < MOVED_CHANGE:
            return change >= least
        return self.recolouring(other) > MOVED_COLOURS

    def recolouring(self, other: Scene) -> float:
        return 1 - float(palette(self._pixels) @ palette(other._pixels))

    def likeness(self, other: Scene) -> float:
        """Whether the same things are in the same places, however they are lit."""
        return float(self.detail @ other.detail) / (self.energy * other.energy) ** 0.5

    def blend(self, before: Scene, after: Scene) -> float | None:
        """How far this frame has dissolved from one to the other; None if it is no blend."""
        step = after.detail - before.detail
        distance = float(step @ step)
        if distance < BLEND_NOVELTY * (before.energy + after.energy):
            return None
        moved = self.detail - before.detail
        share = float(moved @ step) / distance
        if not BLEND_SHARE[0] < share < BLEND_SHARE[1]:
            return None
        misfit = float(moved @ moved) / distance - share**2
        lost = (1 - share) * before.energy + share * after.energy - self.energy
        dip = lost / (share * (1 - share) * distance)
        if dip < BLEND_DIP or misfit > WIPE_MISFIT:
            return None
        return share if misfit < BLEND_MISFIT or before.recolouring(after) > WIPE_COLOURS else None


def _cells(pixels: np.ndarray) -> np.ndarray:
    return cv2.resize(pixels, CELLS, interpolation=cv2.INTER_AREA)
