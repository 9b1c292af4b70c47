"""Sound as mono blocks on the picture's clock, in bounded memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, zip_longest

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from newsface.media.clock import Clock
from newsface.media.opening import Recording, packets, sound_streams
from newsface.records import Floats, Span

RATE = 16_000
SLIP = 0.04  # seconds that samples may stray from their timestamps before they are put back
HOLE = 0.2  # seconds; a shorter gap in the sound is an edit or a splice
CANCELLED = 0.1  # a mix with less than this share of its channels' power is out of phase
_COMMENTARY = Disposition.visual_impaired | Disposition.comment | Disposition.descriptions


@dataclass
class Damage:
    """What could not be decoded. Silence takes its place."""

    packets: int = 0
    stretches: list[Span] = field(default_factory=list)


def sound_tracks(recording: Recording) -> list[int]:
    """The tracks that may hold the programme's own sound, the default one first."""
    with recording.open() as container:
        streams = sound_streams(container)
        own = [stream for stream in streams if not stream.disposition & _COMMENTARY] or streams
        own.sort(key=lambda stream: not stream.disposition & Disposition.default)
        return [stream.index for stream in own]


def read_sound(
    recording: Recording, tracks: Sequence[int], block: int, damage: Damage
) -> Iterator[Floats]:
    """The sum of these tracks from time zero, `block` samples at a time; the last is shorter."""
    sources = [_blocks(_track(recording, track, damage), block) for track in tracks]
    for parts in zip_longest(*sources, fillvalue=np.zeros(0, np.float32)):
        mix = np.zeros(max(map(len, parts)), np.float32)
        for part in parts:
            mix[: len(part)] += part
        yield mix


def excerpts(recording: Recording, track: int, starts: Iterable[float], size: int) -> Floats:
    """`size` samples from about each of these times, one row each."""
    rows = []
    with recording.open() as container:
        for start in starts:
            with suppress(av.FFmpegError):  # where seeking fails, reading on serves as well
                container.seek(round((recording.origin + start) * av.time_base))
            runs = _runs(_frames(container, track), None, Damage())
            row = next(_blocks(runs, size), np.zeros(0, np.float32))
            rows.append(np.pad(row, (0, size - len(row))))
    return np.array(rows)


def _track(recording: Recording, track: int, damage: Damage) -> Iterator[tuple[int, Floats]]:
    with recording.open() as container:
        yield from _runs(_frames(container, track), recording.clock(), damage)


def _frames(container: InputContainer, track: int) -> Iterator[av.AudioFrame | None]:
    """None stands for a packet that could not be decoded."""
    stream = container.streams[track]
    assert isinstance(stream, av.AudioStream)
    for packet in chain(packets(container, [stream]), [None]):
        try:
            for frame in stream.decode(packet):
                frame.time_base = stream.time_base
                yield frame
        except av.FFmpegError:
            yield None


def _runs(
    frames: Iterable[av.AudioFrame | None], clock: Clock | None, damage: Damage
) -> Iterator[tuple[int, Floats]]:
    """Mono samples, each run with its position. Without a clock the runs follow on from zero."""
    resampler: av.AudioResampler | None = None
    form, due, position = None, 0.0, 0

    def resampled(frame: av.AudioFrame | None) -> Iterator[tuple[int, Floats]]:
        nonlocal position
        for part in resampler.resample(frame) if resampler else ():
            yield position, _mono(np.asarray(part.to_ndarray(), "f4").reshape(part.samples, -1))
            position += part.samples

    for frame in frames:
        if frame is None:
            damage.packets += 1
            damage.stretches.append(Span(due, due))
            continue
        time = due if clock is None or frame.time is None else clock.seconds(frame.time)
        if form and time - due > HOLE and clock and not clock.at_splice:
            damage.stretches.append(Span(due, time))
        # Broadcasts switch between stereo and surround, which one resampler cannot follow.
        arrived = (frame.format.name, frame.layout.name, frame.sample_rate)
        if arrived != form or abs(time - due) > SLIP:
            yield from resampled(None)
            resampler = av.AudioResampler("flt", rate=RATE, frame_size=RATE)
            form, due, position = arrived, time, round(time * RATE)
        due += frame.samples / frame.sample_rate
        frame.pts = None
        yield from resampled(frame)
    yield from resampled(None)


def _mono(channels: Floats) -> Floats:
    channels = np.clip(np.nan_to_num(channels), -4, 4)
    mix = channels @ np.full(channels.shape[1], 1 / channels.shape[1], np.float32)
    power = np.einsum("ij,ij->j", channels, channels)
    return channels[:, power.argmax()] if mix @ mix < CANCELLED * power.mean() else mix


def _blocks(runs: Iterable[tuple[int, Floats]], size: int) -> Iterator[Floats]:
    """Lay runs out in time. Gaps are silent, and what falls before the open block is dropped."""
    block, first, filled = np.zeros(size, np.float32), 0, 0
    for position, samples in runs:
        while True:
            begin, end = max(position, first), min(position + len(samples), first + size)
            if end > begin:
                block[begin - first : end - first] = samples[begin - position : end - position]
                filled = max(filled, end - first)
            if position + len(samples) <= first + size:
                break
            yield block
            block, first, filled = np.zeros(size, np.float32), first + size, 0
    if filled:
        yield block[:filled]
