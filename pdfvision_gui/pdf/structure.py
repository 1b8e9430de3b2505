"""Run PyMuPDF's layout model on a page."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.layout.structure import Area, AreaKind, Structure
from pdfvision_gui.pdf.graphics import read_drawings
from pdfvision_gui.pdf.view import PageView

# The model draws the page at a pixel a point, and was trained on pages of office size.
_LONGEST_SIDE = 1_200


def read_structure(view: PageView, angle: float) -> Structure:
    """`angle` is the direction of the page's text, a multiple of 90°."""
    # The model's runtime would otherwise report its use to its maker.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    geometry = view.geometry
    frame = geometry.bounds.turned(-angle)
    scale = min(geometry.user_unit, _LONGEST_SIDE / max(frame.width, frame.height))

    def on_page(box: Box) -> Box:
        placed = box.scaled(1 / scale).moved(frame.left, frame.top).turned(angle)
        return placed.clamped(geometry.bounds)

    with pymupdf.open() as scratch:
        page = _upright_copy(view, scratch, angle, scale)
        page.get_layout(return_raw=True)
        areas = [_area(group, on_page) for group in page.layout_information]
    return Structure(tuple(area for area in areas if area.box.area), angle, read_drawings(view))


def _upright_copy(
    view: PageView, scratch: pymupdf.Document, angle: float, scale: float
) -> pymupdf.Page:
    """The model mistakes turned and cropped pages, and alters the page that it is given."""
    index, geometry = view.number - 1, view.geometry
    scratch.insert_pdf(
        view.page.parent, from_page=index, to_page=index, links=False, annots=False, widgets=False
    )
    to_display = mupdf.FzMatrix()
    mupdf.pdf_page_transform(view.pdf_page, mupdf.FzRect(), to_display)
    turn = -(angle + geometry.rotation) % 360
    shown = geometry.to_display(geometry.bounds).turned(turn)
    zoom = scale / geometry.user_unit
    width, height = shown.width * zoom, shown.height * zoom
    matrix = (
        pymupdf.Matrix(to_display)
        * pymupdf.Matrix(turn)
        * pymupdf.Matrix(1, 0, 0, 1, -shown.left, -shown.top)
        * pymupdf.Matrix(zoom, 0, 0, -zoom, 0, height)
    )
    page_xref, stream = scratch.page_xref(0), scratch.get_new_xref()
    transform = " ".join(f"{number:f}" for number in matrix)
    scratch.update_object(stream, "<<>>")
    scratch.update_stream(
        stream, f"{transform} cm\n".encode() + scratch[0].read_contents(), compress=False
    )
    bounds = f"[0 0 {width:f} {height:f}]"
    entries = {"MediaBox": bounds, "CropBox": bounds, "Rotate": "0", "UserUnit": "1"}
    for key, value in {**entries, "Contents": f"{stream} 0 R"}.items():
        scratch.xref_set_key(page_xref, key, value)
    return scratch[0]


def _area(group: dict[str, Any], on_page: Callable[[Box], Box]) -> Area:
    box = Box(*map(float, group["group_bbox"][:4]))
    return Area(AreaKind(group["class_name"]), on_page(box))
