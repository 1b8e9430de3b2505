"""`pdfvision PDF`: read, search and crop one PDF, several, or a folder."""

import argparse
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from pdfvision_gui.cli.flags import build_parser, parse_flags
from pdfvision_gui.cli.job import Job, draws
from pdfvision_gui.cli.output import print_report, print_reports
from pdfvision_gui.cli.parser import password_of
from pdfvision_gui.cli.progress import ProgressLine
from pdfvision_gui.core.errors import (
    FileMissing,
    InvalidArgument,
    PdfVisionError,
)
from pdfvision_gui.formats.reports.model import CompactReport, Report
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.documents.folder import find_pdfs


def run(argv: list[str]) -> int:
    parser = build_parser()
    flags = parse_flags(parser, argv)
    if not flags.paths:
        return parser.no_input("No PDF was given.")
    paths, password = _pdfs(flags.paths), password_of(flags)
    progress = ProgressLine()
    job = Job(flags, progress)
    with (
        _picture_folder(flags) as folder,
        Engine(use_cache=not flags.no_cache, fork=True) as engine,
    ):

        def report(path: Path, subfolder: str = "", position: str = "") -> Report:
            with progress.about(position + path.name):
                return job.report(engine.open(path, password), folder / subfolder)

        if len(flags.paths) == 1 and not Path(flags.paths[0]).is_dir():
            print_report(report(paths[0]), flags.format)
        else:
            from pdfvision_gui.cli.several import reports_on

            readable = progress.counted(_opened(engine, paths, password), len(paths), "files")
            job.prepare_for_several(engine, readable)
            with closing(reports_on(paths, report, progress, engine.close)) as reports:
                ranks = flags.search_meaning and flags.matches_only
                print_reports(sorted(reports, key=_rank) if ranks else reports, flags.format)
    return 0


def _opened(engine: Engine, paths: list[Path], password: str | None) -> Iterator[Document]:
    for path in paths:
        with suppress(PdfVisionError):  # Its report says why.
            yield engine.open(path, password)


def _rank(report: Report) -> float:
    """Sorts the PDF with the best passage first."""
    matches = report.matches if isinstance(report, CompactReport) else ()
    return -max((match.score or 0 for match in matches), default=0)


def _pdfs(given: list[str]) -> list[Path]:
    for word in given:
        if not word:
            raise InvalidArgument("A path is empty.", "Give a PDF or a folder.")
        if re.match(r"(?i)(https?|ftp)://", word):
            raise InvalidArgument(
                f"{word} is a URL, and pdfvision fetches nothing.", "Download the PDF first."
            )
    paths = find_pdfs(given)
    if not paths:
        raise FileMissing(f"There is no PDF in {' or '.join(given)}.")
    return paths


@contextmanager
def _picture_folder(flags: argparse.Namespace) -> Iterator[Path]:
    if flags.render_output is not None or not draws(flags):
        yield Path(flags.render_output or "").expanduser()
        return
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="pdfvision-"))
    try:
        yield folder
    finally:
        with suppress(OSError):
            folder.rmdir()  # Only if nothing was drawn.
