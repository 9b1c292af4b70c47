"""How far the words on one side of a place are those on the other."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from newsface.captions.lexicon import look_up
from newsface.records import Floats

COMMONEST = 5.5  # a word more frequent than this says nothing of the topic
STEM = 6  # letters
NEAR = (8, 25, 80)  # telling words, on each side
FAR = 150
_WORD = re.compile(r"[^\W\d_]{3,}(?:['’][^\W\d_]+)?")
_ENDING = re.compile(r"(['’]s|ing|ed|ies|es|s|e|y)$")


def topic_signs(text: str, places: Sequence[int], stops: Sequence[int]) -> dict[str, Floats]:
    """`places` are offsets in order, and `stops` where the sentence at each one ends."""
    telling = [(word.start(), *term) for word in _WORD.finditer(text) if (term := _term(word[0]))]
    offsets, stems, weights = zip(*telling, strict=True) if telling else ((0,), ("",), (0.0,))
    weight = np.array(weights)
    before = _last_seen(stems)
    after = len(stems) - 1 - _last_seen(stems[::-1])[::-1]
    at, stop = np.searchsorted(offsets, places), np.searchsorted(offsets, stops)
    own = np.clip(stop - at, 0, NEAR[1])

    def shares(reach: int | NDArray[np.intp], ahead: bool) -> tuple[Floats, Floats]:
        """Of the nearest words on one side, those that recur across the place, or only beyond."""
        steps = np.arange(NEAR[-1] if isinstance(reach, int) else NEAR[1])
        wanted = at[:, None] + (steps if ahead else -1 - steps)
        index = wanted.clip(0, len(stems) - 1)
        toward, away = (before, after) if ahead else (after, before)
        first = (toward[index] < at[:, None]) == ahead  # each word counts once
        counted = weight[index] * (first & (wanted == index) & (steps < np.reshape(reach, (-1, 1))))
        crosses = np.abs(toward[index] - at[:, None]) < FAR
        stays = ~crosses & (np.abs(away[index] - index) < FAR)
        total = counted.sum(1) + 2
        return ((counted * crosses).sum(1) + 0.6) / total, (counted * stays).sum(1) / total

    signs = {}
    for side, ahead, sentence in (("next", True, own), ("last", False, np.roll(own, 1))):
        for name, reach in (("sentence", sentence), *((str(size), size) for size in NEAR)):
            signs[f"{side}-{name}-crosses"], signs[f"{side}-{name}-stays"] = shares(reach, ahead)
    for size in NEAR[1:]:
        both = signs[f"next-{size}-crosses"] + signs[f"last-{size}-crosses"]
        signs[f"dip-{size}"] = both - _least_nearby(both, at, size)
    signs["words-before"] = np.minimum(at, NEAR[-1]) / NEAR[-1]
    signs["words-after"] = np.minimum(len(stems) - at, NEAR[-1]) / NEAR[-1]
    return signs


@lru_cache(maxsize=1 << 15)
def _term(word: str) -> tuple[str, float] | None:
    entry = look_up(re.sub("['’][sS]$", "", word))
    frequency = max(entry.word, entry.capitalised - 1)
    if frequency >= COMMONEST:
        return None
    return _ENDING.sub("", word.lower())[:STEM], min(2.0, COMMONEST - frequency)


def _last_seen(stems: Sequence[str]) -> NDArray[np.intp]:
    latest: dict[str, int] = {}
    seen = []
    for index, stem in enumerate(stems):
        seen.append(latest.get(stem, -2 * FAR))
        latest[stem] = index
    return np.array(seen)


def _least_nearby(values: Floats, at: NDArray[np.intp], reach: int) -> Floats:
    firsts, lasts = np.searchsorted(at, at - reach), np.searchsorted(at, at + reach, "right")
    return np.array([values[first:last].min() for first, last in zip(firsts, lasts, strict=True)])
