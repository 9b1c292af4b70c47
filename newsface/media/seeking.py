"""Decoded frames from any moment of a recording, timed as a pass from its start would time them."""

from __future__ import annotations

import threading
from bisect import bisect_right
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import dropwhile
from typing import Any

import av
from av.container import InputContainer

from newsface.media.clock import LONGEST_PAUSE, Clock
from newsface.media.opening import Recording, picture_stream

RUN_UP = 1.0  # seconds; sound is stored apart from its picture, and decoders need to settle
BACK_OFF = 8  # how much longer each run-up is, after a seek that landed late
KEY_SPACING = 1.0


@dataclass(frozen=True)
class _Key:
    """A keyframe of a spliced stream, and what its timestamps count from."""

    time: float
    position: int
    origin: float


class Seeker:
    """The timestamps of a spliced stream say nothing of place, so its packets are read through
    once, only as far as is asked for, and its keyframes are remembered."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._keys: list[_Key] = []
        self._read_through = False
        self._lock = threading.Lock()

    @property
    def reachable(self) -> float | None:
        """The latest time that can be reached at once, or None where any can."""
        if self._read_through or not self.recording.spliceable:
            return None
        return self._keys[-1].time if self._keys else 0.0

    def frames(self, track: int, start: float) -> Generator[tuple[float, Any, Any], None, None]:
        """One stream's times, frames and the stream itself, from a little before `start` on."""
        run_up = RUN_UP
        while True:
            target = start - run_up
            with self.recording.open() as container, suppress(av.FFmpegError):
                frames = self._from(container, container.streams[track], target)
                first = next(frames, None)
                if first and (target <= 0 or (first[1].time is not None and first[0] <= start)):
                    yield first
                    yield from frames
                    return
            if target <= 0:
                return
            run_up *= BACK_OFF

    def _from(
        self, container: InputContainer, stream: Any, target: float
    ) -> Iterator[tuple[float, Any, Any]]:
        clock, frames = self.recording.clock(), _decoded(container, stream)
        if target > 0 and not self.recording.spliceable:
            container.seek(int((self.recording.origin + target) / stream.time_base), stream=stream)
        elif target > 0 and (key := self._key_before(target)):
            container.seek(key.position, unsupported_byte_offset=True)
            clock, due = Clock(key.origin), key.origin + key.time
            # What is stored just after a splice may still belong to the part before it.
            frames = dropwhile(lambda f: f.time is None or abs(f.time - due) > LONGEST_PAUSE, frames)
        return ((clock.seconds(frame.time), frame, stream) for frame in frames)

    def _key_before(self, time: float) -> _Key | None:
        with self._lock:
            if (reachable := self.reachable) is not None and reachable <= time:
                self._read_on(time)
            found = bisect_right(self._keys, time, key=lambda key: key.time)
            return self._keys[found - 1] if found else None

    def _read_on(self, until: float) -> None:
        with self.recording.open() as container, suppress(av.FFmpegError):
            clock = self.recording.clock()
            if self._keys:
                container.seek(self._keys[-1].position, unsupported_byte_offset=True)
                clock = Clock(self._keys[-1].origin)
            for packet in container.demux(picture_stream(container) or container.streams.audio[0]):
                if packet.dts is None or packet.pts is None or not packet.time_base:
                    continue
                stamp = float(packet.dts * packet.time_base)  # unlike pts, it rises steadily
                origin = stamp - clock.seconds(stamp)
                time = float(packet.pts * packet.time_base) - origin
                due = not self._keys or time >= self._keys[-1].time + KEY_SPACING
                if due and packet.is_keyframe and packet.pos is not None:
                    self._keys.append(_Key(time, packet.pos, origin))
                    if time > until:
                        return
        self._read_through = True


def _decoded(container: InputContainer, stream: Any) -> Iterator[Any]:
    for packet in container.demux(stream):
        with suppress(av.FFmpegError):  # a damaged packet leaves a gap
            for frame in packet.decode():
                if stream.type == "video":
                    frame.time_base = stream.time_base
                yield frame
