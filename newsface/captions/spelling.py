"""Writing a name properly, and telling which spellings are one person's."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from newsface.captions.folding import fold
from newsface.captions.lexicon import inner_capitals, look_up
from newsface.captions.likeness import same_first_name, same_surname, sound
from newsface.captions.titles import TITLES, strip_titles

__all__ = ["TITLES", "fold", "group_spellings", "proper_case", "same_person", "strip_titles"]

PARTICLES = frozenset(
    {"al", "bin", "bint", "da", "das", "de", "del", "della", "den", "der", "di", "dos", "du", "el"}
    | {"ibn", "la", "las", "le", "los", "ten", "ter", "van", "von", "y", "zu"}
)
# English-speaking families mostly give these a capital, unless a second particle follows.
_CAPITAL_ALONE = frozenset({"van", "le", "la", "di", "del", "della", "el", "al", "das"})
SUFFIXES = {"jr": "Jr.", "junior": "Jr.", "sr": "Sr.", "ii": "II", "iii": "III", "iv": "IV"}
_INITIALS = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]?|[b-df-hj-np-tv-xz]{2}|aj", re.I)
_LETTERS = re.compile(r"[^\W\d_]+")


def proper_case(name: str) -> str:
    """Case for a name in capitals or in lower case. Whatever has its own case keeps it."""
    words = name.split()
    cased = not (name.islower() or all(map(_in_capitals, words)))
    folded = [fold(word) for word in words]
    for index, word in enumerate(words):
        if cased and not (word.isupper() and len(folded[index]) > 3):
            continue
        if index and folded[index] in SUFFIXES and index == len(words) - 1:
            words[index] = SUFFIXES[folded[index]]
        elif _INITIALS.fullmatch(word) and folded[index] not in ("ng", "st"):
            words[index] = word.upper() if index < len(words) - 1 or "." in word else word.title()
        elif folded[index] in PARTICLES and _small_particle(folded, index):
            words[index] = word.lower()
        else:
            words[index] = _LETTERS.sub(_capitalise, word)
            if index and re.match("(Al|El)-", words[index]):
                words[index] = words[index][0].lower() + words[index][1:]
    return " ".join(words)


def _in_capitals(word: str) -> bool:
    """Captioners write McCONNELL and DeSANTIS."""
    return word == word.upper() or word[-3:].isupper()


def _small_particle(words: list[str], index: int) -> bool:
    if index == len(words) - 1:
        return False
    paired = words[index + 1] in PARTICLES or (index > 0 and words[index - 1] in PARTICLES)
    return paired or (words[index] not in _CAPITAL_ALONE and (index > 0 or words[0] != "y"))


def _capitalise(letters: re.Match[str]) -> str:
    word, before = letters[0], letters.string[: letters.start()]
    if before.endswith(("'", "’")) and not re.search(r"(^|-)[odln].$", before, re.I):
        return word.lower()  # Sa'id, but O'Neil
    if word[0].isupper() and not word.isupper() and word[-2:].isupper():
        return re.sub("[A-Z]{2,}", lambda capitals: capitals[0].capitalize(), word)
    if word.lower().startswith("mc") and len(word) > 3:
        return "Mc" + word[2:].capitalize()
    return inner_capitals(word) or word.capitalize()


class _Name(NamedTuple):
    given: tuple[str, ...]  # none in a bare surname
    surname: tuple[str, ...]  # its particles, and each half of a double one
    suffix: str

    @property
    def endings(self) -> set[str]:
        """What the surname may be shortened or run together to."""
        main = [part for part in self.surname if part not in PARTICLES]
        return {"".join(self.surname), "".join(main), *main} - {""}


@lru_cache(maxsize=1 << 14)
def _parse(name: str) -> _Name:
    words = [parts for word in strip_titles(name).split() if (parts := fold(word).split())]
    suffix = SUFFIXES[words.pop()[0]] if len(words) > 1 and words[-1][0] in SUFFIXES else ""
    start = len(words) - 1
    while start > 0 and words[start - 1][0] in PARTICLES and len(words[start - 1]) == 1:
        if start == 1 and words[0][0] in ("al", "van", "del", "della") and len(words) == 2:
            break  # Al Drummel
        start -= 1
    given = tuple(part for word in words[:start] for part in word)
    return _Name(given, tuple(part for word in words[start:] for part in word), suffix)


def same_person(one: str, other: str) -> bool:
    """Whether nothing in two spellings sets them apart. A bare surname fits all who bear it."""
    return _fits(_parse(one), _parse(other))


def _fits(one: _Name, other: _Name) -> bool:
    if not one.surname or not other.surname:
        return False
    if one.suffix and other.suffix and one.suffix != other.suffix:
        return False
    if "".join(one.given + one.surname) == "".join(other.given + other.surname):
        return True
    if _surnames_fit(one, other):
        return _given_names_fit(one.given, other.given)
    return _drops_last_surname(one, other) or _drops_last_surname(other, one)


def _surnames_fit(one: _Name, other: _Name) -> bool:
    if len(one.endings) > 2 and len(other.endings) > 2:  # both are double
        return same_surname("".join(one.surname), "".join(other.surname))
    return any(same_surname(a, b) for a in one.endings for b in other.endings)


def _given_names_fit(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    if not one or not other or "".join(one) == "".join(other):
        return True
    if len(one) != len(other):  # J. Tobin Ashgrove goes by his middle name
        short, long = sorted((one, other), key=len)
        if len(long[0]) == 1 and len(long[1]) > 1 and same_first_name(short[0], long[1]):
            return True
    return all(map(same_first_name, one, other))


def _drops_last_surname(short: _Name, long: _Name) -> bool:
    """Ana Ruiz for Ana Ruiz Ortega; but Mary Ann is not short for Mary Ann Ortega."""
    if len(long.given) < 2 or not short.given or long.given[-1] not in short.endings:
        return False
    middle = look_up(long.given[-1])
    return middle.surname > middle.first_name and _given_names_fit(short.given, long.given[:-1])


def group_spellings(names: Iterable[str]) -> list[list[str]]:
    """One list for each person, best spelling first. Repeats count as votes for a spelling.

    A spelling that fits several people, as a bare surname may, is left in a list of its own.
    """
    counts = Counter(names)
    groups: list[list[str]] = []
    by_initial: dict[str, set[int]] = defaultdict(set)
    for name in sorted(counts, key=lambda name: _detail(name, counts[name]), reverse=True):
        parsed = _parse(name)
        initials = {sound(part)[:1] for part in (*parsed.surname, *parsed.given[1:])}
        near = sorted(set().union(*(by_initial[initial] for initial in initials)))
        fitting = [index for index in near if _belongs(parsed, groups[index])]
        twins = [index for index in fitting if parsed in map(_parse, groups[index])]
        if len(twins or fitting) != 1:
            twins = [len(groups)]
            groups.append([])
        home = (twins or fitting)[0]
        groups[home].append(name)
        for initial in initials:
            by_initial[initial].add(home)
    order = {name: position for position, name in enumerate(counts)}
    groups.sort(key=lambda group: min(order[name] for name in group))
    return [_best_first(group, counts) for group in groups]


def _detail(name: str, count: int) -> tuple[int, int, int]:
    """Fuller names found the groups, so that a vaguer one cannot chain two of them together."""
    given = _parse(name).given
    return len(given[0]) if given else 0, len(given), count


def _belongs(name: _Name, group: list[str]) -> bool:
    members = [_parse(member) for member in group]
    if not name.given:
        return any(_fits(name, member) for member in members)
    # A text that gives one name both with and without Jr. means two people.
    return all(_fits(name, member) and name.suffix == member.suffix for member in members)


def _best_first(group: list[str], counts: Counter[str]) -> list[str]:
    votes: Counter[tuple[str, ...]] = Counter()
    for name in group:
        votes[_parse(name).surname] += counts[name]

    def merit(name: str) -> tuple[float, ...]:
        parsed = _parse(name)
        return (
            any(len(part) > 1 for part in parsed.given),
            bool(parsed.given),
            votes[parsed.surname],
            sum(counts[other] for other in group if _parse(other) == parsed),
            strip_titles(name) == name,
            not name.isascii(),
            not (name.isupper() or name.islower()),
            min((look_up(part).capitalised for part in parsed.given + parsed.surname), default=0),
        )

    return sorted(group, key=merit, reverse=True)
