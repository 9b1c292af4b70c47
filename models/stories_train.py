"""Train stories.npz: where stories begin, and which words are an advert's.

python -m models.stories_train DATA
"""

from __future__ import annotations

import argparse
import random
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import log
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from models import stories_corpus as corpus
from newsface.captions.lexicon import key
from newsface.captions.reading import read_cues
from newsface.captions.transcript import Transcript
from newsface.conclusions import Appearance, Cast
from newsface.naming.boundaries.adverts import WORD, find_breaks, has_small_letters
from newsface.naming.boundaries.model import StoryModel
from newsface.naming.boundaries.places import Places, speech_starts
from newsface.naming.stories import find_places
from newsface.naming.turns import caption_turns
from newsface.records import Programme

Arrays = dict[str, Any]

TOLERANCE = 5.0  # seconds between a labelled start and the place that it is taken to mean
KEPT_NEGATIVES = 0.15
NETWORKS, HIDDEN = 4, 16
PENALTY = {"words": 0.3, "voices": 0.1}
PRIOR_COUNT = 3.0  # pulls the odds of rare words towards even
ADVERT_DAMPING = 0.5  # words are far from independent


class Lesson(NamedTuple):
    programme: str  # empty for material that no benchmark scores
    places: Places
    begins: Any  # for each place: 1, 0, or -1 where it teaches nothing


def advert_words(paths: Iterable[Path]) -> Arrays:
    """Naive Bayes. In a programme captioned in capitals, what has small letters is an advert."""
    counts: tuple[Counter[int], Counter[int]] = Counter(), Counter()
    seen = set()
    for path in paths:
        cues = read_cues(path)
        small = np.array([has_small_letters(cue.text) for cue in cues], float)
        around = np.convolve(np.pad(small, 7), np.ones(15) / 15, "valid")
        for cue, own, share in zip(cues, small, around, strict=True) if small.mean() < 0.5 else ():
            if (share > 0.5 if own else share == 0) and cue.text not in seen:
                seen.add(cue.text)
                counts[int(own)].update(map(key, WORD.findall(cue.text)))
    news, adverts = counts
    ratio = adverts.total() / news.total()
    odds = {
        word: ADVERT_DAMPING
        * log((adverts[word] + PRIOR_COUNT * 0.3) / (news[word] * ratio + PRIOR_COUNT * 0.3))
        for word in sorted(news + adverts)
        if news[word] + adverts[word] > 2
    }
    return {
        "advert_keys": np.array(list(odds), np.uint32),
        "advert_odds": np.array(list(odds.values()), np.float16),
    }


def lessons(data: Path, adverts: Arrays) -> Iterator[Lesson]:
    rng, model = random.Random(0), StoryModel(adverts)
    spare = corpus.briefs(data / "corpus/wikinews_2019_2020.txt.gz")
    for source in ("cnn10", "newshour"):
        for name, stories in corpus.transcripts(data / f"transcripts/{source}.jsonl.gz").items():
            for order in [stories] * 3 + [corpus.rearranged(stories, spare, rng) for _ in range(5)]:
                yield from _lessons(name, corpus.captioned(order, rng), None)
    talk = corpus.transcripts(data / "transcripts/cnn_tonight.jsonl.gz", 160).values()
    segments = [story[:-1] for stories in talk for story in stories if len(story) > 3]
    for _ in range(40):
        yield from _lessons(
            "", corpus.captioned(corpus.rearranged(segments, spare, rng), rng), None
        )
    for name, known in corpus.broadcasts(data / "stories"):
        for variant in (known, corpus.unmarked(known)):
            yield from list(_lessons(name, variant, model)) * 3


def _lessons(name: str, known: corpus.Known, model: StoryModel | None) -> Iterator[Lesson]:
    transcript = Transcript.of(known.captions)
    turns = caption_turns(known.captions, transcript)
    programme = Programme(known.captions.cues[-1].end, captions=known.captions)
    breaks = find_breaks(programme, transcript, turns, model) if model else []
    places = find_places(programme, transcript, Cast((), (), turns), breaks)
    assert places is not None
    voices = speech_starts([Appearance(t.start, t.end, t.speaker, True) for t in turns])
    for each in (places, voices) if voices.signs["linked"][0] > 0.5 else (places,):
        begins = np.zeros(len(each.times))
        opens = each.signs["changes"] + each.signs.get("marked", 0)
        for start in known.starts:
            distance = np.abs(each.times - start)
            if distance.min() < TOLERANCE:
                exact = distance.min() < 0.01
                begins[np.argmin(distance - (0 if exact else 2 * opens))] = 1
        for span in breaks:
            begins[(each.times > span.start) & (each.times < span.end + TOLERANCE)] = -1
        begins[0] = -1
        yield Lesson(name, each, begins)


def fit(reader: str, taught: Sequence[Lesson]) -> Arrays:
    """Several small networks, laid side by side as one."""
    own = [lesson for lesson in taught if lesson.places.reader == reader]
    names = sorted(own[0].places.signs)
    signs = np.vstack([np.column_stack([each.places.signs[n] for n in names]) for each in own])
    begins = np.concatenate([lesson.begins for lesson in own])
    centre, scale = signs.mean(0), np.maximum(signs.std(0), 0.2)
    networks = []
    for seed in range(NETWORKS):
        drawn = np.random.default_rng(seed).random(len(begins)) < KEPT_NEGATIVES
        kept = (begins == 1) | ((begins == 0) & drawn)
        network = MLPClassifier(
            (HIDDEN,),
            alpha=PENALTY[reader],
            learning_rate_init=0.003,
            max_iter=25,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            networks.append(network.fit((signs[kept] - centre) / scale, begins[kept]))
    inner = np.hstack([network.coefs_[0] for network in networks]) / scale[:, None]
    bias = np.mean([network.intercepts_[1] for network in networks]) + log(KEPT_NEGATIVES)
    return {
        f"{reader}_signs": np.array(names),
        f"{reader}_inner": inner,
        f"{reader}_inner_bias": np.hstack([n.intercepts_[0] for n in networks]) - centre @ inner,
        f"{reader}_outer": np.hstack([n.coefs_[1][:, 0] for n in networks]) / NETWORKS,
        f"{reader}_outer_bias": np.array(bias),
    }


def train(taught: Sequence[Lesson], adverts: Arrays) -> StoryModel:
    return StoryModel(adverts | fit("words", taught) | fit("voices", taught))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--output", type=Path, default=Path(__file__).with_name("stories.npz"))
    args = parser.parse_args()
    adverts = advert_words(sorted((args.data / "captions").glob("*.srt")))
    model = train(list(lessons(args.data, adverts)), adverts)
    np.savez_compressed(args.output, **model.arrays)


if __name__ == "__main__":
    main()
