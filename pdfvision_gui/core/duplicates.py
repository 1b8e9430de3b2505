"""Count what a reader sees once only once, though two sources report it."""

from __future__ import annotations

import re
from urllib.parse import unquote

from pdfvision_gui.core.page import Page
from pdfvision_gui.core.query import Hit
from pdfvision_gui.core.skeleton import needle
from pdfvision_gui.core.text import Source

_ADDRESS_PREFIX = re.compile(r"^(?:[a-z]+:(?://)?)?(?:www\.)?", re.IGNORECASE)


def without_duplicates(hits: list[Hit], page: Page) -> list[Hit]:
    """`hits` are one query's on `page`."""
    if len({hit.source for hit in hits}) < 2:
        return hits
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
