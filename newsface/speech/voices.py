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
# What remains however long the speech: between one sitting and itself, between two sittings of one
# voice, between two voices that sound alike, and between any two.
ONE_SITTING, TWO_SITTINGS, LIKE_VOICES, OTHER_VOICES = 0.04, 0.14, 0.2, 0.42
TWO_SITTINGS_SHARE, LIKE_VOICES_SHARE = 0.2, 0.05
SPREAD, REMAINDER_SPREAD = 0.2, 0.5  # of a distance's logarithm, and of the remainder's


def stray(seconds: Floats) -> Floats:
    return STRAY / (seconds + OVERHANG)


def squared_distances(ours: Floats, theirs: Floats) -> Floats:
    lengths = np.einsum("ij,ij->i", ours, ours)[:, None] + np.einsum("ij,ij->i", theirs, theirs)
    return np.maximum(lengths - 2 * (ours @ theirs.T), 0)


def sitting_odds(distance: Floats, noise: Floats) -> tuple[Floats, Floats]:
    """Log odds against two voices: of one voice at one sitting, and of one voice at two."""
    found = np.log(np.maximum(distance, (noise + ONE_SITTING) / 1.5))

    def density(remainder: float, spread: float = 0.0) -> Floats:
        usual = noise + remainder
        variance = SPREAD**2 + (spread * remainder / usual) ** 2
        return -0.5 * ((found - np.log(usual)) ** 2 / variance + np.log(variance))

    strangers = np.logaddexp(
        density(OTHER_VOICES),
        density(LIKE_VOICES, REMAINDER_SPREAD / 2) + np.log(LIKE_VOICES_SHARE),
    )
    return (
        density(ONE_SITTING, REMAINDER_SPREAD) - strangers + np.log1p(-TWO_SITTINGS_SHARE),
        density(TWO_SITTINGS, REMAINDER_SPREAD / 2) - strangers + np.log(TWO_SITTINGS_SHARE),
    )


class Voices:
    """A mean voiceprint and the seconds behind it, for each of several groups that can merge."""

    def __init__(self, means: Floats, seconds: Floats) -> None:
        self.means, self.seconds = means.astype(np.float32), seconds.astype(np.float32)
        self._lengths = np.einsum("ij,ij->i", self.means, self.means)

    def against_all(
        self, group: int, same_sitting: Floats | float = 0.0, other_sitting: Floats | float = 0.0
    ) -> Floats:
        """Log odds that each group is this one's voice.

        `same_sitting` is other evidence for one person in one place, such as clothes and backdrop.
        It cannot make up for a voice that would have to have been recorded elsewhere.
        `other_sitting` is evidence that holds anywhere, and needs a voice to agree with it.
        """
        distance = self._lengths + self._lengths[group] - 2 * (self.means @ self.means[group])
        one, two = sitting_odds(distance, stray(self.seconds[group]) + stray(self.seconds))
        heard = (self.seconds > 0) & (self.seconds[group] > 0)
        return np.where(heard, np.logaddexp(one + same_sitting, two + other_sitting), same_sitting)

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
