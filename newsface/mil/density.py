"""The multi-start driver that the four density methods share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from newsface.mil.concept import ConceptSpace, distances, powers
from newsface.mil.estimator import BagClassifier, one_each
from newsface.mil.logit import logistic
from newsface.mil.packed import Bags, Bools, Floats, PackedBags, standardisation
from newsface.mil.problem import Problem, rank_features

# From a starting hypothesis to a better one, and the objective after each round on the way.
Search: TypeAlias = Callable[[Floats], tuple[Floats, list[float]]]

COMBINATIONS = ("max", "avg")

# Widths are in standard deviations, times the root of the number of features.
SHARP_WIDTH = 0.5
SHARP_SPREAD = 2.5  # of the prior on the logarithm of a sharp width
WIDTH_STEP = 0.3  # so that the centre moves before the widths do
BROAD_WIDTH = 2.0
BROAD_STARTS = 3  # a broad concept has few peaks

# What a sharp concept must gain over a broad one, in log likelihood: the lesser of the two.
GAIN_A_WIDTH = 2.0
GAIN_A_BAG = 0.08
FEW_BAGS = 20  # too few to judge that gain
CALIBRATION_SPREAD = 3.0


@dataclass(frozen=True, eq=False)
class _Run:
    centre: Floats
    width: Floats
    history: list[float]


@dataclass(eq=False, kw_only=True)
class DensityLearner(BagClassifier):
    """Searches for a concept point from many instances of positive bags.

    n_starts: how many distinct instances to start from.
    combine: "max" keeps the likeliest hypothesis; "avg" averages the probabilities of all.
    signs: for each feature, 1 if more of it can only help an instance, -1 if less, or 0.
    regularise: False gives the objective as it was published. True keeps the search from what
        fits the labels but picks the wrong instances: negative bags are weighted to match the
        positive ones in context, a rank cannot be narrow, and a "sharp" concept, whose widths are
        free, must do clearly better than a "broad" one, whose widths are fixed.

    Fitting leaves a row for each hypothesis, best first, in `centres_` and `widths_` (in the
    features' own units), `objectives_` and `histories_`.
    """

    n_starts: int = 50
    combine: Literal["max", "avg"] = "max"
    regularise: bool = True
    signs: ArrayLike | None = None
    random_state: int | np.random.Generator | np.random.RandomState | None = 0

    @abstractmethod
    def _search(self, space: ConceptSpace, problem: Problem) -> Search:
        """The method itself."""

    def fit(self, bags: Bags, y: ArrayLike) -> Self:
        if not isinstance(self.n_starts, Integral) or self.n_starts < 1:
            raise ValueError(f"n_starts must be a whole number from 1, not {self.n_starts!r}")
        if self.combine not in COMBINATIONS:
            raise ValueError(f'combine must be "max" or "avg", not {self.combine!r}')
        packed, positive = self._read_training_set(bags, y)
        if not positive.any():
            raise ValueError("all bags are negative, and the search starts from positive ones")
        mean, deviation = standardisation(packed.instances)
        varies = deviation > 0
        if not varies.any():
            raise ValueError("there is nothing to learn from: no two instances differ")

        standardised = (packed.instances[:, varies] - mean[varies]) / deviation[varies]
        problem = Problem.of(PackedBags(standardised, packed.sizes), positive, self.regularise)
        signs = one_each(self.signs, 0.0, packed.width, "signs")
        runs = self._explore(problem, rank_features(packed)[varies], signs[varies])

        self.centres_: Floats = np.tile(mean, (len(runs), 1))
        self.centres_[:, varies] += [run.centre * deviation[varies] for run in runs]
        self.widths_: Floats = np.full_like(self.centres_, np.inf)
        self.widths_[:, varies] = [run.width * deviation[varies] for run in runs]
        self.histories_ = [run.history for run in runs]
        self.objectives_ = np.array([run.history[-1] for run in runs])
        self.n_features_in_ = packed.width
        self._calibrations: dict[str, tuple[float, float]] = {
            how: logistic(self._best_probability(packed, how), positive, CALIBRATION_SPREAD)
            for how in COMBINATIONS
            if len(problem.negative)
        }
        return self

    def _explore(self, problem: Problem, ranks: Bools, signs: Floats) -> list[_Run]:
        count, data, starts = len(ranks), powers(problem.instances), self._starts(problem.positive)
        sharp, broad = (np.full(count, np.log(w * count**0.5)) for w in (SHARP_WIDTH, BROAD_WIDTH))
        published = ConceptSpace(data, sharp, np.ones(count), 0.0, problem.limits(signs))
        if not self.regularise:
            return self._run(published, problem, starts)

        free = replace(
            published,
            log_width=np.where(ranks, broad, sharp),
            step=WIDTH_STEP * ~ranks,
            stiffness=(WIDTH_STEP / SHARP_SPREAD) ** 2,
        )
        sharp_runs = self._run(free, problem, starts)
        if len(problem) < FEW_BAGS:
            return sharp_runs
        fixed = replace(published, log_width=broad, step=np.zeros(count))
        broad_runs = self._run(fixed, problem, starts[:BROAD_STARTS])
        # The objectives cannot be compared: a broad concept never comes near probability 1.
        sharp_fit, broad_fit = (
            problem.exclusivity(-distances(problem.instances, best.centre, best.width))
            for best in (sharp_runs[0], broad_runs[0])
        )
        needed = min(GAIN_A_WIDTH * count, GAIN_A_BAG * len(problem))
        return sharp_runs if sharp_fit - broad_fit > needed else broad_runs

    def _run(self, space: ConceptSpace, problem: Problem, starts: Floats) -> list[_Run]:
        search = self._search(space, problem)
        found = (search(space.start_at(point)) for point in starts)
        runs = [_Run(*space.concept(hypothesis), history) for hypothesis, history in found]
        return sorted(runs, key=lambda run: -run.history[-1])

    def _starts(self, positive: PackedBags) -> Floats:
        """Drawn from the instances in sorted order, so that the order of the bags cannot matter."""
        ordered = positive.instances[np.lexsort(positive.instances.T)]
        distinct = ordered[np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))]
        chance = np.random.default_rng(self.random_state)
        return distinct[chance.permutation(len(distinct))[: self.n_starts]]

    def _log_probability(self, bags: PackedBags, combine: str) -> Floats:
        kept = 1 if combine == "max" else len(self.centres_)
        total = np.full(len(bags.instances), -np.inf)
        for centre, width in zip(self.centres_[:kept], self.widths_[:kept], strict=True):
            total = np.logaddexp(total, -distances(bags.instances, centre, width))
        return total - np.log(kept)

    def _best_probability(self, bags: PackedBags, combine: str) -> Floats:
        return np.exp(bags.max(self._log_probability(bags, combine)))

    def _instance_scores(self, bags: PackedBags) -> Floats:
        return self._log_probability(bags, self.combine)

    def _positive_probability(self, bags: PackedBags) -> Floats:
        """That of the best instance, calibrated if there were negative bags to do it with."""
        best = self._best_probability(bags, self.combine)
        if not self._calibrations:
            return best
        slope, intercept = self._calibrations[self.combine]
        return np.where(bags.sizes > 0, np.exp(-np.logaddexp(0, -slope * best - intercept)), 0.0)
