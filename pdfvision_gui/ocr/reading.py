"""Turn what Tesseract read into a text layer, and say how far it can be trusted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from PIL import ImageOps, ImageStat

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.layout.compose import compose
from pdfvision_gui.core.text.layer import Source, TextLayer
from pdfvision_gui.core.text.page import Notice, OcrReading
from pdfvision_gui.ocr.languages import unasked_language
from pdfvision_gui.ocr.markings import with_markings
from pdfvision_gui.ocr.page import PageReading, read_page
from pdfvision_gui.ocr.program import language_advice
from pdfvision_gui.ocr.sheet import Sheet
from pdfvision_gui.ocr.tesseract import Layout, recognize
from pdfvision_gui.ocr.words import Line, strength, to_fragment

_FEWEST_UNREAD_LETTERS = 8
_UNREAD_SHARE_WORTH_A_WARNING = 0.03
_UNREAD_SHARE_OF_A_GAP = 0.2
_FAINTEST_INK = 30
_INKED_SHARES = 0.005, 0.4

_NO_WORDS = Notice(
    "ocr_low_confidence",
    "OCR made out no words in the marks on this page. "
    "If they are writing, it is blurred, handwritten or in another script.",
    gap=True,
)


def read_whole(sheet: Sheet, language: str, known: Sequence[Box]) -> OcrReading:
    reading = read_page(sheet, language, known)
    notices = tuple(_notices(reading, language))
    if not known and strength(reading.lines) < _FEWEST_UNREAD_LETTERS and _is_written_on(sheet):
        notices = (_NO_WORDS,)
    return OcrReading(_layer(reading.lines, reading.sheet, reading.bars), language, notices)


def read_crop(sheet: Sheet, language: str) -> OcrReading:
    """A few upright lines, cut closely."""
    image = sheet.image
    paper = ImageStat.Stat(image).median[0]
    if paper < sum(image.getextrema()) / 2:  # type: ignore[arg-type]
        image, paper = ImageOps.invert(image), 255 - paper
    # Tesseract drops letters that touch the picture's edge.
    margin = round(sheet.dpi / 15)
    framed = sheet._replace(
        image=ImageOps.expand(image, margin, paper), frame=sheet.frame.padded(margin / sheet.scale)
    )
    return OcrReading(_layer(recognize(framed, language, Layout.BLOCK), framed), language)


def _is_written_on(sheet: Sheet) -> bool:
    """Ink on paper, away from punched holes and shadows; not a blank sheet or a photograph."""
    shades = ImageOps.crop(sheet.image, min(sheet.image.size) // 12).histogram()
    paper = shades.index(max(shades))
    inked = sum(n for shade, n in enumerate(shades) if abs(shade - paper) > _FAINTEST_INK)
    least, most = _INKED_SHARES
    return least < inked / sum(shades) < most


def _layer(lines: list[Line], sheet: Sheet, bars: Sequence[Box] = ()) -> TextLayer:
    fragments = [fragment for fragment in map(to_fragment, lines) if fragment.glyphs]
    return compose(with_markings(fragments, sheet, bars), Source.OCR)


def _notices(reading: PageReading, language: str) -> Iterator[Notice]:
    words = (word.text for line in reading.lines for word in line.words)
    if other := unasked_language(words, language):
        yield Notice(
            "ocr_other_language",
            f"This page seems to be in {other.name} but was read as {language}, so a search may "
            f"miss its words. Choose the OCR language {other.code} (--ocr-lang {other.code}). "
            f"If Tesseract lacks it: {language_advice([other.code])}",
            gap=True,
        )
    share = min(reading.unread / max(reading.letters, 1), 1)
    if reading.unread >= _FEWEST_UNREAD_LETTERS and share >= _UNREAD_SHARE_WORTH_A_WARNING:
        yield Notice(
            "ocr_low_confidence",
            f"OCR could not read about {share:.0%} of what looks like text here with confidence, "
            f"so a search may miss it. It may be blurred, handwritten or not in {language}.",
            gap=share >= _UNREAD_SHARE_OF_A_GAP,
        )
