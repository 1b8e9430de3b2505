"""Search by regular expression, within limits of size and time."""

from __future__ import annotations

import re
from collections.abc import Iterator

import regex

from pdfvision_gui.core.errors import InvalidQuery, RegexTimedOut
from pdfvision_gui.core.limits import REGEX_LENGTH, REGEX_SECONDS_PER_PAGE, REGEX_UNROLLED_SIZE
from pdfvision_gui.core.search.literal import Switches
from pdfvision_gui.core.search.query import Found
from pdfvision_gui.core.text.folding import Folded, fold
from pdfvision_gui.core.text.layer import BARRIER, WRAP, Span
from pdfvision_gui.core.text.reading import Reading

_TOKEN = re.compile(
    r"\\[NpP]\{[^}]*\}|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\{\d*,?\d*\}|[^\x00-\x7f]+|.",
    re.DOTALL,
)
_HYPHEN_BREAK = re.compile(rf"(?<=\w)-{WRAP}(?=\w)")


def _folded_for_pattern(match: re.Match[str]) -> str:
    return "".join(
        "\\" + c if c.isascii() and not c.isalnum() else c
        for c in fold(match[0].replace("\\", ""), keep_case=True).text
    )


def _adapt(pattern: str) -> str:
    """Fold a pattern's characters as the page's are, and let its spaces match a line wrap."""
    verbose = re.match(r"\(\?[a-zA-Z]*x", pattern)
    parts = []
    for token in _TOKEN.findall(pattern):
        if token == "\\ " or (token == " " and not verbose):
            parts.append(f"[ {WRAP}]")
        else:
            parts.append(re.sub(r"(?:\\?[^\x00-\x7f])+", _folded_for_pattern, token))
    return "".join(parts)


def _unrolled_size(pattern: str) -> int:
    """Compiling copies a counted repeat's body that many times, and no timeout covers that."""
    sizes, last = [0], 0
    for token in _TOKEN.findall(pattern):
        if token == "(":
            sizes.append(0)
        elif token == ")" and len(sizes) > 1:
            last = sizes.pop()
            sizes[-1] += last
        elif count := re.match(r"\{(\d+)", token):
            sizes[-1] += last * max(int(count[1]) - 1, 0)
            last *= max(int(count[1]), 1)
        elif not token.isspace():
            last = 1
            sizes[-1] += 1
    return sum(sizes)


def _unbroken(text: str, hyphen: str) -> Folded:
    """`text` with each word that a hyphen breaks over two lines put together again."""
    breaks = [Span(*match.span()) for match in _HYPHEN_BREAK.finditer(text)]
    starts = [span.start - index * (2 - len(hyphen)) for index, span in enumerate(breaks)]
    changes = [(start + len(hyphen), span) for start, span in zip(starts, breaks, strict=True)]
    return Folded(_HYPHEN_BREAK.sub(hyphen, text), starts, changes)


class RegexQuery:
    def __init__(self, text: str, switches: Switches | None = None) -> None:
        self.text = text
        self._switches = switches or Switches()
        if len(text) > REGEX_LENGTH or _unrolled_size(text) > REGEX_UNROLLED_SIZE:
            raise InvalidQuery(
                "The pattern is too large.",
                f"Keep it within {REGEX_LENGTH:,} characters, and its counted repeats within "
                f"{REGEX_UNROLLED_SIZE:,} in all.",
            )
        flags = regex.MULTILINE
        if not self._switches.case_sensitive:
            flags |= regex.IGNORECASE | regex.FULLCASE
        try:
            regex.compile(text, flags)  # As typed, so that an error names the right position.
            self._pattern = regex.compile(_adapt(text), flags)
        except (regex.error, RecursionError, OverflowError, ValueError) as error:
            raise InvalidQuery(
                f"The pattern is not a valid regular expression: {error}.",
                "Correct it, or search for it as plain text.",
            ) from None

    def may_match(self, _bones: str) -> bool:
        return True

    def may_run_on(self, _bones: str, _following: str) -> bool:
        return True

    def find(self, reading: Reading) -> Iterator[Found]:
        folded = reading.folded(keep_case=True)
        text = folded.text.replace(BARRIER, WRAP)
        spans = self._spans(text)
        if _HYPHEN_BREAK.search(text):
            for hyphen in ("-", ""):
                whole = _unbroken(text, hyphen)
                joined = (whole.original(*span) for span in self._spans(whole.text))
                spans += (span for span in joined if _HYPHEN_BREAK.search(text, *span))
        for start, end in spans:
            found = self._switches.accept(reading, folded, start, end)
            if found and BARRIER not in folded.text[start:end]:
                yield found

    def _spans(self, text: str) -> list[Span]:
        try:
            matches = self._pattern.finditer(text, timeout=REGEX_SECONDS_PER_PAGE, concurrent=True)
            return [Span(*match.span()) for match in matches if match[0].strip()]
        except TimeoutError:
            raise RegexTimedOut(
                f"The pattern took more than {REGEX_SECONDS_PER_PAGE:g} s on this page."
            ) from None
