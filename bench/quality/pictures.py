"""Reads, writes, filters and draws pictures. Only this module uses Pillow and SciPy."""

import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw  # type: ignore[import]
from scipy import ndimage  # type: ignore[import]

from . import ScoreError
from .colour import Array, Picture, floats

SUFFIXES = {".avif", ".heic", ".jpeg", ".jpg", ".jxl", ".png", ".tif", ".tiff", ".webp"}


def run(command: Sequence[object]) -> str:
    """Returns what the command printed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise ScoreError(f"{' '.join(words)} failed: {done.stderr.strip()}")
    return done.stdout


def listed(folder: Path) -> list[Path]:
    """The folder's pictures, without hidden files."""
    return sorted(p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES and p.name[0] != ".")


def to_bytes(picture: Picture) -> Array:
    return np.asarray(np.rint(255 * picture.clip(0, 1)), np.uint8)


def quantised(picture: Picture) -> Picture:
    """What an 8-bit file would hold."""
    return floats(to_bytes(picture)) / 255


def read(path: Path) -> Picture:
    with Image.open(path) as image:
        return floats(np.array(image.convert("RGB"))) / 255


def write(picture: Picture, path: Path) -> None:
    Image.fromarray(to_bytes(picture)).save(path, compress_level=0)


@cache
def photograph(path: Path, size: int) -> Picture:
    """Upright, in sRGB, and at most `size` pixels on its long side."""
    with tempfile.TemporaryDirectory() as scratch:
        small = Path(scratch, "small.png")
        options = ["--size=down", "--export-profile=srgb"]
        run(["vips", "thumbnail", path.absolute(), f"{small}[compression=0]", size, *options])
        return read(small)


def blurred(values: Array, sigma: float) -> Array:
    """A Gaussian blur along rows and columns only."""
    return floats(ndimage.gaussian_filter(values, [sigma, sigma, 0][: values.ndim], truncate=3.5))


def interpolated(grid: Array, coordinates: Array) -> Array:
    """Linear interpolation, with 0 outside. The first axis of `coordinates` is the grid's axis."""
    return floats(ndimage.map_coordinates(grid, coordinates, order=1))


def polygon(shape: Sequence[int], corners: Sequence[int]) -> Array:
    """A soft-edged mask from x, y, x, y..."""
    mask = Image.new("L", (shape[1], shape[0]))
    ImageDraw.Draw(mask).polygon(list(zip(corners[::2], corners[1::2])), fill=1)
    return blurred(floats(np.array(mask)), 1.5)


class Sheet:
    """A contact sheet with a row of captioned pictures for each case."""

    WIDTH, HEIGHT, CAPTION, GAP = 256, 192, 14, 4  # in pixels

    def __init__(self) -> None:
        self.rows: list[Image.Image] = []

    def add(self, pictures: dict[str, Picture]) -> None:
        step = self.WIDTH + self.GAP
        row = Image.new("RGB", (step * len(pictures), self.CAPTION + self.HEIGHT + self.GAP))
        for column, (caption, picture) in enumerate(pictures.items()):
            image = Image.fromarray(to_bytes(picture))
            image.thumbnail((self.WIDTH, self.HEIGHT))
            row.paste(image, (step * column, self.CAPTION))
            # The built-in font has only Latin-1.
            text = caption.encode("latin-1", "replace").decode("latin-1")[:42]
            ImageDraw.Draw(row).text((step * column, 2), text)
        self.rows.append(row)

    def save(self, path: Path) -> None:
        height = self.rows[0].height
        sheet = Image.new("RGB", (max(row.width for row in self.rows), height * len(self.rows)))
        for index, row in enumerate(self.rows):
            sheet.paste(row, (0, height * index))
        sheet.save(path, quality=92, subsampling=0)
