"""The names of each story, and Table 1 for every appearance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from newsface.conclusions import Bag, Candidate, Cast, Role, Story
from newsface.naming.candidates import fuller_name, names_like
from newsface.naming.features import TableOne
from newsface.naming.roles import story_numbers
from newsface.naming.shown import Shown
from newsface.naming.words.evidence import quote
from newsface.naming.words.reading import Reading
from newsface.naming.words.script import Spoken
from newsface.records import Overlay

LONGEST_TABLE = 25  # of a story's names, the nearest; only a story that was not split has more

Table = tuple[Candidate, ...]


@dataclass(eq=False)
class Names:
    """The caption names of each story, and which of them a banner or tag means."""

    reading: Reading
    cast: Cast
    stories: Sequence[Story]

    def __post_init__(self) -> None:
        script = self.reading.script
        story_of_turn = story_numbers(script.turns, self.stories)
        self.story_of = story_numbers(self.cast.appearances, self.stories)
        self.in_story: list[dict[str, list[Spoken]]] = [{} for _ in self.stories]
        self.anywhere: dict[str, list[Spoken]] = {}
        for mention in script.spoken:
            story, name = story_of_turn[mention.turn], script.people[mention.person]
            if mention.by_name and not self.stories[story].advert:
                self.in_story[story].setdefault(name, []).append(mention)
                self.anywhere.setdefault(name, []).append(mention)
        self.stories_of: dict[int, set[int]] = {}
        for appearance, story in zip(self.cast.appearances, self.story_of, strict=True):
            self.stories_of.setdefault(appearance.speaker, set()).add(story)

    def spoken_as(self, speaker: int, shown: str) -> list[str]:
        """The names in a speaker's stories that are this one, or part of it; the fullest first."""
        stories = sorted(self.stories_of.get(speaker, ()))
        local = {name: None for story in stories for name in self.in_story[story]}
        return names_like(shown, local)

    def person(self, speaker: int, shown: str) -> int | None:
        elsewhere = (name for name in self.anywhere if " " in name and " " in shown)
        spoken = self.spoken_as(speaker, shown) or names_like(shown, elsewhere)
        return self.anywhere[spoken[0]][0].person if spoken else None


def face_tables(
    names: Names,
    roles: Sequence[Role | None],
    overlays: Sequence[Overlay],
    banners: Sequence[Sequence[Shown]],
    use_words: bool = True,
) -> tuple[Table, ...]:
    """The paper's candidates: for a monologue its story's names, and any on its own banner."""
    table_one, cast = TableOne(names.reading, overlays), names.cast
    tables = []
    for index, appearance in enumerate(cast.appearances):
        story = names.in_story[names.story_of[index]]
        listed = dict(story) if use_words and appearance.speaking else {}
        shown = {}
        for banner in banners[index]:
            spoken = names_like(banner.name, story)
            for name in spoken:
                listed.pop(name, None)
            name = fuller_name(banner.name, spoken)
            listed[name], shown[name] = story[spoken[0]] if spoken else [], banner.evidence
        speaker = appearance.speaker
        measured = table_one.measure(
            appearance, roles[speaker], cast.speakers[speaker].pitch, listed
        )
        table: list[Candidate] = []
        for name, (features, mention) in measured.items():
            said = (quote(names.reading.script, mention, "the nearest mention"),) if mention else ()
            if len(table) < LONGEST_TABLE or name in shown:
                evidence = shown.get(name, ()) + said
                table.append(Candidate(name, features, evidence, bool(mention), name in shown))
        tables.append(tuple(table))
    return tuple(tables)


def speaker_tables(
    names: Names,
    roles: Sequence[Role | None],
    overlays: Sequence[Overlay],
    bags: Sequence[Bag],
    use_words: bool,
) -> tuple[Table, ...]:
    """Table 1 for the names of each appearance's story, and for any others in its bag."""
    table_one, cast = TableOne(names.reading, overlays), names.cast
    tables: dict[int, Table] = {}
    for bag in bags:
        speaker = cast.appearances[bag.appearances[0]].speaker
        in_bag = {candidate.name: candidate for candidate in bag.candidates}
        aliases = {
            name: names_like(name, names.anywhere) for name, c in in_bag.items() if c.on_banner
        }
        for index in bag.appearances:
            appearance, story = cast.appearances[index], names.in_story[names.story_of[index]]
            listed = dict(story) if use_words and appearance.speaking else {}
            for name in in_bag:
                spoken = aliases.get(name) or [name]
                listed.pop(spoken[0], None)
                listed[name] = story.get(spoken[0]) or names.anywhere.get(spoken[0], [])
            pitch = cast.speakers[speaker].pitch
            measured = table_one.measure(appearance, roles[speaker], pitch, listed)
            nearest = set(islice(measured, LONGEST_TABLE))
            tables[index] = tuple(
                replace(in_bag[name], features=features, evidence=())
                if name in in_bag
                else Candidate(name, features)
                for name, (features, _) in measured.items()
                if name in in_bag or name in nearest
            )
    return tuple(tables[index] for index in range(len(cast.appearances)))
