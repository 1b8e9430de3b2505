"""The compact report, and the keys that every report shares."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.search.query import Coverage, PageResult
from pdfvision_gui.core.text.page import TextStatus
from pdfvision_gui.formats.reports.matches import match_json
from pdfvision_gui.services.documents.document import Document

Report = dict[str, Any]
Progress = Callable[[int, int], None]
"""Told how many steps are done, and of how many."""

_XFA_MESSAGE = (
    "This PDF is an XFA form. Its pages are placeholders, so the form was not searched and a crop"
    " shows only the placeholder. Open it in Adobe Acrobat or Reader."
)


def compact_report(
    document: Document, query_texts: Sequence[str], results: Iterable[PageResult]
) -> Report:
    """`results` may come in any order."""
    pages = sorted(results, key=lambda result: result.number)
    matches = [match_json(hit) for page in pages for hit in page.hits]
    units = [
        {"page": page.number, "userUnit": user_unit(page)} for page in pages if user_unit(page) != 1
    ]
    diagnostics = [
        {"page": page.number, **page_diagnostics(page)}
        for page in pages
        if page.notices or page.survey.status is not TextStatus.OK
    ]
    optional = {"pageUserUnits": units, "pageDiagnostics": diagnostics}
    return {
        "file": document.file.path,
        "totalPages": document.info.page_count,
        "queries": list(query_texts),
        "totalMatches": len(matches),
        **{key: value for key, value in optional.items() if value},
        "matches": matches,
        **provenance(document, pages),
    }


def failure_report(path: Path, error: PdfVisionError) -> Report:
    """Stands in for a PDF that could not be read. It has no `matches` to be taken for a miss."""
    return {
        "file": str(path.absolute()),
        "error": error.code,
        "message": error.cause,
        "recovery": error.remedy,
        "coverageComplete": False,
    }


def user_unit(page: PageResult) -> float:
    unit = page.survey.geometry.user_unit
    return int(unit) if unit == int(unit) else unit


def page_diagnostics(page: PageResult) -> Report:
    diagnostics: Report = {"quality": {"nativeTextStatus": page.survey.status.value}}
    if page.notices:
        diagnostics["warnings"] = [notice.to_json() for notice in page.notices]
    return diagnostics


def provenance(document: Document, pages: Iterable[PageResult]) -> Report:
    """Which bytes were read, and how much of them could be searched."""
    keys: Report = {"sha256": document.file.sha256, **Coverage.of(pages).to_json()}
    if document.info.xfa_placeholder:
        keys["unreadableSource"] = {"kind": "xfa", "message": _XFA_MESSAGE}
    return keys
