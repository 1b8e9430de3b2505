"""describe_document."""

from __future__ import annotations

from datetime import UTC, datetime

from pdfvision_gui.core.text.page import TextStatus
from pdfvision_gui.mcp.call import Answer, Call, FilePath, Setting
from pdfvision_gui.mcp.pages import OCR_PROVIDER, PageText, warnings_of

_MOST_PAGES_LAID_OUT = 50
"""This is often an agent's first call, and finding tables costs four times a survey."""
_WITHOUT_TEXT = TextStatus.EMPTY, TextStatus.EMPTY_WITH_VISUALS


class DescribeDocument(Call):
    """Sum up one PDF: its page count, which pages need OCR or (in a short PDF) hold tables, and
    what this server can do. Each page is judged on its own. No other tool needs this call.
    """

    name = "describe_document"

    file_path: FilePath

    def answer(self, setting: Setting) -> Answer:
        document = setting.root.open(self.file_path)
        in_full = document.info.page_count <= _MOST_PAGES_LAID_OUT
        pages = document.pages(only_for=None if in_full else (), cancel=setting.cancel)
        texts = [PageText(page) for page in pages]
        scans = [text.number for text in texts if text.result.needs_ocr]
        textless = [
            t.number for t in texts if t.number in scans or t.page.survey.status in _WITHOUT_TEXT
        ]
        kind = "mixed" if len(textless) < len(texts) else "scanned"
        answer = {
            "filePath": self.file_path,
            "pageCount": document.info.page_count,
            "documentType": kind if scans else "text_based",
            "needsOcr": bool(scans),
            "pagesNeedingOcr": scans,
            "pagesWithoutText": textless,
            "metadata": document.info.metadata,
            **file_facts(*document.file.stamp),
            "sha256": document.file.sha256,
            "capabilities": _capabilities(ocr=bool(setting.ocr)),
        }
        if in_full:
            tables = (text for text in texts if any(line.is_table_row for line in text.lines))
            answer["pagesWithTables"] = [text.number for text in tables]
        if inside := document.with_attachments()[1:]:
            answer["attachments"] = [part.file.attachment for part in inside]
        if setting.ocr:
            answer["ocrProvider"] = OCR_PROVIDER
        if warnings := warnings_of(text.result for text in texts):
            answer["warnings"] = warnings
        return answer


def file_facts(size: int, modified_nanoseconds: int) -> Answer:
    modified = datetime.fromtimestamp(max(modified_nanoseconds, 0) / 1e9, UTC)
    stamp = modified.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return {"sizeBytes": size, "modifiedAt": stamp}


def _capabilities(*, ocr: bool) -> dict[str, bool]:
    return {
        "ocr": ocr,
        "pageMarkdown": True,
        "literalSearch": True,
        "perPageOcrDetection": True,
        "tableExtraction": True,
        "textPositions": True,
        "regionExtraction": False,
        "passwordProtected": False,
        "write": False,
    }
