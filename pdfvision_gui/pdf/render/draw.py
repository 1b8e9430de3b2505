"""Draw parts of a page."""

from __future__ import annotations

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.errors import LimitExceeded
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.limits import PIXELS_PER_RENDER
from pdfvision_gui.pdf.view import PageView


def white_pixmap(width: int, height: int) -> pymupdf.Pixmap:
    # PyMuPDF's own blank pixmap simulates a printing press, which is slow and dulls every colour.
    pixmap = mupdf.fz_new_pixmap(mupdf.fz_device_rgb(), width, height, mupdf.FzSeparations(), 0)
    mupdf.fz_clear_pixmap_with_value(pixmap, 255)
    return pymupdf.Pixmap("raw", pixmap)


def draw(view: PageView, region: Box, size: tuple[int, int], turn: int = 0) -> pymupdf.Pixmap:
    """`region` as displayed, turned `turn` degrees more, in exactly `size` RGB pixels."""
    width, height = size
    if width * height > PIXELS_PER_RENDER:
        raise LimitExceeded(
            f"{width:,} × {height:,} pixels is over the limit of {PIXELS_PER_RENDER:,} a picture.",
            "Choose a smaller scale or a smaller region.",
        )
    shown = view.geometry.to_display(region).turned(turn)
    matrix = (
        pymupdf.Matrix(turn)
        * pymupdf.Matrix(1, 0, 0, 1, -shown.left, -shown.top)
        * pymupdf.Matrix(width / shown.width, height / shown.height)
    )
    pixmap = white_pixmap(width, height)
    device = mupdf.fz_new_draw_device(mupdf.FzMatrix(), pixmap.this)
    clip = mupdf.FzRect(0, 0, width, height)
    for drawn in (view.contents, view.markup):
        mupdf.fz_run_display_list(drawn, device, mupdf.FzMatrix(*matrix), clip, mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return pixmap


def draw_region(view: PageView, region: Box, scale: float, turn: int = 0) -> pymupdf.Pixmap:
    """`region` at `scale` pixels per point."""
    return draw(view, region, view.geometry.rotated(turn).pixel_size(region, scale), turn)
