"""Open a recording so that it can never make FFmpeg open anything else."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from newsface.errors import NewsfaceError
from newsface.files import open_file
from newsface.media.clock import Clock

LONGEST_SIDE = 8192
LONGEST_HOURS = 26
SPLICEABLE_FORMATS = {"mpegts", "mpeg"}  # broadcast streams, whose clocks jump
TEXT_FORMATS = {"tty", "bin", "xbin", "adf", "idf"}  # FFmpeg would draw a text file as a video


@contextmanager
def _open(path: Path) -> Iterator[InputContainer]:
    with open_file(path) as file:
        try:
            container = av.open(
                file,
                "r",
                container_options={"protocol_whitelist": "none"},
                metadata_errors="replace",
            )
        except (av.FFmpegError, OSError) as error:
            raise _not_a_recording(path) from error
        with container:
            yield container


def _not_a_recording(path: Path) -> NewsfaceError:
    return NewsfaceError(
        f"{path} holds no video or sound that can be read: it is damaged, a playlist, or another "
        "kind of file. Give a recording, or captions named .srt or .vtt."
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


def _check_limits(path: Path, container: InputContainer, picture: av.VideoStream | None) -> None:
    if picture and max(size := (picture.width, picture.height)) > LONGEST_SIDE:
        raise NewsfaceError(
            f"{path} is {size[0]} by {size[1]} pixels, and the limit is {LONGEST_SIDE} a side. "
            "Scale it down."
        )
    hours = (container.duration or 0) / av.time_base / 3600
    # A spliced stream's stated length counts the jumps in its clock.
    if hours > LONGEST_HOURS and container.format.name not in SPLICEABLE_FORMATS:
        raise NewsfaceError(
            f"{path} lasts {hours:.0f} hours, and the limit is {LONGEST_HOURS}. Cut it into parts."
        )


@dataclass(frozen=True)
class Recording:
    path: Path
    duration: float  # as the container states it, or 0; decoding finds the true one
    origin: float  # the timestamp of the first frame
    has_picture: bool
    has_sound: bool
    spliceable: bool = False
    frame_rate: str | None = None
    timecode: str | None = None

    @classmethod
    def probe(cls, path: str | Path) -> Recording:
        path = Path(path)
        with _open(path) as container:
            kind = container.format.name
            picture = picture_stream(container)
            sounds = [stream for stream in container.streams.audio if stream.codec_context]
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

    def clock(self) -> Clock:
        """A new clock, for one pass over one stream."""
        return Clock(self.origin, trusted=not self.spliceable)
