"""The shapes of our reports. `resources/report.schema.json` is generated from them."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from msgspec import Meta

from pdfvision_gui.core.geometry import BoxJson
from pdfvision_gui.core.listings import (
    Boxed,
    ListedAnnotation,
    ListedField,
    ListedLink,
    NearbyText,
    ReportPart,
)
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.text.layer import Hidden, Source
from pdfvision_gui.core.text.page import Notice, TextStatus

Count = Annotated[int, Meta(ge=0)]
PageNumber = Annotated[int, Meta(ge=1)]
Share = Annotated[float, Meta(ge=0, le=1)]
Turn = Annotated[int, Meta(ge=0, le=270, multiple_of=90)]


class PageBoxes(ReportPart):
    page: PageNumber
    boxes: list[BoxJson]


class PageRegion(ReportPart):
    page: PageNumber
    region: BoxJson


class ProofCrop(ReportPart):
    """A picture put together from `regions`, top to bottom."""

    image: str
    regions: list[PageRegion]


class FigureReport(ReportPart):
    value: float
    relation: Literal["exact", "rounded"]
    sign_differs: bool
    scale: str | None
    row_label: str | None
    column_header: str | None
    period: Period | None = None
    explanation: str = ""


class WordChange(ReportPart):
    cited: str
    found: str


class QuoteReport(ReportPart):
    score: Share
    exact: bool
    material: bool
    diff: list[WordChange]


class MatchReport(ReportPart, kw_only=True):
    """The compact report gives `queryIndex` and `region`, the full one `query` and `boxes`."""

    file: str | None = None
    page: PageNumber
    query: str | None = None
    query_index: Count | None = None
    source: Source
    text: str
    context: str = ""
    bbox: BoxJson
    region: BoxJson | None = None
    boxes: list[BoxJson] | None = None
    continues: PageBoxes | None = None
    page_label: str | None = None
    attachment: str | None = None
    confidence: Share | None = None
    score: float | None = None
    hidden: Hidden | None = None
    struck: bool = False
    figure: FigureReport | None = None
    quote: QuoteReport | None = None
    image: str | None = None
    proof: ProofCrop | None = None


class DrawnRegion(ReportPart):
    page: PageNumber
    region: BoxJson
    text: str
    image: str | None = None
    proof: ProofCrop | None = None


class Quality(ReportPart):
    native_text_status: TextStatus
    visual_status: Literal["ok", "sparse", "blank"] | None = None


class PageWarning(ReportPart):
    code: str
    severity: str
    message: str

    @classmethod
    def of(cls, notice: Notice) -> PageWarning:
        return cls(notice.code, notice.severity, notice.message)


class PageDiagnostics(ReportPart):
    page: PageNumber
    quality: Quality
    warnings: list[PageWarning] = []
    attachment: str | None = None


class PageUserUnit(ReportPart):
    page: PageNumber
    user_unit: float
    attachment: str | None = None


class UnreadableSource(ReportPart):
    kind: Literal["xfa"]
    message: str


class DocumentReport(ReportPart, kw_only=True):
    """Only the original pdfvision's reports lack the hash and the coverage."""

    file: str
    total_pages: PageNumber
    sha256: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")] | None = None
    coverage_complete: bool | None = None
    unsearchable_pages: Count | None = None
    pages_needing_ocr: list[PageNumber] | None = None
    unreadable_source: UnreadableSource | None = None


class CompactReport(DocumentReport, kw_only=True):
    """The output of --matches-only, and the viewer's report.json."""

    queries: list[str]
    total_matches: Count
    page_user_units: list[PageUserUnit] = []
    page_diagnostics: list[PageDiagnostics] = []
    matches: list[MatchReport]
    regions: list[DrawnRegion] = []
    view_rotation: Turn = 0


class OcrWord(Boxed, kw_only=True):
    text: str
    confidence: Share


class OcrText(ReportPart):
    text: str
    confidence: Share
    lang: str
    words: list[OcrWord] | None = None


class LayoutLine(Boxed, kw_only=True):
    text: str
    font_size: float


class LayoutBlock(Boxed, kw_only=True):
    text: str
    lines: list[LayoutLine]
    role: str | None = None
    level: Annotated[int, Meta(ge=1, le=3)] | None = None


class LayoutCell(Boxed, kw_only=True):
    """A cell that spans stands in its first row and column, and those that it covers are empty."""

    text: str
    row_span: Count = 1
    column_span: Count = 1
    header: bool = False


class LayoutRow(ReportPart):
    y: float
    height: float
    cells: list[LayoutCell]


class LayoutTable(Boxed, kw_only=True):
    row_count: Count
    column_count: Count
    rows: list[LayoutRow]


class LayoutReport(ReportPart):
    blocks: list[LayoutBlock]
    tables: list[LayoutTable] | None = None


class RegionSource(ReportPart):
    type: str
    index: Count


class VisualRegionReport(Boxed, kw_only=True):
    id: str
    kind: Annotated[str, Meta(pattern="^(raster|vector|table|form|annotation|mixed)$")]
    area_ratio: Share
    source_count: Count | None = None
    sources: list[RegionSource] | None = None
    reason: str
    associated_text: list[NearbyText] | None = None
    image: str | None = None


class PageNumbers(ReportPart, kw_only=True):
    page: PageNumber
    char_count: Count
    image_count: Count
    vector_count: Count
    text_coverage: Share
    non_printable_ratio: Share
    non_printable_count: Count
    width: float
    height: float
    rotation: Turn = 0
    user_unit: float | None = None
    form_field_count: Count | None = None
    link_count: Count | None = None
    annotation_count: Count | None = None
    render_content_ratio: Share | None = None
    quality: Quality


class PageOverview(PageNumbers, kw_only=True):
    warning_count: Count = 0
    match_count: Count | None = None


class PageReport(PageNumbers, kw_only=True):
    """A list is there if its flag was given, even when it is empty."""

    text: str
    page_label: str | None = None
    warnings: list[PageWarning] = []
    image: str | None = None
    render_region: BoxJson | None = None
    form_fields: list[ListedField] | None = None
    links: list[ListedLink] | None = None
    annotations: list[ListedAnnotation] | None = None
    layout: LayoutReport | None = None
    visual_regions: list[VisualRegionReport] | None = None
    ocr: OcrText | None = None
    matches: list[MatchReport] | None = None


class Metadata(ReportPart):
    title: str | None
    author: str | None
    subject: str | None
    creator: str | None


class FullReport(DocumentReport, kw_only=True):
    """The output without --matches-only."""

    metadata: Metadata
    overview: list[PageOverview] = []
    pages: list[PageReport]
    xfa: bool = False
    attachment: str | None = None
    attachments: list[FullReport] = []
    """One for each PDF inside `file`, which its `attachment` names."""


class FailureReport(ReportPart):
    """One of several PDFs, which could not be read. It has no `matches` to be taken for a miss."""

    file: str
    error: str
    message: str
    recovery: str
    coverage_complete: bool


Report = CompactReport | FullReport | FailureReport


def report_schema() -> dict[str, Any]:
    from msgspec.json import schema_components

    kinds, parts = schema_components([CompactReport, FullReport, FailureReport])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "pdfvision report",
        "description": "Later versions may add keys.",
        "oneOf": list(kinds),
        "$defs": parts,
    }
