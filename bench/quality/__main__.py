"""The command line."""

import argparse
import shlex
import sys
from pathlib import Path

from . import ScoreError, methods
from .compose import SAMPLES
from .inputs import (
    DEBIAN,
    PORTRAITS,
    Inputs,
    debian_photographs,
    listed_faces,
    listed_pairs,
)
from .pictures import Sheet, listed
from .suites import SUITES, Figures, bhl_options, cases
from .summary import markdown


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/quality/score",
        description="Scores colour transfer. docs/quality.md explains the measures and the inputs.",
        epilog="suites:\n" + "\n".join(f"  {name:7} {s.__doc__}" for name, s in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help="the suites to run (default: all)")
    add("--photos", type=Path, metavar="DIR", help="photographs (default: samples/ and Debian's)")
    add("--series", type=Path, metavar="DIR", help="a folder for each shoot (default: composed)")
    add("--films", type=Path, metavar="DIR", help="Hald images (default: random grades)")
    add("--faces", type=Path, metavar="FILE", help="a table of portraits and their boxes of skin")
    add("--seed", type=int, default=0, metavar="N", help="draws other cases (default: 0)")
    add("--cases", type=int, default=20, metavar="N", help="cases to draw (default: 20)")
    add("--size", type=int, default=512, metavar="N", help="pixels on the long side (default: 512)")
    add("--sheets", type=Path, metavar="DIR", help="draws each suite's contact sheet in here")
    add("--each", action="store_true", help="also prints the figures of each case")
    add("--alone", action="store_true", help="leaves out the baselines, unchanged and MKL")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--options", type=shlex.split, default=[], help="for bhl, as --options='--intent match'")
    add("--command", type=shlex.split, help="replaces bhl, as 'tool {source} {example} {out}'")
    arguments = parser.parse_intermixed_args()
    if unknown := [name for name in arguments.suites if name not in SUITES]:
        parser.error(f"there is no suite {unknown[0]}; choose from {', '.join(SUITES)}")
    for name, least in ("seed", 0), ("cases", 1), ("size", 64):
        if getattr(arguments, name) < least:
            parser.error(f"--{name} must be at least {least}")
    return arguments


def default_photographs() -> list[Path]:
    photos = listed(SAMPLES)
    found = {package: debian_photographs(package) for package in DEBIAN}
    found["python-matplotlib-data"] = [p for p in PORTRAITS if p not in photos and p.exists()]
    if missing := " ".join(package for package, paths in found.items() if not paths):
        # Going on without them would give other figures for the same command.
        raise ScoreError(f"install Debian's {missing}, or give --photos samples")
    return photos + [path for paths in found.values() for path in paths]


def gather(arguments: argparse.Namespace) -> Inputs:
    folder = arguments.photos
    photos = listed(folder.resolve()) if folder else default_photographs()
    if len(photos) < 2:
        raise ScoreError(f"{folder} needs at least two photographs")
    inputs = Inputs(photos, arguments.size, arguments.cases, series_folder=arguments.series)
    if folder and (folder / "pairs.tsv").exists():
        inputs.listed_pairs = listed_pairs(folder / "pairs.tsv")
    if arguments.faces:
        inputs.faces = listed_faces(arguments.faces)
    if arguments.films:
        inputs.halds = listed(arguments.films)
        if not inputs.halds:
            raise ScoreError(f"{arguments.films} holds no Hald images")
    return inputs


def score(suite: str, inputs: Inputs, arguments: argparse.Namespace) -> None:
    compared: dict[str, methods.Method] = {}
    if not arguments.alone and suite != "auto":
        compared = {"unchanged": methods.unchanged, "MKL": methods.mkl}
    if arguments.command:
        compared["command"] = methods.command(arguments.command)
    else:
        compared["bhl"] = methods.bhl(bhl_options(suite, arguments.options))

    figures: dict[str, list[Figures]] = {name: [] for name in compared}
    sheet = Sheet()
    for case in cases(suite, inputs, arguments.seed):
        shown = {f"source: {case.name}": case.source, "example": case.example}
        for name, method in compared.items():
            shown[name], measured = case.run(method)
            figures[name].append(measured)
        if arguments.each:
            print(case.name, *(f"{key}={value:.3f}" for key, value in measured.items()), sep="\t")
        if arguments.sheets:
            shown.pop("unchanged", None)
            sheet.add(shown if case.truth is None else {**shown, "truth": case.truth})
    print(markdown(suite, figures), flush=True)
    if arguments.sheets:
        arguments.sheets.mkdir(parents=True, exist_ok=True)
        sheet.save(arguments.sheets / f"{suite}.jpg")


def main() -> None:
    arguments = parse()
    # Only bhl says which intent it chose.
    suites = arguments.suites or [s for s in SUITES if s != "auto" or not arguments.command]
    try:
        if arguments.command and "auto" in suites:
            raise ScoreError("the auto suite judges only bhl, so it takes no --command")
        inputs = gather(arguments)
        for suite in suites:
            score(suite, inputs, arguments)
    except (ScoreError, OSError, UnicodeError) as fault:
        sys.exit(f"score: {fault}")


if __name__ == "__main__":
    main()
