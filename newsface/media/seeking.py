"""Decoded frames from any moment of a recording, timed as a pass from its start would time them."""

from __future__ import annotations

import threading
from bisect import bisect_right
from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, dropwhile
from operator import itemgetter
from typing import Any, NamedTuple

import av
from av.container import InputContainer

from newsface.media.clock import LONGEST_PAUSE
from newsface.media.frame import TALLEST, Display
from newsface.media.opening import Recording, packets, picture_stream
from newsface.media.picture import Displays

RUN_UP = 1.0  # seconds; sound is stored apart from its picture, and decoders need to settle
BACK_OFF = 4  # how much longer each run-up is, after a seek that landed late
KEY_SPACING = 1.0
LONGEST_REORDER = 1.0  # seconds; a packet further than this from the last is across a splice


class Decoded(NamedTuple):
    time: float
    frame: Any  # of picture or of sound
    display: Display | None


class _Key(NamedTuple):
    """A keyframe of a spliced stream, and what its timestamps count from."""

    time: float
    position: int
    origin: float


def decode_from(recording: Recording, index: int, start: float) -> Generator[Decoded, None, None]:
    """One stream, from a little before `start` on. A damaged packet leaves a gap."""
    run_up = RUN_UP
    while True:
        target = start - run_up
        with recording.open() as container, suppress(av.FFmpegError):
            frames = _from(recording, container, container.streams[index], target)
            first = next(frames, None)
            if first and (target <= 0 or (first.frame.time is not None and first.time <= start)):
                with suppress(av.FFmpegError):
                    yield first
                    yield from frames
                return
        if target <= 0:
            return
        run_up *= BACK_OFF


def past_run_up(start: float, decoded: Iterator[Decoded]) -> Iterator[Decoded]:
    """From the frame on screen at `start`. Those before may be an advert of another shape."""
    shown: list[Decoded] = []
    for each in decoded:
        if each.time > start:
            return chain(shown, [each], decoded)
        shown = [each]
    return iter(shown)


def reachable(recording: Recording) -> float | None:
    """The latest time that can be reached at once, or None where any can."""
    return _index_of(recording).reach if recording.spliceable else None


def _from(
    recording: Recording, container: InputContainer, stream: Any, target: float
) -> Iterator[Decoded]:
    clock, frames = recording.clock(), _decoded(container, stream)
    displays = Displays(stream) if stream.type == "video" else None
    if displays and stream.codec_context.height > TALLEST:
        stream.codec_context.thread_type = "AUTO"
    if target > 0 and not recording.spliceable:
        container.seek(int((recording.origin + target) / stream.time_base), stream=stream)
    elif target > 0 and (key := _index_of(recording).key_before(target)):
        container.seek(key.position, unsupported_byte_offset=True)
        clock, due = recording.clock(key.origin, key.time), key.origin + key.time
        # What is stored just after a splice may still belong to the part before it.
        frames = dropwhile(lambda f: f.time is None or abs(f.time - due) > LONGEST_PAUSE, frames)
    for frame in frames:
        yield Decoded(clock.seconds(frame.time), frame, displays.of(frame) if displays else None)


def _decoded(container: InputContainer, stream: Any) -> Iterator[Any]:
    for packet in chain(packets(container, [stream]), [None]):
        with suppress(av.FFmpegError):
            for frame in stream.decode(packet):
                if stream.type == "video":
                    frame.time_base = stream.time_base
                yield frame


class _Index:
    """The timestamps of a spliced stream say nothing of place, so its packets are read through
    once, only as far as is asked for, and its keyframes are remembered."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._keys: list[_Key] = []
        self._lock = threading.Lock()
        self.reach: float | None = 0.0  # None once it is read through

    def key_before(self, time: float) -> _Key | None:
        with self._lock:
            if self.reach is not None and self.reach <= time:
                self._read_on(time)
            found = bisect_right(self._keys, time, key=lambda key: key.time)
            return self._keys[found - 1] if found else None

    def _read_on(self, until: float) -> None:
        with self._recording.open() as container, suppress(av.FFmpegError):
            clock = self._recording.clock()
            if self._keys:
                container.seek(self._keys[-1].position, unsupported_byte_offset=True)
                clock = self._recording.clock(self._keys[-1].origin, self._keys[-1].time)
            stream: Any = picture_stream(container) or container.streams.audio[0]
            for stamp, position in _in_order_shown(packets(container, [stream])):
                time = clock.seconds(stamp)
                due = not self._keys or time >= self._keys[-1].time + KEY_SPACING
                if due and position is not None:
                    self._keys.append(_Key(time, position, stamp - time))
                    self.reach = time
                    if time > until:
                        return
        self.reach = None


def _in_order_shown(stored: Iterator[Any]) -> Iterator[tuple[float, int | None]]:
    """Each packet's timestamp and, for a keyframe, its place in the file."""
    run: list[tuple[float, int | None]] = []
    for packet in stored:
        if packet.pts is None:
            continue
        stamp = float(packet.pts * packet.time_base)
        if packet.is_keyframe or (run and abs(stamp - run[-1][0]) > LONGEST_REORDER):
            yield from sorted(run, key=itemgetter(0))
            run = []
        run.append((stamp, packet.pos if packet.is_keyframe else None))
    yield from sorted(run, key=itemgetter(0))


_index_of = lru_cache(maxsize=32)(_Index)
