"""Link utterances and faces into speakers.

Utterances are grouped first, on the sum of what voices, faces, editing, captions and banners say.
Faces that never speak then join a speaker if the link is sure. Three rules hold throughout: two
who share the screen stay two, so do two with different banners, and a like face alone joins nobody.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from newsface.captions.spelling import group_spellings
from newsface.conclusions import Banner
from newsface.naming.speakers.faces import SURE, Faces
from newsface.naming.speakers.monologues import Claim
from newsface.naming.speakers.utterances import Utterance
from newsface.naming.turns import tags_anyone, tags_reporter
from newsface.records import Floats
from newsface.speech.voices import Voices, agglomerate

# Log odds that two groups of utterances are one speaker, beside what their voiceprints say.
LEAST_ODDS = 3.0
SAME_BY_EAR = 2.5  # grouped together when the whole programme was listened to
BRIEF = 2.0  # seconds of voiceprints; beyond that, the above would count them twice
CONTINUES = 3.0  # one turn by ear; but not across a pause at which the picture changes faces
MARKED = -3.0  # the captions put a new speaker between them
SAME_TRACK = 12.0
SAME_TAG, OTHER_TAG, BOTH_REPORTER = 12.0, -8.0, 2.5
SAME_BANNER = 100.0
UNLIKE_FACES = -3.0  # both speak on camera, and no two of their tracks are alike
CERTAIN = 1000.0

NAMING_BANNER = 0.5  # the confidence at which a banner keeps people apart
SEEN_NEARBY, NEAR = 2.0, 45.0  # a silent face is likelier someone seen within so many seconds
LEAD = 2.0  # by which a silent face must be liker one speaker than any other


@dataclass
class _Person:
    tracks: set[int] = field(default_factory=set)
    beside: set[int] = field(default_factory=set)  # tracks that shared the screen with them
    name: int | None = None  # from a banner

    def could_be(self, other: _Person) -> bool:
        names_agree = None in (self.name, other.name) or self.name == other.name
        return names_agree and self.beside.isdisjoint(other.tracks)

    def absorb(self, other: _Person) -> None:
        self.tracks |= other.tracks
        self.beside |= other.beside
        self.name = other.name if self.name is None else self.name


def link_speakers(
    utterances: Sequence[Utterance],
    faces: Faces,
    monologues: Mapping[Claim, float],
    banners: Sequence[Banner],
) -> tuple[list[int], list[int]]:
    """The speaker of each utterance, and of each track."""
    names = _banner_names(banners)
    seen = [_Person({n}, set(faces.beside[n]), names.get(n)) for n in range(len(faces.tracks))]
    groups = _Groups(utterances, faces, monologues, seen)
    speakers = agglomerate(len(utterances), groups.score, groups.merge, LEAST_ODDS).tolist()

    seconds: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for track, spoken in groups.spoken_by.items():
        for index in spoken:
            seconds[track][speakers[index]] += utterances[index].duration
    people = [_Person() for _ in range(max(speakers, default=-1) + 1)]
    owners = {track: max(times, key=times.__getitem__) for track, times in seconds.items()}
    for track, speaker in owners.items():
        people[speaker].absorb(seen[track])
    _join_silent(faces, seen, people, owners)
    return speakers, [owners[track] for track in range(len(seen))]


def _banner_names(banners: Sequence[Banner]) -> dict[int, int]:
    """A number for the person that each track's surest banner names."""
    sure = sorted((b for b in banners if b.confidence >= NAMING_BANNER), key=lambda b: b.confidence)
    people = group_spellings([banner.name for banner in sure])
    numbers = {name: number for number, spellings in enumerate(people) for name in spellings}
    return {banner.track: numbers[banner.name] for banner in sure}


class _Groups:
    """Groups of utterances as they merge. Each is known by its first utterance."""

    def __init__(
        self,
        utterances: Sequence[Utterance],
        faces: Faces,
        monologues: Mapping[Claim, float],
        seen: Sequence[_Person],
    ) -> None:
        self._people = [_Person() for _ in utterances]
        self.spoken_by: dict[int, list[int]] = defaultdict(list)
        for claim in sorted(monologues, key=lambda claim: -claim.duration):
            if self._people[claim.utterance].could_be(seen[claim.track]):
                self._people[claim.utterance].absorb(seen[claim.track])
                self.spoken_by[claim.track].append(claim.utterance)
        self._faces = faces
        self._leader = np.arange(len(utterances))
        self._links = _neighbourly_links(utterances, self.spoken_by)
        self._voices = _voices(utterances)
        self._ears = _numbers([u.voice for u in utterances])
        self._names = _numbers([person.name for person in self._people])
        self._tags = _numbers([_tag(u) for u in utterances])
        self._reporters = _numbers(
            [u.turn.speaker if u.turn and tags_reporter(u.turn.label) else None for u in utterances]
        )
        self._identities = np.zeros((len(utterances), faces.identities.shape[1]), np.float32)
        for row, person in zip(self._identities, self._people, strict=True):
            row += faces.identities[list(person.tracks)].sum(axis=0)
        self._identity_lengths = np.linalg.norm(self._identities, axis=1)
        self._on_camera = np.array([bool(person.tracks) for person in self._people])

    def score(self, group: int) -> Floats:
        likeness = self._likeness(group)
        identity = self._identity(group)
        odds = self._voices.against_all(group, likeness.clip(0), identity.clip(0))
        odds += likeness.clip(None, 0) + identity.clip(None, 0)
        briefer = np.minimum(self._voices.seconds, self._voices.seconds[group])
        odds += _agreement(self._ears, group, SAME_BY_EAR, 0) * (briefer < BRIEF)
        odds += _agreement(self._tags, group, SAME_TAG, OTHER_TAG)
        odds += _agreement(self._reporters, group, BOTH_REPORTER, 0)
        odds += _agreement(self._names, group, SAME_BANNER, -np.inf)
        for other, link in self._links[group].items():
            odds[other] += link
        apart = [u for track in self._people[group].beside for u in self.spoken_by.get(track, ())]
        odds[self._leader[apart]] = -np.inf
        return odds

    def _identity(self, group: int) -> Floats:
        lengths = self._identity_lengths * self._identity_lengths[group]
        products = self._identities @ self._identities[group]
        return self._faces.identity_odds(products / np.maximum(lengths, 1e-9))

    def _likeness(self, group: int) -> Floats:
        """For each group, the odds of its likest track to any of this group's."""
        likeness = UNLIKE_FACES * (self._on_camera & self._on_camera[group])
        for track in self._people[group].tracks:
            for other, found in self._faces.alike[track].items():
                for utterance in self.spoken_by.get(other, ()):
                    leader = self._leader[utterance]
                    likeness[leader] = max(likeness[leader], found)
        return likeness

    def merge(self, kept: int, gone: int) -> None:
        larger = kept if self._voices.seconds[kept] >= self._voices.seconds[gone] else gone
        for numbers in (self._ears, self._names, self._tags, self._reporters):
            numbers[kept] = numbers[larger] if numbers[larger] >= 0 else numbers[[kept, gone]].max()
        self._voices.merge(kept, gone)
        self._people[kept].absorb(self._people[gone])
        self._identities[kept] += self._identities[gone]
        self._identity_lengths[kept] = np.linalg.norm(self._identities[kept])
        self._on_camera[kept] |= self._on_camera[gone]
        self._leader[self._leader == gone] = kept
        for other, link in self._links.pop(gone, {}).items():
            del self._links[other][gone]
            if other != kept:
                self._links[other][kept] = self._links[kept][other] = (
                    self._links[kept].get(other, 0) + link
                )


def _neighbourly_links(
    utterances: Sequence[Utterance], spoken_by: Mapping[int, list[int]]
) -> dict[int, dict[int, float]]:
    links: dict[int, dict[int, float]] = defaultdict(dict)

    def link(one: int, other: int, odds: float) -> None:
        links[one][other] = links[other][one] = links[one].get(other, 0) + odds

    on_camera = {index for chain in spoken_by.values() for index in chain}
    for index, after in enumerate(utterances[1:]):
        if after.marked and after.voice is not None and not (after.turn and after.turn.marks_story):
            link(index, index + 1, MARKED)
        elif after.continues:
            doubtful = after.after_pause and {index, index + 1} <= on_camera
            link(index, index + 1, 0 if doubtful else CONTINUES)
    unheard: dict[int, list[int]] = defaultdict(list)
    for index, utterance in enumerate(utterances):
        if utterance.turn and utterance.only_read:
            unheard[utterance.turn.speaker].append(index)
    for chains, odds in ((unheard, CERTAIN), (spoken_by, SAME_TRACK)):
        for chain in chains.values():
            for one, other in pairwise(sorted(chain)):
                link(one, other, odds)
    return links


def _voices(utterances: Sequence[Utterance]) -> Voices:
    width = max((len(u.voiceprint) for u in utterances if u.voiceprint is not None), default=0)
    means = np.zeros((len(utterances), width))
    for row, utterance in zip(means, utterances, strict=True):
        row[:] = 0 if utterance.voiceprint is None else utterance.voiceprint
    return Voices(means, np.array([utterance.heard for utterance in utterances]))


def _tag(utterance: Utterance) -> int | None:
    turn = utterance.turn
    personal = turn and not tags_anyone(turn.label) and not tags_reporter(turn.label)
    return turn.speaker if turn and personal else None


def _numbers(values: Sequence[int | None]) -> np.ndarray:
    return np.array([-1 if value is None else value for value in values], int)


def _agreement(numbers: np.ndarray, group: int, same: float, other: float) -> Floats | float:
    if numbers[group] < 0:
        return 0.0
    return np.where(numbers == numbers[group], same, np.where(numbers < 0, 0.0, other))


def _join_silent(
    faces: Faces, seen: Sequence[_Person], people: list[_Person], owners: dict[int, int]
) -> None:
    """Give each track that never speaks to the one person it surely is, or to a new one."""
    named = {person.name: number for number, person in enumerate(people) if person.name is not None}

    def best_link(track: int) -> tuple[bool, float]:
        spoken = [odds for other, odds in faces.alike[track].items() if other in owners]
        return seen[track].name is not None, max(spoken, default=0)

    for track in sorted(set(range(len(seen))) - set(owners), key=best_link, reverse=True):
        face = seen[track]
        odds: dict[int, float] = defaultdict(float)
        for other, found in faces.alike[track].items():
            if other in owners:
                near = faces.tracks[other].gap(faces.tracks[track]) < NEAR
                odds[owners[other]] = max(odds[owners[other]], found + SEEN_NEARBY * near)
        if face.name is not None and face.name in named:
            odds[named[face.name]] = SAME_BANNER
        possible = [(found, n) for n, found in odds.items() if people[n].could_be(face)]
        (best, owner), (second, _), *_ = [*sorted(possible, reverse=True), (0.0, 0), (0.0, 0)]
        if best < SURE or best - second < LEAD:
            owner = len(people)
            people.append(_Person())
        people[owner].absorb(face)
        owners[track] = owner
        if face.name is not None:
            named.setdefault(face.name, owner)
