"""Sums up the figures of a suite's cases."""

from statistics import fmean, geometric_mean
from typing import NamedTuple

from .suites import Figures

HIGHER_IS_BETTER = {"confidence", "palette", "ssim"}
# These vary by factors from case to case, so that a plain mean would follow the largest.
GEOMETRIC = {"distance", "grain"}
NEARLY_ZERO = 0.01


class Summary(NamedTuple):
    mean: float
    worst: float
    cases: int


def summarise(cases: list[Figures]) -> dict[str, Summary]:
    summaries = {}
    for measure in sorted({measure for figures in cases for measure in figures}):
        values = [figures[measure] for figures in cases if measure in figures]
        mean = fmean(values)
        if measure in GEOMETRIC:
            mean = geometric_mean(max(value, NEARLY_ZERO) for value in values)
        worst = min(values) if measure in HIGHER_IS_BETTER else max(values)
        summaries[measure] = Summary(mean, worst, len(values))
    return summaries


def markdown(suite: str, figures: dict[str, list[Figures]]) -> str:
    """A table with a row for each measure, and each method's mean and (worst case)."""
    columns = [summarise(cases) for cases in figures.values()]
    rows = [[suite, "cases", *figures]]
    for measure, summary in columns[-1].items():
        found = (column.get(measure) for column in columns)
        cells = [f"{s.mean:.3f} ({s.worst:.2f})" if s else "" for s in found]
        rows.append([measure, str(summary.cases), *cells])
    widths = [max(3, *map(len, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    lines = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows)
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
