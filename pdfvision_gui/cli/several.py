"""Report on several PDFs, in order, while the next ones are already under way."""

import itertools
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from pdfvision_gui.cli.progress import ProgressLine
from pdfvision_gui.core.errors import OcrUnavailable, PdfVisionError, WriteFailed
from pdfvision_gui.formats.reports.model import Report
from pdfvision_gui.services.export.report import failure_report

# While one file is hashed or waits for a worker, others are searched. Workers keep four open.
_AT_ONCE = 3
_AHEAD = 50


def reports_on(
    paths: list[Path],
    report: Callable[[Path, str, str], Report],
    progress: ProgressLine,
    abort: Callable[[], None],
) -> Generator[Report, None, None]:
    """A file that fails is listed. If all do, that is an error, so stdout waits for a success.

    `report` takes a PDF, a name for its folder of pictures, and its position in words.
    """
    threads = ThreadPoolExecutor(_AT_ONCE, "pdfvision-file")
    started = (
        threads.submit(report, path, name, f"file {index} of {len(paths)}, ")
        for index, (path, name) in enumerate(zip(paths, _folder_names(paths), strict=True), 1)
    )
    ahead: deque[Future[Report]] = deque()
    waiting: list[Report] = []
    any_read = False
    try:
        for path in paths:
            ahead += itertools.islice(started, _AHEAD - len(ahead))
            try:
                waiting.append(ahead.popleft().result())
                any_read = True
            except (OcrUnavailable, WriteFailed):
                raise  # No fault of this file, and the next would meet it too.
            except PdfVisionError as error:
                progress.warn(f"Not searched: {path}: {error}")
                waiting.append(failure_report(path, error))
            if any_read:
                with progress.held():
                    yield from waiting
                waiting.clear()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        abort()
        threads.shutdown()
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
