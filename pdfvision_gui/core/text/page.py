"""What is known about a document and its pages, as plain data that leaves a worker."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import PurePath
from typing import NamedTuple

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.geometry import Box, PageGeometry
from pdfvision_gui.core.text.context import text_in_region
from pdfvision_gui.core.text.layer import Source, TextLayer


class Notice(NamedTuple):
    """A warning in a report. With `gap` set, something that a reader sees went unsearched."""

    code: str
    message: str
    severity: str = "warning"
    gap: bool = False

    @classmethod
    def of(cls, error: PdfVisionError) -> Notice:
        return cls(error.code, str(error), "error", gap=True)


class TextStatus(StrEnum):
    """`quality.nativeTextStatus` in reports."""

    OK = "ok"
    MIXED_GLYPHS = "mixed_glyph_indices"
    UNUSABLE_GLYPHS = "unusable_glyph_indices"
    SPARSE_WITH_VISUALS = "sparse_text_with_visual_content"
    SPARSE_ON_BLANK = "sparse_text_on_blank_visual"
    EMPTY_WITH_VISUALS = "empty_but_visual_content"
    EMPTY = "empty"


@dataclass(frozen=True, slots=True)
class PdfFile:
    """Names one version of a file, so that a worker can open it and notice a change."""

    path: str
    sha256: str
    stamp: tuple[int, int]
    """Size and modification time when it was hashed."""
    password: str | None = field(default=None, repr=False)
    attachment: str | None = None
    """Names a PDF inside the file. One inside that one is `outer.pdf/inner.pdf`."""

    @property
    def name(self) -> str:
        """For people: `report.pdf`, or `annex.pdf in report.pdf`."""
        name = PurePath(self.path).name
        return f"{self.attachment} in {name}" if self.attachment else name

    @property
    def key(self) -> str:
        """The same for all copies of this PDF, and for no other."""
        return f"{self.sha256}/{self.attachment}" if self.attachment else self.sha256


class DocumentInfo(NamedTuple):
    page_count: int
    metadata: dict[str, str | None]
    """title, author, subject and creator."""
    needs_password: bool
    xfa: bool = False
    xfa_placeholder: bool = False
    """The pages only stand in for a form that we cannot read."""
    attachments: tuple[str, ...] = ()
    """The names of the PDFs directly inside it."""


class PageSurvey(NamedTuple):
    """The quick look that every page gets: can it be searched, and might a query match?"""

    number: int
    geometry: PageGeometry
    status: TextStatus
    label: str | None = None
    ocr_reason: str | None = None
    """Why only OCR can read this page, such as `scanned`; None when it needs none."""
    notices: tuple[Notice, ...] = ()
    skeleton: str | None = None
    """See `core.skeleton`. None means that no query can be ruled out."""

    @property
    def needs_ocr(self) -> bool:
        return self.ocr_reason is not None


INSET_REACH = 2.0
"""How far from the end of a line, in ems, something may stand and still be part of it."""


class InsetKind(StrEnum):
    SCAN = "scan"
    """A picture under a text layer that claims to spell it."""
    PICTURE = "picture"
    """An image or a shape in a line of text, which may be a word of it."""
    DASH = "dash"
    """A short line just before a number, which may be its minus sign."""
    BAR = "bar"
    """A dark box with nothing on it, as a redaction leaves."""


class Inset(NamedTuple):
    """Something drawn among a page's words that may change what they say."""

    box: Box
    kind: InsetKind


class Page(NamedTuple):
    """A page read in full. It is read, or its notices say why not."""

    survey: PageSurvey
    layers: tuple[TextLayer, ...] = ()
    notices: tuple[Notice, ...] = ()
    """What the full reading or OCR found beyond `survey.notices`."""
    rules: tuple[Box, ...] = ()
    """The straight lines that the page draws."""
    shades: tuple[Box, ...] = ()
    """Its tinted areas."""
    insets: tuple[Inset, ...] = ()

    @property
    def number(self) -> int:
        return self.survey.number

    def layer(self, source: Source) -> TextLayer | None:
        return next((layer for layer in self.layers if layer.source is source), None)

    def text_in(self, region: Box) -> str:
        """What a reader sees inside `region`, a line for each row."""
        return text_in_region(self.layers, region)


class OcrReading(NamedTuple):
    """What Tesseract read on one page. The layer is empty when it found no words."""

    layer: TextLayer
    language: str
    notices: tuple[Notice, ...] = ()
