"""Whether a mouth moves as in speech. Where there is sound, its pauses are left out."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from newsface.records import Floats, Sound, Span, Track
from newsface.speech.sequences import cheapest_path
from newsface.speech.signals import SIGNAL_RATE, SPEECH

# Log odds against how much more the mouth moves than the eyes and nose. A photograph is at zero.
TALKING = (0.001, 0.004, 0.008, 0.013, 0.02), (-10.0, -4.0, -1.5, 0.5, 1.5)
ENOUGH_SAMPLES = 8

MOVING = 0.009  # divides a talking mouth from a listening one
STEP = 0.5  # seconds
STATE_CHANGE = 1.0  # seconds of clear evidence that it takes to start or stop talking
SHORTEST_TRACK = 3.5
SMALLEST_FACE = 0.1  # of the picture's height; smaller ones are a crowd


def talking_odds(track: Track, span: Span, sound: Sound | None) -> float:
    _, movement = _movement(track, span, sound)
    if not len(movement):
        return 0.0
    return float(np.interp(movement.mean(), *TALKING)) * min(1, len(movement) / ENOUGH_SAMPLES)


def starts_and_stops(tracks: Sequence[Track], sound: Sound | None) -> Floats:
    """When a face starts or stops talking in mid-shot, while the speech goes on."""
    found: list[float] = []
    for track in tracks:
        if track.duration < SHORTEST_TRACK or track.boxes[:, 3].mean() < SMALLEST_FACE:
            continue
        times, movement = _movement(track, track, sound)
        if len(times) < ENOUGH_SAMPLES:
            continue
        _, firsts, counts = np.unique(times // STEP, return_index=True, return_counts=True)
        moving = np.clip(np.add.reduceat(movement, firsts) / counts / MOVING - 1, -1, 1) * STEP
        if moving.min() < 0 < moving.max():
            costs = np.column_stack([moving, np.zeros(len(moving))])
            talking = cheapest_path(costs, np.full(len(costs), STATE_CHANGE))
            found += times[firsts[1:][np.diff(talking) != 0]].tolist()
    return np.sort(found)


def _movement(track: Track, span: Span, sound: Sound | None) -> tuple[Floats, Floats]:
    during = slice(*np.searchsorted(track.times, (span.start, span.end)))
    times = track.times[during]
    movement = track.lips["motion"][during].astype(float) - track.lips["head_motion"][during]
    counted = np.isfinite(movement)
    if sound and sound.turns:
        speech = sound.signals["speech"].values
        spoken = speech[(times * SIGNAL_RATE).astype(int).clip(0, len(speech) - 1)] > SPEECH
        counted &= spoken | ~spoken.any()
    return times[counted], movement[counted]
