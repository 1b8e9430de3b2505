"""A Word document, with its tracked changes as accepted, and the way back from spans to runs."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from itertools import count
from typing import Any, NamedTuple

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.text.run import Run
from lxml import etree

from pdfvision_gui.core.claims.memo import BlockKind, CellPlace, MarkKind
from pdfvision_gui.core.claims.model import InvalidClaim
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.core.wording import counted
from pdfvision_gui.formats.memos.builder import MemoBuilder, raised

_Element = Any
"""python-docx makes a class of its own for each tag."""

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# `Fallback` repeats a text box for older versions of Word.
_NOT_SHOWN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr"}
_SYMBOLS = {"F02D": "−", "F0B1": "±", "F0B4": "×", "F0A3": "≤", "F0B3": "≥", "F0BB": "≈"}
_UNREAD = {"chart": "chart", "relIds": "diagram", "OLEObject": "object", "altChunk": "object"}
_LARGE_PICTURE = 3 * 914_400, 914_400
"""Three inches by one. A smaller picture is a logo or a signature, not a pasted table."""


class _RunText(NamedTuple):
    """Some of the memo's text, and the child of a run that it came from."""

    start: int
    end: int
    element: _Element


class WordMemo:
    def __init__(self, data: bytes, file: str = "") -> None:
        try:
            self.document = docx.Document(io.BytesIO(data))
            reader = _WordReader(self.document)
            reader.read()
        except (zipfile.BadZipFile, etree.LxmlError, KeyError, ValueError, zlib.error) as error:
            raise InvalidClaim(
                "It is damaged, or is not a Word document.", "Save it again as .docx."
            ) from error
        self.memo = reader.builder.finish(file)
        self.skipped = tuple(
            f"{counted(number, kind)} in the memo could not be read as text."
            for kind, number in reader.unread.items()
        )
        self._pieces = reader.pieces
        self._note_references = reader.note_references

    def runs(self, span: Span) -> list[Run]:
        """The runs of `document` that hold just `span`, which are split to fit it.

        For a span in a footnote it is the run that refers to that footnote.
        """
        for note, reference in self._note_references:
            if note.start <= span.start < note.end:
                return [self._run(reference)]
        self._split_at(span.start)
        self._split_at(span.end)
        first, last = (bisect_left(self._pieces, at, key=lambda piece: piece.start) for at in span)
        runs = dict.fromkeys(piece.element.getparent() for piece in self._pieces[first:last])
        return [self._run(run) for run in runs]

    def _run(self, element: _Element) -> Run:
        return Run(element, self.document)

    def _split_at(self, offset: int) -> None:
        index = bisect_right(self._pieces, offset, key=lambda piece: piece.end)
        if index == len(self._pieces):
            return
        start, end, element = self._pieces[index]
        if start < offset and _name(element) == "t":
            element.set(qn("xml:space"), "preserve")
            rest = deepcopy(element)
            element.text, rest.text = element.text[: offset - start], element.text[offset - start :]
            element.addnext(rest)
            halves = _RunText(start, offset, element), _RunText(offset, end, rest)
            self._pieces[index : index + 1] = halves
            element = rest
        run = element.getparent()
        if any(_name(before) != "rPr" for before in element.itersiblings(preceding=True)):
            second = run.makeelement(run.tag, run.attrib)
            second.extend(map(deepcopy, run.iterchildren(qn("w:rPr"))))
            second.extend([element, *element.itersiblings()])
            run.addnext(second)


class _WordReader:
    def __init__(self, document: Any) -> None:
        self.builder = MemoBuilder()
        self.pieces: list[_RunText] = []
        self.note_references: list[tuple[Span, _Element]] = []
        self.unread: Counter[str] = Counter()
        self._document = document
        self._styles = {style.get(qn("w:styleId")): style for style in document.styles.element}
        self._numbering = self._part(RELATIONSHIP_TYPE.NUMBERING)
        self._list_counts: dict[str, list[int]] = {}
        self._tables = count()
        self._text_boxes: list[_Element] = []
        self._notes: list[tuple[str, _Element]] = []

    def read(self) -> None:
        self._blocks(self._document.element.body)
        in_body = len(self.pieces)
        notes = {
            (_name(note), note.get(qn("w:id"))): note
            for relationship in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
            for note in self._part(relationship)
        }
        for label, reference in list(self._notes):
            key = _name(reference).removesuffix("Reference"), reference.get(qn("w:id"))
            self.builder.begin(BlockKind.FOOTNOTE, label=label)
            first = len(self.pieces)
            self._as_one_block(notes.get(key, ()))
            if written := self.pieces[first:]:
                span = Span(written[0].start, written[-1].end)
                self.note_references.append((span, reference.getparent()))
        del self.pieces[in_body:]

    def _part(self, relationship: str) -> _Element:
        """The root of another part of the file; nothing where there is none."""
        related = (rel for rel in self._document.part.rels.values() if rel.reltype == relationship)
        return next((parse_xml(rel.target_part.blob) for rel in related), ())

    def _blocks(self, container: _Element) -> None:
        joined = False
        for block in _within(container, "p", "tbl", "altChunk"):
            if _name(block) == "tbl":
                self._table(block)
            elif _name(block) == "altChunk":
                self.unread[_UNREAD["altChunk"]] += 1
            elif not self._style_name(block).startswith("toc "):
                if not joined or self.builder.is_empty:
                    self._begin_paragraph(block)
                self._inline(block)
            # Deleting the end of a paragraph joins it to the next.
            joined = _child(block, "pPr", "rPr", "del") is not None
            while self._text_boxes and not joined:
                self._blocks(self._text_boxes.pop(0))

    def _begin_paragraph(self, paragraph: _Element) -> None:
        outline = self._setting(paragraph, "outlineLvl")
        list_id = self._setting(paragraph, "numPr", "numId")
        if named := re.fullmatch(r"title|heading (\d)", self._style_name(paragraph)):
            self.builder.begin(BlockKind.HEADING, int(named[1] or 1))
        elif outline and int(outline) < 9:  # Word's level 9 is body text.
            self.builder.begin(BlockKind.HEADING, int(outline) + 1)
        elif list_id and list_id != "0":
            depth = min(int(self._setting(paragraph, "numPr", "ilvl") or 0), 8)
            self.builder.begin(BlockKind.LIST_ITEM, depth + 1, self._list_label(list_id, depth))
        else:
            self.builder.begin()

    def _style_name(self, paragraph: _Element) -> str:
        style = self._styles.get(_value(paragraph, "pPr", "pStyle") or "")
        return (_value(style, "name") or "").lower()

    def _setting(self, paragraph: _Element, *path: str) -> str | None:
        """A paragraph's own setting, or else that of its style or of what that is based on."""
        holder, name = paragraph, _value(paragraph, "pPr", "pStyle")
        for _ in range(len(self._styles) + 1):
            if (value := _value(holder, "pPr", *path)) is not None or not name:
                return value
            holder = self._styles.get(name)
            name = _value(holder, "basedOn")
        return None

    def _list_label(self, list_id: str, depth: int) -> str:
        counts = self._list_counts.get(list_id, [])
        counts = self._list_counts[list_id] = [*counts, *[0] * (depth + 1)][: depth + 1]
        counts[depth] += 1
        shape = _value(_with_id(self._numbering, "num", "numId", list_id), "abstractNumId")
        levels = _with_id(self._numbering, "abstractNum", "abstractNumId", shape)
        style = _value(_with_id(levels, "lvl", "ilvl", str(depth)), "numFmt")
        return "•" if style in (None, "bullet") else f"{counts[depth]}."

    def _table(self, table: _Element) -> None:
        rows = [row for row in _within(table, "tr") if _child(row, "trPr", "del") is None]
        grid = [dict(_cells_by_column(row)) for row in rows]
        # A box around a paragraph, or a page's layout, is a table too.
        if max(map(len, grid), default=0) < 2 or table.find(f".//{qn('w:tbl')}") is not None:
            for cells in grid:
                for cell in cells.values():
                    self._blocks(cell)
            return
        number = next(self._tables)
        for index, (row, cells) in enumerate(zip(rows, grid, strict=True)):
            header = index == 0 or _is_on(row, "trPr", "tblHeader")
            for column, cell in cells.items():
                below = index + 1
                while below < len(grid) and _continues_merge(grid[below].get(column)):
                    below += 1
                place = CellPlace(number, index, column, header, below - index, _width(cell))
                self.builder.begin(BlockKind.CELL, cell=place)
                self._as_one_block(cell)

    def _as_one_block(self, container: _Element) -> None:
        for paragraph in _within(container, "p"):
            self.builder.write("\n")
            self._inline(paragraph)

    def _inline(self, paragraph: _Element) -> None:
        for run in _within(paragraph, "r", "oMath"):
            if _name(run) == "oMath":
                self.builder.write(_equation(run))
            elif not any(_is_on(run, "rPr", name) for name in ("vanish", "strike", "dstrike")):
                self._run(run)

    def _run(self, run: _Element) -> None:
        kinds = (MarkKind.BOLD, "b"), (MarkKind.ITALIC, "i")
        styles = [kind for kind, name in kinds if _is_on(run, "rPr", name)]
        is_raised = _value(run, "rPr", "vertAlign") == "superscript"
        for child in run:
            name, note = _name(child), None
            if name == "t":
                text = raised(child.text or "") if is_raised else child.text or ""
            elif name == "sym":
                text = _SYMBOLS.get(child.get(qn("w:char"), "").upper(), " ")
            elif name in ("footnoteReference", "endnoteReference"):
                note = str(len(self._notes) + 1)
                text = f"[{note}]"
                self._notes.append((note, child))
            elif not (text := _CHARACTERS.get(name, "")):
                self._drawing(child)
            span = self.builder.write(text, styles, note)
            if span.start < span.end:
                self.pieces.append(_RunText(*span, child))

    def _drawing(self, drawing: _Element) -> None:
        self._text_boxes += _within(drawing, "txbxContent")
        for found in _within(drawing, *_UNREAD, "pic"):
            if _name(found) in _UNREAD:
                self.unread[_UNREAD[_name(found)]] += 1
            elif (size := next(_within(drawing, "extent"), None)) is not None:
                width, height = _LARGE_PICTURE
                if int(size.get("cx", 0)) >= width and int(size.get("cy", 0)) >= height:
                    self.unread["large picture"] += 1


def _name(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _within(parent: _Element, *names: str) -> Iterator[_Element]:
    """The outermost such elements, through insertions, links, fields and content controls."""
    for child in parent:
        if (name := _name(child)) in names:
            yield child
        elif name not in _NOT_SHOWN:
            yield from _within(child, *names)


def _child(element: _Element, *path: str) -> _Element:
    return None if element is None else element.find("/".join(qn(f"w:{name}") for name in path))


def _value(element: _Element, *path: str) -> str | None:
    found = _child(element, *path)
    return None if found is None else found.get(qn("w:val"), "")


def _is_on(element: _Element, *path: str) -> bool:
    return _value(element, *path) not in (None, "0", "false", "off")


def _with_id(parent: _Element, name: str, key: str, wanted: str | None) -> _Element:
    found = _within(() if parent is None else parent, name)
    return next((each for each in found if each.get(qn(f"w:{key}")) == wanted), None)


def _cells_by_column(row: _Element) -> Iterator[tuple[int, _Element]]:
    column = int(_value(row, "trPr", "gridBefore") or 0)
    for cell in _within(row, "tc"):
        if _child(cell, "tcPr", "cellDel") is None:
            yield column, cell
            column += _width(cell)


def _width(cell: _Element) -> int:
    return int(_value(cell, "tcPr", "gridSpan") or 1)


def _continues_merge(cell: _Element) -> bool:
    return _value(cell, "tcPr", "vMerge") in ("", "continue")


def _equation(element: _Element) -> str:
    """On one line, with a fraction as "a / b"."""
    name = _name(element)
    if name == "t":
        return str(element.text or "")
    inner = "" if name in _NOT_SHOWN else "".join(map(_equation, element))
    return {"den": f" / {inner}", "d": f"({inner})", "sup": f"^{inner}"}.get(name, inner)
