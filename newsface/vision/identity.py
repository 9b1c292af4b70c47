"""Who a face looks like, by OpenCV's SFace or any model with its input and output."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from newsface.media.frame import Pixels
from newsface.records import Embedding
from newsface.vision.face import Face
from newsface.vision.mesh import LEFT_EYE, RIGHT_EYE
from newsface.vision.palette import unit
from newsface.weights.runtime import onnx_session

SIDE = 112
# Where such models expect the eyes, the tip of the nose and the corners of the mouth.
EXPECTED = np.array([38.29 + 51.70j, 73.53 + 51.50j, 56.03 + 71.74j, 41.55 + 92.37j, 70.73 + 92.2j])
LANDMARKS = [LEFT_EYE, RIGHT_EYE, [1, 1], [61, 61], [291, 291]]


def align(bgr: Pixels, face: Face) -> Pixels:
    assert face.points is not None
    found = face.points[LANDMARKS, :2].mean(1) @ np.array([1, 1j])
    spread = found - found.mean()
    step = np.vdot(spread, EXPECTED - EXPECTED.mean()) / np.vdot(spread, spread)
    shift = EXPECTED.mean() - step * found.mean()
    matrix = np.array([[step.real, -step.imag, shift.real], [step.imag, step.real, shift.imag]])
    return np.asarray(cv2.warpAffine(bgr, matrix, (SIDE, SIDE)), np.uint8)


class Recogniser:
    def __init__(self, model: Path) -> None:
        self._session = onnx_session(model)
        with model.open("rb") as file:
            self.model = f"identity-{hashlib.file_digest(file, 'sha256').hexdigest()[:12]}"

    def embed(self, aligned: Sequence[Pixels]) -> Embedding:
        name = self._session.get_inputs()[0].name
        blobs = (cv2.dnn.blobFromImage(crop, swapRB=True) for crop in aligned)
        vectors = [unit(np.ravel(self._session.run(None, {name: blob})[0])) for blob in blobs]
        return Embedding(self.model, unit(np.mean(vectors, 0)))
