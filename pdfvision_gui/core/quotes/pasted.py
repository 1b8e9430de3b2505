"""Take off a quote what its author, or the tool that it was copied from, has added."""

from __future__ import annotations

import re
import unicodedata

from pdfvision_gui.core.text.layer import BARRIER, SUPERSCRIPTS

_DOTS = r"(?:\.(?:\s?\.){2,}(?!\d)|\.{3}|…+)"
_REDACTION = r"[\[(<](?i:redacted|hidden)[\])>]|█+"
_ELLIPSIS = re.compile(rf"{_REDACTION}|\[\s*{_DOTS}\s*\]|\(\s*{_DOTS}\s*\)|{_DOTS}")
_EDITORIAL = re.compile(r"[\[(](?:sic!?|emphasis (?:added|ours|mine|in original))[\])]", re.I)
_MARKDOWN = re.compile(rf"^\s*#{{1,6}} |^[ |:]*\|[ :]*---[ |:-]*$|<br ?/?>|\\?\||{BARRIER}", re.M)
_ESCAPE = re.compile(r"\\(?=[\\<>#$*_`~&%\[\]().+!-])")
_POWER = re.compile(r"(?<=\w)\^([0-9]+)")
_RAISE = str.maketrans(SUPERSCRIPTS)
_ACCENTS = dict(
    zip("ˆ˜¯˘˙¨˚˝ˇ", "\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c", strict=True)
)
_LOOSE_ACCENT = re.compile(rf"([{''.join(_ACCENTS)}])([^\W\d_])")


def stretches(quote: str) -> list[str]:
    """The texts between the quote's ellipses."""
    quote = _ESCAPE.sub("", _MARKDOWN.sub(" ", _EDITORIAL.sub(" ", quote)))
    quote = _POWER.sub(lambda power: power[1].translate(_RAISE), quote)
    return _ELLIPSIS.split(_LOOSE_ACCENT.sub(_accented, quote))


def _accented(match: re.Match[str]) -> str:
    """Text copied from TeX's output has an accent before its letter."""
    return unicodedata.normalize("NFC", match[2].replace("ı", "i") + _ACCENTS[match[1]])
