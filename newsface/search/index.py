"""Descriptions kept on disk, in files that are written once and never changed.

So a run that is interrupted keeps what it did, and two at once cannot harm each other.
"""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from uuid import uuid4

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from newsface.files import writing
from newsface.mil.packed import Floats, Ints
from newsface.replacing import replacing
from newsface.search.describing import Describer, Description

SHARD = 2048  # descriptions in a full file
MOST_UNFILLED = 4  # files, past which they are merged
SEPARATOR = "\0"

Entry = tuple[str, Description]


class Shard:
    """One file. Its numbers are read only as they are asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = safe_open(path, "numpy")
        text = self._file.get_tensor("keys").tobytes().decode(errors="surrogatepass")
        self.keys: list[str] = text.split(SEPARATOR)

    def column(self, name: str) -> Floats:
        return self._file.get_tensor(name)

    @cached_property
    def sizes(self) -> Ints:
        return self._file.get_tensor("sizes")

    def description(self, row: int) -> Description:
        first = int(self.sizes[:row].sum())
        regions = slice(first, first + int(self.sizes[row]))
        part = self._file.get_slice
        return Description(
            part("whole")[row : row + 1][0], part("regions")[regions], part("boxes")[regions]
        )

    def entries(self) -> Iterator[Entry]:
        ends = self.sizes.cumsum()[:-1]
        regions, boxes = (np.split(self.column(name), ends) for name in ("regions", "boxes"))
        return zip(self.keys, map(Description, self.column("whole"), regions, boxes), strict=True)


class Index:
    """One describer's work on some pictures, each under a key that changes when it does."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.shards: list[Shard] = []
        for path in sorted(self._folder.glob("*.safetensors")):
            try:
                self.shards.append(Shard(path))
            except (SafetensorError, OSError):
                _discard(path)

    @classmethod
    def of(cls, describer: Describer, within: Path) -> Index:
        return cls(within / f"search-{hashlib.sha256(describer.name.encode()).hexdigest()[:12]}")

    def missing(self, keys: Collection[str]) -> list[str]:
        present = set().union(*(shard.keys for shard in self.shards))
        return [key for key in keys if key not in present]

    def add(self, entries: Sequence[Entry]) -> None:
        if not entries:
            return
        keys, descriptions = zip(*entries, strict=True)
        whole, regions, boxes = zip(*descriptions, strict=True)
        columns = {
            "keys": np.frombuffer(SEPARATOR.join(keys).encode(errors="surrogatepass"), np.uint8),
            "sizes": np.array([len(each) for each in regions]),
            "whole": np.array(whole, np.float32),
            "regions": np.concatenate(regions),
            "boxes": np.concatenate(boxes).astype(np.float16),
        }
        with writing(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
        with replacing(path := self._folder / f"{uuid4().hex}.safetensors") as draft:
            draft.write_bytes(save(columns))
        self.shards.append(Shard(path))

    def keep_only(self, keys: Collection[str]) -> None:
        """Afterwards each of these keys is in one shard at most, and no other is in any."""
        wanted, spoilt = set(keys), []
        unfilled = [shard for shard in self.shards if len(shard.keys) < SHARD]
        for shard in list(self.shards):
            if wanted.issuperset(shard.keys) and not (
                len(unfilled) > MOST_UNFILLED and shard in unfilled
            ):
                wanted.difference_update(shard.keys)
            else:
                spoilt.append(shard)
                self.shards.remove(shard)
        kept: list[Entry] = []
        for key, description in (entry for shard in spoilt for entry in shard.entries()):
            if key in wanted:
                wanted.remove(key)
                kept.append((key, description))
            if len(kept) == SHARD:
                self.add(kept)
                kept = []
        self.add(kept)
        for shard in spoilt:
            _discard(shard.path)


def _discard(path: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that is open; the next search tries again
        path.unlink()
