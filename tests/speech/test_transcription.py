import numpy as np
import pytest

from newsface.speech.signals import SIGNAL_RATE
from newsface.speech.transcription import is_spoken, next_window, trimmed
from newsface.speech.transcription_whisper import Word


def speech_in(*spans, seconds=100):
    speech = np.zeros(seconds * SIGNAL_RATE, np.float32)
    for start, end in spans:
        speech[round(start * SIGNAL_RATE) : round(end * SIGNAL_RATE)] = 1
    return speech


def windows(speech):
    found, reached = [], 0
    while window := next_window(speech, speech > 0, reached):
        found.append((window.start / SIGNAL_RATE, window.stop / SIGNAL_RATE))
        reached = window.stop
    return found


def sentence(text, start, probability=0.9):
    return [
        Word(start + n / 2, start + (n + 1) / 2, f" {word}", probability)
        for n, word in enumerate(text.split())
    ]


def test_only_stretches_with_speech_are_heard():
    assert windows(speech_in((10, 14), (16, 20), (40, 40.2), (60, 70))) == [(10, 20), (60, 70)]
    assert windows(speech_in()) == []


def test_long_speech_is_cut_in_a_pause_and_none_is_lost():
    (start, cut), rest = windows(speech_in((0, 25), (26, 50)))
    assert (start, rest) == (0, (26, 50))
    assert 25 <= cut <= 26


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        (sentence("The bridge is open.", 10), True),
        (sentence("Thank you for watching.", 30), False),
        (sentence("The bridge is open.", 10, probability=0.1), False),
        (sentence("Subtitles by the community.", 10), False),
        (sentence("♪ ♪", 10), False),
    ],
)
def test_made_up_sentences_are_dropped(words, kept):
    assert is_spoken(words, speech_in((10, 14)) > 0) == kept


def test_a_word_does_not_reach_back_across_a_pause():
    word = trimmed(Word(9.8, 12.6, " Well,", 0.9), speech_in((5, 10), (12, 15)))
    assert (word.start, word.end) == pytest.approx((12, 12.6))
