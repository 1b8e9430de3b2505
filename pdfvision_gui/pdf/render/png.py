"""Encode pictures of pages."""

import io

import png


def encode_png(rgb: bytes, width: int) -> bytes:
    """Unfiltered and lightly compressed: for print, as small as Pillow's in a fifth of the time."""
    stride, stream = 3 * width, io.BytesIO()
    rows = (rgb[start : start + stride] for start in range(0, len(rgb), stride))
    writer = png.Writer(width, len(rgb) // stride, greyscale=False, compression=1)
    writer.write_packed(stream, rows)
    return stream.getvalue()
