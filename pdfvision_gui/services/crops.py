"""Draw places in a document into files."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pdfvision_gui.core.errors import InvalidArgument, PageFailed
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.services.document import Document
from pdfvision_gui.workers.render_tasks import render_png

if TYPE_CHECKING:
    from concurrent.futures import Future

K = TypeVar("K")
T = TypeVar("T")

DEFAULT_SCALE = 2.0
_ROUNDING_SLACK = 0.011


class Place(NamedTuple):
    page: int
    box: Box

    def file_name(self, suffix: str = "") -> str:
        x, y, width, height = self.box.to_json().values()
        return f"page-{self.page}_x{x}_y{y}_w{width}_h{height}{suffix}.png"


def checked_place(document: Document, page: int, region: Box) -> Place:
    """`region` as a report will state it. It must lie within the page."""
    bounds = document.survey(page).geometry.bounds
    rounded = region.clamped(bounds).rounded()
    if region.clamped(bounds.padded(_ROUNDING_SLACK)) != region or not rounded.area:
        raise InvalidArgument(
            f"The region {region.to_argument()} is not an area within page {page}.",
            f"Keep it inside {bounds.to_argument()}, measured on the unrotated page.",
        )
    return Place(page, rounded)


def draw_places(
    document: Document, places: Iterable[Place], scale: float, turn: int = 0
) -> Iterator[tuple[Place, bytes | PageFailed]]:
    """Each place with its PNG, or with the reason why its page cannot be drawn."""
    draw = partial(document.submit, render_png)
    return in_parallel(document, places, lambda place: draw(*place, scale, turn))


def in_parallel(
    document: Document, keys: Iterable[K], submit: Callable[[K], Future[T]]
) -> Iterator[tuple[K, T | PageFailed]]:
    """Keep the workers busy, but only a little ahead, since results may be large."""
    pending: deque[tuple[K, Future[T]]] = deque()

    def oldest() -> tuple[K, T | PageFailed]:
        key, future = pending.popleft()
        try:
            return key, future.result()
        except PageFailed as error:
            return key, error

    try:
        for key in keys:
            pending.append((key, submit(key)))
            if len(pending) > document.engine.pool.size:
                yield oldest()
        while pending:
            yield oldest()
    finally:
        for _, future in pending:
            future.cancel()
