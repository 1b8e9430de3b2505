"""check_citations and check_text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace
from pydantic import Field

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.errors import InvalidArgument, LimitExceeded
from pdfvision_gui.formats.reports.checks import checks_report
from pdfvision_gui.formats.reports.model import MatchReport
from pdfvision_gui.mcp.call import Answer, Call, FilePath, OcrSwitch, Omitted, Setting
from pdfvision_gui.mcp.root import Root, is_pdf_name
from pdfvision_gui.services.check import Checker, OcrUse
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.inputs import (
    FORMAT_NAMES,
    CheckInput,
    input_from_data,
    memo_input,
)

_MOST_CITATIONS = 100
_MOST_ITEMS = 200
_MOST_SOURCES = 20
_MATCHES_SHOWN = 3


class CheckCitations(Call):
    """Check that quotes and figures stand where they are cited, as a reviewer's viewer will.

    Each gets a status: confirmed, elsewhere (another page or region), differs (reason says how),
    needs_review (a person must weigh it), hidden (no reader can see it), unreadable (it could not
    be checked) or not_found. Give each figure its claim, so that its subject and period are
    checked too.
    """

    name = "check_citations"

    citations: list[dict[str, Any]] = Field(
        min_length=1,
        description=(
            'Each like {"file": "a.pdf", "page": 3, "quote": "the words as printed"}, or with'
            ' "figure": "$1.58 billion" and "claim": "the sentence that it stands in". id and the'
            " region of a match may be added. Answers of find_in_document and other tools'"
            " citations are read too."
        ),
    )
    file_path: str = Field(default="", description="The PDF of the citations that name no file.")
    format: str | Omitted = Field(
        default=None, description=f"Only if it cannot be told: {', '.join(FORMAT_NAMES)}."
    )
    ocr: OcrSwitch = False

    def answer(self, setting: Setting) -> Answer:
        try:
            given = input_from_data(self.citations, self.format)
        except InvalidArgument as error:
            raise InvalidArgument(f"citations: {error.cause}", error.remedy) from None
        _require_at_most(_MOST_CITATIONS, given.claims, "citations")
        return _checked(given, [self.file_path] if self.file_path else [], self.ocr, setting)


class CheckText(Call):
    """Check a draft before you answer: each figure and quotation in it, against its source PDFs.

    Figures are looked up by subject and period, and calculations are done again. Correct every
    item that differs: its reason gives the source's figure. Only confirmed means that it is right.
    """

    name = "check_text"

    text: str = Field(min_length=1, description="The draft, as Markdown or plain text.")
    file_paths: list[FilePath] = Field(
        min_length=1, max_length=_MOST_SOURCES, description="The PDFs that it is based on."
    )
    ocr: OcrSwitch = False

    def answer(self, setting: Setting) -> Answer:
        given = memo_input(self.text)
        _require_at_most(_MOST_ITEMS, given.claims, "figures, quotations and statements")
        return _checked(given, self.file_paths, self.ocr, setting)


def _require_at_most(limit: int, claims: Sequence[Claim], what: str) -> None:
    if len(claims) > limit:
        raise LimitExceeded(
            f"{len(claims):,} {what} are over the limit of {limit} a call.",
            "Check them in several calls.",
        )


def _checked(given: CheckInput, paths: Sequence[str], with_ocr: bool, setting: Setting) -> Answer:
    root, ocr = setting.root, setting.ocr_if(with_ocr)
    open_once = cache(root.open)
    named = [open_once(path) for path in paths]  # A mistake here is the call's, not a claim's.
    titles = {claim.file for claim in given.claims if claim.file}

    def sources(claim: Claim) -> Sequence[Document]:
        if claim.file and not claim.kind:
            # Anthropic's replies give a document's title where its file would stand.
            if is_pdf_name(claim.file):
                return [open_once(claim.file)]
            if not named or len(titles) > 1:
                root.locate(claim.file)
                return [open_once(f"{claim.file}.pdf")]
        if not named:
            raise InvalidArgument("No PDF is named.", "Give the citation a file.")
        return named

    use = OcrUse(ocr.language if ocr else "eng", scans=bool(ocr))
    checks = Checker(sources, ocr=use).check_all(given.claims, given.memo, setting.cancel)
    shortened = [replace(check, hits=check.hits[:_MATCHES_SHOWN]) for check in checks]
    # The agent has its own text, so the report does not repeat it.
    report = checks_report(shortened, skipped=given.skipped)
    for entry, check in zip(report.checks, shortened, strict=True):
        entry.file = root.name_of(check.file) if check.file else entry.file
        _name_files(
            root, [*entry.matches, *(entry.derivation.operands if entry.derivation else ())]
        )
    answer: Answer = to_builtins(report)
    return answer


def _name_files(root: Root, matches: Iterable[MatchReport]) -> None:
    for match in matches:
        match.file = match.file and root.name_of(match.file)
