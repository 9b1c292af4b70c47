"""Moments at which the speaker may change: in the captions, in the sound and in the picture."""

from __future__ import annotations

import re
from itertools import pairwise

import numpy as np

from newsface.captions.transcript import Transcript
from newsface.conclusions import Turn
from newsface.records import Floats, Picture, Sound
from newsface.speech.sequences import runs
from newsface.speech.signals import SIGNAL_RATE, SPEECH

_SENTENCE_END = re.compile(r"""(?<!\b\w)(?<!\bMR|\bMS|\bDR|\bST)(?<!\bMRS)[.?!]["'”’]* +""", re.I)
SHORTEST_PAUSE = 0.3
ON_THE_CUT = 1.0  # seconds


def marked(transcript: Transcript, turn: Turn) -> bool:
    """Whether the captions say that a new speaker starts here, or the turn is only a guess."""
    return bool(turn.label) or transcript.text.startswith((">>", "-", "–"), turn.first)


def sentence_starts(transcript: Transcript) -> list[int]:
    return [0, *(end.end() for end in _SENTENCE_END.finditer(transcript.text))]


def voice_changes(sound: Sound | None) -> Floats:
    """When each new voice starts."""
    turns = sound.turns if sound else ()
    later = [turn.start for before, turn in pairwise(turns) if turn.voice != before.voice]
    return np.array([turn.start for turn in turns[:1]] + later)


def pauses(sound: Sound) -> Floats:
    """When speech starts again after each pause."""
    spoken = sound.signals["speech"].values > SPEECH
    silences = [(first, last) for first, last in runs(spoken) if not spoken[first]]
    ends = [last for first, last in silences if last - first >= SHORTEST_PAUSE * SIGNAL_RATE]
    return np.array(ends) / SIGNAL_RATE


def cuts(picture: Picture | None) -> Floats:
    return np.array([shot.start for shot in picture.shots[1:]] if picture else [])


def snapped(times: Floats, edits: Floats) -> Floats:
    """A change of voice near a cut is on it: the picture is timed better than the ear."""
    moved = times.copy()
    for index, edit in pair_in_order(times, edits, ON_THE_CUT):
        moved[index] = edits[edit]
    return np.sort(moved)


def pair_in_order(
    ours: Floats, theirs: Floats, reach: float, handicaps: Floats | None = None
) -> list[tuple[int, int]]:
    """Pair two rising lists of times, as many and as closely as may be, without crossing.

    A pair is worth from 1, if exact, to 0 at `reach`, less the handicap of their time.
    """
    # chains[n] is the best that uses only their first n times, as (worth, pair, chain before).
    chains: list[tuple] = [(0.0, None, None)]
    lows, highs = np.searchsorted(theirs, ours - reach), np.searchsorted(theirs, ours + reach)
    for index, (time, low, high) in enumerate(zip(ours, lows, highs, strict=True)):
        chains += chains[-1:] * (high + 1 - len(chains))
        for other, before in enumerate(chains[low:high], low):
            worth = before[0] + 1 - abs(time - theirs[other]) / reach
            worth -= 0 if handicaps is None else handicaps[other]
            paired = (worth, (index, other), before)
            chains[other + 1] = max(chains[other + 1], chains[other], paired, key=lambda c: c[0])
    pairs, chain = [], chains[-1]
    while chain[1]:
        pairs.append(chain[1])
        chain = chain[2]
    return pairs[::-1]
