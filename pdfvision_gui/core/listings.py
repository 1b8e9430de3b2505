"""A page's form fields, links and annotations, as the full report lists them."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta, Struct

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import Hidden


class ReportPart(Struct, kw_only=True, rename="camel", omit_defaults=True):
    """A part of a report. A key that has its default is left out."""


class Boxed(ReportPart):
    """On the unrotated page, from its top-left corner, not multiplied by /UserUnit."""

    x: float
    y: float
    width: float
    height: float

    @property
    def box(self) -> Box:
        return Box.sized(self.x, self.y, self.width, self.height)


class NearbyText(Boxed, kw_only=True):
    """Printed words that name a field or a picture."""

    text: str
    relation: str


class FieldOption(ReportPart):
    export_value: str
    display_value: str


class ListedField(Boxed, kw_only=True):
    name: str
    type: Annotated[str, Meta(pattern="^(text|checkbox|radio|choice|signature|button)$")]
    value: str | None = None
    checked: bool | None = None
    display_value: str | None = None
    export_value: str | None = None
    combo: bool | None = None
    multi_select: bool | None = None
    options: list[FieldOption] | None = None
    read_only: bool | None = None
    required: bool | None = None
    flags: list[str] | None = None
    hidden: Hidden | None = None
    label: NearbyText | None = None


class ListedLink(Boxed, kw_only=True):
    type: Annotated[str, Meta(pattern="^(url|destination|attachment)$")]
    target: str | list[Any]
    page: int | None = None
    text: str | None = None


class ListedAnnotation(Boxed, kw_only=True):
    subtype: str
    contents: str | None = None
    title: str | None = None
    modified: str | None = None
    has_appearance: bool | None = None
    flags: list[str] | None = None
    hidden: Hidden | None = None


class Listings(ReportPart):
    form_fields: list[ListedField]
    links: list[ListedLink]
    annotations: list[ListedAnnotation]
