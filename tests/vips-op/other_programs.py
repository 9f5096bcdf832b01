"""Looks pass between us, ffmpeg, ImageMagick, OpenColorIO and Little-CMS."""

import ctypes
import unittest

from delta_e import lcms
from programs import CAT, COFFEE, ROOT, ProgramTest

ASTRONAUT = ROOT / "samples/astronaut.jpg"


class OtherPrograms(ProgramTest):
    def setUp(self):
        super().setUp()
        # At 8 bits both programs round down, which would hide any error of less than a level.
        self.vips("thumbnail", ASTRONAUT, "small.png", "160")
        self.vips("colourspace", "small.png", "in.png", "rgb16")

    def ffmpeg(self, table, pixels="rgb48be"):
        words = f"ffmpeg -nostdin -y -v error -i in.png -vf {table} -pix_fmt {pixels} theirs.png"
        self.run_program(*words.split())

    def assert_agrees(self, look):
        self.vips("bhl_apply", "in.png", look, "ours.png")
        self.assertGreater(self.delta_e("ours.png", "in.png"), 3)
        self.assertLessEqual(self.delta_e("ours.png", "theirs.png"), 0.1)

    def test_ffmpeg_applies_our_cube(self):
        self.vips("bhl_fit", CAT, COFFEE, "look.cube", "--intent=look")
        self.ffmpeg("lut3d=look.cube")
        self.assert_agrees("look.cube")

    def test_ffmpeg_is_within_a_level_at_8_bits(self):
        self.vips("copy", ASTRONAUT, "in.png")
        self.vips("bhl_fit", CAT, COFFEE, "look.cube", "--intent=look")
        self.vips("bhl_apply", "in.png", "look.cube", "ours.png")
        self.ffmpeg("lut3d=look.cube", pixels="rgb24")
        self.vips("subtract", "ours.png", "theirs.png", "difference.v")
        self.assertGreaterEqual(float(self.vips("min", "difference.v")), -1)
        self.assertLessEqual(float(self.vips("max", "difference.v")), 1)

    def test_ffmpeg_applies_a_cube_that_holds_a_profile(self):
        self.vips("icc_transform", CAT, "cat.png", "p3")
        self.vips("icc_transform", ASTRONAUT, "in.png", "p3", "--depth=16")
        self.vips("bhl_fit", "cat.png", COFFEE, "look.cube", "--intent=look")
        self.assertIn(b"# bhl-icc", self.read("look.cube"))
        self.ffmpeg("lut3d=look.cube")
        self.assert_agrees("look.cube")

    def test_imagemagick_applies_our_hald_image(self):
        self.vips("bhl_fit", CAT, COFFEE, "look.png", "--intent=look")
        self.run_program("convert", "in.png", "look.png", "-hald-clut", "PNG48:theirs.png")
        self.assert_agrees("look.png")

    def test_we_apply_imagemagick_s_hald_image(self):
        self.run_program("convert", "hald:5", "-modulate", "90,70,110", "look.png")
        self.run_program("convert", "in.png", "look.png", "-hald-clut", "PNG48:theirs.png")
        self.assert_agrees("look.png")

    def test_we_apply_curves_as_ffmpeg_does(self):
        entries = (f"{(i / 32) ** 0.7} {i / 40} {(i / 32) ** 2}\n" for i in range(33))
        (self.folder / "look.cube").write_text("LUT_1D_SIZE 33\n" + "".join(entries))
        self.ffmpeg("lut1d=look.cube")
        self.assert_agrees("look.cube")


class Exports(ProgramTest):
    """The look is a strong one, as a gentle one would hide errors."""

    def setUp(self):
        super().setUp()
        self.vips("thumbnail", ASTRONAUT, "small.png", "160")
        self.vips("colourspace", "small.png", "in.tif[strip]", "rgb16")
        self.vips("bhl_fit", "small.png", COFFEE, "look.cube", "--intent=look")
        self.vips("bhl_apply", "in.tif", "look.cube", "ours.tif")

    def use_p3(self):
        """Makes the picture Display P3, with the same colours."""
        self.vips("icc_transform", "in.tif", "p3.tif", "p3", "--input-profile=srgb", "--depth=16")
        self.vips("copy", "p3.tif", "in.tif")
        self.vips("bhl_apply", "in.tif", "look.cube", "ours.tif")

    def p3_profile(self):
        self.vips("icc_transform", "small.png", "p3.jpg", "p3", "--input-profile=srgb")
        self.run_program("convert", "p3.jpg", "p3.icc")
        return "p3.icc"

    def assert_near(self, result):
        self.assertLessEqual(self.delta_e("ours.tif", result), 0.3)

    def opencolorio(self, look):
        self.run_program("ocioconvert", "--lut", look, "in.tif", "theirs.tif")

    def tificc(self, *options):
        self.run_program("tificc", "-w16", "-t1", "-c0", "-n", *options, "in.tif", "theirs.tif")

    def test_opencolorio_applies_cubes_of_each_size(self):
        self.assertGreater(self.delta_e("ours.tif", "in.tif"), 5)
        for size in (17, 33, 65):
            with self.subTest(size):
                self.vips("copy", "look.cube", f"{size}.cube[size={size}]")
                self.assertIn(b"LUT_3D_SIZE %d\n" % size, self.read(f"{size}.cube"))
                self.opencolorio(f"{size}.cube")
                self.assert_near("theirs.tif")

    def test_opencolorio_applies_a_cube_in_another_space(self):
        self.use_p3()
        self.vips("copy", "look.cube", "p3.cube[size=33,space=p3]")
        self.opencolorio("p3.cube")
        self.assert_near("theirs.tif")
        self.vips("bhl_apply", "in.tif", "p3.cube", "again.tif")
        self.assert_near("again.tif")

    def test_opencolorio_reads_a_shaper_that_we_rewrote(self):
        self.vips("copy", ROOT / "tests/vips-op/cubes/shaper.cube", "shaper.cube")
        self.vips("bhl_apply", "in.tif", "shaper.cube", "ours.tif")
        self.opencolorio("shaper.cube")
        self.assert_near("theirs.tif")

    def test_tificc_applies_a_device_link(self):
        self.use_p3()
        self.vips("copy", "look.cube", "look.icc[kind=link,space=p3]")
        self.tificc("-llook.icc")
        self.assert_near("theirs.tif")

    def test_tificc_applies_an_input_profile(self):
        self.vips("copy", "look.cube", "look.icc[kind=input]")
        self.tificc("-ilook.icc", "-o*sRGB")
        self.assert_near("theirs.tif")

    def test_tificc_applies_an_abstract_profile(self):
        self.vips("copy", "look.cube", "look.icc")
        self.run_program("linkicc", "-olink.icc", "-t1", "-n65", "*sRGB", "look.icc", "*sRGB")
        self.tificc("-llink.icc")
        self.assert_near("theirs.tif")

    def test_we_read_back_each_kind(self):
        self.use_p3()
        for options in ("kind=abstract", "kind=link", "kind=link,space=p3", "kind=input,space=p3"):
            with self.subTest(options):
                self.vips("copy", "look.cube", f"look.icc[{options}]")
                self.vips("bhl_apply", "in.tif", "look.icc", "again.tif")
                self.assert_near("again.tif")

    def test_we_apply_another_program_s_device_link(self):
        self.run_program("linkicc", "-olink.icc", "-t1", "*sRGB", self.p3_profile())
        self.tificc("-llink.icc")
        self.vips("bhl_transfer", "in.tif", "link.icc", "ours.tif")
        self.assertGreater(self.delta_e("ours.tif", "in.tif"), 1)
        self.assert_near("theirs.tif")

    def test_we_apply_another_program_s_abstract_profile(self):
        make = lcms.cmsCreateBCHSWabstractProfile
        make.restype = ctypes.c_void_p
        make.argtypes = [ctypes.c_uint, *[ctypes.c_double] * 4, ctypes.c_uint, ctypes.c_uint]
        # Brightness, contrast, hue and saturation; it leaves black and white in the gamut.
        profile = ctypes.c_void_p(make(33, 10, 0.8, 10, 0, 5000, 5000))
        self.assertTrue(lcms.cmsSaveProfileToFile(profile, bytes(self.folder / "look.icc")))
        self.run_program("linkicc", "-olink.icc", "-t1", "-n65", "*sRGB", "look.icc", "*sRGB")
        self.tificc("-llink.icc")
        self.vips("bhl_apply", "in.tif", "look.icc", "ours.tif")
        self.assertGreater(self.delta_e("ours.tif", "in.tif"), 3)
        self.assert_near("theirs.tif")

    def test_what_cannot_be_a_look_is_refused_by_name(self):
        self.run_program("linkicc", "-ogrey.icc", "*sRGB", "*Gray22")
        self.vips("copy", "look.cube", "look.icc[size=9]")
        (self.folder / "cut.icc").write_bytes(self.read("look.icc")[:900])
        (self.folder / "empty.icc").write_bytes(b"")
        for name, cause in (
            ("grey.icc", "RGB to RGB"),
            ("cut.icc", "damaged"),
            ("empty.icc", "not an ICC profile"),
            (self.p3_profile(), "is not a look"),
        ):
            with self.subTest(name):
                self.assertIn(cause, self.refusal("bhl_apply", "in.tif", name, "out.tif"))
        for name, cause in (
            ("out.cube[size=1]", "size must be"),
            ("out.cube[space=cmyk]", "RGB working space"),
            ("out.icc[kind=output]", "choose from"),
            ("out.icc[space=p3]", "every space"),
        ):
            with self.subTest(name):
                self.assertIn(cause, self.refusal("copy", "look.cube", name))
        self.assertEqual(list(self.folder.glob("out*")), [])


if __name__ == "__main__":
    unittest.main()
