"""Boxes, and every conversion between coordinate systems.

Page-view units: the page unrotated, from the top-left of CropBox ∩ MediaBox, y downward, not
multiplied by /UserUnit. Display points: the page as shown, /Rotate and /UserUnit applied.
An upright frame: page-view units turned about the origin until some text runs left to right.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypedDict

from pdfvision_gui.core.errors import InvalidArgument

_QUARTER_TURNS = {0: (1.0, 0.0), 90: (0.0, 1.0), 180: (-1.0, 0.0), 270: (0.0, -1.0)}


class BoxJson(TypedDict):
    x: float
    y: float
    width: float
    height: float


def report_number(value: float) -> float:
    """Round as reports do: two decimals, and whole numbers without a fraction."""
    rounded = round(value, 2)
    return int(rounded) if rounded == int(rounded) else rounded


def direction(angle: float) -> tuple[float, float]:
    """The unit vector `angle` degrees clockwise from the x axis; exact at quarter turns."""
    exact = _QUARTER_TURNS.get(angle % 360)  # type: ignore[call-overload]
    return exact or (math.cos(math.radians(angle)), math.sin(math.radians(angle)))


class Box(NamedTuple):
    """A rectangle, in page-view units unless its holder says otherwise."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def sized(cls, x: float, y: float, width: float, height: float) -> Box:
        return cls(x, y, x + width, y + height)

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def from_json(cls, box: Mapping[str, float] | BoxJson) -> Box:
        return cls.sized(box["x"], box["y"], box["width"], box["height"])

    @classmethod
    def parse(cls, text: str) -> Box:
        """Read `x,y,width,height`."""
        try:
            x, y, width, height = numbers = [float(part) for part in text.split(",")]
        except ValueError:
            numbers = []
        if not numbers or not all(map(math.isfinite, numbers)) or width <= 0 or height <= 0:
            raise InvalidArgument(
                f"{text!r} is not a region.",
                "Write x,y,width,height with a positive width and height, as in 72,180,468,40.",
            )
        return cls.sized(x, y, width, height)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def x_overlap(self, other: Box) -> float:
        """The width that both share; negative for the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def y_overlap(self, other: Box) -> float:
        """The height that both share; negative for the gap between them."""
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def shared_area(self, other: Box) -> float:
        return max(self.x_overlap(other), 0) * max(self.y_overlap(other), 0)

    def padded(self, margin: float) -> Box:
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def clamped(self, within: Box) -> Box:
        return Box(
            min(max(self.left, within.left), within.right),
            min(max(self.top, within.top), within.bottom),
            max(min(self.right, within.right), within.left),
            max(min(self.bottom, within.bottom), within.top),
        )

    def moved(self, dx: float, dy: float) -> Box:
        return Box(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def scaled(self, factor: float) -> Box:
        return Box(self.left * factor, self.top * factor, self.right * factor, self.bottom * factor)

    def turned(self, angle: float) -> Box:
        """The bounds after turning `angle` degrees clockwise about the origin.

        `turned(row.angle)` leads from a row's upright frame to the page, `-row.angle` back.
        """
        if not angle:
            return self
        cos, sin = direction(angle)
        corners = [(x, y) for x in (self.left, self.right) for y in (self.top, self.bottom)]
        xs = [x * cos - y * sin for x, y in corners]
        ys = [x * sin + y * cos for x, y in corners]
        return Box(min(xs), min(ys), max(xs), max(ys))

    def rounded(self) -> Box:
        """The box that a reader of a report gets back, so that their crop equals ours."""
        return Box.from_json(self.to_json())

    def to_json(self) -> BoxJson:
        x, y = report_number(self.left), report_number(self.top)
        return {
            "x": x,
            "y": y,
            "width": report_number(round(self.right, 2) - x),
            "height": report_number(round(self.bottom, 2) - y),
        }

    def to_argument(self) -> str:
        """`x,y,width,height`, as `parse` reads it."""
        return ",".join(str(number) for number in self.to_json().values())


class PageGeometry(NamedTuple):
    """A page's size in page-view units, and how it is displayed."""

    width: float
    height: float
    rotation: int = 0
    user_unit: float = 1.0
    media: Box | None = None
    """The MediaBox, where a CropBox cuts the page out of it."""

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @property
    def display_size(self) -> tuple[float, float]:
        shown = self.to_display(self.bounds)
        return shown.width, shown.height

    def rotated(self, degrees: int) -> PageGeometry:
        """The same page, shown turned by a further multiple of 90° clockwise."""
        return self._replace(rotation=(self.rotation + degrees) % 360)

    def to_display(self, box: Box) -> Box:
        page = self.bounds.turned(self.rotation)
        return box.turned(self.rotation).moved(-page.left, -page.top).scaled(self.user_unit)

    def from_display(self, box: Box) -> Box:
        page = self.bounds.turned(self.rotation)
        return box.scaled(1 / self.user_unit).moved(page.left, page.top).turned(-self.rotation)

    def pixel_size(self, region: Box, scale: float) -> tuple[int, int]:
        """The width and height of a crop of `region`. Halves round up."""
        shown = self.to_display(region)
        width, height = (
            math.floor(side * scale + 0.500001) for side in (shown.width, shown.height)
        )
        return max(width, 1), max(height, 1)
