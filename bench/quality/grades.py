"""Known changes of colour, for a method to undo or to copy."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator

from . import ScoreError
from .colour import Array, Picture, floats, luma, to_linear, to_srgb
from .pictures import interpolated, quantised, read

Grade = Callable[[Picture], Picture]

# The light in a scene, where 1 is a white card, and what several kinds of camera record for it.
LIGHT = np.append(0, np.geomspace(1e-4, 8, 400))
CAMERAS = {
    "clipping": to_srgb(LIGHT),
    "shoulder": to_srgb(1.2 * LIGHT * (1 + LIGHT / 20) / (1 + LIGHT)),
    "contrasty": floats(1.06 * LIGHT**0.95 / (LIGHT**0.95 + 0.22)),
    "knee": floats(np.minimum(LIGHT, 0.55 + 0.25 * LIGHT) ** (1 / 2.2)),
    "logarithmic": floats(np.log1p(30 * LIGHT) / np.log1p(90)),
}


def drift(picture: Picture, rng: Generator) -> Picture:
    """The same scene through one of the cameras, with a wrong exposure and white balance."""
    curve = list(CAMERAS.values())[rng.integers(len(CAMERAS))]
    rising = slice(int(np.argmax(curve >= 1 - 1e-6)) + 1)
    amber, green = rng.uniform(-1, 1, 2) * (0.4, 0.12)
    stops = rng.uniform(-0.8, 0.4) + np.array([amber, green, -amber])
    # The gains act on the sensor's channels, which overlap more than sRGB's.
    overlap = rng.uniform(0, 0.35)
    sensor = (1 - overlap) * np.eye(3) + overlap * np.array([[2, 5, 1], [1, 5, 2], [0, 4, 4]]) / 8
    change = np.linalg.solve(sensor, np.diag(2**stops) @ sensor)
    scene = np.interp(picture, curve[rising], LIGHT[rising])
    return quantised(floats(np.interp(scene @ change.T, LIGHT, curve)))


def tone_curves(picture: Picture, heights: Array) -> Picture:
    """A Bézier curve for each channel. It rises if the inner two control heights lie between
    the outer two."""
    x, rest = picture.clip(0, 1), 1 - picture.clip(0, 1)
    h = floats(heights)
    return floats(rest * rest * (rest * h[0] + 3 * x * h[1]) + x * x * (3 * rest * h[2] + x * h[3]))


def random_curves(rng: Generator, fade: float, contrast: float, tint: float) -> Array:
    """Control heights. Each argument bounds a change, as a fraction of the range of tones."""
    black, white = rng.uniform(0, fade, 2) * rng.integers(2, size=2)
    bend = rng.uniform(-contrast / 2, contrast)
    heights = np.array([[black], [1 / 3 - bend], [2 / 3 + bend], [1 - white]])
    heights = heights + rng.uniform(-tint, tint, (4, 3)) * [[0.4], [1], [1], [0.4]]
    return floats(heights.clip(heights[0], heights[3]))


def remixed(picture: Picture, saturation: float, crosstalk: Array) -> Picture:
    """Scales and turns each colour's difference from grey."""
    grey = luma(picture)[..., None]
    return floats(grey + (picture - grey) @ floats(saturation * np.eye(3) + crosstalk))


def retouch(picture: Picture, rng: Generator) -> Picture:
    """Another rendering of the picture: its light, curves, saturation and hues all differ."""
    stops = rng.uniform(-0.7, 0.2) + rng.uniform(-0.3, 0.3, 3)
    lit = to_srgb(to_linear(picture) * 2**stops)
    mixed = remixed(lit, rng.uniform(0.75, 1.15), rng.normal(0, 0.04, (3, 3)))
    return quantised(tone_curves(mixed, random_curves(rng, fade=0.06, contrast=0.12, tint=0.04)))


def random_film(rng: Generator) -> Grade:
    """Faded ends, contrast, split tints and impure dyes. One film in five is monochrome."""
    monochrome = rng.random() < 0.2
    saturation = 0 if monochrome else rng.uniform(0.55, 1.25)
    crosstalk = rng.normal(0, 0.07, (3, 3)) * (not monochrome)
    heights = random_curves(rng, fade=0.18, contrast=0.3, tint=0.03 if monochrome else 0.15)
    return lambda picture: quantised(tone_curves(remixed(picture, saturation, crosstalk), heights))


def hald_film(path: Path) -> Grade:
    """A Hald image lists a cube of colours, with red changing fastest and blue slowest."""
    colours = read(path)
    level = round(len(colours) ** (1 / 3))
    if level < 2 or colours.shape[:2] != (level**3, level**3):
        raise ScoreError(f"{path} is not a Hald image, which is square with a side such as 512")
    side = level**2
    cubes = colours.reshape(side, side, side, 3).transpose()

    def apply(picture: Picture) -> Picture:
        places = picture.clip(0, 1).transpose(2, 0, 1) * (side - 1)
        return quantised(np.dstack([interpolated(cube, places) for cube in cubes]))

    return apply
