"""The methods that are compared: bhl or another command, and two baselines."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from . import ScoreError
from .colour import Array, Picture, floats
from .pictures import quantised, read, run, write


class Result(NamedTuple):
    picture: Picture
    chosen: str | None = None  # only bhl reports these two
    confidence: float | None = None


Method = Callable[[Picture, Picture], Result]


def unchanged(source: Picture, _example: Picture) -> Result:
    return Result(source)


def square_root(matrix: Array) -> Array:
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray(vectors * np.sqrt(values.clip(0)) @ vectors.T)


def mkl(source: Picture, example: Picture) -> Result:
    """The linear Monge-Kantorovich map of Pitié and Kokaram (2007), on sRGB values.

    With covariances S and E, its matrix is S^-1/2 (S^1/2 E S^1/2)^1/2 S^-1/2."""
    ours, theirs = (picture.reshape(-1, 3).astype(float) for picture in (source, example))
    rounding = np.eye(3) / 255**2 / 12  # the variance of 8-bit steps keeps S invertible
    root = square_root(np.cov(ours.T) + rounding)
    inverse = np.linalg.inv(root)
    matrix = inverse @ square_root(root @ (np.cov(theirs.T) + rounding) @ root) @ inverse
    return Result(quantised(floats((source - ours.mean(axis=0)) @ matrix + theirs.mean(axis=0))))


def execute(words: Sequence[str], source: Picture, example: Picture) -> tuple[Picture, str]:
    """Runs a command on PNG files. Returns its result and what it printed."""
    with tempfile.TemporaryDirectory() as scratch:
        for name in "source", "example", "out":
            words = [word.replace(f"{{{name}}}", f"{scratch}/{name}.png") for word in words]
        write(source, Path(scratch, "source.png"))
        write(example, Path(scratch, "example.png"))
        printed = run(words)
        if not (out := Path(scratch, "out.png")).exists():
            raise ScoreError(f"{words[0]} did not write {{out}}")
        if (picture := read(out)).shape != source.shape:
            raise ScoreError(f"{words[0]} changed the size of the picture")
        return picture, printed


def command(words: Sequence[str]) -> Method:
    return lambda source, example: Result(execute(words, source, example)[0])


def bhl(options: Sequence[str]) -> Method:
    files = ["{source}", "{example}", "{out}[compression=0]"]
    words = ["vips", "bhl_transfer", *files, *options, "--chosen", "--confidence"]

    def transfer(source: Picture, example: Picture) -> Result:
        picture, printed = execute(words, source, example)
        chosen, confidence = printed.splitlines()[-2:]
        return Result(picture, chosen.strip('"'), float(confidence))

    return transfer
