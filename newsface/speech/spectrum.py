"""Mel spectra, in the form that the voice encoder was trained on."""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from newsface.media.sound import RATE
from newsface.records import Floats

HOP = 160
WINDOW = 400
BANDS = 40


def frames(samples: Floats, window: int, hop: int) -> Floats:
    """Overlapping views; the n-th is centred on sample n * hop."""
    padded = np.pad(samples, (window // 2, window - window // 2 - 1))
    return sliding_window_view(padded, window)[::hop]


def mel_power(samples: Floats) -> tuple[Floats, Floats]:
    """Each frame's power by mel band, and its mean square."""
    taper = np.hanning(WINDOW + 1)[:-1].astype(np.float32)
    tapered = frames(samples, WINDOW, HOP) * taper
    spectrum = fft.rfft(tapered)
    power = np.einsum("ij,ij->i", tapered, tapered) / (taper @ taper)
    return (spectrum.real**2 + spectrum.imag**2) @ _filters(), power


@cache
def _filters() -> Floats:
    """Triangles of equal area on Slaney's scale: linear to 1 kHz (mel 15), logarithmic above."""
    growth = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / growth, BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(growth * (mels - 15)))
    hertz = fft.rfftfreq(WINDOW, 1 / RATE)
    triangles = [
        np.interp(hertz, (low, peak, high), (0, 2 / (high - low), 0))
        for low, peak, high in sliding_window_view(edges, 3)
    ]
    return np.array(triangles, np.float32).T
