"""Fundamental frequency by YIN (de Cheveigné and Kawahara, 2002)."""

from __future__ import annotations

import numpy as np
from scipy import fft

from newsface.media.sound import RATE
from newsface.records import Floats
from newsface.speech.spectrum import frames

LOWEST, HIGHEST = 60, 450  # hertz
APERIODIC = 0.2  # a frame whose normalised difference never dips below this has no pitch
HALF_RATE = RATE // 2
WINDOW = 384


def pitches(samples: Floats, hop: int) -> Floats:
    """Hertz for the frame centred on every hop-th sample; NaN where it is not voiced."""
    even = np.pad(samples, (0, len(samples) % 2))
    difference = _difference(frames(even[::2] + even[1::2], WINDOW, hop // 2))
    lags = np.arange(difference.shape[1])
    normalised = difference * lags / np.maximum(difference.cumsum(axis=1), 1e-12)
    shortest = HALF_RATE // HIGHEST
    before, here, after = (normalised[:, shortest + n : len(lags) - 2 + n] for n in range(3))
    dips = (here < APERIODIC) & (here < before) & (here <= after)
    first = np.arange(len(dips)), dips.argmax(axis=1)
    bend = np.maximum(before[first] - 2 * here[first] + after[first], 1e-9)
    fraction = np.clip((before[first] - after[first]) / (2 * bend), -0.5, 0.5)
    return np.where(dips.any(axis=1), HALF_RATE / (shortest + 1 + first[1] + fraction), np.nan)


def _difference(windows: Floats) -> Floats:
    """The squared difference between each window's start and itself at every lag."""
    longest = HALF_RATE // LOWEST + 2
    width = WINDOW - longest
    products = fft.rfft(windows) * fft.rfft(windows[:, :width], WINDOW).conj()
    energy = np.pad(np.cumsum(windows**2, axis=1), ((0, 0), (1, 0)))
    moving = energy[:, width : width + longest] - energy[:, :longest]
    return np.maximum(moving[:, :1] + moving - 2 * fft.irfft(products)[:, :longest], 0)
