"""A programme's recording in a form that browsers play: the file itself, or converted pieces."""

from __future__ import annotations

import math
from contextlib import closing
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import av
import cv2

from newsface.errors import NewsfaceError
from newsface.files import content_hash, stamp, writing
from newsface.media import converting
from newsface.media.converting import PIECE_SECONDS
from newsface.media.opening import Recording
from newsface.media.seeking import reachable
from newsface.replacing import replacing
from newsface.store.listings import Row
from newsface.verbs.sound_tracks import heard_tracks

Models = str | Path | None  # a folder that is looked in first

STILL_HEIGHT = 240
STILL_RATE = Fraction(100)  # a still is found to a hundredth of a second
JPEG = (cv2.IMWRITE_JPEG_QUALITY, 82)


class Playback:
    """One recording, known to be the one that was ingested."""

    def __init__(self, path: Path, duration: float, cache: Path, models: Models) -> None:
        self.path = path
        self._models = models
        self._recording = Recording.probe(path)
        self.native_type = converting.native_type(self._recording)
        self._pieces = math.ceil(duration / PIECE_SECONDS)
        self._folder = cache / "playback"
        self._converting = Lock()

    @cached_property
    def _tracks(self) -> list[int]:
        return heard_tracks(self._recording, self._models)

    def state(self) -> Row:
        return {
            "native": self.native_type is not None,
            "piece_type": converting.piece_type(self._recording),
            "piece_seconds": float(PIECE_SECONDS),
            "pieces": self._pieces,
            "reachable": reachable(self._recording),
        }

    def piece(self, number: int) -> bytes | None:
        if not 0 <= number < self._pieces:
            return None
        kept = self._folder / f"{number}.mp4"
        if not kept.exists():
            with self._converting, writing(kept):
                if not kept.exists():
                    self._convert(number, kept)
        return kept.read_bytes()

    def _convert(self, number: int, kept: Path) -> None:
        try:
            data = converting.convert(self._recording, self._tracks, number)
        except av.FFmpegError as error:
            raise NewsfaceError(
                f"This part of {self.path} cannot be converted: {error.strerror}. Skip ahead."
            ) from error
        kept.parent.mkdir(parents=True, exist_ok=True)
        with replacing(kept) as draft:
            draft.write_bytes(data)

    def still(self, time: float) -> bytes | None:
        if not self._recording.has_picture:
            return None
        first = round(time * STILL_RATE)
        with closing(
            converting.frames_from(self._recording, first, STILL_RATE, STILL_HEIGHT)
        ) as seen:
            frame = next(seen, None)
        return frame and cv2.imencode(".jpg", frame.to_ndarray(format="bgr24"), JPEG)[1].tobytes()


def playback_of(programme: Any, cache: Path, models: Models) -> Playback | None:
    """None where the recording is gone, or another file has taken its place."""
    if not programme.media_path or not (present := stamp(path := Path(programme.media_path))):
        return None
    to_verify = None if present == programme.media_stamp else programme.content_hash
    return _opened(
        path, present, to_verify, programme.duration, cache / programme.content_hash, models
    )


@lru_cache(maxsize=64)
def _opened(
    path: Path, _stamp: str, to_verify: str | None, duration: float, cache: Path, models: Models
) -> Playback | None:
    try:
        if to_verify and content_hash(path) != to_verify:
            return None
        return Playback(path, duration, cache, models)
    except NewsfaceError:
        return None
