"""Notice what a damaged file has lost. MuPDF shows such pages as blank, and says nothing."""

from __future__ import annotations

import mmap
import re
import zlib
from collections.abc import Iterator
from enum import Enum, auto

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.text.page import Notice
from pdfvision_gui.pdf.view import PageView

_LOSS = re.compile(
    "unknown keyword|syntax error in content stream|too many syntax errors|cannot find XObject"
    "|content stream (is not|part)|object is not a stream|read error|incorrect data check"
    "|stack overflow|cannot (load|parse) object"
)
_CORRUPT_OBJECT = re.compile("(syntax error|corrupt object stream).*\ncannot load object")
_CUT_STREAM = "premature end of data in flate filter"
_OBJECT = re.compile(rb"\d+\s+\d+(\s+o|\s*$)")
_BACK_LINKS = {"Parent", "P", "Dest", "A", "B", "Metadata", "PieceInfo", "Thumb"}

_DAMAGED = Notice(
    "page_damaged",
    "Part of this page cannot be read, so its text may be incomplete. "
    "Get a fresh copy of the PDF from its source.",
    "error",
    gap=True,
)
_UPDATE_LOST = Notice(
    "update_truncated",
    "The file ends in the middle of its last saved change, so this page may be an older version. "
    "Get a fresh copy of the PDF from its source.",
    "error",
    gap=True,
)
_TRUNCATED = Notice(
    "file_truncated",
    "The end of the file is missing. Nothing on this page seems to be lost.",
)


class Ending(Enum):
    WHOLE = auto()
    CUT = auto()
    CUT_IN_UPDATE = auto()


def file_ending(data: bytes | mmap.mmap) -> Ending:
    end = data.rfind(b"%%EOF")
    if end >= 0 and not _OBJECT.search(data[end : end + 1024]):
        return Ending.WHOLE
    # A linearized file has an end mark near its start, which closes no revision.
    first = end == data.find(b"%%EOF") and b"/Linearized" in data[:1024]
    return Ending.CUT if end < 0 or first else Ending.CUT_IN_UPDATE


def interpret(pdf: pymupdf.Document, number: int) -> tuple[PageView, bool]:
    """Load a page and build its display list, and tell whether that lost any content."""
    pymupdf.TOOLS.mupdf_warnings()
    view = PageView(pdf[number - 1])
    lost_markup = _CORRUPT_OBJECT.search(pymupdf.TOOLS.mupdf_warnings())
    view.contents  # noqa: B018
    warnings = pymupdf.TOOLS.mupdf_warnings()
    lost = bool(_LOSS.search(warnings)) or (_CUT_STREAM in warnings and not _only_untidy(view))
    if lost:
        # A damaged font is complained of only when it is loaded, and other pages may use it too.
        pymupdf.TOOLS.store_shrink(100)
    return view, lost or bool(lost_markup)


def damage_notices(view: PageView, ending: Ending, *, lost_content: bool) -> Iterator[Notice]:
    mended = ending is not Ending.WHOLE or view.page.parent.is_repaired
    if lost_content or (mended and _lacks_objects(view)):
        yield _DAMAGED
    elif ending is Ending.CUT_IN_UPDATE:
        yield _UPDATE_LOST
    elif ending is Ending.CUT:
        yield _TRUNCATED


def _only_untidy(view: PageView) -> bool:
    """Some programs write empty compressed streams, or leave out the checksum."""
    pdf = view.page.parent
    untidy = False
    for xref in view.page.get_contents():
        if "Flate" in pdf.xref_get_key(xref, "Filter")[1]:
            packed = pdf.xref_stream_raw(xref)
            inflater = zlib.decompressobj(-zlib.MAX_WBITS)
            try:
                inflater.decompress(packed[2:])
            except zlib.error:
                return False
            if packed.strip() and not inflater.eof:
                return False
            untidy |= len(inflater.unused_data) < 4
    return untidy


def _lacks_objects(view: PageView) -> bool:
    """Whether the page, or a font, picture or annotation of it, is no longer in the file."""
    page = view.pdf_page.obj()
    pending = [page, mupdf.pdf_page_resources(view.pdf_page)]
    seen: set[int] = set()
    while pending:
        item = pending.pop()
        if number := mupdf.pdf_to_num(item):
            if number in seen:
                continue
            seen.add(number)
            if mupdf.pdf_is_null(item):
                return True
        pending += (mupdf.pdf_array_get(item, i) for i in range(mupdf.pdf_array_len(item)))
        pending += (
            mupdf.pdf_dict_get_val(item, index)
            for index in range(mupdf.pdf_dict_len(item))
            if mupdf.pdf_to_name(mupdf.pdf_dict_get_key(item, index)) not in _BACK_LINKS
        )
    return not mupdf.pdf_dict_len(page)
