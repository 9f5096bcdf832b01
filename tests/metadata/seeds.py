"""Writes a small file of each format, with every kind of block, into the folder that is named."""

import pathlib
import struct
import sys
import zlib

import tagged as t

XMP = t.packet(
    t.bag("dc:subject", ["a"]) + "<photoshop:City>Ely</photoshop:City>",
    'xmp:Rating="1"',
)
IPTC = t.dataset(25, b"r\xf6d") + t.dataset(55, b"20260506") + t.dataset(90, b"Ely")
RESOURCES = (
    t.resource(1028, IPTC)
    + t.resource(2000, t.path_records(1))
    + t.resource(1036, b"x")
)
PHOTO = {0x829D: (t.RATIONAL, [28, 10]), 0x9286: (t.UNDEFINED, b"UNICODE\0a\0")}
TAGS = {
    0x8298: t.text("Al\0Bo"),
    0x4746: (t.SHORT, [1]),
    t.GPS: {2: (t.RATIONAL, [5, 2] * 3)},
}
TAGS |= {t.EXIF: PHOTO | {t.MAKER_NOTE: t.canon_note()}}
BLOCKS = {700: (t.BYTE, XMP), 34377: (t.BYTE, RESOURCES)}
EXTENSION = (
    b"http://ns.adobe.com/xmp/extension/\0"
    + bytes(32)
    + struct.pack(">II", len(XMP), 0)
    + XMP
)


def box(content):
    return struct.pack(">I", len(content) + 4) + content


def stored_brotli(data):
    return ((len(data) - 1) << 4 | 1 << 20).to_bytes(3, "little") + data + b"\3"


seeds = {
    "jpg": t.jpeg(TAGS, XMP, RESOURCES),
    "extended.jpg": b"\xff\xd8\xff\xe1"
    + struct.pack(">H", len(EXTENSION) + 2)
    + EXTENSION,
    "tif": t.tiff(TAGS | BLOCKS),
    "big.tif": t.tiff(TAGS | BLOCKS, ">", big=True),
    "png": t.png(
        b"eXIf" + t.structure(TAGS),
        b"iTXtXML:com.adobe.xmp\0\0\0\0\0" + XMP,
        b"tEXtRaw profile type iptc\0\niptc\n9\n" + RESOURCES.hex().encode(),
        b"zTXtAuthor\0\0" + zlib.compress(b"Al"),
    ),
    "jxl": box(b"Exif\0\0\0\0" + t.structure(TAGS))
    + box(b"brobxml " + stored_brotli(XMP)),
}
for suffix, content in seeds.items():
    (pathlib.Path(sys.argv[1]) / f"seed.{suffix}").write_bytes(content)
