"""Watch a recording once: its shots, its faces and the text laid over it."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import groupby

import cv2

from newsface.media.opening import Recording
from newsface.media.picture import ROUNDING, Decoder
from newsface.pipeline import PictureSettings
from newsface.records import Picture, Progress, Shot, Track
from newsface.vision.detector import Detector
from newsface.vision.identity import Recogniser
from newsface.vision.mesh import Mesher
from newsface.vision.overlays import OverlayReader
from newsface.vision.shots import place_in_shots
from newsface.vision.tracker import FaceModels, Tracker
from newsface.weights import Weights

MOST_UNREAD = 16  # frames; text comes in bursts, and is read beside the work on faces


def watch(
    recording: Recording,
    settings: PictureSettings,
    weights: Weights,
    progress: Progress | None = None,
) -> tuple[Picture, list[str]]:
    """What was seen, and notes for the user."""
    cv2.setNumThreads(0)  # on pictures this small its threads only spin
    models = face_models(weights, settings.identity)
    reader = OverlayReader(weights) if settings.text_per_second else None
    rate = max(settings.lips_per_second, settings.faces_per_second, settings.text_per_second)
    decoder = Decoder(recording, rate, settings.deblock, settings.b_frames)
    shots: list[Shot] = []
    tracks: list[Track] = []
    aspects: defaultdict[float, int] = defaultdict(int)
    text_slot = -1
    unread: deque[Future[None]] = deque()
    with closing(decoder.frames()) as frames, ThreadPoolExecutor(1) as aside:
        for take, shot_frames in groupby(place_in_shots(frames), key=lambda placed: placed.take):
            tracker = Tracker(models, settings, take.start)
            for placed in shot_frames:
                frame = placed.frame
                aspects[frame.display.aspect] += 1
                if placed.clear:
                    tracker.see(frame)
                slot = math.floor(frame.time * settings.text_per_second + ROUNDING)
                if reader and slot > text_slot:
                    text_slot = slot
                    unread.append(aside.submit(reader.see, frame.time, frame.bgr))
                    if len(unread) > MOST_UNREAD:
                        unread.popleft().result()
                if progress and recording.duration:
                    progress(min(1.0, frame.time / recording.duration))
            shots.append(take.shot(decoder.end))
            tracks += tracker.finish(shots[-1].end)
    for reading in unread:
        reading.result()
    notes = decoder.notes() if shots else ["No frame of the picture could be decoded."]
    aspect = max(aspects, key=aspects.__getitem__, default=16 / 9)
    tracks.sort(key=lambda track: (track.start, track.boxes[0, 0]))
    overlays = reader.finish(decoder.end) if reader else ()
    return Picture(aspect, tuple(shots), tuple(tracks), overlays), notes


def face_models(weights: Weights, identity: bool) -> FaceModels:
    recogniser = weights.optional("face-identity") if identity else None
    return FaceModels(
        Detector(weights.path("face-detector")),
        Mesher(weights.path("face-landmarks")),
        Recogniser(recogniser) if recogniser else None,
    )
