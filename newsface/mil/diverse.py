"""Diverse Density (Maron and Lozano-Pérez, 1998) and EM-DD (Zhang and Goldman, 2001)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from newsface.mil.concept import ConceptSpace
from newsface.mil.density import DensityLearner, Search
from newsface.mil.objectives import at_least_one, complete_data, with_negative_bags
from newsface.mil.packed import Floats, PackedBags
from newsface.mil.problem import Problem

MOST_ROUNDS = 10
LEAST_GAIN = 1e-3


@dataclass(eq=False, kw_only=True)
class DiverseDensity(DensityLearner):
    """A concept point close to at least one instance of each positive bag, far from the rest."""

    def _search(self, space: ConceptSpace, problem: Problem) -> Search:
        likelihood = with_negative_bags(
            at_least_one(problem.positive), problem.negative_instance_weights
        )

        def search(start: Floats) -> tuple[Floats, list[float]]:
            hypothesis, height = space.climb(start, likelihood)
            return hypothesis, [height]

        return search


@dataclass(eq=False, kw_only=True)
class EMDD(DensityLearner):
    """Takes turns at choosing every bag's nearest instance and fitting the concept to those."""

    def _search(self, space: ConceptSpace, problem: Problem) -> Search:
        positive, negative = problem.positive, problem.negative
        bags = PackedBags(problem.instances, np.append(positive.sizes, negative.sizes))
        likelihood = complete_data(
            np.arange(len(bags)) < len(positive),
            np.append(np.ones(len(positive)), problem.negative_weights),
        )

        def represent(hypothesis: Floats) -> tuple[ConceptSpace, float]:
            nearest = space.only(bags.starts + bags.argmax(-space.distances(hypothesis)))
            return nearest, nearest.objective(hypothesis, likelihood)[0]

        def search(hypothesis: Floats) -> tuple[Floats, list[float]]:
            nearest, _ = represent(hypothesis)
            history: list[float] = []
            while len(history) < MOST_ROUNDS:
                proposal, _ = nearest.climb(hypothesis, likelihood)
                nearest, height = represent(proposal)
                # A negative bag's new nearest instance can undo the gain.
                if history and height <= history[-1] + LEAST_GAIN:
                    break
                hypothesis = proposal
                history.append(height)
            return hypothesis, history

        return search
