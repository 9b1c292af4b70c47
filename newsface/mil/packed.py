"""Bags of any size in one array, so that no learner loops over them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]

NO_INSTANCE = -1
ROUNDING = 1e-13  # a feature that varies by less than this share of itself is constant


@dataclass(frozen=True, eq=False)
class PackedBags:
    """All instances in bag order, with the size of each bag. A bag may be empty."""

    instances: Floats
    sizes: Ints

    @classmethod
    def of(cls, bags: Bags, width: int | None = None) -> PackedBags:
        """Pack and check a list of 2-D arrays, each with a row for every instance."""
        if isinstance(bags, PackedBags):
            return bags
        arrays = [np.asarray(bag, dtype=float) for bag in bags]
        for index, array in enumerate(arrays):
            if array.size == 0:
                continue
            if array.ndim != 2:
                raise ValueError(
                    f"bag {index} has shape {array.shape}; a bag is a 2-D array, "
                    "one row an instance"
                )
            width = width or array.shape[1]
            if array.shape[1] != width:
                raise ValueError(f"bag {index} has {array.shape[1]} features, not {width}")
        filled = [array for array in arrays if array.size]
        packed = cls(
            np.concatenate(filled) if filled else np.empty((0, width or 0)),
            np.array([len(array) if array.size else 0 for array in arrays], dtype=np.intp),
        )
        if not (finite := np.isfinite(packed.instances)).all():
            row, feature = np.argwhere(~finite)[0]
            raise ValueError(
                f"bag {packed.owners[row]} has NaN or infinity in feature {feature}; "
                "fill in or drop missing values first"
            )
        return packed

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def width(self) -> int:
        return self.instances.shape[1]

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def owners(self) -> Ints:
        """The bag of each instance."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def sum(self, values: Floats | Bools) -> Floats:
        """Each bag's total of one value for each instance."""
        return np.bincount(self.owners, values, len(self)).astype(float, copy=False)

    def others(self, values: Floats) -> Floats:
        """For each instance, the total over the rest of its bag."""
        return self.sum(values).repeat(self.sizes) - values

    def max(self, values: Floats) -> Floats:
        """Each bag's greatest value; minus infinity for an empty bag."""
        greatest = np.full(len(self), -np.inf)
        np.maximum.at(greatest, self.owners, values)
        return greatest

    def argmax(self, values: Floats) -> Ints:
        """Where in each bag its greatest value first comes; NO_INSTANCE for an empty bag."""
        leaders = np.flatnonzero(values == self.max(values)[self.owners])
        rows = np.full(len(self), len(values))
        np.minimum.at(rows, self.owners[leaders], leaders)
        return np.where(self.sizes > 0, rows - self.starts, NO_INSTANCE)

    def split(self, values: Floats) -> list[Floats]:
        return [values[s : s + n] for s, n in zip(self.starts, self.sizes, strict=True)]

    def select(self, chosen: Bools) -> PackedBags:
        """Only the chosen bags."""
        return PackedBags(self.instances[chosen[self.owners]], self.sizes[chosen])

    def keep(self, chosen: Bools) -> PackedBags:
        """The same bags with only the chosen instances."""
        return PackedBags(self.instances[chosen], self.sum(chosen).astype(np.intp))


Bags: TypeAlias = PackedBags | Iterable[ArrayLike]


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What the labels leave open. A bag's outcome is one of its instances, or none of them."""

    instances: Bools  # for each instance: it may be the one
    none: Bools  # for each bag: it may have no right instance

    @classmethod
    def of(
        cls, bags: PackedBags, positive: Bools, known: Sequence[int | None] | Ints | None = None
    ) -> Outcomes:
        """From bag labels, and the index of the right instance where somebody knows it."""
        possible = positive[bags.owners]
        if known is not None:
            index = np.array([NO_INSTANCE if each is None else each for each in known])
            if index.shape != positive.shape:
                raise ValueError(f"there are {len(bags)} bags but {len(index)} known instances")
            if (wrong := (index >= bags.sizes) | ((index >= 0) & ~positive)).any():
                raise ValueError(
                    f"bag {wrong.argmax()} cannot have instance {index[wrong.argmax()]} as its "
                    "right one: it is negative, or not that large"
                )
            place = np.arange(len(possible)) - bags.starts[bags.owners]
            possible &= (index[bags.owners] < 0) | (index[bags.owners] == place)
        return cls(possible, ~positive)

    def select(self, bags: PackedBags, chosen: Bools) -> Outcomes:
        return Outcomes(self.instances[chosen[bags.owners]], self.none[chosen])


def standardisation(instances: Floats) -> tuple[Floats, Floats]:
    """Each feature's mean and standard deviation, which is exactly 0 for a constant one."""
    if not len(instances):
        return np.zeros(instances.shape[1]), np.zeros(instances.shape[1])
    mean = instances.mean(axis=0)
    varies = np.ptp(instances, axis=0) > ROUNDING * np.abs(mean)
    return mean, np.where(varies, instances.std(axis=0), 0.0)
