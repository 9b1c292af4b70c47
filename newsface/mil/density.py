"""The multi-start driver that the four density methods share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from newsface.mil.concept import ConceptSpace, distances
from newsface.mil.estimator import BagClassifier
from newsface.mil.packed import Bags, Floats, PackedBags, standardisation

# From a starting hypothesis to a better one, and the objective after each round on the way.
Search: TypeAlias = Callable[[Floats], tuple[Floats, list[float]]]


@dataclass(eq=False, kw_only=True)
class DensityLearner(BagClassifier):
    """Searches for a concept point from many instances of positive bags.

    n_starts: how many distinct instances to start from.
    combine: "max" keeps the likeliest hypothesis; "avg" averages the probabilities of all.
    width: each feature's width before any evidence, in standard deviations, for every root of
        the number of features.
    width_spread: the standard deviation of the prior on log widths. The paper has none: None.

    Fitting leaves a row for each start, best first, in `centres_` and `widths_` (in the
    features' own units), `objectives_` and `histories_`.
    """

    n_starts: int = 50
    combine: Literal["max", "avg"] = "max"
    width: float = 1.0
    width_spread: float | None = 0.2
    random_state: int | np.random.Generator | np.random.RandomState | None = 0

    @abstractmethod
    def _search(self, space: ConceptSpace, positive: PackedBags, negative: PackedBags) -> Search:
        """`space` holds the instances of the positive bags, then those of the negative ones."""

    @abstractmethod
    def _bag_probability(self, bags: PackedBags, distance: Floats) -> Floats:
        """That each bag is positive, under one hypothesis. No bag is empty."""

    def fit(self, bags: Bags, y: ArrayLike) -> Self:
        self._check_parameters()
        packed, is_positive = self._read_training_set(bags, y)
        if not is_positive.any():
            raise ValueError("all bags are negative, and the search starts from positive ones")
        positive = packed.select(is_positive)
        negative = packed.select(~is_positive & (packed.sizes > 0))
        mean, deviation = standardisation(packed.instances)
        varies = deviation > 0
        if not varies.any():
            raise ValueError("there is nothing to learn from: all instances are the same")

        def standardised(instances: Floats) -> Floats:
            return (instances[:, varies] - mean[varies]) / deviation[varies]

        space = ConceptSpace.of(
            standardised(np.concatenate([positive.instances, negative.instances])),
            self.width * np.sqrt(varies.sum()),
            self.width_spread,
        )
        search = self._search(space, positive, negative)
        runs = [search(space.start_at(point)) for point in standardised(self._starts(positive))]
        runs.sort(key=lambda run: -run[1][-1])

        centres, log_widths = np.hsplit(np.array([hypothesis for hypothesis, _ in runs]), 2)
        self.centres_ = np.tile(mean, (len(runs), 1))
        self.centres_[:, varies] += centres * deviation[varies]
        self.widths_ = np.full_like(self.centres_, np.inf)
        self.widths_[:, varies] = np.exp(log_widths.clip(-8, 50)) * deviation[varies]
        self.histories_ = [history for _, history in runs]
        self.objectives_ = np.array([history[-1] for history in self.histories_])
        self.n_features_in_ = packed.width
        return self

    def _starts(self, positive: PackedBags) -> Floats:
        """Drawn from the instances in sorted order, so that the order of the bags cannot matter."""
        ordered = positive.instances[np.lexsort(positive.instances.T)]
        distinct = ordered[np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))]
        chance = np.random.default_rng(self.random_state)
        return distinct[chance.permutation(len(distinct))[: self.n_starts]]

    def _check_parameters(self) -> None:
        if not isinstance(self.n_starts, Integral) or self.n_starts < 1:
            raise ValueError(f"n_starts must be a whole number from 1, not {self.n_starts!r}")
        if self.combine not in ("max", "avg"):
            raise ValueError(f'combine must be "max" or "avg", not {self.combine!r}')
        if not self.width > 0 or not (self.width_spread is None or self.width_spread > 0):
            raise ValueError("width must be above 0, and width_spread above 0 or None")

    def _hypotheses(self) -> list[tuple[Floats, Floats]]:
        kept = 1 if self.combine == "max" else None
        return list(zip(self.centres_[:kept], self.widths_[:kept], strict=True))

    def _instance_scores(self, bags: PackedBags) -> Floats:
        hypotheses = self._hypotheses()
        total = np.full(len(bags.instances), -np.inf)
        for centre, width in hypotheses:
            total = np.logaddexp(total, -distances(bags.instances, centre, width))
        return total - np.log(len(hypotheses))

    def _positive_probability(self, bags: PackedBags) -> Floats:
        filled = bags.sizes > 0
        probability = np.zeros(len(bags))
        distance = -self._instance_scores(bags)
        probability[filled] = self._bag_probability(bags.select(filled), distance)
        return probability
