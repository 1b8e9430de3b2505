"""Checks as a table for a person at a terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath

from pdfvision_gui.core.claims.model import Check, Claim, ClaimKind, Status
from pdfvision_gui.core.wording import counted
from pdfvision_gui.formats.plain import one_line
from pdfvision_gui.formats.reports.checks import summary

_WIDEST_CELL = 28
_NARROWEST_TEXT = 40
_GUTTER = "  "


def checks_table(checks: Sequence[Check], width: int, skipped: int = 0) -> str:
    """Problems come first. What was cited is cut to the terminal's `width`; a reason never is."""
    checks = sorted(checks, key=_urgency)
    several_files = len({check.file for check in checks if check.file}) > 1
    header = ["id", "status", "file", "page"] if several_files else ["id", "status", "page"]
    rows = [_cells(check, several_files) for check in checks]
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    indent = sum(widths) + len(_GUTTER) * len(widths)
    room = max(width - indent, _NARROWEST_TEXT)

    def lines(cells: list[str], first: str, rest: str = "") -> Iterator[str]:
        yield _GUTTER.join([*map(str.ljust, cells, widths), _cut(first, room)]).rstrip()
        yield from (" " * indent + line for line in textwrap.wrap(one_line(rest), room))

    table = list(lines(header, "cited, and what was found"))
    for check, cells in zip(checks, rows, strict=True):
        table += lines(cells, _cited(check.claim, room), check.reason)
    return "\n".join([*table, "", _total(checks, skipped)]) + "\n"


def _urgency(check: Check) -> tuple[int, bool]:
    """A figure in doubt comes before a sentence that only a person can weigh."""
    return check.status.rank, check.claim.kind is ClaimKind.STATEMENT


def _cells(check: Check, with_file: bool) -> list[str]:
    claim = check.claim
    # A Windows path is parted by either kind of slash.
    name = PureWindowsPath(check.file or claim.file or "").name
    status = f"{check.status} MATERIAL" if check.material else check.status.value
    page = claim.page_label or claim.page
    if claim.kind and check.evidence:
        page = check.evidence[0].page
    cells = [claim.id, status, *([name] if with_file else []), str(page or "")]
    return [_cut(cell, _WIDEST_CELL) for cell in cells]


def _cited(claim: Claim, room: int) -> str:
    if claim.kind is ClaimKind.FIGURE and claim.cited and claim.statement:
        return _in_sentence(claim.cited, claim.statement, room)
    if claim.kind is ClaimKind.TOTAL:
        return " · ".join(filter(None, (claim.cited, claim.statement)))
    texts = claim.figure, claim.quote and f"“{claim.quote}”"
    region = claim.region and f"region {claim.region.to_argument()}"
    return " ".join(filter(None, texts)) or region or claim.statement or "(nothing)"


def _in_sentence(figure: str, sentence: str, room: int) -> str:
    """The figure in brackets, after as much of its sentence as fits."""
    before, _, after = one_line(sentence).partition(one_line(figure))
    spare = max(room * 2 // 3 - len(figure), 1)
    return f"{before if len(before) <= spare else '…' + before[-spare:]}[{figure}]{after}"


def _cut(text: str, width: int) -> str:
    text = one_line(text)
    return text if len(text) <= width else text[: width - 1] + "…"


def _total(checks: Sequence[Check], skipped: int) -> str:
    counts = summary(checks)
    confirmed = counts.pop(Status.CONFIRMED, 0)
    parts = [f"{confirmed} of {len(checks)} confirmed"]
    parts += (f"{count} {status}" for status, count in counts.items())
    if skipped:
        parts.append(f"{counted(skipped, 'part')} of the file NOT CHECKED")
    return " · ".join(parts)
