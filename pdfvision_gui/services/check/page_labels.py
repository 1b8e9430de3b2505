"""Find the pages that a printed page number, such as F-3 or 56, stands for."""

from __future__ import annotations

import re

from pdfvision_gui.core.text.folding import fold
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.search.queries import build_queries

_FRONT_MATTER = range(-4, 31)
"""How far a page's place in the file may lie from the number printed on it."""
_NUMBER_IN_MARGIN = re.compile(r"(?:page )?[- ]*(\w+(?:-\w+)?)[- ]*(?:(?:of|/) ?\d+)?")


def pages_labelled(document: Document, label: str) -> tuple[int, ...]:
    """By the PDF's own labels, or else by what is printed at the head or foot of its pages."""
    wanted, count = _plain(label), document.info.page_count
    near = None
    if wanted.isdecimal():
        near = [number for step in _FRONT_MATTER if 1 <= (number := int(wanted) + step) <= count]
    labelled = [s.number for s in document.surveys(near) if s.label and _plain(s.label) == wanted]
    if labelled:
        return tuple(labelled)
    pages = document.pages(near, only_for=build_queries([label]))
    return tuple(page.number for page in pages if wanted in _printed_numbers(page))


def _printed_numbers(page: Page) -> set[str]:
    """A page number stands alone in the first or last line, or apart at one end of it."""
    if not page.layers or not (rows := page.layers[0].rows):
        return set()
    layer = page.layers[0]
    edges = min(rows, key=lambda row: row.frame.top), max(rows, key=lambda row: row.frame.top)
    # More cells than these make a table's row, whose last figure is no page number.
    cells = [row.cells[end] for row in edges if 1 <= len(row.cells) <= 3 for end in (0, -1)]
    found = (_NUMBER_IN_MARGIN.fullmatch(_plain(layer.shown(cell))) for cell in cells)
    return {match[1] for match in found if match}


def _plain(label: str) -> str:
    return re.sub(r" ?- ?", "-", fold(label).text.casefold().strip())
