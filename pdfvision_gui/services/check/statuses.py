"""From the hits for a quote or a figure to its status, and the reason for it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Check, Claim, Status
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.quote_detail import QuoteDetail
from pdfvision_gui.core.text.layer import Hidden, Source
from pdfvision_gui.core.wording import counted
from pdfvision_gui.services.check.picture import PictureCheck, PictureResult
from pdfvision_gui.services.check.place import CitedPlace
from pdfvision_gui.services.check.ranking import best_first, closeness, is_match

_MOST_LISTED_HITS = 10
_MOST_NAMED_RANGES = 12
_CLEARLY_CLOSER = 0.1
_COULD_NOT = "Could not search "

_LEAST_TELLING_FIRST = (
    Status.NOT_FOUND,
    Status.UNREADABLE,
    Status.DIFFERS,
    Status.HIDDEN,
    Status.NEEDS_REVIEW,
    Status.ELSEWHERE,
    Status.CONFIRMED,
)

WHY_HIDDEN = {
    Hidden.INVISIBLE: "it is not drawn, or has the colour of its background",
    Hidden.COVERED: "it lies under a box or a picture",
    Hidden.TINY: "it is too small to read",
    Hidden.MISMATCH: "the page shows something else there",
}
_SOURCES = {
    Source.OCR: " (read by OCR)",
    Source.FORM_FIELD: " (in a form field)",
    Source.ANNOTATION: " (in an annotation)",
    Source.LINK: " (in the target of a link)",
}


class Finding(NamedTuple):
    status: Status
    reason: str
    hits: tuple[Hit, ...] = ()

    def remarked(self, remark: str) -> Finding:
        return self._replace(reason=f"{self.reason} {remark}".strip())


def finding_from(
    found: Sequence[Hit], place: CitedPlace, unsearched: Callable[[], Sequence[int]]
) -> Finding:
    """`unsearched` gives the pages that could not be searched, which takes a look at all."""
    hits = best_first(found)
    here = [hit for hit in hits if place.holds(hit)]
    matches = [hit for hit in hits if is_match(hit)]
    seen = sorted((hit for hit in matches if not hit.hidden), key=lambda hit: hit.struck)

    def led_by(status: Status, reason: str, *first: Hit) -> Finding:
        rest = [hit for hit in hits if hit not in first and (is_match(hit) or not matches)]
        return Finding(status, reason, (*first, *rest)[:_MOST_LISTED_HITS])

    if best := next(filter(place.holds, seen), None):
        return led_by(Status.CONFIRMED, f"Found {_where(best)}{_remarks(best)}.", best)
    hidden = next(filter(place.holds, matches), None) or (
        matches[0] if matches and not seen else None
    )
    if hidden and hidden.hidden:
        why = WHY_HIDDEN[hidden.hidden]
        reason = f"In the text layer {_where(hidden)}, but no reader can see it: {why}."
        reason += f" It is visible {_where(seen[0])}." if seen else ""
        return led_by(Status.HIDDEN, reason, hidden)
    gaps = unsearched()
    blind = [number for number in gaps if number in place.pages or not place.pages]
    if seen:
        best = min(seen, key=lambda hit: _distance(hit, place, closeness(seen[0])))
        reason = f"Found {_where(best)}{_remarks(best)}, {_instead_of(best, place, blind)}."
        if here and here[0].detail:
            reason += f" At the cited place: {here[0].detail.describe()}."
        return led_by(Status.ELSEWHERE, reason, best, *here[:1])
    if hits and (here or not blind) and (best := _closest(hits, here)):
        return led_by(Status.DIFFERS, _difference(best, place) + _unread(gaps), best)
    if blind:
        return led_by(
            Status.UNREADABLE, f"Not found, but {pages_named(gaps)} could not be searched."
        )
    searched = f"on {pages_named(place.pages)} or " if place.pages and gaps else ""
    others = "on the other pages that could be searched" if gaps else "on any page"
    return Finding(Status.NOT_FOUND, f"Not found {searched}{others}.{_unread(gaps)}")


def with_doubts(finding: Finding, hit: Hit, picture: PictureCheck) -> Finding:
    """The finding, given what a reader sees of a hit that it rests on."""
    found = finding.status in (Status.CONFIRMED, Status.ELSEWHERE)
    why = Hidden.MISMATCH if picture.result is PictureResult.CONTRADICTS else hit.hidden
    if found and why:
        hits = replace(hit, hidden=why), *(other for other in finding.hits if other != hit)
        reason = f"In the text layer {_where(hit)}, but no reader can see it: {WHY_HIDDEN[why]}."
        return Finding(Status.HIDDEN, reason, hits).remarked(picture.remark)
    if found and (hit.struck or picture.result is not PictureResult.AGREES):
        finding = finding._replace(status=Status.NEEDS_REVIEW)
    struck = f"The text {_where(hit)} is struck out." if hit.struck else ""
    return finding.remarked(struck).remarked(picture.remark)


def best_of(checks: Sequence[Check]) -> Check:
    """Of one claim's checks against several PDFs, the one that says most."""

    def worth(check: Check) -> tuple[int, tuple[float, ...]]:
        return _LEAST_TELLING_FIRST.index(check.status), closeness(
            check.hits[0]
        ) if check.hits else ()

    best = max(checks, key=worth)
    if best.status is Status.NOT_FOUND and len(checks) > 1:
        unread = (
            f" In {PurePath(check.file or '').name}: {_COULD_NOT}{pages}"
            for check in checks
            if (pages := check.reason.partition(_COULD_NOT)[2])
        )
        return replace(best, reason=f"Not found in any of the {len(checks)} PDFs.{''.join(unread)}")
    return best


def worst_of(row: Claim, parts: Sequence[tuple[str, Check]]) -> Check:
    """One check for a row, from the named checks of its quote and its figures."""
    ranked = sorted(enumerate(check for _, check in parts), key=lambda part: part[1].status.rank)
    worst = replace(ranked[0][1], claim=row)
    if len(parts) == 1:
        return worst
    return replace(
        worst,
        reason=" ".join(f"{name}: {check.reason}" for name, check in parts),
        hits=tuple(replace(hit, query_index=index) for index, c in ranked for hit in c.hits),
        region_text=parts[0][1].region_text,
    )


def pages_named(numbers: Sequence[int]) -> str:
    """As in "pages 2-4, 7"."""
    runs = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    ranges = [[number for _, number in run] for _, run in runs]
    names = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in ranges]
    more = sum(map(len, ranges[_MOST_NAMED_RANGES:]))
    listed = ", ".join(names[:_MOST_NAMED_RANGES]) + (f" and {more} more" if more else "")
    return f"{'pages' if len(numbers) > 1 else 'page'} {listed}"


def _closest(hits: list[Hit], here: list[Hit]) -> Hit | None:
    """The one at the cited place, unless another is clearly the passage that was meant."""
    best = hits[0]
    if isinstance(best.detail, QuoteDetail):
        least = best.detail.score - _CLEARLY_CLOSER
        return next((hit for hit in here if closeness(hit)[-1] >= least), best)
    # The other sign or scale on some other page is another figure, not this one misquoted.
    return here[0] if here else None


def _distance(hit: Hit, place: CitedPlace, best: tuple[float, ...]) -> tuple[bool, int]:
    return closeness(hit) != best, abs(hit.page - place.pages[0])


def _where(hit: Hit) -> str:
    pages = pages_named([hit.page, hit.continues.page] if hit.continues else [hit.page])
    inner = f" of the attached {hit.attachment}" if hit.attachment else ""
    return f"on {pages}{inner}{_SOURCES.get(hit.source, '')}"


def _remarks(hit: Hit) -> str:
    detail = hit.detail
    assert detail
    if not isinstance(detail, QuoteDetail):
        return f" as {detail.describe()}"
    left_out = detail.words_left_out
    return (f", with {counted(left_out, 'word')} left out" if left_out else "") + detail.caveat


def _instead_of(hit: Hit, place: CitedPlace, blind: Sequence[int]) -> str:
    if blind:
        return f"while the cited {pages_named(blind)} could not be searched"
    if place.region and hit.page == place.pages[0]:
        return "but outside the cited region"
    cited = "in the cited region of" if place.region else "on"
    mistaken = hit.page_label == str(place.pages[0])
    label = f" (page {hit.page} is labelled {hit.page_label})" if mistaken else ""
    return f"not {cited} {pages_named(place.pages)}{label}"


def _difference(hit: Hit, place: CitedPlace) -> str:
    assert hit.detail
    away = "" if place.holds(hit) else ", which is not the cited place"
    unseen = " Some of that text is hidden." if hit.hidden else ""
    if not isinstance(hit.detail, QuoteDetail):
        return f"The digits are {_where(hit)}, but as {hit.detail.describe()}.{unseen}"
    return f"{hit.detail.describe()}. The passage is {_where(hit)}{away}.{unseen}"


def _unread(gaps: Sequence[int]) -> str:
    return f" {_COULD_NOT}{pages_named(gaps)}." if gaps else ""
