"""render_region."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, WithJsonSchema

from pdfvision_gui.core.errors import LimitExceeded
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.limits import MAX_RENDER_SCALE
from pdfvision_gui.mcp.call import AttachmentName, Call, FilePath, Omitted, Setting, Strict
from pdfvision_gui.services.export.crops import DEFAULT_SCALE, checked_place, draw_places

_LONGEST_SIDE = 4_000
_FARTHEST = 1e9


class RegionArgument(Strict):
    x: float = Field(ge=-_FARTHEST, le=_FARTHEST)
    y: float = Field(ge=-_FARTHEST, le=_FARTHEST)
    width: float = Field(gt=0, le=_FARTHEST)
    height: float = Field(gt=0, le=_FARTHEST)


class RenderRegion(Call):
    """Draw a region of a page, or all of it, as a PNG: to see what a match looks like in print,
    or what a chart or a scan shows. Pass the region of a match as it is.
    """

    name = "render_region"

    file_path: FilePath
    page: int = Field(ge=1, description="Counted from 1.")
    # Written out, since not every client follows a reference in a schema.
    region: Annotated[
        RegionArgument | Omitted, WithJsonSchema(RegionArgument.model_json_schema())
    ] = Field(
        default=None,
        description="From the top-left corner of the unrotated page. The whole page if left out.",
    )
    scale: float = Field(
        default=DEFAULT_SCALE, gt=0, le=MAX_RENDER_SCALE, description="Pixels for each point."
    )
    attachment: AttachmentName = None

    def answer(self, setting: Setting) -> bytes:
        document = setting.root.open(self.file_path).attachment(self.attachment)
        geometry = document.survey(self.page).geometry
        box = Box.from_json(self.region.model_dump()) if self.region else geometry.bounds
        place = checked_place(document, self.page, box)
        width, height = geometry.pixel_size(place.box, self.scale)
        if max(width, height) > _LONGEST_SIDE:
            raise LimitExceeded(
                f"{width:,} × {height:,} pixels is over the limit of {_LONGEST_SIDE:,} a side.",
                "Choose a smaller scale or a smaller region.",
            )
        [(_, png)] = draw_places(document, [place], self.scale)
        return png
