"""Anchor, reporter or news subject: from a speaker's words, their turns and their banner."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from newsface.captions.transcript import Transcript
from newsface.conclusions import Appearance, Banner, Cast, Role, Story
from newsface.naming.readers import Readers, Row
from newsface.naming.shown import banners_by_speaker
from newsface.naming.turns import tags_reporter
from newsface.naming.words.reading import NEXT, OWN, PREVIOUS, STAFF, Reading, read_once, shares
from newsface.naming.words.talkers import KINDS, turns_by_speaker
from newsface.records import Floats, Span

ROLES: tuple[Role, ...] = ("anchor", "reporter", "subject")

# What each sign multiplies the odds of anchor, reporter and subject by.
_ROLE_LINES = (
    (re.compile(r"\b(co-?)?(anchor|host|presenter)\b", re.I), (50, 2, 1)),
    (re.compile(r"\b(report(er|ing)|correspondent|meteorologist)\b", re.I), (2, 50, 1)),
    (re.compile(r"^@|news\w*( ?\d+)?$|^(channel \d+|[kw][a-z]{2,3}\W*(tv|\d+))$", re.I), (7, 8, 1)),
    (re.compile(r"\w"), (1, 1, 8)),
)
TAGGED_REPORTER = (1, 200, 1)
ONE_OF_MANY = (1, 1, 3)
KEEPS_RETURNING = (10, 1, 1)
NARRATES = (1, 6, 1)

MANY = 3  # voices
RETURN_AFTER = 45.0  # seconds of silence
LEAST_NARRATION = 15.0  # seconds off camera


def find_roles(
    transcript: Transcript,
    cast: Cast,
    stories: Sequence[Story],
    banners: Sequence[Banner],
    readers: Readers | None = None,
) -> tuple[Role | None, ...]:
    """A role for each speaker; None for a face that never speaks, or with nothing to go by."""
    readers = readers or Readers.shipped()
    reading = read_once(transcript, cast.turns, readers)
    spoken = turns_by_speaker(reading)
    rows = role_rows(reading, list(spoken.values()), story_numbers(cast.turns, stories))
    odds = dict(zip(spoken, shares(readers.role(rows)), strict=True))
    heard: dict[int, list[Appearance]] = {}
    for appearance in cast.appearances:
        if appearance.speaking:
            heard.setdefault(appearance.speaker, []).append(appearance)
    filmed = any(appearance.track is not None for appearance in cast.appearances)
    odds |= {n: _without_words(heard[n], filmed, len(heard)) for n in heard.keys() - odds.keys()}
    for speaker in {turn.speaker for turn in cast.turns if tags_reporter(turn.label)}:
        odds[speaker] = odds[speaker] * TAGGED_REPORTER
    for speaker, own in banners_by_speaker(cast, banners).items():
        line = next((banner.role_line for banner in own if banner.role_line), None)
        if speaker in odds and line:
            odds[speaker] = odds[speaker] * next((x for p, x in _ROLE_LINES if p.search(line)), 1)
    return tuple(
        ROLES[int(odds[speaker].argmax())] if _decisive(odds.get(speaker)) else None
        for speaker in range(len(cast.speakers))
    )


def story_numbers(spans: Sequence[Span], stories: Sequence[Story]) -> list[int]:
    starts = [story.start for story in stories[1:]]
    return [bisect_right(starts, span.middle) for span in spans]


def role_rows(
    reading: Reading, groups: Sequence[Sequence[int]], story_of: Sequence[int]
) -> list[Row]:
    """What is known of each group of turns that one person says."""
    script, strongest = reading.script, reading.strongest
    count = len(script.turns)
    lengths = np.array([len(words) + 1 for words in script.words], float)
    asks = np.array([words[-1:] == ["?"] for words in script.words], float)
    staff = np.zeros((count, 3))  # the person named as this, the last and the next speaker is staff
    turn_of = [mention.turn for mention in script.spoken]
    meanings = reading.meanings
    np.maximum.at(staff, turn_of, meanings[:, [OWN, PREVIOUS, NEXT]] * meanings[:, [STAFF]])
    traits = np.column_stack(
        [
            reading.kinds,
            np.log(lengths) / 4,
            asks,
            strongest[:, [OWN, PREVIOUS, NEXT]],
            staff,
            [turn.marks_story for turn in script.turns],
            np.diff(story_of, prepend=-1) != 0,
        ]
    )
    traits = np.pad(traits, ((2, 2), (0, 0)))
    around = np.hstack([traits[step : step + count] for step in range(5)])
    names = [f"{step - 2} {trait}" for step in range(5) for trait in range(traits.shape[1])]
    linked = 1 - len(groups) / max(count, 1)
    rows: list[Row] = []
    for group in groups:
        turns = list(group)
        weights = np.sqrt(lengths[turns])
        wording = weights @ np.log(reading.kinds[turns]) / weights.sum()
        first, last = script.turns[turns[0]], script.turns[turns[-1]]
        rows.append(
            {
                **dict(zip(names, (weights @ around[turns] / weights.sum()).tolist(), strict=True)),
                **{f"wording {name}": wording[kind] / 3 for name, kind in KINDS.items()},
                "turns": math.log(len(turns)) / 3,
                "words": math.log(lengths[turns].sum()) / 6,
                "stories": math.log(len({story_of[turn] for turn in turns})),
                "spread": (last.end - first.start) / (script.turns[-1].end + 60),
                "opens programme": turns[0] == 0,
                "voices known": min(1, 4 * linked),
                "names self as staff": staff[turns, 0].max(),
                "introduced as staff": staff[turns[0] - 1, 2] if turns[0] else 0,
                "thanked as staff": staff[turns[-1] + 1, 1] if turns[-1] + 1 < count else 0,
            }
        )
    return rows


def _decisive(odds: Floats | None) -> bool:
    return odds is not None and (odds == odds.max()).sum() == 1


def _without_words(heard: Sequence[Appearance], filmed: bool, voices: int) -> Floats:
    heard = sorted(heard, key=lambda appearance: appearance.start)
    returns = sum(b.start - a.end > RETURN_AFTER for a, b in pairwise(heard))
    unseen = sum(appearance.duration for appearance in heard if appearance.track is None)
    seen = sum(appearance.duration for appearance in heard) - unseen
    odds = np.array(ONE_OF_MANY if voices >= MANY else (1, 1, 1), float)
    if returns >= 3:
        odds *= KEEPS_RETURNING
    if filmed and unseen > max(seen, LEAST_NARRATION):
        odds *= NARRATES
    return odds
