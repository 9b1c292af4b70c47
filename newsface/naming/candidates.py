"""From mentions to people: which spellings and part-names in a programme are one person."""

from __future__ import annotations

import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import Literal, TypeAlias

from rapidfuzz import fuzz, process

from newsface.captions.lexicon import female_share, look_up
from newsface.captions.likeness import same_first_name, same_surname, sound
from newsface.captions.spelling import SUFFIXES, fold, group_spellings, proper_case, same_person
from newsface.captions.titles import TITLES
from newsface.records import Mention

Form: TypeAlias = Literal["full", "surname", "given", "pronoun", "title"]

ALIKE = 65  # out of 100; only words as similar are compared closely
GIVEN_NAME_REACH = 7000  # characters, about seven minutes: many people share a given name
AHEAD = 3  # a full name yet to come counts as this many times further off than one just said
GIVEN_LEAD = 0.5  # in the lexicon: three times as common a given name as a surname
SURE_NAME = 0.6  # a full name found with less confidence in all is not taken for a bare surname
SURE_SEX = 0.8

MR = {"mr", "mister", "sir", "lord", "father", "brother", "king", "prince", "congressman"}
MS = {"mrs", "ms", "miss", "madam", "dame", "lady", "sister", "queen", "princess", "congresswoman"}
OFFICES = {
    "president",
    "lady",
    "senator",
    "governor",
    "mayor",
    "secretary",
    "judge",
}  # one at a time
BEFORE_SURNAMES = OFFICES | {"mr", "mrs", "ms"}
_I_AM = re.compile(r"\bi(['’]m| am) $", re.I)
_STUTTER = re.compile(r"^(\w+) (?=\1\w* \w)", re.I)  # a live captioner's false start
_LAST_WORD = re.compile(r"(\w+)(?:\.|-elect)? $")


def name_parts(name: str) -> list[str]:
    parts = fold(name).split()
    return [part for part in parts if part not in SUFFIXES] or parts or [name]


def resolve_mentions(
    text: str, mentions: Sequence[Mention]
) -> tuple[tuple[str, ...], list[tuple[int, Form]]]:
    """The people named in a text, and for each mention who is meant and by which form."""
    written = [_STUTTER.sub("", text[mention.first : mention.last]) for mention in mentions]
    for index, (one, other) in enumerate(pairwise(mentions)):
        if _share_a_surname(written[index], text[one.last : other.first], written[index + 1]):
            written[index] += " " + written[index + 1].split()[-1]
    groups = group_spellings([name for name in written if " " in name])
    person_of = {name: person for person, group in enumerate(groups) for name in group}
    register = _Register([proper_case(group[0]) for group in groups])
    titles = [_title_before(text, mention) for mention in mentions]
    for mention, name, title in zip(mentions, written, titles, strict=True):
        if name in person_of:
            host = bool(_I_AM.search(text[max(0, mention.first - 6) : mention.first]))
            register.add(person_of[name], name, mention, title, host)
    resolved: list[tuple[int, Form]] = [
        (person_of[name], "full") if name in person_of else register.find(name, at.first, title)
        for at, name, title in zip(mentions, written, titles, strict=True)
    ]
    return tuple(register.people), resolved


class _Register:
    """The full names of a programme, among which a name of one word finds its owner."""

    def __init__(self, people: list[str]) -> None:
        self.people = people
        self.offsets: dict[int, list[int]] = defaultdict(list)
        self.sureness: dict[int, float] = defaultdict(float)
        self.offices: dict[int, set[str]] = defaultdict(set)
        self.surnames: dict[str, set[int]] = defaultdict(set)
        self.given_names: dict[str, set[int]] = defaultdict(set)
        self.titled: set[int] = set()
        self.hosts: set[int] = set()  # those who introduce themselves, and so are there throughout
        self.alone: dict[str, int] = {}

    def add(self, person: int, name: str, mention: Mention, title: str, host: bool) -> None:
        parts = name_parts(name)
        self.offsets[person].append(mention.first)
        self.sureness[person] += mention.confidence
        self.offices[person] |= {title} & OFFICES
        self.titled |= {person} if title else set()
        self.hosts |= {person} if host else set()
        self.surnames[parts[-1]].add(person)
        self.given_names[parts[0]].add(person)

    def find(self, name: str, at: int, title: str) -> tuple[int, Form]:
        word = name_parts(name)[-1]
        given = not title and _mostly_given(word)
        as_surname = self.surnames.get(word, set())
        as_given = set() if title in BEFORE_SURNAMES else self.given_names.get(word, set())
        if not as_surname and not as_given:
            as_surname = set() if given else self.surnames.get(_closest(word, self.surnames), set())
            if not as_surname and not title:
                alike = (n for n in self.given_names if len(n) > 1 and same_first_name(word, n))
                as_given = {person for each in alike for person in self.given_names[each]}
                as_given -= self.titled  # nobody calls Secretary James Reede Jim
        choices: list[tuple[float, int, Form]] = [
            (self._distance(person, at) / self.sureness[person], person, "surname")
            for person in as_surname
            if self._may_be(person, title) and self.sureness[person] >= SURE_NAME * (1 + 2 * given)
        ]
        choices += [
            (distance / self.sureness[person], person, "given")
            for person in as_given
            if (distance := self._distance(person, at)) < GIVEN_NAME_REACH or person in self.hosts
        ]
        if choices:
            _, person, form = min(choices)
            insort(self.offsets[person], at)
            return person, form
        key = _closest(word, self.alone) or word
        if key not in self.alone:
            self.alone[key] = len(self.people)
            self.people.append(proper_case(name))
        return self.alone[key], "given" if given else "surname"

    def _distance(self, person: int, at: int) -> float:
        """To the person's nearest mention."""
        offsets = self.offsets[person]
        index = bisect_left(offsets, at)
        near = offsets[max(0, index - 1) : index + 1]
        return min(max(at - first, (first - at) * AHEAD) for first in near)

    def _may_be(self, person: int, title: str) -> bool:
        sign = (title in MS) - (title in MR)
        other_office = (
            title in OFFICES and self.offices[person] and title not in self.offices[person]
        )
        return not other_office and -sign * name_femininity(self.people[person]) < SURE_SEX


def _title_before(text: str, mention: Mention) -> str:
    found = _LAST_WORD.search(text[max(0, mention.first - 24) : mention.first].lower())
    return found[1] if found and found[1] in TITLES else ""


def _share_a_surname(one: str, between: str, other: str) -> bool:
    """As in "Tobin and Ilsa Drummel", but not "Ashgrove and Ilsa Drummel"."""
    if between.lower() != " and " or " " in one or len(other.split()) != 2:
        return False
    couple = name_femininity(one) * name_femininity(other) < -SURE_SEX
    return couple and _mostly_given(one)


def _mostly_given(word: str) -> bool:
    entry = look_up(word)
    return entry.first_name > entry.surname + GIVEN_LEAD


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
