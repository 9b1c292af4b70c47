"""Small tools for evenly sampled sequences."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from newsface.records import Floats


def runs(labels: NDArray[np.generic]) -> list[tuple[int, int]]:
    """The first index, and one past the last, of each stretch of equal labels."""
    edges = [0, *(np.flatnonzero(labels[1:] != labels[:-1]) + 1).tolist(), len(labels)]
    return list(pairwise(edges)) if len(labels) else []


def cheapest_path(costs: Floats, switches: Floats) -> NDArray[np.intp]:
    """Viterbi: a column for each row of `costs`, paying `switches[n]` to change it at row n."""
    totals = costs[0].astype(float)
    switched = np.zeros(costs.shape, bool)
    leaders = np.zeros(len(costs), int)
    for row in range(1, len(costs)):
        leaders[row] = leader = totals.argmin()
        limit = totals[leader] + switches[row]
        switched[row] = totals > limit
        totals = np.minimum(totals, limit) + costs[row]
    path = np.empty(len(costs), np.intp)
    state = totals.argmin()
    for row in range(len(costs) - 1, -1, -1):
        path[row] = state
        if switched[row, state]:
            state = leaders[row]
    return path
