"""`pdfvision PDF`: read, search and crop one PDF, several, or a folder."""

import argparse
import itertools
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pdfvision_gui.cli.flags import build_parser, parse_flags
from pdfvision_gui.cli.job import Job
from pdfvision_gui.cli.output import print_report, print_reports
from pdfvision_gui.cli.parser import NO_INPUT
from pdfvision_gui.cli.progress import ProgressLine
from pdfvision_gui.core.errors import (
    FileMissing,
    InvalidArgument,
    OcrUnavailable,
    PdfVisionError,
    WriteFailed,
)
from pdfvision_gui.services.engine import Engine
from pdfvision_gui.services.folder import find_pdfs
from pdfvision_gui.services.report import Report, failure_report


def run(argv: list[str]) -> int:
    parser = build_parser()
    flags = parse_flags(parser, argv)
    if not flags.paths:
        print(f"pdfvision: No PDF was given.\n\n{parser.format_help()}", end="", file=sys.stderr)
        return NO_INPUT
    paths, password = _pdfs(flags.paths), _password(flags)
    progress = ProgressLine()
    job = Job(flags, progress)
    with (
        _picture_folder(flags) as folder,
        Engine(use_cache=not flags.no_cache, fork=True) as engine,
    ):

        def report(path: Path, pictures: Path, position: str = "") -> Report:
            progress.subject = position + path.name
            with progress:
                return job.report(engine.open(path, password), pictures)

        if len(flags.paths) == 1 and not Path(flags.paths[0]).is_dir():
            print_report(report(paths[0], folder), flags.format)
        else:
            print_reports(_each(paths, folder, report, progress), flags.format)
    return 0


def _each(
    paths: list[Path],
    folder: Path,
    report: Callable[[Path, Path, str], Report],
    progress: ProgressLine,
) -> Iterator[Report]:
    """A file that fails is listed. If all do, that is an error, so stdout waits for a success."""
    waiting: list[Report] = []
    any_read = False
    for index, (path, name) in enumerate(zip(paths, _folder_names(paths), strict=True), 1):
        try:
            waiting.append(report(path, folder / name, f"file {index} of {len(paths)}, "))
            any_read = True
        except (OcrUnavailable, WriteFailed):
            raise  # No fault of this file, and the next would meet it too.
        except PdfVisionError as error:
            progress.warn(f"Not searched: {path}: {error}")
            waiting.append(failure_report(path, error))
        if any_read:
            yield from waiting
            waiting.clear()
    if not any_read:
        raise PdfVisionError("None of the PDFs could be read.", "See the lines above.")


def _folder_names(paths: list[Path]) -> Iterator[str]:
    """A folder of pictures for each PDF, since all have a page 1."""
    taken = set()
    for path in paths:
        stem = path.stem.strip(". ") or "document"
        names = (stem if n == 1 else f"{stem}-{n}" for n in itertools.count(1))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        yield name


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


def _password(flags: argparse.Namespace) -> str | None:
    if not flags.password_stdin:
        password: str | None = flags.password
        return password
    if sys.stdin.isatty():
        import getpass

        return getpass.getpass("PDF password: ")
    line = sys.stdin.readline().rstrip("\r\n")
    if not line:
        raise InvalidArgument("Standard input held no password.", "Send it as the first line.")
    return line


@contextmanager
def _picture_folder(flags: argparse.Namespace) -> Iterator[Path]:
    draws = flags.render or flags.render_proof or flags.render_visual_regions
    if flags.render_output is not None or not draws:
        yield Path(flags.render_output or "").expanduser()
        return
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="pdfvision-"))
    try:
        yield folder
    finally:
        with suppress(OSError):
            folder.rmdir()  # Only if nothing was drawn.
