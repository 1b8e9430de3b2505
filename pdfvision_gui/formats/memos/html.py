"""An HTML page, read as a browser shows it."""

from __future__ import annotations

import re
from itertools import count

from lxml import etree
from lxml.etree import _Element

from pdfvision_gui.core.claims.memo import BlockKind, CellPlace, MarkKind, Memo
from pdfvision_gui.formats.memos.builder import MemoBuilder, raised

# Struck and deleted words count as taken back, as in Word's tracked changes.
_UNSEEN = {"head", "script", "style", "template", "noscript", "svg", "nav", "del", "s", "strike"}
_UNSEEN_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|line-through|mso-list\s*:\s*ignore", re.IGNORECASE
)
_BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "blockquote", "pre"),
    *("ul", "ol", "dl", "dt", "dd", "figure", "figcaption", "address", "details", "summary", "hr"),
    *("table", "caption", "tr", "td", "th", "center"),
}
_STYLES = {"b": MarkKind.BOLD, "strong": MarkKind.BOLD, "i": MarkKind.ITALIC, "em": MarkKind.ITALIC}
_NOTE_ID = re.compile(r"(?:user-content-)?_?(?:fn|ftn|edn|footnote|cite_note)[-:_]?(\d+)")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_WIDEST_SPAN = 1000


def read_html(text: str, file: str = "") -> Memo:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    reader = _HtmlReader()
    if (root := etree.fromstring(text.encode(errors="replace"), parser)) is not None:
        reader.element(root, ())
    return reader.builder.finish(file)


class _HtmlReader:
    def __init__(self) -> None:
        self.builder = MemoBuilder()
        self._tables = count()
        self._list_depth = 0
        self._in_block = False
        """Inside a cell, heading, item or footnote, whose paragraphs do not start new blocks."""

    def element(self, element: _Element, styles: tuple[MarkKind, ...]) -> None:
        tag = element.tag
        if not isinstance(tag, str) or _is_unseen(element):
            return
        link = element.get("href", "") if tag == "a" else ""
        if link.startswith("#") and (note := _NOTE_ID.fullmatch(link[1:])):
            self.builder.write(f"[{note[1]}]", note=note[1])
        elif re.match(r"#\S*(?:fn|ftn|edn|footnote|cite)[-_]?ref", link):
            return  # The way back from a footnote.
        elif tag == "br":
            self.builder.write("\n")
        elif tag == "table" and _holds_data(element):
            self._table(element)
        elif tag in ("li", "p", "div", "aside") and (
            note := _NOTE_ID.fullmatch(element.get("id", ""))
        ):
            self._block(element, BlockKind.FOOTNOTE, label=note[1])
        elif re.fullmatch(r"h[1-6]", tag):
            self._block(element, BlockKind.HEADING, int(tag[1]))
        elif tag == "li":
            self._list_depth += 1
            self._block(element, BlockKind.LIST_ITEM, self._list_depth, _list_label(element))
            self._list_depth -= 1
        elif tag in _BLOCKS:
            self._break()
            self._content(element, styles)
            self._break()
        else:
            self._content(element, (*styles, _STYLES[tag]) if tag in _STYLES else styles)

    def _content(self, element: _Element, styles: tuple[MarkKind, ...]) -> None:
        self._write(element, element.text, styles)
        for child in element:
            self.element(child, styles)
            self._write(element, child.tail, styles)

    def _write(self, parent: _Element, text: str | None, styles: tuple[MarkKind, ...]) -> None:
        if not text:
            return
        around = {parent.tag, *(above.tag for above in parent.iterancestors("pre", "sup"))}
        if "pre" not in around:
            text = _SPACES.sub(" ", text)
            text = text.lstrip(" ") if self.builder.after_space else text
        self.builder.write(raised(text) if "sup" in around else text, dict.fromkeys(styles))

    def _break(self) -> None:
        if not self._in_block:
            self.builder.begin()
        elif not self.builder.after_space:
            self.builder.write("\n")

    def _block(
        self,
        element: _Element,
        kind: BlockKind,
        level: int = 0,
        label: str = "",
        cell: CellPlace | None = None,
    ) -> None:
        # A list inside a table's cell stays that cell's text.
        if not cell and any(map(_holds_data, element.iterancestors("table"))):
            self._break()
            self._content(element, ())
            return
        outer, self._in_block = self._in_block, True
        self.builder.begin(kind, level, label, cell)
        self._content(element, ())
        self.builder.begin()
        self._in_block = outer

    def _table(self, table: _Element) -> None:
        for caption in table.iterchildren("caption"):
            self.element(caption, ())
        number = next(self._tables)
        rows = [row for row in table.iter("tr") if not _is_unseen(row)]
        taken_until: dict[int, int] = {}
        for index, row in enumerate(rows):
            cells = [cell for cell in row.iterchildren("td", "th") if not _is_unseen(cell)]
            header = (
                index == 0
                or all(cell.tag == "th" for cell in cells)
                or any(True for _ in row.iterancestors("thead"))
            )
            column = 0
            for cell in cells:
                while taken_until.get(column, 0) > index:
                    column += 1
                down, across = _extent(cell, "rowspan"), _extent(cell, "colspan")
                place = CellPlace(number, index, column, header, down, across)
                self._block(cell, BlockKind.CELL, cell=place)
                taken_until |= dict.fromkeys(range(column, column + across), index + down)
                column += across


def _is_unseen(element: _Element) -> bool:
    return (
        element.tag in _UNSEEN
        or element.get("hidden") is not None
        or bool(_UNSEEN_STYLE.search(element.get("style", "")))
    )


def _holds_data(table: _Element) -> bool:
    """E-mails lay out their prose in tables: nested ones, or ones of a single row or column."""
    if table.get("role") == "presentation" or table.find(".//table") is not None:
        return False
    widths = (sum(1 for _ in row.iterchildren("td", "th")) for row in table.iter("tr"))
    return next(widths, None) is not None and any(width > 1 for width in widths)


def _extent(cell: _Element, name: str) -> int:
    written = cell.get(name, "").strip()
    return min(max(int(written[:9]), 1), _WIDEST_SPAN) if written.isdecimal() else 1


def _list_label(item: _Element) -> str:
    parent = item.getparent()
    if parent is None or parent.tag != "ol":
        return "•"
    return f"{_extent(parent, 'start') + parent.index(item)}."
