"""The text around a table that belongs to it: headings, a unit line, a caption."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from pdfvision_gui.core.numbers.declarations import is_unit_line
from pdfvision_gui.core.tables.detection import INTRODUCES
from pdfvision_gui.core.tables.phrases import CAPTION, TextLine
from pdfvision_gui.core.text.flow import is_prose

CONTINUED = re.compile(r"(?i)\bcont(?:inued|['’]?d)\b")

_RUNNING = re.compile(f"{CONTINUED.pattern}|^notes to ")
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{2}\.) (?=[A-Z])")
_WIDEST_GAP = 3.2
_MOST_LINES = 6
_UNIT_NOTE = re.compile(
    r"(?i)(?:(?:notes?:|\*) ?(?:all )?|all )(?:\w+ )?(?:figures|amounts|values|numbers|data) "
    r"(?:are )?(?:\w+ )?in "
)
_ONLY_PERIOD = re.compile(
    r"(?i)(?:for (?:each of )?the |as (?:of|at) |at )?(?:[\w-]+ ){0,5}(?:ended|ending)\b.*"
    r"|(?:as (?:of|at) |at )?[a-z]+ \d\d?(?:,.*)?|unaudited|table of contents"
    r"|(?:(?:fiscal|year|fy|q[1-4]|\w+ quarter) ?){0,2}(?:19|20)\d\d:?"
)

_COMPANY = re.compile(
    r"(?i).{0,50}\b(?:inc|incorporated|corp|corporation|company|co|plc|ltd|limited|ag|n\.?v|s\.?a)\.?"
    r"(?:,? and (?:its )?(?:consolidated )?subsidiar(?:ies|y companies)\.?)?"
)

Paragraph = list[TextLine]


def paragraphs_above(lines: Sequence[TextLine], first: TextLine) -> list[Paragraph]:
    """Of the `lines` over a table, the headings, unit line or sentence that lead into it."""
    found: list[Paragraph] = []
    edge = first
    blocks = _blocks_upward(lines)
    for block, higher in pairwise([*blocks, []]):
        if block[-1].gap_to(edge) > _WIDEST_GAP:
            break
        captions = [index for index, line in enumerate(block) if CAPTION.match(line.text)]
        if captions and len(block) - captions[-1] <= 2 * _MOST_LINES:
            return [*_by_style(block[captions[-1] :]), *found]
        if len(block) + sum(map(len, found)) > _MOST_LINES or sum(map(_is_running, block)) > 3:
            ending = block[-2:] if _is_running(block[-1]) else block[-3:]
            if ending[0].text[0].islower() and not any(". " in line.text for line in ending):
                ending = block[-4:]
            text = " ".join(line.text for line in ending)
            leads_in = INTRODUCES.search(text) or not text.endswith(".")
            only_asides = all(_is_aside(paragraph) for paragraph in found)
            return [*_by_style(ending), *found] if leads_in and only_asides else found
        # Over a sentence that leads in, only a heading still belongs to the table.
        if found and _is_running(edge) and block[-1].text.endswith("."):
            break
        found[:0], edge = _by_style(block), block[0]
        untitled = _is_aside(found[0]) or _is_sentence(found[0]) or all(map(_names_owner, found))
        if not (untitled or _gives_period_or_unit(higher)):
            break
    return found


def _gives_period_or_unit(block: Paragraph) -> bool:
    """Headings over the nearest one still belong to the table if they say that."""
    are_headings = len(block) <= 3 and not any(map(_is_running, block))
    return are_headings and any(
        is_unit_line(line.text) or (line.bold and re.search(r"\b20\d\d\b", line.text))
        for line in block
    )


def paragraphs_below(lines: Sequence[TextLine], last: TextLine, *, named: bool) -> list[Paragraph]:
    """Papers name a table underneath it, and statisticians give its unit there."""
    if not lines or last.gap_to(lines[0]) > _WIDEST_GAP:
        return []
    if named or not CAPTION.match(lines[0].text):
        return [[line] for line in lines[:3] if _UNIT_NOTE.match(line.text)]
    block = lines[0].rows[0].block
    return [list(takewhile(lambda line: line.rows[0].block == block, lines[:4]))]


def title_among(above: list[Paragraph], below: list[Paragraph]) -> list[Paragraph]:
    """A caption, or else the nearest heading, or else the sentence that leads in."""
    for paragraphs in (above, below):
        for index, paragraph in enumerate(paragraphs):
            if CAPTION.match(paragraph[0].text):
                # "Table 4" may have its name on a line of its own.
                names = [other for other in paragraphs[index + 1 :] if not _names_owner(other)]
                return [paragraph, *names[:1]] if len(_text(paragraph)) <= 14 else [paragraph]
    telling = [p for p in above if not _is_aside(p) and any(map(str.isalpha, _text(p)))]
    headings = [p for p in telling if not _is_sentence(p) and not _text(p)[0].islower()]
    lead_ins = [p for p in telling if _text(p).endswith(":") or INTRODUCES.search(_text(p))]
    # The company's name and a running header say little.
    fresh = [
        paragraph
        for paragraph in headings
        if not _RUNNING.search(_text(paragraph)) and not _names_owner(paragraph)
    ]
    return [list(map(_without_owner, p)) for p in (fresh or lead_ins or headings)[-1:]]


def shortened(title: str) -> str:
    """Of a paragraph that leads in, only the sentence that does."""
    if CAPTION.match(title) or not title.endswith((".", ":")):
        return title
    sentences = _SENTENCE_END.split(title)
    return next(filter(INTRODUCES.search, reversed(sentences)), sentences[-1])


def _text(paragraph: Paragraph) -> str:
    return " ".join(line.text for line in paragraph)


def _blocks_upward(lines: Sequence[TextLine]) -> list[Paragraph]:
    blocks: list[Paragraph] = []
    for line in reversed(lines):
        if blocks and line.gap_to(blocks[-1][0]) < 0.6:
            blocks[-1].insert(0, line)
        else:
            blocks.append([line])
    return blocks


def _by_style(block: Paragraph) -> list[Paragraph]:
    """A company's name, a statement's and its unit line stand as close as a sentence's lines."""
    paragraphs = [block[:1]]
    for line in block[1:]:
        above = paragraphs[-1][-1]
        is_alike = above.bold == line.bold and abs(above.size - line.size) < 0.08 * line.size
        is_open = above.text.count("(") > above.text.count(")")
        wraps = _is_running(above) and not _is_aside([line]) and not above.text.isupper()
        if is_open or line.text[0].islower() or (is_alike and wraps):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _is_running(line: TextLine) -> bool:
    return len(line.text) > 60 and is_prose(line.text)


def _is_sentence(paragraph: Paragraph) -> bool:
    text = _text(paragraph)
    return text.endswith((".", ":")) and (
        _is_running(paragraph[0]) or bool(INTRODUCES.search(text))
    )


def _names_owner(paragraph: Paragraph) -> bool:
    text = _text(paragraph)
    return _is_aside(paragraph) or (
        len(paragraph[0].phrases) == 1 and bool(_COMPANY.fullmatch(text))
    )


def _without_owner(line: TextLine) -> TextLine:
    names = [phrase for phrase in line.phrases if not _COMPANY.fullmatch(phrase.text)]
    return TextLine(names, line.rows) if names else line


def _is_aside(paragraph: Paragraph) -> bool:
    """It gives the unit or the period, and does not say what the table is."""
    text = _text(paragraph)
    is_bracketed = text.startswith("(") and text.endswith(")")
    return is_bracketed or is_unit_line(text) or bool(_ONLY_PERIOD.fullmatch(text))
