"""Checks as a table for a person at a terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath

from pdfvision_gui.core.claims.model import Check, Status
from pdfvision_gui.formats.plain import one_line
from pdfvision_gui.formats.reports.checks import summary

_WIDEST_CELL = 28
_NARROWEST_TEXT = 40
_GUTTER = "  "


def checks_table(checks: Sequence[Check], width: int) -> str:
    """`width` is that of the terminal. What was cited is cut to fit, and a reason never is."""
    several_files = len({check.file for check in checks if check.file}) > 1
    header = ["id", "status", *["file"] * several_files, "page"]
    rows = [_cells(check, several_files) for check in checks]
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    indent = sum(widths) + len(_GUTTER) * len(widths)
    room = max(width - indent, _NARROWEST_TEXT)

    def lines(cells: list[str], first: str, rest: str = "") -> Iterator[str]:
        yield _GUTTER.join([*map(str.ljust, cells, widths), _cut(first, room)]).rstrip()
        yield from (" " * indent + line for line in textwrap.wrap(one_line(rest), room))

    table = list(lines(header, "cited, and what was found"))
    for check, cells in zip(checks, rows, strict=True):
        table += lines(cells, _cited(check), check.reason)
    return "\n".join([*table, "", _total(checks)]) + "\n"


def _cells(check: Check, with_file: bool) -> list[str]:
    claim = check.claim
    # A Windows path is parted by either kind of slash.
    name = PureWindowsPath(check.file or claim.file or "").name
    status = check.status.value
    if check.material:
        status += " MATERIAL"
    cells = [claim.id, status, *[name] * with_file, str(claim.page or "")]
    return [_cut(cell, _WIDEST_CELL) for cell in cells]


def _cited(check: Check) -> str:
    claim = check.claim
    texts = claim.figure, claim.quote and f"“{claim.quote}”"
    region = claim.region and f"region {claim.region.to_argument()}"
    return " ".join(filter(None, texts)) or region or claim.statement or "(nothing)"


def _cut(text: str, width: int) -> str:
    text = one_line(text)
    return text if len(text) <= width else text[: width - 1] + "…"


def _total(checks: Sequence[Check]) -> str:
    counts = summary(checks)
    confirmed = counts.pop(Status.CONFIRMED, 0)
    others = [f"{count} {status}" for status, count in counts.items()]
    return " · ".join([f"{confirmed} of {len(checks)} confirmed", *others])
