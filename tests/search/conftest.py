import numpy as np
import pytest
from PIL import Image, ImageDraw

from newsface.verbs import similar_collections

SIZE = (192, 128)


def _scene(kind, seed):
    """A red ball on grass, or yellow stripes on blue, each a little different."""
    random = np.random.default_rng(seed)
    ground = {"ball": (50, 140, 60), "stripes": (40, 60, 170)}[kind]
    noise = random.normal(ground + random.normal(0, 8, 3), 6, (*SIZE[::-1], 3))
    image = Image.fromarray(noise.clip(0, 255).astype(np.uint8))
    pen, (x, y) = ImageDraw.Draw(image), random.integers(15, 60, 2).tolist()
    if kind == "ball":
        pen.ellipse((x, y, x + 60, y + 60), (210, 30, 30))
    else:
        for left in range(x, x + 110, 16):
            pen.rectangle((left, y, left + 7, y + 60), (240, 220, 40))
    return image


@pytest.fixture
def scene():
    return _scene


@pytest.fixture
def photos(tmp_path, monkeypatch):
    monkeypatch.setattr(similar_collections, "cache_folder", lambda: tmp_path / "cache")
    for number, kind in enumerate(["ball", "stripes"] * 6):
        (tmp_path / "photos" / kind).mkdir(parents=True, exist_ok=True)
        _scene(kind, number).save(tmp_path / "photos" / kind / f"{number // 2}.png")
    return tmp_path / "photos"
