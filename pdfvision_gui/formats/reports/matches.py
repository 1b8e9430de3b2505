"""A hit as reports write it."""

from collections.abc import Sequence
from typing import Any

from pdfvision_gui.core.search.query import Hit


def match_json(hit: Hit) -> dict[str, Any]:
    """A match of the compact report."""
    match: dict[str, Any] = {
        "page": hit.page,
        "queryIndex": hit.query_index,
        "source": hit.source.value,
        "text": hit.text,
    }
    if hit.context:
        match["context"] = hit.context
    match["bbox"] = hit.bbox.to_json()
    match["region"] = hit.region.to_json()
    if len(hit.boxes) > 1:
        match["boxes"] = [box.to_json() for box in hit.boxes]
    if hit.continues:
        boxes = [box.to_json() for box in hit.continues.boxes]
        match["continues"] = {"page": hit.continues.page, "boxes": boxes}
    if hit.page_label:
        match["pageLabel"] = hit.page_label
    if hit.confidence is not None:
        match["confidence"] = hit.confidence
    if hit.hidden:
        match["hidden"] = hit.hidden.value
    if hit.detail:
        match[hit.detail.key] = hit.detail.to_json()
    return match


def page_match_json(hit: Hit, query_texts: Sequence[str]) -> dict[str, Any]:
    """A match in a page of the full report."""
    match = match_json(hit)
    del match["region"]
    if len(query_texts) == 1:
        del match["queryIndex"]
    boxes = [box.to_json() for box in hit.boxes]
    return {"page": hit.page, "query": query_texts[hit.query_index], **match, "boxes": boxes}
