"""Whether a picture can be decoded without any of its B-frames.

H.264 may keep B-frames for reference, so the decoder will not pass over them as spare. Some
encoders build only other B-frames on them. No header says which kind made a stream, so it is tried.
"""

from __future__ import annotations

import zlib
from itertools import chain, islice

import av
import numpy as np
from av.container import InputContainer

from newsface.media.opening import Recording, packets, picture_stream

PLACES = 4
PACKETS = 30  # at each place; where later frames need the B-frames, it shows within a few
LEAST_SECONDS = 30  # in less, trying costs more than it saves


def needs_b_frames(recording: Recording, rate: float) -> bool:
    """False only if the other frames move, come `rate` a second, and are the same without them."""
    if recording.spliceable or recording.duration < LEAST_SECONDS:  # a splice may change encoder
        return True
    with recording.open() as container:
        stream = picture_stream(container)
        if stream is None or stream.codec_context.name != "h264" or not stream.guessed_rate:
            return True
        different = 0
        try:
            for start in np.linspace(0, recording.duration, PLACES + 2)[1:-1] + recording.origin:
                fewer = _checksums(container, stream, start, "BIDIR")
                if not fewer.items() <= _checksums(container, stream, start, "NONREF").items():
                    return True
                different += len(set(fewer.values()))
        except av.FFmpegError:
            return True
        return different / (PLACES * PACKETS) * float(stream.guessed_rate) < rate


def _checksums(
    container: InputContainer, stream: av.VideoStream, start: float, skip: str
) -> dict[int | None, int]:
    container.seek(int(start / (stream.time_base or 1)), stream=stream)
    codec = stream.codec_context
    codec.skip_frame = skip  # type: ignore[assignment]
    some = chain(islice(packets(container, [stream]), PACKETS), [None])
    frames = (frame for packet in some for frame in stream.decode(packet))
    return {frame.pts: zlib.crc32(frame.to_ndarray(format="gray").tobytes()) for frame in frames}
