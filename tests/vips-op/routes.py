"""vips, bhl transfer and a hot folder take the same pictures in the same way."""

import shutil
import unittest

from programs import CAT, COFFEE, ProgramTest


class Routes(ProgramTest):
    def setUp(self):
        super().setUp()
        self.vips("thumbnail", CAT, "a.png", "120")
        self.vips("thumbnail", COFFEE, "example.png", "120")

    def hot_folder(self, frames, **keys):
        """Returns the results' names."""
        shutil.rmtree(self.folder / "hot", ignore_errors=True)
        self.run_program("bhl", "init", "hot")
        shoot = self.folder / "hot/in/shoot"
        shoot.mkdir()
        lines = ["format = png"]
        for key, value in keys.items():
            if value.endswith(".png"):
                shutil.copy(self.folder / value, self.folder / "hot/looks")
                value = f"../../looks/{value}"
            lines.append(f"{key} = {value}")
        (shoot / "folder.bhl").write_text("\n".join(lines) + "\n")
        for frame in frames:
            shutil.copy(self.folder / frame, shoot)
        self.run_program("bhl", "run", "--settle=0", "hot")
        return [f"hot/out/shoot/{frame.partition('.')[0]}.png" for frame in frames]

    def test_a_grey_or_negative_hald_image_is_applied(self):
        for change in (("-colorspace", "Gray"), ("-negate",)):
            with self.subTest(change):
                self.run_program("convert", "hald:4", *change, "hald.png")
                self.vips("bhl_apply", "a.png", "hald.png", "wanted.png")
                self.vips("bhl_transfer", "a.png", "hald.png", "vips.png")
                self.run_program("bhl", "transfer", "--force", "a.png", "hald.png", "bhl.png")
                for out in ("vips.png", "bhl.png", *self.hot_folder(["a.png"], example="hald.png")):
                    self.assertLess(self.delta_e("wanted.png", out), 0.05, out)

    def test_rectangles_and_trims(self):
        keys = {"source-mask": "10,10,50%,50%", "example-mask": "0,0,60,40", "mask": "0,0,80%,100%"}
        keys |= {"intent": "holistic", "exposure": "-0.5", "warmth": "0.2"}
        options = [f"--{key}={value}" for key, value in keys.items()]
        for_vips = [option.replace("mask", "rect") for option in options]
        self.vips("bhl_transfer", "a.png", "example.png", "wanted.png", *for_vips)
        self.run_program("bhl", "transfer", "a.png", "example.png", "bhl.png", *options)
        self.assertGreater(self.delta_e("wanted.png", "a.png"), 3)
        for out in ("bhl.png", *self.hot_folder(["a.png"], example="example.png", **keys)):
            self.assertLess(self.delta_e("wanted.png", out), 0.1, out)

    def test_a_shoot_of_float_frames_is_read_as_each_frame_is(self):
        self.vips("icc_transform", "a.png", "tagged.v", "srgb", "--input-profile=srgb")
        self.vips("linear", "tagged.v", "real.v", 1 / 255, "0")
        self.vips("copy", "real.v", "1.tif", "--interpretation=scrgb")
        shutil.copy(self.folder / "1.tif", self.folder / "2.tif")
        self.vips("bhl_transfer", "a.png", "example.png", "wanted.png", "--intent=holistic")
        for out in self.hot_folder(["1.tif", "2.tif"], example="example.png", intent="holistic"):
            self.assertLess(self.delta_e("wanted.png", out), 0.5)

    def test_drifted_frames_are_evened_with_or_without_a_look(self):
        frames = ["1.png", "2.png"]
        for frame, gains in zip(frames, ("0.8 0.85 1", "1 0.9 0.75"), strict=True):
            self.vips("linear", "a.png", frame, gains, "0")
        self.assertGreater(self.delta_e(*frames), 5)
        self.vips("bhl_transfer", "a.png", "example.png", "graded.png", "--intent=holistic")
        graded = {"example": "example.png", "intent": "holistic"}
        for wanted, keys in (("a.png", {}), ("graded.png", graded)):
            for out in self.hot_folder(frames, **{"match-to": "a.png"}, **keys):
                self.assertLess(self.delta_e(wanted, out), 1.5, wanted)


if __name__ == "__main__":
    unittest.main()
