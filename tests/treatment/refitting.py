"""scripts/refit-treatment still fits, and writes weights of the shape that the product has."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).parents[2]
LIBRARY = sys.argv.pop(1)


def refit(halds):
    command = [ROOT / "scripts/refit-treatment", ROOT / "samples", halds, "--grades=400", "--library", LIBRARY]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def shapes(source):
    return {name: body.count(",") for name, body in re.findall(r"(\w+)\[\] = \{(.*?)\}", source, re.DOTALL)}


class Refitting(unittest.TestCase):
    def test_it_learns_a_fade(self):
        with tempfile.TemporaryDirectory() as halds:
            identity = np.indices((4, 4, 4))[::-1].reshape(3, 8, 8).transpose(1, 2, 0) / 3
            Image.fromarray((60 + 160 * identity).astype("uint8")).save(f"{halds}/faded.png")
            done = refit(halds)
        self.assertEqual(done.returncode, 0, done.stderr)
        error, unchanged = map(float, re.findall(r"\d+\.\d+", done.stderr))
        self.assertLess(error, 0.6 * unchanged)
        self.assertEqual(shapes(done.stdout), shapes((ROOT / "core/treatment/weights.inc").read_text()))

    def test_it_names_a_picture_that_is_no_hald_image(self):
        with tempfile.TemporaryDirectory() as halds:
            Image.new("RGB", (10, 7)).save(f"{halds}/holiday.png")
            done = refit(halds)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("holiday.png is not a Hald image", done.stderr)


unittest.main()
