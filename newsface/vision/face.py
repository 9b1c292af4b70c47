"""A face in one frame, and upright crops of it. Positions here are in pixels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from newsface.media.frame import Pixels
from newsface.records import Box, Floats


class Pose(NamedTuple):
    """An origin, and the step that counts as one unit to the face's right, both as x + iy."""

    origin: complex
    unit: complex

    def matrix(self, view: View) -> Floats:
        """From a pixel of the view to its place in the frame."""
        step = self.unit * view.width / view.size[0]
        corner = self.origin + self.unit * complex(-view.width / 2, view.top) + step * (0.5 + 0.5j)
        return np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])

    def crop(self, image: Pixels, view: View, border: int = cv2.BORDER_REPLICATE) -> Pixels:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop = cv2.warpAffine(image, self.matrix(view), view.size, flags=flags, borderMode=border)
        return np.asarray(crop, np.uint8)


class View(NamedTuple):
    """A rectangle centred left to right on a pose's origin, measured in its units."""

    width: float
    top: float
    size: tuple[int, int]  # in pixels, across and down


@dataclass(frozen=True, eq=False)
class Face:
    box: Box  # brow to chin, cheek to cheek
    pose: Pose  # from between the eyes; the unit is their distance apart when seen from the front
    certainty: float  # that it is a face: 0 is barely, 1 is beyond what wheels and roses reach
    points: Floats | None = None  # the mesh, (468, 3), where it could be fitted

    @property
    def level(self) -> Pose:
        """From the middle of the box, in face heights, whichever way the head leans."""
        return Pose(complex(*self.box.centre), self.box.height)

    def covers(self, other: Face) -> bool:
        return self.box.intersection(other.box) > 0.5 * min(self.box.area, other.box.area)
