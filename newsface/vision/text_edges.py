"""Cheap signs of text, which decide where the networks need to look.

Letters are close pairs of rising and falling edges, and overlaid ones hold perfectly still.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

STRONG_EDGE = 36  # grey levels across two pixels
FAINT_EDGE = 17  # an edge once seen is still there down to this, so that noise does not flicker
RISING, FALLING = 1, 2
CELL = 4  # pixels
WINDOW = (7, 2)  # cells across and down: a short word in small type
DENSE = 0.07  # of a window's pixels, for each direction of edge
STEADY = 0.6  # of a window's edges; a ticker's match by chance about a third of the time
KEPT = 0.75  # of a line's edges, while it stands
KEPT_IN_EACH_PART = 0.45  # so that changing one word is a change


class Rect(NamedTuple):
    """Whole pixels; right and bottom are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return self.width * self.height

    def of(self, image: np.ndarray) -> np.ndarray:
        return image[self.top : self.bottom, self.left : self.right]

    def grown(self, x: int, y: int) -> Rect:
        return Rect(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def moved(self, x: int, y: int) -> Rect:
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def scaled(self, factor: float) -> Rect:
        return Rect(*(round(edge * factor) for edge in self))

    def within(self, other: Rect) -> Rect:
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Rect(left, top, max(left, right), max(top, bottom))

    def joined(self, other: Rect) -> Rect:
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Rect(left, top, max(self.right, other.right), max(self.bottom, other.bottom))


def bounds(image: np.ndarray) -> Rect:
    return Rect(0, 0, image.shape[1], image.shape[0])


@dataclass(frozen=True, eq=False)
class Edges:
    """A frame's upright edges, each pixel RISING, FALLING or zero, so that `&` compares them."""

    time: float
    strong: np.ndarray
    faint: np.ndarray

    @classmethod
    def of(cls, time: float, grey: np.ndarray) -> Edges:
        wide = cv2.copyMakeBorder(grey, 0, 0, 1, 1, cv2.BORDER_REPLICATE)
        up, down = cv2.subtract(wide[:, 2:], wide[:, :-2]), cv2.subtract(wide[:, :-2], wide[:, 2:])

        def above(level: int) -> np.ndarray:
            rising = cv2.threshold(up, level, RISING, cv2.THRESH_BINARY)[1]
            return cv2.add(rising, cv2.threshold(down, level, FALLING, cv2.THRESH_BINARY)[1])

        return cls(time, above(STRONG_EDGE), above(FAINT_EDGE))


def density(marks: np.ndarray) -> np.ndarray:
    """The share of marked pixels in the window around each cell."""
    height, width = (side // CELL for side in marks.shape)
    full = cv2.threshold(marks[: height * CELL, : width * CELL], 0, 255, cv2.THRESH_BINARY)[1]
    for factor in (2, 1):  # OpenCV halves a picture far faster than it quarters one
        full = cv2.resize(full, (width * factor, height * factor), interpolation=cv2.INTER_AREA)
    return cv2.blur(full, WINDOW).astype(np.float32) / 255


def stroke_density(edges: np.ndarray) -> np.ndarray:
    return np.minimum(density(edges & RISING), density(edges & FALLING))


def patches(cells: np.ndarray) -> list[Rect]:
    """The boxes around runs of marked cells, bridging the spaces between words."""
    joined = cv2.dilate(cells.view(np.uint8), np.ones((1, 5), np.uint8))
    contours = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    boxes = map(cv2.boundingRect, contours)
    return [Rect(x, y, x + w, y + h).scaled(CELL) for x, y, w, h in boxes]


def new_still_text(now: Edges, before: Edges, examined: np.ndarray) -> list[Rect]:
    """Places that look like text, have not moved since the last frame, and are not yet examined."""
    steady = now.strong & before.faint
    likely = stroke_density(steady & ~examined) > DENSE
    if not likely.any():
        return []
    return patches(likely & (density(steady) > STEADY * density(now.strong)))


class Imprint:
    """The edges of one line's letters, by which to tell that it still stands."""

    def __init__(self, rect: Rect, now: Edges, before: Edges) -> None:
        self.rect = rect
        self._edges = rect.of(now.strong) & rect.of(before.faint)
        self._parts = np.arange(0, max(1, rect.width - rect.height), 2 * rect.height)
        self._counts = self._count(self._edges)
        self.steadiness = self._counts.sum() / max(1, np.count_nonzero(rect.of(now.strong)))

    def _count(self, edges: np.ndarray) -> np.ndarray:
        return np.add.reduceat((edges > 0).sum(0), self._parts)

    def stands(self, frame: Edges) -> bool:
        kept = self._edges & self.rect.of(frame.faint)
        if np.count_nonzero(kept) <= KEPT * self._counts.sum():
            return False
        lettered = self._counts > self._counts.mean() / 2
        return bool((self._count(kept) >= KEPT_IN_EACH_PART * self._counts)[lettered].all())
