"""What a page draws that may show words and yet is not text: images, and letters as outlines."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.pdf.devices import (
    PLAIN_PATH_BYTES,
    Listener,
    bound_path,
    box_of,
    image_rect,
    packed_path_size,
)
from pdfvision_gui.pdf.render.draw import draw_region
from pdfvision_gui.pdf.rules import RuleCollector
from pdfvision_gui.pdf.view import PageView

_LETTER_BYTES = 200
_PLAIN_IMAGE_BYTES = 40_000
_MOST_PATHS = 20_000
_THICKEST_LINE = 3.2
_MOST_WALKED = 2
_FEW_LINES_BYTES = range(32, 1_000)
"""The packed size of a path that draws several strikes at once. A rectangle takes less."""
_DETAIL_PIXELS = 800
_DETAIL_CONTRAST = 24


class Pictures(Listener):
    """Boxes are in display points."""

    def __init__(self, view: PageView) -> None:
        super().__init__()
        self.images: list[Box] = []
        self.image_keys: list[Hashable] = []
        """For each of `images`: equal for a picture that is repeated from page to page."""
        self.lines: list[tuple[float, float, float, float]] = []
        """The bounds of paths, parts of paths and images that are as thin as a rule."""
        self._figures = RuleCollector()
        self._figures_walked = 0
        self.has_intricate_image = False
        self.bilevel_share = 0.0
        """The page's share of pure black-and-white images, as a document scanner makes them."""
        self._paths = 0
        self.has_invisible_text = False
        self.has_actual_text = False
        self.has_blending = False
        self._outlines: dict[tuple[int, int], int] = {}
        self._page = view.geometry.to_display(view.geometry.bounds)
        self.listen(view.contents)
        if view.has_markup:
            self.listen(view.markup)
        self.close()
        if self._figures_walked:
            self.lines += map(view.geometry.to_display, self._figures.drawn(view.geometry)[0])

    @property
    def image_share(self) -> float:
        """How much of the page the images cover."""
        return min(sum(box.shared_area(self._page) for box in self.images) / self._page.area, 1)

    @property
    def outlined_letters(self) -> int:
        """A rough count. A chart's markers are all alike, and letters are not."""
        total = sum(self._outlines.values())
        varied = len(self._outlines) >= 6 or any(size > 2_000 for size, _ in self._outlines)
        return total // _LETTER_BYTES if varied else 0

    def fill_image(self, _: Any, image: Any, ctm: Any, *rest: Any) -> None:
        self.images.append(box := box_of(image_rect(ctm)))
        if min(box.width, box.height) < _THICKEST_LINE:
            self.lines.append(box)
        if image.bpc == image.n == 1 or image.imagemask:
            self.bilevel_share += self.images[-1].shared_area(self._page) / self._page.area
        packed = mupdf.ll_fz_compressed_image_buffer(image)
        self.has_intricate_image |= bool(packed) and packed.buffer.len > _PLAIN_IMAGE_BYTES
        self.image_keys.append((image.w, image.h, packed.buffer.len, box) if packed else object())

    fill_image_mask = clip_image_mask = fill_image

    def fill_path(self, _: Any, path: Any, even_odd: int, ctm: Any, *rest: Any) -> None:
        rect = self._unless_rule(path, ctm)
        if rect and (size := packed_path_size(path)) > PLAIN_PATH_BYTES:
            box = box_of(rect)
            short, long = sorted((box.width, box.height))
            # A line of letters is dense with curves; a paragraph of them is at least intricate.
            if long > 2 and (size > 100 * long / max(short, 4) and (long < 40 or size > 2_000)):
                shape = size, round(long)
                self._outlines[shape] = self._outlines.get(shape, 0) + size

    def stroke_path(self, _: Any, path: Any, stroke: Any, ctm: Any, *rest: Any) -> None:
        rect = self._unless_rule(path, ctm)
        if (
            rect
            and self._figures_walked < _MOST_WALKED
            and packed_path_size(path) in _FEW_LINES_BYTES
        ):
            self._figures_walked += 1
            self._figures.stroke(path, ctm, rect)

    def _unless_rule(self, path: Any, ctm: Any) -> Any:
        """The bounds of a path, or None for a rule, which joins `lines`."""
        self._paths += 1
        if self._paths > _MOST_PATHS:
            self.cookie.set_abort()
        rect = bound_path(path, None, ctm)
        left, top, right, bottom = edges = rect.x0, rect.y0, rect.x1, rect.y1
        if bottom - top < _THICKEST_LINE or right - left < _THICKEST_LINE:
            self.lines.append(edges)
            return None
        return rect

    def ignore_text(self, *_: Any) -> None:
        self.has_invisible_text = True

    def begin_group(self, _: Any, area: Any, space: Any, *how: Any) -> None:
        blend_mode, alpha = how[2:]
        self.has_blending |= bool(blend_mode) or alpha < 1

    def begin_mask(self, *_: Any) -> None:
        self.has_blending = True

    def begin_metatext(self, _: Any, kind: int, text: str) -> None:
        self.has_actual_text |= kind == mupdf.FZ_METATEXT_ACTUALTEXT


def is_blank(view: PageView) -> bool:
    """The whole page has one colour."""
    return _has_one_colour(_thumbnail(view, _DETAIL_PIXELS // 2))


def is_plain(view: PageView, line: Box) -> bool:
    """The middle of a line of text, away from a field's borders, has one colour."""
    middle = line.padded(-0.25 * min(line.width, line.height))
    if middle.width <= 0 or middle.height <= 0:
        return True
    scale = min(2, _DETAIL_PIXELS / max(middle.width, middle.height) / view.geometry.user_unit)
    return _has_one_colour(draw_region(view, middle, scale))


def _has_one_colour(pixmap: pymupdf.Pixmap) -> bool:
    samples = pixmap.samples
    return bool(samples == samples[:3] * (len(samples) // 3))


class _Transcript(Listener):
    unseen = False
    _pictured = False

    def fill_image(self, *_: Any) -> None:
        self._pictured = True

    fill_image_mask = fill_image

    def fill_text(self, _: Any, text: Any, ctm: Any, *colour: Any) -> None:
        self.unseen |= not self._pictured or colour[2] == 0


def has_unseen_transcript(view: PageView) -> bool:
    """Some scanning programs make their text transparent, or draw the scan over it."""
    with _Transcript() as transcript:
        transcript.listen(view.contents)
    return transcript.unseen


def detail_outside(view: PageView, explained: Iterable[Box]) -> float:
    """The share of the page with sharp edges, such as letters have, outside some boxes.

    The boxes are in display points. Blank paper, a tint and a gradient have no such edges.
    """
    from PIL import Image, ImageChops

    pixmap = _thumbnail(view, _DETAIL_PIXELS)
    scale = pixmap.width / view.geometry.display_size[0]
    page = Image.frombuffer("RGB", (pixmap.width, pixmap.height), pixmap.samples_mv).convert("L")
    # Comparing both ways leaves out straight borders, which change in one direction only.
    across, down = (
        ImageChops.difference(page, ImageChops.offset(page, *step)) for step in ((1, 0), (0, 1))
    )
    edges = ImageChops.darker(across, down)
    for box in explained:
        left, top, right, bottom = map(round, box.scaled(scale).padded(2))
        edges.paste(0, (left, top, right, bottom))
    return sum(edges.histogram()[_DETAIL_CONTRAST:]) / (page.width * page.height)


def _thumbnail(view: PageView, longest: int) -> pymupdf.Pixmap:
    return draw_region(view, view.geometry.bounds, longest / max(view.geometry.display_size))
