"""Text from a PDF or a user, made harmless for a workbook."""

import re
from typing import Any

from pdfvision_gui.formats.plain import printable

_LONGEST_CELL = 32_767
_READ_AS_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def enter_text(cell: Any, text: str) -> None:
    """As text even if it looks like a formula, and still text once somebody has edited it."""
    stored = _READ_AS_ESCAPE.sub("_x005F_", printable(text))
    cell.value = stored if len(stored) <= _LONGEST_CELL else f"{stored[: _LONGEST_CELL - 1]}…"
    cell.data_type, cell.quotePrefix = "s", True
