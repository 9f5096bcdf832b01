"""bhl transfer on many files, and bhl fit."""

import os
import pty
import subprocess
import unittest

from studio import BHL, EXAMPLE, StudioTest, delta_e, picture, vips

HERO = "looks/hero.jpg"


class SeriesTest(StudioTest):
    def setUp(self):
        super().setUp()
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()
        self.env["TMPDIR"] = str(self.temporary)
        whole = self.put("cat.png", picture(suffix=".png", size=128))
        self.put("in/a/folder.bhl", EXAMPLE)
        self.frames = [f"in/a/{i}.png" for i in range(3)]
        for i, name in enumerate(self.frames):
            vips("crop", whole, self.root / name, 16 * i, 0, 96, 80)

    def made(self, folder="made"):
        return {path.name: path.read_bytes() for path in (self.root / folder).iterdir()}


class Transfer(SeriesTest):
    def test_a_series_comes_out_as_in_a_hot_folder_and_nothing_else_is_left(self):
        self.run_all()
        text = self.bhl(
            "transfer", *reversed(self.frames), self.frames[0], HERO, "made/"
        )
        self.assertEqual(self.made(), self.outputs("a"))
        self.assertIn("3 of 3 done", text)
        self.assertEqual(os.listdir(self.temporary), [])

    def test_the_keys_of_an_output_apply(self):
        os.symlink(self.frames[0], self.root / "-link[1].png")
        words = (
            "--name={name}_web",
            "--format=jpg",
            "--",
            "-link[1].png",
            self.frames[1],
        )
        self.bhl("transfer", *words, HERO, "made/deep/")
        self.assertEqual(
            sorted(self.made("made/deep")), ["-link[1]_web.jpg", "1_web.jpg"]
        )

    def test_a_bad_picture_or_a_file_in_the_way_stops_no_other(self):
        self.put(self.frames[0], picture(suffix=".png")[:-2000])
        self.put("made/1.png", "mine")
        self.put("in/a/2.xmp", "<damaged")
        text = self.bhl("transfer", *self.frames, HERO, "made", status=1)
        self.assertRegex(text, "0.png failed: .*damaged.*\n.*1.png exists; add --force")
        self.assertEqual(sorted(self.made()), ["1.png", "2.png"])
        self.assertEqual(self.made()["1.png"], b"mine")
        self.assertRegex(text, "2.png: the rating and keywords .* were left out")
        self.bhl("transfer", "--force", *self.frames[1:], HERO, "made")
        self.assertEqual(sorted(self.made()), ["1.png", "2.png"])
        self.assertNotEqual(self.made()["1.png"], b"mine")

    def test_what_would_lose_a_picture_is_refused(self):
        before = self.made("in/a")
        self.assertIn(
            "is an input",
            self.bhl("transfer", "-f", *self.frames, HERO, "in/a", status=1),
        )
        self.assertIn(
            "need a folder", self.bhl("transfer", "-f", HERO, *self.frames, status=2)
        )
        self.assertEqual(self.made("in/a"), before)
        twin = self.put("b/0.png", picture(suffix=".png"))
        self.assertIn(
            "same name",
            self.bhl("transfer", twin, *self.frames, HERO, "made/", status=1),
        )
        twin = self.put("b/0.jpg", picture())
        text = self.bhl(
            "transfer", "--format=tif", twin, *self.frames, HERO, "made/", status=1
        )
        self.assertIn("failed: 0.png would also be written to 0.tif", text)
        self.assertEqual(sorted(self.made()), ["1.tif", "2.tif"])

    def test_a_terminal_shows_progress(self):
        ours, theirs = pty.openpty()
        words = [BHL, "transfer", *self.frames, HERO, "made/"]
        subprocess.run(words, stderr=theirs, cwd=self.root, env=self.env, check=True)
        self.assertRegex(os.read(ours, 65536).decode(), r"\[#{20}\] 3 done")
        os.close(ours)
        os.close(theirs)


class Fit(SeriesTest):
    def test_a_saved_look_gives_what_the_series_gets(self):
        self.bhl("transfer", "--intent=look", *self.frames, HERO, "made/")
        wanted = self.root / "made/1.png"
        self.assertGreater(delta_e(wanted, self.root / self.frames[1]), 3)
        for name in ("look.cube", "look.png", "look.icc"):
            with self.subTest(name):
                self.bhl("fit", "--intent=look", *self.frames, HERO, name)
                self.bhl("transfer", "-f", self.frames[1], name, "applied.png")
                self.assertLess(delta_e(self.root / "applied.png", wanted), 0.5)

    def test_a_blank_frame_is_left_out(self):
        vips("black", self.root / "blank.png", 96, 80, "--bands=3")
        self.bhl("fit", "--size=17", *self.frames, HERO, "a.cube")
        text = self.bhl("fit", "--size=17", "blank.png", *self.frames, HERO, "b.cube")
        self.assertIn("blank.png is blank", text)
        self.assertIn("LUT_3D_SIZE 17", (self.root / "a.cube").read_text())
        self.assertEqual(
            (self.root / "a.cube").read_text(), (self.root / "b.cube").read_text()
        )

    def test_it_replaces_only_when_forced_and_never_an_input(self):
        mine = self.put("look.cube", "mine")
        self.assertIn("--force", self.bhl("fit", *self.frames, HERO, mine, status=1))
        self.assertEqual(mine.read_text(), "mine")
        self.assertIn(
            "is an input",
            self.bhl("fit", "-f", *self.frames, HERO, self.frames[0], status=1),
        )
        self.assertIn(
            ".cube", self.bhl("fit", *self.frames, HERO, "look.jpg", status=1)
        )


if __name__ == "__main__":
    unittest.main()
