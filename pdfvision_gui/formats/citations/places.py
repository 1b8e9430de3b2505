"""Pages as people write them, and a page that is cited along with a file's name."""

from __future__ import annotations

import re
from typing import NamedTuple

from pdfvision_gui.core.claims.model import InvalidClaim
from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.core.page_ranges import parse_ranges
from pdfvision_gui.formats.citations import values
from pdfvision_gui.formats.citations.number_formats import ShownNumber

_PAGE_WORD = re.compile(r"\b(?:pages?|seiten?|pp|pg|p|s(?=\.))(?![a-z-])\.?", re.IGNORECASE)
_SCIENTIFIC = re.compile(r"\d(?:\.\d+)?E\+\d+", re.IGNORECASE)
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_LABEL = re.compile(rf"(?:{_ROMAN}|[a-z]{{1,2}}) ?[-–‑.]? ?\d{{1,4}}|{_ROMAN}", re.IGNORECASE)
_PAGE_IN_TEXT = re.compile(
    r"(?:#page=|\b(?:pages?|seite|pp?\.|pg\.?|p(?= ))\s*)"
    r"(?P<page>\d+(?:\s*[-–,]\s*\d+)*\b|[A-Z]{1,3}-\d+)",
    re.IGNORECASE,
)
_PDF_NAME = re.compile(r".*\.pdf\b", re.IGNORECASE)
_MOST_PAGES = 100_000


class CitedPages(NamedTuple):
    numbers: tuple[int, ...] = ()
    label: str | None = None
    """For a page that is cited as it is printed, such as F-3."""


def cited_pages(value: object) -> CitedPages:
    if isinstance(value, list):
        return cited_pages(", ".join(map(str, value))) if value else CitedPages()
    if isinstance(value, ShownNumber):  # Page 1200 may be shown as 1,200.
        value = value.number
    if not isinstance(value, str) or _SCIENTIFIC.fullmatch(value):
        return CitedPages((values.page_number(value),))
    # A spreadsheet may write page 2 as 2.0 or 2,00.
    written = re.sub(r"[.,]0{1,2}$", "", _PAGE_WORD.sub("", value).strip().lstrip("'"))
    if _LABEL.fullmatch(written):
        return CitedPages(label=re.sub(r" ?[-–‑] ?", "-", written))
    try:
        ranges = parse_ranges(re.sub(r";|&|\band\b", ",", written).replace(" to ", "-"))
    except InvalidArgument:
        ranges = []
    if not ranges or sum(map(len, ranges)) > _MOST_PAGES:
        raise InvalidClaim(
            f"{values.shortened(value)} is not a page.",
            "Count the PDF's pages from 1, and write 7 or 7-8, or a printed label such as F-3.",
        )
    return CitedPages(tuple(dict.fromkeys(page for part in ranges for page in part)))


def split_reference(reference: str) -> tuple[str, CitedPages]:
    """The document and the pages of "report.pdf#page=7", "10-K, p. 56" or a bare name."""
    name = _PDF_NAME.match(reference)
    if not (page := _PAGE_IN_TEXT.search(reference, name.end() if name else 0)):
        return reference, CitedPages()
    return name[0] if name else reference[: page.start()].rstrip(" ,;:(-–"), cited_pages(
        page["page"]
    )


def names_pdf(name: str) -> bool:
    return bool(_PDF_NAME.match(name))
