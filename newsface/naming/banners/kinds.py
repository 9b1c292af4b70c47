"""What kind of thing a few words are: a person, a role, a body, a place, or none of these.

A linear model over hashed features, made by `models/banners_train.py`. It ignores case, since
banners are so often in capitals.
"""

from __future__ import annotations

import zlib
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from newsface.captions.lexicon import look_up
from newsface.captions.spelling import fold
from newsface.shipped import shipped

SLOTS = 2**17
WEIGHT_STEP = 1 / 16  # weights are stored as whole numbers of this
WEIGHTS_FILE = "banners_kinds.npz"
FAMILIAR = 4.7  # as a frequency of the lexicon
ABBREVIATED = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}


class Kind(NamedTuple):
    """Probabilities that sum to one."""

    person: float
    role: float  # Mayor of Dunmore, Flood Victim
    body: float  # Dunmore Savings Bank, Channel 4 News
    place: float
    other: float  # a headline, a slogan, a date

    @property
    def describes(self) -> float:
        """How far such words beside a name show that it is a person's."""
        return self.role + 0.8 * self.body + 0.2 * self.place


def place_key(text: str) -> int:
    return zlib.crc32(" ".join(ABBREVIATED.get(word, word) for word in fold(text).split()).encode())


def slots(text: str, places: Collection[int]) -> list[int]:
    return [zlib.crc32(feature.encode()) % SLOTS for feature in _features(text, places)]


def _features(text: str, places: Collection[int]) -> Iterator[str]:
    words = fold(text).split()
    count = len(words)
    size = min(count, 3)
    yield from ("always", f"words {min(count, 7)}")
    if place_key(text) in places:
        yield f"listed place {size}"
    if count > 1 and place_key(text.rpartition(",")[2]) in places and "," in text:
        yield "ends in listed place"
    sorts = [_sort(word) for word in words]
    if count <= 3:
        yield "sorts " + " ".join(sorts)
    for index, word in enumerate(words):
        at = "only" if count == 1 else {0: "first", count - 1: "last"}.get(index, "inner")
        yield from (f"word {word}", f"{at} word {word}", f"{at} length {min(len(word), 12)}")
        yield from (f"{at} {trait}" for trait in _traits(word))
        if index:
            yield f"pair {words[index - 1]} {word}"
            yield f"pair {sorts[index - 1]} {sorts[index]}"
        # Spelling matters only for words that the lists know little of.
        if count <= 4 and max(look_up(word)[:2]) < FAMILIAR:
            yield from (f"end {word[-length:]}" for length in (2, 3, 4) if len(word) > length)
            yield from (f"start {word[:length]}" for length in (3, 4) if len(word) > length)


def _traits(word: str) -> Iterator[str]:
    entry = look_up(word)
    given, family, ordinary, capital = (round(frequency) for frequency in entry[:4])
    yield from (f"given {given}", f"family {family}", f"ordinary {ordinary}")
    yield f"given {given} ordinary {ordinary}"
    yield f"family {family} ordinary {ordinary}"
    yield f"capital {capital} named {max(given, family) // 2}"
    if capital:
        yield f"person {round(entry.person * 3)} place {round(entry.place * 3)}"


def _sort(word: str) -> str:
    """A word in a letter or two: a Given name, a Family name, an Ordinary word, an Initial."""
    if not word.isalpha():
        return "9"
    if len(word) == 1:
        return "I"
    entry = look_up(word)
    given = "G" if entry.first_name >= FAMILIAR else "g" * (entry.first_name > 0)
    return given + "F" * (entry.surname > 0) + "O" * (entry.word > 0) or "?"


@cache
def _model() -> tuple[np.ndarray, frozenset[int]]:
    with np.load(shipped("models", WEIGHTS_FILE)) as arrays:
        return arrays["weights"], frozenset(arrays["places"].tolist())


@lru_cache(maxsize=65536)
def kind_of(text: str) -> Kind:
    weights, places = _model()
    scores = weights[slots(text, places)].sum(0) * WEIGHT_STEP
    odds = np.exp(scores - scores.max())
    return Kind(*(odds / odds.sum()).tolist())
