#!/usr/bin/python3
"""The paper's comparison: each stage alone, both, and bhl's look, ranked by TOPSIS."""

import argparse
import math
import statistics
import subprocess
import tempfile
from pathlib import Path

from timing import BUILD, run

METHODS: dict[str, list[object]] = {
    "holistic only": ["vips", "bhl_transfer", "--intent=holistic"],
    "mixture only": [BUILD / "bench/mixture_only"],
    "the paper's BHL": ["vips", "bhl_transfer", "--intent=paper"],
    "look": ["vips", "bhl_transfer", "--intent=look"],
}
HIGHER_IS_BETTER = {"ssim": True, "psnr": True, "wasserstein": False, "frechet": False}


def topsis(rows: list[list[float]]) -> list[float]:
    """Each row's nearness to the best of every column, from 0 to 1; columns weigh the same."""
    columns = [
        [(value if higher else -value) / (math.hypot(*column) or 1) for value in column]
        for column, higher in zip(zip(*rows), HIGHER_IS_BETTER.values())
    ]
    best, worst = [max(c) for c in columns], [min(c) for c in columns]
    return [
        math.dist(row, worst) / ((math.dist(row, worst) + math.dist(row, best)) or 1)
        for row in zip(*columns)
    ]


def judge(pair: list[Path], scratch: Path) -> list[list[float]]:
    """A row for each method: its measures, then its TOPSIS score."""
    files = [scratch / name for name in ("source.v", "example.v", "out.v")]
    for given, plain in zip(pair, files):
        run("vips", "thumbnail", given, plain, 1500, "--size=down", "--export-profile=srgb")
    rows = []
    for command in METHODS.values():
        run(*command, *files)
        said = subprocess.check_output(["vips", "bhl_compare", *files], text=True)
        figures = dict(word.split("=") for word in said.split())
        rows.append([min(float(figures[name]), 1e3) for name in HIGHER_IS_BETTER])
    return [[*row, score] for row, score in zip(rows, topsis(rows))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="has pairs.tsv: a source and an example a line")
    folder = parser.parse_args().folder
    lines = (folder / "pairs.tsv").read_text(encoding="utf-8-sig").strip().splitlines()
    with tempfile.TemporaryDirectory() as scratch:
        pairs = [judge([folder / n for n in line.split("\t")], Path(scratch)) for line in lines]
    means = [[statistics.fmean(column) for column in zip(*rows)] for rows in zip(*pairs)]
    print("| Method | SSIM | PSNR | Wasserstein | Fréchet | TOPSIS |\n|---|--:|--:|--:|--:|--:|")
    for name, row in sorted(zip(METHODS, means), key=lambda entry: -entry[1][-1]):
        print(f"| {name} | {row[0]:.3f} |", *(f"{value:.2f} |" for value in row[1:]))


if __name__ == "__main__":
    main()
