"""Read a page's glyphs, marking those that no reader can see.

The order and colours of the page's paint clear nearly all text. What they leave in doubt is drawn
with and without that text, and judged glyph by glyph.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import HIDDEN_MARKS, Fragment, Glyph, Hidden
from pdfvision_gui.core.text.page import Notice
from pdfvision_gui.core.text.scripts import count_right_to_left
from pdfvision_gui.pdf.text.glyphs import is_blank, read_fragments
from pdfvision_gui.pdf.view import PageView
from pdfvision_gui.pdf.visibility.paint import PaintLog, Replacement
from pdfvision_gui.pdf.visibility.replay import numbered_text

# In points, on a page of usual size.
_LOWEST_LINE = 1.7
_NARROWEST_LETTER = 0.15
_USUAL_PAGE = 600

_WARNINGS = {
    Hidden.INVISIBLE: ("invisible_text", "is transparent or has the colour of its background"),
    Hidden.COVERED: ("text_under_opaque_fill", "lies under a box or a picture"),
    Hidden.TINY: ("microscopic_text", "is too small to read"),
    Hidden.MISMATCH: ("actual_text_mismatch", "differs from the words that are drawn for it"),
}

Placed = tuple[Fragment, list[int]]
"""A fragment, and for each of its glyphs the index of the text operation that draws it."""


def read_marked(view: PageView, log: PaintLog) -> tuple[list[Fragment], tuple[Notice, ...]]:
    """The page's own text in drawing order, and a warning for each kind of hidden text in it."""
    suspects = log.suspects()
    reasons: set[Hidden] = set()

    def mark(fragment: Fragment, place: int, reason: Hidden) -> None:
        glyph = fragment.glyphs[place]
        fragment.glyphs[place] = (*glyph[:5], HIDDEN_MARKS[reason])
        if glyph[0].isalnum():
            reasons.add(reason)

    if suspects or log.actual_texts:
        # Imported late: most pages need no pixels, and Pillow is slow to load.
        from pdfvision_gui.pdf.visibility.suspects import SuspectWords

        placed = list(_placed(view, {replacement.ordinal for replacement in log.replacements}))
        fragments = [fragment for fragment, _ in placed]
        words = SuspectWords(view, log, suspects)
        for fragment, operations in placed:
            words.consider(fragment, operations)
        for verdict in words.verdicts():
            mark(*verdict)
        if claims := list(_claims(log.replacements, placed)):
            fragments += claims
            reasons.add(Hidden.MISMATCH)
    else:
        fragments = read_fragments(view, view.text_page)
    for fragment, place in _tiny_glyphs(view, fragments):
        mark(fragment, place, Hidden.TINY)
    return fragments, tuple(
        Notice(code, f"Some text on this page {why}. Hits in it are marked as hidden.")
        for reason, (code, why) in _WARNINGS.items()
        if reason in reasons
    )


def _placed(view: PageView, dropped: set[int]) -> Iterator[Placed]:
    text_page = numbered_text(view, dropped)
    blocks = text_page.extractDICT()["blocks"]
    lines = [line["spans"] for block in blocks for line in block.get("lines", ())]
    lines = [spans for spans in lines if not is_blank("".join(span["text"] for span in spans))]
    for fragment, spans in zip(read_fragments(view, text_page), lines, strict=True):
        operations = [span["color"] for span in spans for _ in span["text"]]
        reordered = any(count_right_to_left(span["text"]) for span in spans)
        if reordered or len(operations) != len(fragment.glyphs):
            operations = _by_position(view, fragment, spans)
        yield fragment, operations


def _by_position(view: PageView, fragment: Fragment, spans: list[dict[str, Any]]) -> list[int]:
    frames = [(view.box(span["bbox"]).turned(-fragment.angle), span["color"]) for span in spans]
    return [
        max(frames, key=lambda entry: entry[0].x_overlap(Box(*glyph[1:5])))[1]
        for glyph in fragment.glyphs
    ]


def _claims(replacements: list[Replacement], placed: list[Placed]) -> Iterator[Fragment]:
    """Each false /ActualText, spread over the first line of the glyphs that it stands for."""
    owners = {index: replacement for replacement in replacements for index in replacement.texts}
    done: set[Replacement] = set()
    for fragment, operations in placed:
        under: dict[Replacement, list[Glyph]] = {}
        for glyph, operation in zip(fragment.glyphs, operations, strict=True):
            if operation in owners and owners[operation] not in done:
                under.setdefault(owners[operation], []).append(glyph)
        for replacement, glyphs in under.items():
            done.add(replacement)
            if text := " ".join(filter(str.isprintable, replacement.text.split())):
                yield fragment._replace(glyphs=_spread(text, glyphs))


def _spread(text: str, under: list[Glyph]) -> list[Glyph]:
    left, top, right, bottom = Box.around(Box(*glyph[1:5]) for glyph in under)
    step, mark = (right - left) / len(text), HIDDEN_MARKS[Hidden.MISMATCH]
    return [
        (character, left + index * step, top, left + (index + 1) * step, bottom, mark)
        for index, character in enumerate(text)
    ]


def _tiny_glyphs(view: PageView, fragments: list[Fragment]) -> Iterator[tuple[Fragment, int]]:
    """A small page is shown enlarged, and its type with it."""
    geometry = view.geometry
    point = min(max(geometry.display_size) / _USUAL_PAGE, 1) / geometry.user_unit
    lowest, narrowest = _LOWEST_LINE * point, _NARROWEST_LETTER * point
    for fragment in fragments:
        small = [
            place
            for place, (_, left, top, right, bottom, _) in enumerate(fragment.glyphs)
            if bottom - top < lowest or right - left < narrowest
        ]
        for place in small:
            character, left, top, right, bottom, mark = fragment.glyphs[place]
            # The later letters of a ligature, and accents, have no width at all.
            squeezed = right - left > 0.001 and character.isalnum()
            is_claim = mark == HIDDEN_MARKS[Hidden.MISMATCH]
            if (bottom - top < lowest or squeezed) and not is_claim and not character.isspace():
                yield fragment, place
