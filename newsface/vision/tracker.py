"""Follow the faces of one shot, and make tracks of them when it ends."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from newsface.media.frame import Frame
from newsface.pipeline import PictureSettings
from newsface.records import Box, Floats, Span, Track
from newsface.vision.detector import Detector
from newsface.vision.face import Face
from newsface.vision.identity import Recogniser
from newsface.vision.lips import SIGNALS
from newsface.vision.mesh import Mesher
from newsface.vision.portraits import best, embeddings
from newsface.vision.search import Search
from newsface.vision.trails import LONGEST_GAP, Trail, sequel_of

MOST_FACES = 10  # followed at once; in a crowd, the largest
SMALLEST_FACE = 14  # pixels high
SURE_WITHOUT_MESH = 0.75  # a detection this sure is a face turned aside or half covered
PATIENCE = 0.7  # seconds for which a lost face is sought where it was
SHORTEST_TRACK = 0.35
SAME_PLACE = 0.3
EDGE_REACH = 0.8  # a track this near the edge of its shot was there all along


@dataclass(frozen=True)
class FaceModels:
    detector: Detector
    mesher: Mesher
    recogniser: Recogniser | None


class Tracker:
    """The mesh carries a face from one sample to the next; the detector only finds new ones."""

    def __init__(self, models: FaceModels, settings: PictureSettings) -> None:
        self._models = models
        self._search = Search(models.detector, settings)
        self._live: list[Trail] = []
        self._ended: list[Trail] = []

    def see(self, frame: Frame) -> None:
        present: list[Face] = []
        for trail in list(self._live):
            face = self._models.mesher.fit(frame.bgr, trail.last)
            if face and not any(face.covers(other) for other in present):
                present.append(face)
                self._add(frame, face, trail)
            else:
                self._search.forget()
                if frame.time - trail.end > PATIENCE:
                    self._end(trail)
        for found in sorted(self._search.find(frame, present), key=lambda face: -face.box.height):
            if len(present) >= MOST_FACES or found.box.height < SMALLEST_FACE:
                break
            face = self._confirm(frame, found)
            if face and not any(face.covers(other) for other in present):
                present.append(face)
                lost = (t for t in self._live if t.end < frame.time and t.last.covers(face))
                trail = self._add(frame, face, next(lost, None))
                trail.best_detection = max(trail.best_detection, found.score)

    def _confirm(self, frame: Frame, found: Face) -> Face | None:
        rough = self._models.mesher.fit(frame.bgr, found)
        face = rough and self._models.mesher.fit(frame.bgr, rough)
        return face or (found if found.score >= SURE_WITHOUT_MESH else None)

    def _add(self, frame: Frame, face: Face, trail: Trail | None) -> Trail:
        if trail is not None:
            if trail.extend(frame, face):
                return trail
            self._end(trail)
        self._live.append(Trail(frame, face, identity=self._models.recogniser is not None))
        return self._live[-1]

    def _end(self, trail: Trail) -> None:
        self._live.remove(trail)
        recent = [other for other in self._ended if trail.start - other.end <= LONGEST_GAP]
        if earlier := sequel_of(trail, recent):
            earlier.absorb(trail)
        else:
            self._ended.append(trail)

    def finish(self, shot: Span) -> list[Track]:
        for trail in list(self._live):
            self._end(trail)
        lasting = [trail for trail in self._ended if trail.end - trail.start >= SHORTEST_TRACK]
        kept = [trail for trail in lasting if not any(_fills_gap(trail, t) for t in lasting)]
        return [self._track(trail, _extent(trail, kept, shot)) for trail in kept]

    def _track(self, trail: Trail, extent: Span) -> Track:
        rows = trail.rows()
        return Track(
            extent.start,
            extent.end,
            times=rows[:, 0].copy(),
            boxes=_inside_frame(rows[:, 1:5]),
            lips={name: rows[:, 5 + i].astype(np.float32) for i, name in enumerate(SIGNALS)},
            thumbnail=best(trail.portraits, 1)[0].thumbnail,
            embeddings=embeddings(trail.portraits, self._models.recogniser),
        )


def _fills_gap(trail: Trail, longer: Trail) -> bool:
    """Whether this is the longer trail's own face, changed for a moment by a hand or a light."""
    if not (longer.start < trail.start and trail.end < longer.end):
        return False
    rows, first = longer.rows(), trail.rows()[0]
    nearest = rows[np.abs(rows[:, 0] - trail.start).argmin()]
    return Box(*nearest[1:5]).iou(Box(*first[1:5])) > SAME_PLACE


def _extent(trail: Trail, trails: list[Trail], shot: Span) -> Span:
    """Out to the shot's edges where they are near, unless another face had that place."""
    others = [other for other in trails if other is not trail]
    from_start = trail.start - shot.start <= EDGE_REACH and not any(
        other.end <= trail.start and other.last.covers(trail.first) for other in others
    )
    to_end = shot.end - trail.end <= EDGE_REACH and not any(
        other.start >= trail.end and other.first.covers(trail.last) for other in others
    )
    return Span(shot.start if from_start else trail.start, shot.end if to_end else trail.end + 0.01)


def _inside_frame(boxes: Floats) -> Floats:
    near, far = boxes[:, :2].clip(0, 1), (boxes[:, :2] + boxes[:, 2:]).clip(0, 1)
    return np.hstack([near, far - near]).astype(np.float32)
