"""One line of Markdown, and the way back from its characters to the page."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from pdfvision_gui.core.text.layer import JOINT, SOFT_HYPHEN, Hidden, Piece, Span

ESCAPED = "#|<(`~"
"""A backslash precedes these where they would start a heading, cell, tag, link or code block."""

_LIGATURES = "\ufb00-\ufb06\ufb50-\ufdff\ufe70-\ufefc"
_RESPELLED = re.compile(
    rf"(?P<space>\s+|(?<=[a-z][.,;:]){JOINT}(?=[A-Z]))"
    rf"|(?P<unseen>[{JOINT}{SOFT_HYPHEN}\ufeff])"
    rf"|(?P<ligature>[{_LIGATURES}])"
    r"|(?P<markup>\||<(?=[A-Za-z/!?])|(?<=\])\()"
)
_STARTS_BLOCK = re.compile(r"#{1,6}(?: |$)|```|~~~")


class MarkdownRun(NamedTuple):
    """Some characters of a line. Markdown's own have no `piece`."""

    text: str
    piece: Piece | None = None

    def part(self, start: int, end: int) -> Piece | None:
        if not self.piece or len(self.text) != self.piece.span.end - self.piece.span.start:
            return self.piece
        layer, span = self.piece
        return Piece(layer, Span(span.start + max(start, 0), min(span.start + end, span.end)))


SPACE = MarkdownRun(" ")
_BACKSLASH = MarkdownRun("\\")


def spelled(piece: Piece) -> Iterator[MarkdownRun]:
    """The characters of `piece` as one would type them."""
    layer, (done, end) = piece
    for match in _RESPELLED.finditer(layer.text, done, end):
        if match[0] == " ":
            continue
        yield MarkdownRun(layer.text[done : match.start()], Piece(layer, Span(done, match.start())))
        done = match.end()
        if match["space"]:
            yield SPACE
        elif match["ligature"]:
            yield MarkdownRun(
                unicodedata.normalize("NFKC", match[0]), Piece(layer, Span(*match.span()))
            )
        elif match["markup"]:
            yield _BACKSLASH
            done = match.start()
    yield MarkdownRun(layer.text[done:end], Piece(layer, Span(done, end)))


def text_of(stretches: Iterable[MarkdownRun]) -> str:
    return "".join(stretch.text for stretch in stretches)


class MarkdownLine:
    def __init__(self, stretches: Iterable[MarkdownRun] = ()) -> None:
        self._stretches = list(stretches)
        self.text = text_of(self._stretches)

    @classmethod
    def plain(cls, stretches: list[MarkdownRun]) -> MarkdownLine:
        """Body text, which must not pose as a heading."""
        return cls(
            [_BACKSLASH, *stretches] if _STARTS_BLOCK.match(text_of(stretches)) else stretches
        )

    @property
    def is_table_row(self) -> bool:
        return self.text.startswith("|")

    def pieces(self) -> list[Piece]:
        """All that the line stands for: one piece for each printed row."""
        return _by_row(stretch.piece for stretch in self._stretches)

    def locate(self, start: int, end: int) -> list[Piece]:
        """Where `text[start:end]` is printed. Markdown's own characters are nowhere."""
        parts = []
        offset = 0
        for stretch in self._stretches:
            if stretch.text and offset < end and start < offset + len(stretch.text):
                parts.append(stretch.part(start - offset, end - offset))
            offset += len(stretch.text)
        return _by_row(parts)

    def hidden(self) -> Iterator[tuple[Hidden, str]]:
        """Each part of the text that no reader can see, and why."""
        if not any(layer.hidden(span) for layer, span in self.pieces()):
            return
        reasons = [
            part.layer.hidden(part.span) if (part := stretch.part(at, at + 1)) else None
            for stretch in self._stretches
            for at in range(len(stretch.text))
        ]
        inked = (at for at, character in enumerate(self.text) if character not in " \\")
        for reason, run in groupby(inked, key=reasons.__getitem__):
            if reason:
                offsets = list(run)
                yield reason, self.text[offsets[0] : offsets[-1] + 1]


def _by_row(pieces: Iterable[Piece | None]) -> list[Piece]:
    joined: list[Piece] = []
    for layer, span in filter(None, pieces):
        if not layer.text[span.start : span.end].strip():
            continue
        if joined and joined[-1].layer is layer:
            start, end = joined[-1].span
            if end <= span.start and layer.row_index(start) == layer.row_index(span.start):
                joined[-1] = Piece(layer, Span(start, span.end))
                continue
        joined.append(Piece(layer, span))
    return joined
