"""The `pdfvision` command: choose the job, and turn every failure into a message."""

import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from pdfvision_gui.cli.output import discard_stdout
from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.formats.plain import printable
from pdfvision_gui.store.logs import start_logging

_COMMANDS = ("check", "tables", "foot", "verify", "index", "mcp")
"""Each is a module of this package with a function `run`."""
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        _tune_interpreter()
    # Programs read reports as UTF-8, whatever the console's code page is.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    start_logging()
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except PdfVisionError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        discard_stdout()  # The reader, such as `head`, has all that it wants.
        return 0
    except OSError as error:
        discard_stdout()
        where = error.filename or "The output"
        return _fail(f"{where}: {error.strerror or error}. Check permissions and free space.")
    except Exception as error:
        logging.getLogger(__name__).exception("The command failed")
        if os.environ.get("PDFVISION_DEBUG"):
            raise
        return _fail(
            f"Unexpected {type(error).__name__}: {error}."
            " Run again with PDFVISION_DEBUG=1 and report what it prints."
        )
    return status


def _tune_interpreter() -> None:
    # Looking for cycles, of which we make few, would take a fifth of a short run.
    gc.set_threshold(200_000, 2, 2)
    atexit.register(gc.freeze)
    # Workers stand idle while the threads that feed them wait for the one that matches.
    sys.setswitchinterval(0.0002)


def _dispatch(argv: list[str]) -> int:
    if argv[:1] == ["clear-cache"]:
        return _clear_cache(argv[1:])
    name, rest = (argv[0], argv[1:]) if argv and argv[0] in _COMMANDS else ("read", argv)
    # Each command loads only its own modules.
    status: int = import_module(f"pdfvision_gui.cli.{name}").run(rest)
    return status


def _clear_cache(argv: list[str]) -> int:
    from pdfvision_gui.cli.parser import Parser
    from pdfvision_gui.store.cache_file import cache_folder, clear_cache

    Parser("pdfvision clear-cache", description="Delete the cache, and nothing else.").parse_args(
        argv
    )
    print(f"Cleared the cache in {cache_folder()} ({clear_cache() / 1e6:.1f} MB).")
    return 0


def _fail(message: str) -> int:
    print(f"pdfvision: {printable(message)}", file=sys.stderr)
    return 1
