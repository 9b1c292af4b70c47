"""The density methods' one instance model: a concept point, and a width for each feature."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newsface.mil.objectives import Likelihood
from newsface.mil.packed import Floats, Ints

NEAREST = 1e-9  # every start is an instance, where log(1 - p) would have no value
LOG_WIDTH_LIMIT = 8.0
MOST_STEPS = 200
TOLERANCE = 1e-5


def distances(instances: Floats, centre: Floats, width: Floats) -> Floats:
    """Equation 13's exponent. A feature of infinite width is ignored."""
    return (instances - centre) ** 2 @ (0.5 / width**2) + NEAREST


@dataclass(frozen=True, eq=False)
class ConceptSpace:
    """Standardised instances, and the prior over hypotheses about them.

    A hypothesis is one vector: the concept point, then the logarithms of the widths.
    """

    powers: Floats  # a row for each feature, then one for each feature's square
    log_width: float  # where the search starts, and the prior's centre
    stiffness: float  # the prior's precision

    @classmethod
    def of(cls, instances: Floats, width: float, width_spread: float | None) -> ConceptSpace:
        powers = np.ascontiguousarray(np.vstack([instances.T, instances.T**2]))
        return cls(powers, np.log(width), width_spread**-2 if width_spread else 0.0)

    @cached_property
    def dimensions(self) -> int:
        return len(self.powers) // 2

    def only(self, rows: Ints) -> ConceptSpace:
        return ConceptSpace(self.powers[:, rows], self.log_width, self.stiffness)

    def start_at(self, point: Floats) -> Floats:
        return np.append(point, np.full(self.dimensions, self.log_width))

    def distances(self, hypothesis: Floats) -> Floats:
        centre, log_width = hypothesis[: self.dimensions], hypothesis[self.dimensions :]
        precision = 0.5 * np.exp(-2 * np.maximum(log_width, -LOG_WIDTH_LIMIT))
        pull = precision * centre
        # With the square multiplied out, all distances are one matrix product.
        distance = np.concatenate([-2 * pull, precision]) @ self.powers
        distance += pull @ centre
        return np.maximum(distance, NEAREST, out=distance)

    def objective(self, hypothesis: Floats, likelihood: Likelihood) -> tuple[float, Floats]:
        """The log likelihood plus the log prior, and its gradient."""
        centre, log_width = hypothesis[: self.dimensions], hypothesis[self.dimensions :]
        value, slope = likelihood(self.distances(hypothesis))
        moments = self.powers @ slope
        first, second = moments[: self.dimensions], moments[self.dimensions :]
        inverse_variance = np.exp(-2 * np.maximum(log_width, -LOG_WIDTH_LIMIT))
        offset = centre * slope.sum() - first
        squares = second + centre * (offset - first)
        stretch = log_width - self.log_width
        gradient = np.concatenate(
            [inverse_variance * offset, -inverse_variance * squares - self.stiffness * stretch]
        )
        return value - self.stiffness * float(stretch @ stretch) / 2, gradient

    def climb(self, hypothesis: Floats, likelihood: Likelihood) -> tuple[Floats, float]:
        """The nearest peak of the objective, and its height."""
        from scipy.optimize import minimize

        def loss(point: Floats) -> tuple[float, Floats]:
            value, gradient = self.objective(point, likelihood)
            return -value, -gradient

        options = {"maxiter": MOST_STEPS, "ftol": TOLERANCE}
        peak = minimize(loss, hypothesis, jac=True, method="L-BFGS-B", options=options)
        return peak.x, -peak.fun
