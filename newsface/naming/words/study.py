"""What the words say about every talker's name, worked out in stages that each use one reader."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from newsface.conclusions import Cast, Story
from newsface.naming.labeler import GIVEN_ONLY
from newsface.naming.readers import Readers, Row
from newsface.naming.roles import role_rows, story_numbers
from newsface.naming.turns import tags_anyone, tags_reporter
from newsface.naming.words.pairing import Pairer, Pairing
from newsface.naming.words.reading import Reading, shares
from newsface.naming.words.talkers import (
    Links,
    Talker,
    doubt_rows,
    find_links,
    find_talkers,
    link_rows,
)

HOPELESS = 0.002  # a first opinion below this makes no claim on a name
FEWEST, MOST = 3, 6  # candidates kept for a talker
LEAST_SUPPORT = 0.03  # from linked talkers, for a name beyond the talker's own reach
CLAIMS_HEARD = 6  # for each name
SHOWN = 0.98  # the claim of a speaker who has the name on a banner or tag
LOOSE = "unvoiced"  # begins the name of each feature of a turn whose voice is unknown
HEARSAY = f"{LOOSE}-hearsay"
OWN_WORD = ("self-introduction:own", "sign-off:own")
VOUCHED = 0.97  # the least opinion of a name that talkers give as their own
KEPT_WHEN_LOOSE = (
    *OWN_WORD,
    "someone-else",
    "spoken-of:own",
    "out-of-reach",
    "type-match",
    "utter-name",
    "talk-anchor",
    "talk-reporter",
    "read:own",
    "read:before",
    "read:after",
    "other-story",
)

Opinion = dict[int, float]  # for each person, the probability that they are the talker


@dataclass(eq=False)
class Study:
    """Stages are lazy, so training can fit each reader on the output of those before it."""

    reading: Reading
    cast: Cast
    stories: Sequence[Story]
    readers: Readers
    shown: Mapping[int, int | None] = field(default_factory=dict)  # speaker: person, if ever named

    @cached_property
    def story_of(self) -> list[int]:
        return story_numbers(self.cast.turns, self.stories)

    def doubt_rows(self) -> dict[int, Row]:
        """Words may overrule a voice, but not a face or a tag that somebody typed."""
        trusted = {a.speaker for a in self.cast.appearances if a.track is not None}
        trusted |= {turn.speaker for turn in self.cast.turns if tags_reporter(turn.label)}
        return doubt_rows(self.reading, trusted | self.shown.keys())

    @cached_property
    def talkers(self) -> list[Talker]:
        voiced = {turn.speaker for turn in self.cast.turns if not tags_anyone(turn.label)}
        voiced |= {n for n, each in enumerate(self.cast.speakers) if each.pitch or each.embeddings}
        rows = self.doubt_rows()
        doubts = self.readers.doubt(list(rows.values()))[:, 0].tolist()
        return find_talkers(self.reading, voiced, dict(zip(rows, doubts, strict=True)))

    @cached_property
    def pairer(self) -> Pairer:
        rows = role_rows(self.reading, [talker.turns for talker in self.talkers], self.story_of)
        return Pairer(self.reading, self.talkers, shares(self.readers.role(rows)), self.stories)

    @cached_property
    def pairings(self) -> list[dict[int, Pairing]]:
        pitches = (self.cast.speakers[talker.speaker].pitch for talker in self.talkers)
        return [self.pairer.pair(index, pitch) for index, pitch in enumerate(pitches)]

    def opinion_rows(self, loose: bool) -> list[Row]:
        return [
            pairing.features
            for talker, own in zip(self.talkers, self.pairings, strict=True)
            if talker.loose == loose
            for pairing in own.values()
        ]

    @cached_property
    def opinions(self) -> list[Opinion]:
        scores = {
            loose: iter(reader(self.opinion_rows(loose))[:, 0].tolist())
            for loose, reader in ((False, self.readers.opinion), (True, self.readers.hunch))
        }
        opinions = []
        for talker, own in zip(self.talkers, self.pairings, strict=True):
            # The readers have met too few of these to trust them as they deserve.
            least = {who: VOUCHED * _gives_as_own(pairing) for who, pairing in own.items()}
            scored = ((max(next(scores[talker.loose]), least[who]), who) for who in own)
            ranked = sorted(scored, reverse=True)
            total = max(1, sum(p for p, _ in ranked))
            hopeful = sum(p >= HOPELESS for p, _ in ranked)
            opinions.append(
                {who: p / total for p, who in ranked[: min(max(hopeful, FEWEST), MOST)]}
            )
        return opinions

    @cached_property
    def claims(self) -> list[Opinion]:
        """The opinions, but for talkers whose name is shown."""
        claims = list(self.opinions)
        for index, talker in enumerate(self.talkers):
            if talker.speaker in self.shown:
                person = self.shown[talker.speaker]
                claims[index] = {} if person is None else {person: SHOWN}
        return claims

    def link_rows(self) -> dict[tuple[int, int], Row]:
        return link_rows(self.reading, self.talkers, self.claims, self.story_of)

    @cached_property
    def links(self) -> Links:
        return find_links(self.talkers, self.link_rows(), self.readers.link)

    @cached_property
    def features(self) -> list[dict[int, dict[str, float]]]:
        """For each talker, the people worth considering, with all their features."""
        claimants: dict[int, list[tuple[float, int]]] = {}
        for index, claim in enumerate(self.claims):
            for person, p in claim.items():
                claimants.setdefault(person, []).append((p, index))
        for rivals in claimants.values():
            rivals[:] = sorted(rivals, reverse=True)[:CLAIMS_HEARD]
        return [self._consider(index, claimants) for index in range(len(self.talkers))]

    def _consider(
        self, index: int, claimants: Mapping[int, Sequence[tuple[float, int]]]
    ) -> dict[int, dict[str, float]]:
        talker, own, opinion = self.talkers[index], self.pairings[index], self.opinions[index]
        support = self._support(index)
        people = list({**opinion, **support})
        shared = {LOOSE: 1.0}
        if talker.loose and people:  # doubt about the leading name says nothing for the others
            leader = max(people, key=lambda who: max(opinion.get(who, 0), support.get(who, 0)))
            shared[HEARSAY] = self.pairer.hearsay(talker.turns[0], leader)
        considered = {}
        for person in people:
            cues = own[person].features if person in own else {"out-of-reach": 1.0}
            features = self._link_features(index, person, support.get(person, 0))
            features |= self._contest_features(index, person, claimants.get(person, []))
            features[GIVEN_ONLY] = self.pairer.people[person][0][GIVEN_ONLY]
            if talker.loose:  # the same cue weighs differently, and is already in the opinion
                features |= {name: cues[name] for name in KEPT_WHEN_LOOSE if name in cues}
                cues = {f"{LOOSE}-{name}": x for name, x in features.items() if name != GIVEN_ONLY}
                features = shared | {GIVEN_ONLY: features[GIVEN_ONLY]}
            considered[person] = cues | features
        return considered

    def best_link(self, index: int, person: int) -> tuple[float, int]:
        """The other talker through whom this one most likely has a name, after that likelihood."""
        linked = self.links[index].items()
        through = ((same * self.claims[other].get(person, 0), other) for other, same in linked)
        return max(through, default=(0, index))

    def _support(self, index: int) -> Opinion:
        support: Opinion = {}
        for other, same in self.links[index].items():
            for person, p in self.claims[other].items():
                support[person] = support.get(person, 0) + same * p
        best = sorted(support, key=support.__getitem__, reverse=True)[:FEWEST]
        return {person: support[person] for person in best if support[person] >= LEAST_SUPPORT}

    def _link_features(self, index: int, person: int, support: float) -> dict[str, float]:
        opinion = _lift(self.opinions[index].get(person, 0))
        if not self.links[index]:
            return {"opinion": opinion}
        best, _ = self.best_link(index, person)
        weight = sum(self.links[index].values())
        return {
            "opinion": opinion,
            "linked": best**0.5,
            "linked-share": support / (weight + 0.5),
            "linked-gain": max(0, _lift(best) - opinion),
            "linked-turns": math.log1p(weight) / 2,
        }

    def _contest_features(
        self, index: int, person: int, claimants: Sequence[tuple[float, int]]
    ) -> dict[str, float]:
        """How firmly the name belongs to somebody else."""
        features: dict[str, float] = {}
        mine, theirs = self.opinions[index].get(person, 0), 0.0
        for p, other in claimants:
            if other != index:
                theirs += p * (1 - self.links[index].get(other, 0))
                name = "taken-loosely" if self.talkers[other].loose else "taken"
                taken = -math.log(1 - SHOWN * p * (1 - self.links[index].get(other, 0))) / 4
                features[name] = max(features.get(name, 0), taken)
        features["best-claim"] = mine / (mine + theirs + 0.02)
        return features


def _gives_as_own(pairing: Pairing) -> bool:
    return pairing.features["full-name"] > 0 and any(cue in pairing.features for cue in OWN_WORD)


def _lift(probability: float) -> float:
    """Log odds, moved and scaled to run from 0 to 1."""
    p = min(max(probability, 0.001), 0.999)
    return 0.5 + math.log(p / (1 - p)) / (2 * math.log(999))
