"""A recording, or part of one, as an MP4 that any browser or editing program plays."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeAlias

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import VideoReformatter

from newsface.errors import NewsfaceError
from newsface.media.frame import Pixels
from newsface.media.opening import Recording, picture_stream
from newsface.media.playback import SOUND_RATE, Shown, SoundTrack, evenly, pictures, restamped
from newsface.media.seeking import Decoded, decode_from, past_run_up
from newsface.media.sound import sound_tracks
from newsface.media.timecode import USUAL_RATE
from newsface.records import Progress, Span
from newsface.replacing import replacing

Draw: TypeAlias = Callable[[float, Pixels], None]  # paints on the BGR picture shown at a time

FASTEST_RATE = 60
KEY_FRAME_SECONDS = 2
SOUND_BIT_RATE = 160_000
WHOLE = Span(0.0, math.inf)


class Quality(NamedTuple):
    crf: int = 18  # x264's scale: 18 looks like the source, and 6 more halves the size
    preset: str = "veryfast"
    tallest: int | None = None  # a taller picture is scaled down


FOR_EDITING = Quality()


def encode(
    recording: Recording,
    target: Path,
    span: Span = WHOLE,
    *,
    quality: Quality = FOR_EDITING,
    tracks: Sequence[int] | None = None,
    draw: Draw | None = None,
    tags: Mapping[str, str] | None = None,
    progress: Progress = lambda share: None,
) -> None:
    """H.264 and AAC at a constant frame rate, from the frame nearest to the start of `span`.

    The sound is the sum of `tracks`, by default the main one. Time zero in a whole copy is time
    zero in the archive. `target` appears only when complete; `progress` may raise to give up.
    """
    rate = _frame_rate(recording)
    first = max(0, round(span.start * rate))
    start = float(first / rate)
    length = math.inf if span.end == math.inf else max(1, round(span.end * rate) - first)
    expected = max(1, min(length, (recording.duration - start) * rate))
    with recording.open() as container:
        stream = picture_stream(container)
        picture = None if stream is None else stream.index
        is_avi = container.format.name == "avi"

    with replacing(target) as draft, ExitStack() as stack:

        def decoded(index: int) -> Iterator[Decoded]:
            return stack.enter_context(closing(decode_from(recording, index, start)))

        chosen = sound_tracks(recording)[:1] if tracks is None else tracks
        sounds = [SoundTrack(decoded(index), start) for index in chosen]
        seen = iter(()) if picture is None else decoded(picture)
        seen = past_run_up(start - 1 / rate, restamped(seen, recording.origin) if is_avi else seen)
        frames = evenly(pictures(seen, quality.tallest), first, rate)
        try:
            with av.open(str(draft), "w", "mp4", {"movflags": "+faststart"}) as output:
                output.metadata.update(tags or {})
                writer = _Writer(output, rate, quality, bool(sounds))
                for number in count():
                    shown, ended = next(frames, (None, True))
                    if number >= length or not writer.add(shown, ended, sounds, draw):
                        break
                    progress(min(1.0, number / expected))
                if not writer.finish():
                    raise NewsfaceError(
                        f"Nothing in {recording.path} can be decoded at {start:.1f} s. "
                        "Check that the file is whole."
                    )
        except av.FFmpegError as error:
            if isinstance(error, OSError):
                raise
            raise NewsfaceError(
                f"Cannot convert {recording.path}: {error.strerror}. Check that it plays."
            ) from error


def _frame_rate(recording: Recording) -> Fraction:
    """A variable rate may be stated as the rate of its timestamps, a thousand or more."""
    rate = Fraction(recording.frame_rate or USUAL_RATE).limit_denominator(1001)
    return rate / math.ceil(rate / FASTEST_RATE) if rate >= 1 else USUAL_RATE


class _Writer:
    """Takes a frame's worth of picture and sound at a time."""

    def __init__(
        self, output: OutputContainer, rate: Fraction, quality: Quality, has_sound: bool
    ) -> None:
        self._output, self._rate, self._quality = output, rate, quality
        self._has_sound = has_sound
        self._video: av.VideoStream | None = None
        self._audio: av.AudioStream | None = None
        self._to_colour, self._from_colour = VideoReformatter(), VideoReformatter()
        self._frames = 0

    def add(
        self, shown: Shown | None, ended: bool, sounds: list[SoundTrack], draw: Draw | None
    ) -> bool:
        """False once neither picture nor sound is left."""
        first, last = (round((self._frames + n) * SOUND_RATE / self._rate) for n in (0, 1))
        blocks = [sound.read(last - first) for sound in sounds]
        if ended and all(sound.ended for sound in sounds):
            return False
        if not self._frames:
            self._add_streams(shown)
        if self._video and shown:
            frame = self._drawn(shown, draw) if draw else shown.frame
            frame.pts, frame.time_base = self._frames, 1 / self._rate
            frame.pict_type = PictureType.NONE
            self._output.mux(self._video.encode(frame))
        if self._audio:
            mix = np.clip(np.sum(blocks, axis=0), -1, 1)
            sound = av.AudioFrame.from_ndarray(mix, "fltp", "stereo")
            sound.sample_rate, sound.pts = SOUND_RATE, first
            self._output.mux(self._audio.encode(sound))
        self._frames += 1
        return True

    def finish(self) -> bool:
        """Whether anything was written."""
        for stream in (self._video, self._audio):
            if stream:
                self._output.mux(stream.encode())
        return self._frames > 0

    def _add_streams(self, shown: Shown | None) -> None:
        if shown:
            options = {"crf": str(self._quality.crf), "preset": self._quality.preset}
            self._video = self._output.add_stream("libx264", self._rate, options)
            codec, frame = self._video.codec_context, shown.frame
            codec.width, codec.height, codec.pix_fmt = frame.width, frame.height, "yuv420p"
            codec.colorspace, codec.color_range = frame.colorspace, frame.color_range
            codec.color_primaries, codec.color_trc = frame.color_primaries, frame.color_trc
            codec.gop_size, codec.thread_type = round(KEY_FRAME_SECONDS * self._rate), "FRAME"
        if self._has_sound:
            options = {"aac_coder": "fast"}
            self._audio = self._output.add_stream("aac", SOUND_RATE, options, layout="stereo")
            self._audio.codec_context.bit_rate = SOUND_BIT_RATE

    def _drawn(self, shown: Shown, draw: Draw) -> av.VideoFrame:
        coloured = self._to_colour.reformat(shown.frame, format="bgr24")
        draw(shown.time, np.asarray(coloured.to_ndarray(), np.uint8)[shown.area])  # in place
        return self._from_colour.reformat(
            coloured,
            format="yuv420p",
            dst_colorspace=shown.frame.colorspace,
            dst_color_range=shown.frame.color_range,
        )
