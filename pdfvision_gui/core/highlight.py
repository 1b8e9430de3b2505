"""A mark to put into a copy of a PDF."""

from typing import NamedTuple

from pdfvision_gui.core.geometry import Box


class Highlight(NamedTuple):
    page: int
    boxes: tuple[Box, ...]
    of_words: bool
    """Otherwise it is of a region, which gets a frame."""
    author: str
    comment: str
