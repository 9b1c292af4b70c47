"""Programmes with known story starts, assembled from transcripts in many ways."""

from __future__ import annotations

import gzip
import json
import random
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from newsface.captions.names import find_names
from newsface.captions.reading import read_cues
from newsface.records import Captions, Cue, Mention

WORDS_PER_SECOND = (2.4, 3.2)
MARKED_STORIES = (0.4, 0.9)  # where a captioner uses >>> at all
FALSE_MARKS = 0.06  # for each story, a >>> that falls inside one
MISHEARD = 0.1
_DATELINE = re.compile(r"^\w+day, \w+ \d+, \d{4}\s*$", re.M)


class Said(NamedTuple):
    speaker: str | None
    text: str
    mentions: tuple[Mention, ...] = ()


Story = list[Said]


class Known(NamedTuple):
    captions: Captions
    starts: list[float]


def transcripts(path: Path, most: int | None = None) -> dict[str, list[Story]]:
    programmes = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for row in list(map(json.loads, file))[:most]:
            turns = [Said(turn["speaker"], turn["text"]) for turn in row["turns"]]
            programmes[row["programme"]].append(_with_names(turns))
    return programmes


def briefs(path: Path) -> Story:
    """The first paragraph of each article, which reads like an anchor's brief."""
    articles = _DATELINE.split(gzip.decompress(path.read_bytes()).decode())
    leads = (article.strip().partition("\n")[0] for article in articles)
    return _with_names([Said(None, lead) for lead in leads if 30 < len(lead.split()) < 130])


def broadcasts(folder: Path) -> Iterator[tuple[str, Known]]:
    for path in sorted(folder.glob("*.truth.json")):
        truth = json.loads(path.read_text(encoding="utf-8"))
        captions = find_names(read_cues(folder / truth["captions"]))
        yield path.name.removesuffix(".truth.json"), Known(captions, truth["stories"])


def unmarked(known: Known) -> Known:
    cues = (replace(cue, text=cue.text.replace(">>>", ">> ")) for cue in known.captions.cues)
    return known._replace(captions=replace(known.captions, cues=tuple(cues)))


def _with_names(turns: Story) -> Story:
    mentions = find_names([Cue(0, 1, turn.text) for turn in turns]).mentions
    firsts = [mention.first for mention in mentions]
    named, offset = [], 0
    for turn in turns:
        end = offset + len(turn.text)
        own = mentions[bisect_left(firsts, offset) : bisect_left(firsts, end)]
        moved = (Mention(m.first - offset, m.last - offset) for m in own if m.last <= end)
        named.append(turn._replace(mentions=tuple(moved)))
        offset = end + 1
    return named


def rearranged(stories: Sequence[Story], spare: Story, rng: random.Random) -> list[Story]:
    """Another running order: some stories cut short, with briefs read between them."""
    running_order = []
    for story in rng.sample(stories, min(len(stories), 6)):
        running_order.append(story[: rng.randint(3, 14)] if rng.random() < 0.6 else story)
        while rng.random() < 0.3:
            running_order.append([rng.choice(spare)._replace(speaker=story[0].speaker)])
    return running_order


def captioned(stories: Sequence[Story], rng: random.Random) -> Known:
    """As a captioner might write them, with or without marks, voices and full stops.

    A speaker who goes straight on gets a new turn mark only by chance, story or no story.
    """
    marked = rng.uniform(*MARKED_STORIES) if rng.random() < 0.6 else 0.0
    voices = rng.choices(("exact", "noisy", "none"), (4, 3, 3))[0]
    punctuated = rng.random() < 0.93
    pace = rng.uniform(*WORDS_PER_SECOND)
    everyone = [turn.speaker for story in stories for turn in story]
    cues: list[Cue] = []
    mentions, starts, offset, now, previous = [], [], 0, 0.0, None
    for story in stories:
        starts.append(now)
        for position, turn in enumerate(story):
            chance = marked * (FALSE_MARKS / len(story) if position else 1)
            changes = turn.speaker is None or turn.speaker != previous
            mark = ">>> " if rng.random() < chance else ">> " * (changes or rng.random() < 0.3)
            heard = turn.speaker
            if voices == "noisy" and rng.random() < MISHEARD:
                heard = rng.choice(everyone)
            text = mark + (turn.text if punctuated else re.sub("[.,?!]", " ", turn.text))
            end = now + len(turn.text.split()) / pace
            cues.append(Cue(now, end, text, None if voices == "none" else heard))
            shift = offset + len(mark)
            mentions += [Mention(m.first + shift, m.last + shift) for m in turn.mentions]
            offset, now, previous = offset + len(text) + 1, end, turn.speaker
    return Known(Captions(tuple(cues), tuple(mentions)), starts)
