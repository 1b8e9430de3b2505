"""Keep text in render mode 7 through which nothing is painted. A display list drops it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.pdf.devices import Listener, box_of


class _ClipText(Listener):
    def __init__(self, hear: Callable[[Box, Any, Any], object]) -> None:
        super().__init__()
        self._hear = hear

    def clip_text(self, _: Any, text: Any, ctm: Any, scissor: Any) -> None:
        self._hear(box_of(mupdf.ll_fz_bound_text(text, None, ctm)), text, ctm)


def with_unused_clip_text(page: pymupdf.Page, drawn: mupdf.FzDisplayList) -> mupdf.FzDisplayList:
    """`drawn`, followed by the clip text that it lacks, as invisible text."""
    if b"7 Tr" not in page.read_contents():
        return drawn
    used: set[Box] = set()
    with _ClipText(lambda box, *_: used.add(box)) as listener:
        listener.listen(drawn)
    whole = mupdf.FzDisplayList(mupdf.fz_bound_page(page.this))
    device = mupdf.fz_new_list_device(whole)
    everywhere = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE)
    mupdf.fz_run_display_list(drawn, device, mupdf.FzMatrix(), everywhere, mupdf.FzCookie())

    def add(box: Box, text: Any, ctm: Any) -> None:
        if box not in used:
            mupdf.ll_fz_ignore_text(device.m_internal, text, ctm)

    with _ClipText(add) as listener:
        mupdf.fz_run_page_contents(page.this, listener, mupdf.FzMatrix(), listener.cookie)
    mupdf.fz_close_device(device)
    return whole
