"""One fact for each figure in a paragraph, or among the words of a table's cell."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from pdfvision_gui.core.facts.clauses import StatedFigure, periods_of, read_sentence
from pdfvision_gui.core.facts.fact import Fact
from pdfvision_gui.core.facts.unit_lines import UnitLine
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.numbers.amounts import Amount, Sign
from pdfvision_gui.core.numbers.declarations import Declaration
from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.numbers.plain import PlainText
from pdfvision_gui.core.numbers.vocabulary import Measure, Unit, narrowed
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.periods.mentions import periods_in, without_periods
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.text.layer import BARRIER, WRAP, Span, TextLayer
from pdfvision_gui.core.text.sentences import split_sentences

_LONGEST_SENTENCE = 1_200
_NUMBER = re.compile(r"\d[\d,.]*")
_YEAR_OR_DAY = re.compile(r"(?<![$€£¥\d])(?:(?:19|20)\d\d[,.]?(?:\s|\Z)|\d\d?,\s20|10-[KQ])")
_SPELLED = re.compile(r"illion|percent|[- ](?:half|third|quarter|fifth)s? of")
_COMPARES = re.compile(r"(?i)\b(?:compared|versus|vs)\b")
_DATES_SECTION = re.compile(
    r"(?i)(?:\W|for|the|of|financial|operating|segment|results?|highlights|summary|overview"
    r"|performance|activity|activities|outlook|guidance)*"
)
_PER_UNIT = re.compile(r"(?i)\s+(?:per|par|a share|each)\b")
_OF_SHARES = re.compile(r"(?:\s(?:and\s[\d,.]+|common|ordinary|million))*\sshares\b")
_OPENS_FIELD = re.compile(r"(?:^|[\t\n\f]|: )\Z")
_THING = re.compile(
    r"\s(?!(?:in|of|to|for|and|or|on|at|as|from|by|with|was|were|is|compared|during|versus|last|"
    r"und|im|auf|gegenüber)\b)[^\W\d_]|[株人件個台]"
)


class ProseContext(NamedTuple):
    """What the rest of the document says of a paragraph."""

    page: int
    layer_index: int
    layer: TextLayer
    text: str
    """The layer's text as a reader sees it, with the same offsets."""
    style: Style
    calendar: FiscalCalendar
    headings: tuple[str, ...] = ()
    unit_line: UnitLine | None = None


def paragraph_facts(spans: Sequence[Span], context: ProseContext) -> Iterator[Fact]:
    """`spans` are the pieces of one paragraph, in reading order."""
    whole = WRAP.join(context.text[start:end] for start, end in spans)
    if not _may_hold_figure(whole):
        return
    plain = PlainText(whole)
    starts = [0, *accumulate(end - start + 1 for start, end in spans)]

    def in_layer(start: int, end: int) -> Span:
        start, end = plain.original(start, end)
        index = bisect_right(starts, start) - 1
        shift = spans[index].start - starts[index]
        return Span(start + shift, min(end + shift, spans[index].end))

    within = _period_of_headings(context.headings, context.calendar)
    for start, end in split_sentences(plain.text):
        sentence = plain.text[start:end]
        stated = read_sentence(sentence, context.style) if _may_hold_figure(sentence) else []
        periods = _periods(stated, context.calendar, within)
        for one, period in zip(stated, periods, strict=True):
            span = in_layer(start + one.figure.start, start + one.figure.end)
            yield _fact(sentence, one, period, span, context)
        # "Sales rose 3% in 2018. Volume added 2%." A date, in contrast, holds for one sentence.
        if periods and periods[0] and periods[0].months >= 3 and not stated[0].baseline:
            within = periods[0]


def _may_hold_figure(text: str) -> bool:
    """A quick test: most sentences of a filing have no digits, or only those of dates."""
    numbers = _NUMBER.finditer(text)
    return any(not _YEAR_OR_DAY.match(text, n.start()) for n in numbers) or bool(
        _SPELLED.search(text)
    )


def _periods(
    stated: Sequence[StatedFigure], calendar: FiscalCalendar, within: Period | None
) -> list[Period | None]:
    """A rise "from the second quarter of 2021" is in the quarter that the document reports."""
    compared = (one.period if one.baseline else one.versus for one in stated)
    base = next((calendar.resolve(m) for m in compared if m and (m.year or m.months)), None)
    current = calendar.current
    if base and base.months and current and base.shifted(12).ends_with(current):
        within = current.lasting(base.months)
    return periods_of(stated, calendar, within)


@lru_cache(maxsize=64)
def _period_of_headings(headings: tuple[str, ...], calendar: FiscalCalendar) -> Period | None:
    """From the nearest that names one, such as "Fourth quarter" or "2021 compared with 2020"."""
    for heading in reversed(headings):
        mentions = [m for m in periods_in(heading) if m.is_anchored and m.shift is None]
        if mentions:
            compares = _COMPARES.search(heading, mentions[0].end)
            period = calendar.resolve(mentions[0]) if len(mentions) == 1 or compares else None
            # "2017 Tax Act" and "Notes due 2025" are names.
            dates_it = compares or _DATES_SECTION.fullmatch(without_periods(heading))
            return period if period and period.months and dates_it else None
    return None


def unit_in_sentence(text: str, amount: Amount, declaration: Declaration | None = None) -> Unit:
    """`declaration` is the unit line that the sentence or the label stands under."""
    unit = amount.unit
    of_shares = not (unit.currency or unit.measure) and _OF_SHARES.match(text, amount.end)
    if of_shares:
        scaled = declaration and not amount.is_complete and declaration.share_exponent
        return Unit(scaled or unit.exponent, measure=Measure.SHARES)
    if not (unit.currency or unit.measure or _may_be_money(text, amount)):
        return unit._replace(measure=Measure.COUNT)
    if declaration and unit.currency:
        unit = unit._replace(currency=narrowed(unit.currency, declaration.currency))
        a_price = amount.numeral.decimals >= 2 or _PER_UNIT.match(text, amount.end)
        if not amount.is_complete and not a_price:
            unit = unit._replace(exponent=declaration.exponent or 0)
    return unit


def _fact(
    sentence: str, stated: StatedFigure, period: Period | None, span: Span, context: ProseContext
) -> Fact:
    figure, amount, line = stated.figure, stated.figure.amount, context.unit_line
    unit = unit_in_sentence(sentence, amount, line.declaration if line else None)
    size = amount.numeral.value.scaleb(unit.exponent)
    by_words = amount.sign is Sign.NONE and (
        stated.loss or (stated.change and stated.direction < 0)
    )
    first = max(min(figure.start - _LONGEST_SENTENCE // 2, len(sentence) - _LONGEST_SENTENCE), 0)
    shown = re.sub(r"\s", " ", sentence[first : first + _LONGEST_SENTENCE])
    emphasis = Span(figure.start - first, figure.end - first)
    return Fact(
        value=-size if figure.negative or by_words else size,
        step=figure.step.scaleb(unit.exponent - amount.unit.exponent),
        unit=unit,
        text=shown[emphasis.start : emphasis.end],
        page=context.page,
        layer_index=context.layer_index,
        span=span,
        box=Box.around(context.layer.boxes(span)),
        label=stated.subject,
        headings=context.headings,
        period=period,
        per_share=stated.per_share,
        change=stated.change,
        either_sign=by_words or amount.sign is Sign.BRACKETS,
        approximate=figure.hedged,
        sentence=shown,
        emphasis=emphasis,
        clues=line.clues if line and unit.exponent != amount.unit.exponent else (),
    )


def _may_be_money(text: str, amount: Amount) -> bool:
    """True for "5 million in May" and "Total: 1,250.00"; false for "5 million shares"."""
    if amount.unit.exponent:
        return not _THING.match(text, amount.end)
    opens = _OPENS_FIELD.search(text, max(amount.start - 2, 0), amount.start)
    ends_line = text[amount.end : amount.end + 1] in ("", WRAP, BARRIER)
    return bool(opens and ends_line) and (amount.numeral.decimals == 2 or text == amount.digits)
