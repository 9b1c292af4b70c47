"""From voiceprints to turns: find the changes, group the voices, then place each change exactly."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d

from newsface.records import Embedding, Floats, Signal, VoiceTurn
from newsface.speech.sequences import cheapest_path, runs
from newsface.speech.signals import SIGNAL_RATE, SPEECH, VOICE_MODEL
from newsface.speech.voices import Voices, agglomerate, squared_distances, stray

# Costs are squared distances between voiceprints, times seconds.
CHANGE_COST = 0.55
SWITCH_COST, SWITCH_COST_IN_PAUSE = 0.2, 0.12
LONGEST_SEGMENT = 20.0
SAME_VOICE_ODDS = 2.7  # cautious, since labelling can join voices by their faces
ROUNDS = 2

PAUSE_DEPTH = 25.0  # decibels below the speech around it at which a dip is surely a pause
REACH = 0.8  # seconds by which voiceprints may misplace a change
CONTEXT = 4.0  # seconds on each side that show how the two voices sound
PAUSE_WORTH, SPECTRUM_WORTH = 6.0, 0.6
ASTRAY_COST = 5.0  # for each second outside the two voiceprints between which the voice changed
LONGEST_BREATH = 2.0
SHORTEST_TURN = 0.25


def voice_turns(signals: Mapping[str, Signal]) -> tuple[VoiceTurn, ...]:
    rate = signals["voiceprints"].rate
    present = np.flatnonzero(signals["voiceprints"].values.any(axis=1))
    if not len(present):
        return ()
    prints, times = signals["voiceprints"].values[present].astype(np.float32), present / rate
    pauses = pause_depths(signals)
    between = np.minimum((times - 0.5 / rate) * SIGNAL_RATE, len(pauses) - 1).clip(0).astype(int)
    paused = maximum_filter1d(pauses, round(SIGNAL_RATE / rate) + 1)[between]
    switches = rate * (SWITCH_COST + paused * (SWITCH_COST_IN_PAUSE - SWITCH_COST))

    voices = _group(prints, _segments(prints, rate), rate)
    for _ in range(ROUNDS):
        voices = _group(prints, _reassign(prints, voices, switches, rate), rate)

    stretches = runs(voices)
    rough = [(times[first - 1], times[first]) for first, _ in stretches[1:]]
    edges = _place_changes(rough, signals["bands"].values, pauses)
    spoken = signals["speech"].values > SPEECH
    turns = []
    for (first, _), (begin, end) in zip(stretches, pairwise(edges), strict=True):
        for start, stop in _without_long_pauses(np.flatnonzero(spoken[begin:end]) + begin):
            own = prints[slice(*np.searchsorted(times, (start, stop)))]
            if stop - start >= SHORTEST_TURN and len(own):
                pitch = median_pitch(signals["pitch"].values[_frame(start) : _frame(stop)])
                embedding = voice_embedding(own.mean(axis=0))
                turns.append(VoiceTurn(start, stop, int(voices[first]), pitch, embedding))
    return tuple(turns)


def voice_embedding(mean: Floats) -> Embedding:
    return Embedding(VOICE_MODEL, mean / np.linalg.norm(mean))


def median_pitch(pitches: Floats) -> float | None:
    voiced = pitches[np.isfinite(pitches)]
    return float(np.median(voiced.astype(float))) if len(voiced) >= SIGNAL_RATE / 5 else None


def pause_depths(signals: Mapping[str, Signal]) -> Floats:
    """From 0 in full speech to 1 in a clear pause."""
    loudness = signals["loudness"].values.astype(np.float32)
    held = uniform_filter1d(loudness, 3)
    dip = maximum_filter1d(held, 2 * SIGNAL_RATE) - held
    silence = 1 - minimum_filter1d(signals["speech"].values.astype(np.float32), 3)
    return (np.clip(dip / PAUSE_DEPTH, 0, 1) ** 2 + silence) / 2


def _frame(time: float) -> int:
    return round(time * SIGNAL_RATE)


def _segments(prints: Floats, rate: float) -> NDArray[np.intp]:
    """Number the stretches that best explain the voiceprints by their means, at a cost for each."""
    longest = round(LONGEST_SEGMENT * rate)
    sums = np.cumsum(np.pad(prints, ((1, 0), (0, 0))), axis=0, dtype=float)
    gains, starts = np.zeros(len(sums)), np.zeros(len(sums), int)
    for end in range(1, len(sums)):
        first = max(0, end - longest)
        spans = sums[end] - sums[first:end]
        options = gains[first:end] + np.einsum("ij,ij->i", spans, spans) / np.arange(
            end - first, 0, -1
        )
        starts[end] = first + options.argmax()
        gains[end] = options.max() - CHANGE_COST * rate
    opens, end = np.zeros(len(prints), np.intp), len(prints)
    while end := starts[end]:
        opens[end] = 1
    return np.cumsum(opens)


def _voices(prints: Floats, labels: NDArray[np.intp], rate: float) -> Voices:
    counts = np.bincount(labels)
    ordered = prints[np.argsort(labels, kind="stable")]
    return Voices(
        np.add.reduceat(ordered, np.cumsum(counts) - counts) / counts[:, None], counts / rate
    )


def _group(prints: Floats, labels: NDArray[np.intp], rate: float) -> NDArray[np.intp]:
    labels = np.unique(labels, return_inverse=True)[1]
    voices = _voices(prints, labels, rate)
    return agglomerate(len(voices.means), voices.against_all, voices.merge, SAME_VOICE_ODDS)[labels]


def _reassign(
    prints: Floats, labels: NDArray[np.intp], switches: Floats, rate: float
) -> NDArray[np.intp]:
    """Give each voiceprint to the nearest voice, at a cost for every switch."""
    voices = _voices(prints, labels, rate)
    # A brief voice's mean lies too near its own members, and too far from all others.
    bias = stray(voices.seconds)
    costs = squared_distances(prints, voices.means) - bias
    costs[np.arange(len(labels)), labels] += 2 * bias[labels]
    return cheapest_path(costs, switches)


def _place_changes(rough: list[tuple[float, float]], bands: Floats, pauses: Floats) -> list[int]:
    """Move each change to a pause where the spectrum turns. In frames, with both ends."""
    cepstra = dct(bands.astype(np.float32), norm="ortho")[:, 1:]
    middles = [0, *(_frame(sum(pair) / 2) for pair in rough), len(pauses)]
    edges = [0]
    for (before, after), middle, following in zip(rough, middles[1:], middles[2:], strict=False):
        low = max(_frame(before - REACH / 2), (edges[-1] + middle) // 2)
        high = max(low + 1, min(_frame(after + REACH / 2), (middle + following) // 2))
        sides = (
            slice(max(edges[-1], middle - _frame(CONTEXT)), middle),
            slice(middle, min(following, middle + _frame(CONTEXT))),
        )
        earlier, later = (cepstra[side][pauses[side] < 0.5] for side in sides)
        turning = np.cumsum(_leaning(cepstra[low:high], earlier, later) * (1 - pauses[low:high]))
        times = np.arange(low, high) / SIGNAL_RATE
        astray = np.abs(times - times.clip(before, after))
        worth = SPECTRUM_WORTH * turning + PAUSE_WORTH * pauses[low:high] - ASTRAY_COST * astray
        edges.append(low + int(worth.argmax()))
    return [*edges, len(pauses)]


def _leaning(frames: Floats, one: Floats, other: Floats) -> Floats:
    """Each frame's log odds for the first of two Gaussians with one diagonal variance."""
    if min(len(one), len(other)) < 2:
        return np.zeros(len(frames))
    variance = (one.var(axis=0) + other.var(axis=0)) / 2 + 1
    ours, theirs = one.mean(axis=0), other.mean(axis=0)
    return np.clip((frames - (ours + theirs) / 2) @ ((ours - theirs) / variance), -4, 4)


def _without_long_pauses(frames: NDArray[np.intp]) -> list[tuple[float, float]]:
    parts = np.split(frames, np.flatnonzero(np.diff(frames) > _frame(LONGEST_BREATH)) + 1)
    return [(int(p[0]) / SIGNAL_RATE, int(p[-1] + 1) / SIGNAL_RATE) for p in parts if len(p)]
