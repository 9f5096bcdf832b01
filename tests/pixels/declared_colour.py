"""A picture's colours are the same in whatever way its file declares them."""

import itertools
import struct
import unittest
import zlib

import numpy as np
import tifffile
from picture_files import (
    ADOBE,
    BT2020,
    D65,
    P3,
    SRGB,
    PixelsTest,
    as_bytes,
    bent,
    decode,
    encode,
    exr,
    jpeg,
    light_in,
    needs_loader,
    png,
    profile_of,
    scene,
    shown,
    tiff,
    to_xyz,
)
from PIL import ImageCms
from studio import vips

SCENE = scene()
FIT = ("--intent", "holistic")


def camera_exif(colour_space, index):
    def directory(*entries):
        packed = b"".join(struct.pack("<HHI4s", *entry) for entry in entries)
        return struct.pack("<H", len(entries)) + packed + bytes(4)

    return (
        b"Exif\0\0II*\0\x08\0\0\0"
        + directory((0x8769, 4, 1, struct.pack("<I", 26)))
        + directory(
            (0xA001, 3, 1, struct.pack("<I", colour_space)), (0xA005, 4, 1, struct.pack("<I", 56))
        )
        + directory((1, 2, 4, index))
    )


def fractions(*numbers):
    return b"".join(struct.pack(">I", round(100000 * number)) for number in numbers)


def icc(kind, **tags):
    """A version 2 RGB profile that connects through XYZ."""
    table, data = struct.pack(">I", len(tags)), b""
    for name, body in tags.items():
        table += struct.pack(">4s2I", name.encode(), 132 + 12 * len(tags) + len(data), len(body))
        data += body + bytes(-len(body) % 4)
    head = struct.pack(">I4xI", 128 + len(table + data), 0x02400000) + kind + b"RGB XYZ "
    head += bytes(12) + b"acsp" + bytes(28) + bytes.fromhex("0000f6d6000100000000d32d")
    return head.ljust(128, b"\0") + table + data


def scanner_profile():
    """For input only: sRGB with red and green exchanged, in a table."""
    srgb = ImageCms.createProfile("sRGB")
    primaries = np.array(
        [c[0] for c in (srgb.green_colorant, srgb.red_colorant, srgb.blue_colorant)]
    )
    corners = np.array(list(itertools.product((0, 1), repeat=3))) @ primaries
    curve = decode(np.linspace(0, 1, 256)) * 65535
    numbers = [*curve, *curve, *curve, *corners.ravel() * 32768, *[0, 65535] * 3]
    head = b"mft2" + bytes(4) + bytes([3, 3, 2, 0]) + (65536 * np.eye(3)).astype(">i4").tobytes()
    table = head + struct.pack(">2H", 256, 2) + np.round(numbers).astype(">u2").tobytes()
    return icc(b"scnr", A2B0=table)


class DeclaredColour(PixelsTest):
    def assert_shows_the_scene(self, source, limit=1.0):
        self.assert_near(shown(self.transfer(source, "png")), bent(SCENE), limit)
        self.assert_near(shown(self.unchanged(source, "png", "--profile=srgb")), SCENE, limit)

    def test_a_camera_s_adobe_rgb(self):
        adobe = as_bytes(light_in(ADOBE, SCENE) ** (256 / 563))
        self.assertGreater(abs(adobe - SCENE.astype(int)).mean(), 3)
        camera = self.file("jpg", jpeg(adobe, exif=camera_exif(65535, b"R03")))
        self.assert_shows_the_scene(camera)
        self.assert_shows_the_scene(self.file("jpg", jpeg(adobe, exif=camera_exif(2, b"R98"))))
        self.assert_shows_the_scene(self.file("jpg", jpeg(SCENE, exif=camera_exif(1, b"R03"))))
        self.assert_near(shown(self.unchanged(camera, "jpg")), SCENE, 1.5)

        vips("bhl_apply", camera, self.root / "bent.cube", self.root / "by vips.png")
        self.assert_near(shown(self.root / "by vips.png"), bent(SCENE), 1)
        other, plain = self.file("png", png(scene(2))), self.file("png", png(SCENE))
        found, wanted = (self.transfer(other, "png", *FIT, example=x) for x in (camera, plain))
        self.assert_near(shown(found), shown(wanted), 1)

    def test_png_chunks(self):
        p3, linear = as_bytes(encode(light_in(P3, SCENE))), as_bytes(light_in(SRGB, SCENE))
        adobe = fractions(*D65, *itertools.chain(*ADOBE))
        srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        embedded = b"sRGB\0\0" + zlib.compress(srgb)
        for name, data in {
            "cICP over iCCP": png(p3, cICP=bytes([12, 13, 0, 1]), iCCP=embedded),
            "iCCP over gAMA": png(SCENE, iCCP=embedded, gAMA=fractions(1)),
            "sRGB over gAMA": png(SCENE, sRGB=b"\0", gAMA=fractions(1)),
            "linear": png(linear, gAMA=fractions(1)),
            "both": png(
                as_bytes(light_in(ADOBE, SCENE) ** (1 / 1.8)), gAMA=fractions(1 / 1.8), cHRM=adobe
            ),
        }.items():
            with self.subTest(name):
                self.assert_shows_the_scene(self.file("png", data))
        usual = self.file("png", png(SCENE, gAMA=fractions(0.45455)))
        self.assert_near(shown(self.unchanged(usual, "png")), SCENE, 0)
        grey = self.file("png", png(linear[..., 1], gAMA=fractions(1)))
        self.assert_near(shown(self.unchanged(grey, "png"))[..., 0], SCENE[..., 1], 1)

    def test_heif_s_colour_box(self):
        p3 = self.heif("avif", as_bytes(encode(light_in(P3, SCENE))), nclx=(12, 13))
        self.assert_shows_the_scene(p3, 1.5)
        self.assert_near(shown(self.unchanged(self.unchanged(p3, "heic"), "png")), SCENE, 2)
        light = light_in(BT2020, SCENE)
        video = np.where(light < 0.018, 4.5 * light, 1.099 * light**0.45 - 0.099)
        self.assert_shows_the_scene(self.heif("avif", as_bytes(video), nclx=(9, 14)), 2)

    @needs_loader("openexrload")
    def test_openexr_s_chromaticities(self):
        rgba = np.dstack([light_in(BT2020, SCENE), np.ones(SCENE.shape[:2])])
        out = self.transfer(self.file("exr", exr(rgba, BT2020)), "jpg")
        self.assert_near(shown(out), bent(SCENE), 1.5)

    def test_hdr_curves_are_refused_by_name(self):
        plain = self.file("png", png(SCENE))
        for code, name in ((16, "PQ"), (18, "HLG")):
            described = b"desc" + bytes(4) + struct.pack(">I", 20) + f"Rec. 2100 {name}".encode()
            for source in (
                self.heif("avif", SCENE, nclx=(9, code)),
                self.file("png", png(SCENE, cICP=bytes([9, code, 0, 1]))),
                *(
                    self.file("jpg", jpeg(SCENE, icc_profile=icc(b"mntr", **tag)))
                    for tag in (
                        {"cicp": b"cicp" + bytes([0, 0, 0, 0, 9, code, 0, 1])},
                        {"desc": described.ljust(120, b"\0")},
                    )
                ),
            ):
                self.assertIn(f"{name} curve", self.refusal(source))
            self.assertIn(f"{name} curve", self.refusal(plain, example=source))

    def test_a_profile_for_input_only(self):
        tags = [(34675, 7, len(scanner_profile()), scanner_profile())]
        swapped = SCENE[..., [1, 0, 2]]
        for pixels, space in ((swapped, "Adobe RGB"), (swapped * np.uint16(257), "ProPhoto")):
            out = self.transfer(self.file("tif", tiff(pixels, extratags=tags)), "tif")
            self.assertIn(space, self.said)
            self.assertIn(space, profile_of(out).profile.profile_description)
            self.assert_near(shown(self.unchanged(out, "png", "--profile=srgb")), bent(SCENE), 1)

        mask = np.zeros(SCENE.shape[:2], np.uint8)
        mask[:, 48:] = 255
        source = self.file("tif", tiff(swapped, extratags=tags))
        out = shown(self.transfer(source, "png", "--mask", self.file("png", png(mask))))
        self.assert_near(out, np.where(mask[..., None], bent(SCENE), SCENE), 1)

    def test_lab_has_the_white_of_profiles(self):
        srgb = ImageCms.createProfile("sRGB")
        d50 = np.array([c[0] for c in (srgb.red_colorant, srgb.green_colorant, srgb.blue_colorant)])
        self.assertGreater(abs(d50.T - to_xyz(SRGB)).max(), 0.02)
        x, y, z = np.cbrt(decode(SCENE / 255) @ d50 / d50.sum(0)).transpose(2, 0, 1)
        lab = np.dstack([(116 * y - 16) * 2.55, 500 * (x - y), 200 * (y - z)]).round()
        pixels = lab.astype(int).astype(np.uint8)
        source = self.file("tif", tiff(pixels, photometric="cielab"))
        self.assert_near(shown(self.unchanged(source, "png")), SCENE, 0.8)
        self.assert_near(tifffile.imread(self.unchanged(source, "tif")), pixels, 0)

    def test_every_output_names_its_space(self):
        savers = vips("list", "classes")
        source = self.file("png", png(SCENE))
        for suffix in ("jpg", "tif", "png", "webp", "heic", "avif") + ("jxl",) * (
            "jxlsave" in savers
        ):
            profile = profile_of(self.unchanged(source, suffix, "--metadata=none")).profile
            self.assertRegex(profile.profile_description, "sRGB|SRG_..._SRG", suffix)
        enumerated_srgb = b"colr\x01\0\0\0\0\0\x10"
        self.assertIn(enumerated_srgb, self.unchanged(source, "jp2").read_bytes())
        self.assertRegex(
            self.unchanged(source, "hdr").read_bytes(), rb"PRIMARIES= 0.6400 0.3300 0.3000"
        )
        for pixels, photometric, space in (
            (SCENE[..., 0], "minisblack", "GRAY"),
            (np.dstack([SCENE, SCENE[..., 0]]), "separated", "CMYK"),
        ):
            out = self.unchanged(self.file("tif", tiff(pixels, photometric=photometric)), "jpg")
            self.assertEqual(profile_of(out).profile.xcolor_space, space)

    def test_floats_keep_their_meaning_through_files(self):
        light = light_in(SRGB, SCENE).astype(np.float32)
        linear = self.unchanged(self.file("tif", tiff(light)), "tif")
        self.assertIn("Linear", profile_of(linear).profile.profile_description)
        self.assert_shows_the_scene(linear)
        srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        curved = tiff((SCENE / 255).astype(np.float32), extratags=[(34675, 7, len(srgb), srgb)])
        self.assert_shows_the_scene(self.file("tif", curved))
        grey = self.file("tif", tiff(light[..., 1], photometric="minisblack"))
        self.assert_near(shown(self.transfer(grey, "png")), bent(SCENE[..., [1, 1, 1]]), 1)

    def test_a_shoot_of_floats_is_fitted_as_its_frames_are(self):
        data = tiff(light_in(SRGB, SCENE)[..., 1].astype(np.float32), photometric="minisblack")
        self.put("in/folder.bhl", "example = ../looks/hero.jpg\nintent = look\nformat = png\n")
        for name in ("one/1.tif", "two/1.tif", "two/2.tif"):
            self.put(f"in/{name}", data)
        self.run_all()
        self.assert_near(shown(self.out / "one/1.png"), shown(self.out / "two/1.png"), 1.5)


if __name__ == "__main__":
    unittest.main()
