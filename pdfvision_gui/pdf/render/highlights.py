"""A copy of a PDF, with evidence marked by annotations that any viewer shows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.claims.review import Outcome
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.highlight import Highlight, SeenWords
from pdfvision_gui.pdf.document import OpenDocument
from pdfvision_gui.pdf.render.clean_copy import clean_copy
from pdfvision_gui.pdf.view import PageView

MUPDF_VERSION: str = pymupdf.mupdf_version
# The worst first. Pale for a highlight, which print must show through, and dark for lines and text.
_PALE = {
    Outcome.FAILS: (1.0, 0.62, 0.6),
    Outcome.OPEN: (1.0, 0.87, 0.35),
    Outcome.HOLDS: (0.6, 0.92, 0.65),
}
_DARK = {
    Outcome.FAILS: (0.76, 0.07, 0.12),
    Outcome.OPEN: (0.6, 0.36, 0.0),
    Outcome.HOLDS: (0.08, 0.42, 0.18),
}
# They tell the outcomes apart on a page printed in black and white.
_SIGNS = {Outcome.FAILS: "×", Outcome.OPEN: "?", Outcome.HOLDS: ""}
_LABEL_SIZE, _MOST_NUMBERS = 6.5, 4


def save_highlighted(
    source: OpenDocument,
    highlights: Sequence[Highlight],
    flattened: SeenWords,
    target: str,
    password: str | None,
) -> None:
    """With a `password`, the copy needs it too."""
    by_page = defaultdict(list)
    for highlight in highlights:
        by_page[highlight.page].append(highlight)
    with clean_copy(source, flattened) as copy:
        for number, marks in by_page.items():
            _mark_page(source.view(number), copy[number - 1], marks)
        copy.set_toc([*_bookmarks(highlights), *_own_contents(source)], collapse=2)
        if flattened:
            copy.subset_fonts()
        encryption = pymupdf.PDF_ENCRYPT_AES_256 if password else pymupdf.PDF_ENCRYPT_NONE
        copy.save(target, garbage=1, deflate=True, encryption=encryption, user_pw=password)


def _mark_page(view: PageView, page: pymupdf.Page, highlights: list[Highlight]) -> None:
    """Claims that rest on the same words share one mark, in the colour of the worst."""
    # MuPDF itself takes display points. PyMuPDF's methods misplace marks on some rotated pages.
    target = mupdf.pdf_page_from_fz_page(page.this)
    bounds = view.geometry.to_display(view.geometry.bounds)
    taken = [Box(*word[:4]) for word in view.text_page.extractWORDS()]
    sharing = defaultdict(list)
    for highlight in highlights:
        sharing[highlight.boxes].append(highlight)
    marked = {boxes: [view.geometry.to_display(box) for box in boxes] for boxes in sharing}
    for boxes, group in sharing.items():
        shown = marked[boxes]
        others = [box for each in marked.values() if each is not shown for box in each]
        outcomes = [outcome for outcome in _PALE if any(h.outcome is outcome for h in group)]
        _mark(target, shown, group, outcomes[0])
        for outcome in outcomes:
            text = _label_text([h.number for h in group if h.outcome is outcome], outcome)
            size = _LABEL_SIZE * view.geometry.user_unit
            width = pymupdf.Font("helv").text_length(text, size) + 2
            taken.append(_free_place(shown, (width, 1.25 * size), taken + others, bounds))
            _label(target, taken[-1], text, size, outcome)


def _mark(page: mupdf.PdfPage, boxes: list[Box], group: list[Highlight], outcome: Outcome) -> None:
    if group[0].of_words:
        annotation = mupdf.pdf_create_annot(page, mupdf.PDF_ANNOT_HIGHLIGHT)
        for box in boxes:
            mupdf.pdf_add_annot_quad_point(annotation, _quad(box))
        mupdf.pdf_set_annot_color(annotation, _PALE[outcome])
    else:
        annotation = mupdf.pdf_create_annot(page, mupdf.PDF_ANNOT_SQUARE)
        mupdf.pdf_set_annot_rect(annotation, mupdf.FzRect(*Box.around(boxes)))
        mupdf.pdf_set_annot_color(annotation, _DARK[outcome])
    authors = dict.fromkeys(highlight.author for highlight in group if highlight.author)
    mupdf.pdf_set_annot_author(annotation, ", ".join(authors))
    mupdf.pdf_set_annot_contents(annotation, "\n\n".join(dict.fromkeys(h.comment for h in group)))
    mupdf.pdf_update_annot(annotation)


def _quad(box: Box) -> mupdf.FzQuad:
    """Viewers round a highlight's ends, so its first edge must run along the words."""
    left, top, right, bottom = box
    if box.height > 2 * box.width:
        return mupdf.fz_make_quad(right, top, right, bottom, left, top, left, bottom)
    return mupdf.fz_make_quad(left, top, right, top, left, bottom, right, bottom)


def _label_text(numbers: list[int], outcome: Outcome) -> str:
    distinct = sorted(set(numbers))
    listed = ", ".join(map(str, distinct[:_MOST_NUMBERS]))
    return f"{_SIGNS[outcome]}{listed}{' +' if distinct[_MOST_NUMBERS:] else ''}"


def _free_place(boxes: list[Box], size: tuple[float, float], taken: list[Box], page: Box) -> Box:
    """The first place that covers nothing: by the mark, or else further along its last line."""
    width, height = size
    last, gap = boxes[-1], height / 3
    top = min(last.centre[1] - height / 2, last.top + height)
    line = Box(page.left, top, page.right, top + height).padded(-1)
    in_line = [box for box in taken if box.shared_area(line)]
    # In a table, the room between a currency sign and its figure is often all that there is.
    within = [box.right + gap for box in in_line if last.left < box.right < last.right - width]
    lefts = [last.right + gap, *within, last.left - gap - width]
    lefts += sorted(box.right + gap for box in in_line if box.right > last.right)
    lefts.append(min((box.left for box in in_line), default=last.left) - gap - width)
    places = [Box.sized(left, top, width, height) for left in lefts]
    for place in places:
        if place.clamped(page) == place and not any(map(place.shared_area, in_line)):
            return place
    return places[0].moved(min(page.right - places[0].right, 0), 0)


def _label(page: mupdf.PdfPage, place: Box, text: str, size: float, outcome: Outcome) -> None:
    annotation = mupdf.pdf_create_annot(page, mupdf.PDF_ANNOT_FREE_TEXT)
    mupdf.pdf_set_annot_rect(annotation, mupdf.FzRect(*place))
    mupdf.pdf_set_annot_border_width(annotation, 0)
    mupdf.pdf_set_annot_contents(annotation, text)
    mupdf.pdf_dict_put_text_string(
        mupdf.pdf_annot_obj(annotation),
        mupdf.PDF_ENUM_NAME_DA,
        "/Helv {:g} Tf {:g} {:g} {:g} rg".format(size, *_DARK[outcome]),
    )
    mupdf.pdf_update_annot(annotation)


def _bookmarks(highlights: Sequence[Highlight]) -> Iterator[list[object]]:
    ordered = sorted(highlights, key=attrgetter("number"))
    if ordered:
        yield [1, "Claims", ordered[0].page]
    yield from ([2, *mark] for mark in dict.fromkeys((h.bookmark, h.page) for h in ordered))


def _own_contents(source: OpenDocument) -> Iterator[list[object]]:
    if contents := source.pdf.get_toc():
        yield [1, "Contents", 1]
    count = source.info.page_count
    yield from ([level + 1, title, min(page, count) or -1] for level, title, page in contents)
