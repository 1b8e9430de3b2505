"""Points in long calculations at which a thread may let another one go first."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

between_steps: ContextVar[Callable[[], None] | None] = ContextVar("between_steps", default=None)
"""The window sets it on its background threads. On any other, pacing costs nothing."""


def paced(steps: Iterable[T]) -> Iterable[T]:
    """For a loop whose steps take a few milliseconds at most, and that holds no lock."""
    pause = between_steps.get()
    return _with_pauses(steps, pause) if pause else steps


def _with_pauses(steps: Iterable[T], pause: Callable[[], None]) -> Iterator[T]:
    for step in steps:
        yield step
        pause()
