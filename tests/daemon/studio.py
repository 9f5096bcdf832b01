"""A hot folder for each test, and the real bhl to drive in it."""

import atexit
import functools
import importlib
import json
import os
import pathlib
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
BHL = os.environ["BHL"]
QUICK = ("--settle", "0", "--poll", "0.05")
EXAMPLE = "example = ../../looks/hero.jpg\n"
PLAIN = {name: value for name, value in os.environ.items() if name != "VIPSHOME"}
SCRATCH = pathlib.Path(tempfile.mkdtemp())
atexit.register(shutil.rmtree, SCRATCH)

sys.path.append(str(ROOT / "tests/vips-op"))
delta_e = importlib.import_module("delta_e").mean_delta_e


def vips(*words):
    done = subprocess.run(["vips", *map(str, words)], capture_output=True, check=True)
    return done.stdout.decode()


def header(path):
    text = subprocess.check_output(["vipsheader", "-a", path], env=PLAIN).decode(errors="replace")
    return dict(line.partition(": ")[::2] for line in text.splitlines()[1:])


@functools.cache
def picture(name="cat", suffix=".jpg", size=64):
    """A small copy of one of the samples."""
    path = SCRATCH / f"{name}{suffix}"
    vips("thumbnail", ROOT / f"samples/{name}.jpg", path, size)
    return pathlib.Path(str(path).partition("[")[0]).read_bytes()


class StudioTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.root = self.folder / "studio"
        self.out = self.root / "out"
        self.switches = self.folder / "switches"
        self.switches.mkdir()
        self.env = dict(PLAIN)
        for name in ("in", "out", "looks", ".bhl"):
            (self.root / name).mkdir(parents=True)
        self.put("looks/hero.jpg", picture("coffee"))

    def with_faults(self, *switches):
        """See faults.c."""
        self.env |= {"LD_PRELOAD": os.environ["BHL_FAULTS"], "FAULTS": str(self.switches)}
        self.env["ASAN_OPTIONS"] = self.env.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        for name in switches:
            (self.switches / name).touch()

    def system_log(self):
        log = self.switches / "log"
        return log.read_text().splitlines() if log.exists() else []

    def put(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def shoot(self, sidecar="", frames=("1.jpg",)):
        self.put("in/a/folder.bhl", EXAMPLE + sidecar)
        for name in frames:
            self.put(f"in/a/{name}", picture())

    def assert_sane(self, log):
        """A worker's sanitizer report, or GLib's, changes no exit status."""
        self.assertNotRegex(log, "Sanitizer|runtime error|assertion|CRITICAL")

    def bhl(self, *words, status=0):
        """Returns what it printed on both streams."""
        done = subprocess.run(
            [BHL, *map(str, words)],
            cwd=self.root,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            check=False,
        )
        text = os.fsdecode(done.stdout)
        self.assert_sane(text)
        if status is not None:
            self.assertEqual(done.returncode, status, text)
        self.exit_status = done.returncode
        return text

    def run_all(self, *words, status=0):
        return self.bhl("run", *QUICK, *words, ".", status=status)

    def start(self, *words):
        """In a process group of its own, which ends with the test."""
        log = self.folder / f"log-{time.monotonic_ns()}"
        with log.open("w") as stream:
            process = subprocess.Popen(
                [BHL, *map(str, words)],
                cwd=self.folder,
                env=self.env,
                stderr=stream,
                start_new_session=True,
            )
        process.log = lambda: log.read_text(errors="replace")
        self.addCleanup(self.end, process)
        return process

    def end(self, process):
        if process.poll() is None:
            process.send_signal(signal.SIGCONT)
            process.terminate()
            self.assertIn(process.wait(), (0, 75), process.log())
        self.assert_sane(process.log())

    def watch(self, *words):
        process = self.start("watch", *QUICK, *words, self.root)
        self.until(lambda: "watching" in process.log())
        return process

    def until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline, "it never happened")
            time.sleep(0.01)

    def until_there(self, name):
        self.until((self.out / name).exists)

    def until_status(self, words):
        self.until_there("status.txt")
        self.until(lambda: words in self.read("status.txt"))

    def read(self, name):
        return (self.out / name).read_text()

    def status(self, *words):
        return json.loads(self.bhl("status", "--json", "--settle", "0", *words, "."))

    def timings(self):
        log = self.out / "timings.jsonl"
        lines = log.read_bytes().split(b"\n")[:-1] if log.exists() else []
        return [json.loads(line) for line in lines]

    def jobs_done(self):
        return sorted(entry["job"] for entry in self.timings())

    def outputs(self, folder=""):
        """The visible pictures under out/, by name."""
        paths = (path.relative_to(self.out / folder) for path in (self.out / folder).rglob("*"))
        return {
            str(path): (self.out / folder / path).read_bytes()
            for path in paths
            if path.suffix not in ("", ".txt", ".html", ".jsonl")
            and not any(part.startswith(".") for part in path.parts)
        }

    def previous(self):
        return sorted(self.outputs(".previous").values())


def snapshot(folder):
    """Changes if anything under folder does."""
    return {
        path: (status.st_ino, status.st_ctime_ns, status.st_size)
        for path in [folder, *folder.rglob("*")]
        for status in [path.lstat()]
    }
