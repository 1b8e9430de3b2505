"""Stack strips of pages into one picture, with marks, breaks and a caption."""

from __future__ import annotations

from collections.abc import Sequence

import pymupdf
from PIL import Image, ImageDraw

from pdfvision_gui.core.errors import LimitExceeded
from pdfvision_gui.core.geometry import Box, PageGeometry
from pdfvision_gui.core.limits import PIXELS_PER_RENDER
from pdfvision_gui.core.proof.plan import Strip
from pdfvision_gui.pdf.document import OpenDocument
from pdfvision_gui.pdf.render.draw import draw_region
from pdfvision_gui.pdf.render.lettering import draw_lines
from pdfvision_gui.pdf.render.png import encode_png

_MARGIN, _BREAK, _NARROWEST = 4, 9, 240
_MARK, _TINT, _GREY, _PALE = (214, 39, 40), (255, 214, 0, 60), (140, 140, 140), (240, 240, 240)


def draw_proof(
    document: OpenDocument, strips: Sequence[Strip], caption: list[str], scale: float
) -> bytes:
    """Lengths of our own are in points, and grow with `scale` as the page does."""
    margin, gap = round(_MARGIN * scale), round(_BREAK * scale)
    pictures = [_strip(document, strip, scale) for strip in strips]
    width = max(round(_NARROWEST * scale), *(picture.width for picture in pictures))
    words = _image(draw_lines(caption, width, scale))
    height = sum(picture.height + gap for picture in pictures) + words.height
    size = width + 2 * margin, height + 2 * margin
    if size[0] * size[1] > PIXELS_PER_RENDER:
        raise LimitExceeded(
            f"A proof of {size[0]:,} × {size[1]:,} pixels is over the limit of "
            f"{PIXELS_PER_RENDER:,}.",
            "Choose a smaller scale.",
        )
    proof = Image.new("RGB", size, "white")
    pen = ImageDraw.Draw(proof)
    top = margin
    for picture in pictures:
        proof.paste(picture, (margin, top))
        top += picture.height + gap
        if picture is pictures[-1]:
            pen.line((0, top - gap // 2, proof.width, top - gap // 2), _GREY, _stroke(scale / 2))
        else:
            _draw_break(pen, Box(0, top - gap, proof.width, top), scale)
    proof.paste(words, (margin, top))
    return encode_png(proof.tobytes(), proof.width)


def _strip(document: OpenDocument, strip: Strip, scale: float) -> Image.Image:
    view = document.view(strip.page)
    picture = _image(draw_region(view, strip.region, scale, strip.turn))
    pen = ImageDraw.Draw(picture, "RGBA")
    room = 1.2 * scale
    for mark in strip.marks:
        box = _in_pixels(view.geometry.rotated(strip.turn), mark, strip.region, scale)
        # Wider than the glyphs, so that the outline hides no bracket or minus sign.
        outline = Box(box.left - room, box.top - scale / 2, box.right + room, box.bottom)
        inside = outline.clamped(Box(0, 0, picture.width - 1, picture.height - 1))
        pen.rectangle(inside, _TINT, _MARK, _stroke(scale * 0.6))
    return picture


def _in_pixels(geometry: PageGeometry, box: Box, region: Box, scale: float) -> Box:
    origin = geometry.to_display(region)
    return geometry.to_display(box).moved(-origin.left, -origin.top).scaled(scale)


def _draw_break(pen: ImageDraw.ImageDraw, band: Box, scale: float) -> None:
    """A grey band with a dashed line, like nothing that the page itself could have drawn there."""
    pen.rectangle((band.left, band.top + scale, band.right, band.bottom - scale), _PALE)
    middle, dash = band.centre[1], _stroke(4 * scale)
    for left in range(0, int(band.right), 2 * dash):
        pen.line((left, middle, left + dash, middle), _GREY, _stroke(scale / 2))


def _stroke(width: float) -> int:
    return max(round(width), 1)


def _image(pixmap: pymupdf.Pixmap) -> Image.Image:
    return Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)
