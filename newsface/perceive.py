"""Files and settings in, one `Programme` out. It touches no database, so it can run anywhere."""

from __future__ import annotations

from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from newsface.pipeline import Pipeline
from newsface.records import Captions, Cue, Picture, Programme, Progress, Sound
from newsface.weights import Weights
from newsface.weights.manifest import can_transcribe, usable

if TYPE_CHECKING:
    from newsface.media.opening import Recording

PROGRESS_SECONDS = 0.5


@dataclass(frozen=True)
class Earlier:
    """What is known of a recording that was perceived before."""

    duration: float = 0.0
    frame_rate: str | None = None
    timecode: str | None = None
    captioned: bool = False  # from a file, which nothing in the recording will replace


def models_for(recording: Recording, pipeline: Pipeline, captioned: bool = True) -> list[str]:
    parts = {
        "picture": recording.has_picture,
        "sound": recording.has_sound,
        "transcript": recording.has_sound and pipeline.sound.transcribe and not captioned,
    }
    return [
        model.name
        for model in usable()
        if parts.get(model.needed_for)
        and (model.name != "face-identity" or pipeline.picture.identity)
    ]


def perceive(
    recording: Recording | None,
    captions: Path | None,
    pipeline: Pipeline,
    weights: Weights,
    progress: Progress = lambda share: None,
    earlier: Earlier | None = None,
) -> Programme:
    """The words come from the caption file, else from inside the recording, else from its sound."""
    from newsface.captions.reading import has_words

    earlier = earlier or Earlier()
    if recording is None:
        cues = _file_cues(captions, earlier)
        words = _with_names(cues, "file")
        length = earlier.duration or (max(cue.end for cue in cues) if words else 0)
        return Programme(length, captions=words)
    from newsface.media.faults import survey_notes

    probed = recording
    recording, cues, source = _surveyed(probed, captions, earlier)
    wordless = not (has_words(cues) or earlier.captioned)
    hearing = _Hearing(wordless and pipeline.sound.transcribe and can_transcribe())
    with ThreadPoolExecutor(1) as aside:
        try:
            heard = aside.submit(hearing.run, recording, pipeline, weights)
            reading = aside.submit(_with_names, cues, source)
            picture, picture_notes = _watch(
                recording, pipeline, weights, lambda share: progress(hearing.least(share))
            )
            while wait([heard], PROGRESS_SECONDS).not_done:
                progress(hearing.least(1.0))
        finally:
            hearing.unwanted = True  # or Ctrl-C would wait for hours of sound
    sound, transcript, sound_notes = heard.result()
    programme = Programme(
        recording.duration,
        picture,
        sound,
        reading.result() or transcript,
        notes=(*survey_notes(probed, recording), *picture_notes, *sound_notes),
        frame_rate=recording.frame_rate,
        timecode=recording.timecode,
    )
    return replace(programme, duration=_decoded_length(programme) or recording.duration)


def _surveyed(
    probed: Recording, captions: Path | None, earlier: Earlier
) -> tuple[Recording, tuple[Cue, ...], str]:
    """Before any long work, as this is where a file is most likely to be refused."""
    from newsface.captions.reading import has_words

    if captions or earlier.captioned:
        recording = probed.surveyed()
        # A file that is cut short still has the whole programme's captions.
        stated = 0 if probed.spliceable else probed.duration
        known = Earlier(max(recording.duration, stated), probed.frame_rate, probed.timecode)
        cues = _file_cues(captions, known)
        if has_words(cues) or earlier.captioned:
            return recording, cues, "file"
    from newsface.captions.embedded import survey_captions

    return *survey_captions(probed), "embedded"


def _file_cues(path: Path | None, media: Earlier) -> tuple[Cue, ...]:
    from newsface.captions.reading import read_cues
    from newsface.media.timecode import Timecode

    first_frame = Timecode.of(media.timecode, media.frame_rate).seconds
    return read_cues(path, media.duration or None, first_frame or None) if path else ()


def _with_names(cues: tuple[Cue, ...], source: str, english: bool = True) -> Captions | None:
    from newsface.captions.reading import has_words

    if not has_words(cues):
        return None
    if not english:
        return Captions(cues, english=False, source=source)
    from newsface.captions.names import find_names

    return replace(find_names(cues), source=source)


def _watch(
    recording: Recording, pipeline: Pipeline, weights: Weights, progress: Progress
) -> tuple[Picture | None, list[str]]:
    if not recording.has_picture:
        return None, []
    from newsface.vision.watch import watch

    return watch(recording, pipeline.picture, weights, progress)


@dataclass
class _Hearing:
    """The work on the sound, which goes on beside that on the picture."""

    transcribes: bool
    share: float = 0.0
    unwanted: bool = False

    def least(self, share: float) -> float:
        """A transcript takes longer than the picture."""
        return min(share, self.share) if self.transcribes else share

    def run(
        self, recording: Recording, pipeline: Pipeline, weights: Weights
    ) -> tuple[Sound | None, Captions | None, list[str]]:
        sound, words, notes = None, None, list[str]()
        if recording.has_sound:
            from newsface.speech.listen import listen

            sound, notes = listen(recording, pipeline.sound, weights, lambda share: self._note(0))
        if sound and self.transcribes:
            from newsface.speech.transcription import transcribe

            heard = transcribe(recording, sound, weights, self._note)
            words = _with_names(heard.cues, "transcribed", heard.english) if heard else None
        self.transcribes = False
        return sound, words, notes

    def _note(self, share: float) -> None:
        if self.unwanted:
            raise CancelledError
        self.share = share


def _decoded_length(programme: Programme) -> float:
    """Packets may be there that hold nothing to decode."""
    shots = programme.picture.shots if programme.picture else ()
    signals = programme.sound.signals.values() if programme.sound else ()
    heard = min((len(signal.values) / signal.rate for signal in signals), default=0.0)
    return max(heard, shots[-1].end if shots else 0.0)
