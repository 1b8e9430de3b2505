"""The name of a document's company, and the abbreviations that it defines."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

_REGISTRANT = re.compile(r"(?i)\(?exact name of (?:the )?registrant")
_LEGAL_FORM = (
    r"(?i:inc|incorporated|corp|corporation|company|co|plc|ltd|limited|llc|l\.p|n\.v|s\.a|ag|se)"
)
_NAME = r"[A-Z0-9][\w.'’-]*(?: (?:& )?[A-Z][\w.'’-]*){0,4}"
_COMPANY = re.compile(rf"(?<![\w&] )\b({_NAME}(?: &)?,? (?=[A-Zp]){_LEGAL_FORM}\b\.?)")
_LISTED = re.compile(rf"({_NAME}(?:,? {_LEGAL_FORM}\.?)?) \((?i:nyse|nasdaq|lse|asx|tsx)\b")
_HEADLINE = re.compile(rf"(?m)^({_NAME}(?:,? {_LEGAL_FORM}\.?)?) (?i:reports|announces)\b")
_AFTER_FILE_NUMBER = re.compile(
    rf"(?i:commission file n\w+)\W*[\d-]+\s+({_NAME},? {_LEGAL_FORM}\b\.?)"
)
_NO_COMPANY = re.compile(
    r"(?i)^(?:the|our|this|a) (?:company|corporation)\b"
    r"|exchange|stock market|documents|shell|reporting"
)
_DEFINED = re.compile(r"\((?:the |or )?[“\"]?([A-Z][A-Za-z&-]{0,7}[A-Z\d])s?[”\"]?\)")
_MINOR_WORDS = frozenset({"and", "&", "of", "the", "for", "on", "in", "to", "from", "per"})


def company_named(first_pages: Sequence[str]) -> str:
    """From a filing's cover or a release's headline; else the name that the pages repeat."""
    for text in first_pages:
        lines = [line.strip() for line in re.split(r"[\n\f]", text) if re.search(r"\w", line)]
        for index, line in enumerate(lines[1:]):
            if _REGISTRANT.match(line) and not re.search(r"(?i)commission|file n", lines[index]):
                return " ".join(lines[index].split())
    whole = "\n".join(first_pages)
    if named := _AFTER_FILE_NUMBER.search(whole):
        return named[1]
    if named := _LISTED.search(whole) or _HEADLINE.search(whole):
        return named[1]
    counts = Counter(name for name in _COMPANY.findall(whole) if not _NO_COMPANY.search(name))
    return max(counts, key=counts.__getitem__, default="")


def abbreviations_in(text: str) -> Iterator[tuple[str, str]]:
    """Each definition such as "Corporate & Investment Bank (CIB)", as the short and long form."""
    for match in _DEFINED.finditer(text):
        letters = [letter.lower() for letter in match[1] if letter.isupper() or letter.isdigit()]
        before = text[max(match.start() - 120, 0) : match.start()]
        # The capitals inside "WebQuestions" are initials too.
        words = list(re.finditer(r"[^\s/-]+?(?:(?<=[a-z])(?=[A-Z])|(?=[\s/-])|\Z)", before))
        if start := _first_word(letters, [word[0].lower().strip('“"(') for word in words]):
            yield match[1], " ".join(before[words[-start].start() :].split()).strip('“”"(')


def _first_word(letters: list[str], words: list[str]) -> int:
    """How many of the last words have these initials, or 0. Minor words may go without."""
    wanted = list(letters)
    for count, word in enumerate(reversed(words), 1):
        if word.startswith(wanted[-1]):
            wanted.pop()
            if not wanted:
                return count
        elif word not in _MINOR_WORDS:
            break
    return 0
