"""The features of one talker and one name, pooled over all the talker's turns."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from newsface.captions.lexicon import look_up
from newsface.conclusions import Story
from newsface.naming.candidates import name_parts
from newsface.naming.features import gender_match
from newsface.naming.labeler import GIVEN_ONLY
from newsface.naming.roles import story_numbers
from newsface.naming.words.cues import CUES, LEADS_IN, TAKES_PART, someone_else
from newsface.naming.words.reading import (
    ANCHOR,
    NEARBY,
    NEXT,
    OWN,
    PREVIOUS,
    REPORTER,
    STAFF,
    SUBJECT,
    Reading,
    topic_words,
)
from newsface.naming.words.talkers import Talker, owners, turn_traits
from newsface.records import Floats

TURNS_BEFORE, TURNS_AFTER = 8, 4  # the reach of a turn of unknown voice
SECONDS_BEFORE, SECONDS_AFTER = 180.0, 60.0  # how far a story's edge may be misplaced
EARLIER_TURNS = 8  # how long before a first turn an introduction may come
FRESH_AFTER = 420.0  # seconds of silence, after which a speaker is introduced again
CHAT_TURNS, SHORT_TURN = 6, 15  # turns on each side; words

MEANINGS = {"own": OWN, "before": NEXT, "after": PREVIOUS}
FEATURE_NAMES = [{place: f"{cue.name}:{place}" for place in cue.reasons} for cue in CUES]
_FEMININE = {"she": 1, "her": 1, "she's": 1, "ma'am": 1, "he": -1, "his": -1, "he's": -1, "sir": -1}


@dataclass(frozen=True)
class Pairing:
    features: dict[str, float]
    mentions: list[tuple[int, list[str]]]  # each with the places it stands in, for this talker


class Pairer:
    """Pairs each talker of one programme with the people named within their reach."""

    def __init__(
        self, reading: Reading, talkers: Sequence[Talker], roles: Floats, stories: Sequence[Story]
    ) -> None:
        script = reading.script
        self.reading, self.turns, self.spoken = reading, script.turns, script.spoken
        self.talkers, self.owner, self.stories = talkers, owners(talkers), stories
        self.roles: list[list[float]] = roles.tolist()
        self.meanings: list[list[float]] = reading.meanings.tolist()
        self.times = [mention.time for mention in self.spoken]
        self.turn_of = [mention.turn for mention in self.spoken]
        self.story_of = story_numbers(self.turns, stories)
        self.context = [topic_words(f"{m.before} {m.after}".split()) for m in self.spoken]
        self.block_of = self._blocks()
        self.people = self._people()

    def pair(self, index: int, pitch: float | None) -> dict[int, Pairing]:
        talker, role = self.talkers[index], self.roles[index]
        firsts = self._first_turns(talker)
        found: dict[int, list[tuple[int, list[str]]]] = {}
        for mention in self._within_reach(talker):
            places = self._places(self.turn_of[mention], index, firsts)
            found.setdefault(self.spoken[mention].person, []).append((mention, places))
        shared = self._talker_features(talker, role)
        called = self._called(talker)
        vocabulary = set().union(*(self.reading.topics[turn] for turn in talker.turns))
        pairings = {}
        for person, mentions in found.items():
            name, staff = self.people[person]
            feminine = self.reading.script.femininity[person]
            features = shared | name | self._cue_features(mentions)
            features |= self._meaning_features(mentions, talker)
            features |= self._order_features(mentions, talker, firsts)
            features["shared-words"] = self._shared_words(mentions, vocabulary)
            features["type-match"] = (1 - 2 * staff) * (2 * role[SUBJECT] - 1)
            features["gender-match"] = gender_match(pitch, feminine)
            features["pronoun-match"] = called * feminine
            pairings[person] = Pairing(features, mentions)
        ranked = sorted(pairings.values(), key=lambda pairing: -pairing.features["nearness"])
        for rank, pairing in enumerate(ranked, 1):
            pairing.features["nearest"] = 1 / rank
        return pairings

    def _blocks(self) -> list[int]:
        """Number the runs of turns between certain breaks: >>> and adverts. An advert is -1."""
        blocks, number = [], 0
        for turn, story in zip(self.turns, self.story_of, strict=True):
            advert = self.stories[story].advert
            number += turn.marks_story or advert
            blocks.append(-1 if advert else number)
        return blocks

    def _people(self) -> list[tuple[dict[str, float], float]]:
        """For each person: their name's own features, and how like staff they read."""
        mentions: list[list[int]] = [[] for _ in self.reading.script.people]
        for index, mention in enumerate(self.spoken):
            if mention.by_name:
                mentions[mention.person].append(index)
        people = []
        for name, own in zip(self.reading.script.people, mentions, strict=True):
            spoken = [self.spoken[index] for index in own]
            entries = [look_up(part) for part in name_parts(name)]
            surest = max((mention.mention.confidence for mention in spoken), default=0)
            forms = {mention.form for mention in spoken}
            staff = max((self.meanings[index][STAFF] for index in own), default=0)
            features = {
                "full-name": float("full" in forms),
                GIVEN_ONLY: float(forms == {"given"} and not any(m.title for m in spoken)),
                "name-confidence": -math.log10(1.001 - surest) / 3,
                "familiar-name": max(entries[0].first_name, entries[-1].surname) / 7,
                "place-name": max(entry.place for entry in entries),
                "well-known": max(0, entries[-1].capitalised - 3) * entries[-1].person / 2,
                "ever-present": max((self.meanings[index][NEARBY] for index in own), default=0),
                "usually-present": sum(self.meanings[i][NEARBY] for i in own) / (len(own) + 1),
                "one-word": float(len(entries) == 1 and len(own) == 1),
                "takes-part": float(any(self._takes_part(index) for index in own)),
                "ever-titled": float(any(mention.title for mention in spoken)),
                "staff-name": staff,
            }
            people.append((features, staff))
        return people

    def _takes_part(self, mention: int) -> bool:
        """A given name alone shows that somebody is there, but not that it is this person."""
        addressed = not TAKES_PART.isdisjoint(self.reading.cues[mention])
        return addressed and self.spoken[mention].form != "given"

    def hearsay(self, turn: int, person: int) -> float:
        """From 0 to 1: nothing shows that the person does more than get talked about."""
        before = self.reading.mentions_in[turn - 1] if turn else []
        led_in = any(
            self.spoken[m].person == person
            and self.spoken[m].remaining <= 1
            and not LEADS_IN.isdisjoint(self.reading.cues[m])
            for m in before
        )
        if self.people[person][0]["takes-part"]:
            return 0.0
        kinds = self.reading.kinds[turn - 1]
        return float(kinds[SUBJECT] if led_in else 1 - kinds[REPORTER])

    def _first_turns(self, talker: Talker) -> list[int]:
        turns = talker.turns
        return [
            turn
            for before, turn in zip((None, *turns), turns, strict=False)
            if before is None or self.turns[turn].start - self.turns[before].end > FRESH_AFTER
        ]

    def _within_reach(self, talker: Talker) -> list[int]:
        """Mentions in the talker's stories, or close by with no certain break between."""
        reach: set[int] = set()
        stories: set[int] = set()
        for index in talker.turns:
            turn, block = self.turns[index], self.block_of[index]
            if block < 0:
                continue
            first = bisect_left(self.times, turn.start - SECONDS_BEFORE)
            last = bisect_right(self.times, turn.end + SECONDS_AFTER)
            if talker.loose:
                first = max(first, bisect_left(self.turn_of, index - TURNS_BEFORE))
                last = min(last, bisect_right(self.turn_of, index + TURNS_AFTER))
            else:
                stories.add(self.story_of[index])
            reach.update(m for m in range(first, last) if self.block_of[self.turn_of[m]] == block)
        for story in stories:
            first, last = bisect_left(self.story_of, story), bisect_right(self.story_of, story)
            reach.update(range(bisect_left(self.turn_of, first), bisect_left(self.turn_of, last)))
        return sorted(reach)

    def _places(self, turn: int, talker: int, firsts: Sequence[int]) -> list[str]:
        if self.owner[turn] == talker:
            return ["own"]
        places = []
        if turn + 1 < len(self.owner) and self.owner[turn + 1] == talker:
            places += ["before", "first"] if turn + 1 in firsts else ["before"]
        elif any(1 < first - turn <= EARLIER_TURNS for first in firsts):
            places.append("earlier")
        if turn and self.owner[turn - 1] == talker:
            places += ["after", "after_first"] if turn - 1 in firsts else ["after"]
        return places

    def _talker_features(self, talker: Talker, role: Sequence[float]) -> dict[str, float]:
        words = sum(len(self.reading.script.words[turn]) for turn in talker.turns)
        first = talker.turns[0]
        before = self.reading.script.sentences[first - 1]
        features = {
            "talk-words": math.log1p(words) / 6,
            "talk-turns": math.log(len(talker.turns)) / 3,
            "talk-anchor": role[ANCHOR],
            "talk-reporter": role[REPORTER],
            "someone-else": float(first > 0 and someone_else(" ".join(before[-1].words))),
        }
        return features | self._setting(first) if talker.loose else features

    def _setting(self, turn: int) -> dict[str, float]:
        """A scripted lead-in is followed by the person it names. Banter is not."""
        around = self.reading.script.words[max(0, turn - CHAT_TURNS) : turn + CHAT_TURNS + 1]
        return {
            **turn_traits(self.reading, turn - 1, "previous"),
            **turn_traits(self.reading, turn, "this"),
            **turn_traits(self.reading, turn + 1, "next"),
            "short turns": sum(len(words) < SHORT_TURN for words in around) / len(around),
            "scripted": float(self.reading.kinds[max(0, turn - 3) : turn + 4, REPORTER].mean()),
        }

    def _called(self, talker: Talker) -> float:
        """From -1 to 1: the sentences next to the talker's turns say he, or she."""
        total = sum(_FEMININE.get(word, 0) for words in self._framing(talker) for word in words)
        return math.tanh(total)

    def _framing(self, talker: Talker) -> Iterator[list[str]]:
        sentences = self.reading.script.sentences
        for turn in talker.turns[:3]:
            if turn and sentences[turn - 1][-1].words[-1:] != ["?"]:
                yield sentences[turn - 1][-1].words
            if turn + 1 < len(sentences):
                yield sentences[turn + 1][0].words[:3]

    def _shared_words(
        self, mentions: Sequence[tuple[int, list[str]]], vocabulary: set[str]
    ) -> float:
        """How far the talker takes up the words with which others name the person."""
        around = (self.context[m] for m, places in mentions if places and places != ["own"])
        return max((len(own & vocabulary) / (len(own) + 4) for own in around), default=0)

    def _cue_features(self, mentions: Sequence[tuple[int, list[str]]]) -> dict[str, float]:
        features: dict[str, float] = {}
        for mention, places in mentions:
            for place in places:
                for cue, value in self.reading.cues[mention].items():
                    if (name := FEATURE_NAMES[cue].get(place)) and value > features.get(name, 0):
                        features[name] = value
        return features

    def _meaning_features(
        self, mentions: Sequence[tuple[int, list[str]]], talker: Talker
    ) -> dict[str, float]:
        """What the learned reading gives this talker, and what it gives others."""
        features: dict[str, float] = {}
        counts: Counter[str] = Counter()
        mine = theirs = nearby = 0.0
        for mention, places in mentions:
            meaning = self.meanings[mention]
            if self.spoken[mention].by_name:
                counts.update([*places, "all"])
            if places != ["own"]:
                nearby = max(nearby, meaning[NEARBY])
            for place, column in MEANINGS.items():
                if place in places:
                    mine += meaning[column]
                    name = f"read:{place}"
                    features[name] = max(features.get(name, 0), meaning[column] ** 0.5)
                else:
                    theirs += meaning[column]
            if "first" in places:
                features["read:first"] = max(features.get("read:first", 0), meaning[NEXT] ** 0.5)
            if "earlier" in places:
                features["read:earlier"] = max(features.get("read:earlier", 0), meaning[NEARBY])
        turns = len(talker.turns)
        return features | {
            "read-for": math.log1p(mine),
            "read-each-turn": min(1, mine / turns),
            "read-share": mine / (mine + theirs + 0.1),
            "read-for-others": math.log1p(theirs),
            "read-speaks": nearby,
            "mentions": math.log1p(counts["all"]) / 3,
            "utter-name": counts["own"] / max(counts["all"], 1),
            "utter-count": math.log1p(counts["own"]) / 2,
            "share-before": min(1, counts["before"] / turns),
            "share-after": min(1, counts["after"] / turns),
        }

    def _order_features(
        self, mentions: Sequence[tuple[int, list[str]]], talker: Talker, firsts: Sequence[int]
    ) -> dict[str, float]:
        features: dict[str, float] = {}
        others = [(m, places) for m, places in mentions if places != ["own"]]
        for mention, places in others:
            narrated = 1 - self.roles[self.owner[self.turn_of[mention]]][SUBJECT]
            features["narrated"] = max(features.get("narrated", 0), narrated)
            for place in places:
                features[f"narrated:{place}"] = max(features.get(f"narrated:{place}", 0), narrated)
            inside = self.reading.mentions_in[self.turn_of[mention]]
            for place in places:
                if mention == inside[0 if place.startswith("after") else -1]:
                    features[f"adjacent:{place}"] = 1
        for place in mentions[0][1]:
            features[f"enters:{place}"] = 1
        opening = self.turns[firsts[0]]
        leads = [opening.start - self.times[m] for m, _ in others]
        ahead = [firsts[0] - self.turn_of[m] for m, _ in others if self.turn_of[m] < firsts[0]]
        if ahead:
            features["lead-in"] = _fade(min(lead for lead in leads if lead >= 0), 15)
            features["lead-in-turns"] = 1 / min(ahead)
        gaps = (self._gap(talker, self.times[m], self.turn_of[m]) for m, _ in others)
        features["nearness"] = _fade(min(gaps, default=math.inf), 10)
        # A speaker tends to be named from about when they start until about when they stop.
        start, end = self.turn_of[mentions[0][0]], self.turn_of[mentions[-1][0]]
        features["enters-together"] = _fade(abs(firsts[0] - start), 2)
        features["leaves-together"] = _fade(abs(talker.turns[-1] - end), 2)
        own_stories = {self.story_of[turn] for turn in talker.turns}
        if all(self.story_of[self.turn_of[m]] not in own_stories for m, _ in mentions):
            features["other-story"] = 1
        return features

    def _gap(self, talker: Talker, time: float, turn: int) -> float:
        place = bisect_left(talker.turns, turn)
        near = (self.turns[t] for t in talker.turns[max(0, place - 1) : place + 1])
        return min(max(turn.start - time, time - turn.end, 0) for turn in near)


def _fade(distance: float, half: float) -> float:
    return half / (half + distance)
