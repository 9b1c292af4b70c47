"""The one pass over a recording's picture: decoded on a thread of its own, in bounded memory."""

from __future__ import annotations

import math
import threading
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from queue import Queue
from typing import TypeVar

import av
from av.container import InputContainer

from newsface.media.b_frames import needs_b_frames
from newsface.media.frame import TALLEST, Display, Frame, Framer
from newsface.media.opening import Recording, packets, picture_stream

QUEUE_LENGTH = 16
LONGEST_HOLD = 0.5  # a frame that stays up longer is repeated, so that stages see time pass
REORDER_DEPTH = 32  # packets arrive out of order by fewer frames than this
ROUNDING = 1e-3  # so that a frame on the edge of a slot falls inside it

Item = TypeVar("Item")


class Decoder:
    """Gives frames in order, `rate` a second of them sampled.

    Time is cut into slots of 1 / `rate`. The first packet of each slot is always decoded, and the
    others only if later frames are built on them. Without `b_frames`, none of those is decoded
    where the rest can do without them.
    """

    def __init__(
        self, recording: Recording, rate: float, deblock: bool = True, b_frames: bool = True
    ) -> None:
        self._recording = recording
        self._rate = rate
        self._deblock = deblock
        self._b_frames = b_frames or needs_b_frames(recording, rate)
        self._damage: list[float] = []
        self._now = 0.0
        self.end = 0.0  # of the last frame, once all have been given

    def frames(self) -> Generator[Frame, None, None]:
        """Close this to stop the decoding thread early."""
        return _ahead(self._frames())

    def notes(self) -> list[str]:
        if not self._damage:
            return []
        first, last = _minutes(self._damage[0]), _minutes(self._damage[-1])
        where = f"at {first}" if first == last else f"between {first} and {last}"
        return [f"The picture is damaged {where}; what could not be decoded was skipped."]

    def _slot(self, time: float) -> int:
        return math.floor(time * self._rate + ROUNDING)

    def _frames(self) -> Generator[Frame, None, None]:
        clock, framer = self._recording.clock(), Framer()
        held: Frame | None = None
        with self._recording.open() as container:
            stream = picture_stream(container)
            assert stream is not None
            displays = Displays(stream)
            for source in self._decode(container, stream):
                self._now = time = clock.seconds(source.time)
                if held is not None:
                    yield from _repeats(held, time)
                sampled = held is None or self._slot(time) > self._slot(held.time)
                frame = framer.frame(source, time, displays.of(source), sampled)
                held = replace(frame) if sampled else held  # a copy, as frames get released
                self.end = time + _seconds_shown(source, stream)
                yield frame
        if held is not None:
            yield from _repeats(held, self.end)

    def _decode(self, container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
        codec = stream.codec_context
        # Threads cost CPU time, and pay only where decoding is most of the work.
        codec.thread_type, codec.thread_count = "AUTO", 0 if codec.height > TALLEST else 1
        if not self._deblock and codec.height >= TALLEST:  # in smaller pictures the blocks show
            codec.options |= {"skip_loop_filter": "all"}
        served: deque[int] = deque(maxlen=REORDER_DEPTH)
        may_skip = False
        stamped = container.format.name != "avi"  # there a frame's time comes from counting them
        for packet in chain(packets(container, [stream]), [None]):  # None drains the decoder
            spare = False
            if packet is not None and packet.pts is not None and packet.time_base:
                slot = self._slot(float(packet.pts * packet.time_base) - self._recording.origin)
                spare = slot in served
                served.append(slot)
            if may_skip and not self._b_frames:
                codec.skip_frame = "BIDIR"
            else:
                codec.skip_frame = "NONREF" if spare and may_skip else "DEFAULT"
            try:
                decoded = stream.decode(packet)
            except av.FFmpegError:
                self._damage.append(self._now)
                continue
            for source in decoded:
                if source.is_corrupt:
                    self._damage.append(self._now)
                # H.264 may send each field in a packet of its own: half a frame cannot be skipped.
                may_skip = stamped and (not source.interlaced_frame or codec.name == "mpeg2video")
                source.pts, source.time_base = source.best_effort_timestamp, stream.time_base
                yield source


class Displays:
    """A broadcast may change its size and shape at any advert break."""

    def __init__(self, stream: av.VideoStream) -> None:
        self._codec = stream.codec_context
        self._first_shape = self._codec.sample_aspect_ratio
        self._stated_shape = stream.sample_aspect_ratio  # the container's word overrules
        self._rotation: float | None = None

    def of(self, source: av.VideoFrame) -> Display:
        if self._rotation is None:
            self._rotation = source.rotation
        shape = self._codec.sample_aspect_ratio
        if shape == self._first_shape or not self._first_shape:
            shape = self._stated_shape or shape
        return Display.of(source.width, source.height, float(shape or 1), self._rotation)


def _seconds_shown(source: av.VideoFrame, stream: av.VideoStream) -> float:
    if source.duration and stream.time_base:
        return float(source.duration * stream.time_base)
    return 1 / float(stream.guessed_rate or 25)


def _repeats(held: Frame, until: float) -> Iterator[Frame]:
    for count in range(1, int((until - held.time) / LONGEST_HOLD - 1)):
        yield replace(held, time=held.time + count * LONGEST_HOLD)


def _minutes(time: float) -> str:
    return f"{int(time // 60)}:{int(time % 60):02}"


def _ahead(items: Generator[Item, None, None]) -> Generator[Item, None, None]:
    """Run a generator on another thread, a short queue ahead. Its errors are raised here."""
    queue: Queue[Item | BaseException | None] = Queue(QUEUE_LENGTH)
    unwanted = threading.Event()

    def feed() -> None:
        try:
            with closing(items):
                for item in items:
                    queue.put(item)
                    if unwanted.is_set():
                        return
            queue.put(None)
        except BaseException as error:
            queue.put(error)

    thread = threading.Thread(target=feed, name="newsface-decode", daemon=True)
    thread.start()
    try:
        while (item := queue.get()) is not None:
            if isinstance(item, BaseException):
                raise item
            yield item
    finally:
        unwanted.set()
        while not queue.empty():
            queue.get()
        thread.join()
