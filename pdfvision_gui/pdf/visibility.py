"""Mark the glyphs that no reader can see."""

from __future__ import annotations

from pdfvision_gui.core.page import Notice
from pdfvision_gui.core.text import HIDDEN_MARKS, Fragment, Hidden
from pdfvision_gui.pdf.view import PageView

_SMALLEST_POINTS = 1.0


def mark_hidden(
    view: PageView, fragments: list[Fragment]
) -> tuple[list[Fragment], tuple[Notice, ...]]:
    tiny = HIDDEN_MARKS[Hidden.TINY]
    return [
        fragment._replace(glyphs=[(*glyph[:5], tiny) for glyph in fragment.glyphs])
        if fragment.size * view.geometry.user_unit < _SMALLEST_POINTS
        else fragment
        for fragment in fragments
    ], ()
