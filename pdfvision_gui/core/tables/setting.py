"""What governs a table's figures: its headers and its unit line, wherever those stand."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from pdfvision_gui.core.numbers.declarations import Declaration, declaration_in, is_unit_line
from pdfvision_gui.core.tables.headers import Header, stub_text
from pdfvision_gui.core.tables.page_tables import PageTables
from pdfvision_gui.core.tables.sheet import Line, joined
from pdfvision_gui.core.tables.table import Table
from pdfvision_gui.core.text.earlier import Earlier
from pdfvision_gui.core.text.flow import is_prose
from pdfvision_gui.core.text.layer import Row, Source, Span, TextLayer

_MOST_PAGES_BACK = 30
_HEAD_OF_PAGE = 8
_STANDING_HINT = re.compile(
    r"tabular|tables|unlessotherwise|notesto|all(?:dollar)?(?:amounts|figures)"
)
_SCALE_HINT = re.compile(r"in(?:thousand|million|billion)s")
_STANDING_RULE = re.compile(
    r"(?i)\b(?:tabular|all (?:dollar )?(?:amounts|figures)|(?:amounts|dollars) in (?:the )?tables)"
    r"(?:(?!following|below|above)[^.:]){0,80}\bin\s(?:thousand|million|billion)s[^.)]{0,160}"
    r"|notes to [^.\n]{0,30}statements[^.\n]{0,20}\n(?:[^.\n]{0,60}\n){0,2}"
    r"\([^)]{0,30}in (?:thousand|million|billion)s[^)]{0,120}\)"
)


class Passage(NamedTuple):
    """Rows that a reader has to see to understand a figure."""

    page: int | None
    """None for the figure's own."""
    layer: TextLayer
    rows: tuple[Row, ...]

    @classmethod
    def of(cls, page: int | None, table: Table, lines: Sequence[Line]) -> Passage:
        return cls(page, table.sheet.layer, tuple(row for line in lines for row in line.rows))


class Setting(NamedTuple):
    headers: list[Header]
    declaration: Declaration
    passages: list[Passage]
    borrowed: bool = False
    """The declaration was made for an earlier table, or for the whole document."""


class PageSettings:
    """The settings of one layer's tables."""

    def __init__(self, layer: TextLayer, earlier: Earlier | None, page: int | None = None) -> None:
        self.tables = PageTables(layer)
        self._layer = layer
        self._earlier = earlier
        self._page = page
        self._settings: dict[Table, Setting] = {}

    def of(self, table: Table) -> Setting:
        if table not in self._settings:
            self._settings[table] = self._completed(table, self._on_page(table))
        return self._settings[table]

    @cached_property
    def page_heading(self) -> tuple[Declaration, Passage] | None:
        """A unit line at the head of the page, over any text or table."""
        sheet = self.tables.sheet
        for index in range(min(len(self._layer.rows), _HEAD_OF_PAGE)):
            line = sheet.line(index)
            if len(line.phrases) == 1 and not line.is_data and is_unit_line(line.text):
                return declaration_in(line.text), Passage(self._page, self._layer, line.rows)
            if line.is_data or len(line.text) > 90 or re.search("[a-z]{4}[.:]$", line.text):
                break
        return None

    def _own(self, table: Table) -> Setting:
        declaration, opening = _declared(table)
        parts = table.title, table.header, table.caption, opening
        passages = [Passage.of(self._page, table, part) for part in parts]
        return Setting(self.tables.headers(table), declaration, passages)

    def _stacked_over(self, table: Table) -> Iterator[Table]:
        """The tables above it up to the first sentence, the nearest first."""
        reach = len(table.title) + len(table.header) + len(table.caption) + 3
        over = takewhile(lambda line: not _is_sentence(line), reversed(table.above))
        stacked = next((line for line in islice(over, reach) if line.values), None)
        if stacked and (upper := self.tables.table_of(stacked)) and _is_higher(upper, table):
            yield upper
            yield from self._stacked_over(upper)

    def _as_part(self, table: Table) -> Setting:
        """The first part of a table may have the title, or the full headers, for them all."""
        setting = self._own(table)
        for upper in self._stacked_over(table):
            first = self._own(upper)
            if first.declaration.exponent != setting.declaration.exponent:
                break
            if _abridges(setting.headers, first.headers):
                return Setting(
                    first.headers, setting.declaration, first.passages + setting.passages
                )
            if upper.title and not table.title:
                return setting._replace(passages=first.passages[:1] + setting.passages)
        return setting

    def _on_page(self, table: Table) -> Setting:
        setting = self._as_part(table)
        if _scales(setting):
            return setting
        if upper := next(self._stacked_over(table), None):
            source = self._on_page(upper)
            if source.declaration.scales and _goes_on_from(upper, table):
                return _borrowing(setting, source.declaration, source.passages)
        if self.page_heading:
            declaration, passage = self.page_heading
            return _borrowing(setting, declaration, [passage])
        return setting

    def _completed(self, table: Table, setting: Setting) -> Setting:
        """With what earlier pages say of a table that says too little itself."""
        if self._earlier is None or (table.header and _scales(setting)):
            return setting
        if table.opens_page and (start := self._start_of(table, self._earlier)):
            if not table.header:
                setting = setting._replace(headers=start.headers)
            declaration = setting.declaration if _scales(setting) else start.declaration
            passages = start.passages + setting.passages
            setting = setting._replace(declaration=declaration, passages=passages)
        if not _scales(setting) and table.has_currency:
            rule = next(self._standing_rules(self._earlier), None)
            if rule:
                return _borrowing(setting, rule[0], [rule[1]])
        return setting

    def _start_of(self, table: Table, earlier: Earlier) -> Setting | None:
        """The setting of the table on an earlier page of which `table` is the rest."""
        found = None
        for page in islice(earlier(lambda _: True), _MOST_PAGES_BACK):
            layer = page.layer(self._layer.source) or page.layer(Source.NATIVE)
            if layer is None:
                break
            before = PageSettings(layer, None, page.number)
            last = next(before.tables.from_the_end(), None)
            if not last or not _are_aligned(last, table) or not _closes_page(last):
                break
            setting = before.of(last)
            names = [header.name for header in setting.headers]
            if table.header and names != [h.name for h in self.tables.headers(table)]:
                break
            found = setting if last.header else found
            if (last.header and _scales(setting)) or not last.opens_page:
                break
        return found

    def _standing_rules(self, earlier: Earlier) -> Iterator[tuple[Declaration, Passage]]:
        """Sentences such as "Tabular dollars are in millions", the nearest first."""
        yield from _rules_in(self._layer, self._page)
        for page in earlier(_may_hold_rule):
            for layer in filter(None, map(page.layer, (Source.NATIVE, Source.OCR))):
                yield from _rules_in(layer, page.number)


def _declared(table: Table) -> tuple[Declaration, list[Line]]:
    """From the nearest text that gives a scale, and any line of the body that was needed for it."""
    opening = list(takewhile(lambda line: not line.is_data, table.body))
    opening = [line for line in opening if is_unit_line(line.text)]
    texts = [
        stub_text(table),
        *(line.text for line in opening),
        joined([line.text for line in table.title]),
        joined([line.text for line in table.caption]),
    ]
    found = [declaration_in(text) for text in texts]
    nearest = next((declaration for declaration in found if declaration.scales), None)
    currency = next(filter(None, (declaration.currency for declaration in found)), None)
    if nearest is None:
        return Declaration(currency=currency, percent=any(d.percent for d in found)), opening
    return nearest._replace(currency=nearest.currency or currency, percent=False), opening


def _scales(setting: Setting) -> bool:
    """The table has a say of its own on the scale, for all columns or for some."""
    by_column = (declaration_in(header.text).scales for header in setting.headers)
    return setting.declaration.scales or any(by_column)


def _borrowing(setting: Setting, declaration: Declaration, passages: list[Passage]) -> Setting:
    declaration = declaration._replace(percent=setting.declaration.percent)
    return Setting(setting.headers, declaration, passages + setting.passages, borrowed=True)


def _abridges(short: list[Header], full: list[Header]) -> bool:
    """True for "Amount" under "Gain, Amount", but not for "Sales" under "2018, Sales"."""
    if len(short) != len(full) or short == full:
        return False
    return all(
        one.text and other.text.endswith(one.text) and not other.has_year
        for one, other in zip(short, full, strict=True)
    )


def _is_sentence(line: Line) -> bool:
    return not line.is_data and is_prose(line.text) and line.text.endswith((".", "。"))


def _goes_on_from(upper: Table, table: Table) -> bool:
    counts_something_else = table.header and upper.has_currency and not table.has_currency
    return not counts_something_else and (not table.title or _are_aligned(upper, table))


def _is_higher(upper: Table, table: Table) -> bool:
    return upper.body[0].box.top < table.body[0].box.top


def _are_aligned(one: Table, other: Table) -> bool:
    return len(one.columns) == len(other.columns) and all(
        a.x_overlap(b) > -one.zone.em for a, b in zip(one.columns, other.columns, strict=True)
    )


def _closes_page(table: Table) -> bool:
    return sum(map(_is_sentence, table.below)) <= 1 and len(table.below) <= 5


def _may_hold_rule(skeleton: str) -> bool:
    letters = skeleton.replace("\n", "")
    return bool(_SCALE_HINT.search(letters) and _STANDING_HINT.search(letters))


def _rules_in(layer: TextLayer, page: int | None) -> Iterator[tuple[Declaration, Passage]]:
    for match in _STANDING_RULE.finditer(layer.text):
        span = Span(*match.span())
        declaration = declaration_in(layer.shown(span))
        if declaration.scales and not layer.hidden(span):
            yield declaration, Passage(page, layer, tuple(row for row, _ in layer.by_row(span)))
