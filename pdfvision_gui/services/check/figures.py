"""Check the figures of a memo, or of a row's sentence, by subject and period."""

from __future__ import annotations

import re
import threading
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from pdfvision_gui.core.claims.memo import Memo
from pdfvision_gui.core.claims.model import (
    Check,
    Claim,
    ClaimKind,
    Correction,
    Derivation,
    InvalidClaim,
    Status,
)
from pdfvision_gui.core.numbers.figures import find_figures, is_figure
from pdfvision_gui.core.search.hit import Hit, Origin
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.core.tieout.assertions import Assertion
from pdfvision_gui.core.tieout.claims import claims_of, selected_claim, sentences_for
from pdfvision_gui.core.tieout.companies import Company, CompanyReader, companies_of, covering
from pdfvision_gui.core.tieout.corrections import calculated, corrected
from pdfvision_gui.core.tieout.descriptions import SourceDescriptions, describe
from pdfvision_gui.core.tieout.lookup import FactLookup, SourceIndex
from pdfvision_gui.core.tieout.memo_reader import read_assertions
from pdfvision_gui.core.tieout.outline import MemoSentence, memo_of, read_outline
from pdfvision_gui.core.tieout.reasons import memo_says, source_says
from pdfvision_gui.core.tieout.resolver import Focus
from pdfvision_gui.core.tieout.values import SourceFact
from pdfvision_gui.core.tieout.verdicts import Auditor, Ruling, claims_negative
from pdfvision_gui.services.check.statuses import pages_named
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.facts import (
    cache_kind,
    document_calendar,
    document_company,
    document_facts,
    fact_hit,
)
from pdfvision_gui.services.search.files import ocr_where_needed
from pdfvision_gui.services.vocabulary import load_vocabulary

_BEST_FIRST = (Status.CONFIRMED, Status.DIFFERS, Status.NEEDS_REVIEW, Status.NOT_FOUND)
_indexes: WeakKeyDictionary[Document, tuple[str, SourceIndex]] = WeakKeyDictionary()
"""A run over a thousand rows makes a thousand checkers, which share these."""


def find_claims(memo: Memo) -> list[Claim]:
    """Each figure, quotation and other statement of the memo, in order."""
    return claims_of(memo, read_outline(memo))


def claim_at(memo: Memo, span: Span) -> Claim:
    """The claim that a person makes by selecting words of the memo."""
    return selected_claim(memo, read_outline(memo), span)


def is_sentence(text: str) -> bool:
    """Whether a query says what its figure is about, as "2018 revenue was $32.8 billion" does."""
    figures = find_figures(text)
    words = re.findall(r"[^\W\d]{2,}", text[: figures[0].start]) if figures else []
    return bool(figures) and not is_figure(text) and (bool(words) or len(text.split()) > 4)


class _Audit(NamedTuple):
    """The memo as it reads against the sources of one company."""

    auditor: Auditor
    starts: list[int]
    """Where each of the auditor's assertions starts in the memo."""


class FigureChecker:
    """Checks claims against `documents`. Keep one for each memo: it remembers its work."""

    def __init__(
        self,
        documents: Sequence[Document],
        memo: Memo | None = None,
        *,
        ocr: Ocr | None = None,
        cancel: threading.Event | None = None,
    ) -> None:
        self._documents, self._memo = documents, memo
        self._ocr, self._cancel = ocr, cancel
        self._audits: dict[Company, _Audit] = {}
        self._scans: dict[int, Ocr] = {}
        self._covering: dict[Company, list[int]] = {}
        self._hits: dict[tuple[int, int], Hit] = {}

    def check(self, claim: Claim) -> Check:
        """A figure of the memo, or a row with a figure and a sentence."""
        if not (self._memo and claim.span):
            return self._row(claim)
        checks = []
        for company in self._companies_for(claim.span):
            assertion = self._assertion_at(company, claim.span)
            if assertion is None:
                return self._row(claim)
            checks.append(self._checked(claim, self._audit(company).auditor, assertion))
        return _best_of(checks)

    def search(self, sentence: str) -> list[Check]:
        """A check for each figure of a sentence that was typed into a search."""
        memo = memo_of(sentence)
        checker = self._for(memo)
        return [checker.check(c) for c in find_claims(memo) if c.kind is ClaimKind.FIGURE]

    def sources_for(self, claim: Claim) -> list[Document]:
        """The documents that a claim is about, the likeliest first; all, if it does not say."""
        if len(self._documents) == 1 or not (self._memo and claim.span):
            return list(self._documents)
        companies = self._companies_for(claim.span)
        return [self._documents[n] for company in companies for n in self._sources_of(company)]

    def _for(self, memo: Memo) -> FigureChecker:
        return FigureChecker(self._documents, memo, ocr=self._ocr, cancel=self._cancel)

    def _row(self, claim: Claim) -> Check:
        """The row's figure in the place that it has, or is given, in the row's sentence."""
        checks = []
        for text, span in sentences_for(claim.figure or claim.cited or "", claim.statement or ""):
            checker = self._for(memo_of(text))
            if not checker._assertion_at(checker._companies_for(span)[0], span):
                reason = f"{text[span.start : span.end]} is not read as a figure in this sentence."
                return Check(claim, Status.NEEDS_REVIEW, reason)
            checks.append(checker.check(replace(claim, span=span, kind=ClaimKind.FIGURE)))
        return replace(min(checks, key=lambda check: check.status.rank), claim=claim)

    # The memo and its sources

    @cached_property
    def _sentences(self) -> list[MemoSentence]:
        return read_outline(self._memo) if self._memo else []

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [sentence.span.start for sentence in self._sentences]

    @cached_property
    def _companies(self) -> list[Company]:
        if len(self._documents) == 1:
            return [Company((), (0,))]
        return companies_of([document_company(document, self._ocr) for document in self._documents])

    @cached_property
    def _company_reader(self) -> CompanyReader:
        return CompanyReader(self._companies, self._sentences)

    def _companies_for(self, span: Span) -> list[Company]:
        at = bisect_right(self._sentence_starts, span.start) - 1
        if len(self._companies) == 1 or at < 0:
            return self._companies
        sentence = self._sentences[at]
        return self._company_reader.about(sentence, bisect_right(sentence.origins, span.start) - 1)

    def _sources_of(self, company: Company) -> list[int]:
        if len(company.sources) == 1:
            return list(company.sources)
        if company not in self._covering:
            calendars = {
                n: document_calendar(self._documents[n], self._ocr) for n in company.sources
            }
            self._covering[company] = covering(calendars, self._memo.text if self._memo else "")
        return self._covering[company]

    def _audit(self, company: Company) -> _Audit:
        if company not in self._audits:
            indexes = {number: self._index(number) for number in self._sources_of(company)}
            lookup = FactLookup(indexes, load_vocabulary()[0])
            assertions = read_assertions(self._sentences, lookup.glossary, lookup.calendar)
            starts = [assertion.span.start for assertion in assertions]
            self._audits[company] = _Audit(Auditor(lookup, assertions), starts)
        return self._audits[company]

    def _index(self, number: int) -> SourceIndex:
        document, (vocabulary, version) = self._documents[number], load_vocabulary()
        ocr = self._ocr_of(number)
        kind = cache_kind(f"descriptions:{version}", ocr)
        known = _indexes.get(document)
        if known is None or known[0] != kind:
            facts = document_facts(document, ocr, self._cancel)
            described = document.cached(
                kind, SourceDescriptions, lambda: describe(facts, vocabulary)
            )
            known = _indexes[document] = kind, SourceIndex(facts, described)
        return known[1]

    def _ocr_of(self, number: int) -> Ocr | None:
        """For the scanned pages of a source, and no others."""
        if self._ocr and number not in self._scans:
            self._scans[number] = ocr_where_needed(self._documents[number], self._ocr)
        return self._scans.get(number)

    def _assertion_at(self, company: Company, span: Span) -> Assertion | None:
        auditor, starts = self._audit(company)
        at = bisect_right(starts, span.end - 1) - 1
        found = auditor.assertions[at] if at >= 0 else None
        return found if found and found.span.end > span.start else None

    # From a ruling to a check

    def _checked(self, claim: Claim, auditor: Auditor, assertion: Assertion) -> Check:
        correction, lookup = claim.correction or Correction(), auditor.lookup
        read = corrected(assertion, correction, lookup)
        if correction.operands:
            places = [self._place_of(hit) for hit in correction.operands]
            ruling = auditor.ruling_on(read, calculated(correction.operator, places))
        else:
            ruling = auditor.ruling(read, self._focus(claim, correction))
        value = ruling.answer.value if ruling.answer else None
        operands = value.operands if value else ()
        hits = tuple(map(self._hit, dict.fromkeys((*operands, *ruling.candidates))))
        derivation = None
        if value and not value.is_printed:
            derivation = Derivation(value.formula, float(value.number), hits[: len(operands)])
        status, reason = _at_cited_pages(
            ruling, claim.pages, [place.fact.page for place in operands]
        )
        return Check(
            claim,
            status,
            reason,
            hits[0].file if hits else None,
            hits[0].sha256 if hits else None,
            hits,
            derivation=derivation,
            memo_says=memo_says(read, lookup.calendar, negative=claims_negative(read, lookup)),
            source_says=source_says(value, read, lookup.calendar) if value else None,
        )

    def _focus(self, claim: Claim, correction: Correction) -> Focus | None:
        if correction.excluded:
            excluded = {(hit.sha256, hit.page) for hit in correction.excluded}

            def excludes(place: SourceFact) -> bool:
                on_page = (self._documents[place.source].file.sha256, place.fact.page) in excluded
                return on_page and correction.excludes(self._hit(place))

            return Focus(claim.pages, excludes)
        return Focus(claim.pages) if claim.pages else None

    def _hit(self, place: SourceFact) -> Hit:
        key = place.source, id(place.fact)
        if key not in self._hits:
            hit = fact_hit(self._documents[place.source], place.fact, self._ocr_of(place.source))
            self._hits[key] = replace(hit, origin=Origin.CHECK)
        return self._hits[key]

    def _place_of(self, hit: Hit) -> SourceFact:
        """The fact under a cell that a person picked."""
        for number, document in enumerate(self._documents):
            if (document.file.sha256, document.file.attachment) == (hit.sha256, hit.attachment):
                for fact in self._index(number).source.facts:
                    if fact.page == hit.page and fact.box.contains(*hit.bbox.centre):
                        return SourceFact(number, fact)
        raise InvalidClaim(
            f"The figure picked on page {hit.page} is not in the sources as they are now.",
            "Pick it again.",
        )


def _at_cited_pages(
    ruling: Ruling, cited: Sequence[int], pages: Sequence[int]
) -> tuple[Status, str]:
    """A calculation may draw on other pages too, as long as one operand is where it was cited."""
    if ruling.status is Status.CONFIRMED and cited and set(cited).isdisjoint(pages):
        return (
            Status.ELSEWHERE,
            f"{ruling.reason[:-1]}, but the citation is to {pages_named(cited)}.",
        )
    return ruling.status, ruling.reason


def _best_of(checks: Sequence[Check]) -> Check:
    """Of the checks against several companies, none of which the memo names."""
    statuses = [Status.CONFIRMED if c.status is Status.ELSEWHERE else c.status for c in checks]
    best = checks[min(range(len(checks)), key=lambda at: _BEST_FIRST.index(statuses[at]))]
    if best.status is Status.DIFFERS and len(checks) - statuses.count(Status.NOT_FOUND) > 1:
        reason = f"{best.reason[:-1]}, but the memo does not say which company it means."
        return replace(best, status=Status.NEEDS_REVIEW, reason=reason)
    return best
