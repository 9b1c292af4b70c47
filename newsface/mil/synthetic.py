"""Invented bags in the shape of the paper's, whose own data was never released."""

from __future__ import annotations

import numpy as np

from newsface.mil.packed import NO_INSTANCE, Floats, Ints

NAMED_SHARE = 234 / 476
MEAN_SIZE = {True: 1284 / 234, False: 952 / 242}


def make_face_bags(count: int = 476, random_state: int = 0) -> tuple[list[Floats], Ints, Ints]:
    """Bags of Table 1's eight features, their labels, and the index of each right instance.

    Positive bags are the larger ones, and one feature is a rank, as in the paper. The cues are
    about as telling as the paper's: a supervised learner names some 61% of the faces.
    """
    chance = np.random.default_rng(random_state)
    named = chance.permutation(count) < round(count * NAMED_SHARE)
    bags, truth = [], []
    for positive in named:
        size = 1 + chance.poisson(MEAN_SIZE[bool(positive)] - 1)
        truth.append(chance.integers(size) if positive else NO_INSTANCE)
        bags.append(_bag(np.arange(size) == truth[-1], chance))
    return bags, named.astype(int), np.array(truth)


def _bag(right: np.ndarray, chance: np.random.Generator) -> Floats:
    def cue(if_right: float, if_wrong: float) -> np.ndarray:
        return chance.random(len(right)) < np.where(right, if_right, if_wrong)

    seconds = chance.exponential(np.where(right, 14.0, 36.0))
    overlaid = chance.random() < 0.35
    similarity = np.where(cue(0.5, 0.03), chance.beta(6, 2), chance.beta(2, 7, len(right)))
    return np.column_stack(
        [
            cue(0.92, 0.72),
            seconds,
            seconds.argsort().argsort() + 1,
            np.where(cue(0.68, 0.48), -1, np.where(cue(0.1, 0.2), 0, 1)),
            overlaid * similarity,
            np.full(len(right), overlaid),
            cue(0.03, 0.14),
            cue(0.92, 0.62),
        ]
    ).astype(float)
