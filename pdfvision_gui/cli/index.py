"""`pdfvision index`: index folders ahead of the searches that will need it."""

from pdfvision_gui.cli.parser import Parser
from pdfvision_gui.cli.progress import ProgressLine
from pdfvision_gui.core.errors import FileMissing, PdfVisionError
from pdfvision_gui.core.wording import counted
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.index.building import update_index
from pdfvision_gui.services.search.meaning import prepare_for_questions


def run(argv: list[str]) -> int:
    parser = Parser(
        "pdfvision index",
        description="Index new and changed PDFs, so that a search of many files is quick.",
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a folder or a PDF")
    parser.add_argument(
        "--lay-out",
        action="store_true",
        help="also cache every page in full: slower and larger, but new queries are quicker",
    )
    flags = parser.parse_args(argv)
    if not flags.paths:
        return parser.no_input("No folder or PDF was given.")
    with ProgressLine() as progress, Engine(fork=True) as engine:
        progress.subject = "indexing"
        tell = progress.counter("files")
        prepare = prepare_for_questions if flags.lay_out else None
        update = update_index(engine, flags.paths, prepare=prepare, progress=tell)
        for path, reason in update.left_out.items():
            progress.warn(f"Not indexed: {path}: {reason}")
        size = engine.index.size() if engine.index else 0
    if not (update.added or update.current):
        if update.left_out:
            raise PdfVisionError("None of the PDFs could be indexed.", "See the lines above.")
        raise FileMissing(f"There is no PDF in {' or '.join(flags.paths)}.")
    print(
        f"Indexed {counted(update.added, 'PDF')}; {update.current:,} up to date,"
        f" {len(update.left_out):,} left out. The index has {size / 1e6:.1f} MB."
    )
    return 0
