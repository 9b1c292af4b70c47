import numpy as np
import pytest
from PIL import Image

from newsface.mil.packed import PackedBags
from newsface.search import paper
from newsface.search.pictures import LONGEST_SIDE, read_picture
from newsface.search.regions import find_regions

ORIENTATION = 0x0112


def differs(picture, image):
    return np.abs(picture.astype(float) - np.asarray(image.convert("RGB"))).mean()


def test_exif_rotation_is_undone(scene, tmp_path):
    upright, exif = scene("ball", 0), Image.Exif()
    exif[ORIENTATION] = 6
    upright.rotate(90, expand=True).save(tmp_path / "a.jpg", exif=exif, quality=98)
    assert differs(read_picture(tmp_path / "a.jpg"), upright) < 5


@pytest.mark.parametrize(("mode", "suffix"), [("L", "png"), ("P", "gif"), ("CMYK", "tif")])
def test_other_colour_modes(scene, tmp_path, mode, suffix):
    (image := scene("ball", 0).convert(mode)).save(path := tmp_path / f"a.{suffix}")
    assert differs(read_picture(path), image) == 0


def test_sixteen_bit_grey_keeps_its_shades(scene, tmp_path):
    grey = scene("ball", 0).convert("L")
    Image.fromarray(np.asarray(grey, np.uint16) * 257).save(tmp_path / "a.png")
    assert differs(read_picture(tmp_path / "a.png"), grey) == 0


def test_what_is_transparent_shows_as_white(tmp_path):
    Image.new("RGBA", (20, 20), (200, 0, 0, 0)).save(tmp_path / "a.png")
    assert (read_picture(tmp_path / "a.png") == 255).all()


def test_a_photograph_of_200_megapixels_is_read_small(tmp_path):
    Image.new("L", (16320, 12240), 90).save(tmp_path / "a.jpg")
    picture = read_picture(tmp_path / "a.jpg")
    assert picture.shape == (384, LONGEST_SIDE, 3) and (picture == 90).all()


@pytest.mark.parametrize("shape", [(1, 1), (2, 500), (500, 3), (256, 384)])
@pytest.mark.parametrize("levels", [1, 256])
def test_any_picture_has_5_to_10_regions_of_36_numbers(shape, levels):
    picture = np.random.default_rng(0).integers(0, levels, (*shape, 3), np.uint8)
    _, numbers = find_regions(picture)
    assert 5 <= len(numbers) <= 10 and numbers.shape[1] == 36 and np.isfinite(numbers).all()


def test_a_region_follows_the_outline_of_a_thing(scene):
    image = scene("ball", 3)
    labels, _ = find_regions(np.asarray(image))
    red = np.asarray(image.resize(labels.shape[::-1]))[..., 0] > 130
    shares = np.bincount(labels.ravel(), red.ravel()) / np.bincount(labels.ravel())
    assert shares.max() > 0.9 and ((shares < 0.1) | (shares > 0.9)).all()


def test_diverse_density_is_that_of_the_equations():
    random = np.random.default_rng(0)
    liked, unliked, points = ([*random.normal(0, 0.6, (n, 3, 2))] for n in (2, 1, 2))

    def missed(bag, point):
        return np.prod([1 - np.exp(-np.sum((each - point) ** 2)) for each in bag])

    expected = [
        np.prod([1 - missed(bag, point) for bag in liked]) * missed(unliked[0], point)
        for point in np.vstack(points)
    ]
    found = paper.log_diverse_density(np.vstack(points), PackedBags.of(liked), unliked[0])
    assert np.exp(found) == pytest.approx(expected)


def test_the_threshold_keeps_what_liked_pictures_share_and_its_like_among_the_rest():
    tiger, grass, sky, sand = [0, 0], [3, 0], [0, 3], [-3, -3]
    bags = PackedBags.of([[tiger, grass], [sky, tiger], [grass, sky], [tiger, sand]])
    liked, unliked = np.array([[1, 1, 0, 0], [0, 0, 1, 0]], bool)
    assert np.flatnonzero(paper.positive_regions(bags, liked, unliked)).tolist() == [0, 3, 6]
