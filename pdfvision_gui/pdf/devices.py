"""Listen to what a display list draws."""

from __future__ import annotations

from functools import cache
from typing import Self

from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box

PLAIN_PATH_BYTES = 100
"""A rule or a box takes fewer bytes than this in MuPDF's packed form, and a letter more."""

_UNIT_SQUARE = mupdf.FzRect(0, 0, 1, 1)
_EVERYWHERE = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE)

# Listeners call these for each operation of a page, and PyMuPDF's wrappers double their cost.
bound_path = mupdf._mupdf.ll_fz_bound_path
bound_text = mupdf._mupdf.ll_fz_bound_text
packed_path_size = mupdf._mupdf.ll_fz_packed_path_size
float_at = mupdf._mupdf.floats_getitem


class Listener(mupdf.FzDevice2):  # type: ignore[misc]
    """A MuPDF device that hears of the operations for which its class has methods."""

    def __init__(self) -> None:
        super().__init__()
        self.cookie = mupdf.FzCookie()
        kind: type = type(self)
        for switch in _switches(kind):
            getattr(self, switch)()

    def listen(self, drawn: mupdf.FzDisplayList) -> None:
        mupdf.fz_run_display_list(drawn, self, mupdf.FzMatrix(), _EVERYWHERE, self.cookie)

    def close(self) -> None:
        mupdf.fz_close_device(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def box_of(rect: mupdf.fz_rect) -> Box:
    return Box(rect.x0, rect.y0, rect.x1, rect.y1)


def image_rect(ctm: mupdf.fz_matrix) -> mupdf.fz_rect:
    return mupdf.ll_fz_transform_rect(_UNIT_SQUARE.internal(), ctm)


def valid_text(text: str | None) -> str:
    return (text or "").encode(errors="replace").decode()


@cache
def _switches(kind: type) -> list[str]:
    prefix = "use_virtual_"
    names = (name.removeprefix(prefix) for name in dir(kind) if name.startswith(prefix))
    return [prefix + n for n in names if getattr(kind, n) is not getattr(mupdf.FzDevice2, n)]
