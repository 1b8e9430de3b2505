"""Checks as the reports of `pdfvision check` and `pdfvision foot` write them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from pdfvision_gui.core.claims.memo import Memo
from pdfvision_gui.core.claims.model import Check, ClaimKind, Interpretation, Status
from pdfvision_gui.core.geometry import BoxJson
from pdfvision_gui.core.listings import ReportPart
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.formats.reports.matches import match_report
from pdfvision_gui.formats.reports.model import MatchReport


class DerivationReport(ReportPart):
    formula: str
    value: float
    operands: list[MatchReport]


class CheckReport(ReportPart, kw_only=True):
    id: str
    status: Status
    caption: str
    reason: str
    file: str | None
    kind: ClaimKind | None = None
    span: list[int] | None = None
    cited: str | None = None
    page: int | None = None
    pages: list[int] | None = None
    region: BoxJson | None = None
    quote: str | None = None
    figure: str | None = None
    claim: str | None = None
    extra: dict[str, Any] | None = None
    region_text: str | None = None
    sha256: str | None = None
    cited_sha256: str | None = None
    error: str | None = None
    memo_says: Interpretation | None = None
    source_says: Interpretation | None = None
    derivation: DerivationReport | None = None
    matches: list[MatchReport]


class MemoReport(ReportPart):
    file: str
    text: str


class ChecksReport(ReportPart, kw_only=True):
    memo: MemoReport | None = None
    checks: list[CheckReport]
    summary: dict[str, int]
    skipped: list[str] = []
    """Parts of the input that look like claims and were not checked."""


def checks_report(
    checks: Sequence[Check], memo: Memo | None = None, skipped: Iterable[str] = ()
) -> ChecksReport:
    return ChecksReport(
        memo=MemoReport(memo.file, memo.text) if memo else None,
        checks=[check_report(check) for check in checks],
        summary=summary(checks),
        skipped=list(skipped),
    )


def summary(checks: Iterable[Check]) -> dict[str, int]:
    counts = Counter(check.status for check in checks)
    return {status.value: counts[status] for status in Status if counts[status]}


def check_report(check: Check) -> CheckReport:
    def matches(hits: Iterable[Hit]) -> list[MatchReport]:
        return [_match(hit, check) for hit in hits]

    claim, worked = check.claim, check.derivation
    return CheckReport(
        id=claim.id,
        status=check.status,
        caption=check.caption,
        reason=check.reason,
        file=check.file or claim.file,
        kind=claim.kind,
        span=list(claim.span) if claim.span else None,
        cited=claim.cited,
        page=claim.page,
        pages=list(claim.pages) if len(claim.pages) > 1 else None,
        region=claim.region.to_json() if claim.region else None,
        quote=claim.quote,
        figure=claim.figure,
        claim=claim.statement,
        extra=claim.extra or None,
        region_text=check.region_text,
        sha256=check.sha256,
        cited_sha256=claim.sha256 if check.other_version else None,
        error=check.error,
        memo_says=check.memo_says,
        source_says=check.source_says,
        derivation=(
            DerivationReport(worked.formula, worked.value, matches(worked.operands))
            if worked
            else None
        ),
        matches=matches(check.hits),
    )


def _match(hit: Hit, check: Check) -> MatchReport:
    """It names its PDF where that is not the check's, as when growth is taken over two filings."""
    match = match_report(hit)
    if hit.file and hit.file != check.file:
        match.file = hit.file
    return match
