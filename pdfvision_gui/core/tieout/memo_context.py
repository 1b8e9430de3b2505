"""What a sentence of a memo leaves unsaid, taken from its list, its heading or the one before."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from pdfvision_gui.core.claims.memo import BlockKind
from pdfvision_gui.core.numbers.figures import Figure
from pdfvision_gui.core.tieout.assertions import Assertion
from pdfvision_gui.core.tieout.outline import MemoSentence
from pdfvision_gui.core.tieout.sentences import wording_of
from pdfvision_gui.core.tieout.subjects import (
    NO_TERMS,
    SEGMENTS,
    Subject,
    Terms,
    names_of,
    subject_of,
    terms_of,
)
from pdfvision_gui.core.tieout.timing import Timing, distinct
from pdfvision_gui.core.tieout.values import Kind
from pdfvision_gui.core.tieout.vocabulary import Role, RoleToken, Vocabulary
from pdfvision_gui.core.tieout.wording import Form, can_measure, fitted, head_of

_OF_SEGMENT = re.compile(r" of (?:the |its |that )?(?:segment|division)\b(?!s| profit| operating)")
_OF_A_PART = re.compile(r"(?i)\b(?:segment|division|unit)['’]s\b")
_THE_SEGMENT = re.compile(r"(?i)\b(?:the|this|that) (?:segment|division|unit)\b")
_EXPECTS = re.compile(r"\b(?:expects?|guides|forecasts)\b[^;]*\Z")
_SPENDS = re.compile(
    r"(?i)\b(?:(?:re)?invest(?:s|ed|ing)|spen(?:ds?|t|ding)|p(?:lough|low|our)ed)\b"
)


@dataclass(slots=True)
class _Paragraph:
    block: object = None
    terms: Terms = NO_TERMS
    """Of the sentence before."""
    segments: Terms = NO_TERMS
    """The ones last named."""
    is_of_segment: bool = False
    """A sentence has had a segment for its grammatical subject, so "it" is that segment."""
    topic: Terms = NO_TERMS
    """The segment that its first figure is of, or that of the paragraph before its list."""
    is_listing: bool = False
    leads_to: Terms = NO_TERMS
    """`topic`, if its last sentence leads into a list."""
    subject: Subject = field(default_factory=Subject)
    """That of the last sentence without a figure."""
    assertions: list[Assertion] = field(default_factory=list)


class MemoContext:
    """Follows a memo sentence by sentence. `tokens` cuts a text into its words."""

    def __init__(self, vocabulary: Vocabulary, tokens: Callable[[str], list[RoleToken]]) -> None:
        self._vocabulary, self._tokens = vocabulary, tokens
        self._paragraph = _Paragraph()
        self._headings: tuple[str, ...] = ()
        self._discussed = self._last_topic = NO_TERMS
        """The segments named under these headings, and the last that a sentence was about."""
        self.goal = ""
        """The last sentence that named a metric and gave no figure: what is being calculated."""

    def enter(self, sentence: MemoSentence) -> None:
        before = self._paragraph
        if sentence.block is not before.block:
            self._paragraph = _Paragraph(sentence.block)
            if sentence.block.kind is BlockKind.LIST_ITEM:
                self._paragraph.topic = before.topic if before.is_listing else before.leads_to
                self._paragraph.is_listing = True
        if sentence.headings != self._headings:
            self._headings, self._last_topic = sentence.headings, NO_TERMS
            self._discussed = names_of(self._tokens(" ; ".join(self._headings)), Role.SEGMENT)
        self._discussed |= names_of(self._tokens(sentence.text), Role.SEGMENT)

    def complete(self, assertion: Assertion, tokens: list[RoleToken]) -> None:
        sentence, wording = assertion.sentence, assertion.wording
        texts = (sentence.lead, *sentence.introductions, *sentence.headings)
        frames = [self._tokens(text) for text in texts if text]
        subject, assertion.discussed = wording.subject, self._discussed
        # In "US $13 billion, Europe $6 billion" that is no currency.
        may_be_us = sentence.text.startswith(("US $", "U.S. $"), assertion.figure.start)
        if may_be_us and subject.is_empty and not sentence.text[: assertion.figure.start].strip():
            subject = wording.subject = subject._replace(segments=frozenset({"us"}), text="US")
        if (
            assertion.follows
            and not subject.metrics
            and not (assertion.kind is Kind.PER_SHARE and assertion.follows.subject.guessed)
        ):
            subject = _with_metric(subject, assertion.follows.subject, firmly=True)
        elif subject.is_empty and self._is_share_of_segment(assertion, tokens):
            subject = subject._replace(segments=self._paragraph.segments)
        elif not subject.metrics and not (
            wording.other and wording.other.metrics and not subject.is_empty
        ):
            subject = self._from_context(assertion, frames)
        elif subject.metric == "margin":
            subject = self._margin(subject, assertion)
        elif subject.metric == "profit" and subject.segments and not subject.bases:
            subject = self._profit_named(subject, assertion)
        elif subject.metric == "ppe" and _SPENDS.search(sentence.text, 0, assertion.figure.start):
            subject = subject._replace(metrics=("capex",), spelled=NO_TERMS)
        elif subject.metric in ("acquisitions", "divestitures") and assertion.kind.is_ratio:
            # "Acquisitions added 3 points" to the growth of sales.
            subject = subject._replace(metrics=("revenue",), guessed=True, words=subject.spelled)
        if _is_total_of_segments(assertion, subject):
            subject = subject._replace(bases=subject.bases | {SEGMENTS})
        if wording.combined and wording.form in (Form.LEVEL, Form.SHARE):
            subject = self._sum_of_earlier(assertion) or _unless_total(subject)
        if wording.other and wording.of_that and (whole := self._last_level(assertion)):
            wording.other = whole.subject
        subject = self._scoped(subject, assertion, tokens)
        if _OF_A_PART.search(subject.text) and not (subject.segments or subject.likely_segments):
            # Whichever segment that is, the group's figure does not refute it.
            subject = subject._replace(guessed=True)
        if wording.other and _OF_SEGMENT.match(sentence.text, assertion.figure.end):
            named = (subject.likely_segments or subject.possible_segments) - subject.segments
            wording.other = wording.other._replace(segments=wording.other.segments or named)
        around = (terms_of(frame) | names_of(frame, Role.BASIS) for frame in frames)
        context = subject.context.union(self._paragraph.terms, *around)
        lead = self._tokens(sentence.lead)
        is_expected = _EXPECTS.search(sentence.text, 0, assertion.figure.start)
        if "forecast" in names_of(lead, Role.BASIS) or (is_expected and not wording.baseline):
            subject = subject._replace(bases=subject.bases | {"forecast"})
        if "forecast" in subject.bases:
            assertion.timing = self._ahead(assertion.timing)
        if (period := assertion.timing.period) and period.months <= 3:
            subject = subject._replace(bases=subject.bases - {"quarterly"})
        elif period and "quarterly" in subject.bases:
            likely = distinct([period.lasting(3), *assertion.timing.likely])
            assertion.timing = assertion.timing._replace(likely=likely)
        metric = self._vocabulary.metrics.get(subject.metric or "")
        if metric and metric.per_share and _looks_per_share(assertion.figure):
            assertion.kind = Kind.PER_SHARE
        elif metric and metric.unit == "per_share" and assertion.figure.unit.exponent > 0:
            # "Dividends of $2 a share, $3 billion in total"
            wholes = (
                k for k, m in self._vocabulary.metrics.items() if m.per_share == subject.metric
            )
            subject = subject._replace(metrics=tuple(wholes)[:1] or subject.metrics)
        if sentence.block.cell and not subject.metrics:
            subject = subject._replace(names=subject.words)
        if may_be_us:
            subject = subject._replace(possible_segments=subject.possible_segments | {"us"})
        wording.subject = fitted(
            subject._replace(context=context), assertion.kind, self._vocabulary
        )
        labels = (sentence.lead, *sentence.leading_in[:1], *sentence.headings[:1])
        is_own = (names_of(self._tokens(text), Role.OUTSIDE) for text in labels if len(text) < 80)
        wording.outside = wording.outside or any(is_own)

    def leave(self, sentence: MemoSentence, own: list[Assertion]) -> None:
        paragraph, tokens = self._paragraph, self._tokens(sentence.text)
        paragraph.terms = terms_of(tokens)
        last = own[-1].subject if own else Subject()
        named = last.segments or names_of(tokens, Role.SEGMENT)
        paragraph.segments = named or (NO_TERMS if last.whole else paragraph.segments)
        opening = next((t for t in tokens if t.role not in (Role.FILLER, Role.COMPANY)), None)
        if opening and opening.role not in (Role.PRONOUN, Role.PART):
            paragraph.is_of_segment = opening.role is Role.SEGMENT
        if own and not (paragraph.assertions or paragraph.is_listing):
            paragraph.topic = own[0].subject.segments
        if paragraph.is_of_segment and opening and opening.role is Role.SEGMENT:
            self._last_topic = frozenset({opening.name})
        self._last_topic = paragraph.topic or self._last_topic
        paragraph.leads_to = paragraph.topic if sentence.text.rstrip()[-1:] == ":" else NO_TERMS
        paragraph.subject = Subject() if own else self._subject(sentence.text, Kind.NUMBER)
        if not paragraph.subject.metrics:
            paragraph.subject = Subject()
        else:
            self.goal = sentence.text
        paragraph.assertions += own

    def _from_context(self, assertion: Assertion, frames: list[list[RoleToken]]) -> Subject:
        """A figure whose sentence names no metric has that of its list, or of the one before."""
        subject, sentence = assertion.subject, assertion.sentence
        framed = [subject_of(f, head_of(f, assertion.kind, self._vocabulary)) for f in frames]
        introduced = [self._subject(text, assertion.kind) for text in sentence.introductions]
        earlier = self._paragraph.assertions
        if _is_item(sentence) and not (earlier and subject.is_empty and not sentence.lead):
            named = next((frame for frame in introduced if frame.metrics), None)
            self._take_form(assertion, named is not None)
            if named and not named.guessed:
                return _with_metric(subject, named, firmly=True)
            words = NO_TERMS.union(*(frame.words for frame in introduced[:3]))
            subject = subject._replace(nearby=subject.nearby | words)
        if subject.is_empty and "organic" in subject.bases and not self._was_of_profit():
            return subject._replace(metrics=("revenue",))
        if subject.is_empty and earlier and self._paragraph.subject.is_empty:
            levels = (
                a
                for a in reversed(earlier)
                if a.follows is None or a.sentence is not a.follows.sentence
            )
            assertion.follows = next(levels, None)
            source = assertion.follows.subject if assertion.follows else subject
            if self._suits(source, assertion):
                return _with_metric(subject, source, firmly=self._refers_back(assertion))
            assertion.follows = None
        alike = (a.subject for a in reversed(earlier) if a.kind is assertion.kind)
        last = next(alike, earlier[-1].subject if earlier else Subject())
        sources = [s for s in (self._paragraph.subject, last, *framed) if self._suits(s, assertion)]
        metrics = [source.metric for source in sources if source.metric]
        if subject.is_empty and metrics:
            source = next(s for s in sources if s.metric)
            firmly = source is self._paragraph.subject or source in framed
            firmly = firmly and not self._vocabulary.metrics[source.metrics[0]].vague
            return _with_metric(subject, source, firmly=firmly or self._refers_back(assertion))
        if assertion.kind is Kind.PER_SHARE:
            return subject._replace(metrics=("eps", "dividend_per_share"), guessed=True)
        is_amount = assertion.kind is not Kind.NUMBER or subject.segments
        metrics = [
            key for key in metrics if is_amount and self._vocabulary.metrics[key].unit == "money"
        ]
        subject = subject._replace(nearby=subject.nearby | terms_of(self._tokens(sentence.lead)))
        if subject.segments:
            metrics.append("revenue")
        return subject._replace(
            metrics=tuple(dict.fromkeys(metrics[:1] + metrics[-1:])), guessed=bool(metrics)
        )

    def _was_of_profit(self) -> bool:
        """Else "organic growth" is that of sales."""
        last = [one.subject.metric or "" for one in self._paragraph.assertions[-1:]]
        return any(m.signed for key in last if (m := self._vocabulary.metrics.get(key)))

    def _ahead(self, timing: Timing) -> Timing:
        """Guidance "for the first quarter" is for the next such quarter, not the last."""
        later = timing.period.shifted(12) if timing.period else None
        is_open = not timing.stated or (later and later.months == 3)
        return timing._replace(likely=distinct([*timing.likely, later])) if is_open else timing

    def _is_share_of_segment(self, assertion: Assertion, tokens: list[RoleToken]) -> bool:
        """For "It makes up 55% of sales", in a paragraph about one segment."""
        other, paragraph = assertion.wording.other, self._paragraph
        is_share = bool(other and other.metrics and assertion.wording.form is Form.SHARE)
        return is_share and paragraph.is_of_segment and tokens[0].text == "It"

    def _sum_of_earlier(self, assertion: Assertion) -> Subject | None:
        """Make the figures just before it its addends, and return the subject of the last."""
        earlier = [*reversed(assertion.neighbours), *assertion.recent[:4]]
        kind = Kind.MONEY if assertion.wording.form is Form.SHARE else assertion.kind
        alike = [a for a in earlier if a.kind is kind and a.wording.form is Form.LEVEL]
        parts = [
            a.subject for a in alike if a.sentence is alike[0].sentence and not a.wording.baseline
        ]
        is_named = assertion.subject.spelled and not (
            assertion.subject.guessed or assertion.follows
        )
        if len(parts) < 2 or (
            is_named and any(p.metric != assertion.subject.metric for p in parts)
        ):
            return None
        last, *others = (part._replace(guessed=False) for part in parts)
        assertion.wording.addends, assertion.follows = tuple(others), None
        return last

    def _last_level(self, assertion: Assertion) -> Assertion | None:
        """What "that" stands for in "dividends took 60% of that"."""
        # "Of it" is what the same sentence has just named.
        is_it = " it" in assertion.sentence.text[assertion.figure.end :][:12]
        # But in "dividends of $5 million took 60% of it" they are the part.
        is_named = assertion.sentence.text[: assertion.figure.start].rstrip()[-1:].isalpha()
        earlier = [*reversed(assertion.neighbours if is_it else ()), *assertion.recent]
        levels = (a for a in earlier if a.wording.form is Form.LEVEL)
        amounts = (a for a in levels if not (a.wording.baseline or a.kind.is_ratio))
        return next((a for a in amounts if a is not assertion.follows or not is_named), None)

    def _refers_back(self, assertion: Assertion) -> bool:
        """As "That is up 5%" and "A year earlier it was $5 million" do, and a bare "Up 5%"."""
        tokens = self._tokens(assertion.sentence.text[: assertion.figure.start])
        if assertion.wording.form is not Form.LEVEL or assertion.wording.baseline:
            return True
        return any(t.role in (Role.PRONOUN, Role.PERIOD) for t in tokens) and not any(
            t.role in (Role.ACTION, Role.COMPANY) for t in tokens
        )

    def _suits(self, subject: Subject, assertion: Assertion) -> bool:
        return all(can_measure(key, assertion.kind, self._vocabulary) for key in subject.metrics)

    def _take_form(self, assertion: Assertion, has_metric: bool) -> None:
        """Under "Sales growth by region:", a percentage is a change."""
        wording, introductions = assertion.wording, assertion.sentence.introductions
        if wording.form is not Form.LEVEL or assertion.kind is not Kind.PERCENT or not has_metric:
            return
        for text in introductions[:3]:
            introduced = wording_of(self._tokens(text), Kind.PERCENT, self._vocabulary)
            if introduced.form is not Form.LEVEL:
                wording.form, wording.other = introduced.form, introduced.other
                wording.direction = -1 if assertion.figure.negative else introduced.direction
                return

    def _subject(self, text: str, kind: Kind) -> Subject:
        tokens = self._tokens(text)
        cut = next((n for n, t in enumerate(tokens) if t.role is Role.AS_SHARE), len(tokens))
        return subject_of(tokens[:cut], head_of(tokens[:cut], kind, self._vocabulary))

    def _margin(self, subject: Subject, assertion: Assertion) -> Subject:
        """A plain "margin" is that of the profit just named, as in the row above."""
        for earlier in assertion.recent[:4]:
            key = earlier.subject.metric or ""
            margin = self._vocabulary.ratio(key, "revenue")
            near = earlier.sentence.block is assertion.sentence.block or _is_item(
                assertion.sentence
            )
            if margin and near and self._vocabulary.metrics[key].signed:
                context = subject.context | earlier.subject.bases
                return subject._replace(metrics=(margin, "margin"), context=context)
        return subject

    def _profit_named(self, subject: Subject, assertion: Assertion) -> Subject:
        """After "EBITDA fell 5%", "Canada made $5 million" is about EBITDA."""
        earlier = [*reversed(assertion.neighbours), *reversed(self._paragraph.assertions)]
        last = earlier[0].subject if earlier else Subject()
        if last.metric not in ("ebitda", "ebit") or last.guessed:
            return subject
        return subject._replace(metrics=last.metrics, bases=last.bases)

    def _scoped(self, subject: Subject, assertion: Assertion, tokens: list[RoleToken]) -> Subject:
        """With the segments that its lead, its heading or the sentence before name."""
        sentence = assertion.sentence
        lead = names_of(self._tokens(sentence.lead), Role.SEGMENT)
        if lead and not (subject.segments or subject.whole):
            return subject._replace(segments=lead)
        frames = map(self._tokens, (sentence.lead, *sentence.leading_in, *sentence.headings))
        framed = next(filter(None, (names_of(frame, Role.SEGMENT) for frame in frames)), NO_TERMS)
        before = self._paragraph.segments
        if subject.whole and not subject.segments:
            return subject._replace(possible_segments=framed)
        opening = next((t for t in tokens if t.role is not Role.FILLER), tokens[0])
        refers_back = opening.role in (Role.PRONOUN, Role.PART) and (
            opening.text.lower() != "it" or self._paragraph.is_of_segment
        )
        likely = before if before and refers_back else framed if len(framed) == 1 else NO_TERMS
        if _THE_SEGMENT.search(sentence.text, 0, assertion.figure.start):
            likely = likely or self._last_topic or before
        if self._paragraph.is_listing:
            likely = likely or self._paragraph.topic
        likely = subject.likely_segments or likely
        so_far = (token for token in tokens if token.start < assertion.figure.start)
        possible = framed | before | names_of(so_far, Role.SEGMENT)
        return subject._replace(likely_segments=likely, possible_segments=possible - likely)


def _is_total_of_segments(assertion: Assertion, subject: Subject) -> bool:
    """The profit in the row "Total", under those of segments, may be their sum."""
    is_total = assertion.sentence.block.cell and subject.whole and not subject.segments
    is_profit = subject.metric in ("operating_income", "operating_margin", "ebitda", "profit")
    above = (one for one in assertion.recent if one.sentence.block.cell)
    return bool(is_total and is_profit) and any(one.subject.segments for one in above)


def _unless_total(subject: Subject) -> Subject:
    """In "together the two segments sold" we have not found the parts."""
    return subject if subject.whole or subject.segments else subject._replace(guessed=True)


def _looks_per_share(figure: Figure) -> bool:
    """Earnings of $2.76 are those of one share."""
    in_cents = figure.amount.numeral.decimals == 2 and not figure.unit.exponent
    return bool(figure.unit.currency) and in_cents and figure.size < 100


def _is_item(sentence: MemoSentence) -> bool:
    """It belongs to a list or a table, or is a line under one that ends with a colon."""
    is_line = sentence.introductions[:1] and sentence.introductions[0].rstrip().endswith(":")
    return sentence.block.kind in (BlockKind.LIST_ITEM, BlockKind.CELL) or bool(is_line)


def _with_metric(subject: Subject, source: Subject, *, firmly: bool) -> Subject:
    words = source.words if subject.is_empty else subject.words
    return subject._replace(
        metrics=source.metrics,
        guessed=source.guessed or not firmly,
        segments=subject.segments or (source.segments if subject.is_empty else NO_TERMS),
        bases=subject.bases or source.bases,
        words=words,
        nearby=subject.nearby | source.nearby,
        text=" ".join(dict.fromkeys(filter(None, (subject.text, source.text)))),
    )
