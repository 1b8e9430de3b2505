"""Each fact of a source in the terms of the vocabulary, so that a memo's subject can meet it."""

from __future__ import annotations

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from pdfvision_gui.core.facts.fact import DocumentFacts, Fact, Statement
from pdfvision_gui.core.numbers.vocabulary import Measure
from pdfvision_gui.core.pacing import paced
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.record import Record
from pdfvision_gui.core.tieout.glossary import Glossary
from pdfvision_gui.core.tieout.sentences import read_wording
from pdfvision_gui.core.tieout.subjects import (
    EXCLUDING,
    NO_TERMS,
    Subject,
    Terms,
    all_terms_of,
    implied_bases,
    names_of,
    terms_of,
)
from pdfvision_gui.core.tieout.values import Kind
from pdfvision_gui.core.tieout.vocabulary import Role, RoleToken, Vocabulary, stem
from pdfvision_gui.core.tieout.wording import Form, fitted, head_of, joins_ratio

_log = logging.getLogger(__name__)

_ASIDE = re.compile(r"\([^()]*\)|\Aexcept [^()]*\)")
"""Or the end of a unit line that wraps into a header."""
_RIDER = re.compile(
    r"(?i)(?<=\S),? (?:including|exclusive of|and equity in)\b|\W+net of\b(?!.* after )|, less\b"
    r"|, excluding depreciation"
)
"""What follows explains a row: "Receivables, net of allowances" are the receivables."""
_NAMES_ROWS = re.compile(r"(?i)(?:product|customer|market|countr|industr|geograph)(?:y|ies|s)?")
"""Over the labels, "Product" says what each row is, and names no segment."""
_PAGE_LABEL = re.compile(r"[A-Z]-\d+")
_ONE_ROW = frozenset(
    {"capex", "cost_of_revenue", "depreciation_amortization", "inventory", "payables", "ppe"}
    | {"receivables", "long_term_debt", "short_term_debt", "buybacks", "interest_expense"}
    | {"restructuring"}
)
"""A statement has one row for each of these, whatever else the row is said to hold."""
_CASH_FLOWS = ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow", "capex")
_PAGES_APART = 9
_BROKEN_DOWN = ("revenue", "operating_income")
"""The metrics whose breakdowns tell us the names of segments, products and regions."""
_LONGEST_NAME = 5
_MOST_OF_GROUP = Decimal("0.95")
_MOVES = (Role.UP, Role.DOWN, Role.CHANGE, Role.IMPROVES)


class Description(Record, frozen=True):
    """What the facts of one row, or one figure of a sentence, are about."""

    kind: Kind
    form: Form = Form.LEVEL
    metric: str | None = None
    outer_metric: bool = False
    """Only a title, a heading or another clause names the metric."""
    share_of: str | None = None
    words: Terms = NO_TERMS
    """What else its label and column say. A subject that lacks them is another subject."""
    column: Terms = NO_TERMS
    """Those of `words` that its column says."""
    nearby: Terms = NO_TERMS
    """The words of its sections, of asides in its label, or of its clause."""
    context: Terms = NO_TERMS
    segments: Terms = NO_TERMS
    parents: Terms = NO_TERMS
    """Those of `segments` that another of them stands under."""
    outer_segments: Terms = NO_TERMS
    bases: Terms = NO_TERMS
    outer_bases: Terms = NO_TERMS
    negative: bool = False
    """Its label says "loss" and nothing else, so a plain number is negative."""
    changes_sign: bool = False
    """Its row is mostly positive, so brackets mean a reversal and not just an outflow."""
    statement: Statement | None = None
    """The main statement that it stands in. A subsidiary's or an excerpt does not count."""
    prose: bool = False
    row: str = ""
    """Its label, which tells "Net income" from "Net income attributable to Acme"."""

    @property
    def terms(self) -> Terms:
        """All that it says near its figure."""
        named = map(str.split, self.segments | self.outer_segments)
        return self.words.union(self.nearby, *named, filter(None, [self.metric]))


class SourceDescriptions(Record, frozen=True):
    segments: Terms = NO_TERMS
    descriptions: tuple[Description, ...] = ()
    facts: tuple[tuple[int, ...], ...] = ()
    """For each description, the indexes of its facts."""


def describe(source: DocumentFacts, vocabulary: Vocabulary) -> SourceDescriptions:
    company = source.company
    glossary = Glossary(vocabulary, company, source.abbreviations)
    segments = _segment_names(source.facts, glossary)
    reader = _DescriptionReader(Glossary(vocabulary, company, source.abbreviations, segments))
    described: dict[Description, list[int]] = defaultdict(list)
    for index, description in enumerate(paced(reader.read(source.facts))):
        described[description].append(index)
    facts = tuple(tuple(indexes) for indexes in described.values())
    return SourceDescriptions(segments, tuple(described), facts)


def _segment_names(facts: Sequence[Fact], glossary: Glossary) -> Terms:
    """The names by which tables break down revenue or operating income."""
    vocabulary = glossary.vocabulary

    @cache
    def metric(text: str) -> str | None:
        head = head_of(glossary.plain_tokens(_ASIDE.sub(" ", text)), None, vocabulary)
        return head.name if head and head.role is Role.METRIC else None

    @cache
    def name(text: str) -> str:
        tokens = glossary.plain_tokens(_ASIDE.sub(" ", text))
        words = [token.name for token in tokens if token.role is Role.WORD]
        if text.strip() in ("Business", "Brands", "Franchise"):
            return stem(text.strip().lower())
        fits = all(token.role in _IN_NAME for token in tokens) and len(words) <= _LONGEST_NAME
        return " ".join(words) if fits and not set(words) & vocabulary.general_words else ""

    whole: dict[Period | None, Decimal] = {}
    for fact in facts:
        if fact.statement and metric(fact.label) == "revenue":
            whole[fact.period] = max(fact.value, whole.get(fact.period, fact.value))
    names: Counter[str] = Counter()
    for fact in paced(facts):
        if not fact.cell or fact.change or fact.unit.measure:
            continue
        if metric(fact.label) in _BROKEN_DOWN:
            names.update(map(name, (fact.column, *fact.sections[-1:])))
            group = whole.get(fact.period)
            is_part = group is not None and 0 < fact.value < group * _MOST_OF_GROUP
            if is_part and metric(fact.label) == "revenue" and not name(fact.column):
                frames = (fact.title, fact.stub, *fact.headings[-1:])
                names.update(name(text) for text in frames if not _PAGE_LABEL.fullmatch(text))
        elif not metric(fact.label):
            outer = (fact.column, *reversed(fact.sections), fact.stub, fact.title)
            if next(filter(None, map(metric, outer)), None) == "revenue":
                names.update(map(name, (fact.label, *fact.sections[-1:])))
    return frozenset(filter(None, names))


_IN_NAME = frozenset(
    {Role.WORD, Role.AND, Role.OF, Role.PART, Role.TOTAL, Role.COMPANY, Role.MARK, Role.FILLER}
)


class _Words(NamedTuple):
    """What one label, header or title says."""

    head: str | None = None
    words: Terms = NO_TERMS
    asides: Terms = NO_TERMS
    segments: Terms = NO_TERMS
    bases: Terms = NO_TERMS
    form: Form = Form.LEVEL
    share_of: str | None = None
    negative: bool = False

    @property
    def terms(self) -> Terms:
        named = (word for segment in self.segments for word in segment.split())
        return self.words.union(self.asides, named, filter(None, [self.head]))


class _DescriptionReader:
    def __init__(self, glossary: Glossary) -> None:
        self._glossary = glossary
        self._vocabulary = glossary.vocabulary
        self._words = cache(self._read_words)
        self._cell = cache(self._read_cell)

    def read(self, facts: Sequence[Fact]) -> Iterator[Description]:
        def place(fact: Fact) -> object:
            return fact.page, fact.cell.table if fact.cell else fact.sentence

        main = _pages_of_statements(facts)
        for _, together in groupby(facts, place):
            group = list(together)
            yield from (
                _told_apart(
                    list(self._table(group, group[0].statement if group[0].page in main else None))
                )
                if group[0].cell
                else self._sentence(group)
            )

    def _table(self, facts: Sequence[Fact], statement: Statement | None) -> Iterator[Description]:
        above, per_share_under = "", tuple[str, ...]()
        # What stands over every column, such as the company's name, tells none from the others.
        is_shared = len({fact.column for fact in facts}) == 1 and bool(facts[0].statement)
        labels_of: dict[str | None, set[str]] = defaultdict(set)
        for fact in facts:
            labels_of[self._words(fact.label).head].add(fact.label.lower())
        for label, cells in groupby(facts, lambda fact: fact.label):
            row = list(cells)
            signs = [fact.value > 0 for fact in row if fact.value and not fact.change]
            changes_sign = not all(signs) and 2 * sum(signs) >= len(signs)
            words = self._words(label)
            # "Percent of sales" and "% change" speak of the row above.
            continues = not (words.words or words.segments) and (
                words.head == "margin" or (not words.head and words.form is not Form.LEVEL)
            )
            # "Net income" closes "Per share, diluted:", though it is not indented under it.
            is_per_share = row[0].per_share and words.head == "net_income"
            inherited = per_share_under if is_per_share else ()
            per_share_under = row[0].sections if any(fact.per_share for fact in row) else ()
            for fact in row:
                column = "" if is_shared else fact.column
                outer = fact.sections or inherited, column, fact.stub, fact.title, fact.headings
                kind = Kind.of(fact.unit, fact.per_share)
                labels = (above, label) if continues and above else (label,)
                found = self._cell(labels, *outer, kind, fact.change, statement)
                found = _among_rows(found, words, labels_of[words.head])
                if fact.unit.measure is Measure.COUNT and self._is_titled_as_money(found):
                    found = replace(found, metric=None)
                yield replace(found, changes_sign=True) if changes_sign else found
            above = above if continues else label

    def _is_titled_as_money(self, cell: Description) -> bool:
        """The subscribers in a table called "Revenues and statistics" are no revenues."""
        metric = self._vocabulary.metrics.get(cell.metric or "")
        return cell.outer_metric and bool(metric and metric.unit == "money")

    def _read_words(self, text: str) -> _Words:
        label = _ASIDE.sub(" ", text)
        tokens = self._glossary.tokens(label)
        asides = self._glossary.tokens(" ; ".join(_ASIDE.findall(text)))
        if rider := _RIDER.search(label):
            asides += [t for t in tokens if t.start >= rider.start()]
            tokens = [t for t in tokens if t.start < rider.start()]
        roles = [token.role for token in tokens]
        form, share_of = Form.LEVEL, None
        strokes = (n for n, t in enumerate(tokens) if t.name == "/" and joins_ratio(tokens, n))
        at = roles.index(Role.AS_SHARE) if Role.AS_SHARE in roles else next(strokes, None)
        if at is not None and (roles[at] is Role.AS_SHARE or "%" in text):
            whole = head_of(tokens[at:], None, self._vocabulary)
            form, share_of = Form.SHARE, whole.name if whole else None
            tokens, asides = tokens[:at], asides + tokens[at:]
        elif any(role in _MOVES for role in roles) or "∆" in text or "Δ" in text:
            form = Form.CHANGE
        head = _first_head(tokens, self._vocabulary)
        cut = next((n for n, t in enumerate(tokens) if t.role is Role.EXCLUDING), len(tokens))
        bases = names_of([*tokens, *asides], Role.BASIS) | ({EXCLUDING} if tokens[cut:] else set())
        bases |= implied_bases(tokens, head)
        if re.search(r"(?i)\b(?:change operations|operations change)\b", text):
            bases |= {"organic"}
        if "dilut" in terms_of(tokens):
            bases -= {"basic"}
        spoken = set(re.findall(r"[a-z]+", text.lower()))
        return _Words(
            head.name if head else None,
            terms_of(t for t in tokens if t is not head and t.role is not Role.SEGMENT),
            all_terms_of([*asides, *tokens[cut:], *filter(None, [head])]),
            names_of(tokens[:cut], Role.SEGMENT),
            bases,
            form,
            share_of,
            "loss" in spoken and not spoken & {"income", "earnings", "profit", "gain"},
        )

    def _read_cell(
        self,
        labels: tuple[str, ...],
        sections: tuple[str, ...],
        column: str,
        stub: str,
        title: str,
        headings: tuple[str, ...],
        kind: Kind,
        change: bool,
        statement: Statement | None,
    ) -> Description:
        own = [self._words(text) for text in (*labels, column)]
        stub = "" if _NAMES_ROWS.fullmatch(_ASIDE.sub("", stub).strip()) else stub
        inner = [self._words(text) for text in (*reversed(sections), stub)]
        outer = [self._words(text) for text in (title, *reversed(headings))]
        named = [part.head for part in own + inner if part.head]
        titled = [] if statement else [part.head for part in outer[:2] if part.head]
        heads = named + [key for key in titled if not self._vocabulary.metrics[key].vague]
        metric = heads[0] if heads else None
        if metric == "debt" and statement and not labels[0].lower().startswith("total"):
            metric = _debt_under(sections)
        # The total under "Changes in operating assets" is no change.
        formed = own[::-1] + ([] if statement and metric in _CASH_FLOWS else inner)
        form, share_of = next(
            ((p.form, p.share_of) for p in formed if p.form is not Form.LEVEL),
            (Form.LEVEL, None),
        )
        if "margin" in named[1:] and len(labels) > 1:
            form, share_of = Form.SHARE, "revenue"
        if (change and form is not Form.SHARE) or (kind is Kind.POINTS and form is Form.LEVEL):
            form = Form.CHANGE
        if metric:
            metric = fitted(Subject((metric,)), kind, self._vocabulary).metric
        segments = _union(part.segments for part in own + inner)
        words = _union(part.words for part in own)
        words |= {
            part.head for part in own if part.head and part.head not in (heads[0], metric, "margin")
        }
        if metric == "eps" and heads[0] == "continuing_income":
            words |= {"continu"}
        if metric == "eps" or (metric and not own[0].head):
            # "Diluted" under "Adjusted earnings per share" is all of that.
            words |= next((part.words for part in inner if part.head), NO_TERMS) & _NARROWING
        return self._as_ratio(
            Description(
                kind,
                form,
                metric,
                outer_metric=not named,
                share_of=share_of,
                words=words,
                column=own[-1].words,
                nearby=_union(part.terms for part in inner) | _union(p.asides for p in own),
                context=_union(part.terms for part in outer),
                segments=segments,
                parents=segments - _nearest_segments([own[0], *inner]) - own[-1].segments,
                outer_segments=NO_TERMS if statement else _nearest_segments(outer),
                bases=_union(part.bases for part in own + inner[:-1]),
                outer_bases=NO_TERMS if statement else _union(p.bases for p in inner + outer[:2]),
                negative=own[0].negative,
                statement=statement,
                row=labels[-1].lower(),
            )
        )

    def _sentence(self, facts: Sequence[Fact]) -> Iterator[Description]:
        first = facts[0]
        kinds = [Kind.of(fact.unit, fact.per_share) for fact in facts]
        figures = [RoleToken(*fact.emphasis, Role.FIGURE, "", fact.text) for fact in facts]
        tokens = self._glossary.tokens(first.sentence, figures)
        try:
            wordings = read_wording(tokens, kinds, self._vocabulary)
        except (IndexError, ValueError):
            # One odd sentence must not cost the filing. Its figures are still found by value.
            _log.exception("A sentence on page %d could not be read", first.page)
            yield from (Description(kind, prose=True) for kind in kinds)
            return
        outer = [self._words(text) for text in reversed(first.headings)]
        context = _union(part.terms for part in outer[:2])
        # "We expect" is the company's forecast when the company says it.
        stance = (
            t
            for t in tokens
            if t.text == "would" or (t.role is Role.OUTSIDE and t.text.lower().startswith("we "))
        )
        forecast = names_of(tokens, Role.BASIS) & {"forecast"} or {"forecast" for _ in stance}
        for fact, kind, wording in zip(facts, kinds, wordings, strict=True):
            subject, other = wording.subject, wording.other
            if kind is Kind.MONEY and fact.step < 1 and abs(fact.value) < 100:
                subject = fitted(subject, Kind.PER_SHARE, self._vocabulary)
            form = Form.CHANGE if fact.change and wording.form is not Form.SHARE else wording.form
            metric = subject.metric or (other.metric if other else None)
            yield self._as_ratio(
                Description(
                    kind,
                    form,
                    metric,
                    outer_metric=subject.guessed,
                    share_of=other.metric if other else None,
                    words=subject.words | _union(a.words | set(a.metrics) for a in wording.addends),
                    nearby=subject.nearby | subject.spelled | (other.words if other else NO_TERMS),
                    context=subject.context | context,
                    segments=subject.segments,
                    outer_segments=NO_TERMS if subject.whole else _nearest_segments(outer),
                    bases=subject.bases,
                    outer_bases=frozenset(forecast),
                    prose=True,
                )
            )

    def _as_ratio(self, description: Description) -> Description:
        """Gross profit as a share of sales is the gross margin."""
        metric, whole = description.metric, description.share_of
        ratio = self._vocabulary.ratio(metric, whole) if metric and whole else None
        if ratio and description.form is Form.SHARE:
            return replace(description, metric=ratio, form=Form.LEVEL, share_of=None)
        return description


_NARROWING = frozenset({"continu", "dilut"})


def _pages_of_statements(facts: Sequence[Fact]) -> set[int]:
    """The main statements stand together, around the first one of cash flows."""
    kinds = {(fact.page, fact.statement) for fact in facts if fact.statement}
    flows = min((page for page, kind in kinds if kind is Statement.CASH_FLOWS), default=None)
    near = {(page, kind) for page, kind in kinds if flows and abs(page - flows) <= _PAGES_APART}
    found = {kind for _, kind in near}
    return {page for page, kind in kinds if (page, kind) in near or kind not in found}


def _debt_under(sections: Sequence[str]) -> str:
    """A balance sheet may call both parts "Debt", and leave the rest to its sections."""
    section = " ".join(sections[-1:]).lower()
    if re.search(r"non-?current|long-term", section):
        return "long_term_debt"
    return "short_term_debt" if "current" in section else "debt"


def _among_rows(cell: Description, label: _Words, alike: set[str]) -> Description:
    """`alike` are the labels in its table that name the same metric."""
    if label.head == "ppe" and "net" not in cell.row and any("net" in row for row in alike):
        return replace(cell, words=cell.words | {"gross"})
    if cell.statement and label.head in _ONE_ROW and len(alike) == 1:
        rest = label.words - {"other"} if cell.row.startswith("other") else label.words
        return replace(cell, words=cell.words - rest, nearby=cell.nearby | rest)
    return cell


def _told_apart(table: list[Description]) -> list[Description]:
    """Where some rows are called adjusted, the others are not, whatever the title says."""
    bases = _union(one.bases for one in table) - {"forecast"}
    words = _union(one.words for one in table if one.metric is None)

    @cache
    def own(one: Description) -> Description:
        return replace(one, outer_bases=one.outer_bases - bases, context=one.context - words)

    return list(map(own, table))


def _first_head(tokens: Sequence[RoleToken], vocabulary: Vocabulary) -> RoleToken | None:
    """The metric of a label's first phrase: "Revenue, net of interest expense" is revenue."""
    first = next((n for n, token in enumerate(tokens) if token.role is Role.METRIC), None)
    if first is None:
        return None
    stops = (n for n in range(first, len(tokens)) if tokens[n].role not in (Role.METRIC, Role.WORD))
    return head_of(tokens[: next(stops, len(tokens))], None, vocabulary)


def _union(sets: Iterable[Terms]) -> Terms:
    return NO_TERMS.union(*sets)


def _nearest_segments(outer: Sequence[_Words]) -> Terms:
    return next((part.segments for part in outer if part.segments), NO_TERMS)
