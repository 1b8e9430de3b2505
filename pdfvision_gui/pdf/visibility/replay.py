"""Draw a page again with only some of its text, or with each text operation numbered."""

from __future__ import annotations

from collections.abc import Callable, Container
from typing import TYPE_CHECKING, Any

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.pdf.devices import Listener, valid_text
from pdfvision_gui.pdf.render.draw import white_pixmap
from pdfvision_gui.pdf.text.clusters import Drawn, adds_nothing, set_in_place
from pdfvision_gui.pdf.view import TEXT_FLAGS, PageView

if TYPE_CHECKING:
    from PIL import Image

_NO_TEXT = mupdf.FzText()
_RGB = mupdf.FzColorspace(mupdf.FzColorspace.Fixed_RGB)
_PARAMS = mupdf.FzColorParams()


def _operation(name: str) -> Any:
    """MuPDF's own function: PyMuPDF's wrappers cannot take the colours that a device is given."""
    return getattr(mupdf._mupdf, f"ll_fz_{name}")


def _passed_on(name: str) -> Callable[..., None]:
    operation = _operation(name)
    return lambda self, _, *arguments: operation(self.target, *arguments)


def _counted(name: str) -> Callable[..., None]:
    return lambda self, _, *arguments: self.count(name, *arguments)


class _Relay(Listener):
    """Passes clips and masks on to `target`, and text operations to `draw_text`, numbered."""

    def __init__(self, target: mupdf.FzDevice) -> None:
        super().__init__()
        self.target = target.m_internal
        self._next = 0

    clip_path = _passed_on("clip_path")
    clip_stroke_path = _passed_on("clip_stroke_path")
    clip_image_mask = _passed_on("clip_image_mask")
    pop_clip = _passed_on("pop_clip")
    begin_mask = _passed_on("begin_mask")
    fill_text = _counted("fill_text")
    stroke_text = _counted("stroke_text")
    clip_text = _counted("clip_text")
    clip_stroke_text = _counted("clip_stroke_text")
    ignore_text = _counted("ignore_text")

    def end_mask(self, _: Any, transfer: Any) -> None:
        mupdf.ll_fz_end_mask_tr(self.target, transfer)

    def count(self, name: str, text: Any, *arguments: Any) -> None:
        self.draw_text(self._next, name, text, arguments)
        self._next += 1

    def draw_text(self, index: int, name: str, text: Any, arguments: tuple[Any, ...]) -> None:
        raise NotImplementedError


class _Painter(_Relay):
    """Everything but the text operations that are not wanted."""

    def __init__(self, target: mupdf.FzDevice, wanted: Container[int]) -> None:
        super().__init__(target)
        self._wanted = wanted

    fill_path = _passed_on("fill_path")
    stroke_path = _passed_on("stroke_path")
    fill_shade = _passed_on("fill_shade")
    fill_image = _passed_on("fill_image")
    fill_image_mask = _passed_on("fill_image_mask")
    begin_group = _passed_on("begin_group")
    end_group = _passed_on("end_group")
    end_tile = _passed_on("end_tile")

    def begin_tile(self, _: Any, *arguments: Any) -> int:
        mupdf.ll_fz_begin_tile(self.target, *arguments[:5])
        return 0

    def draw_text(self, index: int, name: str, text: Any, arguments: tuple[Any, ...]) -> None:
        shown = text if index in self._wanted else _NO_TEXT.m_internal
        _operation(name)(self.target, shown, *arguments)


class _Stencil(Listener):
    """The wanted text operations in black, with nothing in their way."""

    def __init__(self, target: mupdf.FzDevice, wanted: Container[int]) -> None:
        super().__init__()
        self._target = target
        self._wanted = wanted
        self._next = 0

    def fill_text(self, _: Any, text: Any, ctm: Any, *rest: Any) -> None:
        if self._next in self._wanted:
            _fill(self._target.m_internal, text, ctm, 0)
        self._next += 1

    def stroke_text(self, context: Any, text: Any, stroke: Any, *rest: Any) -> None:
        self.fill_text(context, text, *rest)

    clip_text = ignore_text = fill_text
    clip_stroke_text = stroke_text


class _Numberer(_Relay):
    """Gives each text operation its number for a colour, which survives extraction."""

    def __init__(self, target: mupdf.FzDevice, dropped: Container[int]) -> None:
        super().__init__(target)
        self._dropped = dropped
        self._actual_texts = 0
        self._open: list[str | None] = []
        self._held: list[Drawn] = []

    def begin_metatext(self, _: Any, kind: int, text: str | None) -> None:
        is_actual = kind == mupdf.FZ_METATEXT_ACTUALTEXT
        applies = is_actual and self._actual_texts not in self._dropped and not self._holding
        self._open.append(valid_text(text) if applies else None)
        self._actual_texts += is_actual

    def end_metatext(self, _: Any) -> None:
        actual = self._open.pop()
        if actual is None or not self._held:
            return
        held, self._held = self._held, []
        if adds_nothing(actual, held):
            self._draw(held)
        elif text := set_in_place(actual, held):
            self._draw([Drawn(text.m_internal, mupdf.FzMatrix(), held[0].number)])
        else:
            mupdf.ll_fz_begin_metatext(self.target, mupdf.FZ_METATEXT_ACTUALTEXT, actual)
            self._draw(held)
            mupdf.ll_fz_end_metatext(self.target)

    def draw_text(self, index: int, name: str, text: Any, arguments: tuple[Any, ...]) -> None:
        ctm = arguments["stroke" in name]
        if not self._holding:
            _fill(self.target, text, ctm, index)
        elif not self._held or self._held[-1].text.this != text.this:
            self._held.append(Drawn(text, mupdf.FzMatrix(ctm), index))
        if "clip" in name:
            _operation(name)(self.target, text, *arguments)

    @property
    def _holding(self) -> bool:
        return any(actual is not None for actual in self._open)

    def _draw(self, operations: list[Drawn]) -> None:
        for text, ctm, number in operations:
            _fill(self.target, text, ctm.internal(), number)


def numbered_text(view: PageView, dropped: Container[int]) -> pymupdf.TextPage:
    """A span's colour is its index in `PaintLog.texts`. The `dropped` ActualText is ignored."""
    page = mupdf.FzStextPage(mupdf.fz_bound_display_list(view.contents))
    device = mupdf.fz_new_stext_device(page, mupdf.FzStextOptions(TEXT_FLAGS))
    _run(_Numberer(device, dropped), view.contents)
    mupdf.fz_close_device(device)
    return pymupdf.TextPage(page)


def draw_with(view: PageView, wanted: Container[int], area: Box, scale: float) -> Image.Image:
    """`area`, in display points, with all its graphics and only the `wanted` text."""
    return _draw(lambda device: _Painter(device, wanted), (view.contents, view.markup), area, scale)


def draw_stencil(view: PageView, wanted: Container[int], area: Box, scale: float) -> Image.Image:
    return _draw(lambda device: _Stencil(device, wanted), (view.contents,), area, scale)


def _draw(
    relay: Callable[[mupdf.FzDevice], Listener],
    lists: tuple[mupdf.FzDisplayList, ...],
    area: Box,
    scale: float,
) -> Image.Image:
    from PIL import Image

    size = int(area.width * scale) + 1, int(area.height * scale) + 1
    pixmap = white_pixmap(*size)
    matrix = mupdf.FzMatrix(scale, 0, 0, scale, -area.left * scale, -area.top * scale)
    device = mupdf.fz_new_draw_device(matrix, pixmap.this)
    _run(relay(device), *lists)
    mupdf.fz_close_device(device)
    return Image.frombytes("RGB", size, pixmap.samples_mv)


def _run(relay: Listener, *lists: mupdf.FzDisplayList) -> None:
    for drawn in lists:
        relay.listen(drawn)
    relay.close()


def _fill(device: Any, text: Any, ctm: Any, rgb: int) -> None:
    colour = [part / 255 for part in rgb.to_bytes(3)]
    mupdf.ll_fz_fill_text(device, text, ctm, _RGB.m_internal, colour, 1, _PARAMS.internal())
