"""Small learned scorers over named features, and the file in which they are kept."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from newsface.mil.packed import Floats, Ints
from newsface.shipped import shipped

Row: TypeAlias = Mapping[str, float]

ROWS_AT_ONCE = 512  # bounds the memory of the first layer


@dataclass(frozen=True, eq=False)
class Reader:
    """Logistic outputs over a linear model, or over hidden layers of rectified units."""

    features: Sequence[str]
    layers: Sequence[Floats]  # each has a row for every input, then a row of biases

    @cached_property
    def _index(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.features)}

    def __call__(self, rows: Sequence[Row]) -> Floats:
        """For each row, the probability of each output. Unknown features are ignored."""
        parts = [self._read(rows[i : i + ROWS_AT_ONCE]) for i in range(0, len(rows), ROWS_AT_ONCE)]
        return np.concatenate([np.empty((0, self.layers[-1].shape[1])), *parts])

    def _read(self, rows: Sequence[Row]) -> Floats:
        first = self.layers[0]
        values, (owners, found) = encode(rows, self._index)
        used, columns = np.unique(found, return_inverse=True)
        table = np.zeros((len(rows), len(used)), np.float32)
        table[owners, columns] = values
        scores = table @ first[used] + first[-1]
        for layer in self.layers[1:]:
            scores = np.maximum(scores, 0) @ layer[:-1] + layer[-1]
        return 1 / (1 + np.exp(-np.clip(scores, -30, 30)))


def encode(rows: Sequence[Row], index: Mapping[str, int]) -> tuple[Floats, tuple[Ints, Ints]]:
    """The values of the features in an index, with the row and column of each."""
    owners = np.repeat(np.arange(len(rows), dtype=np.int32), [len(row) for row in rows])
    columns = np.fromiter(map(index.get, chain.from_iterable(rows), repeat(-1)), np.int32)
    values = np.fromiter(chain.from_iterable(row.values() for row in rows), np.float32)
    known = columns >= 0
    return values[known], (owners[known], columns[known])


class Readers(NamedTuple):
    """In the order in which they run. Each takes in what those before it made out."""

    turn: Reader  # whether a turn is worded as an anchor's, a reporter's or a subject's
    mention: Reader  # whom a name means: this speaker, the last, the next
    role: Reader  # a speaker's role, from all their turns and those around
    doubt: Reader  # whether a turn was given to the wrong voice
    opinion: Reader  # whether a name is a talker's, before the other talkers are considered
    hunch: Reader  # the same for a single turn of unknown voice
    link: Reader  # whether a turn's speaker last spoke at a given earlier turn

    def save(self, path: Path) -> None:
        arrays = {}
        for name, reader in self._asdict().items():
            arrays[name] = np.frombuffer("\n".join(reader.features).encode(), np.uint8)
            for depth, layer in enumerate(reader.layers):
                arrays[f"{name}.{depth}"] = layer.astype(np.float16)
        np.savez_compressed(path, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> Readers:
        with np.load(path, allow_pickle=False) as arrays:

            def reader(name: str) -> Reader:
                layers = [arrays[key].astype(np.float32) for key in arrays if f"{name}." in key]
                return Reader(arrays[name].tobytes().decode().split("\n"), layers)

            return cls(*map(reader, cls._fields))

    @staticmethod
    @cache
    def shipped() -> Readers:
        return Readers.load(shipped("models", "labeler_readers.npz"))
