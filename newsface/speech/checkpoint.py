"""Read float tensors from a checkpoint in PyTorch's first file format, without PyTorch.

The file is five pickles and then the raw storages. The unpickler here resolves three names, all
to harmless stand-ins, so a checkpoint cannot run code.
"""

from __future__ import annotations

import pickle
from collections import OrderedDict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from newsface.records import Floats


class _Tensor(NamedTuple):
    storage: str
    offset: int
    shape: tuple[int, ...]


def _tensor(storage: str, offset: int, shape: tuple[int, ...], *_: object) -> _Tensor:
    return _Tensor(storage, offset, shape)


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        known = {
            ("collections", "OrderedDict"): OrderedDict,
            ("torch._utils", "_rebuild_tensor_v2"): _tensor,
            ("torch", "FloatStorage"): "float",
        }
        if (module, name) not in known:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}")
        return known[module, name]

    def persistent_load(self, pid: Any) -> str:
        return pid[2]


def read_checkpoint(path: Path, section: str) -> dict[str, Floats]:
    """The tensors of one section, which must be contiguous, by name."""
    with path.open("rb") as file:
        *_, contents, keys = (_Unpickler(file).load() for _ in range(5))
        storages = {}
        for key in keys:
            count = int.from_bytes(file.read(8), "little")
            storages[key] = np.frombuffer(file.read(4 * count), "<f4")
    return {
        name: storages[storage][offset : offset + int(np.prod(shape))].reshape(shape)
        for name, (storage, offset, shape) in contents[section].items()
    }
