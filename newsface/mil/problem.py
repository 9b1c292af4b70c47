"""Training bags as the density methods see them, and what in them could mislead a search."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newsface.mil.logit import ExclusiveLogit, softmax
from newsface.mil.packed import Bools, Floats, Outcomes, PackedBags

CONTEXT_STRENGTH = 2.0
MOST_WEIGHT = 10.0
LEAST_REPEATS = 10  # bags of a size already seen, to tell a rank by
RANK_AGREEMENT = 0.7  # less than all, to allow for ties


@dataclass(frozen=True, eq=False)
class Problem:
    """Positive and negative bags, none of them empty."""

    positive: PackedBags
    negative: PackedBags
    negative_weights: Floats  # one for each negative bag

    @classmethod
    def of(cls, bags: PackedBags, is_positive: Bools, match: bool) -> Problem:
        """With `match`, negative bags count for more the more their context is a positive bag's."""
        negative = bags.select((bags.sizes > 0) & ~is_positive)
        weights = np.ones(len(negative))
        if match and len(negative):
            logit = ExclusiveLogit(spread=CONTEXT_STRENGTH / np.sqrt(bags.width))
            log_odds = logit.fit(bags, is_positive).context_scores(negative)
            odds = np.exp(log_odds - log_odds.max())
            weights = np.minimum(odds / odds.mean(), MOST_WEIGHT)
        return cls(bags.select(is_positive), negative, weights)

    def __len__(self) -> int:
        return len(self.positive) + len(self.negative)

    @cached_property
    def instances(self) -> Floats:
        """Those of the positive bags, then those of the negative ones."""
        return np.concatenate([self.positive.instances, self.negative.instances])

    @cached_property
    def negative_instance_weights(self) -> Floats:
        return self.negative_weights[self.negative.owners]

    def limits(self, signs: Floats) -> tuple[Floats, Floats] | None:
        """A concept point beyond all instances makes a feature count in one direction only."""
        if not signs.any():
            return None
        lowest, highest = self.instances.min(axis=0), self.instances.max(axis=0)
        return np.where(signs > 0, highest, -np.inf), np.where(signs < 0, lowest, np.inf)

    def exclusivity(self, scores: Floats) -> float:
        """The log likelihood that one instance of each positive bag, and no other, passes a cut.

        The cut is the logistic one that suits these scores best, so only their order and
        spacing count, not their scale.
        """
        from scipy.optimize import minimize
        from scipy.special import expit

        count = len(self.positive.instances)
        weight = np.append(np.ones(count), self.negative_instance_weights)
        design = np.column_stack([scores - scores.mean(), np.ones(len(scores))])
        design[:, 0] /= scores.std() or 1
        one = Outcomes.of(self.positive, np.ones(len(self.positive), dtype=bool))

        def loss(line: Floats) -> tuple[float, Floats]:
            log_odds = design @ line
            share, total = softmax(self.positive, log_odds[:count], one)
            value = weight @ np.logaddexp(0, log_odds) - total.sum()
            return value, (weight * expit(log_odds)) @ design - share @ design[:count]

        return -minimize(loss, [1.0, -2.0], jac=True, bounds=[(0, None), (None, None)]).fun


def rank_features(bags: PackedBags) -> Bools:
    """Features that vary within a bag, yet add up to the same in all bags of one size.

    Rank 1 is true of exactly one instance in every bag, right or wrong.
    """
    ranks = np.zeros(bags.width, dtype=bool)
    several = bags.select(bags.sizes > 1)
    sizes, size_of, counts = np.unique(several.sizes, return_inverse=True, return_counts=True)
    repeats = len(several) - len(sizes)
    if repeats < LEAST_REPEATS:
        return ranks
    middle = (np.cumsum(counts) - counts + counts // 2)[size_of]
    for feature, values in enumerate(several.instances.T):
        totals, span = several.sum(values), several.max(values) + several.max(-values)
        usual = totals[np.lexsort([totals, size_of])][middle]
        alike = np.abs(totals - usual) < 1e-6 * span
        ranks[feature] = alike.sum() - len(sizes) >= RANK_AGREEMENT * repeats
    return ranks
