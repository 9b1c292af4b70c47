"""A learned reading of the script: what kind of person says each turn, and whom each name means."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from newsface.captions.transcript import Transcript
from newsface.conclusions import Turn
from newsface.naming.readers import Readers, Row
from newsface.naming.words.cues import CUES
from newsface.naming.words.references import NAME
from newsface.naming.words.script import Script, Spoken, read_script
from newsface.records import Floats

# The outputs of the "mention" reader. The person named says this turn, the one before it, the one
# after it, or any turn close by; and they work for the programme.
OWN, PREVIOUS, NEXT, NEARBY, STAFF = range(5)
# The outputs of the "turn" and "role" readers.
ANCHOR, REPORTER, SUBJECT = range(3)

STEM = 6  # letters
WINDOW = 8  # words on each side of a name


@dataclass(frozen=True, eq=False)
class Reading:
    script: Script
    cues: list[dict[int, float]]  # for each mention, the cues that hold, by index into CUES
    meanings: Floats  # (mentions, 5)
    kinds: Floats  # (turns, 3), from each turn's wording

    @cached_property
    def mentions_in(self) -> list[list[int]]:
        """For each turn, its mentions."""
        found: list[list[int]] = [[] for _ in self.script.turns]
        for index, mention in enumerate(self.script.spoken):
            found[mention.turn].append(index)
        return found

    @cached_property
    def topics(self) -> list[set[str]]:
        return [topic_words(words) for words in self.script.words]

    @cached_property
    def strongest(self) -> Floats:
        """For each turn, the highest of each meaning among its mentions."""
        highest = np.zeros((len(self.script.turns), self.meanings.shape[1]))
        np.maximum.at(highest, [mention.turn for mention in self.script.spoken], self.meanings)
        return highest


@lru_cache(maxsize=1)
def read_once(transcript: Transcript, turns: tuple[Turn, ...], readers: Readers) -> Reading:
    """Roles and bags are separate stages that need the same reading."""
    return read(read_script(transcript, turns), readers)


def read(script: Script, readers: Readers) -> Reading:
    cues, kinds = find_cues(script), shares(readers.turn(turn_rows(script)))
    return Reading(script, cues, readers.mention(mention_rows(script, cues, kinds)), kinds)


def topic_words(words: Iterable[str]) -> set[str]:
    """Stems of the words that are long enough to carry meaning."""
    return {word[:STEM] for word in words if len(word) >= STEM and word != NAME}


def shares(probabilities: Floats) -> Floats:
    return probabilities / probabilities.sum(axis=1, keepdims=True)


def find_cues(script: Script) -> list[dict[int, float]]:
    return [
        {index: float(value) for index, cue in enumerate(CUES) if (value := cue.test(mention))}
        for mention in script.spoken
    ]


def mention_rows(script: Script, cues: list[dict[int, float]], kinds: Floats) -> list[Row]:
    """The names themselves are hidden, so that nothing is learned about any person."""
    rows: list[Row] = []
    seen: set[int] = set()
    padded = np.pad(kinds, ((1, 1), (0, 0))).tolist()
    last_in = {mention.turn: mention.person for mention in script.spoken}
    first_in = {mention.turn: mention.person for mention in reversed(script.spoken)}
    for mention, held in zip(script.spoken, cues, strict=True):
        closing, opening = _band(mention.remaining), _band(mention.sentence)
        row = _wording(mention)
        marks = [
            f"closing {closing}",
            f"opening {opening}",
            f"{mention.form} closing {closing}",
            f"{mention.form} opening {opening}",
            f"{mention.form} new {mention.person not in seen}",
            f"last {last_in[mention.turn] == mention.person} closing {closing}",
            f"first {first_in[mention.turn] == mention.person} opening {opening}",
            f"title {mention.title}",
            f"ends {mention.after[-1:] == '?'} {script.words[mention.turn][-1] == '?'} {closing}",
        ]
        row |= dict.fromkeys(marks, 1.0)
        row[f"unsure {mention.by_name}"] = 3 * (1 - mention.mention.confidence)
        for step, shares_of_turn in enumerate(padded[mention.turn : mention.turn + 3], -1):
            edge = min(mention.sentence if step < 0 else mention.remaining, 2)
            for kind, share in enumerate(shares_of_turn):
                row[f"turn {step} kind {kind} {mention.form}"] = share
                row[f"turn {step} kind {kind} edge {edge}"] = share
        for index, value in held.items():
            name = CUES[index].name
            row[f"cue {name}"] = value
            row[f"cue {name} by subject"] = value * padded[mention.turn + 1][SUBJECT]
            row[f"cue {name} to subject"] = value * padded[mention.turn + 2][SUBJECT]
            row[f"cue {name} closing {min(mention.remaining, 2)}"] = value
            row[f"cue {name} opening {min(mention.sentence, 1)}"] = value
        seen.add(mention.person)
        rows.append(row)
    return rows


def _wording(mention: Spoken) -> dict[str, float]:
    before = ["^", "^", "^", *mention.before.split()]
    after = [*mention.after.split(), "$", "$", "$"]
    late, early = mention.remaining <= 1, mention.sentence == 0
    row = {f"then {word}": 0.25 for word in mention.following.split()[:WINDOW]}
    row |= {f"left {word}": 0.4 for word in before[-WINDOW:]}
    row |= {f"right {word}": 0.4 for word in after[:WINDOW]}
    row |= {f"left {a} {b}": 0.3 for a, b in pairwise(before[-WINDOW:])}
    row |= {f"right {a} {b}": 0.3 for a, b in pairwise(after[:WINDOW])}
    phrases = [
        f"{before[-1]} _",
        f"{before[-2]} {before[-1]} _",
        f"_ {after[0]}",
        f"_ {after[0]} {after[1]}",
        f"{before[-1]} _ {after[0]}",
        f"{mention.form} {before[-1]} _ {after[0]}",
        f"late {late} {before[-1]} _ {after[0]}",
        f"early {early} {before[-1]} _ {after[0]}",
    ]
    return row | dict.fromkeys(phrases, 0.6)


def turn_rows(script: Script) -> list[Row]:
    rows: list[Row] = []
    for index, turn in enumerate(script.turns):
        words = script.words[index] or ["."]
        present = {*words, *(f"{a} {b}" for a, b in pairwise(words))}
        row = dict.fromkeys(present, 2 / math.sqrt(len(present) + 8))
        marks = [
            f"^ {words[0]}",
            f"^ {' '.join(words[:2])}",
            f"{words[-1]} $",
            f"{' '.join(words[-2:])} $",
            f"length {int(math.log2(len(words)))}",
        ]
        if index:
            marks.append(f"follows {' '.join(script.words[index - 1][-1:])}")
        if turn.marks_story:
            marks.append("opens a story")
        rows.append(row | dict.fromkeys(marks, 0.4))
    return rows


def _band(count: int) -> int:
    return count if count < 3 else 3 if count < 6 else 6
