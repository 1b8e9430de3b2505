"""The log: a rotating file in the platform's log folder, and on request standard error.

It never holds a document's text or a password, so that a user can send it.
"""

from __future__ import annotations

import logging
import traceback
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

_BYTES_A_FILE = 1_000_000
_OLDER_FILES = 2
_package = logging.getLogger("pdfvision_gui")


def log_path() -> Path:
    import platformdirs

    return platformdirs.user_log_path("pdfvision-gui", appauthor=False) / "pdfvision.log"


def start_logging(level: int = logging.WARNING) -> None:
    """For our own programs. The Python API leaves handlers to the program that calls it."""
    _package.handlers[:] = [_formatted(_LogFile())]
    _package.setLevel(level)


def log_verbosely() -> None:
    """Every step, in the file and on standard error."""
    start_logging(logging.DEBUG)
    _package.addHandler(_formatted(logging.StreamHandler()))


def _formatted(handler: logging.Handler) -> logging.Handler:
    handler.setFormatter(_Formatter("%(asctime)s %(process)d %(levelname)s %(name)s: %(message)s"))
    return handler


class _Formatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """Without the exception's message, which may quote a document."""
        kind, _, frames = ei
        return "".join(traceback.format_tb(frames)) + getattr(kind, "__name__", "")


class _LogFile(logging.Handler):
    """Set up at the first record: most runs of the command log nothing, and are short."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # A read-only home folder is no reason to stop the work.
            self._file.handle(record)

    @cached_property
    def _file(self) -> logging.Handler:
        from logging.handlers import RotatingFileHandler

        path = log_path()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return _formatted(
            RotatingFileHandler(
                path, "a", _BYTES_A_FILE, _OLDER_FILES, "utf-8", errors="backslashreplace"
            )
        )
