"""Hits and coverage in plain words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable

from pdfvision_gui.core.errors import PasswordRequired
from pdfvision_gui.core.page_ranges import format_ranges
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.text.layer import Hidden, Source
from pdfvision_gui.core.wording import counted
from pdfvision_gui.ui.search.results import PdfResults

SOURCE_NAMES = {
    Source.NATIVE: "text",
    Source.FORM_FIELD: "form",
    Source.LINK: "link",
    Source.ANNOTATION: "note",
    Source.OCR: "OCR",
}
_WHY_HIDDEN = {
    Hidden.INVISIBLE: "it is drawn invisibly, or in the colour of its background",
    Hidden.COVERED: "something is drawn over it",
    Hidden.TINY: "it is too small to read",
    Hidden.MISMATCH: "the page shows other characters than its text layer holds",
}
_SURE = 0.7
_MOST_RANGES = 8


def is_unsure(hit: Hit) -> bool:
    return hit.confidence is not None and hit.confidence < _SURE


def source_name(hit: Hit) -> str:
    name = SOURCE_NAMES[hit.source]
    return name if hit.confidence is None else f"{name} {hit.confidence:.0%}"


def alarm(hit: Hit) -> tuple[str, str] | None:
    """Why the hit must not be taken at face value: in a word, and in a sentence."""
    if hit.hidden:
        return "hidden", f"No reader can see this text: {_WHY_HIDDEN[hit.hidden]}."
    if hit.struck:
        return "struck", "This text is struck out on the page."
    if hit.quote and hit.quote.material:
        return "differs", "A number, a negation or a modal differs from what you quoted."
    if hit.figure and hit.figure.contradicts:
        return "differs", "The digits are there, but not surely with the claim's sign or scale."
    return None


def pages_named(pages: Collection[int]) -> str:
    ranges = format_ranges(pages).replace("-", "–").split(",")
    more = " and more" if len(ranges) > _MOST_RANGES else ""
    return f"{'Pages' if len(pages) > 1 else 'Page'} {', '.join(ranges[:_MOST_RANGES])}{more}"


def coverage(everything: Collection[PdfResults], verb: str = "searched") -> str:
    searched = sum(each.searched for each in everything)
    pages = sum(each.page_count for each in everything)
    failed = sum(1 for each in everything if each.error)
    parts = [f"{searched:,} of {counted(pages, 'page')} {verb}"]
    if failed:
        parts.append(f"{counted(failed, 'document')} could not be read")
    return " · ".join(parts)


def failure(results: PdfResults) -> str:
    """Why the document could not be read, to stand beside its name."""
    if isinstance(results.error, PasswordRequired):
        return "Locked. Open it to give its password."
    return str(results.error or "")


def hit_summary(everything: Collection[PdfResults]) -> str:
    hits = sum(each.hit_count for each in everything)
    if not hits:
        return "No hits"
    if len(everything) > 1:
        documents = sum(1 for each in everything if each.hit_count)
        return f"{counted(hits, 'hit')} in {documents:,} of {len(everything):,} documents"
    pages = sum(len(each.hits) for each in everything)
    return f"{counted(hits, 'hit')} on {counted(pages, 'page')}"


def gaps(everything: Collection[PdfResults]) -> str:
    """What could not be searched, and why. Empty when nothing is missing."""
    if len(everything) == 1:
        return " ".join(_gaps_in(*everything))
    lacking = [each for each in everything if each.unsearched]
    pages = sum(len(each.unsearched) for each in lacking)
    failed = sum(1 for each in everything if each.error)
    parts = [f"{counted(pages, 'page')} in {counted(len(lacking), 'document')}"] if pages else []
    if failed:
        parts.append(f"{counted(failed, 'document')} that could not be read")
    return f"Not searched: {', and '.join(parts)}." if parts else ""


def _gaps_in(results: PdfResults) -> Iterable[str]:
    if results.error:
        yield str(results.error)
    if scans := results.needing_ocr:
        yield f"{pages_named(scans)} cannot be searched in full without OCR."
    for message, pages in list(warnings(results, results.unsearched - scans).items())[:2]:
        yield f"{pages_named(pages)}: {message}"


def warnings(results: PdfResults, pages: Iterable[int]) -> dict[str, list[int]]:
    """Each warning with its pages, those that left a gap in the search first."""
    notices = [(notice, page) for page in sorted(pages) for notice in results.pages[page].notices]
    grouped = defaultdict(list)
    for notice, page in sorted(notices, key=lambda pair: not pair[0].gap):
        grouped[notice.message].append(page)
    return grouped
