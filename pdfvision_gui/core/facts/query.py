"""Search for a figure by its value, and turn a fact into a hit."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from copy import copy
from decimal import Decimal

from msgspec.structs import replace

from pdfvision_gui.core.facts.comparison import compare, fact_detail
from pdfvision_gui.core.facts.fact import Fact
from pdfvision_gui.core.facts.prose_facts import unit_in_sentence
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.numbers.amounts import Amount, Sign, find_amounts
from pdfvision_gui.core.numbers.figures import parse_figure
from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.numbers.plain import PlainText
from pdfvision_gui.core.numbers.vocabulary import MEASURE_WORDS, SCALE_WORDS, Measure, any_of
from pdfvision_gui.core.search.clues import SkeletonClue
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.matching import page_hits
from pdfvision_gui.core.search.query import Found
from pdfvision_gui.core.text.layer import Span, TextLayer
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.core.text.reading import Reading
from pdfvision_gui.core.text.skeleton import is_scattered, letters, needle

_LONGEST_AMOUNT = 40
_NEARBY = 30
_NOT_DIGITS = re.compile(r"\D")
_MYRIADS = "万萬億亿兆"
_COMPOUND = re.compile(rf"\d[{_MYRIADS}]\d")
_UNIT_WORDS = {needle(word) for word in (*SCALE_WORDS, *MEASURE_WORDS)}
_STARTS_WITH_UNIT = re.compile("\n" + any_of(word for word in _UNIT_WORDS if len(word) > 3))


class FigureQuery:
    """Knows the scale, labels and period of what it finds once it is given the page's facts."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._wanted = wanted = parse_figure(text)
        steps = int(wanted.size / wanted.step)
        # How the digits of any match start, whatever its scale and separators.
        rounded_up = (f"{steps - 1 or ''}{digit}" for digit in "56789")
        starts = (str(steps).rstrip("0"), *rounded_up) if steps else ("0",)
        self._starts = tuple("0123456789") if wanted.amount.is_fraction else starts
        self._leading = re.compile("|".join(self._starts))
        self._page: Page | None = None
        self._facts: Sequence[Fact] = ()

    def among(self, page: Page, facts: Sequence[Fact]) -> FigureQuery:
        """The same query, for one page whose facts are known."""
        query = copy(self)
        query._page, query._facts = page, facts
        return query

    def has_candidates(self, page: Page) -> bool:
        """Whether the page prints digits that are worth reading its facts for."""
        return any(any(self._candidates(layer)) for layer in page.layers)

    def clues(self) -> list[SkeletonClue]:
        return [SkeletonClue((*self._starts, *_MYRIADS), as_drawn=True)]

    def may_match(self, skeleton: str) -> bool:
        joined = letters(skeleton)
        found = self._leading.search(joined) or _COMPOUND.search(joined)
        return bool(found) or is_scattered(skeleton)

    def may_run_on(self, skeleton: str, following: str) -> bool:
        ends_line = re.search(rf"(?:{self._leading.pattern})\d*\n", skeleton)
        return bool(ends_line and _STARTS_WITH_UNIT.search(following))

    def find(self, reading: Reading) -> Iterator[Found]:
        return self._within(reading.layer) if reading.whole else self._across(reading)

    def _may_be(self, digits: str) -> bool:
        return bool(self._leading.match(_NOT_DIGITS.sub("", digits).lstrip("0") or "0"))

    def _candidates(self, layer: TextLayer) -> Iterator[tuple[Span, Amount, str]]:
        """Hidden and struck amounts are among them, though they are no facts."""
        plain = PlainText(layer.superscripted())
        for amount in find_amounts(plain.text, Style.of(plain.text)):
            if self._may_be(amount.digits):
                yield plain.original(amount.start, amount.end), amount, plain.text

    def _within(self, layer: TextLayer) -> Iterator[Found]:
        layers = self._page.layers if self._page else ()
        facts = [fact for fact in self._facts if layers[fact.layer_index] is layer]
        for span, amount, text in self._candidates(layer):
            known = (
                fact
                for fact in facts
                if fact.span.start < span.end and span.start < fact.span.end
                if fact.printed == amount.numeral.value
            )
            fact = next(known, None) or self._like_neighbours(_lone_fact(text, amount), layer, span)
            fact = replace(fact, text=_printed(text, amount))
            for reading in _readings(fact):
                detail = compare(self._wanted, reading, amount)
                # That a hidden number rounds to the query would give its digits away.
                if detail and (detail.relation == "exact" or not layer.hidden(span)):
                    yield Found(*span, detail)

    def _like_neighbours(self, fact: Fact, layer: TextLayer, span: Span) -> Fact:
        """A struck or hidden cell, and OCR's second reading of one, has the unit of its column."""
        box = Box.around(layer.boxes(span))
        cells = [other for other in self._facts if other.cell and other.box.x_overlap(box) > 0]
        nearest = max(cells, key=lambda other: other.box.y_overlap(box), default=None)
        if nearest is None or fact.unit.exponent or fact.unit.measure not in (None, Measure.COUNT):
            return fact
        gap = -nearest.box.y_overlap(box)
        if gap > (_NEARBY if layer.hidden(span) or layer.struck(span) else -0.5 * box.height):
            return fact
        value = fact.value.scaleb(nearest.unit.exponent)
        return replace(fact, value=value, unit=nearest.unit, column_name=nearest.column_name)

    def _across(self, reading: Reading) -> Iterator[Found]:
        """An amount whose unit follows in a wrapped cell, past a footnote or on the next page."""
        ends = (
            layer.text[max(span.start, span.end - _LONGEST_AMOUNT) : span.end]
            for layer, span in reading.pieces[:-1]
        )
        if not any(map(self._may_be, Style().pattern.findall(PlainText("\n".join(ends)).text))):
            return
        plain = PlainText(reading.text)
        for amount in find_amounts(plain.text, Style.of(reading.layer.text)):
            if self._may_be(amount.digits):
                fact = _lone_fact(plain.text, amount)
                if detail := compare(self._wanted, fact, amount, split=True):
                    yield Found(*plain.original(amount.start, amount.end), detail)


def hits_of(facts: Sequence[Fact], page: Page) -> list[Hit]:
    """Each with its row or its lines as context and region, like the hit of a search."""
    hits, _ = page_hits(page, [_FactQuery(fact, page.layers[fact.layer_index]) for fact in facts])
    return [replace(hit, query=None, query_index=0) for hit in hits]


class _FactQuery:
    """Finds the place of one fact."""

    def __init__(self, fact: Fact, layer: TextLayer) -> None:
        self.text, self._fact, self._layer = fact.text, fact, layer

    def may_match(self, skeleton: str) -> bool:
        return True

    def may_run_on(self, skeleton: str, following: str) -> bool:
        return False

    def find(self, reading: Reading) -> Iterator[Found]:
        if reading.whole and reading.layer is self._layer:
            yield Found(*self._fact.span, fact_detail(self._fact))


def _readings(fact: Fact) -> list[Fact]:
    """Two where OCR read 41 among 3.3 and 2.8: it may have missed the point of 4.1."""
    mended = fact.value.scaleb(-fact.missing_decimals)
    return [fact, replace(fact, value=mended)] if fact.missing_decimals else [fact]


def _lone_fact(text: str, amount: Amount) -> Fact:
    """What an amount says by itself. Only its value, unit and text are filled in."""
    unit = unit_in_sentence(text, amount)
    size = amount.numeral.value.scaleb(unit.exponent)
    return Fact(
        value=-size if amount.sign in (Sign.MINUS, Sign.BRACKETS) else size,
        step=Decimal(1).scaleb(unit.exponent - amount.numeral.decimals),
        unit=unit,
        text=_printed(text, amount),
        page=0,
        layer_index=0,
        span=Span(0, 0),
        box=Box(0, 0, 0, 0),
        either_sign=amount.sign is Sign.BRACKETS,
    )


def _printed(text: str, amount: Amount) -> str:
    return " ".join(text[amount.start : amount.end].split())
