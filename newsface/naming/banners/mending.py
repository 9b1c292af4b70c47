"""Check a name against the captions, and mend it where it was misread."""

from __future__ import annotations

import re

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from newsface.captions.lexicon import look_up
from newsface.captions.spelling import fold, proper_case
from newsface.captions.transcript import Transcript
from newsface.naming.banners.kinds import FAMILIAR
from newsface.records import Span

CLEARLY_READ = 0.97  # live captions misspell names more often than such a reading does
LETTERS_A_SLIP = 6
LOOK_ALIKE = {"rn": "m", "vv": "w", "l": "i", "q": "o"}


def _letters(name: str) -> str:
    return fold(name).replace(" ", "")


def _surname(name: str) -> str:
    return _letters(name.rpartition(" ")[2])


def _outline(name: str) -> str:
    """The same for spellings that look alike on screen."""
    return re.sub("|".join(LOOK_ALIKE), lambda match: LOOK_ALIKE[match[0]], _letters(name))


def _parted_from_initial(match: re.Match[str]) -> str:
    lost = look_up(match[1]).first_name > max(FAMILIAR, *look_up(match[0])[:4])
    return f"{match[1]} {match[2]}" if lost else match[0]


def _likeliest_halves(word: str) -> str:
    def likelihood(cut: int) -> float:
        given, family = look_up(word[:cut]).first_name, look_up(word[cut:]).surname
        if word[cut - 1].islower() and word[cut].isupper():
            return 2 * FAMILIAR + given + family
        return given + family if given > FAMILIAR and family else 0.0

    cut = max(range(3, len(word) - 2), key=likelihood)
    return f"{word[:cut]} {word[cut:]}" if likelihood(cut) else word


class SpokenNames:
    """The names in a programme's captions."""

    def __init__(self, transcript: Transcript) -> None:
        names = [transcript.text[mention.first : mention.last] for mention in transcript.mentions]
        self._heard: dict[str, list[float]] = {}  # when, by surname
        for name, mention in zip(names, transcript.mentions, strict=True):
            self._heard.setdefault(_surname(name), []).append(transcript.time_at(mention.first))
        self._by_letters = {_letters(name): name for name in names if " " in name}
        self._by_outline = {_outline(name): name for name in self._by_letters.values()}

    def __contains__(self, name: str) -> bool:
        return _letters(name) in (self._by_letters if " " in name else self._heard)

    def count(self, name: str, during: Span) -> int:
        return sum(map(during.contains, self._heard.get(_surname(name), ())))

    def respace(self, line: str) -> str:
        """Put back a space that the reader lost from a name at the start of a line."""
        line = re.sub(r"^(\w{3,})([A-Z]\.)", _parted_from_initial, line)
        word = re.match(r"[^\W\d]{6,}(?=$|,| [|(])", line)
        if word is None or any(look_up(word[0])[:4]):
            return line
        name = self._by_letters.get(_letters(word[0])) or _likeliest_halves(word[0])
        return (name.upper() if word[0].isupper() else proper_case(name)) + line[word.end() :]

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
