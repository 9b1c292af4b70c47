"""Which of the faces on screen a banner means, by position, size, timing and speaking lips."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsface.naming.speakers.lipsync import LipSync
from newsface.naming.speakers.mouths import talking_odds
from newsface.records import Box, Sound, Span, Track

LAG = 0.3  # seconds by which a line's start and end may be out
SETTLED = 4.0  # seconds under a banner that make a face wholly its own
MAIN_FACE = 0.12  # of the picture's height; a smaller face is less often the one meant
CENTRED = 0.06  # of its width: how far a label strays from the middle of its face
LEFT_MARGIN = 0.25  # a banner that starts left of this may be just where they all start
SURELY = 0.997
NOBODY = 0.01  # the weight of its meaning none of the faces that were found
NOBODY_NEAR = 0.04  # the same, for text higher up, which may caption a graphic
VOICE_ONLY = 0.1  # and for a banner that may name a voice
LISTENER = 0.03  # how often a banner names a listener rather than the one who speaks
LISTEN_AROUND = 2.0  # seconds; a banner is too brief for lips and sound to be compared
MOST_SYNC = 3.0  # log odds


@dataclass(frozen=True)
class Label(Span):
    """Where and when a banner stands."""

    box: Box
    in_lower_third: bool
    pointing: float  # how likely it is that it was put there to point at a face
    shares_screen: bool  # with another name, so that lips say nothing of which is whose
    narrating: bool  # it may name a voice, so only a speaking face will do


def choose_faces(
    labels: Sequence[Label],
    on_screen: Sequence[Sequence[int]],
    tracks: Sequence[Track],
    sound: Sound | None,
) -> list[tuple[int, float] | None]:
    """For each label, the likeliest of its tracks and the probability that it is the one."""
    least = [min(2 * LAG, label.duration / 2) for label in labels]
    present = [
        [track for track in numbers if tracks[track].overlap(label) > seconds]
        for label, numbers, seconds in zip(labels, on_screen, least, strict=True)
    ]
    contested = [
        (track, label)
        for label, numbers in zip(labels, present, strict=True)
        if label.narrating or (len(numbers) > 1 and not label.shares_screen)
        for track in numbers
    ]
    speaking = dict(zip(contested, _speaking(contested, tracks, sound), strict=True))
    choices: list[tuple[int, float] | None] = []
    for label, numbers in zip(labels, present, strict=True):
        if numbers:
            odds = [speaking.get((track, label), 1.0) for track in numbers]
            best, share = _choose(label, [tracks[track] for track in numbers], odds)
        choices.append((numbers[best], share) if numbers else None)
    return choices


def _speaking(
    pairs: Sequence[tuple[int, Label]], tracks: Sequence[Track], sound: Sound | None
) -> list[float]:
    """The odds that each face is speaking while the label stands."""
    odds = np.array([talking_odds(tracks[track], label, sound) for track, label in pairs])
    if pairs and sound and sound.turns:
        around = [(t, Span(at.start - LISTEN_AROUND, at.end + LISTEN_AROUND)) for t, at in pairs]
        sync = LipSync(sound.signals, tracks, around).odds([[row] for row in range(len(pairs))])
        odds += np.clip(sync, -MOST_SYNC, MOST_SYNC)
    return [math.exp(each) for each in odds]


def _choose(label: Label, tracks: Sequence[Track], odds: Sequence[float]) -> tuple[int, float]:
    speaking = [each / (1 + sum(odds)) for each in odds]  # one speaks at most
    boxes = [track.typical_box(label) for track in tracks]
    tallest = max(box.height for box in boxes)
    # Lips only choose between faces. Where none speaks, one is still meant: it may be a photograph.
    floor = LISTENER * max(*speaking, 0.3)
    lips = [chance if label.narrating else chance + floor for chance in speaking]
    fits = [
        _timing(label, track) * _size(box, tallest) * _position(label, box, boxes)
        for track, box in zip(tracks, boxes, strict=True)
    ]
    weights = [fit * lip for fit, lip in zip(fits, lips, strict=True)]
    best = int(np.argmax(weights))
    rivals = sum(
        weight
        for track, box, weight in zip(tracks, boxes, weights, strict=True)
        if track is not tracks[best] and not _found_again(track, box, tracks[best], boxes[best])
    )
    nobody = (NOBODY if label.in_lower_third else NOBODY_NEAR) * lips[best]
    nobody += VOICE_ONLY * label.narrating
    return best, weights[best] / (weights[best] + rivals + nobody)


def _found_again(one: Track, box: Box, other: Track, other_box: Box) -> bool:
    """A face that was lost and found in the same place, or cut to itself, is no rival to itself."""
    return one.overlap(other) == 0 and box.iou(other_box) > 0.5


def _timing(label: Label, track: Track) -> float:
    """A banner comes up on its face, and may linger a moment over the next shot."""
    share = min(1.0, (track.overlap(label) + LAG) / min(label.duration, SETTLED))
    there_at_first = track.start < label.start + 3 * LAG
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
        pointed = (3 * _bell(off_centre, CENTRED) + _bell(outside, 0.08)) * (1 - 0.95 * screened)
        return 1 - label.pointing + label.pointing * pointed
    # A label stands under its face or level with it, and seldom above.
    reach = face.height * (1.5 if drop > 0 else 1.0)
    fit = _bell(outside, 0.16) * _bell(drop, reach) * (1 + 2 * _bell(off_centre, CENTRED))
    return fit * (0.01 if labels_a_box(box, faces) and not _under(box, face) else 1.0)


def _under(box: Box, face: Box) -> bool:
    centred = abs(box.centre[0] - face.centre[0]) < CENTRED
    return centred and 0 < box.y - face.centre[1] < 2 * face.height


def _bell(distance: float, spread: float) -> float:
    return math.exp(-0.5 * (distance / spread) ** 2)


def labels_a_box(box: Box, faces: Sequence[Box]) -> bool:
    """It stands right under one of several faces, as in a split screen."""
    return len(faces) > 1 and any(_under(box, face) for face in faces)


def pointing(box: Box, role: Box | None, usual: Sequence[Box]) -> float:
    """How likely a lone banner's place points at a face, given where other text usually starts."""
    if abs(box.centre[0] - 0.5) < CENTRED:
        return 0.3
    if role and abs(role.centre[0] - box.centre[0]) < 0.01 < abs(role.x - box.x) - 0.01:
        return SURELY  # centred, but not on the screen
    if any(abs(box.x - each.x) < 0.012 and abs(box.y - each.y) < 0.12 for each in usual):
        return 0.05
    if box.x > 0.5:
        return SURELY
    return 0.5 if box.x < LEFT_MARGIN else 0.7
