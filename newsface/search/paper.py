"""Bayesian-MIL retrieval (Chen and Deng), and the two methods that its paper compares it with.

Each gives a log score for every region. `liked` and `unliked` mark bags; the rest are unlabelled.
"""

from __future__ import annotations

import numpy as np

from newsface.mil import DiverseDensity
from newsface.mil.concept import distances
from newsface.mil.objectives import log_miss
from newsface.mil.packed import Bools, Floats, PackedBags

# The paper leaves out the unit of distance. This is the squared distance of two random regions.
TYPICAL_DISTANCE = 5.0
NEAREST, FARTHEST = 1e-6, 60.0  # within which single precision holds both exp(-d) and 1 - exp(-d)
RIDGE = 0.01  # of a feature's variance; a few regions alone give a covariance with no inverse
BLOCK = 2048


def standardised(bags: PackedBags) -> PackedBags:
    numbers = bags.instances.astype(np.float32)
    numbers -= np.einsum("ij->j", numbers) / len(numbers)
    deviation = np.sqrt(np.einsum("ij,ij->j", numbers, numbers) / len(numbers))
    numbers /= np.maximum(deviation, 1e-3)
    return PackedBags(numbers, bags.sizes)


def log_diverse_density(points: Floats, positive: PackedBags, negative: Floats) -> Floats:
    """Equations 5 to 7 at each of the points, where the instances give Pr = exp(-distance²)."""
    instances = np.vstack([positive.instances, negative])
    count = len(positive.instances)
    members = (positive.owners == np.arange(len(positive))[:, None]).astype(points.dtype)
    density = np.empty(len(points), points.dtype)
    for first in range(0, len(points), BLOCK):
        block = points[first : first + BLOCK]
        distance = -2 * instances @ block.T
        distance += np.einsum("ij,ij->i", block, block)
        distance += np.einsum("ij,ij->i", instances, instances)[:, None]
        miss, _ = log_miss(distance.clip(NEAREST, FARTHEST, out=distance))
        hits = np.log(-np.expm1(members @ miss[:count]))
        density[first : first + BLOCK] = hits.sum(axis=0) + miss[count:].sum(axis=0)
    return density


def positive_regions(bags: PackedBags, liked: Bools, unliked: Bools) -> Bools:
    """Those at or above the highest diverse density that every liked picture reaches."""
    points = bags.instances * (TYPICAL_DISTANCE / (2 * bags.width)) ** 0.5
    against = unliked[bags.owners]
    positive = PackedBags(points[liked[bags.owners]], bags.sizes[liked])
    density = log_diverse_density(points, positive, points[against])
    return (density >= positive.max(density[liked[bags.owners]]).min()) & ~against


def covariance_of(sample: Floats) -> Floats:
    centred = sample - sample.mean(axis=0)
    return centred.T @ centred / len(sample) + RIDGE * np.eye(sample.shape[1])


def log_gaussian(sample: Floats, points: Floats, covariance: Floats | None = None) -> Floats:
    """Equation 4, fitted to the sample, less the constant that every Gaussian shares."""
    root = np.linalg.cholesky(covariance_of(sample) if covariance is None else covariance)
    whitening = np.linalg.inv(root).T.astype(points.dtype)
    white = points @ whitening
    white -= sample.mean(axis=0) @ whitening
    return -0.5 * np.einsum("ij,ij->i", white, white) - float(np.log(root.diagonal()).sum())


def bayesian(bags: PackedBags, liked: Bools, unliked: Bools) -> Floats:
    return log_gaussian(bags.instances[positive_regions(bags, liked, unliked)], bags.instances)


def naive(bags: PackedBags, liked: Bools, unliked: Bools) -> Floats:
    """The Gaussian of all the liked pictures' regions, background and all."""
    return log_gaussian(bags.instances[liked[bags.owners]], bags.instances)


def diverse_density(bags: PackedBags, liked: Bools, unliked: Bools) -> Floats:
    """Nearness to the peak, which is climbed to from the liked pictures' regions."""
    examples = bags.select(liked | unliked)
    learner = DiverseDensity(regularise=False).fit(
        examples.split(examples.instances), liked[liked | unliked]
    )
    return -distances(bags.instances, learner.centres_[0], learner.widths_[0])


def log_mean(bags: PackedBags, scores: Floats) -> Floats:
    """Equation 2. Equation 3 is `bags.max`."""
    best = bags.max(scores)
    return best + np.log(bags.sum(np.exp(scores - best[bags.owners])) / bags.sizes)
