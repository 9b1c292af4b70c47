"""Do these lips make this sound?

A linear filter, trained on talking heads, turns the sound into the lip movement that it calls for.
Its agreement with a face's own movement is weighed over every plausible offset between picture and
sound, and over how well the face can be seen.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cache, reduce

import numpy as np
from scipy.fft import dct
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, uniform_filter1d

from newsface.records import Floats, Signal, Span, Track
from newsface.shipped import shipped
from newsface.speech.signals import SIGNAL_RATE

LIP_SIGNALS = ("gap", "width", "jaw", "dark", "bright", "motion", "opening")
TAPS = (-3, -2, -1, 0, 1, 2, 3)  # frames of sound around each sample of the lips
SLOW = 0.6  # seconds; slower changes are pose and level, not speech
FLOOR = 50.0  # decibels below the speech, where the spectrum is only noise
CEPSTRA = 8
FEWEST_SAMPLES = 5
BLOCK = 600 * SIGNAL_RATE  # frames of sound worked on at once, to bound memory
MARGIN = 8 * SIGNAL_RATE  # beyond the reach of all its filters together

OFFSETS = np.arange(-15, 16)  # frames by which the sound may be later than the picture
USUAL_OFFSET = 2.0  # frames: the spread between the sources of one programme
SHIFT_COST = 4.0  # log odds against a whole recording being out of step
ANY_OFFSET = 0.03  # share of sources that are out of step in a way of their own

# Agreement is in standard deviations of chance. A clear face gains this many a root second.
CLEAR_AGREEMENT = 1.9
CLARITIES, CLARITY_SHARES = np.array([1.2, 0.9, 0.55, 0.2]), np.array([0.3, 0.45, 0.2, 0.05])
CHANCE_SPREAD = 1.32  # neighbouring samples are not independent
SAMPLES_A_SECOND = 10.0  # more than these add nothing


def sound_features(signals: Mapping[str, Signal]) -> Floats:
    """The spectrum's shape, strength and rate of change, with level and channel taken out."""
    heard = [signals[name].values for name in ("bands", "loudness", "pitch", "speech")]
    blocks = []
    for start in range(0, len(heard[0]), BLOCK):
        before = min(start, MARGIN)
        around = (values[start - before : start + BLOCK + MARGIN] for values in heard)
        blocks.append(_sound_features(*around)[before : before + BLOCK])
    return np.concatenate(blocks)


def _sound_features(bands: Floats, loudness: Floats, pitch: Floats, speech: Floats) -> Floats:
    bands = bands.astype(np.float32)
    level = uniform_filter1d(maximum_filter1d(bands.max(axis=1), 2 * SIGNAL_RATE), SIGNAL_RATE)
    spectrum = np.log10(10 ** ((bands - level[:, None]) / 10) + 10 ** (-FLOOR / 10))
    strength = 10 ** ((loudness - level) / 20)
    voiced = np.isfinite(pitch)
    cepstra = dct(spectrum, norm="ortho")[:, :CEPSTRA]
    around = np.pad(cepstra, ((1, 1), (0, 0)), "edge")
    change = around[2:] - around[:-2]
    changes = np.abs(change[:, 0]), np.linalg.norm(change[:, 1:], axis=1)
    features = np.column_stack([cepstra, *changes, strength, voiced, speech])
    features -= gaussian_filter1d(features, SLOW * SIGNAL_RATE, axis=0, truncate=3)
    spread = np.sqrt(uniform_filter1d(features**2, 8 * SIGNAL_RATE, axis=0).clip(0))
    return _tamed(features / (spread + 1e-4))


def lip_features(track: Track) -> tuple[Floats, Floats]:
    """The times at which the lips were measured, and their quick movements at unit variance."""
    lips = np.column_stack([track.lips[name] for name in LIP_SIGNALS]).astype(np.float32)
    measured = np.isfinite(lips).all(axis=1)
    times, lips = track.times[measured], lips[measured]
    if len(times) < FEWEST_SAMPLES:
        return times[:0], lips[:0]
    motion = LIP_SIGNALS.index("motion")
    lips[:, motion] = np.log(lips[:, motion] + 0.01)
    step = max(float(np.median(np.diff(times))), 0.01)
    lips -= gaussian_filter1d(lips, SLOW / step, axis=0, truncate=3)
    return times, _tamed(lips / (lips.std(axis=0) + 1e-6))


def _tamed(values: Floats) -> Floats:
    return 3 * np.tanh(values / 3)


def expected_lips(features: Floats, weights: Floats) -> Floats:
    """Apply weights of shape (taps, sound features, lip signals)."""
    padded = np.pad(features, ((-TAPS[0], TAPS[-1]), (0, 0)))
    parts = (padded[n : n + len(features)] @ tap for n, tap in enumerate(weights))
    return reduce(np.add, parts)


def agreements(times: Floats, lips: Floats, expected: Floats) -> Floats:
    """For each sample of the lips (rows) at each of OFFSETS (columns)."""
    places = times * SIGNAL_RATE
    frames = places.astype(int)[:, None] + np.append(OFFSETS, OFFSETS[-1] + 1)
    products = np.einsum("sl,sol->so", lips, expected[frames.clip(0, len(expected) - 1)])
    return products[:, :-1] + (places % 1)[:, None] * np.diff(products, axis=1)


@cache
def shipped_weights() -> Floats:
    model = json.loads(shipped("models", "lip_sync.json").read_text("utf-8"))
    return np.array(model["weights"], np.float32)


class LipSync:
    """Evidence that one track speaks during one span, for a list of such pairs."""

    def __init__(
        self,
        signals: Mapping[str, Signal],
        tracks: Sequence[Track],
        pairs: Sequence[tuple[int, Span]],
        weights: Floats | None = None,
    ) -> None:
        weights = shipped_weights() if weights is None else weights
        expected = expected_lips(sound_features(signals), weights)
        self._sums = np.zeros((len(pairs), len(OFFSETS)))
        self._variances, self._seconds = np.zeros(len(pairs)), np.zeros(len(pairs))
        features = cache(lambda track: lip_features(tracks[track]))
        for row, (track, span) in enumerate(pairs):
            times, lips = features(track)
            during = slice(*np.searchsorted(times, (span.start, span.end)))
            products = agreements(times[during], lips[during], expected)
            if len(products) >= FEWEST_SAMPLES:
                seconds = min(len(products) / SAMPLES_A_SECOND, tracks[track].overlap(span))
                crowding = len(products) / SAMPLES_A_SECOND / seconds
                self._sums[row] = products.sum(axis=0)
                self._variances[row] = (products**2).mean(axis=1).sum() * crowding
                self._seconds[row] = seconds
        self._offset_shares = self._likely_offsets()

    def odds(self, groups: Sequence[Sequence[int]]) -> Floats:
        """A log likelihood ratio for each group of pairs, taken as one source with one offset."""
        members = np.array([pair for group in groups for pair in group], int)
        starts = np.cumsum([0, *map(len, groups)])[:-1]
        totals = (
            np.add.reduceat(values[members], starts)
            for values in (self._sums, self._variances, self._seconds)
        )
        return np.log(_ratios(*totals) @ self._offset_shares)

    def _likely_offsets(self) -> Floats:
        """Centre the offsets on the one that suits the whole recording best."""
        shares = np.exp(-0.5 * ((OFFSETS[:, None] - OFFSETS) / USUAL_OFFSET) ** 2)
        shares = (1 - ANY_OFFSET) * shares / shares.sum(axis=0) + ANY_OFFSET / len(OFFSETS)
        ratios = _ratios(self._sums, self._variances, self._seconds)
        support = np.log1p(ratios @ shares).sum(axis=0) - SHIFT_COST * (OFFSETS != 0)
        return shares[:, support.argmax()]


def _ratios(sums: Floats, variances: Floats, seconds: Floats) -> Floats:
    """Likelihood ratios of speaking against chance, for each row at each offset."""
    found = sums / (CHANCE_SPREAD * np.sqrt(variances) + 1e-9)[:, None]
    due = (CLEAR_AGREEMENT * np.sqrt(seconds))[:, None, None] * CLARITIES
    return np.exp(np.clip(due * found[..., None] - due**2 / 2, -30, 60)) @ CLARITY_SHARES
