"""The files inside a PDF: those of a portfolio, and those attached to the file or to a page."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from contextlib import suppress

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.errors import LimitExceeded, MalformedPdf
from pdfvision_gui.core.limits import ATTACHMENT_BYTES

_SIGNATURE = b"%PDF-"
_NOT_IN_A_NAME = re.compile(r"[/\x00-\x1f\ud800-\udfff]")


def attached_files(pdf: pymupdf.Document) -> dict[str, int]:
    """The stream of each PDF inside, by a name of its own.

    A portfolio is nothing but its files, so there the others count too, and cannot be searched.
    Elsewhere they are by-products, such as an invoice's XML or a printer's settings.
    """
    document = mupdf.pdf_specifics(pdf.this)
    catalog = mupdf.pdf_dict_gets(mupdf.pdf_trailer(document), "Root")
    portfolio = bool(mupdf.pdf_is_dict(mupdf.pdf_dict_gets(catalog, "Collection")))
    streams: dict[str, int] = {}
    seen = {0}
    for specification in itertools.chain(_of_the_file(document, catalog), _on_pages(document)):
        embedded = mupdf.pdf_dict_gets(specification, "EF")
        xref = mupdf.pdf_to_num(mupdf.pdf_dict_getsa(embedded, "UF", "F"))
        name = _name(specification)
        if xref not in seen and (portfolio or _is_pdf(document, xref, name)):
            copies = (f"{name} ({copy})" for copy in itertools.count(2))
            streams[next(n for n in itertools.chain([name], copies) if n not in streams)] = xref
            seen.add(xref)
    return streams


def attached_bytes(pdf: pymupdf.Document, xref: int, name: str) -> bytes:
    # Measured first, since a few kilobytes can inflate to fill the memory.
    stream = mupdf.pdf_open_stream_number(mupdf.pdf_specifics(pdf.this), xref)
    if mupdf.fz_skip(stream, ATTACHMENT_BYTES + 1) > ATTACHMENT_BYTES:
        raise LimitExceeded(
            f"{name} is over the limit of {ATTACHMENT_BYTES / 1e6:,.0f} MB for a file in a PDF.",
            "Save it as a file of its own.",
        )
    content: bytes = pdf.xref_stream(xref)
    if _SIGNATURE not in content[:1024]:
        raise MalformedPdf(f"{name} is not a PDF.", "Save it, and open it in its own program.")
    return content


def _of_the_file(document: mupdf.PdfDocument, catalog: mupdf.PdfObj) -> Iterator[mupdf.PdfObj]:
    named = mupdf.pdf_load_name_tree(document, mupdf.pdf_new_name("EmbeddedFiles"))
    for index in range(mupdf.pdf_dict_len(named)):
        yield mupdf.pdf_dict_get_val(named, index)
    yield from _items(mupdf.pdf_dict_gets(catalog, "AF"))


def _on_pages(document: mupdf.PdfDocument) -> Iterator[mupdf.PdfObj]:
    for index in range(mupdf.pdf_count_pages(document)):
        with suppress(mupdf.FzErrorBase):  # A lost page is reported when it is read.
            page = mupdf.pdf_lookup_page_obj(document, index)
            for annotation in _items(mupdf.pdf_dict_gets(page, "Annots")):
                if (specification := mupdf.pdf_dict_gets(annotation, "FS")).m_internal:
                    yield specification


def _items(array: mupdf.PdfObj) -> Iterator[mupdf.PdfObj]:
    return (mupdf.pdf_array_get(array, index) for index in range(mupdf.pdf_array_len(array)))


def _name(specification: mupdf.PdfObj) -> str:
    path = mupdf.pdf_to_text_string(mupdf.pdf_dict_getsa(specification, "UF", "F"))
    return _NOT_IN_A_NAME.sub("_", re.split(r"[/\\]", path)[-1]).strip() or "attachment"


def _is_pdf(document: mupdf.PdfDocument, xref: int, name: str) -> bool:
    if name.lower().endswith(".pdf"):
        return True
    try:
        stream = mupdf.pdf_open_stream_number(document, xref)
        return all(mupdf.fz_read_byte(stream) == byte for byte in _SIGNATURE)
    except mupdf.FzErrorBase:
        return False
