"""What outputs keep of their sources, and what sidecars change."""

import struct
import unittest

from studio import SCRATCH, StudioTest, delta_e, header, picture, vips

XMP = (
    b'http://ns.adobe.com/xap/1.0/\0<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="r">'
    b'<rdf:Description xmlns:exif="e" xmlns:photoshop="p" exif:GPSLatitude="51,30.1N">'
    b"<photoshop:City>Bruges</photoshop:City><photoshop:Credit>Our Studio</photoshop:Credit>"
    b"</rdf:Description></rdf:RDF></x:xmpmeta>"
)


def tagged_jpeg():
    """Lying on its side, with a copyright and a place in both EXIF and XMP."""
    first = [
        (0x112, 3, 1, struct.pack("<I", 6)),
        (0x8298, 2, 4, b"(c)\0"),
        (0x8825, 4, 1, b"2\0\0\0"),
    ]
    gps = [(0x12, 2, 4, b"Zzq\0")]
    exif = b"Exif\0\0II*\0\x08\0\0\0"
    for entries in (first, gps):
        packed = b"".join(struct.pack("<HHI4s", *entry) for entry in entries)
        exif += struct.pack("<H", len(entries)) + packed + bytes(4)
    segments = (
        b"\xff\xe1" + struct.pack(">H", len(body) + 2) + body for body in (exif, XMP)
    )
    return b"\xff\xd8" + b"".join(segments) + picture(suffix=".jpg[strip]")[2:]


class Outputs(StudioTest):
    def test_by_default_they_are_like_their_sources(self):
        self.shoot("strength = 0", frames=())
        a, cat = self.root / "in/a", self.put("cat.png", picture(suffix=".png"))
        vips("icc_transform", cat, a / "deep.tif", "p3", "--depth=16")
        vips("icc_transform", cat, a / "ink.jpg", "cmyk")
        vips("bandjoin_const", cat, a / "alpha.png", 128)
        vips(
            "replicate",
            cat,
            a / f"pages.TIFF[page-height={header(cat)['height']}]",
            1,
            3,
        )
        vips("copy", cat, a / "lossless.webp[lossless]")
        vips("colourspace", cat, a / "float.tif", "scrgb")
        self.put("in/a/tagged.jpeg", tagged_jpeg())
        names = sorted(path.name for path in a.glob("*.*") if path.suffix != ".bhl")
        fields = [
            "width",
            "height",
            "bands",
            "format",
            "vips-loader",
            "n-pages",
            "orientation",
        ]
        fields += [
            "icc-profile-data",
            "xmp-data",
            "exif-ifd0-Copyright",
            "exif-ifd3-GPSMapDatum",
        ]

        self.run_all()
        for name in ("deep.tif", "alpha.png", "pages.TIFF", "lossless.webp"):
            self.assertEqual(delta_e(a / name, self.out / "a" / name), 0, name)
        self.shoot(frames=())
        self.run_all()
        self.assertEqual(sorted(self.outputs("a")), names)
        for name in names:
            source, output = header(a / name), header(self.out / "a" / name)
            kept = [field for field in fields if field in source]
            self.assertEqual(
                [output.get(k) for k in kept], [source[k] for k in kept], name
            )

    def test_every_format_shows_the_same_picture(self):
        formats = {
            "jpeg": "jpg",
            "tiff": "tif",
            "png": "png",
            "webp": "webp",
            "jp2": "jp2",
        }
        savers = vips("list", "classes")
        formats |= {x: x for x in ("heic", "avif") if "heifsave" in savers}
        formats |= {x: x for x in ("jxl",) if "jxlsave" in savers}
        self.shoot(
            "strength = 0\n"
            + "".join(f"[output {x}]\nformat = {x}\n" for x in formats),
            (),
        )
        a, cat = self.root / "in/a", self.put("cat.png", picture(suffix=".png"))
        vips("icc_transform", cat, a / "deep.tif", "p3", "--depth=16")
        vips("icc_transform", cat, a / "ink.tif", "cmyk")
        d50, deep = (
            bytes.fromhex("0000f6d6000100000000d32d"),
            (a / "deep.tif").read_bytes(),
        )
        self.assertIn(d50, deep)
        self.put("in/a/odd.tif", deep.replace(d50, d50[:-1] + b"\x2c", 1))
        self.run_all()

        def seen(path, name):
            """In sRGB, and from so far that compression does not show."""
            words = ["srgb", "--embedded", "--input-profile=srgb", "--depth=8"]
            vips(
                "icc_transform",
                path,
                SCRATCH / "near.v",
                *words,
                "--black-point-compensation",
            )
            vips("shrink", SCRATCH / "near.v", SCRATCH / name, 8, 8)
            return SCRATCH / name

        for name in ("deep", "ink", "odd"):
            source = seen(a / f"{name}.tif", "source.v")
            for folder, suffix in formats.items():
                output = self.out / f"a/{folder}/{name}.{suffix}"
                self.assertLess(delta_e(source, seen(output, "output.v")), 1, output)

    def test_jpeg_quality(self):
        self.shoot(
            "[output plain]\nformat = png\n[output best]\n[output low]\nquality = 40"
        )
        self.run_all()
        for name, quality in (("best", 95), ("low", 40)):
            vips(
                "copy",
                self.out / "a/plain/1.png",
                SCRATCH / f"q.jpg[Q={quality},subsample-mode=off]",
            )
            self.assertEqual(
                delta_e(SCRATCH / "q.jpg", self.out / f"a/{name}/1.jpg"), 0
            )

    def test_renditions(self):
        self.shoot(
            "[output master]\nformat = tiff\ndepth = 16\n"
            "[output web]\nformat = png\nsize = 32\nprofile = srgb\n[output huge]\nsize = 9000",
            frames=(),
        )
        vips(
            "icc_transform",
            self.put("cat.jpg", picture()),
            self.root / "in/a/1.jpg",
            "p3",
        )
        self.run_all()
        master, web = self.out / "a/master/1.tif", self.out / "a/web/1.png"
        self.assertEqual(header(master)["format"], "ushort")
        self.assertEqual(header(web)["width"], "32")
        self.assertEqual(header(self.out / "a/huge/1.jpg")["width"], "64")
        vips("icc_transform", master, SCRATCH / "srgb.v", "srgb", "--depth=8")
        vips("resize", SCRATCH / "srgb.v", SCRATCH / "small.v", 0.5)
        self.assertLess(delta_e(SCRATCH / "small.v", web), 0.7)

    def test_a_workers_first_frame_is_made_like_its_later_ones(self):
        """They are kept in different ways between their outputs."""
        outputs = "[output master]\nformat = tiff\n[output web]\nsize = 32"
        for fit in ("once", "each"):
            self.shoot(f"fit = {fit}\n{outputs}", frames=("1.jpg", "2.jpg", "3.jpg"))
            self.run_all("--workers=1")
            for name in ("master", "web"):
                files = [path.read_bytes() for path in (self.out / "a" / name).iterdir()]
                self.assertEqual(files, files[:1] * 3)

    def test_metadata(self):
        self.shoot(
            "[output all]\n[output web]\nmetadata = no-location\n[output none]\nmetadata = none"
        )
        self.put("in/a/1.jpg", tagged_jpeg())
        self.run_all()
        words = (b"(c)", b"Our Studio", b"Zzq", b"Bruges", b"51,30.1N")
        found = {
            k: [word in data for word in words] for k, data in self.outputs("a").items()
        }
        self.assertEqual(found["all/1.jpg"], [True] * 5)
        self.assertEqual(found["web/1.jpg"], [True, True, False, False, False])
        self.assertEqual(found["none/1.jpg"], [False] * 5)
        for thumbnail in (self.out / "a/.proof").iterdir():
            self.assertFalse(any(word in thumbnail.read_bytes() for word in words))

        vips("autorot", self.out / "a/all/1.jpg", SCRATCH / "upright.v")
        self.assertEqual(header(self.out / "a/none/1.jpg")["height"], "64")
        self.assertLess(delta_e(SCRATCH / "upright.v", self.out / "a/none/1.jpg"), 2)

    def test_raw_and_psd_are_never_decoded(self):
        self.with_faults()
        self.shoot(frames=("1.jpg", "1.CR2", "2.NEF", "3.psd"))
        self.run_all(status=1)
        self.assertEqual(list(self.outputs()), ["a/1.jpg"])
        self.assertFalse((self.out / "a/1.CR2.error.txt").exists())
        self.assertTrue((self.out / "a/2.NEF.waiting.txt").exists())
        self.assertIn("export a TIFF", self.read("a/3.psd.error.txt"))
        decoded = [line for line in self.system_log() if line.startswith("decode")]
        self.assertIn(f"decode {self.root}/in/a/1.jpg", decoded)
        self.assertNotRegex("".join(decoded), "CR2|NEF|psd")


if __name__ == "__main__":
    unittest.main()
