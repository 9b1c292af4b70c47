"""Fit MediaPipe's mesh of 468 points to a face, starting from where it was last seen."""

from __future__ import annotations

import math
from pathlib import Path

import cv2
import numpy as np

from newsface.media.frame import Pixels
from newsface.records import Box, Floats
from newsface.vision.face import Face, Pose, View
from newsface.vision.network import SIDE, Network

MARGIN = View(width=1.5, top=-0.75, size=(SIDE, SIDE))  # around the box, as the network was taught
SURE_LOGIT = 7.0
LEFT_EYE, RIGHT_EYE = [33, 133], [362, 263]  # corners, left and right as the viewer sees them


class Mesher:
    def __init__(self, model: Path) -> None:
        self._network = Network(model, darkest=0)

    def fit(self, bgr: Pixels, near: Face) -> Face | None:
        """None when there is no face there, or it is turned too far away."""
        upright = near.pose.unit / abs(near.pose.unit)
        frame = Pose(complex(*near.box.centre), upright * max(near.box.width, near.box.height))
        found, logit = self._network.run(frame.crop(bgr, MARGIN, cv2.BORDER_CONSTANT))
        if logit.item() < 0:
            return None
        placing = np.zeros((3, 4))
        placing[:2, [0, 1, 3]] = frame.matrix(MARGIN)
        placing[2, 2] = abs(frame.unit) * MARGIN.width / SIDE
        points = np.asarray(cv2.transform(found.reshape(-1, 1, 3), placing)[:, 0], np.float32)
        across, down = points[:, 0], points[:, 1]
        left, top = float(across.min()), float(down.min())
        box = Box(left, top, float(across.max()) - left, float(down.max()) - top)
        return Face(box, _pose(points), logit.item() / SURE_LOGIT, points)


def eye_line(points: Floats) -> tuple[float, float, float]:
    """From one eye's centre to the other's: across, down and in depth."""
    (a, b), (c, d) = LEFT_EYE, RIGHT_EYE
    across, down, deep = ((points[c] + points[d] - points[a] - points[b]) / 2).tolist()
    return across, down, deep


def _pose(points: Floats) -> Pose:
    x, y, _ = (points[LEFT_EYE + RIGHT_EYE].sum(0) / 4).tolist()
    line = eye_line(points)
    across = complex(*line[:2]) or 1
    return Pose(complex(x, y), across / abs(across) * max(1.0, math.hypot(*line)))
