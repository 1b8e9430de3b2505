"""Which parts of a memo are claims: its figures, its quotations and its other statements."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pdfvision_gui.core.claims.memo import BlockKind, Memo
from pdfvision_gui.core.claims.model import Claim, ClaimKind, InvalidClaim
from pdfvision_gui.core.numbers.figures import Figure, find_figures, is_figure, parse_figure
from pdfvision_gui.core.pacing import paced
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.core.tieout.outline import MemoSentence

_CONSTANTS = frozenset({1, 2, 3, 4, 5, 6, 10, 12, 52, 100, 360, 365, 366, 1000})
_LENGTH_OF_TIME = re.compile(
    r"-(?:year|yr|month|quarter|week|day)|[- ](?:decimal|significant|steps?\b)"
    r"| (?:(?:fiscal|full|consecutive|straight) )?"
    r"(?:years?|yrs?|months?|quarters?|weeks?|periods?)\b"
)
_OPERATOR_BEFORE = re.compile(
    r"(?:[-+*/×÷^{x]|\\times|\b(?:divid|multipl)\w+(?: [\w,]+){0,6} by"
    r"|number of \w+ (?:is|=))[ (]*\Z"
)
_OPERATOR_AFTER = re.compile(r"(?: days)?[ )]*(?:[-+*/×÷^}]|x |\\times)")
_KNOWN_ALREADY = re.compile(r"(?i)\b(?:the|these|those|all|both|following) \Z")
_OWN_POINTS = re.compile(
    r" (?:of|other|key|main|factors|reasons|things|ways|issues|questions|risks"
    r"|themes|figures|numbers)\b"
)
"""The writer counts what the memo itself says."""
_SMALL_TALK = re.compile(
    r"(?i)\W*(?:here\b|let(?:'s|’s| me| us)\b|i(?:'m|’m| am) sorry|i (?:apologi[sz]e|hope)|please\b"
    r"|sure\b|thanks?\b|feel free|(?:subject|re|to|from|cc|date|sources?):"
    r"|to (?:calculate|answer|find)\b)"
)
_FEWEST_WORDS = 4


def is_claimed(figure: Figure, text: str) -> bool:
    """False for the 2 that a sum is divided by, and for the 3 of a "3-year average"."""
    value = figure.amount.numeral.value
    calculates = "=" in text or "≈" in text
    before = text[max(figure.start - 70, 0) : figure.start]
    if value == 100 and re.search(r"(?:[*×x]|\\times) ?\Z", before):
        return False
    if not figure.is_bare or figure.amount.numeral.decimals:
        return True
    if _LENGTH_OF_TIME.match(text, figure.end):
        return False
    if figure.in_words:
        return not (_KNOWN_ALREADY.search(before) or _OWN_POINTS.match(text, figure.end))
    if (
        value < 10
        and text[figure.end : figure.end + 2] == ") "
        and before.count("(") <= before.count(")")
    ):
        return False
    operator = _OPERATOR_BEFORE.search(before)
    if operator and operator[0][0].isalpha() and len(operator[0]) > 3:
        return value not in _CONSTANTS
    is_operand = operator or figure.negative or _OPERATOR_AFTER.match(text, figure.end)
    return not (calculates and is_operand and value in _CONSTANTS)


def claims_of(memo: Memo, sentences: Sequence[MemoSentence]) -> list[Claim]:
    """In the order of the memo, and numbered from 1."""
    claims = (claim for sentence in paced(sentences) for claim in _claims(memo, sentence))
    return [replace(claim, id=str(number)) for number, claim in enumerate(claims, 1)]


def selected_claim(memo: Memo, sentences: Sequence[MemoSentence], span: Span) -> Claim:
    """A figure, if the span holds just one; a quotation, if it lies in one; else a statement."""
    words = " ".join(memo.shown(span).text.split())
    if not words:
        raise InvalidClaim("No words are selected.", "Select a figure or a sentence of the memo.")
    touched = [s for s in sentences if s.span.start < span.end and span.start < s.span.end]
    found = [claim for sentence in touched for claim in _claims(memo, sentence) if claim.span]
    held = [c for c in found if c.span and c.span.start < span.end and span.start < c.span.end]
    if len(held) == 1 and held[0].kind is not ClaimKind.STATEMENT:
        return held[0]
    statement = " ".join(sentence.written for sentence in touched) or words
    claim = Claim("", statement=statement, span=span, cited=memo.text[span.start : span.end])
    if is_figure(words):
        return replace(claim, kind=ClaimKind.FIGURE, figure=words)
    return replace(claim, kind=ClaimKind.STATEMENT, statement=words)


def sentences_for(figure: str, statement: str) -> list[tuple[str, Span]]:
    """The sentences to check for a row, each with the place of its figure.

    A row's sentence may hold the figure, a rounder form of it, or only its subject.
    """
    own, statement = parse_figure(figure), " ".join(statement.split())
    stated = [one for one in find_figures(statement) if is_claimed(one, statement)]
    for one in stated:
        same_unit = own.is_bare or (one.size == own.size and one.unit.measure == own.unit.measure)
        same_digits = one.amount.numeral.value == own.amount.numeral.value or one.size == own.size
        if same_digits and same_unit and (one.negative or not own.negative):
            return [(statement, Span(one.start, one.end))]
    figure = " ".join(figure.split())
    alike = [one for one in stated if one.unit.measure == own.unit.measure]
    if not alike:
        lead = f"{statement.rstrip('.:; ')}: "
        return [(lead + figure, Span(len(lead), len(lead + figure)))]
    one = min(alike, key=lambda one: _distance(one, own))
    text = statement[: one.start] + figure + statement[one.end :]
    return [(text, Span(one.start, one.start + len(figure))), (statement, Span(one.start, one.end))]


def _distance(one: Figure, other: Figure) -> float:
    """How far apart their digits are, whatever their scales."""
    if not (one.size and other.size):
        return 1.0
    thousands = float((one.size / other.size).log10()) / 3
    return abs(thousands - round(thousands))


def _claims(memo: Memo, sentence: MemoSentence) -> Iterator[Claim]:
    items: list[tuple[Span, ClaimKind, str]] = [
        (span, ClaimKind.QUOTE, words) for span, words in sentence.quotations
    ]
    for one in sentence.stated:
        if is_claimed(one.figure, sentence.text):
            words = " ".join(sentence.text[one.figure.start : one.figure.end].split())
            items.append((sentence.span_of(one.figure), ClaimKind.FIGURE, words))
    if not items and _asserts(sentence):
        items.append((sentence.span, ClaimKind.STATEMENT, ""))
    citations = sorted(sentence.citations)
    for span, kind, words in sorted(items):
        # A citation is for what comes before it; one that opens the sentence is for all of it.
        later = (citation for citation in citations if citation.span.start >= span.start)
        cited = next(later, None) or (citations[0] if _opens(sentence, items) else None)
        yield Claim(
            "",
            file=cited.file if cited else None,
            pages=cited.pages if cited else (),
            page_label=cited.page_label if cited else None,
            quote=words if kind is ClaimKind.QUOTE else None,
            figure=words if kind is ClaimKind.FIGURE else None,
            statement=sentence.written,
            kind=kind,
            span=span,
            cited=memo.text[span.start : span.end],
        )


def _opens(sentence: MemoSentence, items: Sequence[tuple[Span, ClaimKind, str]]) -> bool:
    return bool(sentence.citations) and min(sentence.citations).span.start < min(items)[0].start


def _asserts(sentence: MemoSentence) -> bool:
    """False for headings, greetings, questions, formulas and lines that lead into a list."""
    text = sentence.text.strip()
    if sentence.block.kind in (BlockKind.HEADING, BlockKind.CELL) or "=" in text:
        return False
    is_complete = text.rstrip("\"'”’) ")[-1:] in ".!" or sentence.block.kind is BlockKind.LIST_ITEM
    enough = len(re.findall(r"[^\W\d]+", text)) >= (_FEWEST_WORDS if is_complete else 10)
    return enough and text[-1] not in ":?," and not _SMALL_TALK.match(text)
