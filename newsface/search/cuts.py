"""Normalized cuts (Shi and Malik, 2000) of a graph that is small enough to solve exactly."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from newsface.mil.packed import Floats, Ints

FEWEST, MOST = 5, 10  # regions in a picture
FAINT_LINK = 1e-6  # joins every pair, so that the second eigenvector always means something


class _Cut(NamedTuple):
    cost: float
    sides: tuple[Ints, Ints]


def normalized_cuts(affinity: Floats, dearest: float, smallest: int) -> Ints:
    """The part of each node. The cheapest two-way cut of any part is made, again and again.

    Past FEWEST parts, no cut may cost more than `dearest`. A part has `smallest` nodes or more.
    """
    affinity = affinity.astype(float) + FAINT_LINK
    labels = np.zeros(len(affinity), np.intp)
    cuts = [_best_cut(affinity, np.arange(len(affinity)), smallest)]
    while len(cuts) < MOST:
        part = int(np.argmin([cut.cost for cut in cuts]))
        cost, (kept, parted) = cuts[part]
        if cost == np.inf or (len(cuts) >= FEWEST and cost > dearest):
            break
        labels[parted] = len(cuts)
        cuts[part] = _best_cut(affinity, kept, smallest)
        cuts.append(_best_cut(affinity, parted, smallest))
    return labels


def _best_cut(affinity: Floats, nodes: Ints, smallest: int) -> _Cut:
    """Order the nodes by the second eigenvector, and try every place in that order."""
    if len(nodes) < 2 * smallest:
        return _Cut(np.inf, (nodes, nodes[:0]))
    links = affinity[np.ix_(nodes, nodes)]
    degree = links.sum(axis=1)
    scale = degree**-0.5
    second = [len(nodes) - 2] * 2
    vector = eigh(links * scale * scale[:, None], subset_by_index=second, check_finite=False)[1]
    order = np.argsort(vector[:, 0] * scale, kind="stable")
    volume = degree[order].cumsum()[:-1]
    crossing = volume - links[np.ix_(order, order)].cumsum(0).cumsum(1).diagonal()[:-1]
    costs = crossing / volume + crossing / (degree.sum() - volume)
    size = smallest + int(costs[smallest - 1 : len(nodes) - smallest].argmin())
    return _Cut(float(costs[size - 1]), (nodes[order[:size]], nodes[order[size:]]))


def membership(labels: Ints) -> Floats:
    """A row for each part, which averages over that part's cells."""
    members = (labels.ravel() == np.arange(labels.max() + 1)[:, None]).astype(np.float32)
    return members / members.sum(axis=1, keepdims=True)


def boxes_of(labels: Ints, spared: float = 0.05) -> Floats:
    """Each part's left, top, right and bottom as shares, sparing stray cells at each side."""
    boxes = []
    for part in range(labels.max() + 1):
        inside = labels == part
        edges = []
        for counts in (inside.sum(axis=0), inside.sum(axis=1)):
            first, last = np.searchsorted(counts.cumsum() / counts.sum(), [spared, 1 - spared])
            edges.append([first / len(counts), (last + 1) / len(counts)])
        boxes.append(np.transpose(edges).ravel())
    return np.array(boxes)
