"""Read an entry as casebook 1 and pack 1 store it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import msgspec

from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.geometry import Box

Json = Mapping[str, Any]


def entry_from_version_1(stored: Json) -> Entry:
    """Raises `KeyError`, `TypeError` or `ValueError` if `stored` is not such an entry."""
    claim, finding, moved = _claim(stored["claim"]), stored.get("finding"), stored.get("movedFrom")
    keys = {
        **stored,
        "claim": claim,
        "check": finding and _check(claim, finding),
        "attached": [_hit(piece) for piece in stored.get("attached", ())],
        "movedFrom": None if moved is None else _claim(moved),
    }
    return msgspec.convert(keys, Entry)


def _claim(stored: Json) -> Json:
    region, foreign = stored.get("region"), stored.get("foreignRegion")
    return {
        "id": "",
        **stored,
        "statement": stored.get("claim"),
        "region": region and Box.from_json(region),
        "foreignRegion": foreign and (foreign["box"], foreign["frame"], foreign.get("aspect")),
    }


def _check(claim: Json, finding: Json) -> Json:
    cited = finding.get("cited")
    return {
        **finding,
        "claim": claim,
        "hits": [_hit(match) for match in finding.get("matches", ())],
        "regionText": cited and cited["text"],
    }


def _hit(piece: Json) -> Json:
    match = piece.get("hit", {})
    rest, detail = match.get("continues"), match.get("detail")
    return {
        **piece,
        **match,
        "region": Box.from_json(piece["region"]),
        "boxes": [Box.from_json(box) for box in match.get("boxes", ())],
        "layerIndex": match.get("layer", 0),
        "continues": rest and (rest["page"], [Box.from_json(box) for box in rest["boxes"]]),
        "detail": detail and (_figure if detail["key"] == "figure" else _quote)(detail),
    }


def _figure(detail: Json) -> Json:
    keys = detail["keys"]
    labels = keys["rowLabel"], keys["columnHeader"]
    remarks = [part for part in detail["says"].split(" · ") if part not in labels]
    return {**keys, "type": "figure", "contradicts": False, "remarks": remarks}


def _quote(detail: Json) -> Json:
    keys = detail["keys"]
    # The kind of a material difference was stored only in the sentence that describes it.
    lead = detail["says"].partition(":")[0]
    matter = next((m for m in ("negation", "modal") if m in lead), "number")
    segments = [
        (change["cited"], change["found"], True, matter if keys["material"] else None)
        for change in keys["diff"]
    ]
    return {"type": "quote", "segments": segments, "score": keys["score"]}
