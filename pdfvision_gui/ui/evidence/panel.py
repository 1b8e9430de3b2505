"""The evidence panel: the selected region's picture, words and numbers, and what to do with it."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QDoubleSpinBox,
    QGridLayout,
    QWidget,
)

from pdfvision_gui.core.geometry import Box, PageGeometry
from pdfvision_gui.ui.documents.selection import SelectedRegion
from pdfvision_gui.ui.evidence.copier import Copier
from pdfvision_gui.ui.evidence.crops import Crop, SelectedCrops
from pdfvision_gui.ui.evidence.exporter import Exporter
from pdfvision_gui.ui.evidence.preview import Preview
from pdfvision_gui.ui.evidence.words import RegionWords
from pdfvision_gui.ui.search.wording import alarm, is_unsure, source_name
from pdfvision_gui.ui.widgets import Banner, action_check_box, button, label, named, row, stack
from pdfvision_gui.ui.workspace.workspace import Workspace

_SCALES = (1.0, 2.0, 3.0, 4.0, 6.0, 8.0)
_EMPTY = (
    "Select a hit to see its crop here.\n\nOr press C and drag over the page to draw a region."
    "\nF picks a table or a figure."
)
_UNSURE = "OCR is unsure of this reading. Check it against the picture."
_PAUSE_MILLISECONDS = 60


class EvidencePanel(QWidget):
    """Signals: `attach_wanted()` to add the selection to a claim."""

    attach_wanted = Signal()

    def __init__(
        self, workspace: Workspace, crops: SelectedCrops, copier: Copier, exporter: Exporter
    ) -> None:
        super().__init__()
        self._settings, self._crops = workspace.settings, crops
        self._scope = workspace.background.scope()
        self.preview = Preview(workspace.library.drawing, workspace.background.scope())
        self.title, self.alarm, self.words = (
            label(tone="strong", wrap=True),
            Banner(),
            RegionWords(),
        )
        self.numbers = [self._number(name) for name in ("x", "y", "width", "height")]
        self.proofs = QAction(
            "Proof Crops", self, checkable=True, checked=workspace.settings.proofs
        )
        self.scale = named(QComboBox(), "Export scale")
        for scale in sorted({*_SCALES, workspace.settings.export_scale}):
            self.scale.addItem(f"{scale:g}× ({72 * scale:g} dpi)", scale)
        self.scale.setCurrentIndex(self.scale.findData(workspace.settings.export_scale))
        self._pixels = label(tone="muted")
        self._empty = label(_EMPTY, "muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._details = QWidget()
        self._export_selection = button("Export Selection", exporter.export_selection, "primary")
        self._export_all = button("Export Every Hit", exporter.export_all)
        self._export_all.setEnabled(False)
        self._attach = button("Keep as a New Claim", self.attach_wanted.emit)
        self._receiver = label(tone="muted", wrap=True)
        self._receiver.hide()
        self._lay_out(copier)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._read_words)
        self.proofs.toggled.connect(self._options_changed)
        self.scale.currentIndexChanged.connect(self._options_changed)
        crops.selection.changed.connect(self._refresh)
        self.setFocusProxy(self.scale)
        self._refresh()

    def offer_all(self, any_hits: bool) -> None:
        self._export_all.setEnabled(any_hits)

    def name_receiver(self, claim: str) -> None:
        """Say which claim the selection would be added to. With none, it starts one."""
        self._attach.setText("Add to This Claim" if claim else "Keep as a New Claim")
        self._receiver.setText(f"“{claim}”")
        self._receiver.setVisible(bool(claim))

    def focus_numbers(self) -> None:
        self.numbers[0].setFocus()
        self.numbers[0].selectAll()

    def _number(self, name: str) -> QDoubleSpinBox:
        box = named(QDoubleSpinBox(), f"Region {name}")
        box.setKeyboardTracking(False)
        box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        box.setRange(0, 99_999)
        box.setMinimumWidth(40)
        box.valueChanged.connect(self._reshape)
        return box

    def _lay_out(self, copier: Copier) -> None:
        numbers = QGridLayout()
        numbers.setVerticalSpacing(2)
        for column, box in enumerate(self.numbers):
            name = box.accessibleName().removeprefix("Region ")
            numbers.addWidget(label(name, "muted"), 0, column)
            numbers.addWidget(box, 1, column)
        copying = row(
            label("Copy", "muted"),
            button("Image", copier.copy_image),
            button("Citation", copier.copy_citation),
            button("Command", copier.copy_command),
        )
        for index in (1, 2, 3):
            copying.setStretch(index, 1)
        attach = stack(self._attach, self._receiver, spacing=2)
        details = stack(self.title, self.alarm, self.preview, self.words, numbers, copying, attach)
        details.setSpacing(8)
        details.setStretch(2, 3)
        details.setStretch(3, 2)
        self._details.setLayout(details)
        proofs = action_check_box(self.proofs, "Proof crops, with headers and caption")
        exporting = row(self._export_selection, self._export_all)
        scale = row(label("Scale", "muted"), self.scale, None, self._pixels)
        whole = stack(self._empty, self._details, proofs, scale, exporting, margin=10, spacing=8)
        whole.setStretch(0, 1)
        whole.setStretch(1, 1)
        self.setLayout(whole)

    def _options_changed(self) -> None:
        self._settings.proofs = self.proofs.isChecked()
        self._settings.export_scale = self.scale.currentData()
        self._refresh()

    def _refresh(self) -> None:
        crop, self._scope = self._crops.current, self._scope.renewed()
        self._export_selection.setEnabled(bool(crop))
        self._empty.setVisible(not crop)
        self._details.setVisible(bool(crop))
        self.preview.show_crop(crop)
        self._pixels.clear()
        if not crop:
            return
        hit = crop.pick.hit
        self.title.setText(_title(crop.pick))
        if hit and (reason := alarm(hit)):
            self.alarm.say(reason[1], "danger")
        else:
            self.alarm.say(_UNSURE if hit and is_unsure(hit) else "", "warning")
        self.words.show_words(hit, "")
        region = crop.pick.region
        for box, value in zip(
            self.numbers, (*region[:2], region.width, region.height), strict=True
        ):
            box.blockSignals(True)
            box.setValue(value)
            box.blockSignals(False)
        self._pause.start()

    def _read_words(self) -> None:
        if crop := self._crops.current:
            document, page, *_ = crop.pick
            self._scope.run(
                lambda: (document.survey(page).geometry, crop.text()),
                partial(self._show_words, crop),
                lambda error: self.words.setPlainText(str(error)),
            )

    def _show_words(self, crop: Crop, read: tuple[PageGeometry, str]) -> None:
        geometry, text = read
        turned = geometry.rotated(crop.options.turn)
        width, height = turned.pixel_size(crop.pick.region, crop.options.scale)
        self._pixels.setText(f"{width:,} × {height:,} px")
        self.words.show_words(crop.pick.hit, text or "No text was read in this region.")

    def _reshape(self) -> None:
        if crop := self._crops.current:
            document, page, before, *_ = crop.pick
            typed = Box.sized(*(box.value() for box in self.numbers))
            region = typed.clamped(document.survey(page).geometry.bounds).rounded()
            self._crops.selection.reshape(region if region.area else before)


def _title(pick: SelectedRegion) -> str:
    hit = pick.hit
    printed = hit.page_label if hit and hit.page_label != str(pick.page) else None
    parts = [pick.pdf.name, f"page {pick.page}" + (f" (printed {printed})" if printed else "")]
    parts.append(source_name(hit) if hit else "selected" if pick.parts else "drawn by hand")
    if hit and hit.continues:
        parts.append(f"continues on page {hit.continues.page}")
    return " · ".join(parts)
