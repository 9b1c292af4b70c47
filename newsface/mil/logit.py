"""The exact likelihood of "exactly one, or none": a softmax over a bag's instances and "none"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from newsface.mil.estimator import BagClassifier, one_each
from newsface.mil.packed import Bags, Bools, Floats, Ints, Outcomes, PackedBags, standardisation

MOST_STEPS = 150
TOLERANCE = 1e-8

# A typical weight is STRENGTH over the root of the number of features, and the spreads to choose
# from are multiples of it.
# Bag labels say little, so a wide one has to earn its place.
STRENGTH = 0.7
SPREAD_FACTORS = 1.6 ** np.arange(-1, 7)
SPREAD_LOG_PRIOR = -(np.arange(-1, 7) ** 2)
SIZE_SPREAD = 3.0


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
            options={"maxiter": MOST_STEPS, "ftol": TOLERANCE, "maxcor": 30},
        )
        return best.x, -best.fun

    def evidence(self, spreads: Floats) -> float:
        """The log probability of the labels under such a prior, by Laplace's approximation."""
        change, height = self.peak(spreads)
        fit, slope = self._likelihood(change)
        # Fisher's information, each label being a draw that came out as it did or otherwise.
        weight = self.weight * np.exp(fit) / np.maximum(-np.expm1(fit), np.finfo(float).eps)
        gradients = np.column_stack([self.bags.sum(slope * x) for x in self.design.T]) * spreads
        curvature = np.eye(len(spreads)) + gradients.T @ (gradients * weight[:, None])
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
    context: add terms in the bag's size and its mean features, in `context_coef_`. They cannot
        change which instance is best, and take up what merely goes with being positive: a large
        bag has high ranks, and a talkative speaker both says names and is named.
    standardise: `spread` is for a standard deviation of the feature, not for one unit of it.
    label_noise: the share of labels taken to be arbitrary, which bounds the pull of any one.
    """

    signs: ArrayLike | None = None
    prior_coef: ArrayLike | None = None
    prior_intercept: float = 0.0
    spread: ArrayLike | None = None
    intercept_spread: float = 10.0
    context: bool = True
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
        weight = one_each(sample_weight, 1.0, len(bags), "sample_weight", least=0)
        signs = one_each(self.signs, 0.0, bags.width, "signs")
        prior = one_each(self.prior_coef, 0.0, bags.width, "prior_coef")
        spread = one_each(self.spread, 1.0, bags.width, "spread", least=0)
        if not self.intercept_spread > 0:
            raise ValueError(f"intercept_spread must be above 0, not {self.intercept_spread}")
        if not 0 <= self.label_noise < 1:
            raise ValueError(f"label_noise must be at least 0 and below 1, not {self.label_noise}")

        instances = np.hstack([bags.instances, self._context(bags)[bags.owners]])
        added = (0, instances.shape[1] - bags.width)
        prior, signs = np.pad(prior, added), np.pad(signs, added)
        mean, deviation = standardisation(instances)
        tried = self._spreads(spread, deviation[: bags.width])
        free = (deviation > 0) & (tried[0] > 0)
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
        priors = [np.append(each[free], self.intercept_spread) for each in tried]
        best = 0
        if len(priors) > 1:
            best = int(np.argmax(np.add([*map(posterior.evidence, priors)], SPREAD_LOG_PRIOR)))
        change, _ = posterior.peak(priors[best])

        coef = prior.copy()
        coef[free] = (change[:-1] - to_zero) / scale
        self.coef_: Floats = coef[: bags.width]
        self.context_coef_: Floats = coef[bags.width :]
        self.intercept_: float = float(self.prior_intercept + change[-1] - mean @ (coef - prior))
        self.n_features_in_ = bags.width
        return self

    def instance_probabilities(self, bags: Bags) -> list[Floats]:
        """For each bag, each instance's probability. What is left of 1 goes to "none"."""
        packed = self._pack(bags)
        return packed.split(softmax(packed, self._instance_scores(packed))[0])

    def _spreads(self, spread: Floats, deviation: Floats) -> list[Floats]:
        """The priors to try, for a standard deviation of each feature and each context term."""
        if self.spread is None:
            typical = STRENGTH / np.sqrt(np.count_nonzero(deviation) or 1)
            tried = [spread * typical * factor for factor in SPREAD_FACTORS]
        else:
            tried = [spread if self.standardise else spread * deviation]
        if not self.context:
            return tried
        return [np.concatenate([each, each, [SIZE_SPREAD] * 2]) for each in tried]

    def _context(self, bags: PackedBags) -> Floats:
        if not self.context:
            return np.empty((len(bags), 0))
        sizes = np.maximum(bags.sizes, 1)
        means = [bags.sum(values) / sizes for values in bags.instances.T]
        return np.column_stack([*means, np.log(sizes), np.sqrt(sizes) - 1])

    def context_scores(self, bags: Bags) -> Floats:
        """What each bag's size and mean features add to the log odds of all its instances."""
        return self._context(self._pack(bags)) @ self.context_coef_

    def _instance_scores(self, bags: PackedBags) -> Floats:
        for_bag = self.context_scores(bags) + self.intercept_
        return bags.instances @ self.coef_ + for_bag[bags.owners]

    def _positive_probability(self, bags: PackedBags) -> Floats:
        return -np.expm1(-softmax(bags, self._instance_scores(bags))[1])


def logistic(values: Floats, labels: Bools, spread: float) -> tuple[float, float]:
    """The slope and intercept of a logistic regression: the case of one instance a bag."""
    singly = PackedBags(values[:, None], np.ones(len(values), dtype=np.intp))
    fitted = ExclusiveLogit(spread=spread, context=False).fit_outcomes(
        singly, Outcomes.of(singly, labels)
    )
    return fitted.coef_[0], fitted.intercept_
