"""Training programmes for the labeler, made from transcripts whose speakers are known.

A transcript file is gzipped JSON lines, one story a line:
{"programme": id, "turns": [{"speaker": name or null, "role", "voice": "low" or "high", "text"}]}
"""

from __future__ import annotations

import gzip
import json
import random
import textwrap
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rapidfuzz import fuzz

from newsface.captions.transcript import Transcript
from newsface.conclusions import Appearance, Cast, Speaker, Story, Turn
from newsface.naming.candidates import could_be, name_parts
from newsface.naming.turns import caption_turns
from newsface.naming.words.script import Script, read_script
from newsface.records import Captions, Cue

VOICES = ("exact", "noisy", "none", "staff")
LETTERS_A_SECOND = 16
MARKED_STORIES = 0.6
WITHOUT_COMMAS = 0.15  # of programmes; some captioners leave them out
MOST_PROGRAMMES = 24  # of one source; the rest stand in for live captions, with their faults
LOST_MARKS, LOST_STOPS, LOST_WORDS = 0.08, 0.15, 0.04
MISPLACED_STORIES = 0.15
SPLIT_VOICES = 0.15
PITCH = {"low": 118, "high": 195}


@dataclass(frozen=True)
class Line:
    """The truth about one turn."""

    speaker: str | None
    role: str | None
    voice: str | None


@dataclass(frozen=True, eq=False)
class Broadcast:
    id: str
    source: str
    script: Script
    lines: list[Line]  # one for each turn
    story_starts: list[float]
    live: bool  # it has been given the faults of live captions

    def is_speaker(self, person: int, turn: int) -> bool | None:
        """Whether a person of the script says a turn; None where the transcript cannot tell."""
        if not 0 <= turn < len(self.lines):
            return False
        line, name = self.lines[turn], self.script.people[person]
        if line.speaker is None:
            return False if line.role == "subject" else None
        return same_speaker(name, line.speaker)


_SAME: dict[tuple[str, str], bool] = {}


def same_speaker(name: str, speaker: str) -> bool:
    """Transcribers spell names by ear, and some give only a surname."""
    if (name, speaker) not in _SAME:
        ours, theirs = name_parts(name), name_parts(speaker)
        surname = fuzz.ratio(ours[-1], theirs[-1]) >= 78
        given = len(ours) == 1 or len(theirs) == 1 or ours[0][0] in {p[0] for p in theirs[:-1]}
        _SAME[name, speaker] = (surname and given) or could_be(name, speaker)
    return _SAME[name, speaker]


def read_broadcasts(
    path: Path,
    find_names: Callable[[tuple[Cue, ...]], Captions],
    keep: Callable[[list[dict]], bool] = lambda turns: True,
) -> Iterator[Broadcast]:
    programmes: dict[str, list[list[dict]]] = {}
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for story in map(json.loads, lines):
            if keep(story["turns"]):
                programmes.setdefault(story["programme"], []).append(story["turns"])
    for number, (programme, stories) in enumerate(programmes.items()):
        rng = random.Random(programme)
        dropped = "," if rng.random() < WITHOUT_COMMAS else ""
        cues: list[Cue] = []
        starts, truths, story_starts, now = [], [], [], 0.0
        for story in stories:
            story_starts.append(now)
            for turn in story:
                marked = turn is story[0] and rng.random() < MARKED_STORIES
                words = turn["text"].upper().replace(dropped, "")
                mark = ">>> " if marked else ">> "
                if number >= MOST_PROGRAMMES:
                    mark = "" if rng.random() < LOST_MARKS else mark
                    words = _as_typed_live(words, rng)
                starts.append(now)
                truths.append(Line(turn["speaker"], turn["role"], turn["voice"]))
                for text in textwrap.wrap(mark + words, 64, **_WHOLE):
                    cues.append(Cue(now, now + len(text) / LETTERS_A_SECOND, text))
                    now = cues[-1].end
        captions = find_names(tuple(cues))
        transcript = Transcript.of(captions)
        turns = caption_turns(captions, transcript)
        known = [truths[bisect_right(starts, turn.middle) - 1] for turn in turns]
        source = path.name.split(".")[0]
        script, live = read_script(transcript, turns), number >= MOST_PROGRAMMES
        yield Broadcast(programme, source, script, known, story_starts, live)


def _as_typed_live(text: str, rng: random.Random) -> str:
    words = (word for word in text.split() if rng.random() >= LOST_WORDS)
    slips = {",": ("", "", "."), "?": (".",), ".": (".", ".", ",")}
    return " ".join(
        word[:-1] + rng.choice(slips[word[-1]])
        if word[-1] in slips and len(word) > 4 and rng.random() < LOST_STOPS
        else word
        for word in words
    )


_WHOLE: dict = {"break_on_hyphens": False, "break_long_words": False}


def cast_of(broadcast: Broadcast, voices: str) -> Cast:
    """The turns as they would be with true voices, with a diariser's mistakes, with none, or with
    tags for some of the staff only.
    """
    rng = random.Random(f"{broadcast.id} {voices}")
    misheard = rng.uniform(0.04, 0.14)
    has_sound = voices in ("exact", "noisy") and rng.random() < 0.4
    tagged_roles = rng.choice([["reporter"], ["anchor"], ["anchor", "reporter"]])
    numbers: dict[object, int] = {}
    second_voice: dict[object, float] = {}
    speakers: list[Speaker] = []
    turns: list[Turn] = []
    for turn, line in zip(broadcast.script.turns, broadcast.lines, strict=True):
        tagged = line.role in tagged_roles if voices == "staff" else voices != "none"
        who: object = line.speaker if line.speaker and tagged else turn
        if voices == "noisy":
            split = rng.random() < SPLIT_VOICES
            if turn.start > second_voice.setdefault(who, turn.end + 90 if split else 1e9):
                who = (who, "again")
            if rng.random() < misheard:
                who = rng.choice([*numbers, turn])
        if who not in numbers:
            numbers[who] = len(speakers)
            speakers.append(Speaker(pitch_of(line, rng) if has_sound else None))
        label = f"SPEAKER_{numbers[who]:02}" if tagged else None
        turns.append(replace(turn, speaker=numbers[who], label=label))
    appearances = (Appearance(turn.start, turn.end, turn.speaker, True) for turn in turns)
    return Cast(tuple(speakers), tuple(appearances), tuple(turns))


def pitch_of(line: Line, rng: random.Random) -> float | None:
    return PITCH[line.voice] * rng.lognormvariate(0, 0.19) if line.voice else None


def stories_of(broadcast: Broadcast, voices: str) -> list[Story]:
    """The true stories, with some starts missed and some made up, as a segmenter's would be."""
    rng = random.Random(f"{broadcast.id} {voices} stories")
    turns = broadcast.script.turns
    starts = {0.0, *(turn.start for turn in turns[1:] if turn.marks_story)}
    for start in broadcast.story_starts:
        starts.add(rng.choice(turns).start if rng.random() < MISPLACED_STORIES else start)
    edges = sorted(starts)
    return [Story(a, b) for a, b in zip(edges, [*edges[1:], turns[-1].end], strict=True)]
