"""Our own claims: a row of a table, or an object in a JSON list."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.formats.citations import columns, places, values
from pdfvision_gui.formats.citations.columns import ColumnKind
from pdfvision_gui.formats.citations.places import CitedPages
from pdfvision_gui.formats.citations.values import Json, ReadPart, Skipped

T = TypeVar("T")

# Excel's errors in any language, a column that is too narrow, and LibreOffice's numbered errors.
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[^\W\d][\w/. ]*[!?]|#N/?[AVD]|##+|[A-Z][a-z]+ ?: ?5\d\d")
_FORMULA = re.compile(r"=[A-Z(+\-\d$'].*", re.DOTALL)
_RESULTS = {"verdict", "check", "picture"}
"""The headings that mark a pack's workbook, whose other columns are findings and not claims."""


def recognises(data: object) -> bool:
    return any(columns.is_header(row) and not _is_match(row) for row in values.objects(data))


def _is_match(row: Json) -> bool:
    """A match of a report has a `quote` or a `figure` too, which describes what was found."""
    return "queryIndex" in row


def read(data: object) -> Iterator[ReadPart]:
    rows = values.items(data)
    for number, row in enumerate(rows, 1):
        if isinstance(row, dict):
            yield claim_of(row, f"Row {number}")
        else:
            yield Claim("", problem=f"Row {number}: {values.shortened(row)} is not an object.")
    yield from unused_columns(values.objects(rows))


def claim_of(row: Mapping[str, Any], where: str, problem: str | None = None) -> Claim:
    """Whatever can be read is kept, so that a bad row can still be told from the others."""
    cells = RowValues(row)
    file, pages = cells.place()
    claim = Claim(
        id=cells.read(ColumnKind.ID, values.text) or "",
        file=file,
        pages=pages.numbers,
        page_label=pages.label,
        quote=cells.read(ColumnKind.QUOTE, _words),
        figure=cells.read(ColumnKind.FIGURE, _figure),
        statement=cells.read(ColumnKind.CLAIM, _words),
        region=cells.read(ColumnKind.REGION, _region),
        sha256=cells.read(ColumnKind.SHA256, _sha256),
        extra=cells.others(),
    )
    problems = [problem, *cells.problems] if problem else cells.problems
    if not (claim.quote or claim.figure or claim.statement or claim.region):
        problems.append("It has neither a quote nor a figure nor a claim. Give one of them.")
    if claim.region and not any(pages):
        problems.append("It has a region but no page. Give the page.")
    return replace(claim, problem=f"{where}: {problems[0]}") if problems else claim


def unused_columns(rows: Iterable[Mapping[str, Any]], sheet: str = "") -> Iterator[Skipped]:
    """A page that went unread would let a quote be confirmed on the wrong page."""
    for heading in dict.fromkeys(heading for row in rows for heading in RowValues(row).unused()):
        yield Skipped(
            f"The column “{heading}”{sheet} looks like part of a claim, and was not used."
            " Give it one of our headings and rows of its own, or rename it."
        )


class RowValues:
    """The values of a row, or of a passage's metadata, by what their headings mean."""

    def __init__(self, row: Mapping[str, Any]) -> None:
        self._row = row
        self._values = dict(_flattened(row))
        self._named = columns.named_columns(self._values)
        self._is_result = _RESULTS.issubset(map(columns.plain, row))
        self.problems: list[str] = []

    def read(self, column: ColumnKind, parse: Callable[[Any], T | None]) -> T | None:
        """None where it is empty, or where it is wrong, which adds to `problems`."""
        heading = self._heading(column)
        try:
            return None if heading is None else parse(self._values[heading])
        except InvalidArgument as error:
            self.problems.append(str(error))
            return None

    def place(self) -> tuple[str | None, CitedPages]:
        """The file and its pages. Numbers count for more than a printed label."""
        file, beside_file = self.read(ColumnKind.FILE, _reference) or ("", CitedPages())
        source, in_source = self.read(ColumnKind.REFERENCE, _loose_reference) or ("", CitedPages())
        index = self.read(ColumnKind.PAGE_INDEX, values.page_after_index)
        pages = self.read(ColumnKind.PAGE, places.cited_pages) or CitedPages(
            (index,) if index else ()
        )
        if pages.numbers:
            run = self.read(
                ColumnKind.LAST_PAGE, lambda last: values.page_span(pages.numbers[0], last)
            )
            pages = CitedPages(run or pages.numbers)
        labelled = CitedPages(label=self.read(ColumnKind.PAGE_LABEL, values.text))
        cited = next(filter(any, (pages, labelled, beside_file, in_source)), CitedPages())
        return file or (source if places.names_pdf(source) else None), cited

    def others(self) -> Json:
        """The columns that are kept for the user as they are."""
        ours = {
            heading
            for column, headings in self._named.items()
            for heading in headings
            if column is not ColumnKind.REFERENCE
            and (heading == self._heading(column) or not _is_filled(self._values[heading]))
        }
        return {heading: value for heading, value in self._row.items() if heading not in ours}

    def unused(self) -> Iterator[str]:
        """Headings whose values should perhaps have been checked."""
        if self._is_result:
            return
        meanings = {heading: column for column, named in self._named.items() for heading in named}
        for heading, value in self._values.items():
            column = meanings.get(heading)
            if not _is_filled(value) or isinstance(value, bool):
                continue
            if column is None:
                is_text = columns.plain(heading) in ("text", "evidence")
                if columns.resembles_ours(heading) or (
                    is_text and not self._heading(ColumnKind.QUOTE)
                ):
                    yield heading
            elif column in columns.CHECKED | columns.PLACES:
                if str(value).strip() != str(self._values[self._heading(column) or ""]).strip():
                    yield heading
            elif column is ColumnKind.LAST_PAGE and not any(map(self._heading, columns.PLACES)):
                yield heading

    def _heading(self, column: ColumnKind) -> str | None:
        headings = self._named.get(column, [])
        candidates = headings[:1] if self._is_result else headings
        return next((each for each in candidates if _is_filled(self._values[each])), None)


def _flattened(row: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """A row's values, with the place that it may keep in an object such as `source`."""
    inner: Json = {}
    for heading, value in row.items():
        holder, _, key = heading.rpartition(".")
        if holder == "metadata":  # As pandas flattens it.
            inner |= place_keys({key: value}, from_zero=True)
        elif isinstance(value, dict) and ColumnKind.REGION not in columns.named_columns([heading]):
            if place := place_keys(value, from_zero=heading == "metadata"):
                inner |= place
            else:
                yield heading, value
        else:
            yield heading, value
    yield from ((key, value) for key, value in inner.items() if not _is_filled(row.get(key)))


def place_keys(metadata: Mapping[str, Any], *, from_zero: bool) -> Json:
    """Those that name a file or a page. LangChain's loaders count `page` from 0."""
    wanted = {ColumnKind.FILE, ColumnKind.REFERENCE, ColumnKind.LAST_PAGE, *columns.PLACES}
    return {
        "page_index" if from_zero and key == "page" else key: metadata[key]
        for column, keys in columns.named_columns(metadata).items()
        for key in keys
        if column in wanted
    }


def _is_filled(value: object) -> bool:
    return value is not None and value != [] and bool(str(value).strip())


def _words(value: object) -> str | None:
    written = values.text(value)
    if written and _SPREADSHEET_ERROR.fullmatch(written) and written.startswith(("#", "Err")):
        raise _spreadsheet_error(written)
    return written


def _figure(value: object) -> str | None:
    written = values.text(value) or ""
    if _SPREADSHEET_ERROR.fullmatch(written):
        raise _spreadsheet_error(written)
    if _FORMULA.fullmatch(written):
        raise InvalidClaim(
            f"{values.shortened(written)} is a formula that was never worked out.",
            "Open the file in a spreadsheet and save it, or write the value.",
        )
    return written


def _spreadsheet_error(written: str) -> InvalidClaim:
    return InvalidClaim(f"{written!r} is a spreadsheet's error.", "Correct that cell.")


def _reference(value: object) -> tuple[str, CitedPages]:
    return places.split_reference(values.text(value) or "")


def _loose_reference(value: object) -> tuple[str, CitedPages] | None:
    return _reference(value) if isinstance(value, str) else None


def _region(value: object) -> Box:
    if isinstance(value, str):
        return Box.parse(value.strip("[]() "))
    return values.sized_box(value) if isinstance(value, list) else values.report_box(value)


def _sha256(value: object) -> str:
    if not re.fullmatch(r"[0-9a-f]{64}", digest := str(value).strip().lower()):
        raise InvalidClaim(f"{values.shortened(value)} is not a SHA-256 of 64 hexadecimal digits.")
    return digest
