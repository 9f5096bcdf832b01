"""Finds the photographs, series, faces and films that cases are made of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from numpy.random import Generator

from . import ScoreError, compose
from .colour import Array, Picture, to_lab
from .compose import SAMPLES, Frame
from .grades import Grade, hald_film, random_film
from .pictures import listed, photograph

Box = tuple[float, ...]  # left, top, right and bottom, as fractions of the picture

# The wallpapers that are photographs, by package. The one that samples/ holds is left out.
WALLPAPERS = Path("/usr/share/backgrounds")
DEBIAN = {
    "lomiri-wallpapers-16.04": ["*_by_Aitzol_*.jpg", "*_by_freespace.jpg", "Bridge_by_*.jpg",
                                "Dragonfly_by_*.jpg", "Wine_by_*.jpg", "free_by_*.jpg"],
    "mate-backgrounds": ["mate/nature/*.jpg"],
}  # fmt: skip
# Model-labelled boxes of skin. The second picture is in python-matplotlib-data.
PORTRAITS: dict[Path, Box] = {
    SAMPLES / "astronaut.jpg": (0.375, 0.22, 0.5, 0.265),
    Path("/usr/share/matplotlib/mpl-data/sample_data/grace_hopper.jpg"): (0.39, 0.36, 0.63, 0.43),
}


def debian_photographs(package: str) -> list[Path]:
    return sorted(path for pattern in DEBIAN[package] for path in WALLPAPERS.glob(pattern))


def table(path: Path, columns: int) -> list[list[str]]:
    """The rows of a tab-separated file, each with at least that many columns."""
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    rows = [[cell.strip() for cell in line.split("\t")] for line in lines if line.strip()]
    if not rows or min(map(len, rows)) < columns:
        raise ScoreError(f"{path} must have lines of {columns} columns, separated by tabs")
    return rows


def listed_pairs(path: Path) -> list[tuple[Path, Path]]:
    return [(path.parent / row[0], path.parent / row[1]) for row in table(path, 2)]


@dataclass
class Face:
    path: Path
    box: Box
    examples: list[Path] = field(default_factory=list)

    def mask(self, picture: Picture) -> Array:
        height, width = picture.shape[:2]
        left, top, right, bottom = np.multiply(self.box, (width, height, width, height)).astype(int)
        inside = np.zeros((height, width), bool)
        inside[top : bottom + 1, left : right + 1] = True
        return inside


def listed_faces(path: Path) -> list[Face]:
    faces = []
    for name, *cells in table(path, 5):
        try:
            left, top, right, bottom = box = tuple(map(float, cells[:4]))
        except ValueError as fault:
            raise ScoreError(f"{path}: {name}: {fault}") from fault
        if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
            raise ScoreError(f"{path}: {name}: give left, top, right and bottom from 0 to 1")
        examples = [path.parent / cell for cell in cells[4:] if cell]
        faces.append(Face((path.parent / name).resolve(), box, examples))
    return faces


def find_subject(picture: Picture) -> Array:
    """Takes the ends of the top edge for backdrop, and all that is unlike them for the subject."""
    unlike = 18  # CIELAB units, more than a backdrop's shading
    lab, side = to_lab(picture), max(len(picture) // 10, 1)
    corners = lab[:side, np.r_[:side, -side:0]].reshape(-1, 3)
    return np.asarray(np.square(lab - np.median(corners, axis=0)).sum(axis=2) > unlike**2)


@dataclass
class Inputs:
    """Lists that the user gave are used whole. Otherwise `count` cases are drawn."""

    photos: list[Path]
    size: int
    count: int
    listed_pairs: list[tuple[Path, Path]] = field(default_factory=list)
    faces: list[Face] = field(default_factory=list)
    series_folder: Path | None = None
    halds: list[Path] = field(default_factory=list)

    def load(self, path: Path) -> Picture:
        return photograph(path, self.size)

    def other_than(self, path: Path, rng: Generator) -> Path:
        others = [photo for photo in self.photos if not photo.samefile(path)]
        return others[rng.integers(len(others))]

    def drawn_pairs(self, rng: Generator) -> list[tuple[Path, Path]]:
        """Each photograph is a source in turn, and no pair recurs until all have been used."""
        photos, n = [self.photos[i] for i in rng.permutation(len(self.photos))], len(self.photos)
        return [(photos[i % n], photos[(i + 1 + i // n % (n - 1)) % n]) for i in range(self.count)]

    def pairs(self, rng: Generator) -> Iterator[tuple[str, Picture, Picture]]:
        for source, example in self.listed_pairs or self.drawn_pairs(rng):
            yield source.stem, self.load(source), self.load(example)

    def films(self, rng: Generator) -> Iterator[tuple[str, Grade]]:
        """An endless supply."""
        for index in cycle(rng.permutation(len(self.halds))):
            yield self.halds[index].stem, hald_film(self.halds[index])
        while True:
            yield "random film", random_film(rng)

    def portraits(self, rng: Generator) -> Iterator[tuple[str, Picture, Array, Picture]]:
        """A name, the portrait, its skin, and an unrelated example."""
        faces = self.faces or [Face(*item) for item in PORTRAITS.items() if item[0] in self.photos]
        for face in faces:
            picture = self.load(face.path)
            for example in face.examples or [self.other_than(face.path, rng) for _ in range(2)]:
                yield face.path.stem, picture, face.mask(picture), self.load(example)
        for index in range(0 if self.faces else self.count - 2 * len(faces)):
            made = compose.portrait(index % len(compose.SKINS), self.size, rng)
            assert made.skin is not None
            example = self.other_than(SAMPLES / "astronaut.jpg", rng)
            yield made.name, made.picture, made.skin, self.load(example)

    def frame(self, path: Path) -> Frame:
        picture = self.load(path)
        skin = next((face.mask(picture) for face in self.faces if face.path.samefile(path)), None)
        return Frame(f"{path.parent.name}/{path.stem}", picture, find_subject(picture), skin)

    def series(self, rng: Generator, kinds: Iterable[str]) -> Iterator[tuple[str, list[Frame]]]:
        """The kind of each series, which may be empty, and its frames. `kinds` are those to
        compose if the user gave no series."""
        if not self.series_folder:
            for kind in islice(cycle(kinds), (self.count + 1) // 2):
                yield kind, compose.series(kind, self.size, rng)
            return
        labels = self.series_folder / "kinds.tsv"
        named = {row[0]: row[1] for row in table(labels, 2)} if labels.exists() else {}
        folders = sorted(p for p in self.series_folder.iterdir() if p.is_dir() and p.name[0] != ".")
        for folder in folders or [self.series_folder]:
            if len(paths := listed(folder)) < 2:
                raise ScoreError(f"{folder} needs at least two frames to be a series")
            yield named.get(folder.name, ""), [self.frame(path) for path in paths]
