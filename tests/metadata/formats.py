"""Takes metadata from every format to every other, and holds the manual's table to the result."""

import base64
import subprocess
import unittest

import tagged as t

NAMES = {"jpeg": "JPEG", "tiff": "TIFF", "png": "PNG", "webp": "WebP", "heic": "HEIC"}
NAMES |= {"avif": "AVIF", "jxl": "JPEG XL", "jp2": "JPEG 2000", "hdr": "Radiance"}
NEEDS = {"heic": "heifsave", "avif": "heifsave", "jxl": "jxlsave"}
EXIF = {
    "IFD0:Copyright": "© 2026 Stüdio 写真 (all rights)",
    "IFD0:Artist": "Åsa Ødegård",
    "IFD0:ImageDescription": "Café à Tōkyō",
    "IFD0:Make": "Apple",
    "IFD0:Model": "Camera 2",
    "IFD0:Rating": "4",
    "IFD0:XPKeywords": "größe",
    "ExifIFD:DateTimeOriginal": "2026:05:06 07:08:09",
    "ExifIFD:OffsetTimeOriginal": "+02:00",
    "ExifIFD:ExposureTime": "0.004",
    "ExifIFD:FNumber": "2.8",
    "ExifIFD:ISO": "200",
    "ExifIFD:ExposureCompensation": "-0.3333333333",
    "ExifIFD:LensModel": "EF 50mm (f/1.2)",
    "ExifIFD:LensInfo": "24 70 2.8 2.8",
    "ExifIFD:UserComment": "Привет",
    "GPS:GPSLatitude": "51.5123",
}
XMP = {
    "XMP-xmp:Rating": "4",
    "XMP-xmp:Label": "Grün 緑",
    "XMP-photoshop:Country": "Belgique",
}
IPTC = {"IPTC:Keywords": ["shoe", "röd"], "IPTC:By-line": "Zoë", "IPTC:City": "Bruges"}
IPTC_AS_XMP = {"XMP-dc:Subject": ["shoe", "röd"], "XMP-dc:Creator": "Zoë"}
IPTC_AS_XMP |= {"XMP-photoshop:City": "Bruges"}
PLACES = ("GPS:GPSLatitude", "XMP-photoshop:Country", "IPTC:City", "XMP-photoshop:City")
PATH = t.path_records(3000)
MOVABLE = {"Apple:ContentIdentifier": "00000000-1111-2222-3333-444444444444"}
FIXED = {"Canon:OwnerName": "Owner of the camera"}


def holds(tags, expected):
    """Later releases of ExifTool have renamed one tag."""
    tags = {
        name.replace("MediaGroupUUID", "ContentIdentifier"): tags[name] for name in tags
    }
    return all(tags.get(name) == value for name, value in expected.items())


def has_path(tags):
    return "base64:" + base64.b64encode(PATH).decode() in tags.values()


class Formats(t.MetadataTest):
    def sources(self, formats):
        """Each has EXIF and XMP. The JPEG and the TIFF have IPTC and a path too."""
        paths = t.resource(2000, PATH)
        apple = {0x10F: t.text("Apple"), t.EXIF: {t.MAKER_NOTE: t.apple_note()}}
        files = {
            "jpeg.jpg": t.jpeg(apple, resources=paths, order=">"),
            "tiff.tif": t.tiff(apple | {34377: (t.BYTE, paths)}, ">"),
        }
        for name in formats[2:]:
            if name != "hdr":
                files[f"{name}.{name}"] = t.picture(suffix=f".{name}[strip]", size=32)
        made = {
            name: self.put(f"made/{name}", content) for name, content in files.items()
        }

        def assignments(tags):
            lists = {k: v if isinstance(v, list) else [v] for k, v in tags.items()}
            return [
                f"-{name}={value}" for name, values in lists.items() for value in values
            ]

        words = [*assignments(EXIF | XMP), *made.values(), "-execute"]
        words += [*assignments(IPTC), made["jpeg.jpg"], made["tiff.tif"]]
        words += ["-common_args", "-q", "-q", "-m", "-n", "-overwrite_original"]
        subprocess.run(["exiftool", *words], check=True)
        canon = {0x10F: t.text("Canon"), t.EXIF: {t.MAKER_NOTE: t.canon_note()}}
        return {name: path.read_bytes() for name, path in made.items()} | {
            "canon.jpg": t.jpeg(canon)
        }

    def test_every_pair(self):
        savers = t.vips("list", "classes")
        formats = [name for name in NAMES if NEEDS.get(name, "") in savers]
        outputs = {name: f"format = {name}" for name in formats}
        for name in ("jpeg", "tiff", "png"):
            outputs[f"web-{name}"] = f"format = {name}\nmetadata = no-location"
            outputs[f"none-{name}"] = f"format = {name}\nmetadata = none"
        found = self.convert(self.sources(formats), outputs)
        manual = (t.ROOT / "docs/pictures.md").read_text()
        sources = [name for name in formats if name != "hdr"]

        def cell(output, among, *answers):
            """The word whose test all these sources pass, or "no" if none passes any."""
            for word, passes in answers:
                failing = [
                    source for source in among if not passes(found[output, source])
                ]
                if len(failing) < len(among):
                    self.assertEqual(failing, [], f"to {output}: {word}")
                    return word
            return "no"

        for output in formats:
            row = [
                NAMES[output],
                cell(output, sources, ("yes", lambda tags: holds(tags, EXIF))),
                cell(output, sources, ("yes", lambda tags: holds(tags, XMP))),
                cell(
                    output,
                    formats[:2],
                    ("yes", lambda tags: holds(tags, IPTC)),
                    ("as XMP", lambda tags: holds(tags, IPTC_AS_XMP)),
                ),
                cell(output, formats[:2], ("yes", has_path)),
                cell(output, formats[:2], ("yes", lambda tags: holds(tags, MOVABLE))),
                cell(output, ["canon"], ("yes", lambda tags: holds(tags, FIXED))),
            ]
            with self.subTest(output):
                line = "| " + " | ".join(row) + " |"
                self.assertTrue(line in manual, f"docs/pictures.md lacks {line}")

        for (output, source), tags in found.items():
            everything = EXIF | XMP | IPTC | IPTC_AS_XMP | MOVABLE | FIXED
            self.assertEqual(
                [v for k, v in tags.items() if "Warning" in k], [], (output, source)
            )
            if output.startswith("none"):
                self.assert_tags(tags, dict.fromkeys(everything))
            elif output.startswith("web-") and source != "canon":
                self.assert_tags(tags, EXIF | XMP | dict.fromkeys([*PLACES, *MOVABLE]))
                self.assertEqual(
                    has_path(tags), source in formats[:2] and output != "web-png"
                )
        for remark in (
            "hdr files cannot hold it",
            "paths were left out",
            "maker note was left",
        ):
            self.assertIn(remark, self.log)

        # What bhl has written, it can read again, pixels and all.
        again = {
            path.parent.name + path.suffix: path for path in self.out.glob("a/*/jpeg.*")
        }
        for path in (self.root / "in/a").iterdir():
            path.unlink()
        found = self.convert(
            {
                f"2-{k}": v.read_bytes()
                for k, v in again.items()
                if v.parent.name in sources
            },
            {"again": "format = jpeg"},
        )
        for source in sources:
            self.assert_tags(found["again", f"2-{source}"], EXIF | XMP)


if __name__ == "__main__":
    unittest.main()
