"""The exact likelihood of "exactly one, or none": a softmax over a bag's instances and "none"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from newsface.mil.estimator import BagClassifier
from newsface.mil.packed import Bags, Bools, Floats, Ints, Outcomes, PackedBags, standardisation

MOST_STEPS = 500
SPREADS = 0.15 * 1.6 ** np.arange(9)  # to choose from, for a standard deviation of a feature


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


@dataclass(frozen=True, eq=False)
class _Posterior:
    """Of a change from the prior's weights, on standardised features, where steps are even."""

    bags: PackedBags
    outcomes: Outcomes
    weight: Floats
    label_noise: float
    start: Floats  # the prior's log odds
    design: Floats
    least: Floats
    most: Floats

    def peak(self, spreads: Floats) -> tuple[Floats, float]:
        """The likeliest change under a prior of these spreads, and its log posterior."""
        from scipy.optimize import Bounds, minimize

        instance_weight = self.weight[self.bags.owners]

        def loss(change: Floats) -> tuple[float, Floats]:
            fit, slope = self._likelihood(change)
            pull = change / spreads**2
            value = float(change @ pull / 2 - self.weight @ fit)
            return value, pull - (slope * instance_weight) @ self.design

        best = minimize(
            loss,
            np.zeros(len(spreads)),
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(self.least, self.most),
            options={"maxiter": MOST_STEPS, "maxcor": 30},
        )
        return best.x, -best.fun

    def evidence(self, spreads: Floats) -> float:
        """The log probability of the labels under such a prior, by Laplace's approximation."""
        change, height = self.peak(spreads)
        _, slope = self._likelihood(change)
        gradients = np.column_stack([self.bags.sum(slope * x) for x in self.design.T]) * spreads
        curvature = np.eye(len(spreads)) + gradients.T @ (gradients * self.weight[:, None])
        return height - np.linalg.slogdet(curvature)[1] / 2

    def _likelihood(self, change: Floats) -> tuple[Floats, Floats]:
        log_odds = self.start + self.design @ change
        return log_likelihood(self.bags, log_odds, self.outcomes, self.label_noise)


@dataclass(eq=False, kw_only=True)
class ExclusiveLogit(BagClassifier):
    """A linear model of each instance's log odds against "none", with a Gaussian prior.

    signs: for each feature, 1 or -1 to hold its weight to that sign, or 0.
    prior_coef, prior_intercept: an earlier model, on which the prior is centred.
    spread: the prior's standard deviation, for all weights or for each; 0 fixes a weight.
        None takes the one under which the labels are likeliest.
    intercept_spread: the same for the log odds of an average instance.
    size_spread: the same for a term in the log of the bag's size. Where positive bags are the
        larger, it keeps that from being put down to a feature that grows with size, like rank.
    standardise: `spread` is for a standard deviation of the feature, not for one unit of it.
    label_noise: the share of labels taken to be arbitrary, which bounds the pull of any one.
    """

    signs: ArrayLike | None = None
    prior_coef: ArrayLike | None = None
    prior_intercept: float = 0.0
    spread: ArrayLike | None = None
    intercept_spread: float = 10.0
    size_spread: float = 3.0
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
        weight = _each(sample_weight, 1.0, len(bags), "sample_weight", least=0)
        signs = _each(self.signs, 0.0, bags.width, "signs")
        prior = _each(self.prior_coef, 0.0, bags.width, "prior_coef")
        spread = _each(self.spread, 1.0, bags.width, "spread", least=0)
        if not (self.intercept_spread > 0 and self.size_spread >= 0):
            raise ValueError("intercept_spread must be above 0, and size_spread at least 0")
        if not 0 <= self.label_noise < 1:
            raise ValueError(f"label_noise must be at least 0 and below 1, not {self.label_noise}")

        instances = np.column_stack([bags.instances, np.log(bags.sizes[bags.owners])])
        prior, signs = np.append(prior, 0), np.append(signs, 0)
        mean, deviation = standardisation(instances)
        if self.spread is None:
            tried = [spread * each for each in SPREADS]
        else:
            tried = [spread if self.standardise else spread * deviation[:-1]]
        free = (deviation > 0) & (np.append(spread, self.size_spread) > 0)
        scale = deviation[free]
        to_zero = -prior[free] * scale
        posterior = _Posterior(
            bags=bags,
            outcomes=outcomes,
            weight=weight,
            label_noise=self.label_noise,
            start=instances @ prior + self.prior_intercept + offset,
            design=np.column_stack([(instances - mean)[:, free] / scale, np.ones(len(instances))]),
            least=np.append(np.where(signs[free] > 0, to_zero, -np.inf), -np.inf),
            most=np.append(np.where(signs[free] < 0, to_zero, np.inf), np.inf),
        )
        priors = [
            np.append(np.append(each, self.size_spread)[free], self.intercept_spread)
            for each in tried
        ]
        change, _ = posterior.peak(max(priors, key=posterior.evidence) if priors[1:] else priors[0])

        coef = prior.copy()
        coef[free] = (change[:-1] - to_zero) / scale
        self.coef_, self.size_coef_ = coef[:-1], float(coef[-1])
        self.intercept_ = float(self.prior_intercept + change[-1] - mean @ (coef - prior))
        self.n_features_in_ = bags.width
        return self

    def instance_probabilities(self, bags: Bags) -> list[Floats]:
        """For each bag, each instance's probability. What is left of 1 goes to "none"."""
        packed = self._pack(bags)
        return packed.split(softmax(packed, self._instance_scores(packed))[0])

    def _instance_scores(self, bags: PackedBags) -> Floats:
        for_size = self.size_coef_ * np.log(bags.sizes[bags.owners])
        return bags.instances @ self.coef_ + for_size + self.intercept_

    def _positive_probability(self, bags: PackedBags) -> Floats:
        return -np.expm1(-softmax(bags, self._instance_scores(bags))[1])


def logistic(values: Floats, labels: Bools, spread: float) -> tuple[float, float]:
    """The slope and intercept of a logistic regression: the case of one instance a bag."""
    singly = PackedBags(values[:, None], np.ones(len(values), dtype=np.intp))
    fitted = ExclusiveLogit(spread=spread).fit_outcomes(singly, Outcomes.of(singly, labels))
    return fitted.coef_[0], fitted.intercept_


def _each(
    given: ArrayLike | None, default: float, count: int, name: str, least: float = -np.inf
) -> Floats:
    values = np.asarray(default if given is None else given, dtype=float)
    if values.shape not in ((), (count,)):
        raise ValueError(f"{name} has shape {values.shape}, but {count} values are needed")
    if not np.isfinite(values).all() or (values < least).any():
        raise ValueError(f"{name} must be finite" + (" and not negative" if least == 0 else ""))
    return np.broadcast_to(values, count)
