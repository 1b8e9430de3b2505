"""The selection, with all that is needed to draw it away from the window's thread."""

from __future__ import annotations

from typing import NamedTuple

from pdfvision_gui.services.export.evidence import CropOptions
from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.documents.library import PdfId
from pdfvision_gui.ui.documents.selection import SelectedRegion, Selection
from pdfvision_gui.ui.documents.tabs import DocumentTabs
from pdfvision_gui.ui.search.session import SearchSession
from pdfvision_gui.workers.tasks import render_png


class Crop(NamedTuple):
    """Its methods block."""

    pick: SelectedRegion
    options: CropOptions

    def png(self) -> bytes:
        """As an export would draw it: the proof if proofs are on, else the crop."""
        (document, page, region, hit, *_), (scale, turn, proofs, ocr) = self
        if not proofs:
            return document.submit(render_png, page, region, scale, turn).result()
        from pdfvision_gui.services.export.proof import render_proof, render_region_proof

        if hit and hit.region == region:
            return render_proof(document, hit, scale, ocr=ocr).png
        return render_region_proof(document, page, region, scale, ocr=ocr).png

    def text(self) -> str:
        """What a reader sees in the region."""
        pick = self.pick
        return pick.document.page(pick.page, self.options.ocr).text_in(pick.region)


class SelectedCrops:
    def __init__(
        self,
        selection: Selection,
        documents: DocumentTabs,
        session: SearchSession,
        settings: Settings,
    ) -> None:
        self.selection = selection
        self._documents, self._session, self._settings = documents, session, settings

    @property
    def current(self) -> Crop | None:
        pick = self.selection.current
        return Crop(pick, self.options_for(pick.pdf)) if pick else None

    def options_for(self, pdf: PdfId) -> CropOptions:
        turns = (tab.canvas.pages.turn for tab in self._documents.tabs if tab.pdf == pdf)
        settings, ocr = self._settings, self._session.ocr.done_in(pdf)
        return CropOptions(settings.export_scale, next(turns, 0), settings.proofs, ocr)
