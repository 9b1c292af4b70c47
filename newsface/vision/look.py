"""How someone looks in this programme: face, hair, clothes and backdrop. No outside model."""

from __future__ import annotations

import cv2
import numpy as np

from newsface.media.frame import Pixels, shrink
from newsface.records import Floats
from newsface.vision.face import Face, View
from newsface.vision.palette import palette, unit

MODEL = "look-1"
BUST = View(width=2.0, top=-0.8, size=(80, 96))  # in face heights, from above the hair to the chest
PARTS = (  # of the bust at half that size
    (np.s_[2:8, 14:26],),  # hair
    (np.s_[13:22, 15:25],),  # skin
    (np.s_[8:28, 8:12], np.s_[8:28, 28:32]),  # beside the face
    (np.s_[31:46, 4:36],),  # clothes
    (np.s_[:24, :6], np.s_[:24, 34:]),  # backdrop
)
HEAD = View(width=2.0, top=-1.0, size=(20, 20))
FEATURES = View(width=2.0, top=-0.7, size=(48, 48))  # in eye distances, from brow to mouth
TEXTURE_SHARE = 0.3
DIRECTIONS = 8
CELL = 4  # pixels


def describe(bgr: Pixels, face: Face) -> Floats:
    """A unit vector. The dot product of two is a weighted mean of their parts' likenesses."""
    lab = cv2.cvtColor(shrink(face.level.crop(bgr, BUST), (40, 48)), cv2.COLOR_BGR2LAB)
    parts = (np.concatenate([lab[area].reshape(-1, 3) for area in part]) for part in PARTS)
    palettes = unit(np.concatenate([palette(part) for part in parts]))
    grey = cv2.cvtColor(face.pose.crop(bgr, FEATURES), cv2.COLOR_BGR2GRAY)
    texture = _texture(cv2.GaussianBlur(grey, (3, 3), 0))
    return np.concatenate([palettes * (1 - TEXTURE_SHARE) ** 0.5, texture * TEXTURE_SHARE**0.5])


def colours(bgr: Pixels, face: Face) -> Floats:
    """A unit vector for the colours in and round a head, which hardly moves as the head turns."""
    return palette(cv2.cvtColor(face.level.crop(bgr, HEAD), cv2.COLOR_BGR2YCrCb))


def _texture(grey: np.ndarray) -> Floats:
    """How much edge runs in each direction, cell by cell."""
    across, down = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    angles = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
    facing = across[..., None] * np.cos(angles) + down[..., None] * np.sin(angles)
    edges = np.maximum(facing - 0.7 * np.hypot(across, down)[..., None], 0)
    cells = np.sqrt(edges.reshape(len(edges) // CELL, CELL, -1, CELL, DIRECTIONS).mean((1, 3)))
    return unit((cells - cells.mean()).ravel())
