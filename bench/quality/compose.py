"""Makes studio frames from samples/: cut-out subjects, recoloured, on a shared backdrop."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from .colour import Array, Picture, floats, to_linear, to_srgb
from .pictures import blurred, interpolated, polygon, quantised, read

SAMPLES = Path(__file__).resolve().parents[2] / "samples"

# Colours as 8-bit sRGB. Skin runs from the darkest to the lightest; the first half counts as dark.
SKINS = [(74, 50, 40), (104, 68, 48), (138, 94, 66), (186, 136, 100), (214, 168, 138),
         (234, 196, 174)]  # fmt: skip
DYES = [(200, 40, 45), (225, 120, 40), (220, 190, 60), (50, 130, 80), (35, 50, 110),
        (130, 70, 160), (225, 225, 220), (60, 60, 62)]  # fmt: skip
PAPERS = [(238, 238, 236), (140, 140, 142), (70, 105, 150), (205, 165, 140), (62, 64, 68),
          (225, 170, 180), (110, 135, 110)]  # fmt: skip

# Model-labelled outlines in astronaut.jpg, as x, y in pixels.
SITTER = [157, 70, 163, 37, 192, 19, 233, 16, 272, 28, 297, 58, 299, 93, 286, 119, 270, 130,
          265, 157, 256, 178, 284, 199, 303, 234, 335, 260, 353, 297, 361, 351, 402, 346,
          447, 363, 487, 408, 507, 466, 507, 511, 31, 511, 25, 454, 28, 338, 54, 275, 83, 235,
          114, 209, 124, 176, 151, 155, 184, 150, 178, 122, 163, 105]  # fmt: skip
SKIN = [179, 88, 190, 66, 233, 63, 263, 75, 273, 99, 274, 126, 266, 157, 257, 179, 239, 193,
        209, 190, 184, 181, 181, 146, 171, 116]  # fmt: skip
CHEEKS = [192, 112, 258, 114, 256, 136, 194, 134]
CHIN_ROW, COLLAR_ROW = 150, 195


class Frame(NamedTuple):
    name: str
    picture: Picture
    subject: Array  # True on the subject
    skin: Array | None  # True on plain skin


class Subject(NamedTuple):
    light: Array  # linear sRGB
    outline: Array  # opacity
    cheeks: Array


def linear(colour: tuple[int, int, int]) -> Array:
    return to_linear(floats(colour) / 255)


@cache
def sample(name: str) -> Array:
    return to_linear(read(SAMPLES / f"{name}.jpg"))


def oval(light: Array, x: int, y: int, half_width: int, half_height: int) -> Array:
    rows, columns = np.indices(light.shape[:2])
    return blurred(floats(np.hypot((columns - x) / half_width, (rows - y) / half_height) < 1), 1.5)


def mix(under: Array, over: Array, opacity: Array) -> Array:
    return floats(under + opacity[..., None] * (over - under))


def dyed(light: Array, dye: Array, where: Array) -> Array:
    """Gives red and orange things another colour, and keeps their shading and reflections."""
    red, green, blue = light.transpose(2, 0, 1)
    reflection = np.minimum(green, blue)[..., None]
    redness = ((0.45 - green / (red + 1e-3)) / 0.15).clip(0, 1)
    return mix(light, reflection / 2 + (red[..., None] - reflection) * dye, redness * where)


def sitter(tone: int, dye: int | None = None) -> Subject:
    """The astronaut with one of SKINS, hair to suit it, and a suit in one of DYES."""
    light = sample("astronaut")
    outline, skin, cheeks = (polygon(light.shape, shape) for shape in (SITTER, SKIN, CHEEKS))
    rows = np.indices(outline.shape)[0]
    gains = linear(SKINS[tone]) / light[cheeks > 0.5].mean(axis=0)
    hair = floats(outline * (rows < CHIN_ROW))
    light = mix(mix(light, light * min(gains[1], 1), hair), light * gains, skin)
    if dye is not None:
        light = dyed(light, linear(DYES[dye]), floats(rows > COLLAR_ROW))
    return Subject(light, outline, cheeks)


def cup(dye: int) -> Subject:
    light = sample("coffee")
    saucer, mouth = oval(light, 278, 226, 200, 161), oval(light, 290, 116, 116, 98)
    glazed = dyed(light, linear(DYES[dye]), 1 - mouth)
    return Subject(glazed[:, 60:500], np.maximum(saucer, mouth)[:, 60:500], 0 * mouth[:, 60:500])


def cut_out(name: str, x: int, y: int, radius: int) -> Subject:
    light = sample(name)[y - radius : y + radius, x - radius : x + radius]
    outline = oval(light, radius, radius, radius - 4, radius - 4)
    return Subject(light, outline, 0 * outline)


def backdrop(rng: Generator, size: int) -> Array:
    """Plain paper or mottled cloth, lit unevenly. It is wider than a frame, so frames can pan."""
    shape = size * 3 // 4, size * 5 // 4
    places = floats(np.indices(shape)) / size
    mottle = interpolated(rng.normal(0, rng.choice([0.01, 0.12]), (20, 20)), places * 14)
    lamp = floats(rng.uniform(0.2, 0.8, (2, 1, 1)))
    stops = mottle - rng.uniform(0.1, 0.9) * np.square(places - lamp).sum(axis=0)
    return floats(2 ** stops[..., None] * linear(PAPERS[rng.integers(len(PAPERS))]))


def frame(name: str, subject: Subject, wall: Array, framing: Array, rng: Generator) -> Frame:
    """`framing` is the subject's height as a fraction of the frame's, then its place across and
    the camera's pan, both from 0 to 1, then a number that is over 0.5 to mirror the subject."""
    scale, across, pan, mirror = framing
    height, width = len(wall), wall.shape[1] * 4 // 5
    wall = wall[:, round(pan * (wall.shape[1] - width)) :][:, :width]
    layers = np.dstack(subject)[:, :: -1 if mirror > 0.5 else 1]
    step = len(layers) / (scale * height)
    rows, columns = np.indices((height, width))
    # The subject stands on the lower edge, unless that would cut off its head.
    top, left = max(0, height * (1 - scale)), across * (width - layers.shape[1] / step)
    places = np.stack([rows - top, columns - left]) * step
    placed = np.dstack([interpolated(layer, places) for layer in layers.transpose(2, 0, 1)])
    opacity, cheeks = placed[..., 3], placed[..., 4] > 0.5
    shadow = 1 - 0.3 * blurred(opacity, height / 40)[..., None]
    picture = to_srgb(mix(wall * shadow, placed[..., :3], opacity))
    noise = rng.standard_normal(picture.shape, np.float32) / 255
    return Frame(name, quantised(picture + noise), opacity > 0.5, cheeks if cheeks.any() else None)


def two_dyes(rng: Generator) -> list[int]:
    return list(rng.permutation(len(DYES))[:2])


def sitters(rng: Generator) -> list[Subject]:
    """One with dark skin and one with light, in different clothes."""
    half = len(SKINS) // 2
    return [sitter(*pair) for pair in zip(rng.integers(half, size=2) + (0, half), two_dyes(rng))]


def siblings(rng: Generator) -> list[Subject]:
    """Neighbouring tones of skin in one uniform, which could pass for a change of light."""
    tone, dye = rng.integers(len(SKINS) - 1), rng.integers(len(DYES))
    return [sitter(tone, dye), sitter(tone + 1, dye)]


def poses(rng: Generator) -> list[Subject]:
    return 2 * [sitter(rng.integers(len(SKINS)), rng.integers(len(DYES)))]


def colourways(rng: Generator) -> list[Subject]:
    return [cup(dye) for dye in two_dyes(rng)]


def products(rng: Generator) -> list[Subject]:
    """Two subjects that have nothing in common."""
    round_things = cut_out("cat", 230, 150, 148), cut_out("dandelions", 295, 190, 150)
    things = [cup(rng.integers(len(DYES))), poses(rng)[0], *round_things]
    return [things[index] for index in rng.permutation(len(things))[:2]]


KINDS: dict[str, Callable[[Generator], list[Subject]]] = {
    kind.__name__: kind for kind in (sitters, colourways, poses, siblings, products)
}


def series(kind: str, size: int, rng: Generator) -> list[Frame]:
    """Two frames of one set. Colourways, and half of the pairs of different people, are shot
    from a tripod, so that different subjects have the same outline."""
    wall = backdrop(rng, size)
    framings = rng.uniform((0.6, 0, 0, 0), (1.25, 1, 1, 1), (2, 4))
    if kind == "colourways" or (kind in ("sitters", "siblings") and rng.random() < 0.5):
        framings[1] = framings[0]
    subjects = enumerate(KINDS[kind](rng))
    return [frame(f"{kind}/{i}", subject, wall, framings[i], rng) for i, subject in subjects]


def portrait(tone: int, size: int, rng: Generator) -> Frame:
    """A sitter on a backdrop of their own."""
    subject = sitter(tone, rng.integers(len(DYES)))
    framing = rng.uniform((1, 0, 0, 0), (1.6, 1, 1, 1))
    return frame(f"skin-{tone}", subject, backdrop(rng, size), framing, rng)
