"""Picture files as a viewer would show them: upright, in colour, and no larger than is needed."""

from __future__ import annotations

import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from newsface.errors import NewsfaceError
from newsface.files import open_file

Rgb = NDArray[np.uint8]

# Listed, because Pillow hands some other formats to outside programs.
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "AVIF", "JPEG2000", "PPM")
LONGEST_SIDE = 512
MOST_PIXELS = 400_000_000  # Pillow's own limit is below what some phones take
PAPER = (255, 255, 255, 255)  # what shows through a transparent picture

Image.MAX_IMAGE_PIXELS = MOST_PIXELS // 2  # it refuses at twice this
warnings.filterwarnings("ignore", module=r"PIL\.")  # of large pictures and odd EXIF: both read well


def read_picture(path: Path) -> Rgb:
    with open_file(path) as file:
        try:
            image = Image.open(file, formats=FORMATS)
            image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            ImageOps.exif_transpose(image, in_place=True)
            return _flattened(image)
        except Image.DecompressionBombError as error:
            raise NewsfaceError(
                f"{path} has over {MOST_PIXELS:,} pixels. Scale it down."
            ) from error
        except Exception as error:  # each of Pillow's readers fails in its own way
            raise NewsfaceError(
                f"{path} is damaged, or is no picture that can be read. Save it as JPEG or PNG."
            ) from error


def _flattened(image: Image.Image) -> Rgb:
    if image.mode.startswith(("I", "F")):
        image = _eight_bit(image)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode != mode:
        image = image.convert(mode)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    if mode == "RGBA":
        image = Image.alpha_composite(Image.new(mode, image.size, PAPER), image).convert("RGB")
    return np.asarray(image)


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep greys, which leaves a scan all white."""
    levels = np.nan_to_num(np.asarray(image, np.float32), copy=False)
    brightest = levels.max()
    white = next((top for top in (1, 255, 65535) if brightest <= top), brightest)
    return Image.fromarray((levels * (255 / white)).clip(0, 255).round().astype(np.uint8))


def resized(picture: Rgb, width: int, height: int) -> Rgb:
    return np.asarray(Image.fromarray(picture).resize((width, height), Image.Resampling.BICUBIC))


def grid_for(picture: Rgb, cells: int) -> tuple[int, int]:
    """Columns and rows of about that many cells, as nearly square as three each way allow."""
    aspect = picture.shape[1] / picture.shape[0]
    rows = int(np.clip(round((cells / aspect) ** 0.5), 3, cells // 3))
    return round(cells / rows), rows
