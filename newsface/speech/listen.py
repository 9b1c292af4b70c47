"""One pass over a recording's sound: speech, voices, pitch and the signals that lips follow."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from newsface.media.faults import stretches_in_words
from newsface.media.opening import Recording
from newsface.media.sound import RATE, Damage, excerpts, read_sound, sound_tracks
from newsface.pipeline import SoundSettings
from newsface.records import Floats, Progress, Signal, Sound
from newsface.speech.activity import STEP, SpeechDetector
from newsface.speech.encoder import WIDTH, VoiceEncoder
from newsface.speech.pitch import pitches
from newsface.speech.signals import PRINT_SECONDS, SIGNAL_RATE, SPEECH
from newsface.speech.spectrum import HOP, mel_power
from newsface.speech.turns import voice_turns
from newsface.weights import Weights

BLOCK = 32 * RATE  # a whole number of every stage's steps, as is MARGIN
MARGIN = 25_600  # samples of its neighbours that a block is analysed with
SIGNAL_HOP = RATE // SIGNAL_RATE
PRINT_FRAMES = round(PRINT_SECONDS * RATE / HOP)
LEAST_FRAMES = 25  # a voiceprint needs this much speech around it
NEAR = RATE // 5  # and some of it within this many samples of its centre

AUDITIONS, AUDITION = 16, 4 * RATE  # excerpts by which one of several tracks is judged
QUIET = 0.1  # of the main track's level: a track this faint does no harm to the mix


def listen(
    recording: Recording,
    settings: SoundSettings,
    weights: Weights,
    progress: Progress = lambda share: None,
) -> tuple[Sound, list[str]]:
    detector = SpeechDetector(weights.path("speech-activity"))
    encoder = VoiceEncoder(weights.path("voice-encoder"))
    damage = Damage()
    blocks = read_sound(recording, choose_tracks(recording, detector), BLOCK, damage)
    signals = measure(
        _counted(blocks, recording, progress), detector, encoder, settings.voices_per_second
    )
    sound = Sound(voice_turns(signals) if signals else (), signals)
    notes = [] if sound.turns else ["No speech was heard."]
    if damage.stretches:
        where = stretches_in_words(damage.stretches)
        notes.append(f"The sound is damaged or missing {where}; silence took its place.")
    return sound, notes


def _counted(
    blocks: Iterable[Floats], recording: Recording, progress: Progress
) -> Iterator[Floats]:
    for count, block in enumerate(blocks):
        progress(min(1.0, count * BLOCK / RATE / max(recording.duration, 1)))
        yield block


def choose_tracks(recording: Recording, detector: SpeechDetector) -> list[int]:
    """The main track with speech, and those that take turns with it, as on a split-track master.

    A track that talks at the same time is a copy or another language. A loud one with no speech
    is music, effects or timecode.
    """
    tracks = sound_tracks(recording)
    if len(tracks) < 2:
        return tracks
    count = int(np.clip(recording.duration * RATE // AUDITION, 1, AUDITIONS))
    starts = np.linspace(0, recording.duration, count, endpoint=False).tolist()
    speech, level = {}, {}
    for track in tracks:
        rows = excerpts(recording, track, starts, AUDITION)
        speech[track] = np.concatenate([detector.probabilities(row) > SPEECH for row in rows])
        level[track] = rows.std()
    most = max(heard.sum() for heard in speech.values())
    main = next(track for track in tracks if speech[track].sum() >= most / 2)
    chosen, covered = [main], speech[main]
    for track in tracks:
        takes_turns = (speech[track] & ~covered).sum() > max(speech[track].sum() / 2, RATE / STEP)
        faint = not speech[track].any() and level[track] < QUIET * level[main]
        if takes_turns or faint:
            chosen.append(track)
            covered = covered | speech[track]
    return chosen


def measure(
    blocks: Iterable[Floats], detector: SpeechDetector, encoder: VoiceEncoder, prints_wanted: float
) -> dict[str, Signal]:
    """Every signal that `speech.signals` describes, from blocks of BLOCK samples."""
    prints_a_block = round(prints_wanted * BLOCK / RATE)
    parts: dict[str, list[Floats]] = defaultdict(list)
    for samples in _with_margins(blocks):
        mels, power = mel_power(samples)
        own = np.arange(MARGIN, len(samples) - MARGIN, SIGNAL_HOP)
        steps = detector.probabilities(samples)
        speech = np.interp(np.arange(len(mels)) * HOP, (np.arange(len(steps)) + 0.5) * STEP, steps)
        centres = np.arange(MARGIN, len(samples) - MARGIN, BLOCK / prints_a_block) / HOP
        measured = {
            "speech": speech[own // HOP],
            "loudness": _decibels(_around(power, own // HOP)),
            "bands": _decibels(_around(mels[:, ::2] + mels[:, 1::2], own // HOP)),
            "pitch": pitches(samples, SIGNAL_HOP)[own // SIGNAL_HOP],
            "voiceprints": _voiceprints(encoder, mels, power, speech, centres),
        }
        for name, values in measured.items():
            parts[name].append(values.astype(np.float16))
    rates = {"voiceprints": prints_a_block * RATE / BLOCK}
    return {
        name: Signal(rates.get(name, SIGNAL_RATE), np.concatenate(values))
        for name, values in parts.items()
    }


def _with_margins(blocks: Iterable[Floats]) -> Iterator[Floats]:
    silence = np.zeros(MARGIN, np.float32)
    held = None
    for block in blocks:
        if held is not None:
            yield np.concatenate([held, block[:MARGIN], silence[len(block) :]])
        held = np.concatenate([silence if held is None else held[-MARGIN:], block])
    if held is not None:
        yield np.concatenate([held, silence])


def _around(values: Floats, centres: np.ndarray) -> Floats:
    return (values[centres - 1] + values[centres] + values[centres + 1]) / 3


def _decibels(power: Floats) -> Floats:
    return 10 * np.log10(power + 1e-10)


def _voiceprints(
    encoder: VoiceEncoder, mels: Floats, power: Floats, speech: Floats, centres: Floats
) -> Floats:
    """Each window is the speech nearest to its centre: pauses would double the encoder's errors."""
    spoken = np.flatnonzero(speech > SPEECH)
    windows = {}
    for index, centre in enumerate(centres):
        distances = np.abs(spoken - centre) * HOP
        nearest = np.argsort(distances, kind="stable")[:PRINT_FRAMES]
        nearest = nearest[distances[nearest] <= MARGIN]
        if len(nearest) >= LEAST_FRAMES and distances.min() <= NEAR:
            windows[index] = np.resize(spoken[np.sort(nearest)], PRINT_FRAMES)
    prints = np.zeros((len(centres), WIDTH), np.float32)
    if windows:
        chosen = np.array(list(windows.values()))
        prints[list(windows)] = encoder.embed(mels[chosen], power[chosen].mean(axis=1))
    return prints
