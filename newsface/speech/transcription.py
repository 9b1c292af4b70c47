"""A transcript for a recording that has no captions.

Whisper makes words up for music and silence, so it is given only what the speech detector took for
speech, and a sentence is kept only if it falls on speech.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from newsface.media.opening import Recording
from newsface.media.sound import RATE, Damage, read_sound
from newsface.records import Cue, Floats, Progress, Sound, VoiceTurn
from newsface.speech.activity import SpeechDetector
from newsface.speech.listen import BLOCK, choose_tracks
from newsface.speech.sequences import runs
from newsface.speech.signals import SIGNAL_RATE, SPEECH
from newsface.speech.transcription_model import model_folder
from newsface.weights import Weights

if TYPE_CHECKING:
    from newsface.speech.transcription_whisper import Whisper, Word

WINDOW = 30 * SIGNAL_RATE  # frames that Whisper hears at once
EARLIEST_CUT = 22 * SIGNAL_RATE
MARGIN = 6  # frames of quiet that are kept on each side of speech
LONGEST_QUIET = 5 * SIGNAL_RATE  # within a window
LEAST_SPEECH = 0.6  # seconds in a window
MOST_UNHEARD = 2.0  # seconds of speech after a window's last word, which is then heard again
LEAST_ON_SPEECH = 0.6  # share of a sentence's words
LEAST_PROBABLE = 0.35  # their mean probability
CUE_WORDS, CUE_PAUSE = 10, 0.7

_SENTENCE_END = re.compile(r"""(?<!\b[A-Z])(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bMrs)[.?!。]["'”]?$""")
# Whisper learnt from subtitles, and signs off as their makers do.
_CREDITS = re.compile(
    r"\b(subtitle[sd]|subs|caption(s|ed|ing)|transcri\w+|translated)( \w+)? by\b|amara\.org", re.I
)


@dataclass(frozen=True)
class Transcription:
    cues: tuple[Cue, ...]
    english: bool  # most of it


def transcribe(
    recording: Recording, sound: Sound, weights: Weights, progress: Progress = lambda share: None
) -> Transcription | None:
    """None where nobody speaks, or the model cannot be had."""
    folder = model_folder(weights) if sound.turns else None
    if folder is None:
        return None
    from newsface.speech.transcription_whisper import ENGLISH, Whisper

    whisper = Whisper(folder)
    speech = sound.signals["speech"].values.astype(np.float32)
    near_speech = maximum_filter1d(speech > SPEECH, 2 * MARGIN + 1)
    tracks = choose_tracks(recording, SpeechDetector(weights.path("speech-activity")))
    tape = _Tape(read_sound(recording, tracks, BLOCK, Damage()))
    sentences: list[list[Word]] = []
    english = 0.0
    reached = 0
    while window := next_window(speech, near_speech, reached):
        progress(window.start / len(speech))
        words, language = _heard(whisper, tape, window)
        kept = [each for each in _sentences(words) if is_spoken(each, near_speech)]
        sentences += ([trimmed(word, speech) for word in each] for each in kept)
        english += sum(map(len, kept)) * (1 if language == ENGLISH else -1)
        reached = _reached(window, words, speech)
    return Transcription(tuple(_cues(sentences, sound.turns)), english >= 0)


def next_window(speech: Floats, near_speech: np.ndarray, start: int) -> range | None:
    """The next frames to transcribe: they begin with speech, and end in the best pause."""
    while near_speech[start:].any():
        start += int(near_speech[start:].argmax())
        spoken = np.flatnonzero(near_speech[start : start + WINDOW + 1])
        breaks = np.flatnonzero(np.diff(spoken) > LONGEST_QUIET)
        length = int(spoken[breaks[0] if len(breaks) else -1]) + 1
        if length > WINDOW:
            late = uniform_filter1d(speech[start + EARLIEST_CUT : start + WINDOW], 2 * MARGIN + 1)
            length = EARLIEST_CUT + int(late.argmin())
        if (speech[start : start + length] > SPEECH).sum() >= LEAST_SPEECH * SIGNAL_RATE:
            return range(start, start + length)
        start += length
    return None


def _heard(whisper: Whisper, tape: _Tape, window: range) -> tuple[list[Word], str]:
    hop, start = RATE // SIGNAL_RATE, window.start / SIGNAL_RATE
    words, language = whisper.hear(tape.between(window.start * hop, window.stop * hop))
    return [replace(w, start=w.start + start, end=w.end + start) for w in words], language


def _reached(window: range, words: Sequence[Word], speech: Floats) -> int:
    """Whisper may stop at a change of speaker, with the rest of the window unwritten."""
    last = round(words[-1].end * SIGNAL_RATE) if words else window.stop
    unheard = (speech[last : window.stop] > SPEECH).sum() / SIGNAL_RATE
    return last if unheard > MOST_UNHEARD and last > window.start + SIGNAL_RATE else window.stop


def _sentences(words: Iterable[Word]) -> Iterator[list[Word]]:
    sentence: list[Word] = []
    for word in words:
        sentence.append(word)
        if _SENTENCE_END.search(word.text):
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def is_spoken(sentence: Sequence[Word], near_speech: np.ndarray) -> bool:
    ends = np.array([word.end for word in sentence]) * SIGNAL_RATE
    on_speech = near_speech[np.minimum(ends.astype(int), len(near_speech) - 1)]
    # Words with no sound behind them are all squeezed into one instant.
    on_speech &= np.array([word.duration > 0 for word in sentence])
    text = "".join(word.text for word in sentence)
    return bool(
        on_speech.mean() >= LEAST_ON_SPEECH
        and np.mean([word.probability for word in sentence]) >= LEAST_PROBABLE
        and re.search(r"\w", text)
        and not _CREDITS.search(text)
    )


def trimmed(word: Word, speech: Floats) -> Word:
    """Whisper counts a pause into the word beside it, which may then reach another's turn."""
    first = int(word.start * SIGNAL_RATE)
    spoken = speech[first : round(word.end * SIGNAL_RATE)] > SPEECH
    if spoken.all() or not spoken.any():
        return word
    stretches = [(begin, stop) for begin, stop in runs(spoken) if spoken[begin]]
    begin, stop = max(stretches, key=lambda stretch: stretch[1] - stretch[0])
    start, end = (first + begin) / SIGNAL_RATE, (first + stop) / SIGNAL_RATE
    return replace(word, start=max(start, word.start), end=min(end, word.end))


def _cues(sentences: Iterable[Sequence[Word]], turns: Sequence[VoiceTurn]) -> Iterator[Cue]:
    """Short, and each in one voice. They carry no marks: the voices tell the turns."""
    starts = [turn.start for turn in turns]

    def turn_of(word: Word) -> VoiceTurn:
        return turns[max(0, bisect_right(starts, word.middle) - 1)]

    for sentence in sentences:
        pieces = [[sentence[0]]]
        for word in sentence[1:]:
            last = pieces[-1][-1]
            goes_on = last.gap(word) < CUE_PAUSE and turn_of(last).voice == turn_of(word).voice
            if goes_on and len(pieces[-1]) < CUE_WORDS:
                pieces[-1].append(word)
            else:
                pieces.append([word])
        for piece in pieces:
            text = " ".join("".join(word.text for word in piece).split())
            yield Cue(round(piece[0].start, 2), round(piece[-1].end, 2), text)


class _Tape:
    """Sound that is read forwards only, and held no longer than it is needed."""

    def __init__(self, blocks: Iterator[Floats]) -> None:
        self._blocks = blocks
        self._held: Floats = np.zeros(0, np.float32)
        self._first = 0

    def between(self, first: int, last: int) -> Floats:
        while True:
            past = min(first - self._first, len(self._held))
            self._held, self._first = self._held[past:], self._first + past
            if self._first + len(self._held) >= last or (block := next(self._blocks, None)) is None:
                return self._held[: last - first]
            self._held = np.concatenate([self._held, block])
