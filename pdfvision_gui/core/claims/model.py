"""What somebody says a PDF holds, and what checking it showed."""

from __future__ import annotations

from enum import StrEnum
from typing import Any, NamedTuple

from msgspec import field
from msgspec.structs import replace

from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.core.geometry import Box, PageGeometry
from pdfvision_gui.core.record import Record
from pdfvision_gui.core.search.hit import Hit, Origin
from pdfvision_gui.core.text.layer import Span


class Status(StrEnum):
    CONFIRMED = "confirmed"
    ELSEWHERE = "elsewhere"
    DIFFERS = "differs"
    NEEDS_REVIEW = "needs_review"
    HIDDEN = "hidden"
    UNREADABLE = "unreadable"
    NOT_FOUND = "not_found"

    @property
    def caption(self) -> str:
        return self.value.replace("_", " ").capitalize()

    @property
    def rank(self) -> int:
        """Sorts the worst first."""
        return _WORST_FIRST.index(self)


_WORST_FIRST = (
    Status.HIDDEN,
    Status.DIFFERS,
    Status.NOT_FOUND,
    Status.UNREADABLE,
    Status.ELSEWHERE,
    Status.NEEDS_REVIEW,
    Status.CONFIRMED,
)
_ERROR_CAPTIONS = {"file_not_found": "PDF not found", "encrypted_pdf": "Needs a password"}


class ClaimKind(StrEnum):
    FIGURE = "figure"
    QUOTE = "quote"
    STATEMENT = "statement"
    """A sentence that asserts something with no figure and no quotation."""
    TOTAL = "total"
    """A total that a PDF prints, to be added up again."""


class InvalidClaim(InvalidArgument):
    code = "invalid_claim"


class Frame(StrEnum):
    """How another tool measures a page as it is displayed."""

    SHARES = "shares"
    """0 to 1 of its width and height, from the top-left."""
    POINTS = "points"
    """1/72 inch, from the top-left."""
    UNITS = "units"
    """The PDF's own units, from the top-left."""
    UNITS_UPWARD = "unitsUpward"
    """The PDF's own units, from the bottom-left."""


class ForeignRegion(NamedTuple):
    """A region that takes the page's size and rotation to place."""

    box: Box
    frame: Frame
    aspect: float | None = None
    """Width by height of what `SHARES` were taken of. Some tools measure the uncropped page."""

    def on(self, geometry: PageGeometry) -> Box:
        if self.frame is not Frame.POINTS:
            geometry = geometry._replace(user_unit=1)
        height = geometry.display_size[1]
        left, top, right, bottom = shown = self.box
        if self.frame is Frame.SHARES:
            x, y, *_ = whole = self._measured(geometry)
            across, down = whole.width, whole.height
            shown = Box(left * across, top * down, right * across, bottom * down).moved(x, y)
        elif self.frame is Frame.UNITS_UPWARD:
            shown = Box(left, height - bottom, right, height - top)
        return geometry.from_display(shown).rounded()

    def _measured(self, geometry: PageGeometry) -> Box:
        page, aspect = geometry.to_display(geometry.bounds), self.aspect
        if not (aspect and geometry.media):
            return page
        media = geometry.to_display(geometry.media)
        return min(page, media, key=lambda whole: abs(whole.width / whole.height - aspect))


class Operator(StrEnum):
    """What to do with the cells that a person picked, taken in the order of picking."""

    VALUE = "value"
    SUM = "sum"
    DIFFERENCE = "difference"
    RATIO = "ratio"
    GROWTH = "growth"
    """From the second to the first."""
    AVERAGE = "average"
    PRODUCT = "product"


class Correction(Record, frozen=True):
    """How a person wants a figure read. Whatever is left empty is read from the memo."""

    subject: str = ""
    period: str = ""
    operator: Operator | None = None
    operands: tuple[Hit, ...] = ()
    excluded: tuple[Hit, ...] = ()
    """Matches that are not what the claim is about."""

    def excludes(self, hit: Hit) -> bool:
        return any(hit.same_place(other) for other in self.excluded)


class Claim(Record, frozen=True):
    """A row that cites a quote, a figure, a region or several of them; or one item of a memo."""

    id: str
    file: str | None = None
    """As its author wrote it: perhaps a path on another machine, or a title."""
    pages: tuple[int, ...] = ()
    quote: str | None = None
    figure: str | None = None
    statement: str | None = None
    """The writer's sentence, which says what the figure is about."""
    region: Box | None = None
    """On the first of `pages`."""
    foreign_region: ForeignRegion | None = None
    sha256: str | None = None
    """Of the PDF that was cited."""
    extra: dict[str, Any] = field(default_factory=dict)
    """Columns that mean nothing to us, kept for the user."""
    problem: str | None = None
    """Why it cannot be checked as it is written."""
    page_label: str | None = None
    """A page cited as it is printed, such as F-3. A check turns it into `pages`."""
    kind: ClaimKind | None = None
    """None for a row."""
    span: Span | None = None
    """Where it stands in the text of its memo, in code points."""
    cited: str | None = None
    """The memo's text at `span`."""
    correction: Correction | None = None

    @property
    def page(self) -> int | None:
        return self.pages[0] if self.pages else None

    @property
    def cites_region(self) -> bool:
        return bool(self.page and (self.region or self.foreign_region))

    def placed_on(self, geometry: PageGeometry) -> Claim:
        if not self.foreign_region:
            return self
        return replace(self, region=self.foreign_region.on(geometry), foreign_region=None)


class Interpretation(Record, frozen=True):
    """A figure in words, as in "revenue", "2018" and "$31,657 million"."""

    subject: str = ""
    period: str = ""
    value: str = ""


class Derivation(Record, frozen=True):
    """A calculation from figures that the sources print."""

    formula: str
    value: float
    operands: tuple[Hit, ...] = ()


class Check(Record, frozen=True):
    """What the machine found. A person's verdict stands apart from it, in an `Entry`."""

    claim: Claim
    """Once its PDF has been opened, `region` stands for any `foreign_region`."""
    status: Status
    reason: str
    file: str | None = None
    """The PDF that was searched; of several, the one that decided."""
    sha256: str | None = None
    hits: tuple[Hit, ...] = ()
    """Best first. `query_index` is 0, but 1 for the figure of a claim that also has a quote."""
    region_text: str | None = None
    """What a reader sees in the cited region; empty where it holds no text."""
    error: str | None = None
    """The code of the error that kept it from being checked, such as `file_not_found`."""
    derivation: Derivation | None = None
    memo_says: Interpretation | None = None
    source_says: Interpretation | None = None

    @property
    def other_version(self) -> bool:
        """The PDF that was searched is not the one that was cited."""
        return bool(self.claim.sha256 and self.sha256 and self.claim.sha256 != self.sha256)

    @property
    def material(self) -> bool:
        """A quote differs in a number, a negation or a modal."""
        quote = self.hits[0].quote if self.hits else None
        return self.status is Status.DIFFERS and bool(quote and quote.material)

    @property
    def caption(self) -> str:
        """The status as every front end shows it to a person."""
        if self.error:
            return _ERROR_CAPTIONS.get(self.error, "Not checked")
        if self.status is Status.CONFIRMED and self.other_version:
            return "Confirmed in another version"
        return "Meaning differs" if self.material else self.status.caption

    @property
    def cited_region(self) -> Hit | None:
        """The region that the claim names, with the text that it holds."""
        page, region, text = self.claim.page, self.claim.region, self.region_text
        if not (page and region and self.file and self.sha256) or text is None:
            return None
        where = page, region.rounded(), text
        return Hit(*where, origin=Origin.CITED, file=self.file, sha256=self.sha256)

    @property
    def best_hits(self) -> tuple[Hit, ...]:
        """The best hit of the quote, and that of the figure."""
        firsts: dict[int, Hit] = {}
        for hit in self.hits:
            firsts.setdefault(hit.query_index, hit)
        return tuple(firsts.values())

    @property
    def evidence(self) -> tuple[Hit, ...]:
        """What the status rests on: the best hits, the operands, and the cited region."""
        operands = self.derivation.operands if self.derivation else ()
        found, cited = tuple(dict.fromkeys((*self.best_hits, *operands))), self.cited_region
        if not cited:
            return found
        if found and found[0].page == cited.page and found[0].bbox.shared_area(cited.region):
            both = Box.around([cited.region, found[0].region]).rounded()
            return replace(found[0], region=both), *found[1:]
        return *found, cited
