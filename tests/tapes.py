"""Recordings in which every frame shows its own number, and a beep marks each second."""

from fractions import Fraction

import av
import numpy as np

BITS = 8
RATE = 48_000
RED = (40, 40, 200)


def numbered(number, width, height):
    """The number in stripes across the top half, and red at the bottom left."""
    picture = np.full((height, width, 3), 128, np.uint8)
    bits = (number >> np.arange(BITS)) & 1
    picture[: height // 2] = (bits[np.arange(width) * BITS // width] * 255)[None, :, None]
    picture[height // 2 :, : width // 2] = RED
    return picture


def number_of(picture):
    height, width = picture.shape[:2]
    columns = ((np.arange(BITS) + 0.5) * width / BITS).astype(int)
    return int((picture[height // 4, columns, 1] > 128) @ (1 << np.arange(BITS)))


def tape(
    path,
    seconds=8,
    video="libx264",
    audio="aac",
    rate=25,
    size=(160, 96),
    pix_fmt="yuv420p",
    clock=0,
    first=0,
    paint=numbered,
    prepare=None,
    tags=None,
    layout="stereo",
    sound_rate=RATE,
    **options,
):
    """`clock` is the first timestamp in seconds, and `first` the first frame's number."""
    with av.open(str(path), "w") as out:
        out.metadata.update(tags or {})
        picture = video and out.add_stream(video, rate, {"g": "12", "bf": "2"} | options)
        sound = audio and out.add_stream(audio, sound_rate, layout=layout)
        if picture:
            coder = picture.codec_context
            coder.width, coder.height, coder.pix_fmt = *size, pix_fmt
            if prepare:
                prepare(picture)
        times = np.arange(seconds * sound_rate) / sound_rate
        beeps = (0.5 * np.sin(2000 * np.pi * times) * (times % 1 < 0.1)).astype(np.float32)
        for number in range(round(seconds * rate)):
            if picture:
                frame = av.VideoFrame.from_ndarray(paint(first + number, *size), "bgr24")
                frame.pts, frame.time_base = round(clock * rate) + number, 1 / Fraction(rate)
                out.mux(picture.encode(frame))
            begin, end = (round(n * sound_rate / rate) for n in (number, number + 1))
            if sound and begin < len(beeps):
                block = av.AudioFrame.from_ndarray(beeps[None, begin:end], "flt", "mono")
                block.sample_rate, block.pts = sound_rate, clock * sound_rate + begin
                out.mux(sound.encode(block))
        for stream in filter(None, (picture, sound)):
            out.mux(stream.encode())
    return path


def frames_of(path):
    with av.open(str(path)) as container:
        return [frame.to_ndarray(format="bgr24") for frame in container.decode(video=0)]


def sound_of(path):
    with av.open(str(path)) as container:
        return np.hstack([frame.to_ndarray()[0] for frame in container.decode(audio=0)])


def beeps_of(path):
    loud = np.flatnonzero(np.abs(sound_of(path)) > 0.15) / RATE
    return loud[np.diff(loud, prepend=-1) > 0.3].tolist()
