"""Windows gives a copy its full length at once, so an interrupted one ends in zeros."""

import struct
import unittest

import numpy as np
import tifffile
from picture_files import PixelsTest, jpeg, png, scene, tiff
from studio import vips

GRAIN = np.random.default_rng(1).integers(0, 12, (128, 192, 1), np.uint8)
SCENE = scene(1, 192, 128) + GRAIN


def cut(data, length=None):
    return data[: length or len(data) // 2].ljust(len(data), b"\0")


class HalfPictures(PixelsTest):
    def whole_files(self):
        files = {
            "plain.tif": tiff(SCENE),
            "deep.tif": tiff(SCENE * np.uint16(257), rowsperstrip=8, bigtiff=True),
            "float.tif": tiff((SCENE / 255).astype(np.float32)),
            "tiled.tif": tiff(SCENE, tile=(64, 64)),
            "planar.tif": tiff(SCENE.transpose(2, 0, 1), planarconfig="separate"),
            "deflated.tif": tiff(SCENE, compression="zlib"),
            "pages.tif": tiff(SCENE, SCENE, SCENE),
            "1.jpg": jpeg(SCENE),
            "1.png": png(SCENE),
        }
        files |= {f"1.{x}": self.heif(x, SCENE).read_bytes() for x in ("heic", "avif")}
        suffixes = ["tif", "jp2", "webp"] + ["jxl"] * ("jxlsave" in vips("list", "classes"))
        return files | {f"vips.{x}": self.converted(SCENE, x).read_bytes() for x in suffixes}

    def test_half_a_picture_is_refused_and_a_padded_one_is_not(self):
        for name, data in self.whole_files().items():
            with self.subTest(name):
                self.assertIn("only partly there", self.refusal(self.put(name, cut(data))))
                # A bare JPEG XL stream does not say where it ends.
                padding = b"" if data.startswith(b"\xff\x0a") else bytes(4096)
                self.unchanged(self.put(name, data + padding), "tif")

    def test_a_copy_may_stop_anywhere(self):
        data = tiff(SCENE)
        row = SCENE[0].nbytes
        for length in (65536, len(data) - 5 * row + 1, len(data) - 9 * row - 30, 8192):
            self.assertIn("only partly there", self.refusal(self.file("tif", cut(data, length))))

    def test_it_waits_and_then_fails_in_a_hot_folder(self):
        self.shoot("fit = each", frames=())
        files = self.whole_files()
        names = ("plain.tif", "1.heic", "vips.jp2")
        for name in names:
            self.put(f"in/a/{name}", cut(files[name]))
        self.run_all(status=75)
        self.watch("--patience=0.1")
        for name in names:
            self.until_there(f"a/{name}.error.txt")
            self.assertIn("only partly there", self.read(f"a/{name}.error.txt"))
        self.assertEqual(self.outputs(), {})
        self.put("in/a/plain.tif", files["plain.tif"])
        self.until_there("a/plain.tif")

    def test_real_black_is_done(self):
        y, x = np.mgrid[:128, :192]
        shapes = {
            "lower half": y < 64,
            "frame": (abs(y - 63.5) < 50) & (abs(x - 95.5) < 80),
            "disc": np.hypot(y - 50.3, x - 96) < 49,
            "wide ellipse": np.hypot(y - 50, (x - 96) / 2) < 45.01,
            "tilted left": y + x / 40 < 100,
            "tilted right": y - x / 40 < 100,
            "stars": (np.random.default_rng(2).random(y.shape) < 0.02) & (y < 110),
            "fade": (1 - y / 100).clip(0) ** 3,
        }
        for name, shape in shapes.items():
            pixels = (SCENE * shape[..., None]).astype(np.uint8)
            with self.subTest(name):
                out = self.unchanged(self.file("tif", tiff(pixels)), "tif")
                self.assert_near(tifffile.imread(out), pixels, 0)
        pixels = SCENE * shapes["lower half"][..., None]
        for source in (
            self.file("tif", tiff(pixels, tile=(64, 64))),
            self.file("tif", tiff(pixels, compression="zlib")),
            *(self.heif(suffix, pixels) for suffix in ("heic", "avif")),
            *(self.converted(pixels, suffix) for suffix in ("jp2", "webp", "webp[lossless]")),
        ):
            self.unchanged(source, "tif")

    def test_a_black_border_is_done_in_a_hot_folder(self):
        self.shoot(frames=())
        self.put("in/a/border.tif", tiff(np.pad(SCENE, ((20, 20), (20, 20), (0, 0)))))
        self.watch("--patience=0.1")
        self.until_there("a/border.tif")

    def test_a_box_of_spare_room_is_no_damage(self):
        data = (
            self.heif("heic", SCENE).read_bytes() + struct.pack(">I4s", 4008, b"free") + bytes(4000)
        )
        self.unchanged(self.file("heic", data), "tif")


if __name__ == "__main__":
    unittest.main()
