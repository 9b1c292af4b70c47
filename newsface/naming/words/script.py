"""The captions as a script: turns of sentences, with each name in its place."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from newsface.captions.titles import SHORT_TITLES, TITLES
from newsface.captions.transcript import Transcript
from newsface.conclusions import Turn
from newsface.naming.candidates import Form, resolve_mentions
from newsface.records import Mention

NAME = "<name>"
MR = {"mr", "mister", "sir", "lord", "father", "brother", "king", "prince", "congressman"}
MS = {"mrs", "ms", "miss", "madam", "dame", "lady", "sister", "queen", "princess", "congresswoman"}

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


@dataclass(frozen=True, eq=False)
class Script:
    transcript: Transcript
    turns: tuple[Turn, ...]
    sentences: tuple[list[Sentence], ...]  # for each turn; never empty
    words: tuple[list[str], ...]  # for each turn, its sentences run together
    people: tuple[str, ...]
    spoken: tuple[Spoken, ...]


def read_script(transcript: Transcript, turns: Sequence[Turn]) -> Script:
    mentions = sorted(transcript.mentions, key=lambda mention: mention.first)
    people, resolved = resolve_mentions(transcript.text, mentions)
    starts = [mention.first for mention in mentions]
    all_sentences, spoken = [], []
    for number, turn in enumerate(turns):
        inside = range(bisect_right(starts, turn.first - 1), bisect_right(starts, turn.last - 1))
        sentences, places = _sentences(transcript.text, turn, [mentions[i] for i in inside])
        all_sentences.append(sentences)
        for index, (row, column) in zip(inside, places, strict=True):
            words, lead = sentences[row].words, column
            while lead and words[lead - 1] in TITLES and words[lead - 1] not in _STAFF_TITLES:
                lead -= 1
            following = sentences[row + 1].words if row + 1 < len(sentences) else []
            spoken.append(
                Spoken(
                    *resolved[index],
                    mention=mentions[index],
                    time=transcript.time_at(mentions[index].first),
                    turn=number,
                    sentence=row,
                    remaining=len(sentences) - row - 1,
                    title=words[column - 1] if lead < column else "",
                    before=" ".join(words[:lead]),
                    after=" ".join(words[column + 1 :]),
                    following=" ".join(following),
                )
            )
    joined = tuple([word for s in sentences for word in s.words] for sentences in all_sentences)
    return Script(transcript, tuple(turns), tuple(all_sentences), joined, people, tuple(spoken))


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
