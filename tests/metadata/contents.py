"""Metadata as cameras, phones and editors really write it."""

import os
import subprocess
import unittest
import zlib

import tagged as t

THREE = {name: f"format = {name}" for name in ("jpeg", "tiff", "png")}
WEB = {f"web-{name}": keys + "\nmetadata = no-location" for name, keys in THREE.items()}
EXIF_SPACE = "http://ns.adobe.com/exif/1.0/"


def raw_profile(kind, data):
    lines = f"\n{kind}\n{len(data):8}\n" + data.hex("\n", -36) + "\n"
    return f"zTXtRaw profile type {kind}\0\0".encode() + zlib.compress(lines.encode())


class Contents(t.MetadataTest):
    def test_texts_survive_in_any_encoding(self):
        words = "© 2026 Studïo"
        latin = {0x8298: t.text(words, "cp1252"), 0x13B: t.text("写真", "shift_jis")}
        utf8 = 129, words.encode() + b"\0"
        iptc = t.dataset(116, words.encode("cp1252"))
        iptc += t.dataset(55, b"20260506") + t.dataset(60, b"070809+0200")
        xmp = t.packet(f"<xmp:Label>{words}</xmp:Label>").decode()
        sources = {
            "exif.jpg": t.jpeg(latin),
            "exif3.jpg": t.jpeg({0x8298: utf8, t.EXIF: {0xA434: utf8}}, order=">"),
            "big.tif": t.tiff(
                latin | {t.EXIF: {0x829D: (t.RATIONAL, [28, 10])}}, ">", big=True
            ),
            "late.png": t.png(
                raw_profile("exif", b"Exif\0\0" + t.structure(latin)),
                b"tEXtCopyright\0" + words.encode("latin-1"),
            ),
            "iptc.tif": t.tiff({33723: (t.LONG, iptc + bytes(-len(iptc) % 4))}, ">"),
            "wide.tif": t.tiff({700: (t.BYTE, ("\ufeff" + xmp).encode("utf-16-le"))}),
            "windows.jpg": t.jpeg(xmp=xmp.encode("cp1252") + b"\0"),
        }
        found = self.convert(sources, THREE | WEB)
        for output in THREE | WEB:
            for source in ("exif", "big", "late"):
                (path,) = self.out.glob(f"a/{output}/{source}.*")
                for _, value in latin.values():
                    self.assertIn(value, path.read_bytes(), path)
                self.assertIn("IFD0:Copyright", found[output, source])
            self.assert_tags(found[output, "big"], {"ExifIFD:FNumber": "2.8"})
            both = dict.fromkeys(["IFD0:Copyright", "ExifIFD:LensModel"], words)
            self.assert_tags(found[output, "exif3"], both)
            notice = "XMP-dc:Rights" if "png" in output else "IPTC:CopyrightNotice"
            for source in ("iptc", "late"):
                self.assert_tags(found[output, source], {notice: words})
            for source in ("wide", "windows"):
                self.assert_tags(found[output, source], {"XMP-xmp:Label": words})
        date = {"XMP-photoshop:DateCreated": "2026:05:06 07:08:09+02:00"}
        self.assert_tags(found["png", "iptc"], date)

    def test_xmp_of_any_size(self):
        history = [f"document {i:060}" for i in range(2500)]
        elements = t.bag("dc:relation", history)
        xmp = t.packet(
            elements + "<photoshop:City>Bruges</photoshop:City>", 'xmp:Rating="5"'
        )
        whole = {
            "XMP-dc:Relation": history,
            "XMP-xmp:Rating": "5",
            "XMP-photoshop:City": "Bruges",
        }
        self.transfer(self.put("large.tif", t.tiff({700: (t.BYTE, xmp)})), "large.jpg")
        divided = (self.root / "large.jpg").read_bytes()
        first = divided.partition(t.XMP_LABEL)[2].partition(b"<?xpacket end")[0]
        self.assertIn(b'Rating="5"', first)
        sources = {
            "1.jpg": divided,
            "2.png": t.png(b"iTXtXML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(xmp)),
        }
        found = self.convert(sources, THREE | WEB | {"webp": "format = webp"})
        self.assertEqual(len(found), 14)
        for (output, _), tags in found.items():
            self.assert_tags(
                tags, whole | ({"XMP-photoshop:City": None} if "web-" in output else {})
            )
            self.assertEqual("XMP-xmpNote:HasExtendedXMP" in tags, "jpeg" in output)

    def test_no_location_goes_by_namespace(self):
        core = "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/"
        elements = (
            f'<GPSLatitude xmlns="{EXIF_SPACE}">SECRET</GPSLatitude>'
            f'<City xmlns="{t.SPACES["photoshop"]}"><![CDATA[SECRET]]></City>'
            f'<ü:State xmlns:ü="{t.SPACES["photoshop"]}">SECRET</ü:State>'
            '<LocationShown xmlns="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"><rdf:Bag>'
            '<rdf:li rdf:parseType="Resource"><Name>SECRET</Name></rdf:li></rdf:Bag></LocationShown>'
            f'<xmp:Pantry><rdf:Description xmlns:e="{EXIF_SPACE}" e:GPSLongitude="SECRET"/>'
            f'</xmp:Pantry><c:CreatorContactInfo xmlns:c="{core}" c:CiAdrCity="Studio town"/>'
            '<State xmlns="urn:job">approved</State><Allocation xmlns="urn:job">page 3</Allocation>'
        )
        drone = 'xmlns:d="http://www.dji.com/drone-dji/1.0/" d:GpsLongtitude="SECRET"'
        xmp = t.packet(elements, drone)
        gps = {t.GPS: {0x12: t.text("SECRET")}}
        copies = t.resource(1060, xmp) + t.resource(1058, t.structure(gps))
        copies += t.resource(1028, t.dataset(90, b"SECRET")) + t.resource(
            4000, b"SECRET"
        )
        sources = {
            "1.jpg": t.jpeg(gps | {700: (t.BYTE, xmp)}, xmp, copies),
            "2.tif": t.tiff(gps | {700: (t.BYTE, xmp), 34377: (t.BYTE, copies)}),
            "3.png": t.png(
                raw_profile("xmp", xmp),
                b"eXIf" + t.structure(gps),
                b"tEXtPlace\0SECRET",
            ),
            "damaged.jpg": t.jpeg(xmp=xmp[:-30]),
        }
        self.convert(sources, THREE | WEB)
        self.assertEqual(len(self.outputs("a")), 24)
        for name, content in self.outputs("a").items():
            self.assertEqual(b"SECRET" in content, not name.startswith("web"), name)
            for words in (
                () if "damaged" in name else (b"Studio town", b"approved", b"page 3")
            ):
                self.assertIn(words, content, name)
        self.assertIn("XMP was left out, because it is damaged", self.log)

    def test_what_is_no_longer_true_goes(self):
        google = "http://ns.google.com/photos/1.0/"
        xmp = t.packet(
            f'<Directory xmlns="{google}container/"><rdf:Seq/></Directory>'
            "<xmp:Thumbnails><rdf:Alt><rdf:li>OLD</rdf:li></rdf:Alt></xmp:Thumbnails>",
            f'xmlns:c="{google}camera/" c:MotionPhoto="1" c:MicroVideoOffset="9" xmp:Rating="3" '
            'xmlns:t="http://ns.adobe.com/tiff/1.0/" t:Orientation="6" t:ImageWidth="32" '
            'xmlns:g="http://ns.adobe.com/hdr-gain-map/1.0/" g:Version="1.0" '
            'photoshop:ICCProfile="Adobe RGB (1998)"',
        )
        photo = {
            0xA001: (t.SHORT, [0xFFFF]),
            0xA002: (t.SHORT, [32]),
            0xA005: {1: t.text("R03")},
        }
        source = t.jpeg(
            {0x112: (t.SHORT, [6]), t.EXIF: photo}, xmp, t.resource(1036, b"OLD")
        )
        outputs = {
            "same": "",
            "small": "size = 16\nprofile = srgb",
            "turned": "format = jp2",
        }
        found = self.convert({"1.jpg": source}, outputs)
        for name, content in self.outputs("a").items():
            self.assertNotRegex(
                content, b"OLD|MotionPhoto|MicroVideo|Directory|g:Version", name
            )
        self.assertIn("attached to the source was left out", self.log)
        names = ["IFD0:Orientation", "XMP-tiff:Orientation", "ExifIFD:ExifImageWidth"]
        names += ["XMP-tiff:ImageWidth", "XMP-xmp:Rating", "ExifIFD:ColorSpace"]
        names += ["InteropIFD:InteropIndex", "XMP-photoshop:ICCProfileName"]
        height = found["same", "1"]["File:ImageHeight"]
        for output, values in {
            "same": ["6", "6", "32", "32", "3", "65535", "R03", "Adobe RGB (1998)"],
            "small": ["6", "6", "16", "16", "3", "1", None, None],
            "turned": ["1", "1", height, height, "3"],
        }.items():
            self.assert_tags(found[output, "1"], dict(zip(names, values)))

    def test_a_maker_note_is_whole_or_absent(self):
        """Other values come before the note, in every amount that padding treats differently."""
        sources = {}
        for order, length in (
            (o, n) for o in "<>" for n in (0, 6, 12, 14, 16, 18, 300)
        ):
            photo = {
                t.MAKER_NOTE: t.canon_note(order),
                0x8824: (t.ASCII, b"x" * length or b"x"),
            }
            tags = {0x10F: t.text("Canon"), t.EXIF: photo}
            sources[f"{ord(order)}-{length}.jpg"] = t.jpeg(tags, order=order)
        sources["from.tif"] = t.tiff(tags, order)
        found = self.convert(sources, THREE)
        for (output, source), tags in found.items():
            kept = "Canon:OwnerName" in tags
            notes = [
                value
                for name, value in tags.items()
                if "Canon:" in name or "Note" in name
            ]
            self.assertEqual(notes, ["Owner of the camera"] * kept, (output, source))
            self.assertEqual(
                kept, output != "tiff" and source != "from", (output, source)
            )

    def test_the_xmp_file_beside_a_source(self):
        raw_settings = (
            'xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" crs:Tint="9"'
        )
        sidecar = t.packet(
            t.bag("dc:subject", ["bride", "R&amp;D"]), f'xmp:Rating="5" {raw_settings}'
        )
        iptc = t.resource(1028, t.dataset(25, b"church"))
        own = t.jpeg(
            {0x4746: (t.SHORT, [1])}, t.packet(attributes='xmp:Rating="1"'), iptc
        )
        sources = {
            "1.jpg": own,
            "1.xmp": sidecar,
            "2.tif": t.tiff({}),
            "2.tif.xmp": sidecar,
        }
        found = self.convert(sources | {"3.jpg": own, "3.XMP": sidecar[:-9]}, THREE)
        for output in THREE:
            rated = {"XMP-xmp:Rating": "5", "IFD0:Rating": None, "XMP-crs:Tint": None}
            self.assert_tags(
                found[output, "1"],
                rated | {"XMP-dc:Subject": ["church", "bride", "R&D"]},
            )
            self.assert_tags(
                found[output, "2"], rated | {"XMP-dc:Subject": ["bride", "R&D"]}
            )
            self.assert_tags(
                found[output, "3"], {"XMP-xmp:Rating": "1", "IFD0:Rating": "1"}
            )
        self.assertIn(".xmp file were left out, because it is damaged", self.log)

    def test_transfer_says_what_was_left_out_or_warned_of(self):
        self.put("plain.tif", t.tiff({}))
        self.assertEqual(self.transfer("plain.tif", "out.tif"), "")
        layers = b"Adobe Photoshop Document Data Block\0" + bytes(20)
        self.put("layers.tif", t.tiff({37724: (t.UNDEFINED, layers)}))
        self.assertIn("layers were left out", self.transfer("layers.tif", "out.tif"))
        self.put("profile.tif", t.tiff({34675: (t.UNDEFINED, bytes(range(200)))}))
        said = self.bhl(
            "transfer", "profile.tif", "looks/hero.jpg", "new.tif", status=1
        )
        self.assertRegex(said, r"profile is damaged; assign .* \(.*ICC.*\)")
        self.put("odd.tif", t.tiff({274: (t.SHORT, [1, 1, 1])}))
        self.assertRegex(
            self.transfer("odd.tif", "out.tif"), "libvips warns: .*Orientation"
        )

    def test_tiff_compression_and_pages(self):
        self.put("one.tif", t.tiff({}))
        t.vips(
            "replicate",
            self.root / "one.tif",
            self.root / "pages.tif[page-height=16]",
            4,
            3,
        )
        words = [
            "-q",
            "-overwrite_original",
            "-Artist=Al",
            "-FNumber=2.8",
            self.root / "pages.tif",
        ]
        subprocess.run(["exiftool", *words], check=True)
        codes = {"none": "1", "lzw": "5", "zip": "8"}
        source = (self.root / "pages.tif").read_bytes()
        found = self.convert(
            {"1.tif": source}, {name: f"compression = {name}" for name in codes}
        )
        pixels = set()
        for name, code in codes.items():
            expected = {
                "IFD0:Compression": code,
                "IFD2:Compression": code,
                "IFD3:Compression": None,
            }
            self.assert_tags(
                found[name, "1"],
                expected | {"IFD0:Artist": "Al", "ExifIFD:FNumber": "2.8"},
            )
            t.vips("rawsave", self.out / f"a/{name}/1.tif[n=-1]", self.root / "raw")
            pixels.add((self.root / "raw").read_bytes())
        self.assertEqual([len(raw) for raw in pixels], [64 * 48 * 3])

    def test_a_write_that_fails_ends_the_job(self):
        """A limit on the size of files stands in for a full disk."""
        self.put("1.png", t.picture(suffix=".png", size=200))
        self.put("same.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
        for suffix in ("jp2", "jpg", "tif", "png", "webp"):
            limited = [
                "sh",
                "-c",
                'trap "" XFSZ; ulimit -f 4; exec "$@"',
                "sh",
                os.environ["BHL"],
            ]
            done = subprocess.run(
                [*limited, "transfer", "1.png", "same.cube", f"out.{suffix}"],
                cwd=self.root,
                env=self.env,
                capture_output=True,
                timeout=120,
                check=False,
            )
            self.assertEqual(done.returncode, 1, suffix)
            self.assertRegex(done.stderr, b"cannot write .*: File too large")
            self.assertFalse((self.root / f"out.{suffix}").exists())


if __name__ == "__main__":
    unittest.main()
