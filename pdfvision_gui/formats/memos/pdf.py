"""A memo that was saved as a PDF, read from the Markdown of its pages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from pdfvision_gui.core.claims.memo import Memo
from pdfvision_gui.core.tables.reader import page_tables, printed_layer
from pdfvision_gui.core.text.flow import starts_mid_sentence
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.formats.markdown import ESCAPED, markdown_lines
from pdfvision_gui.formats.memos.builder import MemoBuilder
from pdfvision_gui.formats.memos.markdown import read_markdown

_PAGE_NUMBER = re.compile(
    r"[-–# ]*(?:page )?(\d{1,3})(?: ?(?:of|/) ?\d{1,3})?[-– ]*", re.IGNORECASE
)
_ESCAPE = re.compile(rf"\\(?=[{ESCAPED}])")
# Word draws its bullets from the Symbol and Wingdings fonts, which have no Unicode.
_SYMBOL_BULLET = re.compile(" ?[\uf0b7\uf0a7\uf0d8\uf0fc] ?")
_BREAKS_OFF = re.compile(r"[^\W\d_]$|[,\d%]$")


def read_pages(pages: Iterable[Page], file: str = "") -> Memo:
    written = ""
    for page in filter(None, _without_furniture(map(_lines, pages))):
        # A sentence that runs on to the next page stays one sentence.
        runs_on = _BREAKS_OFF.search(written[-1:]) and (
            starts_mid_sentence(page) or re.match(r"[$€£]|\d[\d,.]*[\d%] ", page)
        )
        is_heading = written.rpartition("\n")[2].startswith("#")
        written += (" " if runs_on and not is_heading else "\n\n") + page
    return _without_markup(read_markdown(written), file)


def _lines(page: Page) -> list[str]:
    layer = printed_layer(page)
    lines = markdown_lines(layer, page_tables(page)) if layer else []
    return [
        line.text if line.is_table_row else _SYMBOL_BULLET.sub("\n• ", line.text).strip()
        for line in lines
    ]


def _without_furniture(pages: Iterable[list[str]]) -> list[str]:
    """Page numbers go, and of a header or footer that repeats only the first stays."""
    seen: Counter[str] = Counter()
    kept = []
    for number, lines in enumerate(pages, 1):
        filled = [index for index, line in enumerate(lines) if line]
        for index in {*filled[:1], *filled[-1:]}:
            line = re.sub(rf"(?<![\d,.]){number}(?![\d,.%])", "#", lines[index], count=1)
            seen[line] += 1
            repeats = seen[line] > 1 and not line.startswith("|")
            # A cover or two may go uncounted. Any other lone number is the memo's own.
            folio = _PAGE_NUMBER.fullmatch(lines[index])
            if repeats or (folio and 0 <= number - int(folio[1]) <= 2):
                lines[index] = ""
        kept.append("\n".join(lines).strip())
    return kept


def _without_markup(marked: Memo, file: str) -> Memo:
    """The Markdown was ours, so the memo's text should not show it."""
    builder = MemoBuilder()
    for block in marked.blocks:
        builder.begin(block.kind, block.level, block.label, block.cell)
        # Stars and underscores are printed on the page, unlike the backslashes that we added.
        builder.write(_ESCAPE.sub("", marked.text[slice(*block.span)]))
    return builder.finish(file)
