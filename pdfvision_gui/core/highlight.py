"""What workers are given to make the PDFs of a pack."""

from __future__ import annotations

from typing import NamedTuple

from pdfvision_gui.core.claims.review import Outcome
from pdfvision_gui.core.geometry import Box

SeenWords = dict[int, list[tuple[Box, str]]]
"""By page, the stretches of text that a reader sees, and where."""


class Highlight(NamedTuple):
    """A mark to put into a copy of a PDF."""

    page: int
    boxes: tuple[Box, ...]
    of_words: bool
    """Otherwise it is of a region, which gets a frame."""
    number: int
    """The reference number of its claim."""
    outcome: Outcome
    bookmark: str
    author: str
    comment: str


class Annotated(NamedTuple):
    """The comment of an annotation, as it is read back."""

    page: int
    comment: str


class Section(NamedTuple):
    """HTML to typeset, which is not split between pages if it fits on one."""

    html: str
    bookmark: str
    level: int = 1
    new_page: bool = False
