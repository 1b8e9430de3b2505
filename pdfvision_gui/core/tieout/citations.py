"""Citations in a memo's text: "(p. 56)", "[10-K, F-3]", "on pages 12-13 of report.pdf"."""

from __future__ import annotations

import re
from typing import NamedTuple

from pdfvision_gui.core.text.layer import Span

_LABEL = r"[A-Z]{1,2}-\d{1,3}"
_PAGES = re.compile(
    rf"\b(?i:pp?\.?|pgs?\.?|pages?|seite) ?(?:(?P<label>{_LABEL}|[ivx]{{2,5}})\b"
    r"|(?P<numbers>\d{1,5}(?:(?: ?[-–] ?|, ?| and )\d{1,5}(?![\d%.,]\d|\d|%| ?[mb]illion))*)"
    r"\b(?![.,]\d|%))"
)
_BRACKETED = re.compile(r"\([^()]{1,120}\)|\[[^\[\]]{1,120}\]")
_IN_PROSE = re.compile(r"\b(?i:on|at|see|per|from) (?=(?i:pp?\.|pages?) )")
_FILE = re.compile(r"[^\s,;()\[\]]+\.pdf\b", re.IGNORECASE)
_DOCUMENT = re.compile(r"(?i)\b(?:10-[KQ]|20-F|8-K|report|filing|prospectus|see)\b|\.pdf\b")
# "(F-35)" alone is an aircraft. After the name of a document it is a page.
_LABEL_LAST = re.compile(rf"[, ] ?(?P<label>{_LABEL})[)\]]?\.?\Z")
_MONEY = re.compile(r"[$€£%]")
_MOST_PAGES = 50


class Citation(NamedTuple):
    span: Span
    pages: tuple[int, ...] = ()
    page_label: str | None = None
    file: str | None = None


def find_citations(text: str, *, bare: bool = False) -> list[Citation]:
    """In order. In a footnote or a cell a citation may stand `bare`, without brackets."""
    found = []
    for aside in _BRACKETED.finditer(text):
        if not _MONEY.search(aside[0]) and (citation := _citation(aside[0], Span(*aside.span()))):
            found.append(citation)
    for pages in _PAGES.finditer(text):
        if any(start <= pages.start() < end for (start, end), *_ in found):
            continue
        lead = _IN_PROSE.search(text, max(pages.start() - 5, 0), pages.end())
        in_aside = text[max(pages.start() - 2, 0) : pages.start()] in (", ", "; ")
        if bare or lead or in_aside:
            file = _FILE.search(text) if bare else None
            place = _place(pages, Span(lead.start() if lead else pages.start(), pages.end()))
            found.append(place._replace(file=file[0] if file else None))
    if bare and not found and (citation := _citation(text, Span(0, len(text)))):
        found += [citation] if not _MONEY.search(text) else []
    return sorted(found)


def _citation(text: str, span: Span) -> Citation | None:
    file = _FILE.search(text)
    name = file[0] if file else None
    if pages := _PAGES.search(text):
        return _place(pages, span)._replace(file=name)
    label = _LABEL_LAST.search(text)
    if label and _DOCUMENT.search(text, 0, label.start()):
        return Citation(span, page_label=label["label"], file=name)
    return Citation(span, file=name) if name else None


def _place(pages: re.Match[str], span: Span) -> Citation:
    if pages["label"]:
        return Citation(span, page_label=pages["label"])
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", pages["numbers"]):
        # "pp. 156-58" ends at 158.
        end = int(first[: max(len(first) - len(last), 0)] + last)
        numbers += range(int(first), min(max(end, int(first)), int(first) + _MOST_PAGES) + 1)
    return Citation(span, tuple(number for number in numbers if number))
