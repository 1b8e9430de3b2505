"""The quick look at a page: can its text be searched, and if not, why not?"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property, lru_cache

from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.page import Notice, PageSurvey, TextStatus
from pdfvision_gui.core.text.skeleton import needle
from pdfvision_gui.pdf.document import OpenDocument
from pdfvision_gui.pdf.layers import has_hidden_layer
from pdfvision_gui.pdf.text.abutting import with_abutting_runs_joined
from pdfvision_gui.pdf.text.garble import measure_garble
from pdfvision_gui.pdf.text.glyph_audit import audit_glyphs
from pdfvision_gui.pdf.text.lettering import lettering_in
from pdfvision_gui.pdf.text.pictures import (
    Pictures,
    detail_outside,
    has_unseen_transcript,
    is_blank,
)
from pdfvision_gui.pdf.view import text_page_of
from pdfvision_gui.pdf.visibility.strikes import may_have_struck_text

_MIXED_GLYPHS = 0.05
_UNUSABLE_GLYPHS = 0.3
# Shares of the page that images cover.
_NOTABLE_IMAGES = 0.005
_LARGE_IMAGES = 0.1
_SCAN = 0.7
# Characters: a title or a caption, and at most the stamps and headers that a scan is given.
_SPARSE_TEXT = 100
_STAMPS_ON_SCAN = 500
_FEWEST_OUTLINED_LETTERS = 10
_SLIGHTEST_DETAIL = 0.0001
# Letters that only a picture shows.
_PICTURED_WORD = 7
_PICTURED_HEADING = 24
"""A logo has fewer."""
_SKIPPED_LINE = 20
_SKIPPED_PARAGRAPH = 150
# Shares of a picture's ink. The labels of a line chart make up nine tenths.
_MOSTLY_LETTERS, _ALL_LETTERS = 0.8, 0.92
_SMALLEST_CHART = 60
_BODY_TYPE = 9.5
"""The height in points of the tall letters of 12-point type."""
_SMALLEST_PICTURE = 5
_MOST_IMAGES = 12
"""More are the tiles or strips of one picture."""

_RASTER = "raster_image_no_native_text"
_VECTOR = "vector_graphics_no_native_text"
_GARBLE = "glyph_garbage_text"
_EXPLANATIONS = {
    "scanned": Notice(_RASTER, "This page has a scan or picture, whose words only OCR can read."),
    "pictured": Notice(_RASTER, "A picture here shows words that only OCR can read."),
    "outlined": Notice(_VECTOR, "This page is drawn as shapes, whose words only OCR can read."),
    "garbled": Notice(
        _GARBLE, "This page's fonts garble some of its words, so only OCR can read them."
    ),
}
_SOME_IMAGES = Notice(_RASTER, "This page has pictures. Only OCR can read any words in them.")
_SOME_OUTLINES = Notice(_VECTOR, "Some words here seem drawn as shapes. Only OCR can read those.")
_SCAN_WITH_TEXT = Notice(
    "raster_backed_text_layer",
    "This page is a picture with text from an earlier OCR, which may differ from what it shows.",
)
_HIDDEN_LAYER = Notice(
    "optional_content_text_may_include_hidden_layers",
    "This page has a layer that is switched off. Text on it is neither shown nor searched.",
)
_XFA_PLACEHOLDER = Notice(
    "xfa_form",
    "This page only stands in for an XFA form, which was not searched. "
    "Open the file in Adobe Acrobat or Reader.",
    "error",
    gap=True,
)
_XFA_STATIC = Notice(
    "xfa_static_content",
    "This file is also an XFA form. Its pages were searched; Acrobat may show other values.",
)


class Surveyor:
    """Works out a page's status, its warnings, and whether it needs OCR."""

    def __init__(self, document: OpenDocument, number: int) -> None:
        self._document = document
        self._view = document.view(number)
        self._garble = measure_garble(self._view, self._view.quick_text())
        self._misnames_glyphs = audit_glyphs(
            self._view, has_unnamed_letters=bool(self._garble.share)
        )
        self._text = text = self._view.quick_text()
        if self._garble.share:
            # The audit may have named them.
            self._garble = measure_garble(self._view, text)
        self._characters = len(text) - text.count(" ") - text.count("\n")
        self._pictures = Pictures(self._view)

    def survey(self) -> PageSurvey:
        document, view = self._document, self._view
        damage = tuple(document.damage(view))
        reason = None if document.info.xfa_placeholder else self._ocr_reason
        status = self._status(reason)
        if status is TextStatus.EMPTY and any(notice.gap for notice in damage):
            status = TextStatus.EMPTY_WITH_VISUALS  # Nobody knows what the page showed.
        notices = (*damage, *self._notices(reason))
        return PageSurvey(view.number, view.geometry, status, document.label(view), reason, notices)

    def drawn_lines(self) -> str:
        """The page's own text, for its skeleton."""
        # Under transparency, one run may be hidden while the next, in the same style, is not.
        return self._text if self._pictures.has_blending else with_abutting_runs_joined(self._view)

    def reads_as_extracted(self) -> bool:
        """False where a reader skips struck words, or /ActualText stands for other letters."""
        if may_have_struck_text(self._view, self._pictures.lines):
            return False
        if not self._pictures.has_actual_text:
            return True
        return needle(self._view.quick_text(mupdf.FZ_STEXT_IGNORE_ACTUALTEXT)) == needle(self._text)

    def searchable_boxes(self) -> list[Box]:
        """Where the page shows words that need no OCR."""
        if self._ocr_reason not in (None, "pictured") or self._is_scan_with_text:
            return []
        return list(map(self._view.box, self._word_boxes(self._view.contents)))

    @cached_property
    def _ocr_reason(self) -> str | None:
        characters, pictures = self._characters, self._pictures
        images, outlined = pictures.image_share, pictures.outlined_letters
        if self._garble.share >= _MIXED_GLYPHS:
            return "garbled"
        if self._garble.broken_words or self._misnames_glyphs:
            return "garbled"
        if not characters and not self._has_markup_text:
            if self._is_blank:
                return None
            return "scanned" if images and outlined < _SPARSE_TEXT else "outlined"
        few = _STAMPS_ON_SCAN if images >= _SCAN else _SPARSE_TEXT if images >= _LARGE_IMAGES else 0
        clipping = (
            pictures.bilevel_share >= _LARGE_IMAGES
            and images < _SCAN
            and not pictures.has_invisible_text
        )
        if (clipping or characters < few) and self._has_unexplained_detail():
            return "scanned"
        if outlined >= max(characters, 4 * _FEWEST_OUTLINED_LETTERS):
            return "outlined"
        return "pictured" if self._has_pictured_words() else None

    def _status(self, reason: str | None) -> TextStatus:
        if self._garble.share >= _UNUSABLE_GLYPHS:
            return TextStatus.UNUSABLE_GLYPHS
        if self._garble.share >= _MIXED_GLYPHS:
            return TextStatus.MIXED_GLYPHS
        if not self._characters:
            return TextStatus.EMPTY if self._is_blank else TextStatus.EMPTY_WITH_VISUALS
        if reason in ("scanned", "outlined") and self._characters < _STAMPS_ON_SCAN:
            return TextStatus.SPARSE_WITH_VISUALS
        if self._characters < _SPARSE_TEXT and self._is_blank:
            return TextStatus.SPARSE_ON_BLANK
        return TextStatus.OK

    def _notices(self, reason: str | None) -> Iterator[Notice]:
        info = self._document.info
        if info.xfa:
            yield _XFA_PLACEHOLDER if info.xfa_placeholder else _XFA_STATIC
        if self._document.has_layers and has_hidden_layer(self._view):
            yield _HIDDEN_LAYER
        if reason:
            yield _EXPLANATIONS[reason]
            return
        if self._pictures.outlined_letters >= _FEWEST_OUTLINED_LETTERS:
            yield _SOME_OUTLINES
        if self._is_scan_with_text:
            yield _SCAN_WITH_TEXT
        elif self._pictures.image_share >= _NOTABLE_IMAGES and not self._is_blank:
            yield _SOME_IMAGES

    @cached_property
    def _is_scan_with_text(self) -> bool:
        if not self._characters or self._pictures.image_share < _SCAN:
            return False
        return self._pictures.has_invisible_text or has_unseen_transcript(self._view)

    @cached_property
    def _is_blank(self) -> bool:
        # Drawing a scan would take longer than all the rest of its survey.
        if self._characters >= _SPARSE_TEXT or self._pictures.has_intricate_image:
            return False
        return is_blank(self._view)

    @cached_property
    def _has_markup_text(self) -> bool:
        return bool(self._word_boxes(self._view.markup))

    def _has_pictured_words(self) -> bool:
        """A scan shows lines that its text layer lacks, or a picture is of words and little else.

        Charts, logos and signatures have too few letters for their ink, or too large ones.
        """
        view, pictures = self._view, self._pictures
        if not pictures.images:
            return False
        page = view.geometry.to_display(view.geometry.bounds)
        if self._is_scan_with_text:
            letters, share, *_ = lettering_in(view, page, self._padded_words)
            return letters >= _SKIPPED_PARAGRAPH or (letters >= _SKIPPED_LINE and share >= 0.6)
        wordless = _wordless_images(self._document)
        shown = dict(zip(pictures.image_keys, pictures.images, strict=True))
        if len(shown) > _MOST_IMAGES:
            shown = {tuple(shown): Box.around(pictures.images)}
        for key, box in shown.items():
            area = box.clamped(page)
            if key not in wordless and min(area.width, area.height) >= _SMALLEST_PICTURE:
                if self._shows_words(area):
                    return True
                wordless.add(key)
        return False

    def _shows_words(self, picture: Box) -> bool:
        letters, share, height, coloured = lettering_in(self._view, picture, self._padded_words)
        if share < (_MOSTLY_LETTERS if picture.height < _SMALLEST_CHART else _ALL_LETTERS):
            return False
        may_be_logo = coloured or height > _BODY_TYPE
        if letters >= (_PICTURED_HEADING if may_be_logo else _PICTURED_WORD):
            return True
        return any(_is_next_to(picture, w) for w in self._words)

    @cached_property
    def _words(self) -> list[Box]:
        return self._word_boxes(self._view.contents) + self._word_boxes(self._view.markup)

    @cached_property
    def _padded_words(self) -> list[Box]:
        """An earlier OCR sets its words only roughly on their print."""
        return [word.padded(0.2 * min(word.width, word.height)) for word in self._words]

    def _has_unexplained_detail(self) -> bool:
        return detail_outside(self._view, self._words) >= _SLIGHTEST_DETAIL

    @staticmethod
    def _word_boxes(drawn: mupdf.FzDisplayList) -> list[Box]:
        return [Box(*word[:4]) for word in text_page_of(drawn).extractWORDS()]


@lru_cache(maxsize=4)
def _wordless_images(document: OpenDocument) -> set[Hashable]:
    """Those already looked at. A logo or a background is on every page."""
    return set()


def _is_next_to(picture: Box, word: Box) -> bool:
    """It stands in the word's line as another word would. A check box is as tall as it is wide."""
    level = picture.y_overlap(word) > 0.6 * word.height and picture.height < 2 * word.height
    return level and picture.width > picture.height and picture.x_overlap(word) > -word.height
