"""A stretch of text in an order that a reader might follow: what a query searches."""

from __future__ import annotations

from collections.abc import Sequence

from pdfvision_gui.core.text.folding import Folded, fold
from pdfvision_gui.core.text.layer import JOINT, WRAP, Piece, Span, TextLayer


class Reading:
    """A whole layer, a detour through it, or the end of a page with the start of the next."""

    def __init__(self, pieces: Sequence[Piece], *, whole: bool = False) -> None:
        self.pieces = pieces
        self.layer = pieces[0].layer
        self.whole = whole
        """True when this is all of `layer`, so that offsets in `text` are the layer's own."""
        self._starts = []
        self.text = ""
        for index, (layer, span) in enumerate(pieces):
            if index:
                self.text += _joiner(pieces[index - 1], pieces[index])
            self._starts.append(len(self.text))
            self.text += layer.text[span.start : span.end]
        self._folds: dict[tuple[bool, bool], Folded] = {}

    @classmethod
    def of(cls, layer: TextLayer) -> Reading:
        return cls([Piece(layer, Span(0, len(layer.text)))], whole=True)

    def folded(self, *, keep_case: bool = False, keep_joints: bool = False) -> Folded:
        key = keep_case, keep_joints
        if key not in self._folds:
            self._folds[key] = fold(self.text, keep_case=keep_case, keep_joints=keep_joints)
        return self._folds[key]

    def locate(self, start: int, end: int) -> list[Piece]:
        """Where `text[start:end]` stands in the layers."""
        found = []
        for origin, (layer, span) in zip(self._starts, self.pieces, strict=True):
            shift = span.start - origin
            part = Span(max(start + shift, span.start), min(end + shift, span.end))
            if part.start < part.end:
                found.append(Piece(layer, part))
        return found


def _joiner(before: Piece, after: Piece) -> str:
    layer = before.layer
    same_row = layer is after.layer and (
        layer.row_index(before.span.end - 1) == layer.row_index(after.span.start)
    )
    return JOINT if same_row else WRAP
