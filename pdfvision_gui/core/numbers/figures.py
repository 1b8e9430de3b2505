"""The figures of a sentence or a query, with the words that hedge them.

Filings and memos are read alike. Years, dates, references and names are no figures.
"""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from pdfvision_gui.core.errors import InvalidQuery
from pdfvision_gui.core.numbers.amounts import Amount, Sign, find_amounts
from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.numbers.plain import PlainText
from pdfvision_gui.core.numbers.vocabulary import (
    CURRENCY,
    CURRENCY_SIGNS,
    DECIMAL_COMMA_SCALES,
    WORD_END,
    Unit,
    any_of,
    currency_of,
)
from pdfvision_gui.core.numbers.words import amounts_in_words
from pdfvision_gui.core.periods.mentions import PeriodMention, find_periods

_REMEDY = "Type one figure, such as $1.58 billion, -4,870 or 19.8 percent."
_ABOUT = r"[~≈]|\b(?:about|approx(?:imately)?|around|roughly|some|circa|ca|close to|rund|etwa)\b\.?"
_OVER = (
    r"[>≥]|\b(?:(?:just |well |slightly |a little )?(?:over|above|more than)|greater than"
    r"|at least|in excess of|upwards of|north of|exceed(?:s|ed|ing)?|topp(?:ed|ing)"
    r"|(?:sur)?passed)\b"
)
_UNDER = (
    r"[<≤]|\b(?:(?:just |well |slightly |a little )?(?:under|below|less than)|fewer than|at most"
    r"|no more than|nearly|almost|just shy of)\b"
)
HEDGE_WORDS = re.compile(rf"(?i)(?:(?P<about>{_ABOUT})|(?P<under>{_UNDER})|(?P<over>{_OVER}))\s*\Z")
_HEDGE_REACH = 24
_OR_MORE = re.compile(r"\+(?![\w$(]| ?[\d$(])|-plus\b|\sor more\b")
_REFERENCE = re.compile(
    r"(?i)(?:\b(?:notes?|items?|sections?|pages?|pp?\.|tables?|figures?|figs?\.|exhibits?|parts?"
    r"|chapters?|articles?|appendix|schedules?|forms?|rules?|regulations?|paragraphs?|clauses?"
    r"|steps?|phases?|levels?|tiers?|stages?|class|series|types?|nos?\.|topic|subtopic|suite|asc"
    r"|asu|ifrs|ias|s?fas|iso|basel|version|slides?|footnotes?|equation|eq\.|s&p|ftse|fortune"
    r"|russell|nasdaq|top)\s|[§#]\s?|[a-z]-)\Z"
)
_LISTED = re.compile(r"(?:,? and |,? or |, ?| ?[-–] ?| to | through )")
_NAME_GOES_ON = re.compile(r"(?:st|nd|rd|th|[a-z])\b|\([a-z]\)|-[KQF]s?\b|\s?[ap]\.?m\b")
_OPENS_LINE = re.compile(r"(?:\A|[\n\f])[ \t#*>-]*\Z")

_MINUS = re.compile(r"\b(?:minus|negative|down)(?: by)? +(?!(?-i:[a-z-]))|^[-–—−] ?", re.IGNORECASE)
_PLUS = re.compile(r"\b(?:plus|up)(?: by)? +(?!(?-i:[a-z+]))", re.IGNORECASE)
_SIGN_THEN_HEDGE = re.compile(
    rf"(?i)\b((?:minus|negative|down|plus|up)(?: by)?) ({_ABOUT}|{_OVER}|{_UNDER}) ?"
)
_SIGN_IN_ANY_CASE = re.compile(rf"(?<![a-z]){any_of(CURRENCY_SIGNS)}(?![a-z])", re.IGNORECASE)
_COMMA_SCALE = re.compile(
    rf"(?<![a-z])(?:{any_of(DECIMAL_COMMA_SCALES)}|TEUR|T€){WORD_END}", re.IGNORECASE
)
_STRAY_UNIT = re.compile(
    r"^(?!x\b)[a-z]+|\b(?:[a-z]{1,5}l+i?[oa]+ns?|mill|bill?|bi|hundreds?|thous\w*|perc\w*)\b|%",
    re.IGNORECASE,
)
_SPREADSHEET_ERROR = re.compile(r"#[^\W\d][\w/]*[!?]|#N/[AV]\b|#{3,}|\b(?:Err|Fehler) ?: ?\d{3}\b")


class Figure(NamedTuple):
    """An amount, and how closely its writer means it."""

    amount: Amount
    wording: str
    """The number and its scale or measure, without sign or currency: "1.58 billion"."""
    step: Decimal
    """What its last significant digit is worth, with the scale applied."""
    hedged: bool = False
    bound: int = 0
    """1 for "over $30 billion", -1 for "under" or "nearly", otherwise 0."""

    @property
    def start(self) -> int:
        return self.amount.start

    @property
    def end(self) -> int:
        return self.amount.end

    @property
    def unit(self) -> Unit:
        return self.amount.unit

    @property
    def size(self) -> Decimal:
        """Scaled, without its sign: 0.733 for 73.3c, 0.8 (points) for 80bps."""
        return self.amount.numeral.value.scaleb(self.unit.exponent)

    @property
    def negative(self) -> bool:
        return self.amount.sign in (Sign.MINUS, Sign.BRACKETS)

    @property
    def is_bare(self) -> bool:
        return self.unit == Unit()

    @property
    def in_words(self) -> bool:
        return not self.amount.digits

    def admits(self, size: Decimal) -> bool:
        """Whether a writer who rounds, halves up, could have written this for `size`."""
        if self.bound > 0:
            return self.size <= size < self.size + self.step
        if self.bound < 0 and size > self.size:
            return False
        return self.size - self.step / 2 <= size < self.size + self.step / 2


def find_figures(
    text: str, style: Style | None = None, periods: list[PeriodMention] | None = None
) -> list[Figure]:
    """In order. Pass the text's `periods` if they have been found already."""
    amounts = find_amounts(text, style or Style.of(text))
    spelled = [a for a in amounts_in_words(text) if not any(_overlap(a, b) for b in amounts)]
    if periods is None:
        periods = find_periods(text) if amounts or spelled else []
    figures = []
    reference_end = 0
    for amount in sorted(amounts + spelled, key=lambda amount: amount.start):
        if amount.unit == Unit() or not amount.digits:
            if any(_overlap(amount, mention) for mention in periods):
                continue
            # "Notes 3 and 12" names two notes.
            listed = reference_end and _LISTED.fullmatch(text, reference_end, amount.start)
            if amount.unit == Unit() and (_is_reference(text, amount) or listed):
                reference_end = amount.end
                continue
        figures.append(_figure(text, amount))
    return figures


def parse_figure(typed: str) -> Figure:
    """The one figure in a query or in the `figure` column of a claim."""
    return _parsed(typed)[0]


def is_figure(typed: str) -> bool:
    """Whether it is one figure and nothing else."""
    try:
        return not _parsed(typed)[1]
    except InvalidQuery:
        return False


def _overlap(one: Amount, other: Amount | PeriodMention) -> bool:
    return one.start < other.end and other.start < one.end


def _is_reference(text: str, amount: Amount) -> bool:
    """True for "Note 12", "top-20", "3rd", "401(k)", a footnote's "(1)" and an item's "2."."""
    start, end = amount.start, amount.end
    if not amount.digits:
        return False
    plain = "," not in amount.digits and not (len(amount.digits) > 4 and "." not in amount.digits)
    if _NAME_GOES_ON.match(text, end) or (
        plain and _REFERENCE.search(text, max(start - 12, 0), start)
    ):
        return True
    if len(amount.digits) > 2 or amount.numeral.decimals:
        return False
    if amount.sign is Sign.BRACKETS or text[start - 1 : start] + text[end : end + 1] == "[]":
        return True
    opens_line = _OPENS_LINE.search(text, max(start - 8, 0), start)
    return bool(opens_line and re.match(r"[.)]\s+\S", text[end : end + 6]))


def _figure(text: str, amount: Amount) -> Figure:
    hedge = HEDGE_WORDS.search(text, max(amount.start - _HEDGE_REACH, 0), amount.start)
    kind = "over" if _OR_MORE.match(text, amount.end) else hedge and hedge.lastgroup
    value, decimals = amount.numeral
    step = Decimal(10) ** -decimals
    if amount.is_fraction:
        # "A third" is right for 30% to 36%.
        step = min(value / 5, Decimal(6))
    elif kind and value and not decimals:
        # The noughts of "about 94,000" are not significant.
        step = Decimal(10) ** int(value.normalize().as_tuple().exponent)
    wording = text[amount.start : amount.end]
    if amount.digits:
        wording = re.sub(rf"^\D*?(?=\.?\d)|{CURRENCY}|\)", "", wording)
    bound = {"over": 1, "under": -1}.get(kind or "", 0)
    hedged = bool(kind) or amount.is_fraction
    return Figure(amount, wording.strip(), step.scaleb(amount.unit.exponent), hedged, bound)


def _parsed(typed: str) -> tuple[Figure, str]:
    """The figure, and any other words that came with it."""
    if error := _SPREADSHEET_ERROR.search(typed):
        raise InvalidQuery(
            f"“{error[0]}” is a spreadsheet's error, not a figure.",
            "Mend the formula in the spreadsheet, or type the figure.",
        )
    text = " ".join(PlainText(typed).text.split())
    text = _PLUS.sub("+", _MINUS.sub("-", _SIGN_THEN_HEDGE.sub(r"\2 \1 ", text)))
    text = _SIGN_IN_ANY_CASE.sub(lambda sign: _in_usual_case(sign[0]), text)
    style = Style(decimal_comma=bool(_COMMA_SCALE.search(text)))
    amount = _only_amount(typed, find_amounts(text, style, typed=True) or amounts_in_words(text))
    before = HEDGE_WORDS.sub("", text[: amount.start])
    after = _OR_MORE.sub("", text[amount.end :])
    if stray := _STRAY_UNIT.search(after):
        raise InvalidQuery(f"“{stray[0]}” in “{typed}” is not understood as a unit.", _REMEDY)
    if named := re.search(CURRENCY + WORD_END, f"{before} {after}"):
        amount = amount.in_currency(currency_of(named[0]))
    return _figure(text, amount), (before + after).strip(" .,;-–")


def _in_usual_case(sign: str) -> str:
    return next(
        known for known in CURRENCY_SIGNS if known.lower() == " ".join(sign.lower().split())
    )


def _only_amount(typed: str, amounts: list[Amount]) -> Amount:
    if not amounts:
        raise InvalidQuery(f"“{typed}” holds no figure.", _REMEDY)
    if len(amounts) > 1:
        listed = " and ".join(amount.digits or str(amount.numeral.value) for amount in amounts[:3])
        remedy = f"{_REMEDY} For a whole sentence, use `pdfvision check`."
        raise InvalidQuery(f"“{typed}” holds several figures: {listed}.", remedy)
    return amounts[0]
