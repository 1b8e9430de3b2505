"""Cited and found words as Qt's rich text, with their differences marked. All text is escaped."""

from __future__ import annotations

import html
import re

from rapidfuzz.distance import Indel

from pdfvision_gui.core.claims.evidence import Evidence
from pdfvision_gui.ui.review.standing import detail_keys
from pdfvision_gui.ui.theme import colours

_LONGEST = 4_000
_PART = re.compile(r"\w+(?:[.,'’]\w+)*|\s+|.")


def plain(text: str) -> str:
    shown = text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
    return html.escape(shown).replace("\n", "<br>")


def cited_words(quote: str, match: Evidence | None) -> str:
    changes = _changes(match, "cited")
    if not (match and changes):
        return plain(quote)
    return _marked(quote, match.text, changes, colours().danger, colours().danger_fill)


def found_words(piece: Evidence) -> str:
    """A short match is shown in its line."""
    if piece.query and (changes := _changes(piece, "found")):
        return _marked(piece.text, piece.query, changes, colours().warning, colours().warning_fill)
    if not piece.hit or len(piece.text) > len(piece.hit.context) / 2:
        return plain(" ".join(piece.text.split()) if piece.hit else piece.text)
    line, (start, end) = piece.hit.context, piece.hit.emphasis
    return f"{plain(line[:start])}<b>{plain(line[start:end])}</b>{plain(line[end:])}"


def _changes(match: Evidence | None, side: str) -> set[str]:
    diff = detail_keys(match).get("diff", ()) if match else ()
    return {part for change in diff for part in _PART.findall(change[side])}


def _marked(text: str, other: str, changes: set[str], colour: str, fill: str) -> str:
    """The check says which words differ; aligning the two texts says where those stand."""
    parts, others = (_PART.findall(" ".join(each[:_LONGEST].split())) for each in (text, other))
    own = {edit.src_pos for edit in Indel.editops(parts, others) if edit.tag == "delete"}
    mark = f'<b style="color:{colour};background-color:{fill}">{{}}</b>'
    return "".join(
        mark.format(plain(part)) if at in own and part in changes else plain(part)
        for at, part in enumerate(parts)
    )
