"""Mend a name that was misread, from the same name in the captions."""

from __future__ import annotations

import re

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from newsface.captions.spelling import fold, proper_case
from newsface.captions.transcript import Transcript

CLEARLY_READ = 0.97  # live captions misspell names more often than such a reading does
LETTERS_A_SLIP = 6
LOOK_ALIKE = {"rn": "m", "vv": "w", "l": "i", "q": "o"}


def _letters(name: str) -> str:
    return fold(name).replace(" ", "")


def _outline(name: str) -> str:
    """The same for spellings that look alike on screen."""
    return re.sub("|".join(LOOK_ALIKE), lambda match: LOOK_ALIKE[match[0]], _letters(name))


class SpokenNames:
    """The names in a programme's captions."""

    def __init__(self, transcript: Transcript) -> None:
        names = [transcript.text[mention.first : mention.last] for mention in transcript.mentions]
        self._surnames = {_letters(name.rpartition(" ")[2]) for name in names}
        self._by_letters = {_letters(name): name for name in names if " " in name}
        self._by_outline = {_outline(name): name for name in self._by_letters.values()}

    def __contains__(self, name: str) -> bool:
        return _letters(name) in (self._by_letters if " " in name else self._surnames)

    def respace(self, line: str) -> str:
        """Put back a space that the reader lost from a name."""

        def spaced(word: re.Match[str]) -> str:
            if name := self._by_letters.get(_letters(word[0])):
                return name.upper() if word[0].isupper() else proper_case(name)
            return re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})", " ", word[0], count=1)

        first, bar, rest = line.partition(" | ")
        return line if " " in first else re.sub(r"\w{6,}", spaced, first) + bar + rest

    def mend(self, name: str, confidence: float) -> str:
        if name in self or " " not in name:
            return name
        heard = self._by_outline.get(_outline(name))
        if heard is None and confidence < CLEARLY_READ:
            letters = _letters(name)
            nearest = process.extractOne(
                letters,
                list(self._by_letters),
                scorer=Levenshtein.distance,
                score_cutoff=len(letters) // LETTERS_A_SLIP,
            )
            heard = self._by_letters[nearest[0]] if nearest else None
        return proper_case(heard) if heard else name
