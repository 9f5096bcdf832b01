"""Shared by the tests that drive programs."""

import os
import pathlib
import subprocess
import tempfile
import unittest

from delta_e import mean_delta_e

ROOT = pathlib.Path(__file__).resolve().parents[2]
CAT, COFFEE = ROOT / "samples/cat.jpg", ROOT / "samples/coffee.jpg"


class ProgramTest(unittest.TestCase):
    """Each test runs its programs in an empty folder of its own."""

    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_program(self, *words, status=0, env=None, **options):
        done = subprocess.run(
            [str(word) for word in words],
            cwd=self.folder,
            env=os.environ | (env or {}),
            capture_output=True,
            check=False,
            **options,
        )
        self.assertEqual(done.returncode, status, done.stderr.decode(errors="replace"))
        return done

    def vips(self, *words, **options):
        return self.run_program("vips", *words, **options).stdout.decode()

    def refusal(self, *words, **options):
        return self.run_program("vips", *words, status=1, **options).stderr.decode()

    def read(self, name):
        return (self.folder / name).read_bytes()

    def delta_e(self, a, b):
        return mean_delta_e(self.folder / a, self.folder / b)
