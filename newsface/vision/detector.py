"""Find faces in part of a frame, with MediaPipe's full-range BlazeFace."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from newsface.media.frame import Pixels, shrink
from newsface.records import Box
from newsface.vision.face import Face, Pose
from newsface.vision.network import SIDE, Network

STRIDE = 4  # between the network's anchors
LEAST_LOGIT, SURE_LOGIT = -0.3, 1.1
CLOSER = 4  # face heights
EYES_PER_BOX = 0.42


class Detector:
    def __init__(self, model: Path) -> None:
        self._network = Network(model, darkest=-1)

    def detect(self, bgr: Pixels, area: Box) -> list[Face]:
        """The faces in an area, surest first. It sees those above a twelfth of its longer side."""
        left, top = int(area.x), int(area.y)
        part = bgr[top : top + int(area.height), left : left + int(area.width)]
        scale = max(part.shape[:2]) / SIDE
        down, across = (max(1, round(side / scale)) for side in part.shape[:2])
        square = np.zeros((SIDE, SIDE, 3), np.uint8)
        square[:down, :across] = shrink(part, (across, down))
        shapes, logits = self._network.run(square)
        logits = logits.ravel()
        likely = np.flatnonzero(logits > LEAST_LOGIT)
        faces: list[Face] = []
        for index in likely[np.argsort(-logits[likely])].tolist():
            row, column = divmod(index, SIDE // STRIDE)
            anchor = complex(left, top) + complex(column + 0.5, row + 0.5) * STRIDE * scale
            face = _face(shapes[0, index] * scale, anchor, float(logits[index]))
            if face.box.width > 1 and not any(face.covers(surer) for surer in faces):
                faces.append(face)
        return faces

    def look_closer(self, bgr: Pixels, face: Face) -> Face | None:
        """A face at the limit of the network's sight gets too rough a box to fit a mesh to."""
        side = CLOSER * face.box.height
        left, top = (max(0.0, middle - side / 2) for middle in face.box.centre)
        if left >= bgr.shape[1] or top >= bgr.shape[0]:
            return None
        return next(filter(face.covers, self.detect(bgr, Box(left, top, side, side))), None)


def _face(shape: np.ndarray, anchor: complex, logit: float) -> Face:
    centre, size, left_eye, right_eye, _, mouth = (complex(*xy) for xy in shape.reshape(-1, 2)[:6])
    corner = anchor + centre - size / 2
    eyes = (left_eye + right_eye) / 2
    # In profile the eyes nearly meet, so the line down to the mouth helps to say which way is up.
    across = (right_eye - left_eye) + (mouth - eyes) * -1j or 1
    pose = Pose(anchor + eyes, across / abs(across) * size.imag * EYES_PER_BOX)
    box = Box(corner.real, corner.imag, size.real, size.imag)
    return Face(box, pose, (logit - LEAST_LOGIT) / (SURE_LOGIT - LEAST_LOGIT))
