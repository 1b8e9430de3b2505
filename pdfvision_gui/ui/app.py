"""Start the viewer. The document begins to open before Qt is loaded, which takes as long."""

from __future__ import annotations

import argparse
import contextlib
import gc
import logging
import os
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.core.version import __version__
from pdfvision_gui.store.logs import log_verbosely, start_logging
from pdfvision_gui.ui.documents.library import Library, PdfId, absolute, is_pdf

_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def main(arguments: Sequence[str] | None = None) -> int:
    flags = parse_flags(arguments)
    log_verbosely() if flags.verbose else start_logging(logging.INFO)
    if sys.platform == "linux" and not any(map(os.environ.get, _SCREEN_VARIABLES)):
        raise SystemExit(
            "There is no screen to open the window on. Start it on a desktop or under xvfb-run,"
            " or use the pdfvision command, which needs none."
        )
    library = start_opening(flags.pdf or flags.paths)
    try:
        from pdfvision_gui.ui.shell.application import run_viewer
    except ImportError as error:
        library.close()
        raise SystemExit(
            f"Qt cannot be loaded: {error}. Install the system libraries in docs/install.md."
        ) from None
    return run_viewer(library, flags)


def start_opening(paths: Sequence[Path]) -> Library:
    gc.disable()  # Imports make no garbage, and the window collects on a timer of its own.
    library = Library()
    if paths and is_pdf(paths[0]):
        threading.Thread(target=_open_early, args=(library, paths[0]), daemon=True).start()
    return library


def parse_flags(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "pdfvision-gui",
        description="Check a memo against its sources, search PDFs, and export the evidence.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    what = "a memo, a PDF, a folder, a report or claims file, a pack, or a casebook"
    add("paths", metavar="PATH", nargs="*", type=absolute, help=what)
    source = "check the memo at PATH against this PDF, or folder of PDFs; repeatable"
    add("--pdf", metavar="PDF", action="append", default=[], type=absolute, help=source)
    add("--search", metavar="Q", action="append", default=[], help="search for Q; repeatable")
    add("--page", metavar="N", type=int, help="go to page N")
    add("--region", metavar="x,y,w,h", type=_region, help="zoom to this region of the page")
    add("--export-dir", metavar="DIR", type=absolute, help="export there without asking")
    add("--sample", action="store_true", help="open the sample memo and its report")
    add("--verbose", action="store_true", help="log every step, also to standard error")
    add("-v", "--version", action="version", version=__version__)
    flags = parser.parse_intermixed_args(arguments)
    if flags.sample:
        # To search the report or go to a place in it is no wish to see the memo.
        if not (flags.paths or flags.search or flags.page or flags.region):
            flags.paths.append(resource_path("sample-memo.md"))
        flags.paths.append(resource_path("sample.pdf"))
    if flags.pdf and not flags.paths:
        parser.error("--pdf names the sources of a memo: give the memo too")
    if not flags.paths and (flags.page is not None or flags.region):
        parser.error("--page and --region need a PDF to show")
    return flags


def _region(text: str) -> Box:
    try:
        return Box.parse(text)
    except InvalidArgument as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _open_early(library: Library, path: Path) -> None:
    # The window opens it again, and explains any failure then.
    with contextlib.suppress(Exception):
        library.viewable(PdfId(path))
