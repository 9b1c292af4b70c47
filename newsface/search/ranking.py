"""The methods that rank pictures by examples, and the regions that each one matched."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from newsface.mil.packed import Bools, Floats, PackedBags
from newsface.search import paper
from newsface.search.describing import Description
from newsface.search.index import Shard

RIDGE = 0.3
MOST_SHOWN, SHOWN_SHARE = 3, 0.7  # regions; how far up from a picture's worst to its best they lie


class Gallery:
    """The indexed pictures in a row, followed by any examples from elsewhere."""

    def __init__(self, shards: Sequence[Shard]) -> None:
        self._shards = shards
        self._firsts = list(accumulate((len(shard.keys) for shard in shards), initial=0))
        self._others: list[Description] = []
        self.keys = [key for shard in shards for key in shard.keys]

    def __len__(self) -> int:
        return len(self.keys) + len(self._others)

    def __getitem__(self, row: int) -> Description:
        if row >= len(self.keys):
            return self._others[row - len(self.keys)]
        shard = bisect_right(self._firsts, row) - 1
        return self._shards[shard].description(row - self._firsts[shard])

    def add(self, description: Description) -> int:
        self._others.append(description)
        return len(self) - 1

    def along(self, direction: Floats) -> Floats:
        """How far each whole picture lies in this direction."""
        parts = [shard.column("whole") @ direction for shard in self._shards]
        return np.hstack([*parts, *(each.whole @ direction for each in self._others)])

    def bags(self) -> PackedBags:
        others = [each.regions for each in self._others]
        regions = np.vstack([*(shard.column("regions") for shard in self._shards), *others])
        return PackedBags(regions, np.hstack([*(s.sizes for s in self._shards), *map(len, others)]))


class Ranking(NamedTuple):
    scores: Floats
    of_regions: Callable[[int], Floats]  # the scores of one picture's regions

    def matched(self, row: int, boxes: Floats) -> list[dict[str, float]]:
        """The picture's best regions, weighted from 0 at its worst to 1 at its best."""
        scores = self.of_regions(row)
        weights = 1 - (scores.max() - scores) / (np.ptp(scores) or 1)
        fields = ("left", "top", "right", "bottom", "weight")
        table = np.column_stack([boxes, weights]).astype(float).round(3)
        best = table[np.argsort(-weights)[:MOST_SHOWN]].tolist()
        return [dict(zip(fields, each, strict=True)) for each in best if each[-1] >= SHOWN_SHARE]


def by_looks(gallery: Gallery, liked: Bools, unliked: Bools) -> Ranking:
    """Ridge regression that takes liked pictures to 1 and unliked ones to 0."""
    rows = np.flatnonzero(liked | unliked)
    examples = np.array([gallery[row].whole for row in rows.tolist()], np.float32)
    kernel = examples @ examples.T + RIDGE * np.eye(len(rows))
    direction = (np.linalg.solve(kernel, liked[rows]) @ examples).astype(np.float32)
    return Ranking(gallery.along(direction), lambda row: gallery[row].regions @ direction)


def contrast(bags: PackedBags, liked: Bools, unliked: Bools) -> Floats:
    """How much likelier a region is among the liked pictures than among all, or the unliked.

    A few pictures say little of spread, so their covariance is drawn halfway to that of all.
    """
    regions = bags.instances
    overall = paper.covariance_of(regions)

    def density(chosen: Bools) -> Floats:
        sample = regions[chosen[bags.owners]]
        return paper.log_gaussian(sample, regions, (paper.covariance_of(sample) + overall) / 2)

    background = paper.log_gaussian(regions, regions, overall)
    if unliked.any():
        background = np.logaddexp(background, density(unliked))
    return density(liked) - background


def _mean(bags: PackedBags, scores: Floats) -> Floats:
    return bags.sum(scores) / bags.sizes


# Each scores the regions, and then pools a picture's.
ON_REGIONS = {
    "contrast": (contrast, _mean),
    "bayes-max": (paper.bayesian, PackedBags.max),
    "bayes-mean": (paper.bayesian, paper.log_mean),
    "naive": (paper.naive, PackedBags.max),
    "dd": (paper.diverse_density, PackedBags.max),
}


def by_regions(method: str, bags: PackedBags, liked: Bools, unliked: Bools) -> Ranking:
    score, pool = ON_REGIONS[method]
    scores = score(paper.standardised(bags), liked, unliked)
    return Ranking(pool(bags, scores), lambda row: scores[bags.starts[row] :][: bags.sizes[row]])
