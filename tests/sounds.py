"""Write small sound files."""

import av
import numpy as np

from newsface.media.opening import Recording


def tone(hertz, seconds, rate=16_000):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype("f4")


def write_sound(path, tracks, rate=16_000, layout="mono", codec="pcm_s16le", skip=()):
    """Each track is (channels, samples) or (samples,). `skip` leaves out tenths of a second."""
    with av.open(str(path), "w") as out:
        streams = [out.add_stream(codec, rate, layout=layout) for _ in tracks]
        step = rate // 10
        for first in range(0, np.shape(tracks[0])[-1], step):
            if first // step in skip:
                continue
            for stream, track in zip(streams, tracks, strict=True):
                packed = np.atleast_2d(track)[:, first : first + step].T.reshape(1, -1)
                frame = av.AudioFrame.from_ndarray(packed.astype("f4"), "flt", layout)
                frame.sample_rate, frame.pts = rate, first
                out.mux(stream.encode(frame))
        for stream in streams:
            out.mux(stream.encode())
    return Recording.probe(path)
