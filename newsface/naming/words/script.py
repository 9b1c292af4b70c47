"""The captions as a script: turns of sentences, with each name in its place."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeAlias

from newsface.captions.titles import SHORT_TITLES, TITLES
from newsface.captions.transcript import Transcript
from newsface.conclusions import Turn
from newsface.naming.candidates import MR, MS, Form, name_femininity, resolve_mentions
from newsface.naming.words.references import NAME, find_references
from newsface.records import Mention

Place: TypeAlias = tuple[int, int, int]  # turn, sentence, word


# Initials (U.S.), words with apostrophes, a dash, or one mark of punctuation.
_TOKEN = re.compile(r"(?:[^\W\d]\.){2,}|\w+(?:['’]\w+)*|['’][sS]\b|--|[.?!]+|[,:;\"♪]")
_ASIDE = re.compile(r"\[[^\]]{0,60}\]|\([^)]{0,40}\)")
_ABBREVIATED = SHORT_TITLES | {"st", "jr", "sr", "vs", "mt", "ft"}
_STAFF_TITLES = {"correspondent", "reporter", "anchor", "analyst", "editor"}  # cues read these
LONGEST_SENTENCE = 60  # tokens; automatic captions have no full stops


@dataclass
class Sentence:
    first: int
    last: int
    words: list[str] = field(default_factory=list)  # lower case, each name replaced by NAME
    starts: list[int] = field(default_factory=list)


@dataclass(eq=False)
class Spoken:
    """One mention of a person, with the words round it."""

    person: int  # index into Script.people
    form: Form
    mention: Mention
    time: float
    turn: int
    sentence: int  # its place in the turn
    remaining: int  # sentences after it in the turn
    title: str  # the word before the name, if that is a title
    before: str  # the sentence up to the name and its titles
    after: str
    following: str  # the turn's next sentence

    @property
    def by_name(self) -> bool:
        return self.form not in ("pronoun", "title")


@dataclass(frozen=True, eq=False)
class Script:
    transcript: Transcript
    turns: tuple[Turn, ...]
    sentences: tuple[list[Sentence], ...]  # for each turn; never empty
    words: tuple[list[str], ...]  # for each turn, its sentences run together
    people: tuple[str, ...]
    femininity: tuple[float, ...]  # for each person, from -1 to 1, by their given name and titles
    spoken: tuple[Spoken, ...]


def read_script(transcript: Transcript, turns: Sequence[Turn]) -> Script:
    mentions = sorted(transcript.mentions, key=lambda mention: mention.first)
    people, resolved = resolve_mentions(transcript.text, mentions)
    starts = [mention.first for mention in mentions]
    sentences: list[list[Sentence]] = []
    found: dict[Place, tuple[int, Form, Mention]] = {}
    for number, turn in enumerate(turns):
        inside = range(bisect_left(starts, turn.first), bisect_left(starts, turn.last))
        own, places = _sentences(transcript.text, turn, [mentions[index] for index in inside])
        sentences.append(own)
        for index, (row, column) in zip(inside, places, strict=True):
            found[number, row, column] = *resolved[index], mentions[index]

    def spoken_at(place: Place) -> Spoken:
        return _spoken(sentences[place[0]], place, *found[place], transcript)

    named = [spoken_at(place) for place in found]
    femininity = _femininity(people, named)
    words = [[sentence.words for sentence in own] for own in sentences]
    referring = []
    for each in find_references(words, {at: who for at, (who, *_) in found.items()}, femininity):
        sentence = sentences[each.turn][each.sentence]
        first = sentence.starts[each.word]
        mention = Mention(first, first + len(sentence.words[each.word]), each.confidence)
        found[each[:3]] = each.person, each.form, mention
        referring.append(spoken_at(each[:3]))
    return Script(
        transcript=transcript,
        turns=tuple(turns),
        sentences=tuple(sentences),
        words=tuple(list(chain.from_iterable(own)) for own in words),
        people=people,
        femininity=femininity,
        spoken=tuple(sorted(named + referring, key=lambda each: each.mention.first)),
    )


def _spoken(
    sentences: Sequence[Sentence],
    place: Place,
    person: int,
    form: Form,
    mention: Mention,
    transcript: Transcript,
) -> Spoken:
    turn, row, column = place
    words, lead = sentences[row].words, column
    while lead and words[lead - 1] in TITLES and words[lead - 1] not in _STAFF_TITLES:
        lead -= 1
    title = words[column - 1] if lead < column else ""
    if form == "title" and lead and words[lead - 1] == "the":
        lead -= 1
    return Spoken(
        person=person,
        form=form,
        mention=mention,
        time=transcript.time_at(mention.first),
        turn=turn,
        sentence=row,
        remaining=len(sentences) - row - 1,
        title=title,
        before=" ".join(words[:lead]),
        after=" ".join(words[column + 1 :]),
        following=" ".join(sentences[row + 1].words) if row + 1 < len(sentences) else "",
    )


def _femininity(people: Sequence[str], named: Sequence[Spoken]) -> tuple[float, ...]:
    with_given_name = {mention.person for mention in named if mention.form != "surname"}
    signs = [name_femininity(name) * (n in with_given_name) for n, name in enumerate(people)]
    for mention in named:
        signs[mention.person] += (mention.title in MS) - (mention.title in MR)
    return tuple(max(-1.0, min(1.0, sign)) for sign in signs)


def _sentences(
    text: str, turn: Turn, mentions: Sequence[Mention]
) -> tuple[list[Sentence], list[tuple[int, int]]]:
    """A turn's sentences, and the sentence and word that each mention became."""
    sentences = [Sentence(turn.first, turn.last)]
    places, ended = [], False
    for word, first, last in _tokens(text, turn, mentions):
        current = sentences[-1]
        stop = word[0] in ".?!"
        if stop and (ended or not current.words or current.words[-1] in _ABBREVIATED):
            continue
        if word == '"' and ended and text[first - 1] != " ":
            continue
        if ended or len(current.words) >= LONGEST_SENTENCE:
            current = Sentence(first, last)
            sentences.append(current)
        if not current.words:
            current.first = first
        if word == NAME:
            places.append((len(sentences) - 1, len(current.words)))
        current.words.append(("?" if "?" in word else ".") if stop else word)
        current.starts.append(first)
        current.last, ended = last, stop
    return sentences, places


def _tokens(text: str, turn: Turn, mentions: Sequence[Mention]) -> Iterator[tuple[str, int, int]]:
    offset = turn.first
    for mention in (*mentions, None):
        stretch = text[offset : mention.first if mention else turn.last]
        for match in _TOKEN.finditer(_ASIDE.sub(lambda aside: " " * len(aside[0]), stretch)):
            yield match[0].lower().replace("’", "'"), offset + match.start(), offset + match.end()
        if mention:
            yield NAME, mention.first, mention.last
            offset = mention.last
