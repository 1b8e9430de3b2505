"""What `pdfvision verify` reports."""

from __future__ import annotations

from msgspec import Struct

from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.record import Record


class Problem(Record, frozen=True):
    code: str
    path: str
    """Of a file in the pack, or of a source."""
    message: str


class StatusChange(Record, frozen=True):
    """A claim that comes out otherwise under today's rules."""

    number: int
    id: str
    recorded: Status
    status: Status
    reason: str


class Verification(Struct, rename="camel"):
    ok: bool = False
    manifest_sha256: str | None = None
    files_hashed: int = 0
    unchanged_sources: list[str] = []
    """Where they were found."""
    pictures_redrawn: int = 0
    claims_checked: int = 0
    status_changes: list[StatusChange] = []
    problems: list[Problem] = []
