"""`pdfvision check`: check a file of claims or citations against the PDFs that they cite."""

import argparse
import shutil
import sys
from pathlib import Path

from pdfvision_gui.cli.output import print_json
from pdfvision_gui.cli.parser import NO_INPUT, Parser, add_password_flags, password_of
from pdfvision_gui.cli.progress import ProgressLine
from pdfvision_gui.core.claims.model import Check, Claim, Status
from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.formats.reports.check_table import checks_table
from pdfvision_gui.formats.reports.checks import checks_report
from pdfvision_gui.services.check import Checker
from pdfvision_gui.services.check.inputs import FORMAT_NAMES, read_input
from pdfvision_gui.services.check.pdf_finder import PdfFinder
from pdfvision_gui.services.documents.document import Ocr
from pdfvision_gui.services.documents.engine import Engine

_DID_NOT_HOLD = 3


def run(argv: list[str]) -> int:
    parser = _parser()
    flags = parser.parse_args(argv)
    if flags.file is None:
        print(
            f"pdfvision: No claims were given.\n\n{parser.format_help()}", end="", file=sys.stderr
        )
        return NO_INPUT
    if flags.ocr_lang is not None and not flags.ocr:
        raise InvalidArgument("--ocr-lang does nothing without --ocr.", "Add --ocr.")
    if flags.highlight_pdfs and not flags.pack:
        raise InvalidArgument("--highlight-pdfs does nothing without --pack.", "Add --pack DIR.")
    claims = list(read_input([flags.file], flags.format).claims)
    flags.password = password_of(flags)
    if flags.pack:
        from pdfvision_gui.services.pack import require_free

        require_free(flags.pack)
    with Engine(use_cache=not flags.no_cache, fork=True) as engine, ProgressLine() as progress:
        progress.subject = flags.file.name
        checks = _checks(claims, flags, engine, progress)
        if flags.pack:
            _write_pack(checks, flags, engine, progress)
    if flags.json:
        print_json(checks_report(checks))
    else:
        sys.stdout.write(checks_table(checks, shutil.get_terminal_size((120, 0)).columns))
    return 0 if all(check.status is Status.CONFIRMED for check in checks) else _DID_NOT_HOLD


def _checks(
    claims: list[Claim], flags: argparse.Namespace, engine: Engine, progress: ProgressLine
) -> list[Check]:
    one_pdf = len({claim.file for claim in claims if claim.file}) <= 1
    folder = flags.file.absolute().parent
    finder = PdfFinder(
        engine, folder, [flags.pdf] if flags.pdf else [], only=one_pdf, password=flags.password
    )
    if flags.pdf:
        finder.open(Claim(""))  # A mistake in the command is an error, not a finding.
    ocr = Ocr(flags.ocr_lang or "eng") if flags.ocr else None
    checker = Checker(finder.open, ocr=ocr, compare_all=flags.ocr)
    return list(progress.counted(checker.check_all(claims), len(claims), "claims"))


def _write_pack(
    checks: list[Check], flags: argparse.Namespace, engine: Engine, progress: ProgressLine
) -> None:
    from pdfvision_gui.core.claims.review import Entry
    from pdfvision_gui.services.pack import write_pack

    index = write_pack(
        flags.pack,
        [Entry.of(check) for check in checks],
        lambda file, _: engine.open(file, flags.password),
        title=flags.file.name,
        highlighted_pdfs=flags.highlight_pdfs,
        progress=progress.counter("pictures"),
    )
    progress.warn(f"Wrote the evidence pack. Open {index}.")


def _parser() -> Parser:
    parser = Parser(
        "pdfvision check",
        description="Check that quotes and figures stand in a PDF, visibly, where they are cited.",
        epilog="Exit status: 0 all confirmed, 3 some not confirmed, 1 error, 2 no input.",
    )
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="claims (CSV, XLSX, JSON) or citations")
    add("--pdf", type=Path, help="the PDF to check against, if FILE names none or it has moved")
    add("--from", dest="format", metavar="FORMAT", help=f"one of {', '.join(FORMAT_NAMES)}")
    add("--ocr", action="store_true", help="read scans, and compare every match with its picture")
    add("--ocr-lang", metavar="LANGS", help="Tesseract's languages, such as eng+deu")
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--pack", type=Path, metavar="DIR", help="also write an evidence pack to this folder")
    add("--highlight-pdfs", action="store_true", help="put highlighted copies of PDFs in the pack")
    add_password_flags(parser)
    add("--no-cache", action="store_true", help="neither use nor fill the cache")
    return parser
