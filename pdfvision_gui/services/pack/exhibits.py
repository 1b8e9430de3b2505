"""Choose the evidence that a pack shows, and draw the crop and the proof of each piece."""

from __future__ import annotations

import struct
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import ClaimKind
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import InvalidArgument, LimitExceeded, OcrUnavailable, PageFailed
from pdfvision_gui.core.proof.plan import Strip
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.formats.pack.manifest import Exhibit, Picture
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.export.crops import CropPlace, in_parallel
from pdfvision_gui.services.export.proof import render_proof, render_region_proof
from pdfvision_gui.workers.tasks import render_png

_SCALE = 3.0
"""Sharp in print, and fine enough for verifying to tell one small digit from another."""
_LONGEST_SIDE = 6_000
_PNG_SIZE = struct.Struct(">16xII")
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


def exhibits_of(entry: Entry) -> list[Exhibit]:
    """Without their pictures. A total is shown in one picture with its parts."""
    check = entry.check
    if not (entry.claim.kind is ClaimKind.TOTAL and check and check.hits and check.derivation):
        return [Exhibit(hit) for hit in entry.evidence]
    total = check.hits[0]
    parts = [hit for hit in check.derivation.operands if _page_of(hit) == _page_of(total)]
    return [
        Exhibit(hit, tuple(part.bbox for part in parts) if hit == total else ())
        for hit in entry.evidence
        if hit == total or hit not in parts
    ]


def draw_exhibits(
    document: Document,
    exhibits: Iterable[Exhibit],
    pack: Path,
    folder: str,
    step: Callable[[int], None],
) -> dict[Exhibit, Exhibit]:
    """Each exhibit with its pictures, which go into `folder` of the `pack`.

    `step` is told how many more exhibits are done.
    """
    alike = defaultdict(list)
    # In order of page, since a worker keeps only its last few pages ready to draw.
    for exhibit in sorted(exhibits, key=lambda exhibit: _page_of(exhibit.hit)):
        alike[_appearance(exhibit)].append(exhibit)
    save = partial(_save, pack, folder)
    drawn: dict[Exhibit, Exhibit] = {}
    drawings = in_parallel(document, partial(_draw, document), (g[0] for g in alike.values()))
    for group, (crop, proof, failure) in zip(alike.values(), drawings, strict=True):
        saved = {"crop": crop and save(crop), "proof": proof and save(proof), "failure": failure}
        drawn |= {exhibit: replace(exhibit, **saved) for exhibit in group}
        step(len(group))
    return drawn


def _page_of(hit: Hit) -> tuple[str, str, int]:
    return hit.sha256, hit.attachment or "", hit.page


def _appearance(exhibit: Exhibit) -> object:
    """Claims that rest on the same words share their pictures."""
    hit = exhibit.hit
    return _page_of(hit), hit.region, hit.boxes, hit.continues, hit.source, hit.text, exhibit.parts


def _draw(outer: Document, exhibit: Exhibit) -> _Drawings:
    hit, crop = exhibit.hit, None
    document = outer.attachment(hit.attachment)
    try:
        geometry = document.survey(hit.page).geometry
        place = CropPlace(hit.page, exhibit.region.clamped(geometry.bounds).rounded())
        if not place.box.area:
            return _Drawings(failure="There is no picture: the region covers none of the page.")
        shown = geometry.to_display(place.box)
        scale = min(_SCALE, round(_LONGEST_SIDE / max(shown.width, shown.height), 4))
        png = document.submit(render_png, *place, scale).result()
        crop = _Drawing(place.file_name(), png, scale, (Strip(*place, 0, ()),))
        if hit.boxes and not exhibit.parts:
            proof = render_proof(document, hit, scale)
            place = CropPlace(hit.page, hit.bbox.clamped(geometry.bounds))
        else:
            marks = *exhibit.parts, *hit.boxes
            proof = render_region_proof(document, *place, scale, marks=marks)
        return _Drawings(crop, _Drawing(place.file_name("_proof"), proof.png, scale, proof.strips))
    except _UNDRAWABLE as error:
        lacking = "proof" if crop else "picture"
        return _Drawings(crop, failure=f"There is no {lacking}: {error.cause}")


def _save(pack: Path, folder: str, drawing: _Drawing) -> Picture:
    """A name that another picture has taken gets a number."""
    path, count = pack / folder / drawing.name, 1
    while path.exists() and path.read_bytes() != drawing.png:
        count += 1
        path = path.with_name(drawing.name.replace(".png", f"-{count}.png"))
    path.write_bytes(drawing.png)
    size = _PNG_SIZE.unpack_from(drawing.png)
    return Picture(f"{folder}/{path.name}", drawing.scale, size, drawing.strips)
