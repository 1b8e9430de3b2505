"""Join the runs of glyphs that a page draws apart though they stand as one.

Some programs start a new run for each letter, or wherever they kern. A skeleton lets its lines be
read in any order, so with lines of one letter it could spell anything and would rule nothing out.
"""

from __future__ import annotations

import re

from pdfvision_gui.pdf.misnamed import corrected
from pdfvision_gui.pdf.view import PageView

_LONE_LETTER = re.compile(r"\n ?[a-z] ?\n")
_KERNING = 0.2
"""In ems. With a space before it, such a gap is still too narrow to part two cells."""


def with_abutting_runs_joined(view: PageView) -> str:
    """As `view.quick_text`. The places of runs are slow to get, so most pages go without."""
    text = view.quick_text()
    if not _LONE_LETTER.search(text):
        return text
    parts = []
    last_style, last_right = None, 0.0
    for block in view.span_page.extractDICT()["blocks"]:
        for line in block.get("lines", ()):
            for span in line["spans"]:
                left, _, right, _ = span["bbox"]
                size, baseline = span["size"], round(span["origin"][1], 1)
                # A word that is hidden by its colour, size or render mode must stay apart.
                style = baseline, size, span["color"], span["alpha"], span["char_flags"]
                is_level = line["dir"] == (1, 0)
                if not (
                    is_level and style == last_style and abs(left - last_right) < _KERNING * size
                ):
                    parts.append("\n")
                parts.append(span["text"])
                last_style, last_right = style, right
    return corrected("".join(parts), view.tex_codes)
