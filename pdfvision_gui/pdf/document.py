"""Open PDFs inside a worker, and keep the last few open."""

from __future__ import annotations

import mmap
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pymupdf
from cachetools import LRUCache
from pymupdf import mupdf

from pdfvision_gui.core.errors import (
    FileChanged,
    LimitExceeded,
    MalformedPdf,
    PageFailed,
    PasswordRequired,
    WrongPassword,
)
from pdfvision_gui.core.limits import PDF_PAGES
from pdfvision_gui.core.text.page import DocumentInfo, Notice, PdfFile
from pdfvision_gui.pdf.attachments import attached_bytes, attached_files
from pdfvision_gui.pdf.damage import Ending, damage_notices, file_ending, interpret
from pdfvision_gui.pdf.view import PageView

_OPEN_DOCUMENTS = 4
_OPEN_PAGES = 4
_LONGEST_LABEL = 200
_ENGINE_ERRORS = (RuntimeError, ValueError, IndexError, mupdf.FzErrorBase)
_PLACEHOLDER_LENGTH = 1_500

pymupdf.TOOLS.mupdf_display_errors(False)


class OpenDocument:
    def __init__(self, file: PdfFile) -> None:
        name = file.name
        try:
            self.pdf, self._ending = _open_attachment(file) if file.attachment else _open(file.path)
        except _ENGINE_ERRORS as error:
            raise MalformedPdf(f"{name} is not a PDF, or is too damaged to open.") from error
        if not self.pdf.is_pdf:
            raise MalformedPdf(f"{name} is not a PDF, whatever its name says.")
        # Asking `needs_pass` after `authenticate` would break decryption.
        locked = bool(self.pdf.needs_pass)
        if locked and not file.password:
            raise PasswordRequired(f"{name} is locked with a password.")
        if locked and not self.pdf.authenticate(file.password):
            raise WrongPassword(f"That password does not open {name}.")
        if not self.pdf.page_count:
            whole = self._ending is Ending.WHOLE
            raise MalformedPdf(
                f"{name} has no pages." if whole else f"{name} is cut short; no page is left."
            )
        if self.pdf.page_count > PDF_PAGES:
            raise LimitExceeded(
                f"{name} has {self.pdf.page_count:,} pages, over the limit of {PDF_PAGES:,}.",
                "Split it into several PDFs.",
            )
        self._views: LRUCache[int, PageView] = LRUCache(_OPEN_PAGES)
        self._damaged: set[int] = set()
        self.has_layers = bool(self._catalog("OCProperties").m_internal)
        self.is_labelled = bool(self._catalog("PageLabels").m_internal)
        xfa = bool(self._catalog("AcroForm/XFA").m_internal)
        metadata = self.pdf.metadata
        self.info = DocumentInfo(
            page_count=self.pdf.page_count,
            metadata={
                key: metadata[key] or None for key in ("title", "author", "subject", "creator")
            },
            needs_password=locked,
            xfa=xfa,
            xfa_placeholder=xfa and self._is_placeholder(),
        )
        """Without `attachments`, since finding them takes a look at every page."""

    @cached_property
    def attachments(self) -> dict[str, int]:
        return attached_files(self.pdf)

    def view(self, number: int) -> PageView:
        """The page counted from 1. Recent pages keep their display lists."""
        if number not in self._views:
            self._views[number] = self._load(number)
        return self._views[number]

    def damage(self, view: PageView) -> Iterator[Notice]:
        return damage_notices(view, self._ending, lost_content=view.number in self._damaged)

    def label(self, view: PageView) -> str | None:
        """The page's number as the document itself gives it, such as `iv`."""
        if not self.is_labelled:
            return None
        # PyMuPDF's own `get_label` reads all the rules anew for each page.
        label: str = mupdf.fz_page_label(view.page.this, " " * _LONGEST_LABEL, _LONGEST_LABEL)
        return label.encode(errors="replace").decode() or None

    def _load(self, number: int) -> PageView:
        try:
            view, lost_content = interpret(self.pdf, number)
            if lost_content:
                self._damaged.add(number)
        except _ENGINE_ERRORS as error:
            raise PageFailed(
                f"Page {number} is damaged or missing from the file.", MalformedPdf.default_remedy
            ) from error
        return view

    def _catalog(self, path: str) -> mupdf.PdfObj:
        trailer = mupdf.pdf_trailer(mupdf.pdf_specifics(self.pdf.this))
        return mupdf.pdf_dict_getp(trailer, f"Root/{path}")

    def _is_placeholder(self) -> bool:
        """A form that only XFA describes has no fields, and one page that asks for Adobe Reader."""
        if mupdf.pdf_to_bool(self._catalog("NeedsRendering")):
            return True
        if self.pdf.page_count > 1 or mupdf.pdf_array_len(self._catalog("AcroForm/Fields")):
            return False
        text = self.view(1).text_page.extractText()
        return len(text) < _PLACEHOLDER_LENGTH and ("adobe" in text.lower() or not text.strip())


def _open(path: str) -> tuple[pymupdf.Document, Ending]:
    with (
        Path(path).open("rb") as stream,
        mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        try:
            return pymupdf.open(path, filetype="pdf"), file_ending(data)
        except _ENGINE_ERRORS:
            # MuPDF mends a file that is cut short only if the cut falls between two objects.
            whole_objects, end, _ = data[:].rpartition(b"endobj")
            return pymupdf.open(stream=whole_objects + end, filetype="pdf"), file_ending(data)


def _open_attachment(file: PdfFile) -> tuple[pymupdf.Document, Ending]:
    assert file.attachment
    around, _, name = file.attachment.rpartition("/")
    outer = open_document(replace(file, attachment=around or None))
    content = attached_bytes(outer.pdf, outer.attachments[name], file.name)
    return pymupdf.open(stream=content, filetype="pdf"), file_ending(content)


class _OpenDocuments(LRUCache[PdfFile, OpenDocument]):
    def __missing__(self, file: PdfFile) -> OpenDocument:
        document = self[file] = OpenDocument(file)
        return document

    def popitem(self) -> tuple[PdfFile, OpenDocument]:
        file, document = super().popitem()
        document.pdf.close()
        return file, document


_documents = _OpenDocuments(_OPEN_DOCUMENTS)


def open_document(file: PdfFile) -> OpenDocument:
    """Open `file`, refusing if it is no longer the version that was hashed."""
    path = Path(file.path)
    try:
        status = path.stat()
    except OSError:
        raise FileChanged(f"{path.name} was moved or deleted while it was open.") from None
    if (status.st_size, status.st_mtime_ns) != file.stamp:
        raise FileChanged(f"{path.name} changed while it was open.")
    return _documents[file]
