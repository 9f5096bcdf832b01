"""Holds bhl's colour on samples/ to the limits in limits.txt."""

import operator
import sys
from functools import cache
from pathlib import Path

from quality import methods, suites
from quality.compose import SAMPLES
from quality.inputs import Inputs
from quality.pictures import listed
from quality.summary import summarise

INPUTS = Inputs(listed(SAMPLES), size=320, count=12)
COMPARISONS = {"<=": operator.le, ">=": operator.ge}


@cache
def measured(suite, *options):
    bhl = methods.bhl(suites.bhl_options(suite, list(options)))
    return summarise([case.run(bhl)[1] for case in suites.cases(suite, INPUTS, seed=0)])


def holds(row):
    suite, statistic, measure, comparison, limit, *options = row.split()
    value = getattr(measured(suite, *options)[measure], statistic)
    passed = COMPARISONS[comparison](value, float(limit))
    print("ok  " if passed else "FAIL", f"{value:8.3f} ", row)
    return passed


if __name__ == "__main__":
    lines = Path(__file__).with_name("limits.txt").read_text(encoding="utf-8").splitlines()
    verdicts = [holds(line) for line in lines if line.strip() and not line.startswith("#")]
    sys.exit(0 if verdicts and all(verdicts) else 1)
