"""What is worked out from the observations. All of it can be rebuilt without the video."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from newsface.records import Box, Embedding, Span

# Raise this when stored analyses would come out differently; `label` then rebuilds them.
ANALYSIS_VERSION = 1

Role: TypeAlias = Literal["anchor", "reporter", "subject"]

TABLE_1 = (
    "type-match",
    "face-name-dist",
    "name-rank",
    "face-name-order",
    "vocr-similarity",
    "vocr-present",
    "utter-name",
    "gender-match",
)


@dataclass(frozen=True)
class Turn(Span):
    """One speaker's words, at `Transcript.text[first:last]`."""

    first: int
    last: int
    speaker: int
    label: str | None = None  # the captions' own tag for it: "Reporter", "SPEAKER_03", a name
    marks_story: bool = False  # it opens with >>>


@dataclass(frozen=True)
class Appearance(Span):
    """A face for all or part of one track, or a voice with no face."""

    speaker: int
    speaking: bool
    track: int | None = None  # index into Picture.tracks
    box: Box | None = None


@dataclass(frozen=True, eq=False)
class Speaker:
    """One human in one programme. A face that never speaks is one too."""

    pitch: float | None = None
    embeddings: Mapping[str, Embedding] = field(default_factory=dict)  # voice, look, identity


@dataclass(frozen=True)
class Banner(Span):
    """Overlaid text that names the face of one track."""

    track: int
    name: str  # proper case, no titles
    shown: str  # as it stood on screen
    role_line: str | None
    confidence: float  # that this is a name, and this face's


@dataclass(frozen=True)
class Cast:
    """Who is seen and heard, and when. Each `speaker` number is an index into `speakers`."""

    speakers: tuple[Speaker, ...]
    appearances: tuple[Appearance, ...]
    turns: tuple[Turn, ...]


@dataclass(frozen=True)
class Story(Span):
    advert: bool = False  # a break between stories: never listed, and gives no candidates


@dataclass(frozen=True)
class Evidence:
    source: Literal["banner", "caption", "link", "user"]
    time: float
    text: str
    reason: str = ""  # what it shows, in a few words: "introduced just before"


@dataclass(frozen=True)
class Candidate:
    """One name that a face or speaker might have."""

    name: str
    features: Mapping[str, float]  # by name; one that is left out is zero
    evidence: tuple[Evidence, ...] = ()
    in_captions: bool = True  # among the caption names of the bag's stories
    on_banner: bool = False  # a banner gave it to this face or speaker


@dataclass(frozen=True)
class Bag:
    """Appearances that must share a name, with their candidates. At most one is right."""

    appearances: tuple[int, ...]  # indices into Cast.appearances
    candidates: tuple[Candidate, ...]
    rivals: tuple[int, ...] = ()  # indices of bags known to be other people


@dataclass(frozen=True)
class Guess:
    name: str
    probability: float
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True)
class Verdict:
    """The labeler's answer for one bag."""

    guesses: tuple[Guess, ...]  # every candidate, best first
    accepted: bool  # the first is sure enough to print under a face


@dataclass(frozen=True)
class Analysis:
    """All that is known of a programme short of deciding the names."""

    cast: Cast
    stories: tuple[Story, ...]
    banners: tuple[Banner, ...]
    roles: tuple[Role | None, ...]  # one for each speaker
    said: tuple[str, ...]  # one for each appearance
    soundbites: tuple[tuple[int, ...], ...]  # the appearances in each, in order
    story_words: tuple[str, ...]  # one for each story
    table_1: tuple[tuple[Candidate, ...], ...]  # for each appearance, the paper's eight features
    bags: tuple[Bag, ...]


@dataclass(frozen=True)
class Link:
    """A bag whose voice and face are those of someone named in another programme."""

    source_programme: int
    source_bag: int
    probability: float


@dataclass(frozen=True)
class Naming:
    """What users see for a set of appearances: a verdict, after links and corrections."""

    appearances: tuple[int, ...]
    guesses: tuple[Guess, ...]
    accepted: bool = False
    confirmed: bool = False  # a user gave or confirmed the name
    reviewed: bool = False  # a user has answered for it, so the review queue passes it over
    linked: bool = False  # the name comes from another programme
    person: int | None = None  # set where the name alone does not say which person it is

    @property
    def name(self) -> str | None:
        return self.guesses[0].name if self.accepted else None
