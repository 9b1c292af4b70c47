"""The places where a story could begin, each with the signs that the model weighs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsface.captions.transcript import Transcript
from newsface.conclusions import Appearance, Turn
from newsface.naming.boundaries.phrases import phrase_signs
from newsface.naming.boundaries.topics import topic_signs
from newsface.naming.boundaries.voices import Speech, voice_signs
from newsface.naming.words.script import read_script
from newsface.records import Floats

A_WHILE = 60.0  # seconds


@dataclass(frozen=True, eq=False)
class Places:
    reader: str  # the part of the model that weighs them
    times: Floats
    pauses: Floats  # seconds without words before each
    signs: dict[str, Floats]


def sentence_starts(transcript: Transcript, turns: Sequence[Turn]) -> Places:
    script = read_script(transcript, turns)
    rows = [
        (turn, sentence, position == 0)
        for turn, sentences in zip(turns, script.sentences, strict=True)
        for position, sentence in enumerate(sentences)
    ]
    firsts = [sentence.first for _, sentence, _ in rows]
    lasts = [sentence.last for _, sentence, _ in rows]
    times = np.maximum.accumulate(
        [turn.start if opens else transcript.time_at(s.first) for turn, s, opens in rows]
    )
    ends = np.interp(lasts, transcript.offsets, transcript.times)
    marked = np.array([opens and turn.marks_story for turn, _, opens in rows], float)
    signs = {
        "marked": marked,
        "uses-marks": np.full(len(rows), marked.max()),
        "near-mark": _nearness(times, times[marked > 0]) * (1 - marked),
        **topic_signs(transcript.text, firsts, lasts),
        **phrase_signs([" ".join(sentence.words) for _, sentence, _ in rows]),
        **voice_signs([Speech(turn.start, turn.end, turn.speaker) for turn in turns], times),
    }
    return Places("words", times, _pauses(times, ends), signs)


def speech_starts(spoken: Sequence[Appearance]) -> Places:
    """For a programme with no captions."""
    speech = sorted(Speech(each.start, each.end, each.speaker) for each in spoken)
    times, ends = np.array([part[:2] for part in speech]).T
    return Places("voices", times, _pauses(times, ends), voice_signs(speech, times))


def _nearness(times: Floats, events: Floats) -> Floats:
    events = np.array([-np.inf, times[0], *events, np.inf])
    after = np.searchsorted(events, times)
    return np.exp(-np.minimum(times - events[after - 1], events[after] - times) / A_WHILE)


def _pauses(times: Floats, ends: Floats) -> Floats:
    return np.append(0.0, times[1:] - np.maximum.accumulate(ends)[:-1]).clip(0)
