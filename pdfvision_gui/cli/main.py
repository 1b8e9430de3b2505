"""The `pdfvision` command: choose the job, and turn every failure into a message."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.formats.plain import printable

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        _spare_the_collector()
    # Programs read reports as UTF-8, whatever the console's code page is.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except PdfVisionError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_stdout()  # The reader, such as `head`, has all that it wants.
        return 0
    except OSError as error:
        _discard_stdout()
        where = error.filename or "The output"
        return _fail(f"{where}: {error.strerror or error}. Check permissions and free space.")
    except Exception as error:
        if os.environ.get("PDFVISION_DEBUG"):
            raise
        return _fail(
            f"Unexpected {type(error).__name__}: {error}."
            " Run again with PDFVISION_DEBUG=1 and report what it prints."
        )
    return status


def _spare_the_collector() -> None:
    """Looking for cycles, of which we make few, would take a fifth of a short run."""
    gc.set_threshold(200_000, 2, 2)
    atexit.register(gc.freeze)


def _dispatch(argv: list[str]) -> int:
    # Each job loads only its own modules.
    match argv:
        case ["check", *rest]:
            from pdfvision_gui.cli import check

            return check.run(rest)
        case ["verify", *rest]:
            from pdfvision_gui.cli import verify

            return verify.run(rest)
        case ["mcp", *rest]:
            from pdfvision_gui.cli import mcp

            return mcp.run(rest)
        case ["clear-cache", *rest]:
            return _clear_cache(rest)
        case _:
            from pdfvision_gui.cli import read

            return read.run(argv)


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


def _discard_stdout() -> None:
    """Python flushes stdout as it exits, and would print the same failure as a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
