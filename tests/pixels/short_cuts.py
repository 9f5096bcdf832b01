"""The quick ways to read and to convert a picture give what the general ways give."""

import itertools
import unittest

import numpy as np
import tifffile
from picture_files import P3, SRGB, PixelsTest, decode, encode, scene, tiff, to_xyz
from studio import vips

FIT = ("--intent", "holistic")


def grainy(seed, dtype, bands=3):
    """Taller than the lattice of samples, so that the fit passes over some rows."""
    values = scene(seed, 300, 500) / 255 + np.random.default_rng(seed).normal(
        0, 0.03, (500, 300, 3)
    )
    values = np.dstack([values, values[::-1]])[..., :bands].clip(0, 1)
    return (
        (values * (1 if dtype == np.float32 else np.iinfo(dtype).max))
        .astype(dtype)
        .squeeze()
    )


class ShortCuts(PixelsTest):
    def test_an_uncompressed_tiff_gives_what_a_compressed_one_gives(self):
        for dtype, bands, options in (
            (np.uint8, 3, {"rowsperstrip": 7}),
            (np.uint16, 3, {"byteorder": ">"}),
            (np.float32, 3, {"byteorder": ">", "bigtiff": True}),
            (np.uint8, 4, {"extrasamples": ["unassalpha"]}),
            (np.uint16, 4, {"extrasamples": ["assocalpha"]}),
            (np.uint8, 4, {"photometric": "separated"}),
            (np.uint16, 1, {"photometric": "minisblack"}),
            (np.uint8, 1, {"photometric": "miniswhite"}),
        ):
            with self.subTest(dtype=dtype, **options):
                results = []
                for compression in (None, "zlib"):
                    source, example = (
                        self.file(
                            "tif", tiff(pixels, compression=compression, **options)
                        )
                        for pixels in (grainy(1, dtype, bands), grainy(2, dtype, bands))
                    )
                    out = self.transfer(source, "tif", *FIT, example=example)
                    results.append(tifffile.imread(out))
                np.testing.assert_array_equal(*results)

    def test_an_uncompressed_tiff_needs_no_temporary_space(self):
        pixels = grainy(1, np.uint16)
        example = self.file("tif", tiff(scene(2)))
        self.env |= {"VIPS_DISC_THRESHOLD": "1k", "TMPDIR": str(self.root / "missing")}
        self.transfer(self.file("tif", tiff(pixels)), "tif", *FIT, example=example)
        compressed = self.file("tif", tiff(pixels, compression="zlib"))
        self.assertIn("TMPDIR", self.refusal(compressed, example))

    def test_a_picture_that_may_be_kept_in_memory_needs_no_temporary_space(self):
        pixels = grainy(1, np.uint8)
        source = self.file("tif", tiff(pixels, compression="zlib"))
        example = self.file("tif", tiff(scene(2)))
        self.env["VIPS_DISC_THRESHOLD"] = str(2 * pixels.nbytes)
        results = []
        for folder in (self.root, self.root / "missing"):
            self.env["TMPDIR"] = str(folder)
            out = self.transfer(source, "tif", *FIT, example=example)
            results.append(tifffile.imread(out))
        np.testing.assert_array_equal(*results)

    def test_conversion_to_8_bits_is_exact_but_for_rounding(self):
        colours = np.random.default_rng(1).random((100, 300, 3))
        colours[50:] *= 0.1
        spaces = {"p3": to_xyz(P3), "srgb": to_xyz(SRGB)}
        for (own, wanted), depth in itertools.product(
            itertools.permutations(spaces), (8, 16)
        ):
            with self.subTest(own=own, depth=depth):
                plain = self.file("tif", tiff((colours * 65535).astype(np.uint16)))
                source = self.root / f"{own}{depth}.tif"
                vips(
                    "icc_transform",
                    plain,
                    source,
                    own,
                    "--input-profile",
                    own,
                    f"--depth={depth}",
                )
                light = decode(tifffile.imread(source) / (2**depth - 1))
                light = light @ (np.linalg.inv(spaces[wanted]) @ spaces[own]).T
                out = self.unchanged(source, "tif", f"--profile={wanted}", "--depth=8")
                # Rounding alone leaves a quarter of a level.
                self.assert_near(
                    tifffile.imread(out), 255 * encode(light.clip(0, 1)), 0.35
                )

    def test_a_rendition_is_turned_and_reduced_as_libvips_does_it(self):
        source = self.file(
            "tif", tiff(grainy(1, np.uint8), extratags=[(274, "H", 1, 6, True)])
        )
        for size, large in itertools.product((50, 400), (False, True)):
            with self.subTest(size=size, large=large):
                self.env["VIPS_DISC_THRESHOLD"] = "1k" if large else "100m"
                first, second = ("resize", size / 500), ("autorot",)
                if large:
                    first, second = second, first
                between, wanted = self.root / "between.v", self.root / "wanted.tif"
                vips(first[0], source, between, *first[1:])
                vips(second[0], between, wanted, *second[1:])
                out = self.unchanged(source, "tif", f"--size={size}", "--metadata=none")
                self.assert_near(tifffile.imread(out), tifffile.imread(wanted), 0)

    def test_depth_changes_to_the_nearest_level(self):
        deep = np.dstack([np.arange(65536, dtype=np.uint16).reshape(256, 256)] * 3)
        narrow = self.unchanged(self.file("tif", tiff(deep)), "tif", "--depth=8")
        np.testing.assert_array_equal(tifffile.imread(narrow), (deep / 257).round())
        wide = self.unchanged(narrow, "tif", "--depth=16")
        np.testing.assert_array_equal(tifffile.imread(wide), (deep / 257).round() * 257)


if __name__ == "__main__":
    unittest.main()
