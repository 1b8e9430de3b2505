"""Take this computer's paths out of entries, and put them back."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import PureWindowsPath

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Check, Claim
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.search.hit import Hit

_LOCAL_PATH = re.compile(r"[/\\~]|\.\.[/\\]|[a-z]:[/\\]|file:", re.IGNORECASE)
# The messages of these errors name the folders that were looked in.
_REASONS = {
    "file_not_found": "{} was not found.",
    "not_a_file": "{} is not a file.",
    "file_unreadable": "{} could not be read.",
}

_Rename = Callable[[str, str | None], str]
"""Given a PDF's path or name, and its hash where that is known."""


def file_name(path: str) -> str:
    """A path may come from any system."""
    return PureWindowsPath(path).name


def without_paths(entry: Entry) -> Entry:
    """Files by name alone. A relative path or a title that a claim cites stays as written."""
    entry = _with_check(entry, _without_paths_in_reason)
    entry = _renamed(entry, lambda path, _: file_name(path) if _LOCAL_PATH.match(path) else path)
    return replace(entry, source=entry.source and file_name(entry.source))


def with_paths(entry: Entry, paths: Mapping[str, str]) -> Entry:
    """`paths` says where PDFs are, by their hash."""
    return _renamed(entry, lambda name, sha256: paths.get(sha256 or "", name))


def _without_paths_in_reason(check: Check) -> Check:
    if template := _REASONS.get(check.error or ""):
        cited = file_name(check.file or check.claim.file or "")
        return replace(check, reason=template.format(cited or "The PDF"))
    reason = check.reason
    for path in {check.file, check.claim.file, *(hit.file for hit in check.evidence)}:
        if path and _LOCAL_PATH.match(path):
            reason = reason.replace(path, file_name(path))
    return replace(check, reason=reason)


def _with_check(entry: Entry, change: Callable[[Check], Check]) -> Entry:
    return replace(entry, check=change(entry.check)) if entry.check else entry


def _renamed(entry: Entry, rename: _Rename) -> Entry:
    def hits(old: tuple[Hit, ...]) -> tuple[Hit, ...]:
        return tuple(replace(hit, file=rename(hit.file, hit.sha256)) for hit in old)

    def claim(old: Claim) -> Claim:
        fix = old.correction
        fix = fix and replace(fix, operands=hits(fix.operands), excluded=hits(fix.excluded))
        return replace(old, file=old.file and rename(old.file, None), correction=fix)

    def check(old: Check) -> Check:
        worked = old.derivation
        return replace(
            old,
            claim=claim(old.claim),
            file=old.file and rename(old.file, old.sha256),
            hits=hits(old.hits),
            derivation=worked and replace(worked, operands=hits(worked.operands)),
        )

    return replace(
        _with_check(entry, check),
        claim=claim(entry.claim),
        attached=hits(entry.attached),
        moved_from=entry.moved_from and claim(entry.moved_from),
        pdf=entry.pdf and rename(entry.pdf, entry.check.sha256 if entry.check else None),
    )
