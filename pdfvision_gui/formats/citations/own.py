"""Our own claims: a row of a table, or an object in a JSON list."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.page_ranges import parse_ranges
from pdfvision_gui.formats.citations import values

T = TypeVar("T")

# A page column that went unrecognised would let a quote be confirmed on the wrong page.
_SPELLINGS = {
    "id": ("id", "claimid"),
    "file": ("file", "filename", "filepath", "pdf", "document"),
    "page": ("page", "pages", "pagenumber", "pageno", "pagenum", "pagenr", "pdfpage", "pg"),
    "quote": ("quote", "quotation", "quotes"),
    "figure": ("figure", "figures"),
    "claim": ("claim", "statement"),
    "region": ("region", "bbox"),
    "sha256": ("sha256",),
}
_PAGE_WORD = re.compile(r"\b(?:pages?|pp|pg|p)(?![a-z])\.?", re.IGNORECASE)
_SCIENTIFIC = re.compile(r"\d(?:\.\d+)?E\+\d+", re.IGNORECASE)
_MOST_PAGES = 100_000


def column_names(headings: Iterable[str]) -> dict[str, str]:
    """For each of our columns that is there, the heading that stands for it."""
    spelled: dict[str, str] = {}
    for heading in headings:
        spelled.setdefault(re.sub(r"[\W_]", "", heading).casefold(), heading)
    found = {
        column: [spelled[spelling] for spelling in spellings if spelling in spelled]
        for column, spellings in _SPELLINGS.items()
    }
    return {column: candidates[0] for column, candidates in found.items() if candidates}


def is_header(headings: Iterable[str]) -> bool:
    return not column_names(headings).keys().isdisjoint({"quote", "figure"})


def recognises(data: object) -> bool:
    return any(is_header(row) and not _is_match(row) for row in values.objects(_rows(data)))


def read(data: object) -> Iterator[Claim]:
    for number, row in enumerate(values.items(_rows(data)), 1):
        if isinstance(row, dict):
            yield claim_of(row, f"Row {number}")
        else:
            yield Claim("", problem=f"Row {number}: {values.shortened(row)} is not an object.")


def _rows(data: object) -> object:
    for envelope in ("claims", "citations"):
        if isinstance(rows := values.dig(data, envelope), list):
            return rows
    return data


def _is_match(row: values.Json) -> bool:
    """A match of a report has a `quote` or a `figure` too, which describes what was found."""
    return "queryIndex" in row


def claim_of(row: Mapping[str, Any], where: str, problem: str | None = None) -> Claim:
    """Whatever can be read is kept, so that a bad row can still be told from the others."""
    names = column_names(row)
    problems = [problem] if problem else []

    def cell(column: str, parse: Callable[[Any], T | None]) -> T | None:
        value = row.get(names[column]) if column in names else None
        if value is None or (isinstance(value, str) and not value.strip()):
            return None
        try:
            return parse(value)
        except InvalidArgument as error:
            problems.append(str(error))
            return None

    claim = Claim(
        id=cell("id", values.text) or "",
        file=cell("file", values.text),
        pages=cell("page", _pages) or (),
        quote=cell("quote", values.text),
        figure=cell("figure", values.text),
        statement=cell("claim", values.text),
        region=cell("region", _region),
        sha256=cell("sha256", _sha256),
        extra={name: value for name, value in row.items() if name not in names.values()},
    )
    if not (claim.quote or claim.figure):
        problems.append("It has neither a quote nor a figure. Give one of them.")
    if claim.region and not claim.pages:
        problems.append("It has a region but no page. Give the page.")
    return replace(claim, problem=f"{where}: {problems[0]}") if problems else claim


def _pages(value: object) -> tuple[int, ...]:
    if isinstance(value, list):
        return tuple(dict.fromkeys(map(values.page_number, value)))
    if not isinstance(value, str) or _SCIENTIFIC.fullmatch(value):
        return (values.page_number(value),)
    # A spreadsheet may write page 2 as 2.0 or 2,00.
    written = re.sub(r"[.,]0{1,2}$", "", _PAGE_WORD.sub("", value).strip().lstrip("'"))
    try:
        ranges = parse_ranges(re.sub(r";|&|\band\b", ",", written))
    except InvalidArgument:
        ranges = []
    if not ranges or sum(map(len, ranges)) > _MOST_PAGES:
        raise InvalidClaim(
            f"{values.shortened(value)} is not a page.",
            "Count the PDF's pages from 1, and write 7 or 7-8.",
        )
    return tuple(dict.fromkeys(page for part in ranges for page in part))


def _region(value: object) -> Box:
    if isinstance(value, str):
        return Box.parse(value.strip("[]() "))
    return values.sized_box(value) if isinstance(value, list) else values.report_box(value)


def _sha256(value: object) -> str:
    if not re.fullmatch(r"[0-9a-f]{64}", digest := str(value).strip().lower()):
        raise InvalidClaim(f"{values.shortened(value)} is not a SHA-256 of 64 hexadecimal digits.")
    return digest
