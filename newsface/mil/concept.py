"""The density methods' one instance model: a concept point, and a width for each feature."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from newsface.mil.objectives import Likelihood
from newsface.mil.packed import Floats, Ints

NEAREST = 1e-9  # every start is an instance, where log(1 - p) would have no value
LOG_WIDTH_RANGE = (-8.0, 30.0)
MOST_STEPS = 200
TOLERANCE = 1e-5


def distances(instances: Floats, centre: Floats, width: Floats) -> Floats:
    """Equation 13's exponent. A feature of infinite width is ignored."""
    return np.maximum((instances - centre) ** 2 @ (0.5 / width**2), NEAREST)


def powers(instances: Floats) -> Floats:
    """A row for each feature, then one for each feature's square."""
    return np.ascontiguousarray(np.vstack([instances.T, instances.T**2]))


@dataclass(frozen=True, eq=False)
class ConceptSpace:
    """Standardised instances, and a Gaussian prior on the log widths of hypotheses about them.

    A hypothesis is one vector: the concept point, then each log width's departure from
    `log_width`, in units of `step`. The prior on those departures has precision `stiffness`.
    """

    powers: Floats
    log_width: Floats
    step: Floats  # 0 fixes a width
    stiffness: float
    limits: tuple[Floats, Floats] | None = None  # the least and most for the concept point

    def only(self, rows: Ints) -> ConceptSpace:
        return replace(self, powers=self.powers[:, rows])

    def start_at(self, point: Floats) -> Floats:
        return np.append(point, np.zeros(len(point)))

    def concept(self, hypothesis: Floats) -> tuple[Floats, Floats]:
        """The concept point and its widths."""
        centre, departure = hypothesis.reshape(2, -1)
        return centre, np.exp((self.log_width + self.step * departure).clip(*LOG_WIDTH_RANGE))

    def distances(self, hypothesis: Floats) -> Floats:
        centre, width = self.concept(hypothesis)
        return self._distances(centre, width**-2)

    def objective(self, hypothesis: Floats, likelihood: Likelihood) -> tuple[float, Floats]:
        """The log likelihood plus the log prior, and its gradient."""
        centre, width = self.concept(hypothesis)
        precision, departure = width**-2, hypothesis[len(centre) :]
        value, slope = likelihood(self._distances(centre, precision))
        first, second = (self.powers @ slope).reshape(2, -1)
        offset = centre * slope.sum() - first
        squares = second + centre * (offset - first)
        pull = self.stiffness * departure
        gradient = np.concatenate([precision * offset, -self.step * precision * squares - pull])
        return value - float(pull @ departure) / 2, gradient

    def climb(self, hypothesis: Floats, likelihood: Likelihood) -> tuple[Floats, float]:
        """The nearest peak of the objective, and its height."""
        from scipy.optimize import Bounds, minimize

        def loss(point: Floats) -> tuple[float, Floats]:
            value, gradient = self.objective(point, likelihood)
            return -value, -gradient

        bounds = None
        if self.limits:
            least, most = self.limits
            endless = np.full(len(least), np.inf)
            bounds = Bounds(np.append(least, -endless), np.append(most, endless))
        options = {"maxiter": MOST_STEPS, "ftol": TOLERANCE}
        peak = minimize(
            loss, hypothesis, jac=True, method="L-BFGS-B", bounds=bounds, options=options
        )
        return peak.x, -peak.fun

    def _distances(self, centre: Floats, precision: Floats) -> Floats:
        # With the square multiplied out, all distances are one matrix product.
        pull = precision * centre
        distance = np.concatenate([-pull, precision / 2]) @ self.powers
        distance += pull @ centre / 2
        return np.maximum(distance, NEAREST, out=distance)
