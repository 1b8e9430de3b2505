"""Read values out of somebody else's JSON, where any of them may be missing or of a wrong kind."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from pdfvision_gui.core.claims.model import Claim, ForeignRegion, Frame, InvalidClaim
from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.core.geometry import Box

Json = dict[str, Any]


class Skipped(NamedTuple):
    """A part of the input that may hold claims, and was not read."""

    message: str


class Uncited(NamedTuple):
    """A sentence of a model's answer that cites nothing. Its figures are still checked."""

    claim: Claim


ReadPart = Claim | Skipped | Uncited
"""What a format's reader yields."""

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
"""Left in text that was captured from a terminal."""
_LAST_PAGE = 1_000_000
_FARTHEST = 1e9


def objects(value: object) -> list[Json]:
    """The objects in a list, or the one object that stands in its place."""
    return [item for item in items(value) if isinstance(item, dict)]


def mapping(value: object) -> Json:
    """An object, or an empty one in place of anything else."""
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def outermost(value: object, wanted: Callable[[Json], object]) -> Iterator[Json]:
    """The wanted objects in their order, in whatever envelopes they were saved."""
    if isinstance(value, dict) and wanted(value):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from outermost(inner, wanted)


def dig(value: object, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def either(holder: object, name: str) -> Any:
    """The value of a REST API's `camelCase` key, which its Python SDK writes in `snake_case`."""
    value = dig(holder, name)
    return dig(holder, re.sub("(?=[A-Z])", "_", name).lower()) if value is None else value


def has_words(value: object) -> bool:
    """False for a lone bullet, dash or currency sign, which extractors list as texts too."""
    return any(map(str.isalnum, str(value or "")))


def text(value: object) -> str | None:
    """None for nothing but white space."""
    if isinstance(value, dict | list | bool):
        raise InvalidClaim(f"{shortened(value)} stands where text belongs.")
    return None if value is None else _COLOUR_CODE.sub("", str(value)).strip() or None


def shortened(value: object) -> str:
    written = repr(value)
    return written if len(written) <= 60 else written[:59] + "…"


def number(value: Any) -> float:
    try:
        if not isinstance(value, bool) and abs(float(value)) < _FARTHEST:
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InvalidClaim(f"{shortened(value)} stands where a coordinate belongs.")


def page_number(value: Any) -> int:
    try:
        page = number(value)
    except InvalidClaim:
        page = math.nan
    if not (1 <= page <= _LAST_PAGE and page.is_integer()):
        raise InvalidClaim(f"{shortened(value)} is not a page.", "Pages count from 1.")
    return int(page)


def page_after_index(value: Any) -> int:
    """For tools that count from 0."""
    try:
        return page_number(number(value) + 1)
    except InvalidClaim:
        raise InvalidClaim(f"{shortened(value)} is not a page's index, from 0.") from None


def page_span(first: Any, last: Any) -> tuple[int, ...]:
    if not (pages := tuple(range(page_number(first), page_number(last) + 1))):
        raise InvalidClaim(f"Its pages run backward, from {first} to {last}.")
    return pages


def sized_box(sides: Sequence[object]) -> Box:
    """From left, top, width and height."""
    if len(sides) == 4 and min(number(side) for side in sides[2:]) >= 0:
        return Box.sized(*map(number, sides))
    raise InvalidClaim(f"{shortened(sides)} is not a region.", "Give x, y, width and height.")


def report_box(box: object) -> Box:
    return sized_box([dig(box, side) for side in ("x", "y", "width", "height")])


def box_around(coordinates: Sequence[object]) -> Box:
    """From x, y, x, y and so on."""
    numbers = [number(coordinate) for coordinate in coordinates]
    if len(numbers) < 4 or len(numbers) % 2:
        raise InvalidClaim(f"{shortened(coordinates)} are not the corners of a region.")
    xs, ys = numbers[::2], numbers[1::2]
    return Box(min(xs), min(ys), max(xs), max(ys))


def shares(box: Box, width: object, height: object, *, upward: bool = False) -> ForeignRegion:
    """`box` on a page that its author measured as `width` by `height`, in whichever unit."""
    across, down = number(width), number(height)
    if min(across, down) < 1 / _FARTHEST:
        raise InvalidClaim(f"A page cannot measure {across:g} by {down:g}.")
    top, bottom = (down - box.bottom, down - box.top) if upward else (box.top, box.bottom)
    share = Box(box.left / across, top / down, box.right / across, bottom / down)
    return ForeignRegion(share, Frame.SHARES, across / down)


def present(**extra: object) -> Json:
    return {key: value for key, value in extra.items() if value}


def read_or_flag(where: str, read: Callable[..., Claim], *arguments: Any) -> Claim:
    """One bad citation must not cost the others."""
    try:
        claim = read(*arguments)
        if not (claim.quote or claim.figure or claim.statement or _has_region(claim)):
            raise InvalidClaim("It cites neither text nor a region.")
    except InvalidArgument as error:
        return Claim("", problem=f"{where}: {error}")
    return claim


def _has_region(claim: Claim) -> bool:
    return bool(claim.region or claim.foreign_region)
