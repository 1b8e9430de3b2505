"""Draw the crop and the proof of each piece of evidence into a pack."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.claims.evidence import Evidence
from pdfvision_gui.core.errors import InvalidArgument, LimitExceeded, OcrUnavailable, PageFailed
from pdfvision_gui.core.proof.plan import Strip
from pdfvision_gui.formats.pack.manifest import Exhibit, Picture
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.export.crops import Place, in_parallel
from pdfvision_gui.services.export.proof import render_proof, render_region_proof
from pdfvision_gui.store.files import NewFiles
from pdfvision_gui.workers.render_tasks import render_png

_SCALE = 3.0
"""Sharp in print, and fine enough for verifying to tell one small digit from another."""
_LONGEST_SIDE = 6_000
# A damaged page costs its own pictures, and not the pack.
_UNDRAWABLE = (PageFailed, InvalidArgument, LimitExceeded, OcrUnavailable)


class _Drawing(NamedTuple):
    name: str
    png: bytes
    scale: float
    strips: tuple[Strip, ...]


class _Drawings(NamedTuple):
    crop: _Drawing | None = None
    proof: _Drawing | None = None
    failure: str | None = None


def draw_exhibits(
    document: Document, pieces: Iterable[Evidence], pack: Path, folder: str
) -> Iterator[Exhibit]:
    """One for each piece, with its files in `folder` of the `pack`."""
    from PIL import Image

    files = NewFiles(pack / folder)

    def saved(drawing: _Drawing, *, is_proof: bool) -> Picture:
        path = f"{folder}/{files.add(drawing.name, drawing.png).name}"
        size = Image.open(io.BytesIO(drawing.png)).size
        return Picture(path, drawing.scale, size, drawing.strips, is_proof)

    for crop, proof, failure in in_parallel(document, partial(_draw, document), pieces):
        yield Exhibit(
            crop and saved(crop, is_proof=False), proof and saved(proof, is_proof=True), failure
        )


def _draw(document: Document, piece: Evidence) -> _Drawings:
    crop = None
    try:
        geometry = document.survey(piece.page).geometry
        place = Place(piece.page, piece.region.clamped(geometry.bounds).rounded())
        if not place.box.area:
            return _Drawings(failure="There is no picture: the region covers none of the page.")
        shown = geometry.to_display(place.box)
        scale = min(_SCALE, round(_LONGEST_SIDE / max(shown.width, shown.height), 4))
        png = document.submit(render_png, *place, scale).result()
        crop = _Drawing(place.file_name(), png, scale, (Strip(*place, 0, ()),))
        if piece.hit:
            proof = render_proof(document, piece.hit, scale)
            place = Place(piece.page, piece.hit.bbox.clamped(geometry.bounds))
        else:
            proof = render_region_proof(document, *place, scale)
        return _Drawings(crop, _Drawing(place.file_name("_proof"), proof.png, scale, proof.strips))
    except _UNDRAWABLE as error:
        lacking = "proof" if crop else "picture"
        return _Drawings(crop, failure=f"There is no {lacking}: {error.cause}")
