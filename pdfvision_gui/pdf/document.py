"""Open PDFs inside a worker, and keep the last few open."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterator
from pathlib import Path

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.errors import (
    FileChanged,
    MalformedPdf,
    PageFailed,
    PasswordRequired,
    WrongPassword,
)
from pdfvision_gui.core.text.page import DocumentInfo, Notice, PdfFile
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
        name = Path(file.path).name
        try:
            self.pdf = _open(file.path)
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
        self._ending = file_ending(file.path)
        if not self.pdf.page_count:
            whole = self._ending is Ending.WHOLE
            raise MalformedPdf(
                f"{name} has no pages." if whole else f"{name} is cut short; no page is left."
            )
        self._views: OrderedDict[int, PageView] = OrderedDict()
        self._damaged: set[int] = set()
        self._labelled = bool(self._catalog("PageLabels").m_internal)
        xfa = bool(self._catalog("AcroForm/XFA").m_internal)
        metadata = self.pdf.metadata
        self.info = DocumentInfo(
            page_count=self.pdf.page_count,
            metadata={
                key: metadata[key] or None for key in ("title", "author", "subject", "creator")
            },
            encrypted=locked or bool(metadata["encryption"]),
            xfa=xfa,
            xfa_placeholder=xfa and self._is_placeholder(),
        )

    def view(self, number: int) -> PageView:
        """The page counted from 1. Recent pages keep their display lists."""
        view = self._views.pop(number, None) or self._load(number)
        self._views[number] = view
        if len(self._views) > _OPEN_PAGES:
            self._views.popitem(last=False)
        return view

    def damage(self, view: PageView) -> Iterator[Notice]:
        return damage_notices(view, self._ending, lost_content=view.number in self._damaged)

    def label(self, view: PageView) -> str | None:
        """The page's number as the document itself gives it, such as `iv`."""
        if not self._labelled:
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


def _open(path: str) -> pymupdf.Document:
    try:
        return pymupdf.open(path, filetype="pdf")
    except _ENGINE_ERRORS:
        # MuPDF mends a file that is cut short only if the cut falls between two objects.
        whole_objects, end, _ = Path(path).read_bytes().rpartition(b"endobj")
        return pymupdf.open(stream=whole_objects + end, filetype="pdf")


_documents: OrderedDict[PdfFile, OpenDocument] = OrderedDict()


def open_document(file: PdfFile) -> OpenDocument:
    """Open `file`, refusing if it is no longer the version that was hashed."""
    path = Path(file.path)
    try:
        status = path.stat()
    except OSError:
        raise FileChanged(f"{path.name} was moved or deleted while it was open.") from None
    if (status.st_size, status.st_mtime_ns) != file.stamp:
        raise FileChanged(f"{path.name} changed while it was open.")
    document = _documents.pop(file, None) or OpenDocument(file)
    _documents[file] = document
    if len(_documents) > _OPEN_DOCUMENTS:
        _documents.popitem(last=False)[1].pdf.close()
    return document
