"""Lists of pages as people write them: `2-4,7`."""

import re
from collections.abc import Iterable
from itertools import groupby

from pdfvision_gui.core.errors import InvalidArgument


def parse_ranges(text: str) -> list[range]:
    ranges = []
    for part in text.strip().rstrip(",").split(","):
        ends = re.fullmatch(r"\s*(\d{1,12})\s*(?:[-–]\s*(\d{1,12})\s*)?", part)
        first, last = (int(ends[1]), int(ends[2] or ends[1])) if ends else (0, 0)
        if not 1 <= first <= last:
            raise InvalidArgument(
                f"{text!r} is not a list of pages.",
                "Write numbers from 1 and rising ranges, as in 2-4,7.",
            )
        ranges.append(range(first, last + 1))
    return ranges


def pages_in(ranges: list[range], page_count: int) -> list[int]:
    """The pages that exist, in order and each once. It is an error if none does."""
    pages = [page for page in range(1, page_count + 1) if any(page in part for part in ranges)]
    if not pages:
        raise InvalidArgument(
            f"There is no page {ranges[0].start}.", f"Choose a page from 1 to {page_count}."
        )
    return pages


def format_ranges(pages: Iterable[int]) -> str:
    runs = groupby(enumerate(sorted(set(pages))), key=lambda pair: pair[1] - pair[0])
    parts = []
    for _, pairs in runs:
        first, *others = (page for _, page in pairs)
        parts.append(f"{first}-{others[-1]}" if others else str(first))
    return ",".join(parts)
