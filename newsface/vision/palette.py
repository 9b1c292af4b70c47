"""Which colours a patch of picture holds, wherever in it they are."""

from __future__ import annotations

import numpy as np

from newsface.records import Floats


def _shares(lowest: int, highest: int, count: int) -> Floats:
    """For each byte, how it is shared between the two nearest of some evenly spaced levels."""
    levels = np.linspace(lowest, highest, count)
    shares = [np.interp(np.arange(256), levels, row) for row in np.eye(count)]
    return np.stack(shares, 1).astype(np.float32)


SHADES = _shares(0, 255, 6)
TINTS = _shares(128 - 30, 128 + 30, 5)


def palette(pixels: np.ndarray) -> Floats:
    """From pixels of one brightness and two colour bytes, the roots of a soft histogram.

    The dot product of two palettes is 1 for the same colours, and 0 for none in common.
    """
    shade, first, second = (pixels[..., channel].ravel() for channel in range(3))
    tints = TINTS.take(first, 0)[:, :, None] * TINTS.take(second, 0)[:, None, :]
    return np.sqrt(SHADES.take(shade, 0).T @ tints.reshape(len(shade), -1) / len(shade)).ravel()


def unit(vector: Floats) -> Floats:
    return (vector / max(float(np.linalg.norm(vector)), 1e-9)).astype(np.float32)
