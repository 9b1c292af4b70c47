"""Files and settings in, one `Programme` out. It touches no database, so it can run anywhere."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from newsface.pipeline import Pipeline
from newsface.records import Captions, Cue, Picture, Programme, Progress, Sound
from newsface.weights import Weights
from newsface.weights.manifest import MANIFEST

if TYPE_CHECKING:
    from newsface.media.opening import Recording


def models_for(recording: Recording, pipeline: Pipeline) -> list[str]:
    parts = {"picture": recording.has_picture, "sound": recording.has_sound}
    return [
        model.name
        for model in MANIFEST.values()
        if parts[model.needed_for] and (model.name != "face-identity" or pipeline.picture.identity)
    ]


def perceive(
    recording: Recording | None,
    captions: Path | None,
    pipeline: Pipeline,
    weights: Weights,
    progress: Progress = lambda share: None,
    known_duration: float | None = None,
) -> Programme:
    """`known_duration` is that of a recording perceived earlier, which the captions are for."""
    from newsface.captions.reading import read_cues

    duration = (recording.duration if recording else known_duration) or None
    cues = read_cues(captions, duration) if captions else ()  # first: it fails soonest
    if recording is None:
        words = _read(cues)
        return Programme(duration or (max(cue.end for cue in cues) if words else 0), captions=words)
    with ThreadPoolExecutor(1) as aside:
        hearing = aside.submit(_listen, recording, pipeline, weights)
        reading = aside.submit(_read, cues)
        picture, picture_notes = _watch(recording, pipeline, weights, progress)
        sound, sound_notes = hearing.result()
    programme = Programme(
        recording.duration,
        picture,
        sound,
        reading.result(),
        notes=(*picture_notes, *sound_notes),
        frame_rate=recording.frame_rate,
        timecode=recording.timecode,
    )
    return replace(programme, duration=_decoded_length(programme) or recording.duration)


def _read(cues: tuple[Cue, ...]) -> Captions | None:
    from newsface.captions.reading import has_words

    if not has_words(cues):
        return None
    from newsface.captions.names import find_names

    return find_names(cues)


def _watch(
    recording: Recording, pipeline: Pipeline, weights: Weights, progress: Progress
) -> tuple[Picture | None, list[str]]:
    if not recording.has_picture:
        return None, []
    from newsface.vision.watch import watch

    return watch(recording, pipeline.picture, weights, progress)


def _listen(
    recording: Recording, pipeline: Pipeline, weights: Weights
) -> tuple[Sound | None, list[str]]:
    if not recording.has_sound:
        return None, []
    from newsface.speech.listen import listen

    return listen(recording, pipeline.sound, weights)


def _decoded_length(programme: Programme) -> float:
    """A container's own figure is wrong where its clock jumps or the file was cut short."""
    shots = programme.picture.shots if programme.picture else ()
    signals = programme.sound.signals.values() if programme.sound else ()
    heard = min((len(signal.values) / signal.rate for signal in signals), default=0.0)
    return max(heard, shots[-1].end if shots else 0.0)
