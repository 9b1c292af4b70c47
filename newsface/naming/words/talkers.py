"""Which turns are one person's, where voice tags are missing or may be wrong."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from newsface.naming.readers import Reader, Row
from newsface.naming.words.reading import ANCHOR, NEXT, OWN, PREVIOUS, REPORTER, SUBJECT, Reading

OVERRULE = 0.5  # the probability of a wrong voice, from which a turn is taken from its speaker
LOOK_BACK = 10  # turns among which one of unknown voice may find its speaker
WEAKEST_LINK = 0.04
STRAY = 12  # turns; one so far from its speaker's others stands alone
KINDS = {"anchor": ANCHOR, "reporter": REPORTER, "subject": SUBJECT}
_CHAT = {"i", "i'm", "you", "you're", "yeah", "oh", "well", "like", "just", "really", "know"}
_THIRD_PERSON = {"he", "he's", "his", "him", "she", "she's", "her"}

Links = list[dict[int, float]]  # for each talker, the probability that another is the same person


@dataclass(frozen=True)
class Talker:
    """Turns that are taken to be one person's."""

    speaker: int
    turns: tuple[int, ...]
    loose: bool  # a single turn of unknown voice, which may belong with any other


def turns_by_speaker(reading: Reading) -> dict[int, list[int]]:
    spoken: dict[int, list[int]] = {}
    for index, turn in enumerate(reading.script.turns):
        spoken.setdefault(turn.speaker, []).append(index)
    return spoken


def find_talkers(
    reading: Reading, voiced: Collection[int], doubts: Mapping[int, float]
) -> list[Talker]:
    """`voiced` has the speakers known by a voice or a tag; `doubts` is by turn."""
    talkers = []
    for speaker, turns in turns_by_speaker(reading).items():
        kept = tuple(turn for turn in turns if doubts.get(turn, 0) < OVERRULE)
        if kept:
            talkers.append(Talker(speaker, kept, len(turns) == 1 and speaker not in voiced))
        talkers += [Talker(speaker, (turn,), True) for turn in turns if turn not in kept]
    return sorted(talkers, key=lambda talker: talker.turns[0])


def owners(talkers: Sequence[Talker]) -> list[int]:
    """For each turn, its talker."""
    owner = {turn: index for index, talker in enumerate(talkers) for turn in talker.turns}
    return [owner[turn] for turn in range(len(owner))]


def doubt_rows(reading: Reading, trusted: Collection[int] = ()) -> dict[int, Row]:
    """How ill each turn fits its voice, for all speakers of several turns who are not trusted."""
    script, kinds = reading.script, reading.kinds
    voices = [turn.speaker for turn in script.turns]
    spoken = turns_by_speaker(reading)
    # A change of speaker that the captions mark and the voices deny shows how good the voices are.
    denied = {
        index
        for index, (a, b) in enumerate(pairwise(script.turns), 1)
        if a.speaker == b.speaker and script.transcript.text.startswith(">> ", b.first)
    }
    rows: dict[int, dict[str, float]] = {}
    strays = 0.0
    for speaker, turns in spoken.items():
        if len(turns) == 1 or speaker in trusted:
            continue
        total = kinds[turns].sum(axis=0)
        for place, turn in enumerate(turns):
            back = turn - turns[place - 1] if place else math.inf
            ahead = turns[place + 1] - turn if place + 1 < len(turns) else math.inf
            others = (total - kinds[turn]) / (len(turns) - 1)
            strays += others[SUBJECT] * (place > 0 and min(back, ahead) > STRAY)
            around = [voices[t] if 0 <= t < len(voices) else -1 for t in range(turn - 2, turn + 3)]
            rows[turn] = {
                f"back {_steps(back)}": 1,
                f"ahead {_steps(ahead)}": 1,
                f"nearest {_steps(min(back, ahead))}": 1,
                "turns": math.log(len(turns)) / 3,
                "close turns": sum(abs(t - turn) <= 8 for t in turns[max(0, place - 4) :][:9]) / 5,
                "alike": float(others @ kinds[turn]),
                "denied": turn in denied,
                "next denied": turn + 1 in denied,
                "gap in another's turns": around[0] == around[4] != speaker,
                "between one's turns": around[1] == around[3] != speaker,
                **{f"usually {name}": others[kind] for name, kind in KINDS.items()},
                **turn_traits(reading, turn, "this"),
                **turn_traits(reading, turn - 1, "previous"),
                **turn_traits(reading, turn + 1, "next"),
            }
    noise = {
        "denials": math.sqrt(len(denied) / (len(voices) + 20)) * 4,
        "strays": math.sqrt(strays / (len(voices) + 20)) * 4,
    }
    return {turn: row | noise for turn, row in rows.items()}


def link_rows(
    reading: Reading,
    talkers: Sequence[Talker],
    opinions: Sequence[Mapping[int, float]],
    story_of: Sequence[int],
) -> dict[tuple[int, int], Row]:
    """For a talker's first turn and each turn shortly before it: did they last speak there?"""
    topics, kinds, strongest = reading.topics, reading.kinds, reading.strongest
    owner = owners(talkers)
    if not any(talker.loose for talker in talkers):
        return {}
    earlier = [turn_traits(reading, turn, "earlier") for turn in range(len(owner))]
    rows: dict[tuple[int, int], Row] = {}
    for talker, opinion in zip(talkers, opinions, strict=True):
        turn = talker.turns[0]
        fixed = {
            **turn_traits(reading, turn, "this"),
            **turn_traits(reading, turn - 1, "previous"),
            "this named": max(opinion.values(), default=0),
            "this loose": talker.loose,
        }
        passed: set[int] = set()
        alike_between = called_between = 0.0
        for other in range(turn - 1, max(-1, turn - LOOK_BACK - 1), -1):
            them, theirs = talkers[owner[other]], opinions[owner[other]]
            alike = float(kinds[turn] @ kinds[other])
            if (talker.loose or them.loose) and owner[other] not in passed:
                shared = len(topics[turn] & topics[other])
                rows[turn, other] = {
                    **fixed,
                    **earlier[other],
                    f"back {turn - other}": 1,
                    "alike": alike,
                    "alike between": min(alike_between, 3),
                    "called between": min(called_between, 2),
                    "same name": sum(p * theirs.get(who, 0) for who, p in opinion.items()) ** 0.5,
                    "earlier named": max(theirs.values(), default=0),
                    "earlier loose": them.loose,
                    "earlier goes on": them.turns[-1] > turn,
                    "same voice": them.speaker == talker.speaker,
                    "same story": story_of[turn] == story_of[other],
                    "same topic": 4
                    * shared
                    / math.sqrt(len(topics[turn]) * len(topics[other]) + 9),
                    "names earlier": _names(reading, turn, theirs),
                    "named by earlier": _names(reading, other, opinion),
                    "earlier recalled": _names(reading, turn - 1, theirs),
                }
            passed.add(owner[other])
            alike_between += alike
            called_between += strongest[other, NEXT]
    return rows


def find_links(
    talkers: Sequence[Talker], rows: Mapping[tuple[int, int], Row], reader: Reader
) -> Links:
    """Follow the chains of "last spoke there"."""
    owner = owners(talkers)
    steps: Links = [{} for _ in talkers]
    for (turn, other), p in zip(rows, reader(list(rows.values()))[:, 0].tolist(), strict=True):
        steps[owner[turn]][owner[other]] = p
    links: Links = [{} for _ in talkers]
    for index, step in enumerate(steps):
        total = sum(step.values())
        same: dict[int, float] = {}
        for through, p in step.items():
            if p >= WEAKEST_LINK / 4:
                for other, onward in (*links[through].items(), (through, 1.0)):
                    same[other] = same.get(other, 0) + p / max(total, 1) * onward
        for other, p in same.items():
            if p >= WEAKEST_LINK:
                links[index][other] = links[other][index] = p
    return links


def _names(reading: Reading, turn: int, opinion: Mapping[int, float]) -> float:
    """How likely it is that a turn names the holder of an opinion."""
    named = {reading.script.spoken[mention].person for mention in reading.mentions_in[turn]}
    return sum(opinion.get(person, 0) for person in named)


def turn_traits(reading: Reading, turn: int, which: str) -> dict[str, float]:
    if not 0 <= turn < len(reading.kinds):
        return {}
    words, strongest = reading.script.words[turn], reading.strongest[turn].tolist()
    kinds = reading.kinds[turn].tolist()
    return {
        **{f"{which} {name}": kinds[kind] for name, kind in KINDS.items()},
        f"{which} length": float(np.log1p(len(words))) / 4,
        f"{which} chats": sum(word in _CHAT for word in words) / (len(words) + 5) * 8,
        f"{which} says he": sum(word in _THIRD_PERSON for word in words[:20]) / 2,
        f"{which} asks": words[-1:] == ["?"],
        f"{which} breaks off": words[-1:] == ["--"],
        f"{which} opens story": reading.script.turns[turn].marks_story,
        f"{which} names self": strongest[OWN],
        f"{which} names previous": strongest[PREVIOUS],
        f"{which} names next": strongest[NEXT],
    }


def _steps(count: float) -> str:
    return str(next((n for n in (1, 2, 3, 4, 6, STRAY, 30) if count <= n), count < math.inf))
