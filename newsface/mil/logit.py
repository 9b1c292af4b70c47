"""The exact likelihood of "exactly one, or none": a softmax over a bag's instances and "none"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from newsface.mil.estimator import BagClassifier
from newsface.mil.packed import Bags, Floats, Ints, Outcomes, PackedBags, standardisation

MOST_STEPS = 500


def softmax(
    bags: PackedBags, log_odds: Floats, among: Outcomes | None = None
) -> tuple[Floats, Floats]:
    """Each instance's probability, and the log of each bag's total odds. "None" has odds of 1."""
    none = np.zeros(len(bags))
    if among is not None:
        log_odds = np.where(among.instances, log_odds, -np.inf)
        none[~among.none] = -np.inf
    top = np.maximum(bags.max(log_odds), none)
    odds = np.exp(log_odds - top[bags.owners])
    total = bags.sum(odds) + np.exp(none - top)
    return odds / total[bags.owners], top + np.log(total)


def log_likelihood(
    bags: PackedBags, log_odds: Floats, outcomes: Outcomes, label_noise: float = 0.0
) -> tuple[Floats, Floats]:
    """The log probability of each bag's label, and its derivative by each instance's log odds."""
    before, log_all = softmax(bags, log_odds)
    after, log_open = softmax(bags, log_odds, outcomes)
    exact = log_open - log_all
    if not label_noise:
        return exact, after - before
    trusted = exact + np.log1p(-label_noise)
    noisy = np.logaddexp(trusted, np.log(label_noise / 2))
    return noisy, (after - before) * np.exp(trusted - noisy)[bags.owners]


@dataclass(eq=False, kw_only=True)
class ExclusiveLogit(BagClassifier):
    """A linear model of each instance's log odds against "none", with a Gaussian prior.

    signs: for each feature, 1 or -1 to hold its weight to that sign, or 0.
    prior_coef, prior_intercept: an earlier model, on which the prior is centred.
    spread: the prior's standard deviation, for all weights or for each; 0 fixes a weight.
    intercept_spread: the same for the log odds of an average instance.
    standardise: `spread` is for a standard deviation of the feature, not for one unit of it.
    label_noise: the share of labels taken to be arbitrary, which bounds the pull of any one.
    """

    signs: ArrayLike | None = None
    prior_coef: ArrayLike | None = None
    prior_intercept: float = 0.0
    spread: ArrayLike = 1.0
    intercept_spread: float = 10.0
    standardise: bool = True
    label_noise: float = 0.0

    def fit(
        self,
        bags: Bags,
        y: ArrayLike,
        known: Sequence[int | None] | Ints | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Learn from bag labels. `known` has the index of each bag's right instance, or None."""
        packed, positive = self._read_training_set(bags, y)
        outcomes = Outcomes.of(packed, positive, known)
        if self.prior_coef is None:
            if not positive.any():
                raise ValueError("all bags are negative: give a positive one, or prior_coef")
            if outcomes.instances.all():
                raise ValueError(
                    "positive bags only do not tell ExclusiveLogit which instance is right: "
                    "add negative bags, known instances or prior_coef, or use ExclusiveDensity"
                )
        return self.fit_outcomes(packed, outcomes, sample_weight)

    def fit_outcomes(
        self,
        bags: PackedBags,
        outcomes: Outcomes,
        sample_weight: ArrayLike | None = None,
        offset: Floats | float = 0.0,
    ) -> Self:
        """Learn from any labels that narrow down the outcome, such as "one of these two".

        `offset` is what other evidence adds to each instance's log odds.
        """
        from scipy.optimize import Bounds, minimize

        weight = _each(sample_weight, 1.0, len(bags), "sample_weight", least=0)
        signs = _each(self.signs, 0.0, bags.width, "signs")
        prior = _each(self.prior_coef, 0.0, bags.width, "prior_coef")
        spread = _each(self.spread, 1.0, bags.width, "spread", least=0)
        if not 0 <= self.label_noise < 1:
            raise ValueError(f"label_noise must be at least 0 and below 1, not {self.label_noise}")

        # The search is over standardised features, where its steps are well conditioned.
        mean, deviation = standardisation(bags.instances)
        free = (deviation > 0) & (spread > 0)
        scale = deviation[free]
        design = np.ones((len(bags.instances), len(scale) + 1))
        design[:, :-1] = (bags.instances[:, free] - mean[free]) / scale
        spreads = np.append(
            spread[free] * (1 if self.standardise else scale), self.intercept_spread
        )
        start = bags.instances @ prior + self.prior_intercept + offset
        instance_weight = weight[bags.owners]

        def loss(change: Floats) -> tuple[float, Floats]:
            fit, slope = log_likelihood(bags, start + design @ change, outcomes, self.label_noise)
            pull = change / spreads**2
            return change @ pull / 2 - weight @ fit, pull - (slope * instance_weight) @ design

        to_zero = np.append(-prior[free] * scale, 0)
        sign = np.append(signs[free], 0)
        bounds = Bounds(np.where(sign > 0, to_zero, -np.inf), np.where(sign < 0, to_zero, np.inf))
        change = minimize(
            loss,
            np.zeros(len(spreads)),
            jac=True,
            method="L-BFGS-B",
            bounds=bounds,
            options={"maxiter": MOST_STEPS, "maxcor": 30},
        ).x
        self.coef_ = prior.copy()
        self.coef_[free] = (change[:-1] - to_zero[:-1]) / scale
        self.intercept_ = float(self.prior_intercept + change[-1] - mean @ (self.coef_ - prior))
        self.n_features_in_ = bags.width
        return self

    def instance_probabilities(self, bags: Bags) -> list[Floats]:
        """For each bag, each instance's probability. What is left of 1 goes to "none"."""
        packed = self._pack(bags)
        return packed.split(softmax(packed, self._instance_scores(packed))[0])

    def _instance_scores(self, bags: PackedBags) -> Floats:
        return bags.instances @ self.coef_ + self.intercept_

    def _positive_probability(self, bags: PackedBags) -> Floats:
        return -np.expm1(-softmax(bags, self._instance_scores(bags))[1])


def _each(
    given: ArrayLike | None, default: float, count: int, name: str, least: float = -np.inf
) -> Floats:
    values = np.asarray(default if given is None else given, dtype=float)
    if values.shape not in ((), (count,)):
        raise ValueError(f"{name} has shape {values.shape}, but {count} values are needed")
    if not np.isfinite(values).all() or (values < least).any():
        raise ValueError(f"{name} must be finite" + (" and not negative" if least == 0 else ""))
    return np.broadcast_to(values, count)
