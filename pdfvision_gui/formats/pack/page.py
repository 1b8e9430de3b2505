"""A pack's index.html, and the HTML from which its ticked memo is typeset."""

from __future__ import annotations

from functools import cache

import jinja2

from pdfvision_gui.core.highlight import Section
from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.formats.pack import manifest as names
from pdfvision_gui.formats.pack import wording
from pdfvision_gui.formats.pack.manifest import Manifest, Picture
from pdfvision_gui.formats.pack.memo_layout import placed_claims, set_memo
from pdfvision_gui.formats.plain import printable


def pack_page(manifest: Manifest) -> str:
    return _render("page.html", **_overview(manifest))


def ticked_memo(manifest: Manifest) -> list[Section]:
    """The memo with a tick at each claim, then the proof of each, then the sources."""
    overview = _overview(manifest)
    proofs = [
        Section(
            _render("ticked-proof.html", packed=packed, in_memo=overview["in_memo"]),
            wording.bookmark(packed),
            level=2,
        )
        for packed in manifest.claims
    ]
    return [
        Section(_render("ticked-memo.html", **overview), "Memo"),
        Section("<h2>Proofs</h2>", "Proofs", new_page=True),
        *proofs,
        Section(_render("ticked-sources.html", manifest=manifest), "Sources"),
    ]


def ticked_memo_style() -> str:
    return resource_path("pack", "ticked.css").read_text("utf-8")


def _overview(manifest: Manifest) -> dict[str, object]:
    memo, claims = manifest.memo, manifest.claims
    return {
        "manifest": manifest,
        "memo": list(set_memo(memo, claims)) if memo else [],
        "in_memo": {packed.number for _, packed in placed_claims(memo, claims)} if memo else set(),
        "worst_first": sorted(claims, key=lambda c: wording.WORST_FIRST.index(c.entry.outcome)),
    }


def _render(template: str, **values: object) -> str:
    return printable(_templates().get_template(template).render(values))


def _fitted(picture: Picture, zoom: float, width: int, height: int) -> tuple[int, int]:
    """Its size at `zoom` units a point, or smaller so as to fit."""
    across, down = picture.size
    factor = min(zoom / picture.scale, width / across, height / down)
    return round(across * factor), round(down * factor)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resource_path("pack")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.globals.update(wording=wording, names=names, fitted=_fitted)
    return templates
