"""Boxes that follow the faces, and names under them, drawn on the picture."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache

import cv2
import numpy as np

from newsface.export.extract import Part, Who, voiced
from newsface.media.frame import Pixels
from newsface.records import Box, Track

COLOURS = {
    "confirmed": (110, 210, 70),
    "machine": (40, 185, 255),
    "unnamed": (200, 200, 200),
}  # BGR
PLATE, INK = (24, 20, 18), (255, 255, 255)
FONT, BOLD, PLAIN = cv2.FontFace("sans"), 600, 500
LINES_HIGH, SMALLEST = 24, 12  # a name is this share of the picture's height, or these pixels
SMALL_PRINT = 0.72
STEADYING = np.linspace(-0.15, 0.15, 5)  # seconds around a frame over which its box is averaged
ROUNDING = 0.002  # times are listed to the millisecond
CORNER = Box(0.03, 0.04, 0, 0)  # where a voice with no face is named


class Overlay:
    """Called with each frame's time and picture. `tracks` is by appearance."""

    def __init__(self, appearances: Sequence[Part], tracks: Mapping[int, Track]) -> None:
        self._parts = list(voiced(appearances))
        self._starts = np.array([part.start for part, _ in self._parts])
        self._ends = np.array([part.end for part, _ in self._parts])
        self._tracks = tracks

    def __call__(self, time: float, picture: Pixels) -> None:
        now = time + ROUNDING
        shown = [self._parts[n] for n in np.flatnonzero((self._starts <= now) & (now < self._ends))]
        height, width = picture.shape[:2]
        size = max(SMALLEST, round(min(height, width) / LINES_HIGH))
        places = []
        for part, who in shown:
            track = self._tracks.get(part.id)
            box = Box(*np.multiply(_box_at(track, time) if track else CORNER, (width, height) * 2))
            if track:
                _rectangle(picture, box, COLOURS[who.status], max(1, size // 10))
            places.append((box, who, track is not None))
        taken = [box for box, *_ in places]  # a name over another face would pass for theirs
        for box, who, on_camera in places:  # after the boxes, so that no line crosses a name
            if who.name:
                note = _note(who) if on_camera else f"voice, {_note(who)}"
                taken.append(_plate(picture, box, who.name, COLOURS[who.status], note, size, taken))


def _box_at(track: Track, time: float) -> Box:
    return Box(*(np.interp(time + STEADYING, track.times, side).mean() for side in track.boxes.T))


def _note(who: Who) -> str:
    return "confirmed" if who.status == "confirmed" else f"machine guess, {who.probability:.0%}"


def _rectangle(picture: Pixels, box: Box, colour: tuple[int, ...], thickness: int) -> None:
    cv2.rectangle(picture, [round(side) for side in box], colour, thickness)


def _plate(
    picture: Pixels,
    face: Box,
    name: str,
    colour: tuple[int, ...],
    note: str,
    size: int,
    taken: list[Box],
) -> Box:
    name = "".join(map(_drawable, unicodedata.normalize("NFC", name)))
    height, width = picture.shape[:2]
    size = max(1, min(size, size * width // (_width(name, size, BOLD) + 2 * size)))
    small, margin = round(size * SMALL_PRINT), size // 3
    across = max(_width(name, size, BOLD), _width(note, small, PLAIN)) + 2 * margin
    down = size + 2 * margin + small + margin // 2
    left = np.clip(face.centre[0] - across / 2 if face.area else face.x, 0, max(0, width - across))
    below, above = face.bottom + margin, face.y - margin - down
    tops = [top for top in (below, above, below + down, above - down) if 0 <= top <= height - down]
    choices = [Box(left, top, across, down) for top in tops or [height - down]]
    plate = min(choices, key=lambda choice: sum(map(choice.intersection, taken)))
    _rectangle(picture, plate, PLATE, cv2.FILLED)
    x, baseline = round(plate.x + margin), round(plate.y + margin + size * 0.85)
    cv2.putText(picture, name, (x, baseline), INK, FONT, size, BOLD)
    cv2.putText(picture, note, (x, baseline + small + margin), colour, FONT, small, PLAIN)
    return plate


@cache
def _width(text: str, size: int, weight: int) -> int:
    return cv2.getTextSize((0, 0), text, (0, size), FONT, size, weight)[2]


@cache
def _drawable(letter: str) -> str:
    """The letter, with as many of its accents as the font has. OpenCV draws "?" for the rest."""
    parts = unicodedata.normalize("NFD", letter)
    for length in range(len(parts), 1, -1):
        simpler = unicodedata.normalize("NFC", parts[:length])
        if _glyph(simpler) != _glyph("?"):
            return simpler
    return parts[0]


def _glyph(letter: str) -> bytes:
    canvas = np.zeros((32, 32), np.uint8)
    cv2.putText(canvas, letter, (4, 24), (255,), FONT, 20, BOLD)
    return canvas.tobytes()
