"""Who is speaking, linking and caption lag, on programmes with a truth file.

    python benchmarks/speakers.py FOLDER

FOLDER holds NAME.truth.json files, each with "media", "captions", and lists of "turns" and "silent"
faces: start, end, name (or null) and x, the face's centre as a share of the width (or null).
Each programme is perceived once, and scored with every cue and then with one taken away.
"""

from __future__ import annotations

import argparse
import json
import time
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from newsface.captions.transcript import Transcript
from newsface.conclusions import Appearance, Cast, Turn
from newsface.media.opening import Recording
from newsface.naming.banners.finding import find_banners
from newsface.naming.cast import find_cast
from newsface.naming.lag import remove_lag
from newsface.naming.turns import caption_turns
from newsface.perceive import perceive
from newsface.pipeline import Pipeline
from newsface.records import Programme, Span
from newsface.weights import Weights

SAME_PLACE = 0.18
LONG_TURN = 2.5


@dataclass(frozen=True)
class Truth(Span):
    person: str
    x: float | None

    def shown_by(self, seen: Appearance) -> bool:
        return bool(seen.box and self.x) and abs(seen.box.centre[0] - self.x) < SAME_PLACE


class Tally:
    def __init__(self) -> None:
        self.counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))

    def add(self, name: str, right: float, total: float = 1) -> None:
        self.counts[name] += right, total

    def rate(self, name: str) -> str:
        right, total = self.counts[name]
        return f"{right / total:.3f}" if total else "-"


def without_marks(programme: Programme) -> Programme:
    """Blanks take the marks' place, so that every word keeps its offset."""
    if not programme.captions:
        return programme
    cues = [
        replace(c, text=c.text.replace(">", " "), speaker=None) for c in programme.captions.cues
    ]
    return replace(programme, captions=replace(programme.captions, cues=tuple(cues)))


CONDITIONS = {
    "every cue": lambda programme: programme,
    "no marks": without_marks,
    "no captions": lambda programme: replace(programme, captions=None),
    "no picture": lambda programme: replace(programme, picture=None),
    "no sound": lambda programme: replace(programme, sound=None),
}


def cast_of(programme: Programme, tally: Tally) -> tuple[Transcript, Cast]:
    late = Transcript.of(programme.captions)
    began = time.process_time()
    transcript = remove_lag(programme, late, caption_turns(programme.captions, late))
    paused = time.process_time()
    banners = find_banners(programme.picture, transcript, programme.sound)
    began += time.process_time() - paused
    cast = find_cast(programme, transcript, caption_turns(programme.captions, transcript), banners)
    tally.add("CPU seconds an hour", time.process_time() - began, programme.duration / 3600)
    return transcript, cast


def score_speaking(cast: Cast, turns: list[Truth], silent: list[Truth], tally: Tally) -> None:
    claimed = [seen for seen in cast.appearances if seen.speaking and seen.box]

    def spoken(truth: Truth) -> float:
        return sum(seen.overlap(truth) for seen in claimed if truth.shown_by(seen))

    right = sum(min(spoken(turn), turn.duration) for turn in turns)
    tally.add("speaking precision", right, sum(seen.duration for seen in claimed))
    tally.add("speaking recall", right, sum(turn.duration for turn in turns if turn.x))
    for face in silent:
        tally.add("silent faces left silent", spoken(face) < face.duration / 2)


def score_linking(
    cast: Cast, turns: list[Truth], silent: list[Truth], tally: Tally
) -> dict[str, int]:
    """Match people to speakers one to one, so that both splits and merges count as errors."""
    heard = np.zeros((len(turns), len(cast.speakers)))
    for seen in cast.appearances:
        heard[:, seen.speaker] += [seen.speaking * seen.overlap(turn) for turn in turns]
    people = sorted({turn.person for turn in turns})
    by_person = np.array([[turn.person == person for turn in turns] for person in people]) @ heard
    rows, columns = linear_sum_assignment(-by_person)
    matched = {people[row]: int(column) for row, column in zip(rows, columns, strict=True)}
    for turn, seconds in zip(turns, heard, strict=True):
        right = seconds.any() and seconds.argmax() == matched.get(turn.person)
        tally.add("turns to the right speaker", right)
        if turn.duration >= LONG_TURN:
            tally.add(f"turns of {LONG_TURN} s or more", right)
    for face in silent:
        seen = max(filter(face.shown_by, cast.appearances), key=face.overlap, default=None)
        if seen and seen.overlap(face) and face.person in people:
            own = people[by_person[:, seen.speaker].argmax()] == face.person
            linked = by_person[:, seen.speaker].any()
            tally.add("silent faces linked rightly", linked and own)
            tally.add("silent faces linked wrongly", linked and not own)
    return matched


def score_words(
    transcript: Transcript,
    cast: Cast,
    pairs: list[tuple[Turn, Truth]],
    matched: dict[str, int],
    tally: Tally,
) -> None:
    given = np.full(len(transcript.text), -1)
    for turn in cast.turns:
        given[turn.first : turn.last] = turn.speaker
    for turn, truth in pairs:
        right = given[turn.first : turn.last] == matched.get(truth.person)
        tally.add("text to the right speaker", right.sum(), len(right))
        tally.add("turn starts within 1 s, as captioned", abs(turn.start - truth.start) < 1)
        error = abs(transcript.time_at(turn.first) - truth.start)
        tally.add("turn starts within 1 s, lag removed", error < 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    tallies = {condition: Tally() for condition in CONDITIONS}
    for path in sorted(folder.glob("*.truth.json")):
        truth = json.loads(path.read_text("utf-8"))
        turns, silent = (
            [
                Truth(t["start"], t["end"], t["name"] or f"{key} {t['start']}", t["x"])
                for t in truth[key]
            ]
            for key in ("turns", "silent")
        )
        captions = truth["captions"] and folder / truth["captions"]
        whole = perceive(Recording.probe(folder / truth["media"]), captions, Pipeline(), Weights())
        written = caption_turns(whole.captions, Transcript.of(whole.captions))
        pairs = list(zip(written, turns, strict=True)) if len(written) == len(turns) else []
        for condition, reduce in CONDITIONS.items():
            programme, tally = reduce(whole), tallies[condition]
            transcript, cast = cast_of(programme, tally)
            if programme.picture:
                score_speaking(cast, turns, silent, tally)
            matched = score_linking(cast, turns, silent, tally)
            if programme.captions:
                score_words(transcript, cast, pairs, matched, tally)
    print("| | of |", " | ".join(CONDITIONS), "|")
    for name, (_, total) in list(tallies["every cue"].counts.items()):
        print(f"| {name} | {total:.0f} |", " | ".join(t.rate(name) for t in tallies.values()), "|")


if __name__ == "__main__":
    main()
