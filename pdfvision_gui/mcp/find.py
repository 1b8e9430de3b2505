"""find_in_document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Literal

from msgspec import to_builtins
from msgspec.structs import replace
from pydantic import Field

from pdfvision_gui.core.limits import QUERY_LENGTH
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import Coverage, PageResult
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.formats.reports.matches import match_report
from pdfvision_gui.mcp.call import (
    ANSWER_BYTES,
    Answer,
    Call,
    CursorText,
    FilePath,
    OcrSwitch,
    Setting,
    size_of,
)
from pdfvision_gui.mcp.cursors import Cursors, Position
from pdfvision_gui.mcp.pages import coverage_keys, ocr_outcome, warnings_of, within_ocr_budget
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.search.files import ocr_where_needed
from pdfvision_gui.services.search.markdown import MarkdownQuery
from pdfvision_gui.services.search.pages import search

_NEAR_MATCHES_SHOWN = 10
_CONTEXT_LENGTH = 240


class FindInDocument(Call):
    """Find literal text (never a regular expression) in one PDF, to learn which pages to read.

    Each match has its page, its line in the Markdown that read_pages returns, context, and the
    bbox and region to cite. A match with `hidden` is text that no reader can see. nearMatches are
    places that print the same words with other quotes, dashes, spacing or breaks. Unless
    coverageComplete is true, finding nothing does NOT show that the text is absent. A match
    with `attachment` stands in that PDF inside the file.
    """

    name = "find_in_document"

    file_path: FilePath
    query: str = Field(min_length=1, max_length=QUERY_LENGTH, description="The text, as written.")
    match_mode: Literal["contains", "exact"] = Field(
        default="contains",
        description="exact: the whole Markdown line, with the # of a heading, equals the query.",
    )
    case_sensitive: bool = Field(default=True, description="false folds the letters A to Z only.")
    max_results: int = Field(default=50, ge=1, le=200, description="Matches in one answer.")
    ocr: OcrSwitch = False
    cursor: CursorText = None

    def answer(self, setting: Setting) -> Answer:
        document = setting.root.open(self.file_path)
        ocr = setting.ocr_if(self.ocr)
        same = {"query", "match_mode", "case_sensitive", "ocr"}
        cursors = Cursors(self.name, document, self.model_dump(include=same, by_alias=True))
        start = Position() if self.cursor is None else cursors.position(self.cursor)
        found = _Findings(self, start, setting)
        for index, part in enumerate(document.with_attachments()):
            found.add_pdf(index, part, ocr)
        answer = self._report(document, found)
        if ocr:
            waiting = any(result.needs_ocr for result in found.later)
            answer["ocr"] = ocr_outcome(found.searched, truncated=waiting)
        if found.resume:
            answer["nextCursor"] = cursors.at(found.resume)
        return answer

    def _report(self, document: Document, found: _Findings) -> Answer:
        results = [*found.earlier, *found.searched, *found.later]
        coverage, truncated = Coverage.of(results), bool(found.resume)
        near_pages = (hit.page for hit in found.near if not hit.attachment)
        optional = {
            "nearMatches": [_match(hit) for hit in found.near[:_NEAR_MATCHES_SHOWN]],
            "pagesWithNearMatches": list(dict.fromkeys(near_pages)),
            "warnings": warnings_of(results),
            "note": " ".join(self._notes(coverage, len(results), found)),
        }
        return {
            "filePath": self.file_path,
            "query": self.query,
            "matchMode": self.match_mode,
            "matches": found.matches,
            "pageCount": document.info.page_count,
            "searchedPages": sum(result.searched for result in found.searched),
            **coverage_keys(coverage, truncated=truncated),
            "truncated": truncated,
            **{key: value for key, value in optional.items() if value},
            "sha256": document.file.sha256,
        }

    def _notes(self, coverage: Coverage, pages: int, found: _Findings) -> Iterator[str]:
        if not coverage.complete:
            yield (
                f"{coverage.gaps} of {pages} pages could not be searched in full, so the text may"
                " also stand there."
            )
        if found.resume:
            yield "The search is not finished: pass nextCursor to go on."
        if found.near:
            yield (
                "The same words are also printed in a form that is not literally equal:"
                " nearMatches."
            )
        if found.near and self.match_mode == "exact":
            yield "A heading's line starts with one to three # and a space."


class _Findings:
    """What one answer holds. `resume` is set once something is left over for the next."""

    def __init__(self, call: FindInDocument, start: Position, setting: Setting) -> None:
        self.earlier: list[PageResult] = []
        self.searched: list[PageResult] = []
        self.later: list[PageResult] = []
        """Every answer states the coverage of all pages, also those of other answers."""
        self.matches: list[Answer] = []
        self.near: list[Hit] = []
        self.resume: Position | None = None
        whole_line = call.match_mode == "exact"
        query = MarkdownQuery(call.query, whole_line=whole_line, case_sensitive=call.case_sensitive)
        self._query, self._start, self._cancel = query, start, setting.cancel
        self._most = call.max_results
        self._room = ANSWER_BYTES // 2

    def add_pdf(self, part: int, document: Document, ocr: Ocr | None) -> None:
        """`part` counts the file itself as 0, and its attachments from 1."""
        pages, start = range(1, document.info.page_count + 1), self._start
        passed = len(pages) if part < start.part else start.page - 1 if part == start.part else 0
        ahead: Sequence[int] = () if self.resume else pages[passed:]
        if ocr:
            # Each PDF's scans get calls of their own.
            if ahead and any(result.survey.needs_ocr for result in self.searched):
                ahead = ()
            ahead = within_ocr_budget(document, ahead)
            ocr = ocr_where_needed(document, ocr, pages[: passed + len(ahead)])
        lenient, cancel = self._query.lenient, self._cancel
        self.earlier += search(document, [lenient], pages[:passed], ocr, cancel, run_on=False)
        with closing(search(document, [self._query, lenient], ahead, ocr, cancel)) as results:
            for result in results:
                self._add_page(part, result)
                passed = result.number
                if self.resume:
                    break
        if later := pages[passed:]:
            self.resume = self.resume or Position(later[0], part=part)
            self.later += search(document, (), later, None, cancel)

    def _add_page(self, part: int, result: PageResult) -> None:
        self.searched.append(result)
        matches = [hit for hit in result.hits if hit.line]
        resumed = (part, result.number) == (self._start.part, self._start.page)
        skip = self._start.skip if resumed else 0
        for index, hit in enumerate(matches[skip:], skip):
            if len(self.matches) == self._most or self._room < 0:
                self.resume = Position(result.number, index, part=part)
                break
            self.matches.append({"page": hit.page, "line": hit.line, **_match(hit)})
            self._room -= size_of(self.matches[-1])
        # They come with the first of the page's matches, so that no answer repeats them.
        if not skip and self.resume != Position(result.number, part=part):
            self.near += (hit for hit in result.hits if not hit.line and _is_apart(hit, matches))


def _is_apart(hit: Hit, matches: Sequence[Hit]) -> bool:
    """The boxes of neighbouring lines overlap a little, and those of one place by far more."""
    return not any(
        2 * box.y_overlap(other) > min(box.height, other.height)
        and 2 * box.x_overlap(other) > min(box.width, other.width)
        for match in matches
        if (match.source is Source.LINK) == (hit.source is Source.LINK)
        for other in match.boxes
        for box in hit.boxes
    )


def _match(hit: Hit) -> Answer:
    start = 0
    if len(hit.context) > _CONTEXT_LENGTH:
        lead = max(_CONTEXT_LENGTH - (hit.emphasis.end - hit.emphasis.start), 0) // 2
        start = max(hit.emphasis.start - lead, 0)
    context = hit.context[start : start + _CONTEXT_LENGTH]
    match: Answer = to_builtins(match_report(replace(hit, context=context)))
    del match["queryIndex"]
    return match
