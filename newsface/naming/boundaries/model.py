"""The learned part: two small networks that weigh the signs, and the words of adverts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsface.captions.lexicon import key
from newsface.naming.boundaries.places import Places
from newsface.records import Floats
from newsface.shipped import shipped


@dataclass(frozen=True, eq=False)
class StoryModel:
    arrays: Mapping[str, NDArray[Any]]

    @classmethod
    def load(cls, path: Path) -> StoryModel:
        with np.load(path) as stored:
            return cls(dict(stored))

    def log_odds(self, places: Places) -> Floats:
        """That a story begins at each place."""
        names, inner, inner_bias, outer, outer_bias = (
            self.arrays[f"{places.reader}_{part}"]
            for part in ("signs", "inner", "inner_bias", "outer", "outer_bias")
        )
        signs = np.column_stack([places.signs[name] for name in names])
        return np.maximum(signs @ inner + inner_bias, 0) @ outer + outer_bias

    def advert_odds(self, word: str) -> float:
        """The log odds that this word adds to its being in an advert."""
        return self._advert_words.get(key(word), 0.0)

    @cached_property
    def _advert_words(self) -> dict[int, float]:
        keys, odds = self.arrays["advert_keys"], self.arrays["advert_odds"]
        return dict(zip(keys.tolist(), odds.tolist(), strict=True))


@cache
def shipped_model() -> StoryModel:
    return StoryModel.load(shipped("models", "stories.npz"))
