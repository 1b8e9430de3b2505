"""Tell claims from a memo, and read either. Content counts for more than a file's name."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePath
from typing import Any, NamedTuple

from pdfvision_gui.core.claims.memo import Memo
from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.core.errors import LimitExceeded
from pdfvision_gui.core.limits import MEMO_CHARACTERS, UNPACKED_OFFICE_BYTES
from pdfvision_gui.formats.citations import answers, detect, json_file
from pdfvision_gui.formats.citations.csv_file import SeparatedValues
from pdfvision_gui.formats.citations.values import ReadPart, Skipped, Uncited

MEMO = "memo"
FORMAT_NAMES = (MEMO, *detect.FORMATS)
_PROSE_SUFFIXES = (".md", ".markdown", ".txt")
MEMO_SUFFIXES = (*_PROSE_SUFFIXES, ".docx", ".html", ".htm", ".pdf")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_DATA_SUFFIXES = (".json", ".jsonl", ".ndjson", ".toon", ".sse")

_ZIP = b"PK\x03\x04"
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": (
        "It is an old or a password-protected Office file.",
        "Save it as .docx, .xlsx or .csv without a password.",
    ),
    b"{\\rtf": ("It is Rich Text, which is not read.", "Save it as .docx or as plain text."),
}
_FENCED = re.compile(r"```[^\r\n]*[\r\n](.*)```", re.DOTALL)
"""As it is copied from a chat."""
_TOON = re.compile(r"\s*(?:file: |\[\d+]\S*:)")
_HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*"
    r"<(?:!doctype html|html|head|body|meta|p|div|h\d|table)\b",
    re.IGNORECASE | re.DOTALL,
)
_OUR_REPORT = re.compile(r"\s*(?:<\?xml|<(?:document|matches|pdfvision)\b|# [^\n]*\.pdf\s+- \*\*)")
_JSON_OF_CLAIMS = re.compile(
    r'^[ \t]*(?:\{\s*"|\[\s*\{)(?=.{0,2000}?(?:quote|figure|cited_text)"\s*:)',
    re.MULTILINE | re.DOTALL,
)


class CheckInput(NamedTuple):
    """What there is to check: claims, or else a memo in which they are yet to be found."""

    name: str
    claims: tuple[Claim, ...] = ()
    """One that cannot be checked as it is written has a `problem`."""
    memo: Memo | None = None
    skipped: tuple[str, ...] = ()
    """A sentence for each part that may hold claims and was not read. The check then fails."""
    uncited: tuple[Claim, ...] = ()
    """Sentences of a model's answer that cite nothing. Those with a figure join `claims`."""


def known_format(name: str | None) -> str | None:
    if name and name.lower() not in FORMAT_NAMES:
        raise InvalidClaim(
            f"There is no format {name!r}.", f"Choose from {', '.join(FORMAT_NAMES)}."
        )
    return name.lower() if name else None


def from_bytes(data: bytes, name: str, format: str | None = None) -> CheckInput:
    for signature, complaint in _OTHER_FILES.items():
        if data.startswith(signature):
            raise InvalidClaim(*complaint)
    if not data.startswith(_ZIP):
        if format in (None, MEMO) and name.lower().endswith(_PROSE_SUFFIXES):
            _require_memo_size(len(data) // 4)  # Before decoding: no character has more bytes.
        return from_text(_decoded(data), name, format)
    if _is_word_document(data, name):
        from pdfvision_gui.formats.memos.word import WordMemo

        require_format(format, MEMO)
        document = WordMemo(data, name)
        return of_memo(document.memo, document.skipped)
    from pdfvision_gui.formats.citations import xlsx_file

    require_format(format, "claims")
    return _of_items(name, xlsx_file.read(data))


def from_text(text: str, name: str, format: str | None = None) -> CheckInput:
    if not text.strip():
        raise InvalidClaim("It is empty.", "Give a memo, or a file of claims or citations.")
    suffix = PurePath(name).suffix.lower()
    bare = _unfenced(text)
    if format != MEMO and (json_file.is_json(bare) or _is_toon(bare)):
        return from_data(_data_in(bare), name, format)
    if suffix in (".html", ".htm") or (suffix not in (".md", ".markdown") and _HTML.match(text)):
        from pdfvision_gui.formats.memos.html import read_html

        require_format(format, MEMO)
        return of_memo(read_html(text, name))
    if format != MEMO:
        if _OUR_REPORT.match(text):
            raise InvalidClaim(
                "It is XML or a report in Markdown.", "Write the report with --json or --toon."
            )
        table = SeparatedValues(bare)
        if not table.is_claims_table:
            _refuse_stray_json(text, suffix)
        is_table = table.is_claims_table or table.starts_like_a_table
        if is_table or format or suffix in _TABLE_SUFFIXES:
            require_format(format, "claims")
            return _of_items(name, table.read())
    return of_memo(memo_from_text(text, name))


def from_data(data: object, name: str, format: str | None = None) -> CheckInput:
    """From what `json.load` returns. A model's reply that cites nothing is a memo."""
    parts = detect.parts_of(data)
    items = [] if format == MEMO else list(detect.read(parts, format))
    if not any(isinstance(item, Claim) for item in items) and format in (None, MEMO):
        skipped = [item.message for item in items if isinstance(item, Skipped)]
        if text := answers.reply_text(parts):
            if format is None and json_file.is_json(_unfenced(text)):  # Structured output.
                return from_text(text, name)
            return of_memo(memo_from_text(text, name), skipped)
        if parts and not skipped:
            raise InvalidClaim(
                "It holds no claim with a “quote” or “figure”, and no citation in a known format.",
                f"The formats are {', '.join(FORMAT_NAMES)}.",
            )
    return _of_items(name, items, format)


def json_in(data: bytes) -> list[Any] | None:
    """The documents of a file of JSON; None for a file of any other kind."""
    text = "" if data.startswith((_ZIP, *_OTHER_FILES)) else _decoded(data)
    return _data_in(text) if json_file.is_json(text) or _is_toon(text) else None


def _data_in(text: str) -> list[Any]:
    """The documents in JSON, JSON Lines, an event stream or TOON."""
    if not _is_toon(text):
        return json_file.documents(text)
    import toon_format

    try:
        return [toon_format.loads(text.replace("\r\n", "\n"))]
    except ValueError as error:
        raise InvalidClaim(f"It is not valid TOON. {error}.", "Write the report again.") from None


def memo_from_text(text: str, name: str = "") -> Memo:
    """Markdown or plain text."""
    from pdfvision_gui.formats.memos.markdown import read_markdown

    _require_memo_size(len(text))
    return read_markdown(text, name)


def of_memo(memo: Memo, skipped: Iterable[str] = ()) -> CheckInput:
    _require_memo_size(len(memo.text))
    if not memo.blocks:
        raise InvalidClaim(" ".join(("It holds no text.", *skipped)), "There is nothing to check.")
    return CheckInput(memo.file, memo=memo, skipped=tuple(skipped))


def _decoded(data: bytes) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB  # What today's systems write; fewer to mistake it for.
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)
    with suppress(LookupError, UnicodeError):
        if "\0" not in (text := data.decode(str(found["encoding"]))):
            return text
    line = data.count(b"\n", 0, max(data.find(0), 0)) + 1
    cause = f"It is not text: line {line} has a NUL character." if 0 in data else "It is not text."
    raise InvalidClaim(
        cause,
        "Give a memo (.md, .txt, .docx, .html, .pdf) or claims (.csv, .xlsx, .json).",
    )


def require_format(asked: str | None, actual: str) -> None:
    if asked not in (None, actual):
        kind = "a memo" if actual == MEMO else "not JSON"
        raise InvalidClaim(f"It is {kind}, and cannot be read as {asked}.", "Leave the format out.")


def _of_items(name: str, items: Iterable[ReadPart], format: str | None = None) -> CheckInput:
    listed = list(items)
    claims = [item for item in listed if isinstance(item, Claim)]
    skipped = tuple(dict.fromkeys(item.message for item in listed if isinstance(item, Skipped)))
    if not claims:
        # A check of nothing would pass.
        kind = f"{format} citations" if format and format != "claims" else "claims or citations"
        raise InvalidClaim(
            f"It holds no {kind}.", " ".join(skipped) or "There is nothing to check."
        )
    uncited = tuple(item.claim for item in listed if isinstance(item, Uncited))
    return CheckInput(name, tuple(claims), skipped=skipped, uncited=uncited)


def _unfenced(text: str) -> str:
    fenced = _FENCED.fullmatch(text.strip())
    return fenced[1] if fenced and "```" not in fenced[1] else text


def _is_toon(text: str) -> bool:
    return bool(_TOON.match(text) and re.search(r"^ *(?:totalPages|error): ", text, re.MULTILINE))


def _is_word_document(data: bytes, name: str) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return name.lower().endswith(".docx")  # Its reader will say that it is damaged.
    if sum(member.file_size for member in members) > UNPACKED_OFFICE_BYTES:
        raise LimitExceeded(
            f"Unpacked, it is over the limit of {UNPACKED_OFFICE_BYTES // 10**6} MB.",
            "Remove its pictures, or split it.",
        )
    folders = {member.filename.partition("/")[0] for member in members}
    if folders.isdisjoint({"word", "xl"}):
        raise InvalidClaim(
            "It is neither a Word document nor an Excel workbook.", "Save it as .docx or .xlsx."
        )
    return "word" in folders


def _refuse_stray_json(text: str, suffix: str) -> None:
    """Claims with a chat's "Here they are:" above them must not pass for a memo."""
    if start := _JSON_OF_CLAIMS.search(text):
        line = text.count("\n", 0, start.start()) + 1
        raise InvalidClaim(
            f"Other text stands before the JSON that starts in line {line}.",
            "Delete all but the JSON, or read it as a memo (--from memo on the command line).",
        )
    if suffix in _DATA_SUFFIXES:
        raise InvalidClaim("It is not valid JSON.", "If it is a memo, give it the suffix .txt.")


def _require_memo_size(characters: int) -> None:
    if characters > MEMO_CHARACTERS:
        raise LimitExceeded(
            f"It is over the limit of {MEMO_CHARACTERS:,} characters for a memo.",
            "Split it into several memos.",
        )
