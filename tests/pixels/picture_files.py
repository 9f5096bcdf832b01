"""Builds picture files as other programs write them, and reads results as a viewer would."""

import base64
import io
import itertools
import struct
import subprocess
import unittest
import zlib

import numpy as np
import tifffile
from PIL import Image, ImageCms
from studio import PLAIN, StudioTest, vips

D65 = (0.3127, 0.3290)
SRGB = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
ADOBE = ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06))
P3 = ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060))
BT2020 = ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046))
# Bends each channel, so that it shows whether the colours were understood.
BENT = "LUT_1D_SIZE 3\n0.05 0 0\n0.65 0.5 0.35\n1 1 0.9\n"


def needs_loader(name):
    """libvips can be built without some of them."""
    return unittest.skipUnless(f"({name})" in vips("list", "classes"), f"libvips has no {name}")


def scene(seed=1, width=96, height=64):
    """Smooth patches of colour, as 8-bit sRGB."""
    coarse = np.random.default_rng(seed).integers(40, 216, (3, 4, 3), np.uint8)
    return np.asarray(Image.fromarray(coarse).resize((width, height), Image.BICUBIC))


def decode(values):
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def encode(light):
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * abs(light) ** (1 / 2.4) - 0.055)


def to_xyz(primaries):
    corners = np.array([[x, y, 1 - x - y] for x, y in primaries]).T
    white = np.array([*D65, 1 - sum(D65)]) / D65[1]
    return corners * np.linalg.solve(corners, white)


def light_in(primaries, srgb):
    return decode(srgb / 255) @ (np.linalg.inv(to_xyz(primaries)) @ to_xyz(SRGB)).T


def as_bytes(values):
    return (np.clip(values, 0, 1) * 255).round().astype(np.uint8)


def encoded(pixels, kind, **options):
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, kind, **options)
    return stream.getvalue()


def jpeg(pixels, **options):
    return encoded(pixels, "JPEG", quality=98, subsampling=0, **options)


def png(pixels, **chunks):
    data, added = encoded(pixels, "PNG"), b""
    for name, body in chunks.items():
        typed = name.encode() + body
        added += struct.pack(">I", len(body)) + typed + struct.pack(">I", zlib.crc32(typed))
    return data[:33] + added + data[33:]


def tiff(*pages, bigtiff=False, byteorder="<", **options):
    """Each page is an array, or an array and its own options. The directory comes first."""
    stream = io.BytesIO()
    with tifffile.TiffWriter(stream, bigtiff=bigtiff, byteorder=byteorder) as writer:
        for page in pages:
            pixels, own = page if isinstance(page, tuple) else (page, {})
            writer.write(pixels, **({"photometric": "rgb", "metadata": None} | options | own))
    return stream.getvalue()


def exr(rgba, primaries=None):
    """Uncompressed, in half floats."""
    height, width, _ = rgba.shape
    box = struct.pack("<4i", 0, 0, width - 1, height - 1)
    channels = b"".join(bytes([c, 0]) + struct.pack("<4i", 1, 0, 1, 1) for c in b"ABGR") + b"\0"
    attributes = [
        (b"channels", b"chlist", channels),
        (b"compression", b"compression", b"\0"),
        (b"dataWindow", b"box2i", box),
        (b"displayWindow", b"box2i", box),
        (b"lineOrder", b"lineOrder", b"\0"),
        (b"pixelAspectRatio", b"float", struct.pack("<f", 1)),
        (b"screenWindowCenter", b"v2f", bytes(8)),
        (b"screenWindowWidth", b"float", struct.pack("<f", 1)),
    ]
    if primaries:
        numbers = struct.pack("<8f", *itertools.chain(*primaries), *D65)
        attributes.append((b"chromaticities", b"chromaticities", numbers))
    head = b"v/1\x01\x02\0\0\0"
    for name, kind, value in attributes:
        head += name + b"\0" + kind + b"\0" + struct.pack("<i", len(value)) + value
    rows = [
        struct.pack("<2i", y, 8 * width) + row[:, ::-1].T.astype("<f2").tobytes()
        for y, row in enumerate(rgba)
    ]
    offsets = len(head) + 1 + 8 * height + len(rows[0]) * np.arange(height, dtype="<u8")
    return head + b"\0" + offsets.astype("<u8").tobytes() + b"".join(rows)


def profile_of(path):
    done = subprocess.run(
        ["vipsheader", "-f", "icc-profile-data", path], capture_output=True, env=PLAIN, check=False
    )
    data = io.BytesIO(base64.b64decode(done.stdout))
    return ImageCms.ImageCmsProfile(data) if done.stdout else None


def shown(path):
    """A PNG or JPEG in sRGB, by its profile, which it must have."""
    with Image.open(path) as image:
        own = io.BytesIO(image.info["icc_profile"])
        srgb = ImageCms.createProfile("sRGB")
        return np.asarray(ImageCms.profileToProfile(image, own, srgb, 1, "RGB"))


class PixelsTest(StudioTest):
    def setUp(self):
        super().setUp()
        self.put("bent.cube", BENT)
        self.count = itertools.count()

    def file(self, suffix, content):
        return self.put(f"{next(self.count)}.{suffix}", content)

    def converted(self, pixels, suffix):
        """As libvips saves it. The suffix may have options."""
        path = self.root / f"{next(self.count)}.{suffix}"
        vips("copy", self.file("png", png(pixels)), path)
        return self.root / path.name.partition("[")[0]

    def heif(self, suffix, *pictures, nclx=None, options=()):
        path = self.root / f"{next(self.count)}.{suffix}"
        words = ["-A", "-p", "speed=9"] if suffix == "avif" else ["-p", "preset=ultrafast"]
        words += ["-q", "90", "-p", "chroma=444", "-o", path, *options]
        sources = [self.file("png", png(pixels)) for pixels in pictures]
        subprocess.run(["heif-enc", *words, *sources], capture_output=True, check=True)
        if nclx:
            data = path.read_bytes()
            at = data.index(b"colrnclx") + 8
            path.write_bytes(data[:at] + struct.pack(">2H", *nclx) + data[at + 4 :])
        return path

    def transfer(self, source, suffix, *options, example="bent.cube"):
        out = self.root / f"{next(self.count)}.{suffix}"
        self.said = self.bhl("transfer", *options, source, example, out)
        return out

    def unchanged(self, source, suffix, *options):
        return self.transfer(source, suffix, "--strength=0", *options)

    def refusal(self, source, example="bent.cube"):
        said = self.bhl("transfer", source, example, "refused.tif", status=1)
        self.assertFalse((self.root / "refused.tif").exists())
        return said

    def assert_near(self, found, wanted, limit):
        """By the mean difference of their values."""
        self.assertEqual(found.shape, wanted.shape)
        self.assertLessEqual(abs(found.astype(float) - wanted).mean(), limit)


def bent(srgb):
    """What BENT makes of 8-bit sRGB."""
    nodes = np.loadtxt(BENT.splitlines()[1:])
    return np.dstack(
        [np.interp(srgb[..., k], [0, 127.5, 255], 255 * nodes[:, k]) for k in range(3)]
    )
