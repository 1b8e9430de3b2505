"""Read a page once, the right way up, and then only what that reading left out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.ocr.direction import text_direction
from pdfvision_gui.ocr.ink import Boxes, Ink, Mask, in_words, transposed, without_tint
from pdfvision_gui.ocr.markings import without_bars
from pdfvision_gui.ocr.points import with_lost_point
from pdfvision_gui.ocr.sheet import Sheet
from pdfvision_gui.ocr.tesseract import Layout, recognize
from pdfvision_gui.ocr.words import SURE, Line, strength

_FEWEST_SIDEWAYS_LETTERS = 8


class PageReading(NamedTuple):
    lines: list[Line]
    sheet: Sheet
    """The page, turned as it was read."""
    bars: list[Box]
    letters: int
    """About how many letters the page shows."""
    unread: int
    """How many of them are in no word that was read with confidence."""


def read_page(sheet: Sheet, language: str, known: Sequence[Box] = ()) -> PageReading:
    """The text in the `known` boxes can be searched without OCR, so it gets no second try."""
    ink = Ink(sheet.image, sheet.dpi)
    direction = text_direction(ink.letters)
    if "_vert" in language:
        direction = (direction + 45) % 90 - 45
    upright = sheet.turned(direction)
    reader = _SheetReader(upright, language, known, None if direction else ink)
    reader.read_all()
    if reader.result().unread > 0.5 * reader.result().letters:
        # Capitals, digits and most scripts give no hint of which way is up.
        flipped = _SheetReader(upright.turned(180), language, known)
        flipped.read_all()
        reader = max(reader, flipped, key=lambda one: strength(one.lines))
    if reader.has_doubts() and (cleaned := without_tint(reader.sheet.image)):
        # Tesseract takes a watermark for ink, and loses the letters that it touches.
        reader.read_again(cleaned)
    reader.read_the_rest()
    reader.restore_points()
    return reader.result()


class _SheetReader:
    def __init__(
        self, sheet: Sheet, language: str, known: Sequence[Box], ink: Ink | None = None
    ) -> None:
        self.sheet, self.bars = without_bars(sheet)
        self.lines: list[Line] = []
        self._language = language
        self._ink = ink or Ink(sheet.image, sheet.dpi)
        letters = self._ink.letters
        self._letters = letters[~_within(letters, [self._pixels(box, 0) for box in known])]

    def read_all(self) -> None:
        self.lines = recognize(self.sheet, self._language, Layout.PAGE)

    def read_again(self, image: Image.Image) -> None:
        """Keep the better of the present reading and that of another picture of the sheet."""
        again = recognize(self.sheet._replace(image=image), self._language, Layout.PAGE)
        self.lines = max(self.lines, again, key=strength)

    def has_doubts(self) -> bool:
        unsure = (word.confidence < SURE for line in self.lines for word in line.words)
        return any(unsure) or self.result().unread > 0

    def read_the_rest(self) -> None:
        """Tesseract passes over table cells, labels, light text on dark, and turned text."""
        across = self._unread()[0]
        if len(across):
            self._add(self._read(across, 0))
        across, down = self._unread()
        if len(down) >= _FEWEST_SIDEWAYS_LETTERS:
            self._add(max(self._read(down, 90), self._read(down, 270), key=strength))
        if len(across) >= 5 * _FEWEST_SIDEWAYS_LETTERS:
            upside_down = self._read(across, 180)
            if strength(upside_down) > 0.5 * len(across):
                self._add(upside_down)

    def restore_points(self) -> None:
        for line in self.lines:
            if line.angle == self.sheet.angle:
                line.words[:] = (
                    with_lost_point(word, self._pixels(word.frame, line.angle), self._ink.marks)
                    for word in line.words
                )

    def result(self) -> PageReading:
        letters = max(len(in_words(self._letters)), len(in_words(transposed(self._letters))))
        return PageReading(
            self.lines, self.sheet, self.bars, letters, max(map(len, self._unread()))
        )

    def _unread(self) -> tuple[Boxes, Boxes]:
        """The letters of horizontal and of vertical words that are still in doubt."""
        read = [
            self._pixels(word.frame, line.angle)
            for line in self.lines
            for word in line.trusted_words()
        ]
        letters = self._letters[~_within(self._letters, read)]
        return in_words(letters), transposed(in_words(transposed(letters)))

    def _read(self, letters: Boxes, turn: int) -> list[Line]:
        """Read the words that `letters` belong to, on otherwise clean paper."""
        marks = self._ink.marks
        heights = (letters[:, 2:] - letters[:, :2])[:, [0 if turn % 180 else 1]]
        along, across = 1.5, 0.45
        reach = heights * ([across, along] if turn % 180 else [along, across])
        around = np.hstack([letters[:, :2] - reach, letters[:, 2:] + reach])
        sides = (marks[:, 2:] - marks[:, :2])[:, 0 if turn % 180 else 1]
        marks = marks[_within(marks, around.tolist()) & (sides <= 2 * heights.max())]
        wanted = np.zeros(self.sheet.image.size[::-1], bool)
        for left, top, right, bottom in marks.tolist():
            wanted[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1] = True
        cleaned = self.sheet._replace(image=self._ink.picture(wanted)).trimmed()
        return recognize(cleaned.turned(turn), self._language, Layout.SPARSE)

    def _add(self, lines: list[Line]) -> None:
        """Where two readings overlap, a trusted word replaces a doubtful one."""
        earlier = [
            (self._pixels(word.frame, line.angle), line, word, word in line.trusted_words())
            for line in self.lines
            for word in line.words
        ]
        for line in lines:
            kept = []
            for word in line.trusted_words():
                box = self._pixels(word.frame, line.angle)
                rivals = [entry for entry in earlier if _overlap(box, entry[0])]
                if not any(trusted for *_, trusted in rivals):
                    kept.append(word)
                    for rival in rivals:
                        earlier.remove(rival)
                        rival[1].words.remove(rival[2])
            self.lines.append(line._replace(words=kept))

    def _pixels(self, frame: Box, angle: float) -> Box:
        return self.sheet.to_pixels(frame.turned((angle - self.sheet.angle) % 360))


def _overlap(one: Box, other: Box) -> bool:
    return one.shared_area(other) > 0.3 * min(one.area, other.area)


def _within(marks: Boxes, boxes: Iterable[Sequence[float]]) -> Mask:
    """Which marks have their centres in any of `boxes`."""
    x, y = ((marks[:, :2] + marks[:, 2:]) // 4).T
    covered = np.zeros((y.max(initial=0) + 1, x.max(initial=0) + 1), bool)
    for box in boxes:
        left, top, right, bottom = (max(int(side / 2), 0) for side in box)
        covered[top : bottom + 1, left : right + 1] = True
    inside: Mask = covered[y, x]
    return inside
