"""Typeset the ticked memo of a pack."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Any

import pymupdf

from pdfvision_gui.core.highlight import Section

_PAGE = pymupdf.paper_rect("a4")
# The lower margin leaves room for Letter paper too.
_BODY = pymupdf.Rect(56, 50, _PAGE.width - 56, _PAGE.height - 76)
_FOOTER = pymupdf.Rect(_BODY.x0, _BODY.y1 + 8, _BODY.x1, _BODY.y1 + 40)


class _Typesetter:
    def __init__(self, style: str, pictures: str) -> None:
        self.stream = io.BytesIO()
        self.positions: list[Any] = []
        """Of the links and their targets."""
        self.bookmarks: list[list[object]] = []
        self.page_count = 0
        self._style, self._pictures = style, pymupdf.Archive(pictures)
        self._writer = pymupdf.DocumentWriter(self.stream, "compress")
        self._new_page()

    def add(self, section: Section) -> None:
        story = self._story(section.html)
        more, filled = story.place(self._room)
        if (more or section.new_page) and self._room != _BODY:
            self._new_page()
            story = self._story(section.html)
            more, filled = story.place(self._room)
        self.bookmarks.append([section.level, section.bookmark, self.page_count, self._room.y0])
        while True:
            # PyMuPDF takes only a plain function here.
            story.element_positions(
                lambda p: self.positions.append(p), {"page_num": self.page_count}
            )
            story.draw(self._device)
            if not more:
                break
            self._new_page()
            more, filled = story.place(self._room)
        self._room.y0 = min(filled[3], _BODY.y1 - 1)

    def close(self) -> None:
        self._writer.end_page()
        self._writer.close()

    def _story(self, html: str) -> pymupdf.Story:
        return pymupdf.Story(html, self._style, archive=self._pictures)

    def _new_page(self) -> None:
        if self.page_count:
            self._writer.end_page()
        self._device = self._writer.begin_page(_PAGE)
        self.page_count += 1
        footer = self._story(f'<p class="aside footer">{self.page_count}</p>')
        footer.place(_FOOTER)
        footer.draw(self._device)
        self._room = pymupdf.Rect(_BODY)


def save_typeset(
    sections: Sequence[Section], style: str, title: str, pictures: str, target: str
) -> None:
    """Links within the HTML become links within the PDF. Images are in the folder `pictures`."""
    setter = _Typesetter(style, pictures)
    for section in sections:
        setter.add(section)
    setter.close()
    with pymupdf.Story.add_pdf_links(setter.stream, setter.positions) as pdf:
        pdf.set_toc(setter.bookmarks, collapse=2)
        pdf.set_metadata({"title": title})
        pdf.subset_fonts()
        pdf.save(target, garbage=3, deflate=True)
