"""What a page paints besides text."""

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.layout.structure import Graphics
from pdfvision_gui.pdf.view import PageView

_IMAGES = ("fill-image", "fill-imgmask")
_PATHS = ("fill-path", "stroke-path", "fill-shade")
_TOUCHING = 4
_FEWEST_PATHS = 8
_MOST_PATHS = 20_000
_MOST_GROUPS = 200


def read_graphics(view: PageView) -> Graphics:
    log = view.page.get_bboxlog()
    images = (_on_page(view, rect) for operation, rect in log if operation in _IMAGES)
    vector_count = sum(operation in _PATHS for operation, _ in log)
    return Graphics(tuple(box for box in images if box.area), vector_count)


def read_drawings(view: PageView) -> tuple[Box, ...]:
    """Groups of paths that touch. Of very many paths, an even sample shows the same groups."""
    rects = [rect for operation, rect in view.page.get_bboxlog() if operation in _PATHS]
    counts: dict[Box, int] = {}
    for rect in rects[:: 1 + len(rects) // _MOST_PATHS]:
        box, count = _on_page(view, rect), 1
        # A background or a border around the page would join everything.
        if not 0 < box.area < 0.6 * view.geometry.bounds.area:
            continue
        while near := [
            group
            for group in counts
            if group.y_overlap(box) > -_TOUCHING and group.x_overlap(box) > -_TOUCHING
        ]:
            count += sum(map(counts.pop, near))
            box = Box.around([box, *near])
        if len(counts) == _MOST_GROUPS:
            del counts[min(counts, key=counts.__getitem__)]
        counts[box] = count
    return tuple(box for box, count in counts.items() if count >= _FEWEST_PATHS)


def _on_page(view: PageView, rect: tuple[float, float, float, float]) -> Box:
    return Box(*rect).scaled(1 / view.geometry.user_unit).clamped(view.geometry.bounds)
