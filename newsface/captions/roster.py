"""A user's list of names, by which those in captions and transcripts are spelt right.

It only respells words that were said, so it adds no name: a surname stays a surname, and someone
who is not listed is not taken for the nearest one who is.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from newsface.captions.lexicon import look_up
from newsface.captions.likeness import FAMILIAR, same_first_name, same_surname, sound
from newsface.captions.names import find_names
from newsface.captions.spelling import fold
from newsface.records import Captions, Cue

LONGEST_NAME = 4  # words
BY_EAR, PART_BY_EAR = 0.75, 0.6  # likeness to a listed name, and to each of its parts
RUN_TOGETHER = 0.85  # where the words were divided otherwise, so that parts cannot be compared
LEAD = 0.08  # over the next most like
SHORTLIST = 8

_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|['’](?!s\b)(?=\w)|-(?=[^\W\d_]))*", re.I)
_CONFUSED = str.maketrans("eiouybdgjvzmq", "aaaaaptkkfsnk")


class _Word(NamedTuple):
    text: str
    first: int
    last: int


class _Match(NamedTuple):
    likeness: float
    words: Sequence[_Word]
    listed: tuple[str, ...]


class Roster:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = sorted({words for name in names if len(words := tuple(name.split())) > 1})
        self._outlines = [_outline("".join(map(_key, name))) for name in self._names]

    def __len__(self) -> int:
        return len(self._names)

    def respell(self, captions: Captions) -> Captions:
        """The very same object, where there is nothing to mend."""
        if not captions.english:
            return captions
        by_ear, text = captions.source == "transcribed", captions.text
        runs = list(_runs(captions, by_ear))
        matches = [match for run in runs for match in self._matches(run, by_ear)]
        edits = [(m.words[0].first, m.words[-1].last, _respelt(m)) for m in matches]
        surnames = {match.listed[-1] for match in matches}
        named = {(mention.first, mention.last) for mention in captions.mentions}
        taken = {word for match in matches for word in match.words}
        for word in (word for run in runs for word in run if word[1:] in named):
            if word not in taken and (surname := _surname_for(word.text, surnames, by_ear)):
                edits.append((word.first, word.last, surname))
        cased = [(a, b, new.upper() if text[a:b][-2:].isupper() else new) for a, b, new in edits]
        changes = sorted(edit for edit in cased if edit[2] != text[edit[0] : edit[1]])
        if changes:
            captions = replace(find_names(_edited(captions.cues, changes)), source=captions.source)
        return _marked(captions, surnames) if by_ear else captions

    def _matches(self, run: Sequence[_Word], by_ear: bool) -> Iterator[_Match]:
        spans = (
            run[first:last]
            for first in range(len(run))
            for last in range(first + 2, min(first + LONGEST_NAME, len(run)) + 1)
        )
        taken: set[_Word] = set()
        for match in sorted(filter(None, (self._match(s, by_ear) for s in spans)), reverse=True):
            if taken.isdisjoint(match.words):
                taken.update(match.words)
                yield match

    def _match(self, words: Sequence[_Word], by_ear: bool) -> _Match | None:
        heard = [_key(word.text) for word in words]
        near = process.extract(
            _outline("".join(heard)),
            self._outlines,
            scorer=Indel.normalized_similarity,
            limit=SHORTLIST,
            score_cutoff=PART_BY_EAR,
        )
        fitting = []
        for *_, index in near:
            listed = [_key(word) for word in self._names[index]]
            likeness = _likeness("".join(heard), "".join(listed))
            if _fits(heard, listed, likeness, by_ear):
                fitting.append(_Match(likeness, words, self._names[index]))
        if not fitting:
            return None
        best, *rivals = sorted(fitting, reverse=True)
        return None if rivals and best.likeness - rivals[0].likeness < LEAD else best


def _marked(captions: Captions, surnames: Collection[str]) -> Captions:
    """With the mentions of these listed people known for such."""
    text, keys = captions.text, set(map(_key, surnames))
    mentions = tuple(
        replace(each, listed=each.listed or _key(text[each.first : each.last].split()[-1]) in keys)
        for each in captions.mentions
    )
    return captions if mentions == captions.mentions else replace(captions, mentions=mentions)


def _key(word: str) -> str:
    return fold(word).replace(" ", "")


def _outline(key: str) -> str:
    """Without the differences that an ear misses most: vowels, and voicing."""
    return re.sub(r"(.)\1+", r"\1", sound(key).translate(_CONFUSED))


def _likeness(one: str, other: str) -> float:
    forms = ((sound(one), sound(other)), (_outline(one), _outline(other)))
    return sum(Levenshtein.normalized_similarity(*pair) for pair in forms) / len(forms)


def _is_known_surname(key: str) -> bool:
    entry = look_up(key)
    return max(entry.surname, entry.capitalised if entry.person > 0.5 else 0) >= FAMILIAR


def _same_surname(heard: str, listed: str, by_ear: bool, least: float = PART_BY_EAR) -> bool:
    """A known surname is taken at its word, unless it sounds the same as the listed one."""
    if _is_known_surname(heard):
        return sound(heard) == sound(listed)
    return same_surname(heard, listed) or (by_ear and _likeness(heard, listed) >= least)


def _fits(heard: list[str], listed: list[str], likeness: float, by_ear: bool) -> bool:
    if "".join(heard) == "".join(listed):
        return True
    given, surname = (heard[0], listed[0]), ("".join(heard[1:]), "".join(listed[1:]))
    if len(heard) != len(listed) and _likeness(*surname) < BY_EAR:
        return False  # a word more or less, and not just a space
    if same_first_name(*given) and _same_surname(*surname, by_ear):
        return True
    if not by_ear or likeness < BY_EAR:
        return False
    if _same_surname(*surname, by_ear):  # a relative has the surname too
        both_familiar = min(look_up(name).first_name for name in given) >= FAMILIAR
        return not both_familiar and _likeness(*given) >= PART_BY_EAR
    return likeness >= RUN_TOGETHER and sound(given[0]) != sound(given[1])


def _respelt(match: _Match) -> str:
    """Bob stays Bob, though the list has Robert."""
    said, listed = match.words[0].text, match.listed[0]
    short = (
        same_first_name(_key(said), _key(listed)) and _likeness(_key(said), _key(listed)) < BY_EAR
    )
    return " ".join((said if short else listed, *match.listed[1:]))


def _surname_for(word: str, surnames: Iterable[str], by_ear: bool) -> str | None:
    """A surname alone is mended only to that of someone whom the programme names in full."""
    if look_up(word).first_name >= FAMILIAR:
        return None
    fitting = [name for name in surnames if _same_surname(_key(word), _key(name), by_ear, BY_EAR)]
    return fitting[0] if len(fitting) == 1 else None


def _runs(captions: Captions, by_ear: bool) -> Iterator[list[_Word]]:
    """Words side by side that may be a name. A misheard one may have only its capitals left."""
    text = captions.text
    named = {at for mention in captions.mentions for at in range(mention.first, mention.last)}
    run: list[_Word] = []
    for found in _WORD.finditer(text):
        if found.start() in named or (by_ear and found[0][0].isupper()):
            if run and text[run[-1].last : found.start()] != " ":
                yield run
                run = []
            run.append(_Word(found[0], *found.span()))
    yield run


def _edited(cues: Sequence[Cue], edits: Sequence[tuple[int, int, str]]) -> list[Cue]:
    """A name that runs over two cues goes whole into the first."""
    letters = list(" ".join(cue.text for cue in cues))
    for first, last, new in edits:
        letters[first:last] = [new, *[""] * (last - first - 1)]
        while 0 < last < len(letters) and letters[last] != " ":  # and so does its full stop
            letters[first], letters[last], last = letters[first] + letters[last], "", last + 1
    edited, offset = [], 0
    for cue in cues:
        if text := "".join(letters[offset : offset + len(cue.text)]).strip():
            edited.append(replace(cue, text=text))
        offset += len(cue.text) + 1
    return edited
