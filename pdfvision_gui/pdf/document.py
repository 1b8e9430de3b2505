"""Open PDFs inside a worker, and keep the last few open."""

from __future__ import annotations

from collections import OrderedDict
from pathlib import Path

import pymupdf

from pdfvision_gui.core.errors import (
    FileChanged,
    MalformedPdf,
    PasswordRequired,
    WrongPassword,
)
from pdfvision_gui.core.page import DocumentInfo, PdfFile
from pdfvision_gui.pdf.view import PageView

_OPEN_DOCUMENTS = 4
_OPEN_PAGES = 4

pymupdf.TOOLS.mupdf_display_errors(False)


class OpenDocument:
    def __init__(self, file: PdfFile) -> None:
        name = Path(file.path).name
        try:
            self.pdf = pymupdf.open(file.path, filetype="pdf")
        except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
            raise MalformedPdf(f"{name} is not a readable PDF.") from error
        if not self.pdf.is_pdf:
            raise MalformedPdf(f"{name} is not a PDF, whatever its name says.")
        # Asking `needs_pass` after `authenticate` would break decryption.
        locked = bool(self.pdf.needs_pass)
        if locked and not file.password:
            raise PasswordRequired(f"{name} is locked with a password.")
        if locked and not self.pdf.authenticate(file.password):
            raise WrongPassword(f"That password does not open {name}.")
        if not self.pdf.page_count:
            raise MalformedPdf(f"{name} has no pages.")
        metadata = self.pdf.metadata
        self.info = DocumentInfo(
            page_count=self.pdf.page_count,
            metadata={
                key: metadata[key] or None for key in ("title", "author", "subject", "creator")
            },
            encrypted=locked or bool(metadata["encryption"]),
        )
        self._views: OrderedDict[int, PageView] = OrderedDict()

    def view(self, number: int) -> PageView:
        """The page counted from 1. Recent pages keep their display lists."""
        view = self._views.pop(number, None) or PageView(self.pdf[number - 1])
        self._views[number] = view
        if len(self._views) > _OPEN_PAGES:
            self._views.popitem(last=False)
        return view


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
