"""`pdfvision PDF`: read, search and crop."""

import json
import sys

from pdfvision_gui.cli.flags import build_parser, parse_flags
from pdfvision_gui.cli.parser import NO_INPUT
from pdfvision_gui.core.page_ranges import pages_in, parse_ranges
from pdfvision_gui.services.document import Ocr
from pdfvision_gui.services.engine import Engine
from pdfvision_gui.services.queries import Mode, SearchOptions, build_queries
from pdfvision_gui.services.report import compact_report
from pdfvision_gui.services.search import search


def run(argv: list[str]) -> int:
    parser = build_parser()
    flags = parse_flags(parser, argv)
    if not flags.paths:
        parser.print_help(sys.stderr)
        return NO_INPUT
    mode = next((mode for mode in Mode if getattr(flags, f"search_{mode}", False)), Mode.TEXT)
    switches = flags.search_case_sensitive, flags.search_whole_word, flags.search_whole_line
    queries = build_queries(flags.search or (), SearchOptions(mode, *switches))
    password = sys.stdin.readline().rstrip("\r\n") if flags.password_stdin else flags.password
    ocr = Ocr(flags.ocr_lang or "eng") if flags.ocr else None
    with Engine(use_cache=not flags.no_cache) as engine:
        document = engine.open(flags.paths[0], password)
        count = document.info.page_count
        numbers = pages_in(parse_ranges(flags.pages), count) if flags.pages else None
        report = compact_report(
            document, flags.search or (), search(document, queries, numbers, ocr)
        )
    print(json.dumps(report, indent=2, ensure_ascii=False))
    return 0
