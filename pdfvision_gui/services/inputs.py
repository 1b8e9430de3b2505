"""Read what is to be checked: a memo, claims of our own, or the citations of another tool."""

from __future__ import annotations

import logging
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from msgspec.structs import replace

from pdfvision_gui.core.claims.memo import Memo
from pdfvision_gui.core.claims.model import Claim, ClaimKind, InvalidClaim
from pdfvision_gui.core.errors import FileMissing, FileUnreadable, LimitExceeded, NotAFile
from pdfvision_gui.core.limits import CLAIMS_FILE_BYTES, MEMO_PAGES
from pdfvision_gui.core.page_ranges import format_ranges
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.formats import check_input
from pdfvision_gui.formats.check_input import (
    FORMAT_NAMES,
    MEMO,
    MEMO_SUFFIXES,
    CheckInput,
    memo_from_text,
)
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.documents.ocr import ocr_languages

__all__ = [
    "FORMAT_NAMES",
    "MEMO_SUFFIXES",
    "CheckInput",
    "input_from_bytes",
    "input_from_data",
    "memo_from_text",
    "memo_input",
    "read_input",
]

_PDF = b"%PDF-"
_log = logging.getLogger(__name__)


def read_input(
    paths: Sequence[str | os.PathLike[str]],
    format: str | None = None,
    *,
    engine: Engine | None = None,
    password: str | None = None,
) -> CheckInput:
    """One file or pack; or several files of claims, such as the replies of one Textract job.

    `engine` and `password` are for a memo in a PDF.
    """
    format = check_input.known_format(format)
    first, *others = (Path(path).absolute() for path in paths)
    if others:
        return _completed(_read_several([first, *others], format))
    if first.is_dir() and format is None and (packed := _claims_of_pack(first)):
        return CheckInput(first.name, packed)
    data = _content(first)
    with _naming(first.name):
        if data.startswith(_PDF):
            given = _read_pdf(first, format, engine, password)
        else:
            given = check_input.from_bytes(data, str(first), format)
    return _completed(given._replace(name=first.name))


def input_from_bytes(
    data: bytes, name: str, *, format: str | None = None, engine: Engine | None = None
) -> CheckInput:
    """The same for the content of a file, such as standard input."""
    format = check_input.known_format(format)
    _require_within_limit(data, name)
    with _naming(name):
        if not data.startswith(_PDF):
            return _completed(check_input.from_bytes(data, name, format))
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = Path(folder, "memo.pdf")
            path.write_bytes(data)
            given = _read_pdf(path, format, engine, None)
    return _completed(given._replace(name=name, memo=given.memo and replace(given.memo, file=name)))


def input_from_data(data: object, format: str | None = None) -> CheckInput:
    """The same for what `json.load` returns, or for the text of a file."""
    format = check_input.known_format(format)
    with _naming(""):
        if isinstance(data, str):
            return _completed(check_input.from_text(data, "", format))
        return _completed(check_input.from_data(data, "", format))


def memo_input(text: str, name: str = "") -> CheckInput:
    """Markdown or plain text that is a memo, whatever it looks like."""
    return _completed(check_input.of_memo(memo_from_text(text, name)))


def _completed(given: CheckInput) -> CheckInput:
    """With the claims of its memo or its uncited sentences, and an id for every claim."""
    if given.memo:
        claims = _claims_in(given.memo)
        if not claims:
            raise InvalidClaim(
                f"{given.name or 'The memo'} holds no figure, quotation or statement.",
                " ".join(given.skipped) or "There is nothing to check.",
            )
    else:
        claims = [*given.claims, *filter(_has_figure_or_quote, given.uncited)]
    _log.info("Read %d claims; %d parts were skipped", len(claims), len(given.skipped))
    numbered = (replace(claim, id=claim.id or str(n)) for n, claim in enumerate(claims, 1))
    return given._replace(claims=tuple(numbered), uncited=())


def _claims_in(memo: Memo) -> list[Claim]:
    from pdfvision_gui.services.check.figures import find_claims

    return find_claims(memo)


def _has_figure_or_quote(sentence: Claim) -> bool:
    found = _claims_in(memo_from_text(sentence.statement or ""))
    return any(claim.kind is not ClaimKind.STATEMENT for claim in found)


def _read_several(paths: Sequence[Path], format: str | None) -> CheckInput:
    """The JSON files are read as one list, since a tool may cut its result anywhere."""
    documents: list[object] = []
    inputs = []
    for path in paths:
        data = _content(path)
        with _naming(path.name):
            if data.startswith(_PDF):
                raise InvalidClaim("It is a PDF.", "Give a source with --pdf.")
            if (found := check_input.json_in(data)) is not None:
                documents += found
            else:
                inputs.append(check_input.from_bytes(data, path.name, format))
    name = f"{paths[0].name} and {len(paths) - 1} more"
    if documents:
        with _naming(name):
            inputs.append(check_input.from_data(documents, name, format))
    if memo := next((each.memo for each in inputs if each.memo), None):
        raise InvalidClaim(f"{memo.file} is read as a memo.", "Check each memo by itself.")
    return CheckInput(
        name,
        tuple(claim for each in inputs for claim in each.claims),
        skipped=tuple(part for each in inputs for part in each.skipped),
        uncited=tuple(claim for each in inputs for claim in each.uncited),
    )


def _read_pdf(
    path: Path, format: str | None, engine: Engine | None, password: str | None
) -> CheckInput:
    check_input.require_format(format, MEMO)
    with ExitStack() as stack:
        return _pdf_memo((engine or stack.enter_context(Engine())).open(path, password))


def _pdf_memo(document: Document) -> CheckInput:
    """Scanned pages are read by OCR where Tesseract is there, and are else reported."""
    from pdfvision_gui.formats.memos.pdf import read_pages

    if (count := document.info.page_count) > MEMO_PAGES:
        raise LimitExceeded(
            f"A memo of {count:,} pages is over the limit of {MEMO_PAGES}.",
            "Split it; or if it is a source, give it with --pdf.",
        )
    scans = frozenset(survey.number for survey in document.surveys() if survey.needs_ocr)
    ocr = Ocr(pages=scans) if scans and Ocr().language in ocr_languages() else None
    pages = list(document.pages(ocr=ocr))
    unread = [page.number for page in pages if not _is_read(page)]
    skipped = [f"Not all of the memo could be read: see its page {format_ranges(unread)}."]
    return check_input.of_memo(read_pages(pages, document.file.path), skipped if unread else ())


def _is_read(page: Page) -> bool:
    if any(notice.gap for notice in (*page.survey.notices, *page.notices)):
        return False
    return not page.survey.needs_ocr or bool(page.layer(Source.OCR))


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """Say in an error which file it is about."""
    prefix = f"{name}: " if name else ""
    try:
        yield
    except (InvalidClaim, LimitExceeded) as error:
        raise type(error)(prefix + error.cause, error.remedy) from None
    except RecursionError:
        raise InvalidClaim(f"{prefix}It is nested too deeply.", "Check the file.") from None


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(CLAIMS_FILE_BYTES + 1)
    except FileNotFoundError:
        raise FileMissing(f"{path} does not exist.") from None
    except OSError as error:
        if path.is_dir():
            raise NotAFile(f"{path} is a folder.", "Give a memo, claims, or a pack.") from None
        raise FileUnreadable(f"{path} cannot be read: {error.strerror}.") from None
    _require_within_limit(data, path.name)
    return data


def _require_within_limit(data: bytes, name: str) -> None:
    if len(data) > CLAIMS_FILE_BYTES:
        raise LimitExceeded(
            f"{name} is over the limit of {CLAIMS_FILE_BYTES // 10**6} MB.",
            "Split it into several files.",
        )


def _claims_of_pack(folder: Path) -> tuple[Claim, ...]:
    """Each that cites something, tied to the PDF that it was checked against."""
    from pdfvision_gui.services.pack import is_pack, read_pack

    entries = read_pack(folder) if is_pack(folder) else []
    return tuple(
        replace(
            entry.claim,
            file=entry.check.file or entry.claim.file,
            sha256=entry.claim.sha256 or entry.check.sha256,
            # Without its memo, an item is checked as a row: its figure, with its sentence.
            kind=None,
            span=None,
        )
        for entry in entries
        if entry.check
    )
