"""The paper's likelihoods, as functions of each instance's distance d from the concept point.

An instance is positive with probability exp(-d) (equation 13). Each likelihood gives the log
probability of all the labels, and its derivative by each distance.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from newsface.mil.packed import Bools, Floats, PackedBags

Likelihood: TypeAlias = Callable[[Floats], tuple[float, Floats]]

UNDERFLOW = 1e-200


def log_miss(distance: Floats) -> tuple[Floats, Floats]:
    """log(1 - exp(-d)), the log probability of being negative, and its derivative."""
    hit = np.exp(-distance)
    return np.log1p(-hit), hit / (1 - hit)


def noisy_or(bags: PackedBags, distance: Floats) -> tuple[Floats, Floats]:
    """log(1 - prod(1 - exp(-d))) for each bag, none of them empty, and its derivative."""
    miss, slope = log_miss(distance)
    all_miss = bags.sum(miss)
    hit = -np.expm1(all_miss)
    if hit.min(initial=1) > UNDERFLOW:
        return np.log(hit), slope * (1 - 1 / hit).repeat(bags.sizes)
    # Far from the concept point the noisy-or is a plain sum, so a common factor can come out.
    excess = np.where(hit > UNDERFLOW, 0, np.log(UNDERFLOW) / 2 - bags.max(-distance))
    value, slope = noisy_or(bags, distance - excess[bags.owners])
    return value - excess, slope


def balancing_gamma(bags: PackedBags) -> Floats:
    """The exponent that makes a bag's negative instances count as much as its positive one."""
    return 1 / np.maximum(bags.sizes - 1, 1)


def at_least_one(bags: PackedBags) -> Likelihood:
    """Equation 6, for positive bags."""

    def likelihood(distance: Floats) -> tuple[float, Floats]:
        value, slope = noisy_or(bags, distance)
        return value.sum(), slope

    return likelihood


def exactly_one(bags: PackedBags, gamma: Floats) -> Likelihood:
    """Equation 10 with gamma and without Z, for positive bags."""
    exponent = gamma[bags.owners]

    def likelihood(distance: Floats) -> tuple[float, Floats]:
        miss, miss_slope = log_miss(distance)
        value, slope = noisy_or(bags, distance - exponent * bags.others(miss))
        return value.sum(), slope - exponent * miss_slope * bags.others(slope)

    return likelihood


def with_negative_bags(positive_part: Likelihood, weight: Floats) -> Likelihood:
    """Equations 7 and 11: the last instances are all negative, and count for their `weight`."""

    def likelihood(distance: Floats) -> tuple[float, Floats]:
        count = len(distance) - len(weight)
        value, slope = positive_part(distance[:count])
        miss, miss_slope = log_miss(distance[count:])
        return value + float(weight @ miss), np.concatenate([slope, weight * miss_slope])

    return likelihood


def complete_data(labels: Bools | Floats, negative_weight: Floats) -> Likelihood:
    """Equation 15: every instance's label is taken as known."""
    hit_weight = labels.astype(float)
    miss_weight = (1 - hit_weight) * negative_weight

    def likelihood(distance: Floats) -> tuple[float, Floats]:
        miss, slope = log_miss(distance)
        return miss_weight @ miss - hit_weight @ distance, miss_weight * slope - hit_weight

    return likelihood
