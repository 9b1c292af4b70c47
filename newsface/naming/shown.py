"""Names that are given outright: on a banner, or as a caption's speaker tag."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from newsface.captions.lexicon import look_up
from newsface.captions.spelling import PARTICLES, proper_case, strip_titles
from newsface.conclusions import Banner, Cast, Evidence
from newsface.naming.candidates import could_be
from newsface.naming.turns import tags_anyone

LONGEST_NAME = 4  # words
FAMILIAR = 4.7  # in the lexicon: a word that is as common a name may be one in a tag
_NOT_A_NAME = re.compile(r"[\d_&/]|^.{0,2}$|^the\b|\b(singer|guest|pope|king)$", re.I)


@dataclass(frozen=True)
class Shown:
    name: str
    confidence: float
    evidence: tuple[Evidence, ...]


def banners_by_speaker(cast: Cast, banners: Iterable[Banner]) -> dict[int, list[Banner]]:
    """Each speaker's banners, the surest first."""
    speaker_of = {appearance.track: appearance.speaker for appearance in cast.appearances}
    found: dict[int, list[Banner]] = {}
    for banner in sorted(banners, key=lambda banner: -banner.confidence):
        if banner.track in speaker_of:
            found.setdefault(speaker_of[banner.track], []).append(banner)
    return found


def banner_names(banners: Sequence[Banner]) -> list[Shown]:
    """One for each person on a speaker's banners. Repeats add little: they share their faults."""
    groups: list[list[Banner]] = []
    for banner in banners:
        group = next((group for group in groups if could_be(group[0].name, banner.name)), None)
        if group is None:
            groups.append([banner])
        else:
            group.append(banner)
    return [
        Shown(
            name=max(group, key=lambda banner: " " in banner.name).name,
            confidence=group[0].confidence,
            evidence=tuple(
                Evidence("banner", round(banner.start, 2), banner.shown, "named on screen")
                for banner in group[:2]
            ),
        )
        for group in groups
    ]


def tag_names(cast: Cast) -> dict[int, Shown]:
    """The speakers whose turns are mostly tagged with one person's name."""
    tagged: dict[int, dict[str, list[float]]] = {}
    for turn in cast.turns:
        if turn.label and not tags_anyone(turn.label):
            tagged.setdefault(turn.speaker, {}).setdefault(turn.label, []).append(turn.start)
    found = {}
    for speaker, times in tagged.items():
        label = max(times, key=lambda label: len(times[label]))
        name = strip_titles(re.split(r",|\(| - ", label)[0].strip())
        if _is_a_name(name):
            share = len(times[label]) / sum(map(len, times.values()))
            reason = "the captions tag this speaker"
            evidence = Evidence("caption", round(times[label][0], 2), f"{label}:", reason)
            found[speaker] = Shown(proper_case(name), share, (evidence,))
    return found


def _is_a_name(tag: str) -> bool:
    """Each word is a name, or at least no ordinary word: not Narrator, nor Shop Owner."""
    entries = [look_up(word) for word in tag.split() if word.lower() not in PARTICLES]
    return (
        0 < len(entries) <= LONGEST_NAME
        and not _NOT_A_NAME.search(tag)
        and all(
            max(entry.first_name, entry.surname) >= FAMILIAR
            or entry.person >= 0.5
            or (not entry.word and entry.person >= entry.place)
            for entry in entries[:1]
        )
        and (len(entries) == 1 or entries[-1].surname > 0 or entries[-1].word < 3)
    )
