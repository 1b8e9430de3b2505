"""List what a page paints, in order, and pick out the text that something might hide."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, NamedTuple

from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.pdf.devices import (
    PLAIN_PATH_BYTES,
    Listener,
    bound_path,
    bound_text,
    box_of,
    float_at,
    image_rect,
    packed_path_size,
    valid_text,
)
from pdfvision_gui.pdf.rules import RuleCollector
from pdfvision_gui.pdf.text.actual_text import is_honest
from pdfvision_gui.pdf.text.clusters import spelling
from pdfvision_gui.pdf.view import PageView

SCAN_SHARE = 0.4
"""A picture that covers this much of the page may be a scan of it."""

_CLEAR_CONTRAST = 0.25
_THINNEST_COVER = 2.0
_MOST_PAINTS = 3_000
_BAND = 16
_WHITE = 1.0
_GREY = mupdf.ll_fz_device_gray()


class Paint(NamedTuple):
    """A shape, shading or image. Like all boxes here, its box is in display points."""

    box: Box
    shade: float | None
    """From 0 for black to 1 for white; None unless it is one plain colour."""
    texts_before: int
    pictorial: bool = False
    """An image or an intricate shape: it may show letters."""


class Text(NamedTuple):
    """One text operation: glyphs in one colour, from a letter to a whole page of them."""

    box: Box
    shade: float | None
    """None under transparency, where the colour alone says little."""
    painted: bool
    """False in the invisible render modes, and when fully transparent."""
    passes: int = 1
    """Text that is both filled and stroked takes the next operation too."""


class Replacement(NamedTuple):
    """/ActualText that says something other than the glyphs that it stands for."""

    ordinal: int
    """Counts all ActualText on the page."""
    text: str
    texts: range


class Suspect(NamedTuple):
    areas: list[Box]
    """Where the text may be hidden."""
    covers: list[Paint]
    """What is painted over it."""


class PaintLog(Listener):
    """The text, shapes and rules of a page and its annotations, in the order of painting."""

    def __init__(self, view: PageView) -> None:
        super().__init__()
        self.texts: list[Text] = []
        self.paints: list[Paint] = []
        self.replacements: list[Replacement] = []
        self.rules = RuleCollector()
        self.markup_rules = RuleCollector()
        self._page = view.geometry.to_display(view.geometry.bounds)
        self._bounds = mupdf.ll_fz_make_rect(*self._page)
        self._shades: dict[tuple[float, ...], float] = {}
        self._blending = [False]
        self.actual_texts = 0
        self._metatexts: list[tuple[Replacement | None, list[str]]] = []
        self._in_markup = False
        self._latest = 0, 0
        self.listen(view.contents)
        self._in_markup = True
        self.listen(view.markup)
        self.close()

    def suspects(self) -> dict[int, Suspect]:
        """By index in `texts`. All other text is surely visible."""
        shelves: dict[int, list[Paint]] = defaultdict(list)
        for paint in self.paints:
            for band in bands(paint.box):
                shelves[band].append(paint)
        suspects = {}
        for index, (box, shade, painted, _) in enumerate(self.texts):
            left, top, right, bottom = box
            threats = {
                paint: None
                for band in bands(box)
                for paint in shelves.get(band, ())
                if (other := paint.box).left < right
                and other.right > left
                and other.top < bottom
                and other.bottom > top
                and (paint.texts_before > index or _are_alike(paint.shade, shade))
            }
            faint = not painted or _are_alike(shade, _WHITE)
            if faint or threats:
                areas = [box] if faint else [paint.box for paint in threats]
                suspects[index] = Suspect(areas, [p for p in threats if p.texts_before > index])
        return suspects

    def fill_text(self, _: Any, text: Any, ctm: Any, *colour: Any) -> None:
        self._text(text, ctm, self._shade(*colour), painted=colour[2] > 0)

    def stroke_text(self, context: Any, text: Any, stroke: Any, *rest: Any) -> None:
        self.fill_text(context, text, *rest)

    def clip_text(self, _: Any, text: Any, ctm: Any, scissor: Any) -> None:
        self._text(text, ctm, None, painted=True)

    def clip_stroke_text(self, context: Any, text: Any, stroke: Any, *rest: Any) -> None:
        self.clip_text(context, text, *rest)

    def ignore_text(self, _: Any, text: Any, ctm: Any) -> None:
        self._text(text, ctm, None, painted=False)

    def fill_path(self, _: Any, path: Any, even_odd: int, ctm: Any, *colour: Any) -> None:
        rect, shade = bound_path(path, None, ctm), self._shade(*colour)
        self._collector.fill(path, ctm, rect, shade)
        if rect.y1 - rect.y0 >= _THINNEST_COVER <= rect.x1 - rect.x0:
            curved = packed_path_size(path) > PLAIN_PATH_BYTES
            self._paint(rect, shade, pictorial=curved)

    def stroke_path(self, _: Any, path: Any, stroke: Any, ctm: Any, *colour: Any) -> None:
        rect = bound_path(path, None, ctm)
        self._collector.stroke(path, ctm, rect)
        # Many thin strokes in one path are a scribble.
        width = stroke.linewidth * mupdf.ll_fz_matrix_expansion(ctm)
        if width >= _THINNEST_COVER or packed_path_size(path) > 3 * PLAIN_PATH_BYTES:
            self._paint(mupdf.ll_fz_expand_rect(rect, width / 2), self._shade(*colour))

    def fill_shade(self, _: Any, shade: Any, ctm: Any, *rest: Any) -> None:
        self._paint(mupdf.ll_fz_bound_shade(shade, ctm), None)

    def fill_image(self, _: Any, image: Any, ctm: Any, *rest: Any) -> None:
        rect = image_rect(ctm)
        if min(rect.x1 - rect.x0, rect.y1 - rect.y0) < _THINNEST_COVER:
            # PostScript drivers draw rules as images of one pixel.
            self._collector.fill(None, ctm, rect, None)
        self._paint(rect, None, pictorial=True)

    fill_image_mask = fill_image

    def begin_tile(
        self, _: Any, area: Any, view: Any, dx: Any, dy: Any, ctm: Any, *ids: Any
    ) -> int:
        self._paint(mupdf.ll_fz_transform_rect(area, ctm), None)
        return 0

    def begin_group(self, _: Any, area: Any, space: Any, *how: Any) -> None:
        blend_mode, alpha = how[2:]
        self._blending.append(self._blending[-1] or bool(blend_mode) or alpha < 1)

    def end_group(self, _: Any) -> None:
        self._blending.pop()

    def begin_mask(self, _: Any, area: Any, *rest: Any) -> None:
        """A soft mask may fade out anything drawn in its area."""
        self._paint(area, None)

    def begin_metatext(self, _: Any, kind: int, text: str | None) -> None:
        claim = None
        if kind == mupdf.FZ_METATEXT_ACTUALTEXT and not self._in_markup:
            claim = Replacement(self.actual_texts, valid_text(text), range(len(self.texts), 0))
            self.actual_texts += 1
        self._metatexts.append((claim, []))

    def end_metatext(self, _: Any) -> None:
        claim, glyphs = self._metatexts.pop()
        # Without glyphs it describes a picture, and there is nothing to hold it against.
        if claim and glyphs and not is_honest(claim.text, "".join(glyphs)):
            self.replacements.append(
                claim._replace(texts=range(claim.texts.start, len(self.texts)))
            )

    @property
    def _collector(self) -> RuleCollector:
        return self.markup_rules if self._in_markup else self.rules

    def _text(self, text: Any, ctm: Any, shade: float | None, *, painted: bool) -> None:
        if self._in_markup:
            return
        box = self._on_page(bound_text(text, None, ctm))
        address, index = self._latest
        if address == int(text.this):
            first = self.texts[index]
            self.texts[index] = Text(box, None, painted or first.painted, first.passes + 1)
        else:
            self._latest = int(text.this), len(self.texts)
            for claim, glyphs in self._metatexts:
                if claim:
                    glyphs.append(spelling(text))
        self.texts.append(Text(box, shade, painted))

    def _paint(self, rect: Any, shade: float | None, *, pictorial: bool = False) -> None:
        if len(self.paints) < _MOST_PAINTS:
            self.paints.append(Paint(self._on_page(rect), shade, len(self.texts), pictorial))
        else:
            # Past this many, drawing the page is quicker than reasoning about it.
            self.paints[-1] = Paint(self._page, None, len(self.texts), pictorial=True)

    def _on_page(self, rect: Any) -> Box:
        left, top, right, bottom = box = box_of(rect)
        _, _, width, height = self._page
        if 0 <= left <= right <= width and 0 <= top <= bottom <= height:
            return box
        return box_of(mupdf.ll_fz_intersect_rect(rect, self._bounds))

    def _shade(self, space: Any, colour: Any, alpha: float, params: Any) -> float | None:
        if alpha < 1 or self._blending[-1] or not space:
            return None
        key = int(space.this), *[float_at(colour, part) for part in range(space.n)]
        if key not in self._shades:
            self._shades[key] = mupdf.ll_fz_convert_color(space, colour, _GREY, None, params)[0]
        return self._shades[key]


def _are_alike(one: float | None, other: float | None) -> bool:
    return one is None or other is None or abs(one - other) < _CLEAR_CONTRAST


def bands(box: Box) -> range:
    """The horizontal strips of the page that a box touches."""
    return range(int(box.top // _BAND), int(box.bottom // _BAND) + 1)
