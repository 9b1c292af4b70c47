"""DINOv2 (Oquab et al., 2023), a vision transformer."""

from __future__ import annotations

from pathlib import Path

import cv2
import numpy as np
from safetensors import safe_open

from newsface.mil.packed import Floats
from newsface.search.pictures import Rgb, grid_for, resized
from newsface.weights.runtime import built_session

WIDTH, PATCH = 384, 14
TRAINED_GRID = 37
PATCHES = 108  # a picture's cost is in proportion
MEAN = np.array([0.485, 0.456, 0.406], np.float32)
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)


def _graph(path: Path) -> bytes:
    from newsface.search.network_graph import network_graph

    return network_graph(path)


class Network:
    def __init__(self, path: Path) -> None:
        self._session = built_session("picture-likeness-1", path, _graph)
        places = safe_open(path, "numpy").get_tensor("embeddings.position_embeddings")[0]
        self._places = places[1:].reshape(TRAINED_GRID, TRAINED_GRID, WIDTH)
        self._places_by_grid: dict[tuple[int, int], Floats] = {}

    def see(self, picture: Rgb) -> tuple[Floats, Floats]:
        """The class token, and the token of each patch, by row and column. Nothing is cropped."""
        columns, rows = grid = grid_for(picture, PATCHES)
        pixels = resized(picture, columns * PATCH, rows * PATCH).astype(np.float32) / 255
        tiles = ((pixels - MEAN) / DEVIATION).reshape(rows, PATCH, columns, PATCH, 3)
        patches = tiles.transpose(0, 2, 4, 1, 3).reshape(rows * columns, -1)
        tokens = self._session.run(None, {"patches": patches, "places": self._places_on(grid)})[0]
        return tokens[0], tokens[1:].reshape(rows, columns, WIDTH)

    def _places_on(self, grid: tuple[int, int]) -> Floats:
        if grid not in self._places_by_grid:
            planes = [
                cv2.resize(self._places[..., each], grid, interpolation=cv2.INTER_CUBIC)
                for each in range(WIDTH)
            ]
            self._places_by_grid[grid] = np.stack(planes, axis=-1).reshape(-1, WIDTH)
        return self._places_by_grid[grid]
