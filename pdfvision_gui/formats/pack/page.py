"""A pack's index.html. It is built as a tree, so that no text can turn into markup."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, tostring

from pdfvision_gui.core.claims.evidence import Evidence, Origin
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.formats.pack import wording
from pdfvision_gui.formats.pack.manifest import (
    MANIFEST,
    WORKBOOK,
    Exhibit,
    Manifest,
    PackedClaim,
    PackedSource,
)
from pdfvision_gui.formats.plain import one_line, printable

Content = Element | str | None

_POLICY = "default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'"
_PIXELS_PER_POINT = 1.6
_LONGEST_HEADLINE = 110
_TONES = {
    "good": ("Supported", "Confirmed"),
    "bad": ("Not supported", "Meaning differs", "Hidden", "Not found"),
    "plain": (wording.NOT_REVIEWED, "Not checked", "No words cited"),
}
_MEANING = (
    "A check tells whether the cited words stand in the PDF, visibly, at the cited place. Whether"
    " they support the claim is the verdict, which a person gives."
)


def pack_page(manifest: Manifest) -> str:
    title = manifest.title or "Evidence pack"
    head = _tag(
        "head",
        Element("meta", charset="utf-8"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", title),
        _tag("style", resource_path("pack.css").read_text("utf-8")),
    )
    numbered = list(enumerate(manifest.claims, 1))
    body = _tag(
        "body",
        _header(title, manifest),
        _table(
            ("Id", "Claim", "Check", "Verdict"),
            (_overview_row(number, claim.entry) for number, claim in numbered),
        ),
        *(_claim(number, claim) for number, claim in numbered),
        _footer(manifest),
    )
    page = tostring(_tag("html", head, body, lang="en"), encoding="unicode", method="html")
    return f"<!DOCTYPE html>\n{page}\n"


def _header(title: str, manifest: Manifest) -> Element:
    entries = [claim.entry for claim in manifest.claims]
    reviewed = sum(entry.verdict is not None for entry in entries)
    reviewers = ", ".join(sorted({e.reviewer for e in entries if e.verdict and e.reviewer}))

    def tally(captions: Iterable[str]) -> Element:
        counts = Counter(captions).most_common()
        return _tag("span", *(_badge(caption, count) for caption, count in counts))

    return _tag(
        "header",
        _tag("h1", title, dir="auto"),
        _facts(
            ("Made", wording.moment(manifest.created_at)),
            ("Reviewed", f"{reviewed} of {len(entries)}" + f", by {reviewers}" * bool(reviewers)),
            ("Checks", tally(map(wording.status_caption, entries))),
            ("Verdicts", tally(map(wording.verdict_caption, entries))),
        ),
        _tag("p", _MEANING, class_="aside"),
    )


def _overview_row(number: int, entry: Entry) -> list[Content]:
    claim = entry.claim
    said = one_line(claim.statement or claim.quote or claim.figure or claim.problem or "A region")
    return [
        _tag("a", claim.id or str(number), href=f"#claim-{number}"),
        _tag("bdi", said if len(said) <= _LONGEST_HEADLINE else f"{said[:_LONGEST_HEADLINE]}…"),
        _badge(wording.status_caption(entry)),
        _badge(wording.verdict_caption(entry)),
    ]


def _claim(number: int, packed: PackedClaim) -> Element:
    entry, claim = packed.entry, packed.entry.claim
    cited = ", ".join(filter(None, [wording.cited_file(entry), wording.cited_place(claim)]))
    judged = ", ".join(filter(None, [entry.reviewer, wording.moment(entry.judged_at or "")]))
    reason = entry.finding.reason if entry.finding else claim.problem
    moved = wording.cited_place(entry.moved_from) if entry.moved_from else None
    return _tag(
        "article",
        _tag(
            "h2",
            _tag("bdi", claim.id or str(number), class_="id"),
            " ",
            _tag("bdi", claim.statement),
        ),
        _facts(
            ("Quote", claim.quote),
            ("Figure", claim.figure),
            ("Cited", cited),
            ("Moved from", moved),
            ("Imported with", _extras(entry)),
            ("Check", _tag("span", _badge(wording.status_caption(entry)), reason)),
            ("Verdict", _tag("span", _badge(wording.verdict_caption(entry)), judged)),
            ("Note", entry.note),
        ),
        *map(_figure, entry.evidence, packed.exhibits),
        id=f"claim-{number}",
    )


def _extras(entry: Entry) -> str:
    """Under one heading, so that an imported column "Verdict" cannot pass for the reviewer's."""
    texts = ((name, wording.extra_text(value)) for name, value in entry.claim.extra.items())
    return "\n".join(f"{name}: {text}" for name, text in texts if text)


def _figure(piece: Evidence, exhibit: Exhibit) -> Element:
    image = None
    if picture := exhibit.best:
        width, height = (round(side / picture.scale * _PIXELS_PER_POINT) for side in picture.size)
        shown = _tag("img", src=picture.path, alt=piece.text, width=str(width), height=str(height))
        image = _tag("a", shown, href=picture.path)
    crop = exhibit.crop and _tag("a", "unmarked crop", href=exhibit.crop.path, class_="screen")
    # The reason of a check already describes its own match.
    detail = piece.hit.detail if piece.hit and piece.origin is not Origin.CHECK else None
    warnings = [*wording.cautions(piece), *filter(None, [exhibit.failure])]
    return _tag(
        "figure",
        image,
        _tag(
            "figcaption",
            _tag("p", wording.whereabouts(piece), " ", crop),
            _tag("p", "Text: ", _tag("bdi", piece.text)) if piece.text else None,
            _tag("p", detail.describe()) if detail else None,
            *(_tag("p", warning, class_="caution") for warning in warnings),
        ),
    )


def _footer(manifest: Manifest) -> Element:
    programs = ", ".join(f"{name} {version}" for name, version in manifest.versions.items())
    return _tag(
        "footer",
        _tag("h2", "Sources"),
        _table(("PDF", "Pages", "SHA-256"), map(_source_row, manifest.sources)),
        _tag(
            "p",
            "To check this pack against its sources, run ",
            _tag("code", "pdfvision verify FOLDER"),
            f". The pack is not signed. Written with {programs}.",
            class_="aside",
        ),
        _tag("p", *_links((WORKBOOK, WORKBOOK), (MANIFEST, MANIFEST))),
    )


def _source_row(source: PackedSource) -> list[Content]:
    links = _links(("report", source.report), ("highlighted copy", source.highlighted))
    name = _tag("span", _tag("bdi", source.name), " ", *links)
    return [name, str(source.page_count), _tag("code", source.sha256)]


def _links(*links: tuple[str, str | None]) -> Iterator[Element]:
    return (_tag("a", caption, href=path, class_="screen") for caption, path in links if path)


def _badge(caption: str, count: int | None = None) -> Element:
    tone = next((tone for tone, captions in _TONES.items() if caption in captions), "doubt")
    return _tag("b", f"{caption}: {count}" if count else caption, class_=f"badge {tone}")


def _facts(*facts: tuple[str, Content]) -> Element:
    given = [(name, value) for name, value in facts if value is not None and value != ""]
    pairs = ((_tag("dt", name), _tag("dd", value, dir="auto")) for name, value in given)
    return _tag("dl", *(element for pair in pairs for element in pair))


def _table(headings: Iterable[str], rows: Iterable[list[Content]]) -> Element:
    head = _tag("thead", _tag("tr", *(_tag("th", heading) for heading in headings)))
    lines = (_tag("tr", *(_tag("td", cell) for cell in row)) for row in rows)
    return _tag("table", head, _tag("tbody", *lines))


def _tag(name: str, *contents: Content, **attributes: str) -> Element:
    element = Element(name, {key.rstrip("_"): printable(v) for key, v in attributes.items()})
    for content in contents:
        if isinstance(content, Element):
            element.append(content)
        elif content and len(element):
            element[-1].tail = (element[-1].tail or "") + printable(content)
        elif content:
            element.text = (element.text or "") + printable(content)
    return element
