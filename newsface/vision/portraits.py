"""Keep a few good views of a face, to make its thumbnail and embeddings from."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from newsface.media.frame import Pixels, shrink
from newsface.records import Embedding, Floats
from newsface.vision import look
from newsface.vision.face import Face, View
from newsface.vision.identity import Recogniser, align
from newsface.vision.mesh import eye_line
from newsface.vision.palette import unit

THUMBNAIL_SIDE = 112
THUMBNAIL = View(width=1.7, top=-0.92, size=(2 * THUMBNAIL_SIDE, 2 * THUMBNAIL_SIDE))
THUMBNAIL_QUALITY = 80
IDENTITY_VIEWS = 3
UPPER_LIDS, LOWER_LIDS = [159, 386], [145, 374]
OPEN_EYE = 0.1  # eye distances from lid to lid


@dataclass(frozen=True, eq=False)
class Portrait:
    quality: float
    look: Floats
    thumbnail: bytes
    aligned: Pixels | None  # for the identity model

    @classmethod
    def take(cls, bgr: Pixels, face: Face, identity: bool) -> Portrait:
        small = shrink(face.level.crop(bgr, THUMBNAIL, cv2.BORDER_CONSTANT), (THUMBNAIL_SIDE,) * 2)
        jpeg = cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, THUMBNAIL_QUALITY))[1]
        aligned = align(bgr, face) if identity and face.points is not None else None
        return cls(_quality(face), look.describe(bgr, face), jpeg.tobytes(), aligned)


def _quality(face: Face) -> float:
    """Highest for a large face that looks at the camera with its eyes open."""
    if face.points is None:
        return 0.0
    eyes = abs(face.pose.unit)
    frontal = math.hypot(*eye_line(face.points)[:2]) / eyes
    lids = np.linalg.norm(face.points[UPPER_LIDS] - face.points[LOWER_LIDS], axis=1).mean() / eyes
    return (
        min(1.0, face.certainty)
        * frontal**2
        * eyes**0.25
        * min(1.0, 0.5 + 0.5 * float(lids) / OPEN_EYE)
    )


def mean_look(portraits: Sequence[Portrait]) -> Floats:
    return unit(np.mean([portrait.look for portrait in portraits], 0))


def best(portraits: Sequence[Portrait], count: int) -> list[Portrait]:
    return sorted(portraits, key=lambda portrait: -portrait.quality)[:count]


def embeddings(
    portraits: Sequence[Portrait], recogniser: Recogniser | None
) -> dict[str, Embedding]:
    made = {"look": Embedding(look.MODEL, mean_look(portraits))}
    aligned = [p.aligned for p in best(portraits, IDENTITY_VIEWS) if p.aligned is not None]
    if recogniser and aligned:
        made["identity"] = recogniser.embed(aligned)
    return made
