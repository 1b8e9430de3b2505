"""Read digits with their separators: 1,577.5 and 1.577,5 and 1 577,5 and 1,23,456."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from pdfvision_gui.core.numbers.vocabulary import DECIMAL_COMMA_SCALES, DOUBTFUL_SCALES, any_of

_MOST_CHARACTERS = 27
_RUN = r"(?:(?<![\w.)])\.)?[0-9]+(?:[.,'’][0-9]+)*"
_SPACED = r"(?<![0-9.,])[1-9][0-9]{0,2}(?: [0-9]{3}(?![0-9]))+(?:[.,][0-9]+)?"
_SPACED_CELL = r"(?<=\t)[1-9][0-9]?(?: [0-9]{3})+(?![^\t\n\f])"
_NUMERAL = re.compile(f"{_SPACED_CELL}|{_RUN}")
_SPACED_NUMERAL = re.compile(f"{_SPACED}|{_RUN}")


def _form(group: str, point: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"({grouped}|[1-9]\d*|0|)(?:[{point}](\d+))?")


_WITH_POINT, _WITH_COMMA = _form(",", "."), _form(".", ",")
_COMMA_SCALES = any_of(DECIMAL_COMMA_SCALES.keys() - DOUBTFUL_SCALES)
_COMMA_LANGUAGE = re.compile(rf"\b(?:(?i:{_COMMA_SCALES}|teur)|und|der|für|les|des|del|het|och)\b")
_ENGLISH = re.compile(r"\b(?:the|and|with|for)\b|[$£]\s?\d{1,3},\d{3}", re.IGNORECASE)
_STRAY_COMMAS = 2
"""So many lists such as [1,2] do not yet make an English page one of decimal commas."""


class Numeral(NamedTuple):
    value: Decimal
    decimals: int


class Style(NamedTuple):
    """How a page writes numbers. It settles 1,577 and 1.577 and 1 577 and 9.5p."""

    decimal_comma: bool = False
    spaced_groups: bool = True
    pence: bool = True
    """Otherwise a p marks a figure as provisional."""

    @classmethod
    def of(cls, text: str) -> Style:
        runs = [run for run in _NUMERAL.findall(text) if not run.isdigit()]
        lean = sum(
            bool(_WITH_COMMA.fullmatch(run)) - bool(_WITH_POINT.fullmatch(run)) for run in runs
        )
        # Clause numbers such as 4.2 look like decimals in any language, so words count too.
        words = len(_COMMA_LANGUAGE.findall(text)) - len(_ENGLISH.findall(text))
        if words < 0:
            lean -= _STRAY_COMMAS
        elif words > 1 or not lean:
            lean += words
        decimal_comma = lean > 0
        grouped = re.compile(r"\d\.\d{3}\b" if decimal_comma else r"\d,\d{3}\b")
        spaced = not any(map(grouped.search, runs))
        return cls(decimal_comma, spaced_groups=spaced, pence="£" in text)

    @property
    def pattern(self) -> re.Pattern[str]:
        """Takes each run of digits and separators whole, so that no part passes for a number."""
        return _SPACED_NUMERAL if self.spaced_groups else _NUMERAL

    def read(self, digits: str) -> Numeral | None:
        """None for what is no number, such as 1.2.3 or 007."""
        forms = (_WITH_COMMA, _WITH_POINT) if self.decimal_comma else (_WITH_POINT, _WITH_COMMA)
        match = forms[0].fullmatch(digits) or forms[1].fullmatch(digits)
        if not match or len(digits) > _MOST_CHARACTERS:
            return None
        whole, fraction = re.sub(r"\D", "", match[1]), match[2] or ""
        return Numeral(Decimal(f"0{whole}.{fraction}"), len(fraction))
