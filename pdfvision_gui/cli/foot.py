"""`pdfvision foot`: add up every total of a PDF's tables again."""

from pathlib import Path

from pdfvision_gui.cli.check_output import add_output_flags, finish, require_usable_output
from pdfvision_gui.cli.parser import Parser, add_password_flags, password_of
from pdfvision_gui.cli.progress import ProgressLine
from pdfvision_gui.core.page_ranges import pages_in, parse_ranges
from pdfvision_gui.services.documents.document import Ocr
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.footing import foot
from pdfvision_gui.services.inputs import CheckInput


def run(argv: list[str]) -> int:
    parser = _parser()
    flags = parser.parse_args(argv)
    if flags.pdf is None:
        return parser.no_input("No PDF was given.")
    ranges = parse_ranges(flags.pages) if flags.pages is not None else None
    language = flags.ocr_lang or "eng"
    require_usable_output(flags)
    flags.password = password_of(flags)
    with Engine(use_cache=not flags.no_cache, fork=True) as engine, ProgressLine() as progress:
        progress.subject = flags.pdf.name
        document = engine.open(flags.pdf, flags.password)
        numbers = pages_in(ranges, document.info.page_count) if ranges else None
        ocr = Ocr(language) if flags.ocr or flags.ocr_lang else None
        checks = list(foot(document, numbers, ocr))
        if not checks:
            progress.warn("No totals were found.")
        given = CheckInput(flags.pdf.name, ())
        return finish(checks, given, flags, engine, progress, [document], language)


def _parser() -> Parser:
    parser = Parser(
        "pdfvision foot",
        description="Add up every total and subtotal of a PDF's tables again, down and across.",
        epilog="Exit status: 0 all add up, 3 some do not or need review, 1 error, 2 no input.",
    )
    add = parser.add_argument
    add("pdf", nargs="?", type=Path, metavar="PDF")
    add("-p", "--pages", metavar="PAGES", help="such as 2-4,7")
    add(
        "--ocr", action="store_true", help="fail without Tesseract, instead of leaving scans unread"
    )
    add("--ocr-lang", metavar="LANGS", help="the languages of scans, such as eng+deu")
    add_output_flags(parser)
    add_password_flags(parser)
    add("--no-cache", action="store_true", help="neither use nor fill the cache")
    return parser
