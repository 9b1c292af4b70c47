"""The two ways to turn a picture into numbers."""

from __future__ import annotations

from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from newsface.files import stamp
from newsface.mil.packed import Floats
from newsface.search.cuts import boxes_of, membership, normalized_cuts

if TYPE_CHECKING:
    from newsface.search.network import Network
    from newsface.search.pictures import Rgb

LIKENESS_REACH = 0.2  # in cosine, for a factor of e in the link between two patches
PLACE_REACH = 3.0  # in patches
DEAREST_CUT = 0.25
SMALLEST = 4  # patches in a region


class Description(NamedTuple):
    whole: Floats  # one vector, which may be empty
    regions: Floats  # a row for each
    boxes: Floats  # each region's left, top, right and bottom, as shares


class Describer(Protocol):
    @property
    def name(self) -> str:
        """Only descriptions made under one name can be compared."""

    def describe(self, picture: Rgb) -> Description: ...


class Regions:
    """Colour, texture and shape, as in the paper."""

    name = "regions 1"

    def describe(self, picture: Rgb) -> Description:
        from newsface.search.regions import find_regions

        labels, numbers = find_regions(picture)
        return Description(np.zeros(0), numbers, boxes_of(labels))


class Looks:
    """What a pretrained network sees. It is loaded only when there is a picture to describe."""

    def __init__(self, model: Path) -> None:
        self.name = f"looks 1 {stamp(model)}"
        self._model = model
        self._network: Network | None = None
        self._loading = Lock()

    def describe(self, picture: Rgb) -> Description:
        from newsface.search.network import Network

        with self._loading:
            self._network = self._network or Network(self._model)
        summary, grid = self._network.see(picture)
        patches = unit(grid.reshape(-1, grid.shape[-1]))
        place = np.indices(grid.shape[:2]).reshape(2, -1).T / PLACE_REACH
        apart = ((place[:, None] - place) ** 2).sum(axis=-1)
        affinity = np.exp((patches @ patches.T - 1) / LIKENESS_REACH - apart)
        np.fill_diagonal(affinity, 0)
        labels = normalized_cuts(affinity, DEAREST_CUT, SMALLEST)
        return Description(
            unit(unit(summary) + unit(patches.mean(axis=0))),
            unit(membership(labels) @ patches).astype(np.float16),
            boxes_of(labels.reshape(grid.shape[:2])),
        )


def unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
