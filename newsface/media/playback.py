"""Part of a recording as a player would give it: even frames of one size, and unbroken stereo."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from heapq import heappop, heappush
from itertools import chain, count, groupby
from typing import NamedTuple

import av
import numpy as np
from av.filter import Graph

from newsface.media.seeking import Decoded
from newsface.media.sound import SLIP
from newsface.records import Floats

SOUND_RATE = 48_000
TICKS = Fraction(1, 90_000)
BT709, BT601 = 1, 6  # FFmpeg's numbers for the colour matrices
RGB, UNSTATED = 0, 2
HIGH_DEFINITION = 720
DEEPEST_REORDER = 8  # frames
SAME_SHAPE = 0.03  # aspects nearer than this are stretched to match, with no border
TURNS = {
    1: [("transpose", "cclock")],
    2: [("hflip", ""), ("vflip", "")],
    3: [("transpose", "clock")],
}


class Shown(NamedTuple):
    time: float
    frame: av.VideoFrame
    area: tuple[slice, slice]  # the rows and columns that are picture rather than border


class _Form(NamedTuple):
    """What a broadcast may change at any advert break."""

    width: int
    height: int
    pixels: str
    aspect: float
    quarter_turns: int

    @classmethod
    def of(cls, decoded: Decoded) -> _Form:
        _, frame, display = decoded
        assert display is not None
        pixels = frame.format.name
        return cls(frame.width, frame.height, pixels, display.aspect, display.quarter_turns)


def restamped(decoded: Iterable[Decoded], origin: float) -> Iterator[Decoded]:
    """AVI stamps frames in the order they are stored, so each takes the earliest stamp left."""
    waiting: deque[Decoded] = deque()
    times: list[float] = []
    for each in decoded:
        waiting.append(each)
        heappush(times, each.time if each.frame.time is None else each.frame.time - origin)
        if len(waiting) > DEEPEST_REORDER:
            yield waiting.popleft()._replace(time=heappop(times))
    yield from (each._replace(time=heappop(times)) for each in waiting)


def pictures(decoded: Iterable[Decoded], tallest: int | None) -> Iterator[Shown]:
    """Upright, deinterlaced and with square pixels, all in the size of the first."""
    canvas: tuple[int, int] | None = None
    matrix = None
    for form, run in groupby(decoded, _Form.of):
        first = next(run)
        canvas, matrix = canvas or _canvas(form, tallest), matrix or _matrix(first.frame)
        width, height = _fitted(form.aspect, canvas)
        left, top = (canvas[0] - width) // 4 * 2, (canvas[1] - height) // 4 * 2
        colours = f"in_color_matrix={_matrix(first.frame)}:out_color_matrix={matrix}:out_range=tv"
        steps = [
            ("bwdif", "mode=send_frame:deint=interlaced"),
            *TURNS.get(form.quarter_turns, []),
            ("scale", f"{width}:{height}:{colours}"),
            ("format", "yuv420p"),
            ("pad", f"{canvas[0]}:{canvas[1]}:{left}:{top}"),
            ("setsar", "1"),
        ]
        area = slice(top, top + height), slice(left, left + width)
        for frame in _filtered(first, run, steps):
            yield Shown(frame.time or 0.0, frame, area)


def _even(length: float) -> int:
    return max(2, int(length + 0.5) // 2 * 2)


def _canvas(form: _Form, tallest: int | None) -> tuple[int, int]:
    height = form.height / form.aspect if form.quarter_turns % 2 else form.height
    height = min(height, tallest or height)
    return _even(height * form.aspect), _even(height)


def _fitted(aspect: float, canvas: tuple[int, int]) -> tuple[int, int]:
    width, height = canvas
    if abs(aspect * height / width - 1) < SAME_SHAPE:
        return canvas
    return min(width, _even(height * aspect)), min(height, _even(width / aspect))


def _matrix(frame: av.VideoFrame) -> int:
    """Where a recording does not say, players go by its size."""
    if frame.colorspace not in (RGB, UNSTATED):
        return frame.colorspace
    return BT709 if frame.height >= HIGH_DEFINITION else BT601


def _filtered(
    first: Decoded, others: Iterable[Decoded], steps: list[tuple[str, str]]
) -> Iterator[av.VideoFrame]:
    graph, source = Graph(), first.frame
    layout = f"video_size={source.width}x{source.height}:pix_fmt={source.format.name}"
    colours = f"colorspace={source.colorspace}:range={source.color_range}"
    graph.link_nodes(
        graph.add("buffer", f"{layout}:{colours}:time_base={TICKS}"),
        *(graph.add(name, arguments or None) for name, arguments in steps),
        graph.add("buffersink"),
    ).configure()
    for each in chain([first], others, [None]):
        if each:
            each.frame.pts, each.frame.time_base = round(each.time / TICKS), TICKS
        graph.vpush(each.frame if each else None)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield graph.vpull()


def evenly(shown: Iterator[Shown], first: int, rate: Fraction) -> Iterator[tuple[Shown, bool]]:
    """What is on screen at each frame from number `first`, and whether the picture has ended.

    It never stops: the last frame is held.
    """
    current, following = next(shown, None), next(shown, None)
    for number in count(first) if current else ():
        edge = (number + 0.5) / rate
        while following and following.time < edge:
            current, following = following, next(shown, None)
        assert current is not None
        yield current, not following and current.time < edge - 1 / rate


class SoundTrack:
    """One track from `start` on. Gaps in it are silent."""

    def __init__(self, decoded: Iterable[Decoded], start: float) -> None:
        self._runs = _laid_out(decoded, start)
        self._left = _silence(0)
        self.ended = False

    def read(self, size: int) -> Floats:
        while self._left.shape[1] < size:
            run = next(self._runs, None)
            self.ended = run is None
            following = _silence(size - self._left.shape[1]) if run is None else run
            self._left = np.hstack([self._left, following])
        block, self._left = self._left[:, :size], self._left[:, size:]
        return block


def _silence(size: int) -> Floats:
    return np.zeros((2, size), np.float32)


def _laid_out(decoded: Iterable[Decoded], start: float) -> Iterator[Floats]:
    def form_of(each: Decoded) -> tuple[str, str, int]:
        return each.frame.format.name, each.frame.layout.name, each.frame.sample_rate

    given = 0
    for _, run in groupby(decoded, form_of):
        resampler, position = av.AudioResampler("fltp", "stereo", SOUND_RATE), None
        for time, frame, _ in run:
            due = round((time - start) * SOUND_RATE)
            if position is None or abs(due - position) > SLIP * SOUND_RATE:
                position = due
            frame.pts = None
            for part in resampler.resample(frame):
                while given < position:
                    yield _silence(gap := min(position - given, SOUND_RATE))
                    given += gap
                yield np.nan_to_num(part.to_ndarray()[:, given - position :])
                position += part.samples
                given = max(given, position)
