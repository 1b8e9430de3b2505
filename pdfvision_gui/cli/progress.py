"""One line on a terminal's stderr that tells how far a long run has come."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Self, TypeVar

from pdfvision_gui.formats.plain import one_line

T = TypeVar("T")

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


class ProgressLine:
    """Silent in a short run, and whenever stderr is not a terminal. Safe between threads."""

    def __init__(self) -> None:
        self.subject = ""
        self._subjects: dict[int, str] = {}
        self._lock = threading.RLock()
        self._on_terminal = sys.stderr.isatty()
        self._due = time.monotonic() + _QUIET_SECONDS
        self._width = 0

    @contextmanager
    def about(self, subject: str) -> Iterator[None]:
        """Name what this thread works on. Of several threads, the earliest is shown."""
        with self._lock:
            self._subjects[threading.get_ident()] = subject
        try:
            yield
        finally:
            with self.held():
                del self._subjects[threading.get_ident()]

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep the line off the terminal while something else is printed."""
        with self._lock:
            self.clear()
            yield

    def counter(self, unit: str) -> Callable[[int, int], None]:
        return lambda done, total: self._show(f"{done} of {total} {unit}")

    def counted(self, items: Iterable[T], total: int, unit: str) -> Iterator[T]:
        if not self._on_terminal:
            yield from items
            return
        tell = self.counter(unit)
        for done, item in enumerate(items, 1):
            tell(done, total)
            yield item

    def warn(self, message: str) -> None:
        """A line that stays, on a terminal or not."""
        with self.held():
            print(f"pdfvision: {one_line(message)}", file=sys.stderr)

    def clear(self) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
            self._width = 0

    def _show(self, count: str) -> None:
        if not self._on_terminal or time.monotonic() < self._due:
            return
        with self._lock:
            me = threading.get_ident()
            earliest, subject = next(iter(self._subjects.items()), (me, self.subject))
            if me != earliest and me in self._subjects:
                return
            self._due = time.monotonic() + _REDRAW_SECONDS
            columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            # A line that wraps cannot be erased, and some letters take two columns.
            line = f"{count} · {one_line(subject)}"
            line = line[: columns - 1 if subject.isascii() else columns // 2]
            self.clear()
            print(line, end="", file=sys.stderr, flush=True)
            self._width = columns - 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()
