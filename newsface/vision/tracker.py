"""Follow the faces of one shot, and make tracks of them when it ends."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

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
MOST_ENDED = 200  # trails waiting for a sequel, in an endless shot of passers-by
SMALLEST_FACE = 14  # pixels high
WORTH_FOLLOWING = 0.6  # a detection this certain that takes no mesh may be a face turned aside
SECOND_OPINION_SECONDS = 0.25
PATIENCE = 0.7  # seconds for which a lost face is sought where it was
SHORTEST_GUEST = 1.0  # seconds in another face's place that mean another person
SAME_PLACE = 0.3
EDGE_REACH = 0.8  # a track this near the edge of its shot was there all along


@dataclass(frozen=True)
class FaceModels:
    detector: Detector
    mesher: Mesher
    recogniser: Recogniser | None


class Tracker:
    """The mesh carries a face from one sample to the next; the detector only finds new ones."""

    def __init__(self, models: FaceModels, settings: PictureSettings, start: float) -> None:
        self._start = start
        self._models = models
        self._search = Search(models.detector, settings)
        self._live: list[Trail] = []
        self._ended: list[Trail] = []
        self._tracks: list[Track] = []

    def see(self, frame: Frame) -> None:
        present: list[Face] = []
        for trail in list(self._live):
            face = self._follow(frame, trail)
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
                self._add(frame, face, next(lost, None))
        if len(self._ended) > MOST_ENDED:
            self._settle(math.inf)

    def _follow(self, frame: Frame, trail: Trail) -> Face | None:
        if trail.lips.is_still(frame.bgr):
            return trail.last
        face = self._models.mesher.fit(frame.bgr, trail.last)
        if (face and face.certainty >= 1) or frame.time - trail.doubted < SECOND_OPINION_SECONDS:
            return face
        trail.doubted = frame.time
        return self._second_opinion(frame, face or trail.last) or face

    def _confirm(self, frame: Frame, found: Face) -> Face | None:
        rough = self._models.mesher.fit(frame.bgr, found)
        if rough and rough.certainty >= 1:
            return self._models.mesher.fit(frame.bgr, rough)
        return self._second_opinion(frame, found) or rough

    def _second_opinion(self, frame: Frame, doubtful: Face) -> Face | None:
        """The mesh is unsure of faces in profile, very small or half covered. Ask the detector."""
        closer = self._models.detector.look_closer(frame.bgr, doubtful)
        if closer is None:
            return None
        if face := self._models.mesher.fit(frame.bgr, closer):
            return replace(face, certainty=max(face.certainty, closer.certainty))
        return closer if closer.certainty >= WORTH_FOLLOWING else None

    def _add(self, frame: Frame, face: Face, trail: Trail | None) -> None:
        if trail is not None:
            if trail.extend(frame, face):
                return
            self._end(trail)
        self._live.append(Trail(frame, face, identity=self._models.recogniser is not None))

    def _end(self, trail: Trail) -> None:
        self._live.remove(trail)
        recent = [other for other in self._ended if trail.start - other.end <= LONGEST_GAP]
        unreplaced = [one for one in recent if not any(_replaces(other, one) for other in recent)]
        if earlier := sequel_of(trail, unreplaced):
            earlier.absorb(trail)
        else:
            self._ended.append(trail)

    def finish(self, end: float) -> list[Track]:
        for trail in list(self._live):
            self._end(trail)
        self._settle(end)
        return self._tracks

    def _settle(self, shot_end: float) -> None:
        shot = Span(self._start, shot_end)
        lasting = [trail for trail in self._ended if trail.is_a_face()]
        kept = [trail for trail in lasting if not any(_fills_gap(trail, t) for t in lasting)]
        self._tracks += [self._track(trail, _extent(trail, kept, shot)) for trail in kept]
        self._ended.clear()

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


def _replaces(later: Trail, earlier: Trail) -> bool:
    stayed = later.end - later.start >= SHORTEST_GUEST
    return stayed and later.start >= earlier.end and later.first.covers(earlier.last)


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
