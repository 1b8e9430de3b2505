"""Count what a reader sees once only once, though two sources report it."""

from __future__ import annotations

import re
from urllib.parse import unquote

from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.core.text.skeleton import needle

_ADDRESS_PREFIX = re.compile(r"^(?:[a-z]+:(?://)?)?(?:www\.)?", re.IGNORECASE)


def without_duplicates(hits: list[Hit], page: Page) -> list[Hit]:
    """`hits` are one query's on `page`."""
    if len({hit.layer_index for hit in hits}) < 2:
        return hits
    hits = [
        hit
        for hit in hits
        if hit.source in (Source.NATIVE, Source.OCR) or not any(_repeats(hit, h) for h in hits)
    ]
    printed = [hit for hit in hits if hit.source not in (Source.LINK, Source.OCR)]
    links = [
        hit
        for hit in hits
        if hit.source is Source.LINK and not (_restates_target(hit, page) and _on_any(hit, printed))
    ]
    # Where OCR reads the words that the text layer hides, they are there to be seen after all.
    seen = [hit for hit in printed if not hit.hidden]
    seen += (hit for hit in links if _restates_target(hit, page))
    scanned = [hit for hit in hits if hit.source is Source.OCR and not _on_any(hit, seen)]
    return [*printed, *links, *scanned]


def _repeats(hit: Hit, earlier: Hit) -> bool:
    """A field may lie on a printed copy of its value, or store one spelling and draw another."""
    if earlier.hidden or earlier.layer_index >= hit.layer_index:
        return False
    box, other = hit.bbox, earlier.bbox
    if earlier.source is Source.NATIVE and hit.source is not Source.LINK:
        return box.shared_area(other) > 0.7 * max(box.area, other.area)
    same_holder = earlier.source is hit.source and earlier.layer_index == hit.layer_index - 1
    return same_holder and box.shared_area(other) > 0.8 * other.area


def _on_any(hit: Hit, others: list[Hit]) -> bool:
    boxes = [box for other in others for box in other.boxes]
    return any(
        own.shared_area(box) > 0.3 * min(own.area, box.area) for own in hit.boxes for box in boxes
    )


def _restates_target(hit: Hit, page: Page) -> bool:
    """The link's visible text is its address, whole or cut short, and not prose about it."""
    link = page.layers[hit.layer_index]
    anchor, target = (
        needle(_ADDRESS_PREFIX.sub("", unquote(text).strip(" (<[")))
        for text in (link.anchor, link.text)
    )
    looks_like_address = re.search(r"\w[./@]\w", link.anchor)
    return bool(anchor) and (
        anchor == target or bool(looks_like_address and (anchor in target or target in anchor))
    )
