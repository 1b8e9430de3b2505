"""A quote query that looks at only some of a page's readings."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from pdfvision_gui.core.search.query import Found, Query
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.text.reading import Reading


class Narrowed(NamedTuple):
    query: Query
    wants: Callable[[Reading], bool]

    @property
    def text(self) -> str:
        return self.query.text

    def may_match(self, skeleton: str) -> bool:
        return self.query.may_match(skeleton)

    def may_run_on(self, skeleton: str, following: str) -> bool:
        return self.query.may_run_on(skeleton, following)

    def find(self, reading: Reading) -> Iterable[Found]:
        return self.query.find(reading) if self.wants(reading) else ()


def turns_the_page(reading: Reading) -> bool:
    return reading.pieces[-1].layer is not reading.layer


def is_by_ocr(reading: Reading) -> bool:
    return reading.layer.source is Source.OCR
