"""Encode pictures of pages."""

import struct

from isal import isal_zlib

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGB, _NO_FILTER = 8, 2, b"\0"


def encode_png(rgb: bytes, width: int) -> bytes:
    """Pillow and MuPDF filter every row, at several times the cost and little gain on print."""
    stride, pixels = 3 * width, memoryview(rgb)
    rows = [pixels[start : start + stride] for start in range(0, len(rgb), stride)]
    header = struct.pack(">IIBBxxx", width, len(rows), _BITS, _RGB)
    data = isal_zlib.compress(_NO_FILTER.join([b"", *rows]), 2)
    return _SIGNATURE + _chunk(b"IHDR" + header) + _chunk(b"IDAT" + data) + _chunk(b"IEND")


def _chunk(named: bytes) -> bytes:
    return struct.pack(">I", len(named) - 4) + named + struct.pack(">I", isal_zlib.crc32(named))
