"""The paper's description of a picture: 5 to 10 regions, with 36 numbers for each.

The normalized cuts run on some 150 superpixels, which is what makes them quick.
"""

from __future__ import annotations

import cv2
import numpy as np

from newsface.mil.packed import Floats, Ints
from newsface.search.cuts import membership, normalized_cuts
from newsface.search.pictures import Rgb, grid_for, resized

SUPERPIXELS = 150
CELL = 6  # pixels along a superpixel's side; texture is measured at twice that resolution
ROUNDS = 3
COMPACTNESS = 12.0  # the difference in Lab that counts as much as one cell of distance
COLOUR_REACH = 14.0  # in Lab
ROUGHNESS = 12.0  # Lab units for a factor of e in texture energy
PLACE_REACH = 2.0  # in cells
DEAREST_CUT = 0.3
SMALLEST = 4  # superpixels in a region

HUES, LIGHTNESSES, SCALES, DIRECTIONS = 8, 4, 3, 4
VIVID = 25.0  # the chroma from which a pixel counts fully for its hue


def find_regions(picture: Rgb) -> tuple[Ints, Floats]:
    """A small map of each pixel's region, and each region's numbers."""
    columns, rows = grid_for(picture, SUPERPIXELS)
    size = columns * CELL, rows * CELL
    fine = resized(picture, 2 * size[0], 2 * size[1]).astype(np.float32) / 255
    fine_lab = _lab(fine)
    lab = np.asarray(cv2.resize(fine_lab, size, interpolation=cv2.INTER_AREA), np.float32)
    energy = _texture(np.ascontiguousarray(fine_lab[..., 0]), size)
    labels = _segment(lab, energy)
    mean = membership(labels)
    texture = np.log1p(mean @ energy.reshape(labels.size, -1))
    return labels, np.hstack([_colour(mean, lab.reshape(-1, 3)), texture, _shape(mean, labels)])


def _lab(rgb: Floats) -> Floats:
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab), np.float32)


def _texture(lightness: np.ndarray, size: tuple[int, int]) -> Floats:
    """The strength of lines in four directions, at three scales."""
    planes = []
    for _ in range(SCALES):
        xx, yy, xy = (cv2.Sobel(lightness, -1, *order) for order in ((2, 0), (0, 2), (1, 1)))
        for response in (xx, (xx + yy) / 2 + xy, yy, (xx + yy) / 2 - xy):
            planes.append(cv2.resize(np.abs(response), size, interpolation=cv2.INTER_AREA))
        lightness = cv2.pyrDown(lightness)
    return np.stack(planes, axis=-1)


def _superpixels(lab: Floats) -> Ints:
    """SLIC (Achanta et al., 2012): k-means in which a pixel joins one of nine nearby centres."""
    height, width = lab.shape[:2]
    rows, columns = height // CELL, width // CELL
    y, x = np.indices((height, width)).reshape(2, -1)
    place = np.array([x, y]) * COMPACTNESS / CELL
    points = np.vstack([lab.reshape(-1, 3).T, place]).astype(np.float32)
    down, across = np.indices((3, 3)).reshape(2, -1, 1) - 1
    nearby = (y // CELL + down).clip(0, rows - 1) * columns
    nearby += (x // CELL + across).clip(0, columns - 1)
    labels = y // CELL * columns + x // CELL
    for _ in range(ROUNDS):
        counts = np.bincount(labels, minlength=rows * columns)
        distance = np.zeros(nearby.shape, np.float32)
        for values in points:
            centres = np.bincount(labels, values, len(counts)) / np.maximum(counts, 1)
            distance += (centres.astype(np.float32)[nearby] - values) ** 2
        labels = nearby[distance.argmin(axis=0), np.arange(len(labels))]
    return np.unique(labels, return_inverse=True)[1].reshape(height, width)


def _segment(lab: Floats, energy: Floats) -> Ints:
    superpixels = _superpixels(lab)
    counts = np.bincount(superpixels.ravel())
    planes = [*lab.transpose(2, 0, 1), energy.mean(axis=-1), *np.indices(superpixels.shape)]
    means = np.array([np.bincount(superpixels.ravel(), plane.ravel()) / counts for plane in planes])
    look = np.vstack([means[:3], ROUGHNESS * np.log1p(means[3])]) / COLOUR_REACH
    place = means[4:] / (PLACE_REACH * CELL)
    # Unlike looks weaken a link slowly, or any odd speck would be the cheapest thing to cut off.
    affinity = np.exp(-np.sqrt(_squared_distances(look)) - _squared_distances(place))
    np.fill_diagonal(affinity, 0)
    return normalized_cuts(affinity, DEAREST_CUT, SMALLEST)[superpixels]


def _squared_distances(features: Floats) -> Floats:
    return ((features[:, :, None] - features[:, None]) ** 2).sum(axis=0)


def _colour(mean: Floats, lab: Floats) -> Floats:
    """Mean and deviation of L, a and b; the roots of the shares of 8 hues and 4 lightnesses."""
    centre = mean @ lab
    deviation = np.sqrt(np.maximum(mean @ lab**2 - centre**2, 0))
    lightness, a, b = lab.T[..., None]
    turn = np.arctan2(b, a) * (HUES / (2 * np.pi)) - np.arange(HUES, dtype=np.float32)
    hues = (1 - np.abs((turn + HUES / 2) % HUES - HUES / 2)).clip(0)
    hues *= np.minimum(np.hypot(a, b) / VIVID, 1)
    steps = lightness * ((LIGHTNESSES - 1) / 100) - np.arange(LIGHTNESSES, dtype=np.float32)
    shares = mean @ np.hstack([hues, (1 - np.abs(steps)).clip(0)])
    return np.hstack([centre, deviation, np.sqrt(shares)])


def _shape(mean: Floats, labels: Ints) -> Floats:
    """The root of the area, the centre, the spread each way, and the normalised inertia."""
    place = (np.indices(labels.shape)[::-1].reshape(2, -1).T + 0.5) / labels.shape[::-1]
    area = np.bincount(labels.ravel()) / labels.size
    centre = mean @ place
    variance = np.maximum(mean @ place**2 - centre**2, 1e-6)
    inertia = np.log(2 * np.pi * variance.sum(axis=1) / area)  # 0 for a disc
    return np.column_stack([np.sqrt(area), centre, np.sqrt(variance), inertia])
