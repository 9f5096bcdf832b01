"""Follows each recipe of docs/studio.md as it is written, and checks what it promises.

A shell example is run. A sidecar is saved under the last name of one that the text before it gives.
"""

import os
import pathlib
import re
import shutil
import subprocess
import unittest

from studio import BHL, ROOT, StudioTest, delta_e, vips

INTRODUCTION, *SECTIONS = (ROOT / "docs/studio.md").read_text().split("\n## ")
RECIPES = dict(section.split("\n", 1) for section in SECTIONS)
WIDTH, HEIGHT = 240, 200
# Gains of red, green and blue in linear light.
WARM, COOL, DIM = (1.15, 1, 0.75), (0.8, 0.95, 1.1), (0.7, 0.7, 0.7)
LEVEL = (1, 1, 1)
CARD = (120, 135)  # inside the recipe's rectangle


def chart_colour(x, y):
    """Three rows of five colours and one of greys, in a dark frame."""
    i = x // 48 + y // 50 * 5
    if not (4 <= x % 48 < 44 and 5 <= y % 50 < 45):
        return [30] * 3
    return (
        [60 + i * step % 160 for step in (37, 71, 113)]
        if i < 15
        else [40 + i % 5 * 45] * 3
    )


class Recipes(StudioTest):
    def setUp(self):
        super().setUp()
        shutil.rmtree(self.root)
        self.env["PATH"] = f"{pathlib.Path(BHL).parent}:{os.environ['PATH']}"
        self.made = 0

    def follow(self, title):
        steps = re.findall(
            r"(.*?)```(\w+)\n(.*?)```", INTRODUCTION + RECIPES[title], re.DOTALL
        )
        for text, language, body in steps:
            if language == "ini":
                (self.folder / re.findall(r"`(studio/\S+\.bhl)`", text)[-1]).write_text(
                    body
                )
            else:
                self.shell(body)

    def shell(self, script):
        script = script.replace("bhl run", "bhl run --settle 0")
        done = subprocess.run(
            ["sh", "-ec", script],
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stderr.decode())
        self.assert_sane(done.stderr.decode())

    def step(self, operation, *words):
        """Runs an operation whose output stands where words has None."""
        self.made += 1
        out = self.folder / f"{self.made}.v"
        vips(operation, *(out if word is None else word for word in words))
        return out

    def draw(self, width, height, colour_at):
        self.made += 1
        path = self.folder / f"{self.made}.ppm"
        levels = (
            level
            for y in range(height)
            for x in range(width)
            for level in colour_at(x, y)
        )
        path.write_bytes(b"P6 %d %d 255\n" % (width, height) + bytes(levels))
        return path

    def flat(self, colour, width, height):
        return self.draw(width, height, lambda x, y: colour)

    def scene(self, subject, backdrop):
        """One of the samples, in front of a plain backdrop."""
        small = self.step(
            "thumbnail", ROOT / f"samples/{subject}.jpg", None, 120, "--crop=centre"
        )
        return self.step(
            "insert", self.flat(backdrop, WIDTH, HEIGHT), small, None, 60, 70
        )

    def expose(self, scene, name, gains=LEVEL):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        linear = self.step("sRGB2scRGB", scene, None)
        lit = self.step("linear", linear, None, " ".join(map(str, gains)), 0)
        vips("scRGB2sRGB", lit, f"{path}[Q=98]")
        return path

    def levels(self, path, *point):
        return [float(level) for level in vips("getpoint", path, *point).split()]

    def assert_restored(self, result, source, truth, limit):
        self.assertGreater(delta_e(source, truth), 2 * limit)
        self.assertLess(delta_e(result, truth), limit)

    def test_every_recipe_is_followed(self):
        tests = [name for name in dir(self) if name.startswith("test_")]
        self.assertEqual(len(tests) - 1, len(RECIPES))

    def test_a_portrait_day(self):
        scenes = [
            self.scene(name, (120, 130, 145))
            for name in ("astronaut", "cat", "astronaut")
        ]
        sources = [
            self.expose(scene, f"portraits/IMG_{i + 1}.jpg", gains)
            for i, (scene, gains) in enumerate(zip(scenes, (LEVEL, WARM, COOL)))
        ]
        self.follow("A portrait day")
        out = self.out / "portraits"
        self.assert_restored(out / "print/IMG_2.tif", sources[1], scenes[1], 2)
        self.assertLess(
            (out / "print/IMG_1.tif").stat().st_size, WIDTH * HEIGHT * 3 / 2
        )

        brighter = self.expose(scenes[2], "brighter.jpg", [2**0.33] * 3)
        self.assertLess(delta_e(out / "web/IMG_3_web.jpg", brighter), 2)

    def test_a_wedding(self):
        group = self.scene("astronaut", (150, 140, 120))
        sources = [
            self.expose(group, f"wedding/formals/IMG_{i + 1}.jpg", gains)
            for i, gains in enumerate((LEVEL, WARM, COOL, DIM))
        ]
        self.expose(self.scene("coffee", (60, 50, 40)), "wedding/dinner/IMG_9.jpg")
        self.expose(group, "wedding/Trash/IMG_5.jpg")
        (self.folder / "wedding/dinner/IMG_10.CR3").write_text(
            "a RAW that waits for its JPEG"
        )
        vips(
            "thumbnail", ROOT / "samples/dandelions.jpg", self.folder / "mood.jpg", 200
        )
        self.follow("A wedding")

        formals = [f"formals/{source.name}" for source in sources]
        self.assertEqual(
            sorted(self.outputs("wedding")), ["dinner/IMG_9.jpg", *formals]
        )
        first, *others = (self.out / "wedding" / name for name in formals)
        self.assertGreater(delta_e(first, sources[0]), 1)
        for result in others:
            self.assertLess(delta_e(result, first), 2)
        self.assertIn("complete", self.read("wedding/formals/status.txt"))
        self.assertIn("LUT_3D_SIZE", (self.folder / "wedding.cube").read_text())

    def test_packshots_on_white(self):
        scenes = {name: self.scene(name, (255, 255, 255)) for name in ("coffee", "cat")}
        for name, gains in (("coffee", (0.8, 0.72, 0.6)), ("cat", DIM)):
            self.expose(scenes[name], f"products/{name}.jpg", gains)
        self.follow("Packshots on white")
        for name, scene in scenes.items():
            result = self.out / f"products/{name}.jpg"
            self.assertGreater(min(self.levels(result, 20, 20)), 253)
            self.assertLess(delta_e(result, scene), 2)
            self.assertEqual(
                result.read_bytes(), (self.folder / f"on-white/{name}.jpg").read_bytes()
            )

    def test_a_grey_card_or_a_chart(self):
        painting, fabric = (
            self.scene("coffee", (150, 120, 130)),
            self.scene("cat", (170, 110, 70)),
        )
        card = self.step(
            "insert", painting, self.flat((118, 118, 118), 64, 46), None, 88, 112
        )
        self.expose(card, "paintings/card.jpg", WARM)
        tinted = self.expose(painting, "paintings/1.jpg", WARM)

        # A camera that mixes the channels, which no white balance undoes.
        mixing = self.folder / "mixing.mat"
        mixing.write_text("3 3\n0.8 0.2 0\n0.1 0.8 0.1\n0 0.2 0.8\n")

        def dulled(scene):
            return self.step(
                "cast", self.step("recomb", scene, None, mixing), None, "uchar"
            )

        chart = self.draw(WIDTH, HEIGHT, chart_colour)
        self.expose(chart, "true-chart.jpg")
        dull_chart = self.expose(dulled(chart), "fabrics/chart.jpg", COOL)
        dull = self.expose(dulled(fabric), "fabrics/1.jpg", COOL)
        self.follow("A grey card or a chart")

        for level in self.levels(self.out / "paintings/card.jpg", *CARD):
            self.assertAlmostEqual(level, 118, delta=2)
        self.assert_restored(self.out / "paintings/1.jpg", tinted, painting, 1.5)
        self.assert_restored(self.out / "fabrics/chart.jpg", dull_chart, chart, 1)
        # The fabric's colours are not on the chart.
        self.assert_restored(self.out / "fabrics/1.jpg", dull, fabric, 2.5)


if __name__ == "__main__":
    unittest.main()
