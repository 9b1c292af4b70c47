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


@dataclass(frozen=True)
class Recording:
    path: Path
    duration: float  # as the container states it, or 0; decoding finds the true one
    origin: float  # the timestamp of the first frame
    has_picture: bool
    has_sound: bool
    spliceable: bool = False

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
            return cls(
                path,
                duration=(container.duration or 0) / av.time_base,
                origin=float((first.start_time or 0) * (first.time_base or 0)),
                has_picture=picture is not None,
                has_sound=bool(sounds),
                spliceable=kind in SPLICEABLE_FORMATS,
            )

    @contextmanager
    def open(self) -> Iterator[InputContainer]:
        with _open(self.path) as container:
            yield container

    def clock(self) -> Clock:
        """A new clock, for one pass over one stream."""
        return Clock(self.origin, trusted=not self.spliceable)
