#!/usr/bin/python3
"""Times every feature through every interface, by turns with `vips copy` and with any peers.

edm_stylize is included if BHL_EDM_MODEL has the model's absolute path.
"""

import argparse
import contextlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import BUILD, Command, alternate, run

BENCH = Path(__file__).resolve().parent
PROPHOTO = Path("/usr/share/color/icc/colord/ProPhotoRGB.icc")  # Debian's colord-data
JPEG = "out.jpg[Q=92]"
SIZES = {"1.5": (1500, 1000), "24": (6000, 4000)}
BHL = BUILD / "daemon/bhl"
CONVERT = ("icc_transform", "--input-profile=srgb")
# The files of a studio: the operation that makes each from a JPEG, and its last arguments.
MASTERS: dict[str, tuple[Command, Command]] = {
    "cmyk.tif": (CONVERT, ["cmyk"]),
    "p3-16.tif": ([*CONVERT, "--depth=16"], ["p3"]),
    "8.tif": (["copy"], []),
    "16.tif": ([*CONVERT, "--depth=16"], ["srgb"]),
    "float.tif": (["colourspace"], ["scrgb"]),
}
# Each is an example, which may be a look, and options as libvips names them.
FEATURES: dict[str, tuple[str, list[str]]] = {
    "intent light": ("same-set.jpg", ["intent=light"]),
    "intent match": ("same-set.jpg", ["intent=match"]),
    "intent mood": ("example.jpg", ["intent=mood"]),
    "match-to": ("example.jpg", ["match-to=same-set.jpg"]),
    "trims": ("example.jpg", ["exposure=0.3", "warmth=0.1", "tint=-0.05"]),
    "rectangles": ("example.jpg", ["source-rect=10%,10%,50%,50%", "rect=0,0,80%,100%"]),
    "an ICC look": ("look.icc", []),
}
SERIES = 8
SKIMAGE = """import sys
from skimage import exposure, io
source, example = map(io.imread, sys.argv[1:3])
io.imsave(sys.argv[3], exposure.match_histograms(source, example, channel_axis=2), quality=92)"""


def vips(*words: object) -> Command:
    return ["vips", *words]


def transfer(
    source: str, out: str, *options: str, example: str = "example.jpg"
) -> Command:
    return vips("bhl_transfer", source, example, out, *options)


def bhl(source: str, out: str, *options: str, example: str = "example.jpg") -> Command:
    quality = ["--quality=92"] if out.endswith(".jpg") else []
    return [BHL, "transfer", "-f", source, example, out, *quality, *options]


def report(
    title: str, floor: Command, rows: dict[str, Command], rounds: int = 5
) -> None:
    base, *costs = alternate([floor, *rows.values()], rounds)
    for name, cost in zip(["floor", *rows], [base, *costs]):
        print(
            f"| {title if name == 'floor' else ''} | {name} | {cost.wall * 1000:.0f} "
            f"| {cost.wall / base.wall:.2f} | {cost.cpu / base.cpu:.2f} | {cost.megabytes:.0f} |",
            flush=True,
        )


def prepare(source: Path, example: Path) -> None:
    """Makes the inputs that are not there yet."""

    def make(name: str, *words: object) -> None:
        if not Path(name).exists():
            run(*vips(*words))

    def resize(picture: object, name: str, size: tuple[int, int]) -> None:
        options = [f"--height={size[1]}", "--crop=centre", "--export-profile=srgb"]
        make(name, "thumbnail", picture, name + "[Q=92,strip]", size[0], *options)

    for name, size in SIZES.items():
        resize(source, f"{name}.jpg", size)
        for frame in range(SERIES):
            copy = Path(f"series-{name}/{frame}.jpg")
            copy.parent.mkdir(exist_ok=True)
            shutil.copy(f"{name}.jpg", copy)
    resize(example, "example.jpg", SIZES["1.5"])
    resize(example, "large-example.jpg", SIZES["24"])
    resize(example, "45-example.jpg", (8256, 5504))
    make("part.v", "crop", "24.jpg", "part.v", 1000, 600, 4800, 3200)
    make("cast.v", "linear", "part.v", "cast.v", "1.06 1 0.88", "0 0 0", "--uchar")
    resize("cast.v", "same-set.jpg", SIZES["1.5"])
    make("mask.png", "colourspace", "1.5.jpg", "mask.png", "b-w")
    for look in ("look.cube", "look.icc", "hald.png"):
        make(look, "bhl_fit", "1.5.jpg", "example.jpg", look)
    make("result.jpg", "bhl_apply", "24.jpg", "look.cube", "result.jpg[Q=92]")
    for name, (operation, arguments) in MASTERS.items():
        make(name, *operation, "24.jpg", name, *arguments)


def studio() -> None:
    """Masters, print files and renditions."""
    for title, source in (
        ("CMYK", "cmyk.tif"),
        ("8-bit", "8.tif"),
        ("16-bit", "16.tif"),
        ("float", "float.tif"),
    ):
        rows = {
            "`bhl transfer`": bhl(source, "out.tif"),
            "`bhl_transfer`": transfer(source, "out.tif"),
        }
        report(f"24 MP {title} TIFF", vips("copy", source, "out.tif"), rows)
    rows = {
        "`bhl transfer --profile srgb`": bhl("p3-16.tif", "out.jpg", "--profile=srgb")
    }
    report("24 MP 16-bit P3 TIFF to JPEG", vips("copy", "p3-16.tif", JPEG), rows)
    rows = {"`bhl transfer --size 2048`": bhl("24.jpg", "out.jpg", "--size=2048")}
    report(
        "24 MP JPEG, beside `vips thumbnail`",
        vips("thumbnail", "24.jpg", JPEG, 2048),
        rows,
    )
    for size, rounds in (("1.5", 21), ("24", 7)):
        source = f"{size}.jpg"
        rows = {
            "`bhl_transfer`": transfer(source, JPEG),
            "`bhl transfer`": bhl(source, "out.jpg"),
        }
        if size == "24":
            rows["`bhl_transfer`, 45 MP example"] = transfer(
                source, JPEG, example="45-example.jpg"
            )
            rows["`bhl_compare`"] = vips(
                "bhl_compare", source, "example.jpg", "result.jpg"
            )
        report(f"{size} MP JPEG", vips("copy", source, JPEG), rows, rounds)
    hot_folder("large", "large-shoot", "master-and-web")


def features() -> None:
    """Through `vips`, `bhl` and the C API."""
    for size, rounds in (("1.5", 9), ("24", 3)):
        source, rows = f"{size}.jpg", {}
        for name, (example, options) in FEATURES.items():
            words = [f"--{option}" for option in options]
            rows[f"`bhl_transfer`, {name}"] = transfer(
                source, JPEG, *words, example=example
            )
            words = [word.replace("rect=", "mask=") for word in words]
            rows[f"`bhl transfer`, {name}"] = bhl(
                source, "out.jpg", *words, example=example
            )
        report(f"{size} MP JPEG", vips("copy", source, JPEG), rows, rounds)

        frames = [f"series-{size}/{frame}.jpg" for frame in range(SERIES)]
        further = f"sources={' '.join(frames[1:])}"
        cores = len(os.sched_getaffinity(0))
        copies = f"ls series-{size} | xargs -P{cores} -I@ vips copy series-{size}/@ 'out-@[Q=92]'"
        rows = {
            "`bhl transfer`": [BHL, "transfer", "-f", "--quality=92", *frames]
            + ["example.jpg", "out/"],
            "`bhl_fit`": vips(
                "bhl_fit", frames[0], "example.jpg", "out.cube", f"--{further}"
            ),
        }
        report(f"A series of {SERIES} at {size} MP", ["sh", "-c", copies], rows, 3)

        calls = [
            [name, "bhl_transfer", JPEG, "\n".join([f"example={example}", *options])]
            for name, (example, options) in FEATURES.items()
        ] + [
            [
                f"a series of {SERIES}",
                "bhl_fit",
                "out.cube",
                f"example=example.jpg\n{further}",
            ]
        ]
        words = [word for call in calls for word in call]
        call_api(f"{size} MP JPEG, in a program", rounds, source, *words)


def call_api(title: str, rounds: int, source: str, *calls: str) -> None:
    subprocess.run(
        [BUILD / "bench/api_calls", title, str(rounds), source, *calls], check=True
    )


def interfaces() -> None:
    for size in SIZES:
        source = f"{size}.jpg"
        rows = {
            "`bhl_transfer`, unrelated example": transfer(source, JPEG),
            "`bhl_transfer`, example of the same set": transfer(
                source, JPEG, example="same-set.jpg"
            ),
            "`bhl_transfer`, 24 MP example": transfer(
                source, JPEG, example="large-example.jpg"
            ),
            "`bhl_fit`": vips("bhl_fit", source, "example.jpg", "out.cube"),
            "`bhl_apply`": vips("bhl_apply", source, "look.cube", JPEG),
            "`bhl_apply --stream`": vips(
                "bhl_apply", source, "look.cube", JPEG, "--stream"
            ),
            "`bhl transfer`": bhl(source, "out.jpg"),
        }
        report(
            f"{size} MP JPEG",
            vips("copy", source, JPEG),
            rows,
            21 if size == "1.5" else 9,
        )


def options() -> None:
    rows = {
        f"`{option}`": transfer("24.jpg", JPEG, option)
        for option in [
            *(f"--intent={name}" for name in ("look", "match", "holistic", "paper")),
            *(f"--keep-{name}=1" for name in ("lightness", "skin", "white", "grain")),
            *(f"--{name}=mask.png" for name in ("mask", "source-mask")),
            "--strength=0.5",
            "--example2=same-set.jpg",
        ]
    }
    report("24 MP JPEG", vips("copy", "24.jpg", JPEG), rows)


def formats() -> None:
    wide = PROPHOTO if PROPHOTO.exists() else Path("p3")
    kinds: dict[str, tuple[str, list[object], list[object]]] = {
        "PNG": (".png[compression=1]", ["copy"], []),
        "8-bit TIFF": (".tif", ["copy"], []),
        "tiled JPEG TIFF": (".tif[tile,compression=jpeg,Q=92]", ["copy"], []),
        "TIFF with alpha": (".tif", ["bandjoin_const"], [200]),
        f"16-bit {wide.stem} TIFF": (".tif", [*CONVERT, "--depth=16"], [wide]),
        "Display P3 JPEG": (".jpg[Q=92]", [*CONVERT], ["p3"]),
        "float TIFF": (".tif", ["colourspace"], ["scrgb"]),
        "CMYK JPEG": (".jpg[Q=92]", [*CONVERT], ["cmyk"]),
    }
    for title, (suffix, operation, arguments) in kinds.items():
        source, out = "in" + suffix.split("[")[0], "out" + suffix
        run(*vips(*operation, "24.jpg", "in" + suffix, *arguments))
        rows = {
            "`bhl_transfer`": transfer(source, out),
            "`bhl_apply --stream`": vips(
                "bhl_apply", source, "look.cube", out, "--stream"
            ),
        }
        report(f"24 MP {title}", vips("copy", source, out), rows, 9)


def edm() -> None:
    for name, picture in (("small.png", "1.5.jpg"), ("style.png", "example.jpg")):
        run(*vips("thumbnail", picture, name, 512, "--crop=centre"))
    for title, source, example, out in (
        ("24 MP JPEG", "24.jpg", "example.jpg", JPEG),
        ("512 x 512 PNG", "small.png", "style.png", "out.png"),
    ):
        rows = {"`edm_transfer`": vips("edm_transfer", source, example, out)}
        if model := os.environ.get("BHL_EDM_MODEL"):
            rows["`edm_stylize`"] = vips(
                "edm_stylize", source, example, out, "--model", model
            )
        report(title, vips("copy", source, out), rows)


def large() -> None:
    for title, across, down in (("216 MP", 3, 3), ("1008 MP", 7, 6)):
        run(*vips("replicate", "24.jpg", "in.jpg[Q=92]", across, down))
        rows = {
            "`bhl_transfer`": transfer("in.jpg", JPEG),
            "as the example of 1.5 MP": transfer("1.5.jpg", JPEG, example="in.jpg"),
        }
        report(f"{title} JPEG", vips("copy", "in.jpg", JPEG), rows, 3)


def peers() -> None:
    pair = ["24.jpg", "example.jpg"]
    rows: dict[str, Command] = {
        "`bhl_transfer`": transfer("24.jpg", JPEG),
        "G'MIC `transfer_histogram`": [
            "gmic",
            *pair,
            "transfer_histogram[0]",
            "[1]",
            "keep[0]",
        ]
        + ["output", "out.jpg,92"],
        "ffmpeg `lut3d` (applies only)": [
            "ffmpeg",
            "-y",
            "-i",
            "24.jpg",
            "-vf",
            "lut3d=look.cube",
        ]
        + ["-q:v", "2", "out.jpg"],
        "ImageMagick `-hald-clut` (applies only)": [
            "convert",
            "24.jpg",
            "hald.png",
            "-hald-clut",
        ]
        + ["-quality", "92", "out.jpg"],
    }
    if importlib.util.find_spec("skimage"):
        rows["scikit-image `match_histograms`"] = [
            sys.executable,
            "-c",
            SKIMAGE,
            *pair,
            "out.jpg",
        ]
    installed = {
        name: words for name, words in rows.items() if shutil.which(str(words[0]))
    }
    report("24 MP JPEG", vips("copy", "24.jpg", JPEG), installed, 3)


def bystander() -> None:
    without_ours = shutil.ignore_patterns("vips-bhl.so")
    shutil.rmtree("bare", ignore_errors=True)
    shutil.copytree(BUILD / "vips-home", "bare", symlinks=True, ignore=without_ours)
    black = ["vips", "black", "out.v", 1, 1]
    rows: dict[str, Command] = {"with the module": ["env", *black]}
    report(
        "`vips black`, 1 x 1",
        ["env", f"VIPSHOME={Path('bare').resolve()}", *black],
        rows,
        101,
    )


def in_process() -> None:
    call = ["defaults", "bhl_transfer", JPEG, "example=example.jpg"]
    call_api("1.5 MP JPEG, in a program", 21, "1.5.jpg", *call)
    print(flush=True)
    program = BUILD / "bench/in_process"
    subprocess.run([program, "1.5.jpg", "example.jpg", "same-set.jpg"], check=True)


def hot_folder(*measures: str) -> None:
    print(flush=True)
    photos = ["--photos", "24.jpg", "same-set.jpg", "large-example.jpg"]
    subprocess.run([BENCH / "hot_folder.py", *measures, *photos], check=True)


PARTS: tuple[Callable[[], None], ...] = (
    *(interfaces, studio, features, options, formats, edm),
    *(large, peers, bystander, in_process, hot_folder),
)


def main() -> None:
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("source", "example"):
        parser.add_argument(
            name, type=lambda text: Path(text).resolve(), help="a large photograph"
        )
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--keep", type=Path, help="a folder in which inputs stay for the next run"
    )
    given = parser.parse_args()
    print("| Input | Command | ms | Wall | CPU | MB |\n|---|---|--:|--:|--:|--:|")
    with contextlib.ExitStack() as stack:
        folder = given.keep or stack.enter_context(tempfile.TemporaryDirectory())
        os.makedirs(folder, exist_ok=True)
        os.chdir(folder)
        prepare(given.source, given.example)
        for name in given.only:
            parts[name]()


if __name__ == "__main__":
    main()
