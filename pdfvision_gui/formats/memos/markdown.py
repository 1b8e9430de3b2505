"""Markdown and plain text. The memo's text is the file as written, and its markup is marked."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.footnote import footnote_plugin

from pdfvision_gui.core.claims.memo import BlockKind, CellPlace, MarkKind, Memo, MemoBlock, MemoMark
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.formats.memos.builder import raised

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")
_CELL = re.compile(r"(?:\\\||[^|])+|(?<=\|)(?=\|)")
_TAB_CELL = re.compile(r"(?:^|(?<=\t))[^\t]*")
_TYPED_BULLET = re.compile(r"\s*([•◦▪‣●·])\s+")
_STYLES = {"strong": MarkKind.BOLD, "em": MarkKind.ITALIC}
# Models write "5*3 + 2*4", where the stars are no emphasis.
_TIMES = re.compile(r"(?<=[\d)%])\*(?=[\d($])")
_TAG = re.compile(
    r"<!--|</?(?:a|b|i|u|s|p|br|em|strong|sup|sub|del|ins|span|div|font|mark|small|code|img|ul|ol|li"
    r"|h[1-6]|hr|table|thead|tbody|tr|td|th|details|summary|center)\b",
    re.IGNORECASE,
)
# The ">" of a quotation's later lines; and a terminal's colour codes, whose "[32m" is no amount.
_NOT_SHOWN = re.compile(r"(?<=[\r\n])[ \t]*>[> \t]*(?![\d$])|\x1b\[[\d;]*m")
_PARTS_WORDS = re.compile(r"</?(?:br|p|div|li|tr|td|th|h\d)\b", re.IGNORECASE)

_InlineRule = Callable[[StateInline, bool], bool]


def read_markdown(text: str, file: str = "") -> Memo:
    reader = _BlockReader(text)
    blocks = tuple(reader.blocks(SyntaxTreeNode(_block_parser().parse(text))))
    marks = (mark for block in blocks for mark in _marks(text, block.span))
    return Memo(file, text, blocks, tuple(sorted(marks, key=lambda mark: mark.span)))


def without_markup(text: str) -> str:
    """A line of Markdown as it is shown."""
    whole = Span(0, len(text))
    marks = sorted(_marks(text, whole), key=lambda mark: mark.span)
    return Memo("", text, marks=tuple(marks)).shown(whole).text


@cache
def _block_parser() -> MarkdownIt:
    # An indented calculation is prose to be checked, and so is "[1]: 10-K".
    parser = MarkdownIt("js-default").disable(["code", "reference", "inline"])
    return parser.use(footnote_plugin, inline=False, move_to_end=False)


class _BlockReader:
    """markdown-it says on which lines a block stands; this finds its words on those lines."""

    def __init__(self, text: str) -> None:
        self._text = text
        lines = _LINE.findall(text)
        self._starts = [0, *accumulate(map(len, lines))]
        self._lines = [line.rstrip("\r\n") for line in lines]
        self._tables = 0

    def blocks(
        self,
        parent: SyntaxTreeNode,
        kind: BlockKind = BlockKind.PARAGRAPH,
        level: int = 0,
        label: str = "",
    ) -> Iterator[MemoBlock]:
        for node in parent.children:
            match node.type:
                case "heading":
                    if span := self._words(node):
                        yield MemoBlock(BlockKind.HEADING, span, int(node.tag[1]))
                case "paragraph":
                    yield from self._paragraph(node, kind, level, label)
                    label = label if kind is BlockKind.FOOTNOTE else ""
                case "fence":
                    yield from self._fenced(node)
                case "table":
                    rows = [
                        row.map[0] for part in node.children for row in part.children if row.map
                    ]
                    yield from self._table([self._barred_cells(row) for row in rows])
                case "list_item":
                    number = node.info + node.markup if node.info else "•"
                    yield from self.blocks(node, BlockKind.LIST_ITEM, level + 1, number)
                case "footnote_reference":
                    yield from self.blocks(node, BlockKind.FOOTNOTE, 0, node.meta["label"])
                case _:
                    yield from self.blocks(node, kind, level, label)

    def _paragraph(
        self, node: SyntaxTreeNode, kind: BlockKind, level: int, label: str
    ) -> Iterator[MemoBlock]:
        """Plain text has lists and tables too: typed bullets, and cells pasted with their tabs."""
        lines = range(*node.map or (0, 0))
        if len(lines) > 1 and all("\t" in self._lines[line].strip() for line in lines[1:]):
            rows = [self._cells(_TAB_CELL, line) for line in lines]
            if len(set(map(len, rows))) == 1 and not self._lines[lines[1]].startswith("•"):
                yield from self._table(rows)
                return
        if not (span := self._words(node)):
            return
        start = span.start
        for line in lines:
            if bullet := _TYPED_BULLET.match(self._lines[line]):
                if before := self._trimmed(start, self._starts[line]):
                    yield MemoBlock(kind, before, level, label)
                kind, level, label = BlockKind.LIST_ITEM, max(level, 1), bullet[1]
                start = self._starts[line] + bullet.end()
        if rest := self._trimmed(start, span.end):
            yield MemoBlock(kind, rest, level, label)

    def _words(self, node: SyntaxTreeNode) -> Span | None:
        inline = node.children[0]
        if not (inline.map and inline.content):
            return None
        first, content = inline.map[0], inline.content.split("\n")
        start = self._starts[first] + max(0, self._lines[first].rfind(content[0].strip()))
        if node.type == "heading" and not content[1:]:
            return self._trimmed(start, start + len(content[0]))
        return self._trimmed(start, self._starts[inline.map[1]])

    def _fenced(self, node: SyntaxTreeNode) -> Iterator[MemoBlock]:
        first = node.map[0] + 1 if node.map else 0
        for line in range(first, first + len(node.content.removesuffix("\n").split("\n"))):
            if node.content and (span := self._trimmed(*self._starts[line : line + 2])):
                yield MemoBlock(BlockKind.PARAGRAPH, span)

    def _barred_cells(self, line: int) -> list[Span | None]:
        """markdown-it would drop the cells that a row has beyond its header's."""
        written = self._lines[line]
        return self._cells(_CELL, line, len(written) - len(written.lstrip("> \t")))

    def _cells(self, pattern: re.Pattern[str], line: int, indent: int = 0) -> list[Span | None]:
        start = self._starts[line]
        cells = pattern.finditer(self._lines[line], indent)
        return [self._trimmed(start + cell.start(), start + cell.end()) for cell in cells]

    def _table(self, rows: Sequence[Sequence[Span | None]]) -> Iterator[MemoBlock]:
        for row, spans in enumerate(rows):
            for column, span in enumerate(spans):
                if span:
                    place = CellPlace(self._tables, row, column, header=row == 0)
                    yield MemoBlock(BlockKind.CELL, span, cell=place)
        self._tables += 1

    def _trimmed(self, start: int, end: int) -> Span | None:
        written = self._text[start:end]
        start += len(written) - len(written.lstrip())
        return Span(start, start + len(written.strip())) if written.strip() else None


class _PlacedState(StateInline):
    """Notes where the parser stood as it made each token, which markdown-it does not."""

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        token = super().push(ttype, tag, nesting)
        token.map = [self.pos, self.pos]
        return token


@cache
def _inline_parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": True})
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    ruler = parser.inline.ruler
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if name != "text":
            ruler.at(name, _placing(rule))
    parser.inline.ruler2.disable("fragments_join")
    return parser


def _placing(rule: _InlineRule) -> _InlineRule:
    """`rule`, which also gives the tokens that it makes their start and end as `map`."""

    def placed(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if state.src[start] == "*" and _TIMES.match(state.src, start):
            return False
        if not rule(state, silent):
            return False
        made = [token for token in state.tokens[count:] if token.map]
        if made and made[0].type == "link_open":
            # A link's words are shown, between the "[" and the "](address)".
            closed = state.pos - 1 if made[0].markup == "autolink" else (made[-1].map or [0])[0]
            made[0].map, made[-1].map = [start, start + 1], [closed, state.pos]
        else:
            # A run of stars or tildes makes tokens of equal width; an odd tilde stands first.
            end = state.pos
            for token in reversed(made):
                token.map = [start if token is made[0] else end - len(token.content), end]
                end = token.map[0]
        return True

    return placed


def _marks(text: str, block: Span) -> list[MemoMark]:
    written = text[block.start : block.end]
    opened: list[Span] = []
    marks: list[MemoMark] = []
    for token in _inline_tokens(written):
        if not token.map:
            continue
        span = Span(block.start + token.map[0], block.start + token.map[1])
        source = text[span.start : span.end]
        if token.tag == "strong":  # Of its two stars, the outer is an empty text.
            span = Span(span.start - (token.nesting > 0), span.end + (token.nesting < 0))
        tag = source.lower() if token.type == "html_inline" else ""
        if token.nesting > 0 or tag in ("<sup>", "<del>", "<s>"):
            opened.append(span)
        elif opened and (token.nesting < 0 or tag in ("</sup>", "</del>", "</s>")):
            _enclose(marks, text, opened.pop(), span, token.tag or tag.strip("</>"))
        elif token.type == "footnote_ref":
            marks.append(MemoMark(MarkKind.NOTE, span, token.meta["label"]))
        elif token.type in ("text_special", "code_inline"):
            marks += _respelled(span, source, token.content)
        elif token.type == "image" or _TAG.match(tag):
            marks.append(MemoMark(MarkKind.MARKUP, span, " " if _PARTS_WORDS.match(tag) else ""))
    hidden = [mark.span for mark in marks if mark.kind is MarkKind.MARKUP]
    for found in _NOT_SHOWN.finditer(text, *block):
        if not any(start < found.end() and found.start() < end for start, end in hidden):
            marks.append(MemoMark(MarkKind.MARKUP, Span(*found.span())))
    return marks


def _inline_tokens(written: str) -> list[Token]:
    parser = _inline_parser()
    state = _PlacedState(written, parser, {}, [])
    parser.inline.tokenize(state)
    for rule in parser.inline.ruler2.getRules(""):
        rule(state)
    return state.tokens


def _enclose(marks: list[MemoMark], text: str, opening: Span, closing: Span, tag: str) -> None:
    """Mark a pair of delimiters and what stands between them."""
    inner = Span(opening.end, closing.start)
    if tag in ("s", "del", "sup"):
        # What is struck out is no longer said.
        while marks and marks[-1].span.start >= inner.start:
            marks.pop()
        shown = raised(text[inner.start : inner.end]) if tag == "sup" else ""
        marks.append(MemoMark(MarkKind.MARKUP, Span(opening.start, closing.end), shown))
        return
    marks += MemoMark(MarkKind.MARKUP, opening), MemoMark(MarkKind.MARKUP, closing)
    if tag in _STYLES:
        marks.append(MemoMark(_STYLES[tag], inner))


def _respelled(span: Span, source: str, shown: str) -> list[MemoMark]:
    """An escape, an entity or code in backticks. What is shown as written stays in its place."""
    if shown not in source or source.startswith("&"):
        return [MemoMark(MarkKind.MARKUP, span, shown)]
    start = span.start + source.rindex(shown)
    around = Span(span.start, start), Span(start + len(shown), span.end)
    return [MemoMark(MarkKind.MARKUP, part) for part in around if part.start < part.end]
