"""Open a recording so that it can never make FFmpeg open anything else."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from io import BufferedReader
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from newsface.errors import NewsfaceError
from newsface.files import open_file
from newsface.media.clock import Clock, Timeline
from newsface.media.splices import SpliceFinder

LONGEST_SIDE = 8192
LONGEST_HOURS = 26
SPLICEABLE_FORMATS = {"mpegts", "mpeg"}  # broadcast streams, whose clocks jump
TEXT_FORMATS = {"tty", "bin", "xbin", "adf", "idf"}  # FFmpeg would draw a text file as a video
WHOLE_INDEX = 0.98  # the share of the frames that it must reach
MOST_FAILED_READS = 50  # in a row, after which a file has broken off

_CONTAINER_OPTIONS = {
    "protocol_whitelist": "none",
    "merge_pmt_versions": "1",  # a transport stream may renumber its streams at a splice
}
_DECODER_OPTIONS = {"max_pixels": str(LONGEST_SIDE**2)}  # a picture may grow after its header

# Only one format takes that option, and a file's format is not known until it is open.
warnings.filterwarnings("ignore", ".*merge_pmt_versions")


@contextmanager
def _open(path: Path) -> Iterator[InputContainer]:
    with open_file(path) as file:
        container = _container(path, file, {})
        if _is_indexed_avi(container):
            container.close()
            container = _container(path, file, {"fflags": "+sortdts"})
        with container:
            for stream in container.streams.video:
                if stream.codec_context:
                    stream.codec_context.options |= _DECODER_OPTIONS
            yield container


def _container(path: Path, file: BufferedReader, options: dict[str, str]) -> InputContainer:
    file.seek(0)
    try:
        options = _CONTAINER_OPTIONS | options
        return av.open(file, "r", container_options=options)
    except (av.FFmpegError, OSError) as error:
        file.seek(0)
        if file.read(8)[4:] == b"ftyp":
            raise NewsfaceError(
                f"{path} is an MP4 or MOV file whose index is missing or damaged, as when a copy "
                "is cut short. Nothing in it can be read without that. Copy it again."
            ) from error
        raise _not_a_recording(path) from error


def _is_indexed_avi(container: InputContainer) -> bool:
    """AVI times its frames by counting them, so it is read by its index, where that is whole:
    otherwise all that follows a damaged stretch would come early."""
    picture = picture_stream(container)
    if container.format.name != "avi" or not (picture and picture.frames and picture.index_entries):
        return False
    return picture.index_entries[-1].timestamp + 1 >= WHOLE_INDEX * picture.frames


def _not_a_recording(path: Path) -> NewsfaceError:
    return NewsfaceError(
        f"{path} holds no video or sound that can be read: it is damaged, a playlist, or another "
        "kind of file. Give a recording, or captions named .srt, .vtt, .scc or .ttml."
    )


def picture_stream(container: InputContainer) -> av.VideoStream | None:
    """The largest moving picture. Cover art is none."""
    streams = [
        stream
        for stream in container.streams.video
        if stream.codec_context is not None
        and stream.codec_context.width
        and not stream.disposition & Disposition.attached_pic
    ]
    return max(streams, key=lambda stream: stream.codec_context.width, default=None)


def sound_streams(container: InputContainer) -> list[av.AudioStream]:
    return [stream for stream in container.streams.audio if stream.codec_context]


def packets(container: InputContainer, streams: Sequence[Stream]) -> Iterator[av.Packet]:
    """Those that hold anything, reading on past what the container's reader stumbles over."""
    failures = 0
    while failures < MOST_FAILED_READS:
        try:
            for packet in container.demux(list(streams)):
                if packet.size:
                    failures = 0
                    yield packet
            return
        except av.FFmpegError:
            failures += 1
        except IndexError:  # PyAV, at the end of a file in which further streams appeared
            return


def _too_long(path: Path) -> NewsfaceError:
    return NewsfaceError(
        f"{path} lasts longer than the limit of {LONGEST_HOURS} hours. Cut it into parts."
    )


def _check_limits(path: Path, container: InputContainer, picture: av.VideoStream | None) -> None:
    size = (picture.codec_context.width, picture.codec_context.height) if picture else (0, 0)
    if max(size) > LONGEST_SIDE:
        raise NewsfaceError(
            f"{path} is {size[0]} by {size[1]} pixels, and the limit is {LONGEST_SIDE} a side. "
            "Scale it down."
        )
    hours = (container.duration or 0) / av.time_base / 3600
    # A spliced stream's stated length counts the jumps in its clock.
    if hours > LONGEST_HOURS and container.format.name not in SPLICEABLE_FORMATS:
        raise _too_long(path)


@dataclass(frozen=True)
class Recording:
    path: Path
    duration: float  # as the container states it, or 0; `surveyed` finds the true one
    origin: float  # the timestamp of the first frame
    has_picture: bool
    has_sound: bool
    spliceable: bool = False
    frame_rate: str | None = None
    timecode: str | None = None
    timeline: Timeline | None = field(default=None, compare=False)  # once it is surveyed

    @classmethod
    def probe(cls, path: str | Path) -> Recording:
        path = Path(path)
        with _open(path) as container:
            kind = container.format.name
            picture = picture_stream(container)
            sounds = sound_streams(container)
            first = picture or next(iter(sounds), None)
            if first is None or kind in TEXT_FORMATS:
                raise _not_a_recording(path)
            if kind.startswith("image2") or kind.endswith("_pipe"):
                raise NewsfaceError(f"{path} is a still picture. Give a video or sound recording.")
            _check_limits(path, container, picture)
            rate = picture and (picture.guessed_rate or picture.average_rate)
            tagged = (part.metadata.get("timecode") for part in (container, *container.streams))
            return cls(
                path,
                duration=(container.duration or 0) / av.time_base,
                origin=float((first.start_time or 0) * (first.time_base or 0)),
                has_picture=picture is not None,
                has_sound=bool(sounds),
                spliceable=kind in SPLICEABLE_FORMATS,
                frame_rate=str(rate) if rate else None,
                timecode=next(filter(None, tagged), None),
            )

    @contextmanager
    def open(self) -> Iterator[InputContainer]:
        with _open(self.path) as container:
            yield container

    def clock(self, origin: float | None = None, start: float = 0.0) -> Clock:
        """A new clock, for one pass over one stream. One that starts midway needs its `origin`."""
        origin = self.origin if origin is None else origin
        return Clock(origin, not self.spliceable, lambda: self.timeline or _timeline(self), start)

    def surveyed(self, see: Callable[[int, av.Packet], None] | None = None) -> Recording:
        """With its true length and its jumps, from a read through that decodes nothing.

        `see` is shown every packet, with its number.
        """
        with self.open() as container:
            picture = picture_stream(container)
            timed = [stream.index for stream in (picture, *sound_streams(container)) if stream]
            ticks = {index: float(container.streams[index].time_base or 0) for index in timed}
            finder = SpliceFinder(timed[0], self.origin, not self.spliceable)
            for number, packet in enumerate(packets(container, list(container.streams))):
                if see:
                    see(number, packet)
                decoded = packet.pts if packet.dts is None else packet.dts
                if decoded is not None and (tick := ticks.get(packet.stream_index)):
                    shown = decoded if packet.pts is None else packet.pts
                    lasts = (packet.duration or 0) * tick
                    finder.see(number, packet.stream_index, decoded * tick, shown * tick, lasts)
                    if finder.seen > LONGEST_HOURS * 3600:
                        raise _too_long(self.path)
        timeline = finder.finish()
        if timeline.duration > LONGEST_HOURS * 3600:
            raise _too_long(self.path)
        return replace(self, duration=timeline.duration or self.duration, timeline=timeline)


@lru_cache(maxsize=32)
def _timeline(recording: Recording) -> Timeline:
    return recording.surveyed().timeline or Timeline()
