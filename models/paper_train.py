"""The 2005 system's model: Exclusive Density on Table 1, from anonymity labels alone.

Transcripts have no picture, so their overlaid text is made up: a banner on some first turns, a
headline about somebody in the story on others, and a reader's slips in both.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from newsface.shipped.models.labeler_corpus import pitch_of, same_speaker
from newsface.shipped.models.labeler_readers import Case

from newsface.conclusions import Bag, Speaker
from newsface.naming.bags import Names, face_tables
from newsface.naming.examples import Example
from newsface.naming.fitting import fit_model
from newsface.naming.model import Model
from newsface.naming.roles import find_roles
from newsface.naming.shown import Shown
from newsface.records import Box, Overlay

BANNERS, HEADLINES, SLIPS = 0.5, 0.15, 0.02
TURNS_EACH = 2  # the paper's faces are soundbites, not the thirty turns of an interview
THRESHOLD = 0.5
LOWER_THIRD = Box(0.1, 0.8, 0.4, 0.06)


def train_paper(cases: Sequence[Case]) -> Model:
    examples = [each for case in cases if case.voices == "exact" for each in _examples(case)]
    return fit_model(examples, "ed", bags="face", threshold=THRESHOLD)


def _examples(case: Case) -> Iterator[Example]:
    study, lines = case.study, case.broadcast.lines
    rng = random.Random(case.broadcast.id)
    voices = {turn.speaker: line for turn, line in zip(study.cast.turns, lines, strict=True)}
    cast = replace(
        study.cast,
        speakers=tuple(Speaker(pitch_of(voices[n], rng)) for n in range(len(voices))),
        appearances=tuple(replace(a, track=n) for n, a in enumerate(study.cast.appearances)),
    )
    names = Names(study.reading, cast, study.stories)
    overlays, banners = [], []
    earlier = [
        [each.speaker for each in lines[:n]].count(line.speaker) for n, line in enumerate(lines)
    ]
    for face, line, story, times in zip(
        cast.appearances, lines, names.story_of, earlier, strict=True
    ):
        shown: list[Shown] = []
        text = None
        if line.speaker and not times and rng.random() < BANNERS:
            text, shown = line.speaker, [Shown(line.speaker, 1.0, ())]
        elif names.in_story[story] and rng.random() < HEADLINES:
            text = rng.choice([*names.in_story[story], *["Breaking news"] * 8]) + " in the news"
        if text:
            read = "".join("i" if rng.random() < SLIPS else letter for letter in text)
            overlays.append(Overlay(face.start, face.end, read, LOWER_THIRD, 1.0))
        banners.append(shown)
    transcript = study.reading.script.transcript
    roles = find_roles(transcript, cast, study.stories, (), study.readers)
    tables = face_tables(names, roles, overlays, banners)
    for table, line, times in zip(tables, lines, earlier, strict=True):
        spoken = tuple(candidate for candidate in table if candidate.in_captions)
        if line.speaker and times < TURNS_EACH and spoken:
            named = any(same_speaker(candidate.name, line.speaker) for candidate in spoken)
            yield Example(case.broadcast.id, Bag((), spoken), named)
