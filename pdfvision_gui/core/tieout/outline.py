"""A memo as sentences, each with its figures, its quotations and the words that frame it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as replaced
from itertools import pairwise

from pdfvision_gui.core.claims.memo import BlockKind, MarkKind, Memo, MemoBlock
from pdfvision_gui.core.facts.clauses import StatedFigure, read_sentence
from pdfvision_gui.core.numbers.declarations import declaration_in
from pdfvision_gui.core.numbers.figures import Figure, is_figure
from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.numbers.vocabulary import Measure, Unit
from pdfvision_gui.core.pacing import paced
from pdfvision_gui.core.periods.mentions import find_periods
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.core.text.sentences import split_sentences
from pdfvision_gui.core.tieout.citations import Citation, find_citations

_QUOTATION = re.compile(
    r"“([^“”]+)”|„([^„“”]+)[“”]|«([^«»]+)»|(?<![\w\"])\"(?=\S)([^\"]+)(?<=\S)\"(?!\w)"
    # Single marks are also apostrophes, so they must hold several words.
    r"|(?<![\w'’])[‘'](?=[^\W\d])((?:[^‘'’\s]|(?<=\w)['’](?=\w))+(?:\s(?:[^‘'’\s]|(?<=\w)['’](?=\w))+){2,})['’](?!\w)"
)
_LABEL = re.compile(r"(?![^:]{0,60}\([^):]{0,60}:)([^:.!?=\n]{1,60}):\s")
"""As in "Revenue: $5 million". The colon of "(2020: $4 million)" ends no label."""
_SUMS_UP = re.compile(r"(?i)(?:the )?bottom line ?[:.] (?=[^\W\d])")
"""Here the bottom line is no profit."""
_ITEM_NUMBER = re.compile(r"\d\d?(?:\.\d\d?)*[.)] ")
_HEADING_NUMBER = re.compile(r"\d\d?(?:\.\d\d?)*(?:[.)] | (?=[A-Z]))")
_ENDS_LINE = re.compile(r"(?:[\d%)]|illion|[.:!?])[ \t]*\Z")
_ENDS_IN_ABBREVIATION = re.compile(
    r"\A(?:[A-Z&]\S* ){0,4}(?:(?:[A-Z]\.){2}|(?:Inc|Corp|Co|Ltd)\.)\Z"
)
_STROKE = re.compile(r"(?<=[\d%])/(?=[\d$(])")
_RESTATED = re.compile(r"(\.\d+) or (?=[\d.]+ ?%)")
_DATE = re.compile(r"\b\d\d?/\d\d?/\d{2,4}\b")
_ASIDE = re.compile(r"\(([^()]*)\)")
_UNIT_OF_SENTENCE = re.compile(r"(?i)\bin (?:USD |US\$ ?|[$€£] ?)?(?:thousand|[mb]illion)s\b")
_SHARE_SIGN = re.compile(r"\(%\)|, ?%\Z|\bin %")
_LONGEST_SENTENCE = 2_000
_LONGEST_LEAD = 40
_LONGEST_NAME = 12


@dataclass(frozen=True, slots=True)
class MemoSentence:
    """A table's cell is a sentence too, which starts with the names of its row and column."""

    text: str
    """With blanks in place of citations and of the words that it quotes."""
    written: str
    """As a reader sees it."""
    origins: Sequence[int]
    """For each character of `text`, its place in the memo; -1 for the names of a cell."""
    block: MemoBlock
    lead: str = ""
    """The label that its paragraph opens with, such as "Q4" in "Q4: sales were"."""
    introductions: tuple[str, ...] = ()
    """What leads into its list or table, the nearest first."""
    headings: tuple[str, ...] = ()
    """The nearest first."""
    stated: list[StatedFigure] = field(default_factory=list)
    quotations: list[tuple[Span, str]] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    """Like `quotations`, with spans of the memo."""

    @property
    def span(self) -> Span:
        return Span(next(at for at in self.origins if at >= 0), self.origins[-1] + 1)

    @property
    def leading_in(self) -> list[str]:
        """The introductions that are written as such, and not just the sentence before a list."""
        return [text for text in self.introductions if text.rstrip()[-1:] not in ".!?"]

    def span_of(self, figure: Figure) -> Span:
        return Span(self.origins[figure.start], self.origins[figure.end - 1] + 1)


def memo_of(sentence: str) -> Memo:
    """A row's sentence or a query as a memo. No character of it is markup."""
    return Memo("", sentence, (MemoBlock(BlockKind.PARAGRAPH, Span(0, len(sentence))),))


def read_outline(memo: Memo) -> list[MemoSentence]:
    return list(paced(_Outline(memo).sentences()))


class _Outline:
    def __init__(self, memo: Memo) -> None:
        self._memo = memo
        self._style = Style.of(memo.text)._replace(pence=True)
        self._headings: list[tuple[int, str]] = []
        self._introductions: list[tuple[int, str]] = []
        """With the depth of the list item that each is; 0 for a paragraph."""
        self._tables: dict[int, _Grid] = defaultdict(_Grid)
        self._notes: dict[str, list[Citation]] = {}
        for block in memo.blocks:
            if block.cell:
                self._tables[block.cell.table].add(block, memo.shown(block.span).text)
            elif block.kind is BlockKind.FOOTNOTE:
                self._notes[block.label] = find_citations(memo.shown(block.span).text, bare=True)

    def sentences(self) -> Iterator[MemoSentence]:
        previous: MemoBlock | None = None
        for block in self._memo.blocks:
            if block.kind is BlockKind.HEADING:
                self._introductions.clear()
            elif block.kind is BlockKind.LIST_ITEM:
                self._introductions = [i for i in self._introductions if i[0] < block.level]
            elif not block.cell and not (previous and self._introduces(previous)):
                self._introductions.clear()
            found = list(self._cell(block) if block.cell else self._paragraph(block))
            yield from found
            if found and not block.cell:
                self._remember(block, found)
            previous = block

    def _introduces(self, block: MemoBlock) -> bool:
        ends = self._memo.shown(block.span).text.rstrip().endswith(":")
        return ends and block.kind is not BlockKind.HEADING

    def _remember(self, block: MemoBlock, sentences: list[MemoSentence]) -> None:
        last = sentences[-1]
        if level := self._heading_level(block, sentences):
            self._headings = [*(h for h in self._headings if h[0] < level), (level, last.text)]
        elif block.kind is BlockKind.LIST_ITEM:
            self._introductions.append((block.level, last.text))
        else:
            self._introductions = [*self._introductions[-1:], (0, last.text)]

    def _heading_level(self, block: MemoBlock, sentences: list[MemoSentence]) -> int:
        """Plain text and e-mail have their headings as short lines without a full stop."""
        if block.kind is BlockKind.HEADING:
            return block.level
        only = sentences[0]
        text = only.text.strip()
        if text.lower().startswith(("subject:", "re:")):
            return 1
        is_open = text[-1:] not in ".,:!?" or _ENDS_IN_ABBREVIATION.search(text)
        short = len(text) <= _LONGEST_LEAD + 20 and is_open and "=" not in text
        is_line = block.kind is BlockKind.PARAGRAPH and len(sentences) == 1 and not only.stated
        return 7 if is_line and short else 0

    def _paragraph(self, block: MemoBlock) -> Iterator[MemoSentence]:
        shown = self._memo.shown(block.span)
        quotations = list(_quotations(shown.text))
        masked = _blanked(shown.text, quotations, "_")
        cited = find_citations(masked, bare=block.kind is BlockKind.FOOTNOTE)
        masked = _blanked(masked, [citation.span for citation in cited], " ")
        # A name in quotation marks may be the subject of the figure beside it.
        passages = [span for span in quotations if not _is_name(shown.text[slice(*span)])]
        readable = _blanked(shown.text, [*passages, *(citation.span for citation in cited)], " ")
        numbering = _HEADING_NUMBER if block.kind is BlockKind.HEADING else _ITEM_NUMBER
        unread = [
            Span(*m.span()) for m in (_SUMS_UP.match(readable), numbering.match(readable)) if m
        ]
        masked, readable = _blanked(masked, unread, " "), _blanked(readable, unread, " ")
        citations = [c._replace(span=shown.span(*c.span)) for c in cited] + self._noted(block)
        introductions = tuple(text for _, text in reversed(self._introductions))
        lead, sentences = "", []
        for line in _lines(masked):
            spans = [
                piece for span in split_sentences(masked, line) for piece in _cut(masked, span)
            ]
            label = _LABEL.match(masked, line.start, line.end)
            lead = label[1] if label else self._bold_lead(block) if not line.start else ""
            for start, end in spans:
                text = readable[start:end]
                sentence = MemoSentence(
                    text,
                    " ".join(shown.text[start:end].split()),
                    shown.origins[start:end],
                    block,
                    lead,
                    introductions,
                    self._heading_texts(block),
                    self._figures(text, (*_UNIT_OF_SENTENCE.findall(text), *introductions[:1])),
                    [
                        (shown.span(*quoted), " ".join(shown.text[slice(*quoted)].split()))
                        for quoted in quotations
                        if start <= quoted.start < end
                    ],
                )
                sentences.append(sentence)
            if spans and masked[: line.end].rstrip()[-1:] == ":":
                introductions = (sentences[-1].text, *introductions[:2])
        for citation in citations:
            before = [s for s in sentences if s.origins[0] < citation.span.start] or sentences
            if before:
                before[-1].citations.append(citation)
        return iter(sentences)

    def _heading_texts(self, block: MemoBlock) -> tuple[str, ...]:
        above = block.level if block.kind is BlockKind.HEADING else 99
        return tuple(text for level, text in reversed(self._headings) if level < above)

    def _bold_lead(self, block: MemoBlock) -> str:
        bold = next((m for m in self._memo.marks_in(block.span) if m.kind is MarkKind.BOLD), None)
        if not bold or self._memo.shown(Span(block.span.start, bold.span.start)).text.strip():
            return ""
        text = self._memo.shown(bold.span).text
        return text if len(text) <= _LONGEST_LEAD and not _SUMS_UP.match(f"{text} a") else ""

    def _noted(self, block: MemoBlock) -> list[Citation]:
        """The citations in the footnotes that a block refers to, at the place of each mark."""
        return [
            citation._replace(span=mark.span)
            for mark in self._memo.marks_in(block.span)
            if mark.kind is MarkKind.NOTE
            for citation in self._notes.get(mark.text, ())[:1]
        ]

    def _cell(self, block: MemoBlock) -> Iterator[MemoSentence]:
        assert block.cell
        grid, shown = self._tables[block.cell.table], self._memo.shown(block.span)
        if block.cell.header or not shown.text.strip():
            return
        names, frames = grid.names(block), grid.frames(block)
        introductions = (*frames, *(text for _, text in reversed(self._introductions)))
        prefix = " ".join(_without_units(name) for name in names).replace(":", " ") + ": "
        quotations = list(_quotations(shown.text))
        cited = find_citations(shown.text)
        own = _blanked(shown.text, [*quotations, *(citation.span for citation in cited)], " ")
        text = prefix + own
        stated = self._figures(text, (*names, *introductions, *self._heading_texts(block)[:1]))
        place = block.span.end, block.span.end
        yield MemoSentence(
            text,
            f"{', '.join(names)}: {shown.text}" if names else shown.text,
            [-1] * len(prefix) + list(shown.origins),
            block,
            "",
            introductions,
            self._heading_texts(block),
            [one for one in stated if one.figure.start >= len(prefix)],
            [(shown.span(*quoted), shown.text[slice(*quoted)]) for quoted in quotations],
            [c._replace(span=Span(*place)) for c in cited or grid.citations(block)]
            + self._noted(block),
        )

    def _figures(self, text: str, frames: Sequence[str]) -> list[StatedFigure]:
        if "=" in text and not _DATE.search(text):
            # In a calculation 155/7,017 is no date and no fraction.
            text = _STROKE.sub("÷", text)
        # "0.07 or 7%" is no range, whose ends would share the percent sign.
        text = _RESTATED.sub(lambda restated: f"{restated[1]} ,  ", text)
        stated = read_sentence(text, self._style)
        return [replaced(one, figure=_in_unit(one, frames)) for one in stated]


class _Grid:
    """One table of the memo."""

    def __init__(self) -> None:
        self._headers: dict[int, list[str]] = defaultdict(list)
        self._rows: dict[int, dict[int, str]] = defaultdict(dict)
        self._sections: dict[int, str] = {}

    def add(self, block: MemoBlock, text: str) -> None:
        cell = block.cell
        assert cell
        if cell.header:
            for column in range(cell.column, cell.column + cell.column_span):
                self._headers[column].append(text)
        else:
            for row in range(cell.row, cell.row + cell.row_span):
                self._rows[row][cell.column] = text

    def names(self, block: MemoBlock) -> list[str]:
        """The words to the left of a cell, and those over it."""
        assert block.cell
        row, column = self._rows[block.cell.row], block.cell.column
        labels = [text for at, text in row.items() if at < column and _is_label(text)]
        return [*labels[:2], *self._headers[column]] if column else []

    def frames(self, block: MemoBlock) -> list[str]:
        """The section that its row is in, the corner, and the periods of all columns."""
        assert block.cell
        section = [self._section(block.cell.row)]
        periods = ", ".join(
            text[mention.start : mention.end]
            for texts in self._headers.values()
            for text in texts
            for mention in find_periods(text)
        )
        return list(filter(None, (*section, " ".join(self._headers[0]), periods)))

    def citations(self, block: MemoBlock) -> list[Citation]:
        """Those that fill a cell of the same row, as under "Source"."""
        assert block.cell
        texts = self._rows[block.cell.row].values()
        return [citation for text in texts for citation in find_citations(text, bare=True)][:1]

    def _section(self, row: int) -> str:
        if not self._sections:
            section = ""
            for number, cells in sorted(self._rows.items()):
                if list(cells) == [0]:
                    section = cells[0]
                self._sections[number] = section
        return self._sections[row]


def _is_label(text: str) -> bool:
    mentions = find_periods(text)
    return bool(mentions) or (bool(re.search(r"[^\W\d][&/]?[^\W\d]", text)) and not is_figure(text))


def _without_units(name: str) -> str:
    """For "Revenue ($M)". Other brackets go too, since they would end the clause."""

    def kept(aside: re.Match[str]) -> str:
        declared = declaration_in(aside[0])
        return " " if declared.scales or declared.currency or aside[1] == "%" else f" {aside[1]} "

    return (
        _ASIDE.sub(kept, name).replace(",", " ")
        if not find_periods(name)
        else _ASIDE.sub(kept, name)
    )


def _in_unit(stated: StatedFigure, frames: Sequence[str]) -> Figure:
    """The figure in the unit that its table's header or its introduction declares."""
    figure = stated.figure
    if figure.amount.is_complete or figure.in_words:
        return figure
    unit = figure.unit
    for frame in frames:
        declared = declaration_in(frame)
        if _SHARE_SIGN.search(frame) and figure.is_bare:
            unit = unit._replace(measure=Measure.PERCENT)
        elif declared.exponent is None and not declared.currency:
            continue
        elif not stated.per_share:
            unit = Unit(declared.exponent or 0, unit.currency or declared.currency)
        break
    amount = replaced(figure.amount, unit=unit)
    return figure._replace(amount=amount, step=figure.step.scaleb(unit.exponent))


def _quotations(text: str) -> Iterator[Span]:
    for match in _QUOTATION.finditer(text):
        assert match.lastindex
        start, quoted = match.start(match.lastindex), match[match.lastindex]
        # American writers put their own comma or full stop inside the marks.
        words = quoted.strip().rstrip(",.;") if "..." not in quoted[-4:] else quoted.strip()
        if re.search(r"[^\W\d]", words) and not is_figure(words):
            start += quoted.index(words)
            yield Span(start, start + len(words))


def _is_name(quoted: str) -> bool:
    return (
        len(quoted.split()) <= _LONGEST_NAME
        and quoted.lstrip("(")[:1].isupper()
        and not re.search(r"\d", quoted)
    )


def _blanked(text: str, spans: Sequence[Span], blank: str) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = blank * (end - start)
    return "".join(characters)


def _lines(text: str) -> Iterator[Span]:
    """The paragraph, cut where a line break is no mere wrapping, as between steps of a sum."""
    lines = [Span(*match.span()) for match in re.finditer(r"[^\n]+", text)]
    start = 0
    for line, following in pairwise(lines):
        this, after = text[slice(*line)], text[slice(*following)].lstrip()
        is_step = "=" in this or "=" in after or _LABEL.match(after)
        is_title = len(this) <= _LONGEST_LEAD and _LABEL.match(this)
        opens = not after[:1].islower()
        if opens and (
            is_step
            or ((_ENDS_LINE.search(this) or is_title) and after[:1].isupper())
            or this.endswith(":")
        ):
            yield Span(start, line.end)
            start = following.start
    yield Span(start, len(text))


def _cut(text: str, span: Span) -> Iterator[Span]:
    """A run of text without any full stop is read in pieces, to keep the time linear."""
    start = span.start
    while span.end - start > _LONGEST_SENTENCE:
        limit = start + _LONGEST_SENTENCE
        breaks = (text.rfind(mark, start + 1, limit) for mark in ("; ", ", ", " "))
        end = next((at + 1 for at in breaks if at > 0), limit)
        yield Span(start, end)
        start = end
    yield Span(start, span.end)
