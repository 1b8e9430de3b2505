"""Copy the pages of a PDF, and nothing that a reader does not see.

The copy is a new file, so earlier revisions, attachments, scripts and metadata stay behind.
"""

from __future__ import annotations

import io
import math
from contextlib import suppress
from itertools import groupby

import pymupdf
from PIL import Image
from pymupdf import mupdf

from pdfvision_gui.core.errors import PageFailed
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.highlight import SeenWords
from pdfvision_gui.pdf.document import OpenDocument
from pdfvision_gui.pdf.layers import has_hidden_layer
from pdfvision_gui.pdf.render.draw import draw_region
from pdfvision_gui.pdf.view import TEXT_FLAGS, PageView

_SCALE, _MOST_PIXELS, _JPEG_QUALITY = 2.5, 20_000_000, 85
_IMAGES = "fill-image", "fill-imgmask"
_SMALLEST_COVER = 4
"""In points. A thinner fill is a rule or an underline."""


def may_conceal(view: PageView) -> bool:
    """Whether a page may hold more than it shows, in ways that its text layers do not mark."""
    return (
        _has_markup(view) or _has_layers(view) or _has_clipped_text(view) or _covers_picture(view)
    )


def clean_copy(source: OpenDocument, flattened: SeenWords) -> pymupdf.Document:
    """The `flattened` pages become pictures of themselves, over the words that they show."""
    copy = pymupdf.open()
    for flat, group in groupby(range(1, source.info.page_count + 1), flattened.__contains__):
        numbers = list(group)
        if flat:
            for number in numbers:
                _add_picture(copy, source, number, flattened[number])
        else:
            pages = {"from_page": numbers[0] - 1, "to_page": numbers[-1] - 1}
            copy.insert_pdf(source.pdf, **pages, links=0, annots=0, widgets=0, final=0)
    for page in copy:
        # Pages may share one list of resources, with the forms that a flattened page drew.
        if page.number + 1 not in flattened and (page.get_xobjects() or page.get_images()):
            page.clean_contents(sanitize=True)
    with suppress(ValueError, RuntimeError, mupdf.FzErrorBase):
        if labels := source.pdf.get_page_labels():
            copy.set_page_labels(labels)
    return copy


def _add_picture(
    copy: pymupdf.Document, source: OpenDocument, number: int, seen: list[tuple[Box, str]]
) -> None:
    try:
        view = source.view(number)
    except PageFailed:
        copy.new_page().insert_text((72, 72), f"Page {number} is damaged and was not copied.")
        return
    width, height = view.geometry.display_size
    scale = min(_SCALE, math.sqrt(_MOST_PIXELS / (width * height)))
    pixmap, jpeg = draw_region(view, view.geometry.bounds, scale), io.BytesIO()
    picture = Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)
    picture.save(jpeg, "JPEG", quality=_JPEG_QUALITY)
    page = copy.new_page(width=width, height=height)
    page.insert_image(page.rect, stream=jpeg.getvalue(), keep_proportion=False)
    _add_searchable_text(page, [(view.geometry.to_display(box), text) for box, text in seen])


def _add_searchable_text(page: pymupdf.Page, seen: list[tuple[Box, str]]) -> None:
    """Unpainted, as over a scan. Its size makes it as long as the print."""
    font, writer = pymupdf.Font("helv"), pymupdf.TextWriter(page.rect)
    for box, text in seen:
        size = min(box.width / (font.text_length(text, 1) or 1), box.height)
        writer.append((box.left, box.bottom - box.height / 4), text, font, size)
    writer.write_text(page, render_mode=3)


def _has_markup(view: PageView) -> bool:
    """A black box may be an annotation, and a form's values stand in its widgets."""
    return any(kind != mupdf.PDF_ANNOT_LINK for _, kind, _ in view.page.annot_xrefs())


def _has_layers(view: PageView) -> bool:
    """The copy has no list of layers, and so would show those that are switched off."""
    trailer = mupdf.pdf_trailer(view.pdf_page.doc())
    if not mupdf.pdf_dict_getp(trailer, "Root/OCProperties").m_internal:
        return False
    return has_hidden_layer(view) or bool(view.page.get_xobjects())


def _has_clipped_text(view: PageView) -> bool:
    """Text beyond the edge of the page or of a clipping path, which no reading includes."""

    def letters(text_page: pymupdf.TextPage) -> int:
        return sum(map(str.isalnum, text_page.extractText()))

    everything = mupdf.FzStextPage(mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE))
    options = mupdf.FzStextOptions(TEXT_FLAGS & ~mupdf.FZ_STEXT_CLIP)
    device = mupdf.fz_new_stext_device(everything, options)
    mupdf.fz_run_page_contents(view.page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return letters(pymupdf.TextPage(everything)) > letters(view.text_page)


def _covers_picture(view: PageView) -> bool:
    """A scan with a box drawn over some words, or with a part cropped away."""
    if not view.page.get_images() and not view.page.get_image_info():
        return False
    page = view.geometry.bounds.scaled(view.geometry.user_unit).padded(_SMALLEST_COVER)
    pictures: list[Box] = []
    for operation, rect in view.page.get_bboxlog():
        box = Box(*rect)
        if operation.endswith("-text"):
            continue
        for under in pictures:
            if min(box.x_overlap(under), box.y_overlap(under)) > _SMALLEST_COVER:
                return True
        if operation in _IMAGES:
            if box.clamped(page) != box:
                return True
            pictures.append(box)
    return False
