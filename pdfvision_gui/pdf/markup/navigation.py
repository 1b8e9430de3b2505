"""Page sizes, the outline and clickable links: what a viewer needs beside pictures."""

from __future__ import annotations

import math
from typing import Any

from pymupdf import mupdf

from pdfvision_gui.core.geometry import PageGeometry
from pdfvision_gui.core.navigation import Destination, OutlineEntry, PageLink
from pdfvision_gui.pdf.document import OpenDocument
from pdfvision_gui.pdf.view import PageView

_DAMAGE = (RuntimeError, ValueError, mupdf.FzErrorBase)


def page_geometries(document: OpenDocument) -> list[PageGeometry]:
    """A page too damaged to have a size gets that of the one before it."""
    geometries = [PageGeometry(612, 792)]
    for index in range(document.info.page_count):
        try:
            geometries.append(PageView(document.pdf[index]).geometry)
        except (*_DAMAGE, IndexError):
            geometries.append(geometries[-1])
    return geometries[1:]


def read_outline(document: OpenDocument) -> list[OutlineEntry]:
    return [
        OutlineEntry(level, title, _destination(document, entry.uri))
        for level, title, entry in _walk(document.pdf.outline)
    ]


def _walk(first: object) -> list[tuple[int, str, Any]]:
    entries = []
    pending: list[tuple[int, Any]] = [(0, first)]
    while pending:
        level, entry = pending.pop()
        if entry and entry.this.m_internal:
            entries.append((level, entry.title or "", entry))
            pending += (level, entry.next), (level + 1, entry.down)
    return entries


def page_links(document: OpenDocument, number: int) -> list[PageLink]:
    view = document.view(number)
    return [
        PageLink(
            view.box(mupdf.FzRect(link.m_internal.rect)),
            _destination(document, uri) if uri.startswith("#") else uri,
        )
        for link in mupdf.fz_load_links(view.page.this)
        if (uri := link.m_internal.uri)
    ]


def _destination(document: OpenDocument, uri: str | None) -> Destination:
    try:
        index, x, y = document.pdf.resolve_link(uri) if uri and uri[0] == "#" else (-1, 0, 0)
        if index < 0:
            return Destination(None)
        x, y = (0 if math.isnan(value) else value for value in (x, y))
        return Destination(index + 1, PageView(document.pdf[index]).box((x, y, x, y)))
    except (*_DAMAGE, IndexError):
        return Destination(None)
