"""Pictures out of a recording."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import numpy as np

from newsface.errors import NewsfaceError
from newsface.media.converting import frames_from
from newsface.media.opening import Recording
from newsface.media.picture import Decoder
from newsface.reporting import clock
from newsface.search.pictures import LONGEST_SIDE, Rgb

STILLS_PER_SECOND = 10
EXACT = Fraction(100)


def still_at(path: Path, time: float) -> Rgb:
    recording = Recording.probe(path)
    if recording.has_picture and not 0 < recording.duration < time:
        with closing(frames_from(recording, round(time * EXACT), EXACT, LONGEST_SIDE)) as frames:
            for frame in frames:
                return np.asarray(frame.to_ndarray(format="rgb24"), np.uint8)
    raise NewsfaceError(f"{path} has no picture at {clock(time)}. Give a moment within a video.")


def stills_at(path: Path, times: Sequence[float]) -> Iterator[Rgb]:
    """For rising times, in one pass, which costs less than seeking to every shot."""
    decoder = Decoder(Recording.probe(path), STILLS_PER_SECOND, deblock=False)
    with closing(decoder.frames()) as frames:
        sampled = (frame for frame in frames if frame.sampled)
        frame = next(sampled, None)
        for time in times:
            while frame and frame.time < time and (following := next(sampled, None)):
                frame = following
            if frame is None:
                raise NewsfaceError(f"No picture in {path} can be decoded. Check that it is whole.")
            yield np.ascontiguousarray(frame.bgr[..., ::-1])
