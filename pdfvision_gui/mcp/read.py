"""read_pages."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.formats.reports.model import PageWarning
from pdfvision_gui.mcp.call import (
    ANSWER_BYTES,
    Answer,
    Setting,
    size_of,
)
from pdfvision_gui.mcp.paged import PagedCall
from pdfvision_gui.mcp.pages import PageText, notices_of, ocr_outcome, within_ocr_budget
from pdfvision_gui.services.search.files import ocr_where_needed

_BYTES_AROUND_PAGES = 2_000
_MOST_HIDDEN_LISTED = 100
_HIDDEN_TEXT_SHOWN = 240


class ReadPages(PagedCall):
    """Read pages of one PDF as Markdown, with headings and tables. Pages count from 1.

    Go by the flags, not by an empty string: needsOcr means that the page could not be read, and
    only empty means that it is blank. hiddenText lists text that no reader of the page can see.
    While truncated is true, pass nextCursor back to go on.
    """

    name = "read_pages"

    def answer(self, setting: Setting) -> Answer:
        document, start, wanted = self.opened(setting)
        ocr = setting.ocr_if(self.ocr)
        batch: Sequence[int] = wanted[: self.max_pages]
        reason = "maxPages"
        if ocr:
            affordable = within_ocr_budget(document, batch)
            if affordable != batch:
                batch, reason = affordable, "maxOcrPages"
            ocr = ocr_where_needed(document, ocr, batch)
        texts = [PageText(page) for page in document.pages(batch, ocr, cancel=setting.cancel)]
        answer: Answer = {
            "filePath": self.file_path,
            "pageCount": document.info.page_count,
            "pagesNeedingOcr": [text.number for text in texts if text.result.needs_ocr],
        }
        if inside := document.with_attachments()[1:]:
            answer["attachments"] = [part.file.attachment for part in inside]
        if ocr:
            answer["ocr"] = ocr_outcome(
                [text.result for text in texts], truncated=reason == "maxOcrPages"
            )
        room = ANSWER_BYTES - _BYTES_AROUND_PAGES - size_of(answer)
        entries, skip = _fitting(texts, start.skip, room)
        rest = wanted[len(entries) - bool(skip) :]
        answer |= {"returnedPages": len(entries), "pages": entries, "truncated": bool(rest)}
        if rest:
            overflowed = skip or len(entries) < len(texts)
            answer["truncationReason"] = "maxPayloadBytes" if overflowed else reason
            answer["nextCursor"] = self.next_cursor(document, start, rest, skip)
        return answer


def _fitting(texts: list[PageText], skip: int, room: int) -> tuple[list[Answer], int]:
    """The entries that fit. If not even one does: a part of it, and where that part ends."""
    entries: list[Answer] = []
    for text in texts:
        entry = _entry(text)
        if skip and not entries:
            entry |= {"markdown": entry["markdown"][skip:], "markdownOffset": skip}
        if size_of(entry) <= room:
            entries.append(entry)
            room -= size_of(entry)
        elif entries:
            break
        else:
            part = _cut(entry, room)
            return [part], skip + len(part["markdown"])
    return entries, 0


def _cut(entry: Answer, room: int) -> Answer:
    def first(count: int) -> Answer:
        return {**entry, "markdown": entry["markdown"][:count], "truncatedMarkdown": True}

    return first(bisect_right(range(1, room), room, key=lambda count: size_of(first(count))))


def _entry(text: PageText) -> Answer:
    survey = text.page.survey
    optional = {
        "ocrReason": text.result.needs_ocr and survey.ocr_reason,
        "incomplete": not text.result.searched and not text.result.needs_ocr,
        "pageLabel": survey.label,
        "hiddenText": list(_hidden_text(text))[:_MOST_HIDDEN_LISTED],
        "warnings": [PageWarning.of(notice) for notice in notices_of(text.result)],
    }
    return {
        "page": text.number,
        "markdown": "\n".join(line.text for line in text.lines),
        "needsOcr": text.result.needs_ocr,
        "empty": text.is_blank,
        "source": "ocr" if text.page.layer(Source.OCR) else "text",
        **{key: value for key, value in optional.items() if value},
    }


def _hidden_text(text: PageText) -> Iterator[Answer]:
    for number, line in enumerate(text.lines, 1):
        for reason, words in line.hidden():
            yield {"line": number, "hidden": reason.value, "text": words[:_HIDDEN_TEXT_SHOWN]}
