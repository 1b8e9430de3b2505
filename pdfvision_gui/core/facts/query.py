"""Search for a figure by its value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from pdfvision_gui.core.errors import InvalidQuery
from pdfvision_gui.core.facts.detail import compare
from pdfvision_gui.core.facts.printed import Printed, in_sentence, readings_of
from pdfvision_gui.core.numbers.amounts import find_amounts
from pdfvision_gui.core.numbers.claimed import Claimed
from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.numbers.plain import PlainText
from pdfvision_gui.core.numbers.vocabulary import MEASURE_WORDS, SCALE_WORDS, any_of
from pdfvision_gui.core.search.query import Found
from pdfvision_gui.core.tables.setting import PageSettings
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.core.text.reading import Reading
from pdfvision_gui.core.text.skeleton import needle

_LONGEST_AMOUNT = 40
_NOT_DIGITS = re.compile(r"\D")
_COMPOUND = re.compile(r"\d[万萬億亿兆]\d")
_UNIT_WORDS = {needle(word) for word in (*SCALE_WORDS, *MEASURE_WORDS)}
_STARTS_WITH_UNIT = re.compile("\n" + any_of(word for word in _UNIT_WORDS if len(word) > 3))

_settings: WeakKeyDictionary[Reading, PageSettings] = WeakKeyDictionary()
"""Several queries on one page share the work of understanding its tables."""


def is_figure(text: str) -> bool:
    """Whether `text` is one figure and nothing else."""
    try:
        return Claimed.parse(text).alone
    except InvalidQuery:
        return False


class FigureQuery:
    def __init__(self, text: str) -> None:
        self.text = text
        self._claim = Claimed.parse(text)
        self._leading = re.compile(self._claim.leading_digits())

    def may_match(self, skeleton: str) -> bool:
        joined = skeleton.replace("\n", "")
        # Where glyphs are drawn one by one, the skeleton's order proves nothing.
        scattered = len(joined) < 2 * skeleton.count("\n") - 2
        return bool(scattered or self._leading.search(joined) or _COMPOUND.search(joined))

    def may_run_on(self, skeleton: str, following: str) -> bool:
        ends_line = re.search(rf"(?:{self._leading.pattern})\d*\n", skeleton)
        return bool(ends_line and _STARTS_WITH_UNIT.search(following))

    def find(self, reading: Reading) -> Iterator[Found]:
        for span, printed in self._whole(reading) if reading.whole else self._across(reading):
            if detail := compare(self._claim, printed):
                yield Found(*span, detail)

    def _may_be(self, digits: str) -> bool:
        return bool(self._leading.match(_NOT_DIGITS.sub("", digits).lstrip("0") or "0"))

    def _whole(self, reading: Reading) -> Iterator[tuple[Span, Printed]]:
        settings = _settings.get(reading)
        if settings is None:
            settings = _settings[reading] = PageSettings(reading.layer, reading.earlier)
        sheet = settings.tables.sheet
        for amount in sheet.amounts:
            if self._may_be(amount.digits):
                for printed in readings_of(settings, amount):
                    yield sheet.span(amount), printed

    def _across(self, reading: Reading) -> Iterator[tuple[Span, Printed]]:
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
                printed = in_sentence(plain.text, amount)._replace(split=True)
                yield plain.original(amount.start, amount.end), printed
