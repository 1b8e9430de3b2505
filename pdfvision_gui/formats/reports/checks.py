"""Checks as the report of `pdfvision check` writes them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from pdfvision_gui.core.claims.model import Check, Status
from pdfvision_gui.formats.reports.matches import match_json


def checks_report(checks: Sequence[Check]) -> dict[str, Any]:
    return {"checks": [check_json(check) for check in checks], "summary": summary(checks)}


def summary(checks: Iterable[Check]) -> dict[str, int]:
    counts = Counter(check.status for check in checks)
    return {status.value: counts[status] for status in Status if counts[status]}


def check_json(check: Check) -> dict[str, Any]:
    claim = check.claim
    optional = {
        "page": claim.page,
        "pages": list(claim.pages) if len(claim.pages) > 1 else None,
        "region": claim.region and claim.region.to_json(),
        "quote": claim.quote,
        "figure": claim.figure,
        "claim": claim.statement,
        "extra": dict(claim.extra) or None,
        "regionText": check.region_text,
        "sha256": check.sha256,
        "citedSha256": claim.sha256 if check.other_version else None,
        "error": check.error and check.error.code,
    }
    return {
        "id": claim.id,
        "status": check.status.value,
        "reason": check.reason,
        "file": check.file or claim.file,
        **{key: value for key, value in optional.items() if value is not None},
        "matches": [match_json(hit) for hit in check.hits],
    }
