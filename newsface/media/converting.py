"""Any recording as short pieces of MP4 that every browser plays, each made without the others."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import closing
from fractions import Fraction
from io import BytesIO
from itertools import islice
from typing import Any

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType

from newsface.media.frame import TALLEST
from newsface.media.opening import Recording, picture_stream
from newsface.media.playback import SOUND_RATE, SoundTrack, evenly, pictures, restamped
from newsface.media.seeking import decode_from, past_run_up

PIECE_SECONDS = Fraction(16, 5)  # whole numbers of AAC packets, and of frames at 25 or 30 a second
OVERLAP = 3 * 1024  # samples encoded either side of a piece and dropped, so that joins are smooth
LARGEST_OFFSET = 0.1  # seconds by which a browser's clock may differ from ours
PICTURE_CODEC, SOUND_CODEC = "avc1.42C01F", "mp4a.40.2"
X264 = {"preset": "ultrafast", "tune": "zerolatency", "crf": "25", "profile": "baseline"}
FRAGMENTED = {"movflags": "empty_moov+default_base_moof+frag_keyframe+skip_trailer"}
NATIVE = {  # by container: its media type, and the codecs that browsers play in it
    "mov": ("video/mp4", {"h264", "aac", "mp3"}),
    "matroska": ("video/webm", {"vp8", "vp9", "opus", "vorbis"}),
    "wav": ("audio/wav", {"pcm_s16le"}),
}


def native_type(recording: Recording) -> str | None:
    """The media type under which browsers play this file as it is, and keep our time."""
    with recording.open() as container:
        media_type, codecs = NATIVE.get(container.format.name.split(",")[0], (None, set()))
        streams: list[Any] = [picture_stream(container), *container.streams.audio]
        decoders = [stream.codec_context for stream in streams if stream]
        plays = all(decoder and decoder.codec.canonical_name in codecs for decoder in decoders)
        plain = not streams[0] or streams[0].codec_context.pix_fmt in ("yuv420p", "yuvj420p")
        plain &= len(container.streams.audio) < 2  # a browser would play the first alone
    return media_type if plays and plain and abs(recording.origin) < LARGEST_OFFSET else None


def piece_type(recording: Recording) -> str:
    codecs = [PICTURE_CODEC] * recording.has_picture + [SOUND_CODEC] * recording.has_sound
    return f'{"video" if recording.has_picture else "audio"}/mp4; codecs="{", ".join(codecs)}"'


def convert(recording: Recording, tracks: Sequence[int], piece: int) -> bytes:
    """With the sum of these sound tracks, and timestamps from zero. Gaps are filled.

    `encode` would not do: its sound starts and ends in silence, which is heard at every join.
    """
    with av.open(file := BytesIO(), "w", "mp4", options=FRAGMENTED) as output:
        packets = _picture(output, recording, piece) if recording.has_picture else []
        packets += _sound(output, recording, tracks, piece) if tracks else []
        output.mux(packets)
    return file.getvalue()


def frames_from(
    recording: Recording, first: int, rate: Fraction, tallest: int
) -> Generator[av.VideoFrame, None, None]:
    """What a viewer sees at each tick of `rate`, from number `first`, without end."""
    with recording.open() as container:
        stream = picture_stream(container)
        assert stream is not None
        index, is_avi = stream.index, container.format.name == "avi"
    start = float(first / rate)
    with closing(decode_from(recording, index, start)) as decoded:
        seen = past_run_up(start, restamped(decoded, recording.origin) if is_avi else decoded)
        for shown, _ in evenly(pictures(seen, tallest), first, rate):
            yield shown.frame


def _picture(output: OutputContainer, recording: Recording, piece: int) -> list[av.Packet]:
    rate = Fraction(25 if round(Fraction(recording.frame_rate or 25)) % 25 == 0 else 30)
    count, packets = int(PIECE_SECONDS * rate), []
    stream = output.add_stream("libx264", rate, X264, pix_fmt="yuv420p")
    with closing(frames_from(recording, piece * count, rate, TALLEST)) as frames:
        for number, frame in enumerate(islice(frames, count)):
            if number == 0:
                for shared in ("width", "height", "colorspace", "color_range"):
                    setattr(stream.codec_context, shared, getattr(frame, shared))
            frame.pts, frame.time_base, frame.pict_type = number, 1 / rate, PictureType.NONE
            packets += stream.encode(frame)
    return packets + stream.encode(None)


def _sound(
    output: OutputContainer, recording: Recording, tracks: Sequence[int], piece: int
) -> list[av.Packet]:
    start, length = piece * PIECE_SECONDS - OVERLAP / SOUND_RATE, int(PIECE_SECONDS * SOUND_RATE)
    samples = np.zeros((2, length + 2 * OVERLAP), np.float32)
    for track in tracks:
        with closing(decode_from(recording, track, start)) as decoded:
            samples += SoundTrack(decoded, start).read(samples.shape[1])
    frame = av.AudioFrame.from_ndarray(samples.clip(-1, 1), "fltp", "stereo")
    frame.sample_rate, frame.time_base, frame.pts = SOUND_RATE, Fraction(1, SOUND_RATE), -OVERLAP
    stream = output.add_stream("aac", SOUND_RATE, {"aac_coder": "fast"}, layout="stereo")
    packets = stream.encode(frame) + stream.encode(None)
    return [packet for packet in packets if packet.pts is not None and 0 <= packet.pts < length]
