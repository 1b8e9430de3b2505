"""What the layout model sees on a page."""

from enum import StrEnum
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box


class AreaKind(StrEnum):
    """The values are the model's names."""

    TITLE = "title"
    HEADING = "section-header"
    TEXT = "text"
    LIST_ITEM = "list-item"
    CAPTION = "caption"
    FOOTNOTE = "footnote"
    HEADER = "page-header"
    FOOTER = "page-footer"
    FORMULA = "formula"
    TABLE = "table"
    PICTURE = "picture"


class Area(NamedTuple):
    kind: AreaKind
    box: Box


class Structure(NamedTuple):
    areas: tuple[Area, ...]
    """In reading order."""
    angle: float
    """The direction of the page's text. `box.turned(-angle)` stands upright."""
    drawings: tuple[Box, ...] = ()
    """Groups of paths that touch. The model overlooks a drawing with no text in it."""

    def of_kind(self, *kinds: AreaKind) -> list[Area]:
        return [area for area in self.areas if area.kind in kinds]


class Graphics(NamedTuple):
    """What a page paints besides text."""

    images: tuple[Box, ...]
    vector_count: int
