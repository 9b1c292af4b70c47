"""Measure the overlay reader and the banner finder, apart from the rest of newsface.

    python benchmarks/banners.py DATA [wording] [layouts] [speed] [--seed N] [--errors]

wording: real lines that the model was not trained on, each alone in a lower third.
layouts: invented graphics drawn over photographs, read and judged; the faces are given.
speed:   CPU seconds of the reader for a minute of DATA/clips and DATA/footage.
"""

from __future__ import annotations

import argparse
import json
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import banners_layouts as layouts
import cv2
import numpy as np
from newsface.shipped.models.banners_train import held_out, name_of

from newsface.captions.spelling import fold, same_person
from newsface.captions.transcript import Transcript
from newsface.naming.banners.finding import find_banners
from newsface.records import Box, Overlay, Picture, Shot, Track
from newsface.vision.overlays import OverlayReader
from newsface.weights import Weights

ACCEPTED = 0.8


def unseen_lines(data: Path) -> tuple[list[dict], list[str]]:
    rows = map(json.loads, (data / "overlays" / "banners.jsonl").read_text("utf-8").splitlines())
    banners = list({row["filed"]: row for row in rows if held_out(row)}.values())
    return banners, (data / "overlays" / "not_names.txt").read_text("utf-8").splitlines()


def names_given(scene: layouts.Scene, overlays: Sequence[Overlay]) -> dict[int, str]:
    times = np.arange(0, layouts.SECONDS, 0.1)
    tracks = []
    for number, (x, y, height) in enumerate(scene.faces):
        boxes = np.tile([x - height / 4, y - height / 2, height / 2, height], (len(times), 1))
        motion = np.full(len(times), 0.03 if number == scene.talker else 0.002)
        lips = {"motion": motion, "head_motion": 0 * motion}
        tracks.append(Track(0, layouts.SECONDS, times, boxes, lips, b"", {}))
    picture = Picture(16 / 9, (Shot(0, layouts.SECONDS),), tuple(tracks), tuple(overlays))
    banners = find_banners(picture, Transcript.of(None))
    return {banner.track: banner.name for banner in banners if banner.confidence >= ACCEPTED}


def judge(scene: layouts.Scene, overlays: Sequence[Overlay], errors: bool) -> Counter[str]:
    given, tally = names_given(scene, overlays), Counter[str]()
    for face in given.keys() | scene.names.keys():
        if face not in given:
            tally["missed"] += 1
        elif face in scene.names and same_person(given[face], scene.names[face]):
            tally["right"] += 1
            tally["to the letter"] += fold(given[face]) == fold(scene.names[face])
        else:
            tally["wrong"] += 1
    if not scene.names:
        tally["left unnamed"] += not given
    if errors and (tally["missed"] or tally["wrong"]):
        print("   ", scene.names, "->", given, [line.text for line in overlays])
    return tally


def show(title: str, tally: Counter[str]) -> None:
    print(f"{title:26}", ", ".join(f"{n} {what}" for what, n in sorted(tally.items()) if n))


def wording(data: Path, seed: int, errors: bool) -> None:
    banners, others = unseen_lines(data)
    cases = {
        "banners": [(row["lines"], {0: name_of(row)}) for row in banners],
        "without their role lines": [([row["shown"]], {0: name_of(row)}) for row in banners],
        "lines that name nobody": [([line], {}) for line in others],
        "role lines alone": [([role], {}) for row in banners for role in row["roles"]],
    }
    for title, examples in cases.items():
        tally = Counter[str]()
        for lines, names in examples:
            overlays = [
                Overlay(1, 4, line, Box(0.1, 0.72 + 0.065 * row, 0.015 * len(line), 0.06), 0.99)
                for row, line in enumerate(lines)
            ]
            tally += judge(layouts.Scene([], names), overlays, errors)
        show(title, tally)


def drawn_scenes(data: Path, seed: int, each: int = 10) -> Iterator[tuple]:
    banners, others = unseen_lines(data)
    banners = [row for row in banners if row["roles"] and len(row["roles"][0]) < 32]
    headlines = [line for line in others if line.isupper() and 25 < len(line) < 50]
    for title, layout in (layouts.NAMING | layouts.TRAPS).items():
        for number in range(each):
            rng = random.Random(f"{seed} {title} {number}")
            row, second = rng.sample(banners, 2)
            foreign = rng.choice(layouts.WORLD_NAMES)
            name = (foreign, foreign) if rng.random() < 0.25 else (name_of(row), row["shown"])
            rest = (name_of(second), rng.choice(headlines), rng.choice(layouts.PLACES))
            scene = layout(layouts.Words(*name, row["roles"][0], *rest))
            photo = cv2.imread(str(data / "corel1000" / f"{rng.randrange(1000)}.jpg"))
            yield title, scene, layouts.frames(scene, photo, rng)


def drawn(data: Path, seed: int, errors: bool) -> None:
    reader, clock = OverlayReader(Weights()), 0.0
    tallies: dict[str, Counter[str]] = {}
    for title, scene, frames in drawn_scenes(data, seed):
        overlays = read_scene(reader, frames, clock)
        tallies[title] = tallies.get(title, Counter()) + judge(scene, overlays, errors)
        clock += layouts.SECONDS
    for title, tally in tallies.items():
        show(title, tally)
    show("all", sum(tallies.values(), Counter()))


def read_scene(reader: OverlayReader, frames: Iterator[np.ndarray], start: float) -> list[Overlay]:
    """One reader goes through all the scenes, as through a programme, with one budget."""
    for number, frame in enumerate(frames):
        reader.see(start + number * layouts.STEP, frame)
    return [
        Overlay(o.start - start, o.end - start, o.text, o.box, o.confidence, o.moving)
        for o in reader.finish(start + layouts.SECONDS)
        if o.start >= start
    ]


def speed(data: Path, seed: int, errors: bool) -> None:
    paths = [*sorted((data / "clips").glob("*.mp4")), *sorted((data / "footage").iterdir())]
    reader, clock, spent = OverlayReader(Weights()), 0.0, 0.0
    for path in (path for path in paths if not path.name.startswith("still")):
        with av.open(path) as container:
            due = None
            for frame in container.decode(video=0):
                if frame.time is not None and (due is None or frame.time >= due):
                    due = (frame.time if due is None else due) + layouts.STEP
                    bgr, began = frame.to_ndarray(format="bgr24"), time.process_time()
                    reader.see(clock, bgr)
                    spent, clock = spent + time.process_time() - began, clock + layouts.STEP
    print(f"{60 * spent / clock:.2f} CPU seconds a minute, over {clock / 60:.1f} minutes")


if __name__ == "__main__":
    parts = {"wording": wording, "layouts": drawn, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--errors", action="store_true", help="print each case that went wrong")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    for part in args.parts:
        parts[part](args.data, args.seed, args.errors)
