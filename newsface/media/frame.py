"""A decoded frame as a viewer would see it: upright, with square pixels and no combing."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

LONGEST_SIDE, TALLEST = 1280, 720
SKETCH = (64, 36)
PLANAR_BYTES = {f"yuv{full}{chroma}p" for full in ("", "j") for chroma in (411, 420, 422, 444)}
FIELD_BLEND = np.array([[0.25], [0.5], [0.25]], np.float32)


def shrink(image: Pixels, size: tuple[int, int]) -> Pixels:
    """Nearly as smooth as averaging every pixel, at a tenth of the cost."""
    if image.shape[1] < 2 * size[0]:
        return np.asarray(cv2.resize(image, size))
    double = cv2.resize(image, (2 * size[0], 2 * size[1]))
    return np.asarray(cv2.resize(double, size, interpolation=cv2.INTER_AREA))


@dataclass(frozen=True)
class Display:
    """How stored pixels are to be shown."""

    aspect: float  # width over height, once upright
    size: tuple[int, int]  # that we work at, before turning
    quarter_turns: int  # anticlockwise

    @classmethod
    def of(cls, width: int, height: int, pixel_aspect: float, rotation: float) -> Display:
        turns = round(rotation / 90) % 4
        shown = width * pixel_aspect
        across, down = (height, shown) if turns % 2 else (shown, height)
        scale = min(1.0, TALLEST / down, LONGEST_SIDE / across)
        size = max(2, round(shown * scale)), max(2, round(height * scale))
        return cls(across / down, size, turns)

    def upright(self, image: Pixels) -> Pixels:
        return np.ascontiguousarray(np.rot90(image, self.quarter_turns))


class Painter:
    """Turns decoded frames to colour. It keeps its scaler, so it serves one thread."""

    def __init__(self) -> None:
        self._scaler = VideoReformatter()

    def paint(self, source: av.VideoFrame, display: Display) -> Pixels:
        image: np.ndarray = self._scaler.reformat(source, format="bgr24", threads=1).to_ndarray()
        if source.interlaced_frame:
            image = cv2.filter2D(image, -1, FIELD_BLEND)
        if (source.width, source.height) != display.size:
            image = cv2.resize(image, display.size)
        return display.upright(np.asarray(image, np.uint8))


@dataclass(eq=False)
class Frame:
    """Every frame has a sketch. Only a sampled one keeps its pixels."""

    time: float
    display: Display
    sketch: Pixels  # 36 x 64 x (Y, U, V)
    source: av.VideoFrame | None
    painter: Painter

    @property
    def sampled(self) -> bool:
        return self.source is not None

    @cached_property
    def bgr(self) -> Pixels:
        assert self.source is not None
        return self.painter.paint(self.source, self.display)

    def release(self) -> None:
        """Let go of the pixels, keeping the sketch."""
        self.source = None
        self.__dict__.pop("bgr", None)


class Framer:
    """Makes frames of whatever the decoder gives."""

    def __init__(self) -> None:
        self._scaler = VideoReformatter()
        self._painter = Painter()

    def frame(self, source: av.VideoFrame, time: float, display: Display, sampled: bool) -> Frame:
        # Frames wait in queues, so large ones are shrunk at once; but fields must not be mixed yet.
        stored = source.width, source.height
        width, height = stored if source.interlaced_frame else display.size
        if (sampled and height < source.height) or source.format.name not in PLANAR_BYTES:
            source = self._scaler.reformat(source, width, height, "yuv420p", threads=1)
        size = SKETCH[::-1] if display.quarter_turns % 2 else SKETCH
        planes = [
            np.asarray(plane, np.uint8).reshape(plane.height, -1)[:, : plane.width]
            for plane in source.planes
        ]
        sketch = np.asarray(cv2.merge([shrink(plane, size) for plane in planes]), np.uint8)
        kept = source if sampled else None
        return Frame(time, display, display.upright(sketch), kept, self._painter)
