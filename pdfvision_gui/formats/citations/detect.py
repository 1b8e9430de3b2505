"""Tell which format some claims are in, and read them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, Protocol, Self

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.formats.citations import (
    anthropic,
    azure,
    csv_file,
    docling,
    own,
    pdfvision,
    textract,
    unstructured,
    w3c,
)


class Format(Protocol):
    def recognises(self, data: object) -> bool: ...

    def read(self, data: object) -> Iterable[Claim]: ...


FORMATS: dict[str, Format] = {
    "claims": own,
    "pdfvision": pdfvision,
    "anthropic": anthropic,
    "docling": docling,
    "unstructured": unstructured,
    "textract": textract,
    "azure": azure,
    "w3c": w3c,
}

_WORKBOOK = b"PK\x03\x04"
_OTHER_FILES = {
    b"%PDF-": ("It is a PDF, not a list of claims.", "Give the claims or citations about it."),
    b"\xd0\xcf\x11\xe0": (
        "It is an old or a password-protected Office file.",
        "Save it as .xlsx or .csv without a password.",
    ),
}
_JSON = re.compile(r'\s*(?:\{|\[\s*[]["{])')
_JSON_LINE = re.compile(r'^[ \t]*(?:\{\s*"|\[\s*\{)', re.MULTILINE)
_FENCED = re.compile(r"```[^\r\n]*[\r\n](.*)```", re.DOTALL)
"""As it is copied from a chat."""
_TOON = re.compile(r"\s*(?:file: |\[\d+]\S*:)")
_NOT_BLANK = re.compile(r"\S")


def from_bytes(data: bytes, name: str | None = None) -> list[Claim]:
    """By its content, as files are often misnamed. `name` is that of a format."""
    for signature, complaint in _OTHER_FILES.items():
        if data.startswith(signature):
            raise InvalidClaim(*complaint)
    if data.startswith(_WORKBOOK):
        from pdfvision_gui.formats.citations import xlsx_file

        _require_own(name)
        return _numbered(xlsx_file.read(data))
    return from_text(_decoded(data), name)


def from_text(text: str, name: str | None = None) -> list[Claim]:
    if fenced := _FENCED.fullmatch(text.strip()):
        text = fenced[1]
    if not text.strip():
        raise InvalidClaim("It is empty.", "Give a file that holds claims or citations.")
    if _JSON.match(text):
        documents = list(_json_documents(text))
        lines = [item for doc in documents for item in (doc if isinstance(doc, list) else [doc])]
        return from_data(lines if documents[1:] else documents[0], name)
    if _TOON.match(text) and re.search(r"^ *(?:totalPages|error): ", text, re.MULTILINE):
        return from_data(_toon(text), name)
    if re.match(r"\s*<|# .*\.pdf\s", text, re.IGNORECASE):
        raise InvalidClaim(
            "It is XML or Markdown, which are not read.", "Write the report with --json or --toon."
        )
    try:
        _require_own(name)
        return _numbered(csv_file.read(text))
    except InvalidClaim:
        if start := _JSON_LINE.search(text):
            line = text.count("\n", 0, start.start()) + 1
            raise InvalidClaim(
                f"Other text stands before the JSON that starts in line {line}.",
                "Delete all but the JSON.",
            ) from None
        raise


def from_data(data: object, name: str | None = None) -> list[Claim]:
    try:
        return _numbered(_format(name or _detected(data)).read(data), name)
    except RecursionError:
        raise _too_deep() from None


def _format(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise InvalidClaim(f"There is no format {name!r}.", f"Choose from {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


def _detected(data: object) -> str:
    # Our own rows may carry anything in their extra columns, another tool's citation included.
    if own.recognises(data) or data == []:
        return "claims"
    match [name for name, candidate in FORMATS.items() if candidate.recognises(data)]:
        case [name]:
            return name
        case []:
            raise InvalidClaim(
                "It holds no claim with a “quote” or “figure”, and no citation in a known format.",
                f"The formats are {', '.join(FORMATS)}.",
            )
        case names:
            raise InvalidClaim(
                f"It could be read as {' or '.join(names)}.",
                "Choose the format (--from on the command line).",
            )


def _require_own(name: str | None) -> None:
    if name and _format(name) is not own:
        raise InvalidClaim(f"It is not JSON, as {name} citations are.", "Leave the format out.")


def _numbered(claims: Iterable[Claim], name: str | None = None) -> list[Claim]:
    listed = [replace(claim, id=claim.id or str(n)) for n, claim in enumerate(claims, 1)]
    if not listed:
        # A check of nothing would pass.
        kind = f"{name} citations" if name and name != "claims" else "claims or citations"
        raise InvalidClaim(f"It holds no {kind}.", "There is nothing to check.")
    return listed


def _decoded(data: bytes) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB  # What today's systems write; fewer to mistake it for.
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)
    try:
        return data.decode(str(found["encoding"]))
    except (LookupError, UnicodeError):
        raise InvalidClaim("It is not text.", "Save it as UTF-8 JSON or CSV, or as XLSX.") from None


class _Written(float):
    """A number that keeps its spelling, since the figure 1.50 claims more than 1.5 does."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        number.spelling = str(spelling)
        return number

    def __str__(self) -> str:
        return self.spelling


def _json_documents(text: str) -> Iterator[Any]:
    """One, or several in a row as in JSON Lines."""
    decoder = json.JSONDecoder(parse_float=_Written, parse_constant=lambda _: None, strict=False)
    end = 0
    while more := _NOT_BLANK.search(text, end):
        try:
            document, end = decoder.raw_decode(text, more.start())
        except ValueError as error:
            raise InvalidClaim(f"It is not valid JSON. {error}.", "Correct it there.") from None
        except RecursionError:
            raise _too_deep() from None
        yield document


def _too_deep() -> InvalidClaim:
    return InvalidClaim("It is nested too deeply to be a list of claims.", "Check the file.")


def _toon(text: str) -> Any:
    import toon_format

    try:
        return toon_format.loads(text.replace("\r\n", "\n"))
    except ValueError as error:
        raise InvalidClaim(f"It is not valid TOON. {error}.", "Write the report again.") from None
