"""One page, interpreted once, and the way from MuPDF's coordinate spaces to ours."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box, PageGeometry
from pdfvision_gui.pdf.clip_text import with_unused_clip_text
from pdfvision_gui.pdf.misnamed import corrected, tex_codes

TEXT_FLAGS = (
    mupdf.FZ_STEXT_PRESERVE_LIGATURES | mupdf.FZ_STEXT_PRESERVE_WHITESPACE | mupdf.FZ_STEXT_CLIP
)
_SPAN_FLAGS = TEXT_FLAGS | mupdf.FZ_STEXT_PRESERVE_SPANS


class PageView:
    """Display lists, and all that comes out of them, are in display points."""

    def __init__(self, page: pymupdf.Page) -> None:
        self.page = page
        self.number: int = page.number + 1
        self.pdf_page = mupdf.pdf_page_from_fz_page(page.this)
        entries = self.pdf_page.obj()
        unit = mupdf.pdf_dict_get_real_default(entries, mupdf.PDF_ENUM_NAME_UserUnit, 1)
        unit = round(unit, 6) if unit > 0 else 1.0
        shown = mupdf.fz_bound_page(page.this)
        width, height = (shown.x1 - shown.x0) / unit, (shown.y1 - shown.y0) / unit
        rotation = page.rotation
        if rotation % 180:
            width, height = height, width
        self.geometry = PageGeometry(round(width, 2), round(height, 2), rotation, unit)
        self.has_markup = bool(mupdf.pdf_array_len(mupdf.pdf_dict_gets(entries, "Annots")))
        media = self.box(mupdf.fz_bound_page_box(page.this, mupdf.FZ_MEDIA_BOX)).rounded()
        if media.width + media.height > width + height + 1:
            self.geometry = self.geometry._replace(media=media)

    @cached_property
    def contents(self) -> mupdf.FzDisplayList:
        """What the page itself draws."""
        drawn = mupdf.fz_new_display_list_from_page_contents(self.page.this)
        return with_unused_clip_text(self.page, drawn)

    @cached_property
    def markup(self) -> mupdf.FzDisplayList:
        """What annotations and form fields draw on top of `contents`."""
        drawn = mupdf.FzDisplayList(mupdf.fz_bound_page(self.page.this))
        device = mupdf.fz_new_list_device(drawn)
        mupdf.fz_run_page_annots(self.page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
        mupdf.fz_run_page_widgets(self.page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
        mupdf.fz_close_device(device)
        return drawn

    @cached_property
    def text_page(self) -> pymupdf.TextPage:
        """The text of `contents`."""
        return text_page_of(self.contents)

    @cached_property
    def tex_codes(self) -> dict[int, int]:
        codes = tex_codes(self._spans)
        return codes if codes and any(font[2] == "Type3" for font in self.page.get_fonts()) else {}

    def quick_text(self, flags: int = 0) -> str:
        """The text of `contents` as it is drawn, with a new line wherever its style may change.

        So a hidden word stands apart from the words around it, which a reader takes for neighbours.
        """
        if flags:
            spans = _plain_text(text_page_of(self.contents, _SPAN_FLAGS | flags))
            return corrected(spans, self.tex_codes)
        return self._corrected_spans

    def forget_text(self) -> None:
        """After glyphs in `contents` were renamed."""
        for name in ("text_page", "span_page", "_spans", "_corrected_spans"):
            vars(self).pop(name, None)

    @cached_property
    def span_page(self) -> pymupdf.TextPage:
        """The text of `contents`, with a line for each run of glyphs in one style."""
        return text_page_of(self.contents, _SPAN_FLAGS)

    @cached_property
    def _spans(self) -> str:
        return _plain_text(self.span_page)

    @cached_property
    def _corrected_spans(self) -> str:
        return corrected(self._spans, self.tex_codes)

    def box(self, rect: Sequence[float] | mupdf.FzRect) -> Box:
        """A rectangle in display points, in page-view units."""
        if isinstance(rect, mupdf.FzRect):
            rect = rect.x0, rect.y0, rect.x1, rect.y1
        return self.geometry.from_display(Box(*rect))


def _plain_text(page: pymupdf.TextPage) -> str:
    """MuPDF's own printing takes a third of the time of PyMuPDF's `extractText`."""
    buffer = mupdf.FzBuffer(4096)
    output = mupdf.FzOutput(buffer)
    mupdf.fz_print_stext_page_as_text(output, page.this)
    mupdf.fz_close_output(output)
    text: str = mupdf.fz_buffer_extract(buffer).decode(errors="replace")
    return text


def text_page_of(drawn: mupdf.FzDisplayList, flags: int = TEXT_FLAGS) -> pymupdf.TextPage:
    return pymupdf.TextPage(mupdf.FzStextPage(drawn, mupdf.FzStextOptions(flags)))
