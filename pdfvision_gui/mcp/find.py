"""find_in_document."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from pydantic import Field

from pdfvision_gui.core.limits import QUERY_LENGTH
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import Coverage, Query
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
from pdfvision_gui.mcp.literal import LineMatch, LinePattern, hit_json
from pdfvision_gui.mcp.pages import (
    PageText,
    ocr_outcome,
    ocr_where_needed,
    warnings_of,
    within_ocr_budget,
)
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import SearchOptions, build_queries

_NEAR_MATCHES_SHOWN = 10
_MARKDOWN_SIGNS = re.compile(r"^\s*#+ |\\?\|")


class FindInDocument(Call):
    """Find literal text (never a regular expression) in one PDF, to learn which pages to read.

    Each match has its page, its line in the Markdown that read_pages returns, context, and the
    bbox and region to cite. A match with `hidden` is text that no reader can see. nearMatches are
    places that print the same words with other quotes, dashes, spacing or breaks. Unless
    coverageComplete is true, finding nothing does NOT show that the text is absent.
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
        ocr, queries = setting.ocr_if(self.ocr), self.lenient_queries()
        same = {"query", "match_mode", "case_sensitive", "ocr"}
        cursors = Cursors(self.name, document, self.model_dump(include=same, by_alias=True))
        start = Position() if self.cursor is None else cursors.position(self.cursor)
        everything = range(1, document.info.page_count + 1)
        ahead: Sequence[int] = everything[start.page - 1 :]
        if ocr:
            ahead = within_ocr_budget(document, ahead)
            ocr = ocr_where_needed(document, ocr, everything[: ahead[-1]])

        # What cannot hold the words in any spelling is never laid out, nor written as Markdown.
        def read(numbers: Iterable[int], only_for: Sequence[Query]) -> Iterator[PageText]:
            pages = document.pages(numbers, ocr, only_for=only_for, cancel=setting.cancel)
            return map(PageText, pages)

        found = _Findings(self, start)
        results = search(document, queries, ahead, ocr, setting.cancel)
        for text, result in zip(read(ahead, queries), results, strict=False):
            found.add(text, result.hits)
            if found.resume:
                break
        del results  # Withdraws the pages that it asked for ahead.
        later = everything[found.texts[-1].number :]
        resume = found.resume or (Position(later[0]) if later else None)
        if ocr:
            ocr = ocr_where_needed(document, ocr, everything[: found.texts[-1].number])
        texts = [*read(everything[: start.page - 1], queries), *found.texts, *read(later, ())]
        answer = self._report(found, texts, truncated=bool(resume))
        answer["sha256"] = document.file.sha256
        if ocr:
            waiting = any(text.needs_ocr and text.number in later for text in texts)
            answer["ocr"] = ocr_outcome(found.texts, truncated=waiting)
        if resume:
            answer["nextCursor"] = cursors.at(resume)
        return answer

    def lenient_queries(self) -> list[Query]:
        """The search of the window and the command line, which finds all that we do, and more."""
        words = _MARKDOWN_SIGNS.sub(" ", self.query).strip() or self.query
        options = SearchOptions(
            case_sensitive=self.case_sensitive, whole_line=self.match_mode == "exact"
        )
        return build_queries([words], options)

    def _report(self, found: _Findings, texts: list[PageText], *, truncated: bool) -> Answer:
        coverage = Coverage(
            len(texts),
            unsearched=tuple(text.number for text in texts if not text.is_whole),
            needing_ocr=tuple(text.number for text in texts if text.needs_ocr),
        )
        optional = {
            "nearMatches": [hit_json(hit) for hit in found.near[:_NEAR_MATCHES_SHOWN]],
            "pagesWithNearMatches": list(dict.fromkeys(hit.page for hit in found.near)),
            "warnings": warnings_of(texts),
            "note": " ".join(_notes(coverage, found, truncated=truncated)),
        }
        return {
            "filePath": self.file_path,
            "query": self.query,
            "matchMode": self.match_mode,
            "matches": found.matches,
            "pageCount": len(texts),
            "searchedPages": sum(text.is_whole for text in found.texts),
            **coverage.to_json(),
            "coverageComplete": coverage.complete and not truncated,
            "truncated": truncated,
            **{key: value for key, value in optional.items() if value},
        }


class _Findings:
    """What one answer holds. `resume` is set once a match is left over."""

    def __init__(self, call: FindInDocument, start: Position) -> None:
        self.texts: list[PageText] = []
        self.matches: list[Answer] = []
        self.near: list[Hit] = []
        self.resume: Position | None = None
        self.whole_line = call.match_mode == "exact"
        self._pattern = LinePattern(
            call.query, whole_line=self.whole_line, case_sensitive=call.case_sensitive
        )
        self._start = start
        self._most = call.max_results
        self._room = ANSWER_BYTES // 2

    def add(self, text: PageText, lenient_hits: Sequence[Hit]) -> None:
        self.texts.append(text)
        matches = list(self._pattern.find(text))
        skip = self._start.skip if text.number == self._start.page else 0
        for index, match in enumerate(matches[skip:], skip):
            if len(self.matches) == self._most or self._room < 0:
                self.resume = Position(text.number, index)
                break
            self.matches.append(match.to_json())
            self._room -= size_of(self.matches[-1])
        # They come with the first of the page's matches, so that no answer repeats them.
        if not skip and self.resume != Position(text.number):
            self.near += _unmatched(text, lenient_hits, matches)


def _unmatched(text: PageText, hits: Sequence[Hit], matches: list[LineMatch]) -> Iterator[Hit]:
    matched = {
        (id(layer), offset)
        for match in matches
        for layer, span in match.pieces()
        for offset in range(*span)
    }
    for hit in hits:
        layer = id(text.page.layers[hit.layer_index])
        if not any((layer, offset) in matched for span in hit.spans for offset in range(*span)):
            yield hit


def _notes(coverage: Coverage, found: _Findings, *, truncated: bool) -> Iterator[str]:
    if not coverage.complete:
        yield (
            f"{len(coverage.unsearched)} of {coverage.selected} pages could not be searched in"
            " full, so the text may also stand there."
        )
    if truncated:
        yield "The search is not finished: pass nextCursor to go on."
    if found.near:
        yield "The same words are also printed in a form that is not literally equal: nearMatches."
    if found.near and found.whole_line:
        yield "A heading's line starts with one to three # and a space."
