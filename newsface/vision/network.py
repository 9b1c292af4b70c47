"""Run one of MediaPipe's face networks on a square picture."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock, get_ident

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from newsface.errors import NewsfaceError
from newsface.files import stamp
from newsface.media.frame import Pixels
from newsface.records import Floats

SIDE = 192
_HUSHING = Lock()


class Network:
    def __init__(self, path: Path, darkest: float) -> None:
        """`darkest` is the value that the network expects for black; white is 1."""
        self._interpreter = _interpreter(path, stamp(path), get_ident())
        self._input = self._interpreter.tensor(self._interpreter.get_input_details()[0]["index"])
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]
        self._levels = np.linspace(darkest, 1, 256, dtype=np.float32)

    def run(self, bgr: Pixels) -> list[Floats]:
        cv2.LUT(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), self._levels, self._input()[0])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index) for index in self._outputs]


@lru_cache(maxsize=32)
def _interpreter(path: Path, _stamp: str | None, _thread: int) -> Interpreter:
    """Loaded once for each thread, since threads cannot share one."""
    try:
        with _HUSHING, _hushed():
            interpreter = Interpreter(model_content=path.read_bytes(), num_threads=1)
            interpreter.allocate_tensors()
    except (OSError, ValueError, RuntimeError) as error:
        raise NewsfaceError(
            f"Cannot load the model {path}: {error}. Delete it, and run `newsface models`."
        ) from error
    return interpreter


@contextmanager
def _hushed() -> Iterator[None]:
    """LiteRT announces itself on standard error from C++, and has no setting to stop that."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
