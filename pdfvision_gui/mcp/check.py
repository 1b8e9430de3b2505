"""check_citations."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec.structs import replace
from pydantic import Field

from pdfvision_gui.core.claims.model import Check, Claim
from pdfvision_gui.core.errors import InvalidArgument, LimitExceeded
from pdfvision_gui.formats.reports.checks import CheckReport, check_report, summary
from pdfvision_gui.mcp.call import Answer, Call, OcrSwitch, Omitted, Setting
from pdfvision_gui.mcp.root import Root
from pdfvision_gui.services.check import Checker
from pdfvision_gui.services.check.inputs import FORMAT_NAMES, input_from_data
from pdfvision_gui.services.documents.document import Document

_MOST_CITATIONS = 100
_MATCHES_SHOWN = 3


class CheckCitations(Call):
    """Check that quotes and figures stand where they are cited, as a reviewer's viewer will.

    Each gets a status: confirmed, elsewhere (another page or region), differs (see quote.diff),
    hidden (no reader can see it), unreadable (it could not be checked) or not_found. confirmed
    says that the text is there, never that the claim is true.
    """

    name = "check_citations"

    citations: list[dict[str, Any]] = Field(
        min_length=1,
        description=(
            'Each like {"file": "a.pdf", "page": 3, "quote": "the words as printed"}, or with'
            ' "figure": "$1.58 billion" for a value. id, claim and the region of a match may be'
            " added. Answers of find_in_document and other tools' citations are read too."
        ),
    )
    file_path: str = Field(default="", description="The PDF of the citations that name no file.")
    format: str | Omitted = Field(
        default=None, description=f"Only if it cannot be told: {', '.join(FORMAT_NAMES)}."
    )
    ocr: OcrSwitch = False

    def answer(self, setting: Setting) -> Answer:
        claims = self._claims()
        checker = Checker(self._opener(setting.root), ocr=setting.ocr_if(self.ocr))
        checks = list(checker.check_all(claims, setting.cancel))
        return {"checks": [_entry(c, setting.root) for c in checks], "summary": summary(checks)}

    def _claims(self) -> list[Claim]:
        try:
            claims = list(input_from_data(self.citations, self.format).claims)
        except InvalidArgument as error:
            raise InvalidArgument(f"citations: {error.cause}", error.remedy) from None
        if len(claims) > _MOST_CITATIONS:
            raise LimitExceeded(
                f"{len(claims):,} citations are over the limit of {_MOST_CITATIONS} a call.",
                "Check them in several calls.",
            )
        return claims

    def _opener(self, root: Root) -> Callable[[Claim], Document]:
        open_once = cache(root.open)
        if self.file_path:
            open_once(self.file_path)  # A mistake in it is the call's, not a citation's.

        def open_cited(claim: Claim) -> Document:
            if not (name := claim.file or self.file_path):
                raise InvalidArgument("No PDF is named.", "Give the citation a file.")
            return open_once(name)

        return open_cited


def _entry(check: Check, root: Root) -> CheckReport:
    shown = replace(
        check, file=check.file and root.name_of(check.file), hits=check.hits[:_MATCHES_SHOWN]
    )
    return check_report(shown)
