"""The measures, each of which docs/quality.md describes."""

import numpy as np

from .colour import Array, Picture, ciede2000, floats, luma, to_lab
from .pictures import blurred

SAMPLE = 8192  # pixels that stand for a picture


def sample(pixels: Array, count: int = SAMPLE) -> Array:
    """CIELAB of scattered pixels, at the same places in all pictures of one size."""
    flat = pixels.reshape(-1, 3)
    # One pixel from each of `count` equal runs covers the picture more evenly than free draws.
    places = (np.arange(count) + np.random.default_rng(0).random(count)) * len(flat) / count
    return to_lab(flat[places.astype(int)])


def error(result: Array, truth: Array) -> float:
    """The mean CIEDE2000."""
    return float(ciede2000(sample(result), sample(truth)).mean())


def sliced_wasserstein(first: Picture, second: Picture, directions: Array) -> float:
    """On a line, the Wasserstein-1 distance is the mean gap between the sorted values."""
    ranked = [np.sort(floats(directions) @ sample(picture).T) for picture in (first, second)]
    return float(np.abs(ranked[0] - ranked[1]).mean())


def distance(first: Picture, second: Picture) -> float:
    """Between the distributions of colour, along 48 directions that cover a hemisphere."""
    # Bands of equal height on a sphere have equal areas.
    height, around = np.meshgrid((np.arange(6) + 0.5) / 6, np.arange(8) * np.pi / 4)
    around, radius = around + height * np.pi * 0.75, np.sqrt(1 - height**2)
    directions = np.dstack([height, radius * np.cos(around), radius * np.sin(around)])
    return sliced_wasserstein(first, second, directions.reshape(-1, 3))


def palette_reached(source: Picture, example: Picture, result: Picture) -> float:
    """How much of the way to the example's distribution of a* and b* was gone, in percent."""
    around = np.linspace(0, np.pi, 12, endpoint=False)
    directions = np.column_stack([0 * around, np.cos(around), np.sin(around)])
    before, after = (sliced_wasserstein(p, example, directions) for p in (source, result))
    least = 0.5  # CIELAB units; between two grey pictures there is no way to go
    return 100 * (before - after) / max(before, least)


def foreign(result: Picture, example: Picture) -> float:
    """The percentage of pixels whose colour the example does not have."""
    reach = 8  # CIELAB units: plainly another colour
    ours, theirs = sample(result, 1024), np.unique(np.rint(sample(example, 2 * SAMPLE)), axis=0)
    nearest = ((theirs**2).sum(axis=1) - 2 * ours @ theirs.T).min(axis=1) + (ours**2).sum(axis=1)
    return 100 * float(np.mean(nearest > reach**2))


def ssim(source: Picture, result: Picture) -> float:
    """Structural similarity of luma, with the window and constants of Wang et al. (2004)."""
    sigma, c1, c2 = 1.5, 0.01**2, 0.03**2
    one, other = luma(source), luma(result)
    mean_one, mean_other = blurred(one, sigma), blurred(other, sigma)
    product, squares = mean_one * mean_other, mean_one**2 + mean_other**2
    covariance: Array = blurred(one * other, sigma) - product
    variances = blurred(one**2 + other**2, sigma) - squares
    brightness = (2 * product + c1) / (squares + c1)
    return float(np.mean(brightness * (2 * covariance + c2) / (variances + c2)))


def fine_detail(picture: Picture) -> Array:
    """For each tile, the root mean square of what a blur removes, in CIELAB units."""
    tile, sigma = 16, 2  # pixels
    lab = to_lab(picture)
    power = np.square(lab - blurred(lab, sigma)).sum(axis=2)
    for axis in 0, 1:
        power = np.add.reduceat(power, np.arange(0, power.shape[axis], tile), axis=axis)
    return floats(np.sqrt(power / tile**2))


def grain(source: Picture, result: Picture) -> float:
    """The gain of fine detail that one tile in twenty exceeds."""
    invisible = 0.5  # CIELAB units, so that a flat tile does not give a huge ratio
    gains = (fine_detail(result) + invisible) / (fine_detail(source) + invisible)
    return float(np.quantile(gains, 0.95))


def reversed_edges(source: Picture, result: Picture) -> float:
    """The percentage of the source's edges whose lighter side has become the darker."""
    span, visible, rounding = 3, 5 / 255, 1 / 255  # pixels; luma; luma

    def steps(picture: Picture) -> Array:
        y = luma(picture)
        return np.append(y[span:] - y[:-span], y[:, span:] - y[:, :-span])

    before, after = steps(source), steps(result)
    edges = np.abs(before) > visible
    turned = edges & (before * after < 0) & (np.abs(after) > rounding)
    return 100 * np.count_nonzero(turned) / max(np.count_nonzero(edges), 1)


def skin_tone(skin: Array) -> str:
    """Skin is called dark where it appears darker than middle grey."""
    return "dark" if sample(skin)[:, 0].mean() < 50 else "light"


def skin_shift(before: Array, after: Array) -> tuple[float, float]:
    """How far the mean colour moves: in L*, and in degrees of hue."""
    lightness, a, b = np.transpose([sample(skin).mean(axis=0) for skin in (before, after)])
    turn = np.ptp(np.degrees(np.arctan2(b, a)))
    return float(np.ptp(lightness)), float(min(turn, 360 - turn))
