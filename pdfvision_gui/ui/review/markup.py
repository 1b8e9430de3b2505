"""What the card says, as Qt's rich text. All words from a memo or a PDF are escaped here."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable
from datetime import datetime

from rapidfuzz.distance import Indel

from pdfvision_gui.core.claims.model import Check, Interpretation, Status
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.ui.review.places import EvidencePlace, PlaceRole
from pdfvision_gui.ui.theme import colours

_LONGEST = 4_000
_MOST_COLUMNS = 12
_PART = re.compile(r"\w+(?:[.,'’]\w+)*|\s+|.")


def plain(text: str) -> str:
    shown = text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
    return html.escape(shown).replace("\n", "<br>")


def claim_says(entry: Entry, place: EvidencePlace | None, *, with_sentence: bool) -> str:
    """Beside its memo, a claim need not repeat its sentence."""
    claim, lines = entry.claim, []
    if claim.figure:
        reading = (entry.check and entry.check.memo_says) or Interpretation()
        lines += _figure(claim.figure, reading.subject, reading.period)
    if claim.quote:
        lines.append(_cited_words(claim.quote, place.hit if place else None))
    if claim.statement and (with_sentence or not lines):
        lines.append(_muted(claim.statement) if lines else plain(claim.statement))
    return _paragraphs(lines or [_muted(claim.problem or "A region of a page, with no words.")])


def source_says(check: Check | None, place: EvidencePlace | None) -> str:
    hit, role = (place.hit, place.role) if place else (None, None)
    says = check.source_says if check else None
    if check and check.derivation and role in (PlaceRole.OPERAND, None):
        says = says or Interpretation(value=f"{check.derivation.value:,.4g}")
        return _paragraphs(
            [
                *_figure(says.value, says.subject, says.period),
                f"= {plain(check.derivation.formula)}",
            ]
        )
    if not hit:
        is_absent = check and check.status is Status.NOT_FOUND
        return _muted("Nothing was found." if is_absent else "There is no passage to show.")
    if says and says.value and hit.figure and role is PlaceRole.MATCH:
        lines = _figure(says.value, says.subject, says.period)
    elif hit.figure:
        scale = f"in {hit.figure.scale}" if hit.figure.scale and hit.figure.row_label else ""
        lines = _figure(hit.text, hit.figure.row_label, hit.figure.column_header, scale)
    else:
        return _found_words(hit) if hit.text.strip() else _muted("No text. Judge it by eye.")
    # A figure in prose has no row and no column: its sentence says what it is.
    in_table = hit.figure.row_label and hit.figure.column_header
    return _paragraphs(lines if in_table else [*lines, _found_words(hit)])


def remarks(entry: Entry) -> str:
    lines = []
    if entry.verdict and entry.judged_at:
        at = datetime.fromisoformat(entry.judged_at).astimezone()
        lines.append(f"{entry.verdict.caption} by {entry.reviewer}, {at:%Y-%m-%d %H:%M}")
    if entry.moved_from:
        lines.append(f"Moved here; it cited page {entry.moved_from.page}.")
    extra = list(entry.claim.extra.items())[:_MOST_COLUMNS]
    return " · ".join([*lines, *(f"{name}: {value}"[:200] for name, value in extra)])


def _figure(value: str, *about: str | None) -> list[str]:
    return [
        f'<b style="font-size:x-large">{plain(value)}</b>',
        plain(" · ".join(filter(None, about))),
    ]


def _muted(text: str) -> str:
    return f'<span style="color:{colours().muted}">{plain(text)}</span>'


def _paragraphs(lines: Iterable[str]) -> str:
    return "".join(f'<div style="margin-bottom:2px">{line}</div>' for line in lines if line)


def _cited_words(quote: str, match: Hit | None) -> str:
    if not (match and match.quote and match.quote.diff):
        return plain(quote)
    changes = [segment.cited for segment in match.quote.diff]
    return _marked(quote, match.text, changes, colours().danger, colours().danger_fill)


def _found_words(hit: Hit) -> str:
    """A short match is shown in its line."""
    if hit.query and hit.quote and hit.quote.diff:
        changes = [segment.found for segment in hit.quote.diff]
        return _marked(hit.text, hit.query, changes, colours().warning, colours().warning_fill)
    if len(hit.text) > len(hit.context) / 2:
        return plain(" ".join(hit.text.split()) if hit.boxes else hit.text)
    line, (start, end) = hit.context, hit.emphasis
    return f"{plain(line[:start])}<b>{plain(line[start:end])}</b>{plain(line[end:])}"


def _marked(text: str, other: str, changes: Iterable[str], colour: str, fill: str) -> str:
    """The check says which words differ; aligning the two texts says where those stand."""
    changed = {part for change in changes for part in _PART.findall(change)}
    parts, others = (_PART.findall(" ".join(each[:_LONGEST].split())) for each in (text, other))
    own = {edit.src_pos for edit in Indel.editops(parts, others) if edit.tag == "delete"}
    mark = f'<b style="color:{colour};background-color:{fill}">{{}}</b>'
    return "".join(
        mark.format(plain(part)) if at in own and part in changed else plain(part)
        for at, part in enumerate(parts)
    )
