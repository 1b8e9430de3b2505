"""Settle, by drawing it, whether a reader can see the text that a page's paint leaves in doubt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import Fragment, Glyph, Hidden
from pdfvision_gui.pdf.view import PageView
from pdfvision_gui.pdf.visibility.paint import SCAN_SHARE, PaintLog, Suspect, bands
from pdfvision_gui.pdf.visibility.pixels import AreaPixels

Verdict = tuple[Fragment, int, Hidden]
"""The glyph at this place in a fragment is hidden, and why."""

_PIXELS_PER_EM = 12
_MOST_ROUNDS = 8
_PRINTED_SHARE = 0.6


class DrawnWord(NamedTuple):
    """Glyphs with no space between them that one text operation draws."""

    fragment: Fragment
    places: list[int]
    operation: int
    box: Box
    """In display points."""

    @property
    def text(self) -> str:
        return "".join(self.fragment.glyphs[place][0] for place in self.places)


class SuspectWords:
    """Collects the words that something may hide, and draws them to see which do not show."""

    def __init__(self, view: PageView, log: PaintLog, suspects: dict[int, Suspect]) -> None:
        self._view = view
        self._log = log
        self._suspects = suspects
        self._words: list[DrawnWord] = []

    def consider(self, fragment: Fragment, operations: list[int]) -> None:
        """`operations` names the text operation of each glyph."""
        if self._suspects.keys().isdisjoint(operations):
            return
        glyphs = fragment.glyphs
        for operation, group in groupby(
            range(len(glyphs)), lambda i: -1 if glyphs[i][0].isspace() else operations[i]
        ):
            if suspect := self._suspects.get(operation):
                places = list(group)
                box = self._shown(fragment, glyphs[places[0]], glyphs[places[-1]])
                if any(map(box.shared_area, suspect.areas)):
                    self._words.append(DrawnWord(fragment, places, operation, box))

    def verdicts(self) -> Iterator[Verdict]:
        if not self._words:
            return
        geometry = self._view.geometry
        area = Box.around(word.box for word in self._words).padded(2)
        smallest = min(word.fragment.size for word in self._words) * geometry.user_unit
        scale = min(_PIXELS_PER_EM / smallest, 6)
        pixels = AreaPixels(self._view, area.clamped(geometry.to_display(geometry.bounds)), scale)
        transcript = self._transcript(pixels)
        painted = []
        for word in self._words:
            if id(word) in transcript:
                continue
            if self._log.texts[word.operation].painted:
                painted.append(word)
            else:
                covers = self._suspects[word.operation].covers
                covered = any(p.box.contains(*word.box.centre) and not p.pictorial for p in covers)
                reason = Hidden.COVERED if covered else Hidden.INVISIBLE
                yield from ((word.fragment, place, reason) for place in word.places)
        for words in _rounds(painted):
            yield from self._judge(words, pixels)

    def _transcript(self, pixels: AreaPixels) -> set[int]:
        """The words that spell what a picture shows, as those of a scan's own OCR layer do."""
        page_area = self._view.geometry.to_display(self._view.geometry.bounds).area
        pictures = [paint for paint in self._log.paints if paint.pictorial]
        scans = [paint for paint in pictures if paint.box.area >= SCAN_SHARE * page_area]
        words = [
            word
            for word in self._words
            if any(
                paint.box.shared_area(word.box)
                for paint in (
                    [scan for scan in scans if scan.texts_before > word.operation]
                    if self._log.texts[word.operation].painted
                    else pictures
                )
            )
        ]
        printed = [word for word in words if pixels.shows_print(word.box)]
        if len(printed) < _PRINTED_SHARE * len(words):
            return {id(word) for word in printed if not self._log.texts[word.operation].painted}
        # OCR also reads specks and engravings. Only a real word on bare paper is out of place.
        return {id(word) for word in words if _is_speck(word.text) or not pixels.is_plain(word.box)}

    def _judge(self, words: list[DrawnWord], pixels: AreaPixels) -> Iterator[Verdict]:
        texts = self._log.texts
        operations = {word.operation for word in words}
        visibility = pixels.visibility({i + n for i in operations for n in range(texts[i].passes)})
        for word in words:
            if pixels.shows_all(visibility, word.box):
                continue
            fragment, suspect = word.fragment, self._suspects[word.operation]
            whole = pixels.shows_glyph(visibility, word.box)
            for place in word.places:
                box = self._shown(fragment, fragment.glyphs[place], fragment.glyphs[place])
                seen = pixels.shows_glyph(visibility, box)
                if (whole if seen is None else seen) is False and any(
                    map(box.shared_area, suspect.areas)
                ):
                    covered = any(paint.box.contains(*box.centre) for paint in suspect.covers)
                    yield fragment, place, Hidden.COVERED if covered else Hidden.INVISIBLE

    def _shown(self, fragment: Fragment, first: Glyph, last: Glyph) -> Box:
        left, right = min(first[1], last[1]), max(first[3], last[3], first[1] + 0.01)
        frame = Box(left, min(first[2], last[2]), right, max(first[4], last[4]))
        return self._view.geometry.to_display(frame.turned(fragment.angle))


def _is_speck(text: str) -> bool:
    return sum(map(str.isalpha, text)) < 3 and sum(map(str.isdigit, text)) < 2


def _rounds(words: list[DrawnWord]) -> Iterator[list[DrawnWord]]:
    """Groups of words to draw together: one that lies on another must not be taken for it."""
    by_operation: dict[int, list[DrawnWord]] = defaultdict(list)
    for word in words:
        by_operation[word.operation].append(word)
    placed: dict[int, list[tuple[Box, int]]] = defaultdict(list)
    rounds: dict[int, list[DrawnWord]] = defaultdict(list)
    for group in by_operation.values():
        taken = {
            turn
            for word in group
            for band in bands(word.box)
            for box, turn in placed[band]
            if box.left < word.box.right
            and box.right > word.box.left
            and box.shared_area(word.box) > 0.3 * min(box.area, word.box.area)
        }
        free = min(set(range(_MOST_ROUNDS)) - taken, default=0)
        rounds[free] += group
        for word in group:
            for band in bands(word.box):
                placed[band].append((word.box, free))
    return iter(rounds.values())
