"""Hold the files of an earlier release to their manifest.

Its wording and layout were other than today's, so only what decides is compared: each claim's
status, verdict and pictures.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from bs4 import BeautifulSoup

from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.formats.pack import wording
from pdfvision_gui.formats.pack.manifest import Manifest, PackedClaim
from pdfvision_gui.formats.pack.workbook import SheetContents

_OTHER_CAPTIONS = {Status.CONFIRMED: "No words cited", Status.DIFFERS: "Meaning differs"}
_IN_COMMENT = re.compile(r"^(?:Check|Verdict): ([\w ]+)", re.MULTILINE)


def page_difference(html: bytes, manifest: Manifest) -> str | None:
    page = BeautifulSoup(html, "html.parser")
    if page.find(["script", "iframe", "object", "embed", "svg"]):
        return "it has a script or an embedded object"
    articles = {article.get("id"): article for article in page.find_all("article")}
    badges = {f"#{name}": list(article.select(".badge")) for name, article in articles.items()}
    for row in page.find_all("tr"):
        if link := row.find("a", href=True):
            badges[str(link["href"])] = [*badges.get(str(link["href"]), ()), *row.select(".badge")]
    for packed in manifest.claims:
        article = articles.get(f"claim-{packed.number}")
        shown = [badge.get_text() for badge in badges.get(f"#claim-{packed.number}", ())]
        if not (article and captions_agree(shown, packed.entry)):
            return f"it gives claim {packed.number} another status or verdict"
        if [image.get("src") for image in article.find_all("img")] != _pictures(packed):
            return f"it shows other pictures for claim {packed.number}"
    pictures = sum(len(_pictures(packed)) for packed in manifest.claims)
    if (len(articles), len(page.find_all("img"))) != (len(manifest.claims), pictures):
        return "it shows a claim or a picture that the manifest lacks"
    return None


def workbook_difference(sheet: SheetContents, manifest: Manifest) -> str | None:
    header, *rows = ([cell.value for cell in row] for row in sheet.rows)
    if len(rows) != len(manifest.claims):
        return f"it has {len(rows)} claims, not {len(manifest.claims)}"
    for packed, row in zip(manifest.claims, rows, strict=True):
        cells = dict(zip(header, row, strict=True))
        shown = [str(cells[name]) for name in ("outcome", "check", "verdict") if name in cells]
        if not captions_agree(shown, packed.entry):
            return f"it gives claim {packed.number} another status or verdict"
    listed = (
        (c.number, manifest.files.get(path)) for c in manifest.claims for path in _pictures(c)
    )
    return None if Counter(listed) == Counter(sheet.pictures) else "it shows other pictures"


def comment_agrees(comment: str, entry: Entry) -> bool:
    """Claims on the same words share a comment, with a blank line between them."""
    return any(captions_agree(_IN_COMMENT.findall(part), entry) for part in comment.split("\n\n"))


def captions_agree(captions: Iterable[str], entry: Entry) -> bool:
    """There is at least one, and each is the entry's verdict or a name for its status."""
    check = entry.check
    names = [wording.verdict_caption(entry), entry.status_caption]
    if check and not check.error:
        names += check.status.caption, _OTHER_CAPTIONS.get(check.status, check.status.caption)
    else:
        names.append("Not checked")
    bare = [caption.lstrip("✓✗? \N{NO-BREAK SPACE}") for caption in captions]
    return bool(bare) and all(caption.startswith(tuple(names)) for caption in bare)


def _pictures(packed: PackedClaim) -> list[str]:
    return [exhibit.best.path for exhibit in packed.exhibits if exhibit.best]
