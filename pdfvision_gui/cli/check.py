"""`pdfvision check`: check a memo, claims or citations against their PDFs."""

import argparse
import sys
from pathlib import Path

from pdfvision_gui.cli.check_output import add_output_flags, finish, require_usable_output
from pdfvision_gui.cli.parser import Parser, add_password_flags, password_of
from pdfvision_gui.cli.progress import ProgressLine
from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.core.limits import CLAIMS_FILE_BYTES
from pdfvision_gui.services.check import Checker, OcrUse
from pdfvision_gui.services.check.pdf_finder import PdfFinder
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.documents.ocr import require_ocr
from pdfvision_gui.services.inputs import (
    FORMAT_NAMES,
    CheckInput,
    input_from_bytes,
    read_input,
)

_STDIN = Path("-")


def run(argv: list[str]) -> int:
    parser = _parser()
    flags = parser.parse_intermixed_args(argv)
    if not flags.files:
        return parser.no_input("No memo or claims were given.")
    if _STDIN in flags.files and (flags.password_stdin or len(flags.files) > 1):
        raise InvalidArgument(
            "Standard input can hold only one thing.",
            "Give - alone, without --password-stdin, or save the memo as a file.",
        )
    if flags.ocr_lang is not None:
        require_ocr(flags.ocr_lang)
    require_usable_output(flags)
    flags.password = password_of(flags)
    with Engine(use_cache=not flags.no_cache, fork=True) as engine, ProgressLine() as progress:
        given = _read(flags, engine)
        progress.subject = given.name
        finder = _finder(given, flags, engine)
        ocr = OcrUse(flags.ocr_lang or "eng", everywhere=flags.ocr)
        checker = Checker(finder.sources, ocr=ocr, progress=progress.counter("scanned pages"))
        found = checker.check_all(given.claims, given.memo)
        checks = list(progress.counted(found, len(given.claims), "claims"))
        return finish(checks, given, flags, engine, progress, finder.given(), ocr.language)


def _read(flags: argparse.Namespace, engine: Engine) -> CheckInput:
    if flags.files == [_STDIN]:
        data = sys.stdin.buffer.read(CLAIMS_FILE_BYTES + 1)
        return input_from_bytes(data, "standard input", format=flags.format, engine=engine)
    return read_input(flags.files, flags.format, engine=engine, password=flags.password)


def _finder(given: CheckInput, flags: argparse.Namespace, engine: Engine) -> PdfFinder:
    if given.memo and not flags.pdf:
        raise InvalidArgument(
            f"{given.name} is a memo, and no source was given.", "Add --pdf with a PDF or a folder."
        )
    one_pdf = len({claim.file for claim in given.claims if claim.file}) <= 1
    folder = flags.files[0].absolute().parent
    finder = PdfFinder(engine, folder, flags.pdf, only=one_pdf, password=flags.password)
    finder.given()  # A mistake in the command is an error, not a finding.
    return finder


def _parser() -> Parser:
    parser = Parser(
        "pdfvision check",
        description="Tie each figure and quotation of a memo, or each cited claim, to its source.",
        epilog="Exit status: 0 all confirmed, 3 some not confirmed, 1 error, 2 no input.",
    )
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="a memo (Word, Markdown, text, HTML, PDF; - for standard input), claims (CSV, XLSX,"
        " JSON) or another tool's citations",
    )
    add("--pdf", type=Path, action="append", default=[], help="a source, or a folder; may repeat")
    add("--from", dest="format", metavar="FORMAT", help=f"one of {', '.join(FORMAT_NAMES)}")
    add("--ocr", action="store_true", help="need Tesseract, and compare every match's picture")
    add("--ocr-lang", metavar="LANGS", help="the languages of scans, such as eng+deu")
    add_output_flags(parser)
    add_password_flags(parser)
    add("--no-cache", action="store_true", help="neither use nor fill the cache")
    return parser
