"""Which of the faces on screen a banner means, by position, size, timing and moving lips."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsface.records import Box, Span, Track

LAG = 0.3  # seconds by which a line's start and end may be out
MAIN_FACE = 0.12  # of the picture's height; a smaller face is less often the one meant
CENTRED = 0.06  # of its width: how far a label strays from the middle of its face
LEFT_MARGIN = 0.25  # a banner that starts left of this may be just where they all start
TALKING = (0.004, 0.012)  # the lips' mean change between samples: from still to clearly talking
FEWEST_SAMPLES = 5
NOBODY = 0.01  # the weight of its meaning none of the faces that were found


@dataclass(frozen=True)
class Label(Span):
    """Where and when a banner stands."""

    box: Box
    in_lower_third: bool
    placed: float  # how likely it is that it was put there to point at a face
    shares_screen: bool  # with another name, so that lips say nothing of which is whose
    narrating: bool


def talking(track: Track, span: Span) -> float | None:
    """From 0 for still lips to 1 for clearly moving ones; None where they were not measured."""
    if "gap" not in track.lips:
        return None
    gap = track.lips["gap"][(track.times >= span.start - LAG) & (track.times <= span.end + LAG)]
    changes = np.abs(np.diff(gap.astype(float)))
    changes = changes[np.isfinite(changes)]
    if len(changes) < FEWEST_SAMPLES:
        return None
    return float(np.interp(changes.mean(), TALKING, (0, 1)))


def choose_face(label: Label, tracks: Sequence[Track]) -> tuple[Track, float] | None:
    """The likeliest face, and the probability that it is the one."""
    tracks = [t for t in tracks if t.overlap(label) > min(2 * LAG, label.duration / 2)]
    if not tracks:
        return None
    boxes = [track.typical_box(label) for track in tracks]
    tallest = max(box.height for box in boxes)
    fits = [
        _timing(label, track) * _size(box, tallest) * _position(label, box, boxes)
        for track, box in zip(tracks, boxes, strict=True)
    ]
    lips = [_lips(label, talking(track, label)) for track in tracks]
    # Lips choose between faces. A lone silent face is still meant: it may be a photograph.
    loudest = 1.0 if label.narrating else max(lips)
    weights = [fit * lip / loudest for fit, lip in zip(fits, lips, strict=True)]
    best = int(np.argmax(weights))
    # A face lost and found again in the same place is no rival to itself.
    rivals = sum(
        weight
        for track, box, weight in zip(tracks, boxes, weights, strict=True)
        if track is not tracks[best]
        and (track.overlap(tracks[best]) > 0 or box.iou(boxes[best]) < 0.5)
    )
    return tracks[best], weights[best] / (weights[best] + rivals + NOBODY)


def _timing(label: Label, track: Track) -> float:
    """A banner comes up on its face, and may linger a moment over the next shot."""
    share = min(1.0, (track.overlap(label) + LAG) / min(label.duration, 4.0))
    there_at_first = track.start < label.start + 2 * LAG
    return share**2 * (1.0 if there_at_first else 0.1)


def _size(face: Box, tallest: float) -> float:
    return min(1.0, face.height / MAIN_FACE) ** 2 * min(1.0, 1.25 * face.height / tallest) ** 4


def _position(label: Label, face: Box, faces: Sequence[Box]) -> float:
    box = label.box
    if box.intersection(face) > box.area / 2 and box.centre[1] < face.centre[1]:
        return 0.0  # lettering on a cap
    off_centre = abs(box.centre[0] - face.centre[0])
    outside = max(0.0, box.x - face.right, face.x - box.right)
    drop = box.centre[1] - face.centre[1]
    if label.in_lower_third and drop > 0:
        # Under a grid of faces, a label belongs to the one just above it.
        screened = any(
            face.bottom < other.centre[1] < box.y and abs(other.centre[0] - face.centre[0]) < 0.1
            for other in faces
        )
        pointed = 3 * _bell(off_centre, CENTRED) + _bell(outside, 0.08)
        return 1 - label.placed + label.placed * pointed * (0.05 if screened else 1.0)
    reach = face.height * (2.0 if drop > 0 else 1.0)
    return _bell(outside, 0.13) * _bell(abs(drop), reach) * (1 + 2 * _bell(off_centre, CENTRED))


def _lips(label: Label, moving: float | None) -> float:
    if label.shares_screen:
        return 1.0
    still = 0.002 if label.narrating else 0.02
    return 0.3 if moving is None else still ** (1 - moving)


def _bell(distance: float, spread: float) -> float:
    return math.exp(-0.5 * (distance / spread) ** 2)


def placed(box: Box, usual: Sequence[Box], shares_screen: bool) -> float:
    """How likely a banner's place points at a face, given where the programme's other text stands."""
    if shares_screen:
        return 0.99
    if any(abs(box.x - each.x) < 0.012 and abs(box.y - each.y) < 0.12 for each in usual):
        return 0.05
    if abs(box.centre[0] - 0.5) < 0.06:
        return 0.3
    return 0.5 if box.x < LEFT_MARGIN else 0.9
