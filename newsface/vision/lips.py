"""Measure a mouth, sample by sample, in ways that fail differently.

Lengths are in eye distances and shades in shares of the cheeks' brightness, so that a face's size
and lighting do not matter.
"""

from __future__ import annotations

import math

import cv2
import numpy as np

from newsface.media.frame import Pixels
from newsface.records import Floats
from newsface.vision.face import Face, Pose, View
from newsface.vision.mesh import eye_line

SIGNALS = ("gap", "width", "jaw", "dark", "bright", "motion", "head_motion", "opening", "yaw")
UNMEASURED = (math.nan,) * len(SIGNALS)

# Mesh points: three pairs across the inner lips, the mouth's corners, the nose's base and the chin.
FROM, TO = [13, 82, 312, 61, 2], [14, 87, 317, 291, 152]
NOSE_BASE = 2

PATCH = View(width=1.5, top=-1.0, size=(48, 64))  # about the nose's base: eyes above, chin below
HEAD = np.s_[2:30, 4:44]
CHEEKS = np.s_[18:30, 6:42]
MOUTH = np.s_[36:56, 12:36]
LOWER_FACE = np.s_[34:62, 6:42]
CHIN = np.s_[46:62, 12:36]
STILL = 0.012  # of the cheeks' brightness; a talking mouth changes by 0.02 to 0.1
LONGEST_STEP = 0.35  # seconds; further apart, two samples say nothing of movement


class LipReader:
    """For one face, frame after frame."""

    def __init__(self) -> None:
        self._last: tuple[float, Floats] | None = None
        self._fitted: tuple[Face, Pose, Floats] | None = None

    def is_still(self, bgr: Pixels) -> bool:
        """Whether the face is as it was when its mesh was fitted, so that the mesh still holds."""
        if self._fitted is None:
            return False
        _, pose, patch = self._fitted
        change = cv2.absdiff(_patch(bgr, pose), patch)
        most = max(cv2.mean(change[part])[0] for part in (HEAD, MOUTH))
        return most < STILL * cv2.mean(patch[CHEEKS])[0]

    def read(self, time: float, bgr: Pixels, face: Face) -> tuple[float, ...]:
        """The value of each of SIGNALS."""
        if face.points is None:
            return UNMEASURED
        spans = face.points[TO] - face.points[FROM]
        *gaps, width, jaw = (np.sqrt((spans * spans).sum(1)) / abs(face.pose.unit)).tolist()
        across, down, deep = eye_line(face.points)
        pose = Pose(complex(*face.points[NOSE_BASE, :2].tolist()), face.pose.unit)
        patch = _patch(bgr, pose)
        skin = max(cv2.mean(patch[CHEEKS])[0], 8.0)
        shades = np.sort(patch[MOUTH], axis=None) / skin
        dark, bright = 1 - shades[: shades.size // 4].mean(), shades[-shades.size // 20]
        motion = head_motion = opening = math.nan
        if self._last is not None and time - self._last[0] <= LONGEST_STEP:
            motion, head_motion, opening = _movement(bgr, self._last[1], pose)
        self._last = time, patch
        if self._fitted is None or face is not self._fitted[0]:
            self._fitted = face, pose, patch
        yaw = math.atan2(deep, math.hypot(across, down))
        return (
            *(sum(gaps) / len(gaps), width, jaw, float(dark), float(bright)),
            *(motion / skin, head_motion / skin, opening, yaw),
        )


def _patch(bgr: Pixels, pose: Pose) -> Floats:
    grey = cv2.cvtColor(pose.crop(bgr, PATCH), cv2.COLOR_BGR2GRAY)
    return np.asarray(cv2.GaussianBlur(grey.astype(np.float32), (5, 5), 1.0))


def _movement(bgr: Pixels, last: Floats, pose: Pose) -> tuple[float, float, float]:
    """Change at the mouth, change at the eyes and nose, and how far the chin has dropped.

    The mesh trembles even on a photograph, so the two patches are laid over each other by their
    pixels: on a still face nothing is then left.
    """
    across = cv2.Sobel(last, cv2.CV_32F, 1, 0, scale=1 / 8)
    down = cv2.Sobel(last, cv2.CV_32F, 0, 1, scale=1 / 8)
    x, y = _HEAD_PLACES
    gx, gy = across[HEAD].ravel(), down[HEAD].ravel()
    slopes = np.array([gx, gy, gx * x + gy * y, gy * x - gx * y])
    solve = np.linalg.inv(slopes @ slopes.T + _DAMPING) @ slopes
    for _ in range(2):
        right, below, zoom, turn = (solve @ (last - _patch(bgr, pose))[HEAD].ravel()).tolist()
        pose = Pose(
            pose.origin + pose.unit * complex(right, below) / _PIXELS_A_UNIT,
            pose.unit * complex(1 + zoom / _PIXELS_A_UNIT, turn / _PIXELS_A_UNIT),
        )
    change = _patch(bgr, pose) - last
    slope = down[CHIN]
    drop = -float((slope * change[CHIN]).sum()) / (float((slope * slope).sum()) + slope.size)
    size = np.abs(change)
    return cv2.mean(size[LOWER_FACE])[0], cv2.mean(size[HEAD])[0], drop / _PIXELS_A_UNIT


_PIXELS_A_UNIT = PATCH.size[0] / PATCH.width
_DAMPING = np.eye(4, dtype=np.float32) * 50
_HEAD_PLACES = [
    ((axis[HEAD].ravel() + 0.5) / _PIXELS_A_UNIT + offset).astype(np.float32)
    for axis, offset in zip(
        np.meshgrid(*map(np.arange, PATCH.size)), (-PATCH.width / 2, PATCH.top), strict=True
    )
]
