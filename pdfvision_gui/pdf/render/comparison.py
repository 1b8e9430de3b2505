"""Tell whether a PDF in a pack is the one that would be written now."""

from __future__ import annotations

from collections.abc import Iterator

import pymupdf
from PIL import Image

from pdfvision_gui.core.highlight import Annotated
from pdfvision_gui.core.likeness import unlike_area

_SCALE, _LONGEST_SIDE = 2.0, 4_000


def first_difference(stored: str, fresh: str, password: str | None, *, marks: bool) -> str | None:
    """What is amiss, or None. Without `marks`, annotations and bookmarks may differ."""
    with _opened(stored, password) as old, _opened(fresh, password) as new:
        if len(old) != len(new):
            return f"it has {len(old)} pages, not {len(new)}"
        for theirs, ours in zip(old, new, strict=True):
            if not _look_alike(theirs, ours, marks):
                return f"page {ours.number + 1} shows something else"
            if marks and _marks(theirs) != _marks(ours):
                return f"page {ours.number + 1} has other comments or links"
        return "it has other bookmarks" if marks and old.get_toc() != new.get_toc() else None


def comments_in(path: str, password: str | None) -> Iterator[Annotated]:
    with _opened(path, password) as pdf:
        for page in pdf:
            yield from (Annotated(page.number + 1, a.info["content"]) for a in page.annots())


def _opened(path: str, password: str | None) -> pymupdf.Document:
    pdf = pymupdf.open(path, filetype="pdf")
    if pdf.needs_pass:
        pdf.authenticate(password or "")
    return pdf


def _marks(page: pymupdf.Page) -> object:
    comments = [(mark.info["title"], mark.info["content"]) for mark in page.annots()]
    return comments, [(link.get("page"), link.get("uri")) for link in page.get_links()]


def _look_alike(theirs: pymupdf.Page, ours: pymupdf.Page, marks: bool) -> bool:
    if tuple(map(round, theirs.rect)) != tuple(map(round, ours.rect)):
        return False
    scale = min(_SCALE, _LONGEST_SIDE / max(ours.rect))
    old, new = (
        page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), annots=marks)
        for page in (theirs, ours)
    )
    if old.samples == new.samples:
        return True
    pictures = (
        Image.frombytes("RGB", (each.width, each.height), each.samples) for each in (old, new)
    )
    return unlike_area(*pictures) is None
