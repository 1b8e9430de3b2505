"""Draw a line of our own words. MuPDF brings fonts for every script, which Pillow does not."""

from __future__ import annotations

import html
import math

import pymupdf

_TALLEST = 2_000
_STYLE = (
    "* {font-family: sans-serif; font-size: 7px; color: #444; margin: 0; overflow-wrap: break-word}"
)


def draw_lines(lines: list[str], width: int, scale: float) -> pymupdf.Pixmap:
    """A picture `width` pixels wide, as tall as the wrapped lines need."""
    printable = ("".join(c if c.isprintable() else "\ufffd" for c in line) for line in lines)
    markup = "".join(f"<p>{html.escape(line)}</p>" for line in printable)
    with pymupdf.open() as scratch:
        page = scratch.new_page(width=width / scale, height=_TALLEST)
        spare, _ = page.insert_htmlbox(page.rect, markup, css=_STYLE)
        used = pymupdf.Rect(0, 0, page.rect.width, math.ceil(_TALLEST - spare) + 1)
        return page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), clip=used)
