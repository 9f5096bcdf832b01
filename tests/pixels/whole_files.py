"""Whole files are done, whatever else they hold; those that are not done are told why."""

import io
import struct
import subprocess
import unittest

import numpy as np
import tifffile
from picture_files import PixelsTest, jpeg, scene, shown, tiff
from PIL import Image

SCENE = scene()
THUMBNAIL = (scene(1, 24, 16), {"subfiletype": 1})


def with_tag(data, tag, value):
    """Changes a short or long in the first directory."""
    with tifffile.TiffFile(io.BytesIO(data)) as file:
        found = file.pages[0].tags[tag]
    packed = struct.pack("<H" if found.dtype == 3 else "<I", value)
    return data[: found.valueoffset] + packed + data[found.valueoffset + len(packed) :]


class WholeFiles(PixelsTest):
    def pages(self, source):
        with tifffile.TiffFile(self.unchanged(source, "tif")) as file:
            return np.array([page.asarray() for page in file.pages])

    def test_a_whole_look_with_a_mistake_is_not_called_damaged(self):
        source, rows = self.file("jpg", jpeg(SCENE)), b"0 0 0\n1 1 1\n"
        said = self.refusal(source, self.file("cube", b"LUT_1D_SIZ 2\n" + rows))
        self.assertIn("LUT_1D_SIZ", said)
        self.assertNotIn("damaged", said)
        for cut in (rows[:6], rows[:8], rows[:3] + bytes(8) + b"\n"):
            look = self.file("cube", b"LUT_1D_SIZE 2\n" + cut)
            self.assertIn("only partly there", self.refusal(source, look))

    def test_pages_go_by_their_flags(self):
        mask = (SCENE[..., 0] > 99, {"subfiletype": 4, "photometric": "mask"})
        square = (scene(1, 20, 20), {"subfiletype": 1})
        for wanted, pages in (
            ([SCENE], [SCENE, square]),
            ([SCENE], [THUMBNAIL, SCENE]),
            ([SCENE], [SCENE, mask]),
            ([SCENE, scene(2)], [SCENE, THUMBNAIL, scene(2), THUMBNAIL]),
            ([SCENE, scene(2)], [THUMBNAIL, SCENE, scene(2)]),
            ([SCENE], [(SCENE, {"subifds": 1}), THUMBNAIL]),
        ):
            self.assert_near(self.pages(self.file("tif", tiff(*pages))), np.array(wanted), 0)

    def test_no_photograph_is_taken_for_a_thumbnail(self):
        source = self.file("tif", tiff(SCENE, scene(2, 48, 32), scene(3)))
        self.assertIn("differ in size", self.refusal(source))

    def test_pages_with_different_profiles_are_not_read_as_one(self):
        pages = [(SCENE, {"extratags": [(34675, 7, 8, bytes([n]) * 8)]}) for n in (1, 2)]
        self.assertIn("differ in size or kind", self.refusal(self.file("tif", tiff(*pages))))

    def test_a_kind_that_cannot_be_read_is_not_called_damaged(self):
        grey = tiff((SCENE[..., 0].astype(np.uint16), {"photometric": "minisblack"}))
        said = self.refusal(self.file("tif", with_tag(grey, 258, 12)))
        self.assertIn("export a TIFF of 8 or 16 bits", said)
        self.assertNotIn("damaged", said)

    def test_half_floats_are_read_where_libvips_can(self):
        light = (SCENE / 255).astype(np.float16)
        half = self.file("tif", tiff(light))
        if subprocess.run(["vips", "avg", half], capture_output=True, check=False).returncode:
            self.assertIn("export a TIFF of 8 or 16 bits", self.refusal(half))
            return
        full = self.file("tif", tiff(light.astype(np.float32)))
        results = [shown(self.transfer(source, "png")) for source in (half, full)]
        self.assert_near(*results, 0)

    def test_a_heic_with_two_images(self):
        two = self.heif("heic", SCENE, scene(2))
        self.assert_near(self.pages(self.unchanged(two, "heic")), np.array([SCENE, scene(2)]), 2)
        second = two.read_bytes().replace(b"pitm\0\0\0\0\0\1", b"pitm\0\0\0\0\0\2")
        for source, primary in ((two, SCENE), (self.file("heic", second), scene(2))):
            self.assert_near(shown(self.unchanged(source, "png")), primary, 2)
            self.assertIn("only the primary one", self.said)
        self.assert_near(self.pages(self.heif("heic", SCENE, scene(2, 64, 64))), SCENE[None], 2)
        self.assertIn("is left out", self.said)

    def test_jpegs_that_only_make_libjpeg_warn(self):
        plain, progressive = jpeg(SCENE), jpeg(SCENE, progressive=True)
        scan, table = plain.index(b"\xff\xda"), plain.index(b"\xff\xdb")
        last_scan = progressive.rindex(b"\xff\xc4")
        video = b"\0\0\0\x18ftypmp42" + bytes(3000)
        wanted = shown(self.unchanged(self.file("jpg", plain), "png"))
        for name, data in {
            "scan header": plain[: scan + 11] + bytes(3) + plain[scan + 14 :],
            "padding in the header": plain[:table] + bytes(4) + plain[table:],
            "padding before the end": plain[:-2] + bytes(40) + plain[-2:],
            "padding between scans": progressive[:last_scan] + bytes(40) + progressive[last_scan:],
            "JFIF version": plain.replace(b"JFIF\0\x01", b"JFIF\0\x03"),
            "padding after the end": plain + bytes(3000),
            "trailer": plain + video,
        }.items():
            with self.subTest(name):
                self.assert_near(shown(self.unchanged(self.file("jpg", data), "png")), wanted, 0)

    def test_a_harmless_warning_hides_no_damage(self):
        data = jpeg(SCENE)
        table, middle = data.index(b"\xff\xdb"), len(data) * 2 // 3
        for rest in (data[table:middle], data[table:middle] + data[-2:]):
            self.assertIn("damaged", self.refusal(self.file("jpg", data[:table] + bytes(4) + rest)))

    def test_raw_under_a_tiff_s_name_never_gives_its_preview(self):
        sensor = (SCENE[..., 0].astype(np.uint16), {"photometric": "minisblack"})
        preview, plain = scene(1, 24, 16), tiff(SCENE)
        (directory,) = struct.unpack("<I", plain[4:8])

        def marked(signature):
            """With its directory moved to the end, to make room."""
            return (
                plain[:4]
                + struct.pack("<I", len(plain))
                + signature
                + plain[8 + len(signature) :]
                + plain[directory:256]
            )

        self.unchanged(self.file("tif", marked(b"no signature")), "png")
        for name, data in {
            "Phase One": marked(b"IIIICwaR"),
            "Canon": marked(b"CR\x02\0"),
            "Nikon": tiff((preview, {"subfiletype": 1, "subifds": 1}), sensor),
            "Kodak": tiff((preview, {"subifds": 1}), sensor),
            "DNG": tiff(SCENE, extratags=[(50706, 1, 4, b"\1\4\0\0")]),
            "Pentax": with_tag(tiff(sensor), 262, 32803),
            "EOS-1Ds": tiff(preview, extratags=[(271, 2, 0, "Canon")]) + b"\1" * 2000000,
        }.items():
            with self.subTest(name):
                self.assertIn("RAW file", self.refusal(self.file("tif", data)))

    def test_a_picture_over_the_limit_is_refused_from_its_header(self):
        """It has no pixels, so any attempt to decode it would call it damaged."""
        data = tiff(SCENE, compression="zlib", rowsperstrip=64)
        for tag in (256, 257, 278):
            data = with_tag(data, tag, 150000)
        self.shoot(frames=())
        huge = self.put("in/a/huge.tif", data)
        self.assertIn("over the limit of 20 gigapixels", self.refusal(huge))
        self.assertIn("over the limit", self.refusal(self.file("jpg", jpeg(SCENE)), example=huge))
        self.run_all(status=1)
        self.assertIn("over the limit", self.read("a/huge.tif.error.txt"))

    def test_a_picture_that_is_not_done_gets_a_note(self):
        self.shoot()
        names = ("2.ppm", "3.tga", "4.bmp", "5.pcx")
        for name in names:
            Image.fromarray(SCENE).save(self.root / "in/a" / name)
        self.run_all(status=1)
        for name in names:
            self.assertIn("export a TIFF", self.read(f"a/{name}.error.txt"))


if __name__ == "__main__":
    unittest.main()
