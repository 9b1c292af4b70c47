"""Whom "he", "she" and "the mayor" stand for.

A script often names somebody once and then leads into their words with "She spoke at the town
hall." Such a reference is resolved to the person who has lately been the subject of a sentence.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from newsface.captions.titles import TITLES
from newsface.naming.candidates import Form

NAME = "<name>"
FADE = 0.6  # of a person's prominence, with each sentence
TITLE_FADE = 0.5  # of a person's hold on a title, each time it is given to somebody else
AS_OBJECT = 0.25  # the prominence gained by any mention that is not a subject
UNNAMED = 0.08  # the prominence of everybody who was never named
LEAST_SURE = 0.4

_PRONOUNS = {"he": -1, "he's": -1, "he'd": -1, "she": 1, "she's": 1, "she'd": 1}
_VERB = r"""(?:\w{2,}ed|\w{2,}[^s]s|is|was|has|had|will|would|can|could|did|said|told|spoke|met|
    made|took|went|came|gave|got|left|lost|won|led|held|began|put|set|saw|wrote|ran|found|kept|sent|
    thought|felt|knew|grew|became|brought|spent|sat|stood|hit|\w+n't)\b""".replace("\n    ", "")
_PREDICATE = re.compile(
    rf"(?:, .*?, |of (?:\S+ ){{1,5}}?|(?:\w+ly|today|also|now|then|still|later|never) )?{_VERB}"
)
_NOT_A_VERB = re.compile(r"(?:as|this|his|its|plus|perhaps)\b")


class Reference(NamedTuple):
    turn: int
    sentence: int
    word: int
    person: int
    form: Form
    confidence: float


def is_subject(after: str) -> bool:
    """Whether the words after a name are what it does."""
    return bool(_PREDICATE.match(after)) and not _NOT_A_VERB.match(after)


def find_references(
    turns: Sequence[Sequence[Sequence[str]]],
    named: Mapping[tuple[int, int, int], int],
    femininity: Sequence[float],
) -> Iterator[Reference]:
    """`named` has the person at each turn, sentence and word that is a NAME."""
    holders: dict[str, dict[int, float]] = {}
    left: list[dict[int, float]] = [{}, {}]  # the prominence with which each turn ended
    for turn, sentences in enumerate(turns):
        # A narrator picks up where they stopped, whatever was said in between.
        prominence = _faded(left[-1], FADE**2) | _faded(left[-2], 1)
        for row, words in enumerate(sentences):
            prominence = _faded(prominence, FADE)
            present: set[int] = set()
            gain = 1.0
            for column, word in enumerate(words):
                if word == NAME:
                    person = named[turn, row, column]
                    for title in TITLES.intersection(words[max(0, column - 3) : column]):
                        holders[title] = _faded(holders.get(title, {}), TITLE_FADE) | {person: 1}
                elif word in _PRONOUNS or (word in holders and _stands_alone(words, column)):
                    sign = _PRONOUNS.get(word)
                    fitting = (
                        {who: p * (1 + sign * femininity[who]) for who, p in prominence.items()}
                        if sign
                        else {w: p * (0.5 + prominence.get(w, 0)) for w, p in holders[word].items()}
                    )
                    person = max(fitting, key=fitting.__getitem__, default=-1)
                    sure = fitting.get(person, 0) / (sum(fitting.values()) + UNNAMED)
                    if sure < LEAST_SURE or person in present:
                        continue
                    yield Reference(turn, row, column, person, "pronoun" if sign else "title", sure)
                else:
                    continue
                subject = word in _PRONOUNS or is_subject(" ".join(words[column + 1 :]))
                prominence[person] = prominence.get(person, 0) + gain * (subject or AS_OBJECT)
                gain *= 0.5 if subject else 1
                present.add(person)
        left = [left[-1], prominence]


def _stands_alone(words: Sequence[str], column: int) -> bool:
    """The title is that of somebody already known: "the mayor said", "Senator, why?"."""
    after = words[column + 1 : column + 4]
    if NAME in after or after[:1] in (["of"], ["elect"]) or TITLES.intersection(after[:1]):
        return False
    before = words[column - 1] if column else ","
    return before in ("the", "mr", "madam") or (
        before == "," and after[:1] in ([","], ["."], ["?"])
    )


def _faded(prominence: Mapping[int, float], fade: float) -> dict[int, float]:
    return {who: p * fade for who, p in prominence.items() if p * fade > UNNAMED / 4}
