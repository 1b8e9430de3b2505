"""Draw places in a document into files."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pdfvision_gui.core.errors import InvalidArgument, PageFailed
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.workers.tasks import render_png

if TYPE_CHECKING:
    from concurrent.futures import Future

K = TypeVar("K")
T = TypeVar("T")

Save = Callable[[str, bytes], str]
"""Stores a picture under a file name, and returns the path that a report gives for it."""

DEFAULT_SCALE = 2.0
_ROUNDING_SLACK = 0.011


class CropPlace(NamedTuple):
    page: int
    box: Box

    def file_name(self, suffix: str = "") -> str:
        x, y, width, height = self.box.to_json().values()
        return f"page-{self.page}_x{x}_y{y}_w{width}_h{height}{suffix}.png"


def checked_place(document: Document, page: int, region: Box) -> CropPlace:
    """`region` as a report will state it. It must lie within the page."""
    bounds = document.survey(page).geometry.bounds
    rounded = region.clamped(bounds).rounded()
    if region.clamped(bounds.padded(_ROUNDING_SLACK)) != region or not rounded.area:
        raise InvalidArgument(
            f"The region {region.to_argument()} is not an area within page {page}.",
            f"Keep it inside {bounds.to_argument()}, measured on the unrotated page.",
        )
    return CropPlace(page, rounded)


def draw_places(
    document: Document, places: Iterable[CropPlace], scale: float, turn: int = 0
) -> Iterator[tuple[CropPlace, bytes]]:
    """Each place with its PNG."""

    def draw(place: CropPlace) -> tuple[CropPlace, bytes]:
        try:
            return place, document.submit(render_png, *place, scale, turn).result()
        except PageFailed as error:
            raise PageFailed(f"Page {place.page} could not be drawn. {error.cause}") from None

    return in_parallel(document, draw, places)


def in_parallel(document: Document, work: Callable[[K], T], items: Iterable[K]) -> Iterator[T]:
    """`map`, for work that waits for a worker. It keeps little ahead, as results may be large."""
    from concurrent.futures import ThreadPoolExecutor

    size = document.engine.pool.size
    threads = ThreadPoolExecutor(size)
    pending: deque[Future[T]] = deque()
    try:
        for item in items:
            pending.append(threads.submit(work, item))
            if len(pending) > 2 * size:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        threads.shutdown(wait=not pending, cancel_futures=True)
