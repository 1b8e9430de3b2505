"""Reports of pdfvision, ours and the original's: compact or full, one or several.

An answer of the MCP tool `find_in_document` counts as a compact report.
"""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.formats.citations import values
from pdfvision_gui.formats.citations.values import Json, dig, objects, read_or_flag, text


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_report))


def _is_report(report: Json) -> bool:
    return ("file" in report or "filePath" in report) and any(
        isinstance(report.get(key), list | int)
        for key in ("totalPages", "matches", "regions", "coverageComplete")
    )


def read(data: object) -> Iterator[Claim]:
    for report in values.outermost(data, _is_report):
        file, sha256 = text(report.get("file", report.get("filePath"))), text(report.get("sha256"))
        for claim in _claims(report):
            yield replace(claim, file=file, sha256=sha256 and sha256.lower())


def _claims(report: Json) -> Iterator[Claim]:
    if "error" in report:
        yield Claim("", problem=f"The report could not read this PDF: {report.get('message')}")
    pages = objects(report.get("pages"))
    matches = values.items(report.get("matches")) + [
        {"page": page.get("page"), **match}
        for page in pages
        for match in objects(page.get("matches"))
    ]
    queries = dict(enumerate(values.items(report.get("queries", report.get("query")))))
    for number, match in enumerate(matches, 1):
        yield read_or_flag(f"Match {number}", _match, match, queries)
    regions = values.items(report.get("regions")) + [
        {"page": page.get("page"), "region": page["renderRegion"]}
        for page in pages
        if page.get("renderRegion")
    ]
    for number, region in enumerate(regions, 1):
        yield read_or_flag(f"Region {number}", _match, region, {})


def _match(match: object, queries: dict[int, object]) -> Claim:
    pages = [dig(match, "page"), *filter(None, [dig(match, "continues", "page")])]
    index = dig(match, "queryIndex") or 0
    return Claim(
        "",
        pages=tuple(map(values.page_number, pages)),
        quote=text(dig(match, "text")),
        region=_cited_region(match),
        extra=values.present(
            query=queries.get(index) if queries and isinstance(index, int) else dig(match, "query"),
            context=dig(match, "context"),
            source=dig(match, "source"),
        ),
    )


def _cited_region(match: object) -> Box | None:
    """An agent crops and cites the region, which also absorbs the drift of the original's box."""
    region, bbox = (
        values.report_box(box) if (box := dig(match, key)) else None for key in ("region", "bbox")
    )
    if region and bbox and min(region.x_overlap(bbox), region.y_overlap(bbox)) < 0:
        raise InvalidClaim(
            f"It cites two places: its bbox {bbox.to_argument()} lies outside its region"
            f" {region.to_argument()}.",
            "Search again for a fresh report.",
        )
    return region or bbox
