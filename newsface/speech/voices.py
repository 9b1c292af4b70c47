"""Comparing and grouping voices by their mean voiceprints.

The mean of a few voiceprints strays far from the voice's own, and the mean of many hardly at all,
so no one threshold serves. Distances are turned into log odds that allow for that.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from newsface.records import Floats

# Squared distances between mean voiceprints, measured on 24 voices.
STRAY = 0.41  # from the voice's own mean, times (seconds heard + OVERHANG)
OVERHANG = 1.0
SAME_VOICE = 0.06  # what remains however long the speech: room, microphone and manner
OTHER_VOICE = 0.40
SPREAD, SESSION_SPREAD = 0.22, 0.5  # of the logarithm of a distance


def stray(seconds: Floats) -> Floats:
    return STRAY / (seconds + OVERHANG)


def squared_distances(ours: Floats, theirs: Floats) -> Floats:
    lengths = np.einsum("ij,ij->i", ours, ours)[:, None] + np.einsum("ij,ij->i", theirs, theirs)
    return np.maximum(lengths - 2 * (ours @ theirs.T), 0)


def same_voice(distance: Floats, our_seconds: Floats, their_seconds: Floats) -> Floats:
    """The log likelihood ratio of one voice against two, from the squared distance of the means."""
    noise = stray(our_seconds) + stray(their_seconds)
    same, other = np.log(noise + SAME_VOICE), np.log(noise + OTHER_VOICE)
    variance = SPREAD**2 + (SESSION_SPREAD * SAME_VOICE / (noise + SAME_VOICE)) ** 2
    ratio = (
        (other - same) / variance * ((same + other) / 2 - np.log(np.maximum(distance, noise / 2)))
    )
    return np.where((our_seconds > 0) & (their_seconds > 0), ratio, 0)


class Voices:
    """A mean voiceprint and the seconds behind it, for each of several groups that can merge."""

    def __init__(self, means: Floats, seconds: Floats) -> None:
        self.means, self.seconds = means.astype(np.float32), seconds.astype(np.float32)
        self._lengths = np.einsum("ij,ij->i", self.means, self.means)

    def against_all(self, group: int) -> Floats:
        distance = self._lengths + self._lengths[group] - 2 * (self.means @ self.means[group])
        return same_voice(np.maximum(distance, 0), self.seconds[group], self.seconds)

    def merge(self, kept: int, gone: int) -> None:
        self.seconds[kept] += self.seconds[gone]
        share = self.seconds[gone] / max(self.seconds[kept], 1e-9)
        self.means[kept] += share * (self.means[gone] - self.means[kept])
        self._lengths[kept] = self.means[kept] @ self.means[kept]


def agglomerate(
    count: int, score: Callable[[int], Floats], merge: Callable[[int, int], None], least: float
) -> NDArray[np.intp]:
    """Merge the best pair of groups until none scores `least`; number the groups as they occur.

    `score` rates one group against all. Only each group's best partner is kept, and it is checked
    when its turn comes, so memory is linear.
    """
    leader, alive = np.arange(count), np.ones(count, bool)
    best, partner = np.full(count, -np.inf), np.zeros(count, int)

    def look(group: int) -> None:
        scores = np.where(alive, score(group), -np.inf)
        scores[group] = -np.inf
        partner[group] = scores.argmax()
        best[group] = scores[partner[group]]

    for group in range(count):
        look(group)
    stale = np.zeros(count, bool)
    while count and best.max() >= least:
        group = int(best.argmax())
        if not stale[group]:
            group, gone = sorted((group, int(partner[group])))
            merge(group, gone)
            leader[leader == gone], alive[gone], best[gone] = group, False, -np.inf
            stale |= (partner == group) | (partner == gone)
        look(group)
        stale[group] = False
    return np.unique(leader, return_inverse=True)[1]
