"""Precision, recall and F1 of story starts, cross-validated by programme.

    python benchmarks/stories.py DATA FOLDER...

Each FOLDER holds NAME.truth.json files that give `captions` and `stories`, the start times.
A programme is divided by a model that was trained without it. Only its captions are used.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from models import stories_corpus, stories_train
from newsface.captions.transcript import Transcript
from newsface.conclusions import Cast
from newsface.naming.boundaries.model import StoryModel
from newsface.naming.stories import find_stories
from newsface.naming.turns import caption_turns
from newsface.records import Captions, Programme

FOLDS = 8


def story_starts(captions: Captions, model: StoryModel) -> list[float]:
    transcript = Transcript.of(captions)
    programme = Programme(captions.cues[-1].end, captions=captions)
    cast = Cast((), (), caption_turns(captions, transcript))
    return [s.start for s in find_stories(programme, transcript, cast, model) if not s.advert]


def matches(found: Sequence[float], wanted: Sequence[float]) -> int:
    left = list(found)
    for start in wanted:
        near = [time for time in left if abs(time - start) <= stories_train.TOLERANCE]
        if near:
            left.remove(near[0])
    return len(found) - len(left)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    adverts = stories_train.advert_words(sorted((args.data / "captions").glob("*.srt")))
    lessons = list(stories_train.lessons(args.data, adverts))
    names = sorted({lesson.programme for lesson in lessons} - {""})
    fold = {name: index % FOLDS for index, name in enumerate(names)}
    models = [
        stories_train.train([each for each in lessons if fold.get(each.programme) != k], adverts)
        for k in range(FOLDS)
    ]
    for folder in args.folders:
        programmes = dict(stories_corpus.broadcasts(folder))
        for title, change in (("", lambda known: known), (", no >>>", stories_corpus.unmarked)):
            right = found = wanted = 0
            for name, known in programmes.items():
                starts = story_starts(change(known).captions, models[fold.get(name, 0)])[1:]
                right += matches(starts, known.starts[1:])
                found, wanted = found + len(starts), wanted + len(known.starts) - 1
            print(
                f"{folder.name + title:28} precision {right / found:.2f}  "
                f"recall {right / wanted:.2f}  F1 {2 * right / (found + wanted):.3f}  of {wanted}"
            )


if __name__ == "__main__":
    main()
