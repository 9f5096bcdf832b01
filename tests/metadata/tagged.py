"""Builds files with metadata, byte by byte, and reads them back with ExifTool."""

import json
import pathlib
import struct
import subprocess
import sys
import zlib

sys.path.append(str(pathlib.Path(__file__).resolve().parents[1] / "daemon"))

from studio import ROOT, StudioTest, picture, vips

__all__ = ["ROOT", "picture", "vips"]

BYTE, ASCII, SHORT, LONG, RATIONAL, UNDEFINED, SRATIONAL = 1, 2, 3, 4, 5, 7, 10
EXIF, GPS, MAKER_NOTE = 0x8769, 0x8825, 0x927C
XMP_LABEL = b"http://ns.adobe.com/xap/1.0/\0"
SPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
}


def structure(tags, order="<", big=False, pixels=b""):
    """A TIFF structure. A tag is (type, values), or a dict for a directory. The values may be a
    function of their own offset. Pixels start at offset 16."""
    word = "Q" if big else "I"
    size = struct.calcsize(word)
    out = bytearray(16 if pixels else 8) + pixels

    def directory(entries):
        count = struct.pack(order + ("Q" if big else "H"), len(entries))
        start = len(out)
        out.extend(count + bytes(len(entries) * (4 + 2 * size) + size))
        for i, (tag, entry) in enumerate(sorted(entries.items())):
            kind, values = (
                (LONG, [directory(entry)]) if isinstance(entry, dict) else entry
            )
            values = values(len(out)) if callable(values) else values
            code = {SHORT: "H", LONG: "I", RATIONAL: "I", SRATIONAL: "i"}.get(kind, "B")
            packed = isinstance(values, bytes)
            data = (
                values
                if packed
                else struct.pack(f"{order}{len(values)}{code}", *values)
            )
            number = (
                len(data)
                // struct.calcsize(code)
                // (1 + (kind in (RATIONAL, SRATIONAL)))
            )
            if len(data) > size:
                out.extend(data + bytes(len(data) % 2))
                data = struct.pack(order + word, len(out) - len(data) - len(data) % 2)
            at = start + len(count) + i * (4 + 2 * size)
            struct.pack_into(
                f"{order}HH{word}{size}s", out, at, tag, kind, number, data
            )
        return start

    first = directory(tags)
    head = ("HHHQ", 43, 8, 0, first) if big else ("HI", 42, first)
    struct.pack_into(
        order + "2s" + head[0], out, 0, b"II" if order == "<" else b"MM", *head[1:]
    )
    return bytes(out)


def tiff(tags, order="<", big=False):
    """16 by 16 pixels."""
    pixels = bytes(i * 7 % 200 + 20 for i in range(768))
    layout = {256: 16, 257: 16, 259: 1, 262: 2, 273: 16, 277: 3, 278: 16, 279: 768}
    own = {tag: (SHORT, [value]) for tag, value in layout.items()} | {
        258: (SHORT, [8] * 3)
    }
    return structure(own | tags, order, big, pixels)


def jpeg(exif=None, xmp=None, resources=b"", order="<"):
    bodies = [(0xE1, b"Exif\0\0" + structure(exif, order))] if exif else []
    bodies += [(0xE1, XMP_LABEL + xmp)] if xmp else []
    for at in range(0, len(resources), 60000):
        bodies.append((0xED, b"Photoshop 3.0\0" + resources[at : at + 60000]))
    segments = (
        struct.pack(">BBH", 255, marker, len(body) + 2) + body
        for marker, body in bodies
    )
    return b"\xff\xd8" + b"".join(segments) + picture(suffix=".jpg[strip]", size=32)[2:]


def png(*chunks):
    """With the chunks after the pixels."""
    plain = picture(suffix=".png[strip]", size=32)
    framed = (
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c))
        for c in chunks
    )
    return plain[:-12] + b"".join(framed) + plain[-12:]


def text(words, encoding="utf-8"):
    return ASCII, words.encode(encoding) + b"\0"


def packet(elements="", attributes=""):
    spaces = " ".join(f'xmlns:{prefix}="{space}"' for prefix, space in SPACES.items())
    return (
        f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF {spaces}><rdf:Description rdf:about="" '
        f"{attributes}>{elements}</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def bag(name, items):
    items = "".join(f"<rdf:li>{item}</rdf:li>" for item in items)
    return f"<{name}><rdf:Bag>{items}</rdf:Bag></{name}>"


def dataset(number, content):
    return struct.pack(">BBBH", 0x1C, 2, number, len(content)) + content


def resource(number, content):
    return (
        struct.pack(">4sHHI", b"8BIM", number, 0, len(content))
        + content
        + bytes(len(content) % 2)
    )


def path_records(knots):
    records = struct.pack(">H24xHH22x", 6, 0, knots)
    return records + b"".join(
        struct.pack(">H6i", 2, *[i * 999] * 6) for i in range(knots)
    )


def apple_note():
    """Its offsets count from its own start."""
    identifier = b"00000000-1111-2222-3333-444444444444\0\0"
    entry = struct.pack(">HHHIII", 1, 0x11, ASCII, len(identifier), 32, 0)
    return UNDEFINED, b"Apple iOS\0\0\1MM" + entry + identifier


def canon_note(order="<"):
    """Its offsets count from the TIFF header."""
    owner = b"Owner of the camera\0"
    return (
        UNDEFINED,
        lambda at: (
            struct.pack(order + "HHHIII", 1, 9, ASCII, len(owner), at + 18, 0) + owner
        ),
    )


def exiftool(*paths):
    """The tags of each path, by group and name, as strings or lists of strings."""
    words = [
        "exiftool",
        "-j",
        "-n",
        "-G1",
        "-a",
        "-u",
        "-b",
        "-m",
        "--ICC_Profile:all",
        *paths,
    ]
    found = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
    return {
        pathlib.Path(tags["SourceFile"]): {
            name: [str(item) for item in value]
            if isinstance(value, list)
            else str(value)
            for name, value in tags.items()
        }
        for tags in found
    }


class MetadataTest(StudioTest):
    maxDiff = None

    def convert(self, sources, outputs):
        """Runs the sources, by name, through the outputs, by name. Returns the tags of each
        result by (output, source's stem), and leaves the log in self.log."""
        sections = "".join(
            f"[output {name}]\n{keys}\n" for name, keys in outputs.items()
        )
        self.put("looks/same.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
        self.put("in/a/folder.bhl", "look = ../../looks/same.cube\n" + sections)
        for name, content in sources.items():
            self.put(f"in/a/{name}", content)
        self.log = self.run_all()
        found = exiftool(*(self.out / "a" / name for name in self.outputs("a")))
        return {(path.parent.name, path.stem): tags for path, tags in found.items()}

    def assert_tags(self, tags, expected):
        """None expects a tag to be absent."""
        self.assertEqual(
            {name: tags.get(name) for name in expected}, expected, tags["SourceFile"]
        )

    def transfer(self, source, out, *words):
        """Returns what bhl said."""
        self.put("same.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
        return self.bhl("transfer", "--force", *words, source, "same.cube", out)
