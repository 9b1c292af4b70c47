"""Labelled bags from a folder of recordings, each with a NAME.truth.json beside it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from newsface.captions.spelling import fold
from newsface.conclusions import Analysis, Appearance, Bag
from newsface.media.opening import Recording
from newsface.naming.analysis import analyse
from newsface.naming.examples import Example
from newsface.perceive import perceive
from newsface.pipeline import Pipeline
from newsface.weights import Weights

SHORTEST_TURN = 2.5
TURNS_EACH = 2  # the paper's faces are soundbites, not the thirty turns of an interview


def analysed(folder: Path) -> Iterator[tuple[str, Analysis, list[dict]]]:
    """Each programme's name, its analysis, and who really spoke when."""
    pipeline = Pipeline()
    for path in sorted(folder.glob("*.truth.json")):
        truth = json.loads(path.read_text())
        recording = Recording.probe(folder / truth["media"]) if truth["media"] else None
        captions = folder / truth["captions"] if truth["captions"] else None
        programme = perceive(recording, captions, pipeline, Weights())
        yield path.name, analyse(programme, pipeline.naming), truth["turns"]


def face_examples(programme: str, analysis: Analysis, turns: list[dict]) -> Iterator[Example]:
    """The paper's bags: news subjects' turns, with Table 1's features."""
    seen: list[str] = []
    for index, turn in _matched(analysis, turns):
        seen.append(turn["name"])
        if turn["role"] == "subject" and seen.count(turn["name"]) <= TURNS_EACH:
            yield _example(programme, Bag((index,), analysis.table_1[index]), turn["name"])


def speaker_examples(programme: str, analysis: Analysis, turns: list[dict]) -> Iterator[Example]:
    """The default pipeline's bags: one a speaker, with all the cues."""
    names = {index: turn["name"] for index, turn in _matched(analysis, turns)}
    for bag in analysis.bags:
        if own := [names[index] for index in bag.appearances if index in names]:
            yield _example(programme, bag, max(own, key=own.count))


def _matched(analysis: Analysis, turns: list[dict]) -> Iterator[tuple[int, dict]]:
    speaking = {n: each for n, each in enumerate(analysis.cast.appearances) if each.speaking}
    for turn in turns:
        if turn["name"] and turn["end"] - turn["start"] >= SHORTEST_TURN and speaking:
            index = max(speaking, key=lambda n: _overlap(speaking[n], turn))
            if _overlap(speaking[index], turn) >= 1:
                yield index, turn


def _overlap(appearance: Appearance, turn: dict) -> float:
    return min(appearance.end, turn["end"]) - max(appearance.start, turn["start"])


def _example(programme: str, bag: Bag, truth: str) -> Example:
    surname = fold(truth).split()[-1:]
    right = [each.name for each in bag.candidates if fold(each.name).split()[-1:] == surname]
    return Example(programme, bag, name=max(right, key=len, default=truth))
