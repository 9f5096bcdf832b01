"""CIEDE2000 by Little-CMS, since libvips's own dE00 fails four of Sharma's 34 test pairs."""

import ctypes
import pathlib
import struct
import subprocess
import tempfile

MOST_PIXELS = 40_000
HEADER_BYTES = 64  # of a .v file
Lab = ctypes.c_double * 3

lcms = ctypes.CDLL("liblcms2.so.2")
lcms.cmsCIE2000DeltaE.restype = ctypes.c_double
lcms.cmsCIE2000DeltaE.argtypes = [Lab] * 2 + [ctypes.c_double] * 3


def lab_of(path):
    """Pixels from all over. As vips dE00 does, this takes RGB for sRGB, whatever its profile."""
    with tempfile.TemporaryDirectory() as folder:
        out = pathlib.Path(folder) / "lab.v"
        subprocess.run(["vips", "colourspace", path, out, "lab"], check=True)
        data = out.read_bytes()
    width, height, bands = struct.unpack_from("3i", data, 4)
    places = range(0, width * height, width * height // MOST_PIXELS | 1)
    return [Lab(*struct.unpack_from("3f", data, HEADER_BYTES + 4 * bands * i)) for i in places]


def mean_delta_e(a, b):
    pairs = list(zip(lab_of(a), lab_of(b), strict=True))
    return sum(lcms.cmsCIE2000DeltaE(x, y, 1, 1, 1) for x, y in pairs) / len(pairs)
