"""Tell a picture from what else a tape holds: black, colour bars and snow."""

from __future__ import annotations

import cv2
import numpy as np

from newsface.media.frame import Pixels

BLACK_LEVEL = 32  # video black is 16
BLACK_SHARE = 0.99  # leaves room for a station's logo
BARS_ROWS = slice(2, 12)  # above a slate's lettering, and the lower patches
BARS_UNEVENNESS = 4.0
BARS_SATURATION = 40
BARS_HUES = 6
SNOW_CONTRAST = 6.0
SNOW_LIKENESS = 0.25  # of neighbouring pixels; 0.6 and more in any scene


def kind_of(sketch: Pixels) -> str:
    luma = np.ascontiguousarray(sketch[..., 0])
    if np.count_nonzero(luma < BLACK_LEVEL) >= BLACK_SHARE * luma.size:
        return "black"
    if _is_bars(sketch[BARS_ROWS]):
        return "bars"
    return "snow" if _is_snow(luma[4:-4, 10:-10]) else "picture"


def _is_bars(band: Pixels) -> bool:
    """Upright stripes in all six primary and secondary colours."""
    if cv2.norm(band[:5], band[5:], cv2.NORM_L1) > BARS_UNEVENNESS * band[5:].size:
        return False
    colours = (band[..., 1].mean(0) - 128) + 1j * (band[..., 2].mean(0) - 128)
    vivid = colours[np.abs(colours) > BARS_SATURATION]
    sectors = np.round((np.angle(vivid, deg=True) + 13) / 60).astype(int) % 6  # blue is at -13
    return int(np.count_nonzero(np.bincount(sectors, minlength=6) >= 3)) == BARS_HUES


def _is_snow(luma: Pixels) -> bool:
    variance = float(cv2.meanStdDev(luma)[1][0, 0]) ** 2
    step = cv2.norm(luma[:, 1:], luma[:, :-1], cv2.NORM_L2SQR) / luma[:, 1:].size
    return variance > SNOW_CONTRAST**2 and 1 - step / (2 * variance) < SNOW_LIKENESS
