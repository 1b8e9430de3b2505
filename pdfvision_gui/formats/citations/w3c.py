"""W3C Web Annotations, and the fragments of RFC 8118 with which they point into a PDF."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, ForeignRegion, Frame, InvalidClaim
from pdfvision_gui.formats.citations import values
from pdfvision_gui.formats.citations.values import Json, dig, objects, text


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_annotation))


def _is_annotation(annotation: Json) -> bool:
    return "target" in annotation and (
        "Annotation" in values.items(annotation.get("type"))
        or any("selector" in target for target in objects(annotation["target"]))
    )


def read(data: object) -> Iterator[Claim]:
    for number, annotation in enumerate(values.outermost(data, _is_annotation), 1):
        name = str(annotation.get("id") or "")
        targets = values.items(annotation["target"]) or [None]
        for part, target in enumerate(targets, 1):
            claim = values.read_or_flag(f"Annotation {number}", _claim, annotation, target)
            yield replace(claim, id=f"{name}.{part}" if name and targets[1:] else name)


def read_fragment(fragment: str) -> tuple[int | None, ForeignRegion | None]:
    """The page and the region of `page=3&viewrect=left,top,width,height`."""
    pairs = (part.partition("=") for part in re.split(r"&amp;|[&#]", unquote(fragment)))
    parameters = {name.strip().lower(): value for name, _, value in pairs}
    page = values.page_number(parameters["page"]) if "page" in parameters else None
    if "viewrect" not in parameters:
        return page, None
    return page, ForeignRegion(values.sized_box(parameters["viewrect"].split(",")), Frame.UNITS)


def _claim(annotation: Json, target: object) -> Claim:
    source = target.get("source", target.get("id")) if isinstance(target, dict) else target
    address = text(source.get("id") if isinstance(source, dict) else source) or ""
    file, _, fragment = address.partition("#")
    quote = None
    for selector in _selectors(dig(target, "selector")):
        match selector:
            case {"type": "TextQuoteSelector"}:
                quote = text(selector.get("exact"))
            case {"type": "FragmentSelector"}:
                fragment += f"&{text(selector.get('value'))}"
            case {"type": "PageSelector", "index": int(index)}:  # Hypothesis counts from 0.
                fragment += f"&page={index + 1}"
    page, region = read_fragment(fragment)
    if region and not page:
        raise InvalidClaim("It has a viewrect but no page.", "Write page=N&viewrect=….")
    return Claim(
        "",
        file=(file if "://" in file else unquote(file)) or None,
        pages=(page,) if page else (),
        quote=quote,
        statement=_comment(annotation),
        foreign_region=region,
    )


def _selectors(listed: object) -> Iterator[Json]:
    for selector in objects(listed):
        yield selector
        yield from _selectors(selector.get("refinedBy"))


def _comment(annotation: Json) -> str | None:
    bodies = [body for body in objects(annotation.get("body")) if body.get("purpose") != "tagging"]
    comments = [annotation.get("bodyValue"), annotation.get("text")]
    comments += (body.get("value") for body in bodies)
    return "\n".join(filter(None, map(text, comments))) or None
