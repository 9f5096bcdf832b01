#!/usr/bin/env python3
"""Measures the hot folder: throughput beside vips copy, delay, idle cost and memory.

Run it on a quiet machine. It works in TMPDIR, which should be a disk, since syncs count.
"""

import argparse
import contextlib
import json
import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SETTLE = 2.0
SAVE = "[Q=95,subsample-mode=off]"
MASTER_AND_WEB = """strength = 0.8
keep-skin = 0.5
[output master]
format = tiff
depth = 16
[output web]
format = jpeg
size = 2048
quality = 85
profile = srgb
metadata = no-location"""


class Studio:
    def __init__(self, folder: Path, bhl: str, photos: list[Path]) -> None:
        self.root, self.bhl, self.photos = folder, bhl, photos
        subprocess.run([bhl, "init", folder], check=True, capture_output=True)
        self.scale(photos[-1], folder / "looks/hero.jpg", 1500)

    @staticmethod
    def scale(photo: Path, path: Path, width: int) -> None:
        size = [str(width), f"--height={width * 2 // 3}", "--crop=centre"]
        subprocess.run(["vips", "thumbnail", photo, f"{path}[Q=92]", *size], check=True)

    def originals(self, width: int) -> list[bytes]:
        found = []
        for photo in self.photos[:-1]:
            self.scale(photo, self.root / "frame.jpg", width)
            found.append((self.root / "frame.jpg").read_bytes())
        return found

    def add_shoot(
        self, name: str, frames: list[bytes], count: int, keys: str = ""
    ) -> list[Path]:
        folder = self.root / "in" / name
        folder.mkdir()
        (folder / "folder.bhl").write_text(f"example = ../../looks/hero.jpg\n{keys}\n")
        paths = [folder / f"{i}.jpg" for i in range(count)]
        for i, path in enumerate(paths):
            path.write_bytes(frames[i % len(frames)])
        return paths

    def run(self) -> None:
        subprocess.run(
            [self.bhl, "run", "--settle=0", self.root], check=True, capture_output=True
        )

    def forget(self) -> None:
        for name in ("out", ".bhl"):
            shutil.rmtree(self.root / name)
            (self.root / name).mkdir()

    @contextlib.contextmanager
    def watch(self) -> Iterator[int]:
        (self.root / "out/status.txt").unlink(missing_ok=True)
        with subprocess.Popen(
            [self.bhl, "watch", self.root], stderr=subprocess.DEVNULL
        ) as process:
            try:
                wait_for(self.root / "out/status.txt")
                yield process.pid
            finally:
                process.terminate()


def wait_for(path: Path) -> None:
    deadline = time.monotonic() + 600
    while not path.exists():
        if time.monotonic() > deadline:
            raise SystemExit(f"{path} never came")
        time.sleep(0.05)


def timed(action: Callable[[], object]) -> tuple[float, float]:
    """Wall and CPU seconds, with nothing left over for the disk to do at the start."""
    os.sync()
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    action()
    wall, after = time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def beside_copy(studio: Studio, rounds: int, width: int, count: int, keys: str) -> None:
    paths = studio.add_shoot("a", studio.originals(width), count, keys)
    names = "\n".join(path.name for path in paths)
    cores = len(os.sched_getaffinity(0))
    copy = ["xargs", f"-P{cores}", "-I{}", "vips", "copy", "in/a/{}", "out/{}" + SAVE]
    ratios = []
    for _ in range(rounds):
        studio.forget()
        floor = timed(
            lambda: subprocess.run(
                copy, input=names, text=True, cwd=studio.root, check=True
            )
        )
        studio.forget()
        ours = timed(studio.run)
        ratios.append((ours[0] / floor[0], ours[1] / floor[1], count / ours[0]))
    wall, cpu, rate = map(statistics.median, zip(*ratios))
    print(
        f"bhl run, {count} frames of {width * width / 1.5e6:g} MP, {keys or 'one look'}: "
        f"wall {wall:.2f}x, CPU {cpu:.2f}x of xargs -P{cores} vips copy; {rate:.1f} frames/s"
    )


def master_and_web(studio: Studio, rounds: int) -> None:
    count, costs = 8, []
    studio.add_shoot("a", studio.originals(6000), count, MASTER_AND_WEB)
    for _ in range(rounds):
        studio.forget()
        costs.append(timed(studio.run))
    wall, cpu = (statistics.median(each) / count for each in zip(*costs))
    print(
        f"bhl run, 24 MP to a 16-bit master and web: {wall:.2f} s a frame, {cpu:.2f} s of CPU"
    )


def delay(studio: Studio, rounds: int) -> None:
    """By the job's own log, from the file's last change to the start of its job."""
    frame = studio.originals(1500)[0]
    studio.add_shoot("a", [], 0)
    with studio.watch():
        for i in range(4 * rounds):
            (studio.root / f"in/a/{i}.jpg").write_bytes(frame)
            wait_for(studio.root / f"out/a/{i}.jpg")
    lines = (studio.root / "out/timings.jsonl").read_text().splitlines()
    late = [json.loads(line)["ms"]["wait"] - 1000 * SETTLE for line in lines]
    print(
        f"start after the settle time: median {statistics.median(late):.0f}, worst {max(late):.0f} ms"
    )


def cpu_seconds(pid: int) -> float:
    tasks = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


def megabytes(pid: int) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return (
        next(int(line.split()[1]) for line in lines if line.startswith("RssAnon"))
        / 1000
    )


def idle(studio: Studio, _rounds: int) -> None:
    frames, seconds = studio.originals(24), 180
    for shoot in range(100):
        studio.add_shoot(str(shoot), frames, 500, "strength = 0\nfit = each")
    studio.run()
    with studio.watch() as pid:
        before = cpu_seconds(pid)
        time.sleep(seconds)
        share = (cpu_seconds(pid) - before) / seconds
        print(
            f"idle beside 50,000 finished frames: {share:.2%} of a core, {megabytes(pid):.0f} MB"
        )


def memory(studio: Studio, _rounds: int) -> None:
    """Shoots of 500 frames come, are done and are cleared away, under one watch."""
    frames, readings = studio.originals(300), []
    with studio.watch() as pid:
        for shoot in range(20):
            keys = "fit = each" if shoot % 4 == 0 else ""
            for path in studio.add_shoot(str(shoot), frames, 500, keys):
                wait_for(studio.root / f"out/{shoot}" / path.name)
            workers = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            readings.append((megabytes(pid), max(megabytes(int(x)) for x in workers)))
            shutil.rmtree(studio.root / f"in/{shoot}")
    for shoot in (3, 7, 11, 15, 19):
        watch, worker = readings[shoot]
        print(
            f"after {500 * (shoot + 1)} jobs: watch {watch:.1f} MB, largest worker {worker:.1f} MB"
        )


MEASURES: dict[str, Callable[[Studio, int], None]] = {
    "small": lambda studio, rounds: beside_copy(
        studio, rounds, 1500, 200, "fit = each"
    ),
    "small-shoot": lambda studio, rounds: beside_copy(studio, rounds, 1500, 200, ""),
    "large": lambda studio, rounds: beside_copy(studio, rounds, 6000, 24, "fit = each"),
    "large-shoot": lambda studio, rounds: beside_copy(studio, rounds, 6000, 24, ""),
    "master-and-web": master_and_web,
    "delay": delay,
    "idle": idle,
    "memory": memory,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument(
        "measures", nargs="*", help=f"any of {', '.join(MEASURES)}; by default all"
    )
    parser.add_argument("--bhl", default=str(ROOT / "build/daemon/bhl"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--photos",
        nargs="+",
        type=Path,
        default=sorted(ROOT.glob("samples/*.jpg")),
        help="scaled to make the frames; the last is the example",
    )
    arguments = parser.parse_args()
    if len(arguments.photos) < 2 or not set(arguments.measures) <= set(MEASURES):
        parser.error("give known measures, and at least two photos")
    for name in arguments.measures or MEASURES:
        with tempfile.TemporaryDirectory() as folder:
            MEASURES[name](
                Studio(Path(folder), arguments.bhl, arguments.photos), arguments.rounds
            )


if __name__ == "__main__":
    main()
