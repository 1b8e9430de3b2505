"""Read one page: a survey first, and all of it when asked."""

from __future__ import annotations

import re

from pdfvision_gui.core.layout.compose import compose
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.core.text.skeleton import page_skeleton
from pdfvision_gui.pdf.document import OpenDocument
from pdfvision_gui.pdf.survey import Surveyor
from pdfvision_gui.pdf.text.glyph_audit import rename_signs
from pdfvision_gui.pdf.text.markup import markup_layers, read_markup
from pdfvision_gui.pdf.visibility.insets import find_insets
from pdfvision_gui.pdf.visibility.marks import read_marked
from pdfvision_gui.pdf.visibility.paint import PaintLog
from pdfvision_gui.pdf.visibility.strikes import mark_struck

_LINE_NUMBER = re.compile(r"\n ?\d{1,4} (?=\S)")
"""A phrase may read on past it, so it gets a line of its own in the skeleton."""


class PageReader:
    """Surveys a page when it is made. `read` takes about four times as long again."""

    def __init__(self, document: OpenDocument, number: int) -> None:
        self._view = document.view(number)
        surveyor = Surveyor(document, number)
        self._markup = list(read_markup(self._view))
        texts = [
            surveyor.drawn_lines(),
            *(text for markup in self._markup for text in markup.texts),
        ]
        bones = (
            page_skeleton(_LINE_NUMBER.sub("\\g<0>\n", "\n".join(["", *texts])))
            if surveyor.reads_as_extracted()
            else None
        )
        self.survey = surveyor.survey()._replace(skeleton=bones)

    def read(self) -> Page:
        view = self._view
        rename_signs(view)
        log = PaintLog(view)
        rules, shades = log.rules.drawn(view.geometry)
        fragments, notices = read_marked(view, log)
        mark_struck(view, fragments, [*rules, *log.markup_rules.drawn(view.geometry)[0]])
        native = compose(fragments, Source.NATIVE)
        others = (layer for markup in self._markup for layer in markup_layers(view, markup, native))
        insets = tuple(find_insets(view, log, rules, native))
        return Page(self.survey, (native, *others), notices, rules, shades, insets)
