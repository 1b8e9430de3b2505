"""`pdfvision tables`: the tables of a PDF, as cells."""

import sys
from pathlib import Path

from pdfvision_gui.cli.output import print_json
from pdfvision_gui.cli.parser import Parser, add_password_flags, password_of
from pdfvision_gui.cli.progress import ProgressLine
from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.core.page_ranges import pages_in, parse_ranges
from pdfvision_gui.core.wording import counted
from pdfvision_gui.formats.plain import one_line
from pdfvision_gui.formats.tables.report import tables_markdown
from pdfvision_gui.services.documents.document import Ocr
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.export.tables import (
    tables_by_page,
    tables_report,
    unread_remark,
    workbook_of,
)
from pdfvision_gui.store.files import write_atomically


def run(argv: list[str]) -> int:
    parser = _parser()
    flags = parser.parse_args(argv)
    if flags.pdf is None:
        return parser.no_input("No PDF was given.")
    if flags.ocr_lang is not None and not flags.ocr:
        raise InvalidArgument("--ocr-lang does nothing without --ocr.", "Add --ocr.")
    if flags.output:
        _require_new_workbook(flags.output)
    ranges = None if flags.pages is None else parse_ranges(flags.pages)
    ocr = Ocr(flags.ocr_lang or "eng") if flags.ocr else None
    password = password_of(flags)
    with Engine(use_cache=not flags.no_cache, fork=True) as engine, ProgressLine() as progress:
        document = engine.open(flags.pdf, password)
        count, progress.subject = document.info.page_count, flags.pdf.name
        numbers = document.selection(pages_in(ranges, count) if ranges else None)
        if any(part[-1] > count for part in ranges or ()):
            progress.warn(f"{flags.pdf.name} ends at page {count}; later pages were left out.")
        pages = list(
            progress.counted(tables_by_page(document, numbers, ocr), len(numbers), "pages")
        )
        report = tables_report(document, pages)
    if flags.output:
        write_atomically(flags.output, workbook_of(report, pages))
    if flags.json:
        print_json(report)
    elif flags.output:
        done = f"Wrote {counted(len(report.tables), 'table')} to {flags.output}."
        print(one_line(f"{done} {unread_remark(pages)}"))
    else:
        sys.stdout.write(tables_markdown(report))
    return 0


def _require_new_workbook(path: Path) -> None:
    if path.suffix.lower() != ".xlsx":
        raise InvalidArgument(f"{path.name} is no name for a workbook.", "End it in .xlsx.")
    if path.exists():
        raise InvalidArgument(f"{path} exists already.", "Choose another name, or delete it.")


def _parser() -> Parser:
    parser = Parser(
        "pdfvision tables",
        description="Read the tables of a PDF as cells, with the value and period of each figure.",
        epilog="Exit status: 0 done, also with no tables; 1 error; 2 no input.",
    )
    add = parser.add_argument
    add("pdf", nargs="?", type=Path, metavar="PDF")
    add("-p", "--pages", metavar="2-4,7", help="the pages to read (default: all)")
    add("--json", action="store_true", help="print JSON instead of Markdown")
    add("--output", type=Path, metavar="FILE.xlsx", help="write a workbook, a table to a sheet")
    add("--ocr", action="store_true", help="read scanned pages with Tesseract")
    add("--ocr-lang", metavar="eng+deu", help="the languages of the scans (default: eng)")
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    add_password_flags(parser)
    return parser
