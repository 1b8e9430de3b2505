"""What the tools that read some pages at a time have in common."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, PositiveInt

from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.mcp.call import (
    AttachmentName,
    Call,
    CursorText,
    FilePath,
    OcrSwitch,
    Omitted,
    Setting,
)
from pdfvision_gui.mcp.cursors import Cursors, Position
from pdfvision_gui.services.documents.document import Document

_MOST_PAGES = 50


class PagedCall(Call):
    file_path: FilePath
    pages: Annotated[list[PositiveInt], Field(min_length=1, max_length=_MOST_PAGES)] | Omitted = (
        Field(default=None, description="In the order wanted. All if left out. Not with cursor.")
    )
    max_pages: int = Field(default=10, ge=1, le=_MOST_PAGES, description="Pages in one answer.")
    ocr: OcrSwitch = False
    cursor: CursorText = None
    attachment: AttachmentName = None

    def opened(self, setting: Setting) -> tuple[Document, Position, list[int]]:
        """The PDF, where this answer starts, and the pages from there on."""
        if self.pages and self.cursor is not None:
            raise InvalidArgument("A cursor already holds its pages.", "Pass one or the other.")
        document = setting.root.open(self.file_path).attachment(self.attachment)
        start = Position(self.pages[0], then=self.pages[1:]) if self.pages else Position()
        if self.cursor is not None:
            start = self._cursors(document).position(self.cursor)
        to_the_end = range(start.page + 1, document.info.page_count + 1)
        later = to_the_end if start.then is None else start.then
        return document, start, document.selection([start.page, *later])

    def next_cursor(self, document: Document, start: Position, rest: list[int], skip: int) -> str:
        """`rest` are the pages still to come, and `skip` how much of the first was given."""
        then = None if start.then is None else rest[1:]
        return self._cursors(document).at(Position(rest[0], skip, then))

    def _cursors(self, document: Document) -> Cursors:
        return Cursors(self.name, document, {"ocr": self.ocr})
