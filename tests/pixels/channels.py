"""Each extra channel keeps its kind, and only transparency acts as transparency."""

import unittest

import numpy as np
import tifffile
from picture_files import (
    SRGB,
    PixelsTest,
    bent,
    exr,
    light_in,
    needs_loader,
    png,
    scene,
    shown,
    tiff,
)
from PIL import Image
from studio import vips

OTHER, ASSOCIATED, ALPHA = 0, 1, 2
SCENE = scene()
FIT = ("--intent", "holistic")
OPACITY = np.linspace(-0.2, 1.4, 96).clip(0, 1)[None, :, None].repeat(64, 0)
SELECTION = np.pad(np.full((10, 20, 1), 0.75), ((20, 34), (40, 36), (0, 0)))
# From 0 to 1, but for Lab's a and b, which are signed.
SPACES = {
    "rgb": SCENE / 255,
    "minisblack": SCENE[..., :1] / 255,
    "separated": np.dstack([1 - SCENE / 255, SCENE[..., 0] / 2000]),
    "cielab": SCENE / 255 * [1, 0.2, 0.2] - [0, 0.1, 0.1],
}


def samples(values, kind):
    if kind == np.float32:
        return values.astype(kind)
    return (values * np.iinfo(kind).max).round().astype(int).astype(kind)


def read(path):
    """Its colours and its extra channels from 0 to 1, and the kinds of those."""
    with tifffile.TiffFile(path) as file:
        page = file.pages[0]
        pixels, kinds = np.atleast_3d(page.asarray()), list(page.extrasamples)
        if pixels.dtype.kind == "f":
            values = pixels
        else:
            unsigned = pixels.view(f"u{pixels.itemsize}")
            values = unsigned / np.iinfo(unsigned.dtype).max
        if page.photometric == tifffile.PHOTOMETRIC.CIELAB:
            values[..., 1:3] -= values[..., 1:3] > 0.5
    colours = values.shape[2] - len(kinds)
    return values[..., :colours], values[..., colours:], kinds


class Channels(PixelsTest):
    def tiff(self, space, kind, colours, extras=(), kinds=(), **options):
        pixels = samples(np.dstack([colours, *extras]), kind).squeeze()
        if kinds:
            options |= {"extrasamples": kinds, "planarconfig": "contig"}
        return self.file("tif", tiff(pixels, photometric=space, **options))

    def test_a_selection_or_spot_plate_has_no_part_in_the_colours(self):
        example = self.file("png", png(scene(2)))
        for space, colours in SPACES.items():
            with self.subTest(space):
                extras = [SELECTION, 0 * SELECTION]
                plain = self.tiff(space, np.uint16, colours)
                source = self.tiff(space, np.uint16, colours, extras, [OTHER, OTHER])
                found, wanted = (
                    read(self.transfer(x, "tif", *FIT, example=example)) for x in (source, plain)
                )
                self.assert_near(found[0], wanted[0], 0)
                self.assert_near(found[1], np.dstack(extras), 1e-5)
                self.assertEqual(found[2], [OTHER, OTHER])

                found = self.transfer(source, "jpg")
                self.assertIn("2 extra channels are left out", self.said)
                wanted = self.transfer(plain, "jpg")
                self.assert_near(*(np.asarray(Image.open(x)) for x in (found, wanted)), 0)

    def test_examples_and_masks_ignore_a_selection(self):
        source, white = self.file("png", png(scene(2))), np.ones_like(SELECTION)
        results = []
        for extras in (([SELECTION], [OTHER]), ()):
            example = self.tiff("rgb", np.uint8, SCENE / 255, *extras)
            mask = self.tiff("minisblack", np.uint8, white, *extras)
            results.append(
                shown(self.transfer(source, "png", *FIT, "--mask", mask, example=example))
            )
        self.assert_near(*results, 0)

    def test_alpha_is_found_among_selections(self):
        source = self.tiff("rgb", np.uint8, SCENE / 255, [SELECTION, OPACITY], [OTHER, ALPHA])
        pixels = np.asarray(Image.open(self.transfer(source, "png")))
        self.assert_near(pixels, np.dstack([bent(SCENE), 255 * OPACITY]), 0.5)
        on_white = 255 + OPACITY * (bent(SCENE) - 255)
        self.assert_near(shown(self.transfer(source, "jpg")), on_white, 1)

        small = read(self.unchanged(source, "tif", "--size=48", "--depth=16"))
        self.assertEqual(small[2], [OTHER, ALPHA])
        self.assert_near(small[1], np.dstack([SELECTION, OPACITY])[::2, ::2], 0.01)
        self.assert_near(small[0][:, 12:], SCENE[::2, 24::2] / 255, 0.01)

    def test_associated_alpha_stays_associated(self):
        for space, kind, options in (
            ("rgb", np.uint8, {}),
            ("rgb", np.uint16, {"bigtiff": True, "byteorder": ">", "tile": (32, 32)}),
            ("rgb", np.float32, {}),
            ("minisblack", np.uint16, {}),
            ("separated", np.uint8, {}),
            ("separated", np.uint16, {"byteorder": ">"}),
            ("cielab", np.uint8, {}),
            ("cielab", np.uint16, {}),
        ):
            with self.subTest(space=space, kind=kind):
                extras, kinds = [SELECTION, OPACITY, SELECTION], [OTHER, ASSOCIATED, OTHER]
                source = self.tiff(space, kind, SPACES[space] * OPACITY, extras, kinds, **options)
                opaque = read(self.transfer(self.tiff(space, kind, SPACES[space]), "tif"))[0]
                found = read(self.transfer(source, "tif"))
                self.assertEqual(found[2], kinds)
                self.assert_near(found[0], opaque * OPACITY, 0.004)
                self.assert_near(found[1], np.dstack(extras), 0.002)

    def test_associated_alpha_in_other_formats_and_spaces(self):
        source = self.tiff("rgb", np.uint8, SCENE / 255 * OPACITY, [OPACITY], [ASSOCIATED])
        self.assert_near(tifffile.imread(self.unchanged(source, "tif")), tifffile.imread(source), 0)
        straight = np.asarray(Image.open(self.unchanged(source, "png")))
        self.assert_near(straight[:, 24:, :3], SCENE[:, 24:], 1)
        self.assert_near(shown(self.unchanged(source, "jpg")), 255 + OPACITY * (SCENE - 255.0), 1)
        wide = self.unchanged(source, "tif", "--profile=p3", "--depth=16")
        back = read(self.unchanged(wide, "tif", "--profile=srgb"))
        self.assertEqual(back[2], [ASSOCIATED])
        self.assert_near(back[0], SCENE / 255 * OPACITY, 0.002)

    def test_heif_s_alpha_can_be_associated(self):
        pixels = samples(np.dstack([SCENE / 255 * OPACITY, OPACITY]), np.uint8)
        source = self.heif("avif", pixels, options=["--premultiplied-alpha"])
        self.assert_near(shown(self.unchanged(source, "jpg")), 255 + OPACITY * (SCENE - 255.0), 2)

    @needs_loader("openexrload")
    def test_openexr_s_alpha_is_associated(self):
        source = self.file("exr", exr(np.dstack([light_in(SRGB, SCENE) * OPACITY, OPACITY])))
        wanted = light_in(SRGB, bent(SCENE)) * OPACITY
        found = read(self.transfer(source, "tif"))
        self.assertEqual(found[2], [ASSOCIATED])
        self.assert_near(found[0], wanted, 0.002)
        self.assert_near(found[1], OPACITY, 0.001)
        pixels = np.asarray(Image.open(self.transfer(source, "png", "--depth=8")))
        self.assert_near(pixels[:, 24:], np.dstack([bent(SCENE), 255 * OPACITY])[:, 24:], 0.5)

        vips("bhl_apply", source, self.root / "bent.cube", self.root / "by vips.tif")
        self.assert_near(read(self.root / "by vips.tif")[0], wanted, 0.002)


if __name__ == "__main__":
    unittest.main()
