"""Exclusive Density and Iterative ED (Yang, Yan and Hauptmann, 2005, sections 4.3 and 4.4)."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import Literal

import numpy as np

from newsface.mil.concept import ConceptSpace
from newsface.mil.density import DensityLearner, Search
from newsface.mil.objectives import (
    balancing_gamma,
    complete_data,
    exactly_one,
    with_negative_bags,
)
from newsface.mil.packed import Floats, PackedBags
from newsface.mil.problem import Problem

MOST_ROUNDS = 50
LEAST_GAIN = 1e-4  # the paper's epsilon, as a share of the objective


@dataclass(eq=False, kw_only=True)
class ExclusiveDensity(DensityLearner):
    """A concept point close to exactly one instance of each positive bag, and to no other.

    gamma: the exponent on a positive bag's other instances. "balanced" is 1 / (size - 1).
    """

    gamma: float | Literal["balanced"] = "balanced"

    def _search(self, space: ConceptSpace, problem: Problem) -> Search:
        positive = problem.positive
        likelihood = with_negative_bags(
            exactly_one(positive, self._gamma(positive)), problem.negative_instance_weights
        )

        def search(start: Floats) -> tuple[Floats, list[float]]:
            hypothesis, height = space.climb(start, likelihood)
            return hypothesis, [height]

        return search

    def _gamma(self, bags: PackedBags) -> Floats:
        if self.gamma == "balanced":
            return balancing_gamma(bags)
        if not isinstance(self.gamma, Real) or not 0 <= self.gamma < np.inf:
            raise ValueError(f'gamma must be "balanced" or a number from 0, not {self.gamma!r}')
        return np.full(len(bags), float(self.gamma))


@dataclass(eq=False, kw_only=True)
class IterativeED(ExclusiveDensity):
    """Takes turns at choosing each positive bag's instance and fitting the concept to those.

    With `regularise`, each start first climbs to a peak of Exclusive Density, since a hard choice
    made any earlier mostly confirms itself. A gamma of 1 is equation 15.
    """

    gamma: float | Literal["balanced"] = 1.0

    def _search(self, space: ConceptSpace, problem: Problem) -> Search:
        positive = problem.positive
        count = len(positive.instances)
        weight = np.append(
            self._gamma(positive)[positive.owners], problem.negative_instance_weights
        )
        soft_search = super()._search(space, problem)

        def search(start: Floats) -> tuple[Floats, list[float]]:
            hypothesis = soft_search(start)[0] if self.regularise else start
            history: list[float] = []
            while len(history) < MOST_ROUNDS:
                chosen = np.zeros(len(weight), dtype=bool)
                nearness = -space.distances(hypothesis)[:count]
                chosen[positive.starts + positive.argmax(nearness)] = True
                hypothesis, height = space.climb(hypothesis, complete_data(chosen, weight))
                history.append(height)
                if len(history) > 1 and height - history[-2] <= LEAST_GAIN * abs(height):
                    break
            return hypothesis, history

        return search
