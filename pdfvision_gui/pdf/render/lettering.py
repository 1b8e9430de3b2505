"""Draw a line of our own words. MuPDF brings fonts for every script, which Pillow does not."""

from __future__ import annotations

import html
import math

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.pdf.render.draw import white_pixmap

_TALLEST = 2_000
_STYLE = (
    "@page {margin: 0} body, p {margin: 0}"
    " * {font-family: sans-serif; font-size: 7px; color: #444; overflow-wrap: break-word}"
)


def draw_lines(lines: list[str], width: int, scale: float) -> pymupdf.Pixmap:
    """A picture `width` pixels wide, as tall as the wrapped lines need."""
    printable = ("".join(c if c.isprintable() else "\ufffd" for c in line) for line in lines)
    story = pymupdf.Story("".join(f"<p>{html.escape(line)}</p>" for line in printable), _STYLE)
    _, (*_, bottom) = story.place((1, 1, width / scale - 1, _TALLEST))
    pixmap = white_pixmap(width, math.ceil((bottom + 1) * scale))
    device = mupdf.fz_new_draw_device(mupdf.fz_scale(scale, scale), pixmap.this)
    mupdf.fz_draw_story(story.this, device, mupdf.FzMatrix())
    mupdf.fz_close_device(device)
    return pixmap
