"""From mentions to people: which spellings and part-names in a programme are one person."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import Literal, TypeAlias

from rapidfuzz import fuzz, process

from newsface.captions.lexicon import female_share, look_up
from newsface.captions.likeness import same_first_name, same_surname, sound
from newsface.captions.spelling import SUFFIXES, fold, group_spellings, proper_case, same_person
from newsface.records import Mention

Form: TypeAlias = Literal["full", "surname", "given", "pronoun", "title"]

ALIKE = 65  # out of 100; only words as similar are compared closely
GIVEN_NAME_REACH = 12_000  # characters, about twelve minutes: many people share a given name
AHEAD = 3  # a full name yet to come counts as this many times further off than one just said
SURE_SEX = 0.8

_COURTESY = re.compile(r"\b(?:(mrs|ms|miss)|mr)\.? $", re.I)


def name_parts(name: str) -> list[str]:
    parts = fold(name).split()
    return [part for part in parts if part not in SUFFIXES] or parts or [name]


def resolve_mentions(
    text: str, mentions: Sequence[Mention]
) -> tuple[tuple[str, ...], list[tuple[int, Form]]]:
    """The people named in a text, and for each mention who is meant and by which form."""
    written = [text[mention.first : mention.last] for mention in mentions]
    for index, (one, other) in enumerate(pairwise(mentions)):
        if _share_a_surname(written[index], text[one.last : other.first], written[index + 1]):
            written[index] += " " + written[index + 1].split()[-1]
    parts = {name: name_parts(name) for name in written}
    groups = group_spellings([name for name in written if len(name.split()) > 1])
    people = [proper_case(group[0]) for group in groups]
    person_of = {name: person for person, group in enumerate(groups) for name in group}
    surnames: dict[str, list[tuple[int, int]]] = {}
    given_names: dict[str, list[tuple[int, int]]] = {}
    for mention, name in zip(mentions, written, strict=True):
        if name in person_of:
            surnames.setdefault(parts[name][-1], []).append((mention.first, person_of[name]))
            given_names.setdefault(parts[name][0], []).append((mention.first, person_of[name]))

    alone: dict[str, int] = {}
    resolved: list[tuple[int, Form]] = []
    for mention, name in zip(mentions, written, strict=True):
        if name in person_of:
            resolved.append((person_of[name], "full"))
            continue
        word, at = parts[name][-1], mention.first
        courtesy = _COURTESY.search(text[max(0, at - 6) : at])
        as_surname = surnames.get(word, [])
        as_given = [] if courtesy else given_names.get(word, [])
        if not as_surname and not as_given:
            as_surname = surnames.get(_closest(word, surnames), [])
            if not as_surname and not courtesy:
                as_given = sorted(
                    place
                    for given, places in given_names.items()
                    if len(given) > 1 and same_first_name(word, given)
                    for place in places
                )
        if courtesy:
            as_surname = [p for p in as_surname if _may_be(people[p[1]], bool(courtesy[1]))]
        far, person = _nearest(as_surname, at)
        given_far, given_person = _nearest(as_given, at)
        reach = GIVEN_NAME_REACH if len({p for _, p in as_given}) > 1 else len(text) * AHEAD
        if given_far < min(far, reach):
            resolved.append((given_person, "given"))
        elif as_surname:
            resolved.append((person, "surname"))
        else:
            key = _closest(word, alone) or word
            if key not in alone:
                alone[key] = len(people)
                people.append(proper_case(name))
            given = not courtesy and female_share(word) is not None
            resolved.append((alone[key], "given" if given else "surname"))
    return tuple(people), resolved


def _share_a_surname(one: str, between: str, other: str) -> bool:
    """As in "Tobin and Ilsa Drummel", but not "Ashgrove and Ilsa Drummel"."""
    if between.lower() != " and " or " " in one or len(other.split()) != 2:
        return False
    entry = look_up(one)
    couple = name_femininity(one) * name_femininity(other) < -SURE_SEX
    return couple and entry.first_name > entry.surname


def name_femininity(name: str) -> float:
    """From -1, a man's given name, to 1, a woman's; 0 if it is either or unknown."""
    share = female_share(name.split()[0])
    return 0.0 if share is None else 2 * share - 1


def could_be(one: str, other: str) -> bool:
    """Whether two names fit one person. Either may be a surname or a given name alone."""
    ours, theirs = sorted((name_parts(one), name_parts(other)), key=len)
    return same_person(one, other) or ours == theirs[:1]


def names_like(shown: str, names: Iterable[str]) -> list[str]:
    """The names that could be this one, full names first."""
    return sorted((name for name in names if could_be(shown, name)), key=lambda n: " " not in n)


def fuller_name(shown: str, spoken: Sequence[str]) -> str:
    """A name as it is shown, unless that is one word and the captions have more."""
    return spoken[0] if spoken and " " not in shown and " " in spoken[0] else shown


def _closest(word: str, known: Collection[str]) -> str:
    """The known word of which this one is another spelling, if there is one."""
    near = process.extract(word, list(known), scorer=fuzz.ratio, score_cutoff=ALIKE, limit=3)
    return next((other for other, _, _ in near if _sounds_alike(word, other)), "")


def _sounds_alike(word: str, other: str) -> bool:
    return sound(word)[:1] == sound(other)[:1] and same_surname(word, other)


def _nearest(places: list[tuple[int, int]], at: int) -> tuple[float, int]:
    """Of (offset, person) pairs in order, the distance to the nearest and who that is."""
    index = bisect_left(places, (at, 0))
    near = places[max(0, index - 1) : index + 1]
    distances = [(at - first if first < at else (first - at) * AHEAD, who) for first, who in near]
    return min(distances, default=(float("inf"), -1))


def _may_be(name: str, woman: bool) -> bool:
    return name_femininity(name) * (-1 if woman else 1) < SURE_SEX
