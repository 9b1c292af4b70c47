"""What the picture says about which tracks are one person, and which cannot be."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from newsface.naming.timeline import Timeline
from newsface.records import Floats, Track

# Log odds of one person, against cosine similarity. A look is face, hair, clothes and backdrop: a
# close match is strong, but a poor one may be only another camera.
LOOK = (0.70, 0.81, 0.88, 0.94), (-2.0, 0.0, 2.5, 7.0)
# SFace's makers put its threshold at 0.363. Other models are trusted only at the extremes, for
# some score strangers as high as 0.86.
IDENTITY = {"identity-0ba9fbfa01b5": ((0.1, 0.363, 0.55), (-5.0, 0.0, 6.0))}
UNKNOWN_IDENTITY = (0.1, 0.3, 0.88, 0.95), (-5.0, 0.0, 0.0, 6.0)
IDENTITY_ALONE = 2.0  # the most that it adds without a voice to agree
SURE = 5.0

KEPT = 12  # likest tracks remembered for each one
TOGETHER = 0.6  # seconds on screen at once; less may be a dissolve
SAME_PLACE = 0.3  # overlap of two boxes at which they are one face, tracked twice
ROWS = 256


class Faces:
    def __init__(self, tracks: Sequence[Track]) -> None:
        self.tracks = tracks
        self.timeline = Timeline(tracks)
        self.boxes = [track.typical_box() for track in tracks]
        self.beside = [self._beside(index) for index in range(len(tracks))]
        self._looks, self.identities = _vectors(tracks, "look"), _vectors(tracks, "identity")
        models = (t.embeddings["identity"].model for t in tracks if "identity" in t.embeddings)
        self._identity_scale = IDENTITY.get(next(models, ""), UNKNOWN_IDENTITY)
        self.alike: list[dict[int, float]] = [
            {} for _ in tracks
        ]  # log odds, where they are positive
        for first in range(0, len(tracks), ROWS):
            self._find_alike(np.arange(first, min(first + ROWS, len(tracks))))

    def kin(self, track: int) -> list[int]:
        """The tracks that are surely this person, itself among them."""
        return [track, *(other for other, odds in self.alike[track].items() if odds >= SURE)]

    def identity_odds(self, similarities: Floats) -> Floats:
        """A face without an identity vector has a similarity of exactly zero, and says nothing."""
        return np.where(similarities != 0, np.interp(similarities, *self._identity_scale), 0)

    def _beside(self, index: int) -> set[int]:
        track = self.tracks[index]
        return {
            other
            for other in self.timeline.during(track)
            if self.tracks[other].overlap(track)
            > min(TOGETHER, 0.9 * track.duration, 0.9 * self.tracks[other].duration)
            and self.boxes[other].iou(self.boxes[index]) < SAME_PLACE
        }

    def _find_alike(self, rows: np.ndarray) -> None:
        looks = self._looks[rows] @ self._looks.T
        identities = self.identities[rows] @ self.identities.T
        for track, look, identity in zip(rows.tolist(), looks, identities, strict=True):
            resemblance = look + identity
            resemblance[[track, *self.beside[track]]] = -np.inf
            likest = np.argpartition(-resemblance, min(KEPT, len(look) - 1))[:KEPT]
            likest = likest[np.isfinite(resemblance[likest])]
            odds = np.interp(look[likest], *LOOK)
            odds += self.identity_odds(identity[likest]).clip(None, IDENTITY_ALONE)
            for other, found in zip(
                likest[odds > 0].tolist(), odds[odds > 0].tolist(), strict=True
            ):
                self.alike[track][other] = self.alike[other][track] = found


def _vectors(tracks: Sequence[Track], kind: str) -> Floats:
    """One row a track; zeros where it has none."""
    found = {n: t.embeddings[kind].vector for n, t in enumerate(tracks) if kind in t.embeddings}
    vectors = np.zeros((len(tracks), max(map(len, found.values()), default=0)), np.float32)
    for index, vector in found.items():
        vectors[index] = vector
    return vectors
