"""PP-OCR's two networks: one finds lines of text in a picture, the other reads a line."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np

from newsface.vision.text_edges import Rect
from newsface.weights import Weights
from newsface.weights.runtime import onnx_session

STRIDE = 32  # the detector takes only multiples of this
TEXT_PIXEL = 0.3
TEXT_LINE = 0.55  # mean score over a line's core
UNSHRINK = 1.5  # the detector marks a line's core; this grows it back, as in its training
LEAST_FILL = 0.55  # a core that fills less of its upright box is slanted: part of the scene

LINE_HEIGHT = 48
STEP = 8  # pixels; the reader gives one letter, or none, for each
LONG_LINE = 16  # heights
SQUEEZE = 0.8  # the cost goes by width, and a long line is seldom a name
WIDEST_LINE = 1600
MARGIN = STEP  # without it, the first and last letters are sometimes lost
WIDE_GAP = 9  # steps; letters this far apart belong to separate pieces of text
LIKELY_SPACE = 0.15  # the reader, taught mostly on Chinese, is slow to believe in spaces


class Reading(NamedTuple):
    text: str
    confidence: float  # mean over the letters and digits
    weakest: float
    steps_a_letter: float


def _tensor(bgr: np.ndarray) -> np.ndarray:
    return cv2.dnn.blobFromImage(bgr, 1 / 127.5, mean=(127.5, 127.5, 127.5))


class LineFinder:
    def __init__(self, weights: Weights) -> None:
        self._session = onnx_session(weights.path("text-detector"))
        self._input = self._session.get_inputs()[0].name

    def find(self, bgr: np.ndarray, zoom: float) -> list[Rect]:
        """The level lines of a picture, looked at `zoom` times its size. They may overhang it."""
        shrinking = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        image = cv2.resize(bgr, None, fx=zoom, fy=zoom, interpolation=shrinking)
        height, width = image.shape[:2]
        padding = (0, -height % STRIDE, 0, -width % STRIDE)
        padded = cv2.copyMakeBorder(image, *padding, cv2.BORDER_REPLICATE)
        scores = self._session.run(None, {self._input: _tensor(padded)})[0][0, 0, :height, :width]
        cores = (scores > TEXT_PIXEL).view(np.uint8)
        lines = []
        for contour in cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, w, h = cv2.boundingRect(contour)
            core = cores[y : y + h, x : x + w].view(bool)
            if h < 3 or w < 2 * h or core.mean() < LEAST_FILL:
                continue
            if scores[y : y + h, x : x + w][core].mean() < TEXT_LINE:
                continue
            rows = np.flatnonzero(core.mean(1) > 0.25)  # a bump must not pull in the next line
            y, h = y + int(rows[0]), int(rows[-1] - rows[0]) + 1
            grow = UNSHRINK * w * h / (2 * (w + h))
            edges = (x - grow, y - grow, x + w + grow, y + h + grow)
            lines.append(Rect(*(round(edge / zoom) for edge in edges)))
        return lines


class LineReader:
    def __init__(self, weights: Weights) -> None:
        self._session = onnx_session(weights.path("text-reader"))
        self._input = self._session.get_inputs()[0].name
        letters = self._session.get_modelmeta().custom_metadata_map["character"]
        self._alphabet = ["", *letters.rstrip("\n").split("\n"), " "]

    def read(self, bgr: np.ndarray, stretch: float = 1.0) -> Reading:
        length = bgr.shape[1] / bgr.shape[0]
        width = round(LINE_HEIGHT * stretch * max(min(length, LONG_LINE), SQUEEZE * length))
        size = (min(max(width, LINE_HEIGHT // 2), WIDEST_LINE), LINE_HEIGHT)
        line = cv2.resize(bgr, size, interpolation=cv2.INTER_CUBIC)
        line = cv2.copyMakeBorder(line, 0, 0, 0, MARGIN, cv2.BORDER_CONSTANT, value=(127,) * 3)
        return decode(self._session.run(None, {self._input: _tensor(line)})[0][0], self._alphabet)


def decode(steps: np.ndarray, alphabet: list[str]) -> Reading:
    """Greedy CTC over (step, letter) probabilities. The blank comes first and the space last."""
    best = steps.argmax(1)
    text, last = "", 0
    sure = []
    for letter, run in groupby(range(len(best)), key=best.__getitem__):
        if 0 < letter < len(alphabet) - 1:
            own = list(run)
            if text and own[0] - last > WIDE_GAP:
                text += " | "
            elif text and steps[last + 1 : own[0], -1].max(initial=0) > LIKELY_SPACE:
                text += " "
            text, last = text + alphabet[letter], own[-1]
            if alphabet[letter].isalnum():
                sure.append(float(steps[own, letter].max()))
    sure = sure or [0.0]
    return Reading(text, float(np.mean(sure)), min(sure), len(steps) / (len(text) or 1))
