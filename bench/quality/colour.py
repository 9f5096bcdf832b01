"""sRGB, linear light, CIELAB under D65, and CIEDE2000. The last axis holds the three channels."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Picture = Array  # rows, columns, and sRGB from 0 to 1

# Linear sRGB to XYZ, each row divided by the white point's.
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
TO_XYZ /= TO_XYZ.sum(axis=1, keepdims=True)


def floats(values: ArrayLike) -> Array:
    return np.asarray(values, np.float32)


def to_linear(srgb: Array) -> Array:
    srgb = floats(srgb).clip(0, 1)
    return np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)


def to_srgb(linear: Array) -> Array:
    linear = floats(linear).clip(0, 1)
    return np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)


def to_lab(srgb: Array) -> Array:
    xyz = to_linear(srgb) @ floats(TO_XYZ.T)
    f = np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * (841 / 108) + 4 / 29)
    x, y, z = f[..., 0], f[..., 1], f[..., 2]
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def luma(srgb: Array) -> Array:
    """Rec. 601's weighted sum of the encoded channels."""
    return floats(srgb @ floats([0.299, 0.587, 0.114]))


def ciede2000(first: Array, second: Array) -> Array:
    """The difference between CIELAB colours, as given by Sharma, Wu and Dalal (2005)."""

    def vividness(chroma: Array) -> Array:
        return floats(np.sqrt(chroma**7 / (chroma**7 + 25.0**7)))

    def cosine(degrees: Array) -> Array:
        return floats(np.cos(np.radians(degrees)))

    lightness, a, b = np.moveaxis(np.stack([first, second]), -1, 0)
    a = a * (1.5 - vividness(np.hypot(a, b).mean(axis=0)) / 2)
    chroma, hue = np.hypot(a, b), np.degrees(np.arctan2(b, a))
    turn = (hue[1] - hue[0] + 180) % 360 - 180
    mean_hue, mean_chroma = (hue[0] + turn / 2) % 360, chroma.mean(axis=0)
    off_middle = (lightness.mean(axis=0) - 50) ** 2

    t = 1 - 0.17 * cosine(mean_hue - 30) + 0.24 * cosine(2 * mean_hue)
    t += 0.32 * cosine(3 * mean_hue + 6) - 0.20 * cosine(4 * mean_hue - 63)
    d_l = (lightness[1] - lightness[0]) / (1 + 0.015 * off_middle / np.sqrt(20 + off_middle))
    d_c = (chroma[1] - chroma[0]) / (1 + 0.045 * mean_chroma)
    d_h = 2 * np.sqrt(chroma[0] * chroma[1]) * np.sin(np.radians(turn / 2))
    d_h /= 1 + 0.015 * mean_chroma * t
    blue = np.sin(np.radians(60 * np.exp(-(((mean_hue - 275) / 25) ** 2))))
    rotation = -2 * vividness(mean_chroma) * blue
    return floats(np.sqrt(d_l**2 + d_c**2 + d_h**2 + rotation * d_c * d_h))
