"""Make small videos for tests, out of the sample newscast's drawn people."""

from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np

from newsface.media.opening import Recording
from newsface.pipeline import PictureSettings
from newsface.shipped import shipped
from newsface.vision.watch import watch
from newsface.weights import Weights

FPS = 25
SIZE = (480, 270)
STARTS = {"anchor": 6, "mayor": 13, "bridge": 20.6, "commuter": 26, "island": 39.4, "warden": 49}
MAYOR_FACE = (0.6, 0.41)  # its centre


@cache
def scene(name):
    """Two seconds of one shot."""
    with av.open(shipped("sample_data", "newscast.mp4")) as sample:
        sample.seek(int(STARTS[name] * av.time_base))
        frames = (frame for frame in sample.decode(video=0) if frame.time >= STARTS[name])
        pictures = (next(frames).to_ndarray(format="bgr24") for _ in range(2 * FPS))
        return [cv2.resize(picture, SIZE, interpolation=cv2.INTER_AREA) for picture in pictures]


def film(path, pictures, codec="libx264", pix_fmt="yuv420p", times=None, prepare=None, **options):
    if codec == "libx264":
        options = {"preset": "veryfast", "crf": "20"} | options
    with av.open(path, "w") as out:
        stream = out.add_stream(codec, FPS, options)
        stream.codec_context.height, stream.codec_context.width = pictures[0].shape[:2]
        stream.codec_context.pix_fmt = pix_fmt
        if prepare:
            prepare(stream)
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "bgr24")
            frame.pts = round(times[number] * FPS) if times else number
            frame.time_base = Fraction(1, FPS)
            out.mux(stream.encode(frame))
        out.mux(stream.encode())
    return path


def dissolve(before, after):
    shares = np.linspace(0, 1, len(before))
    return [
        cv2.addWeighted(a, 1 - share, b, share, 0)
        for a, b, share in zip(before, after, shares, strict=True)
    ]


def watched(path, weights=None, **settings):
    chosen = PictureSettings(**{"text_per_second": 0, "identity": False} | settings)
    return watch(Recording.probe(path), chosen, weights or Weights())[0]
