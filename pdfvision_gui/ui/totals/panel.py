"""Add up the totals of the PDF in view, and show each with its parts on the page."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import partial
from itertools import groupby
from weakref import WeakKeyDictionary

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.claims.review import Outcome
from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.pacing import paced
from pdfvision_gui.core.wording import counted
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.ui.background import Scope
from pdfvision_gui.ui.canvas.marks import Mark, MarkStyle
from pdfvision_gui.ui.documents.library import PdfId
from pdfvision_gui.ui.documents.selection import SelectedRegion
from pdfvision_gui.ui.outcome_signs import OUTCOME_TONES
from pdfvision_gui.ui.theme import LIGHT, SELECTION_COLOUR, query_colour
from pdfvision_gui.ui.totals.listing import PADDING, TotalDelegate, TotalRow, TotalsModel
from pdfvision_gui.ui.widgets import Banner, LongList, label, named, stack
from pdfvision_gui.ui.workspace.workspace import Workspace


class TotalsPanel(QWidget):
    """It works only while it is in view."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._scope = workspace, workspace.background.scope()
        self._document: Document | None = None
        self._finished: WeakKeyDictionary[Document, list[TotalRow]] = WeakKeyDictionary()
        self._signs: dict[tuple[PdfId, int], list[Mark]] = {}
        self._pick: SelectedRegion | None = None
        self.is_running = False
        self.totals, self.list = TotalsModel(self), LongList("Totals")
        self.list.setModel(self.totals)
        self.list.setItemDelegate(TotalDelegate(self.totals))
        self.list.setSelectionMode(LongList.SelectionMode.SingleSelection)
        self.list.set_row_height(2 * self.fontMetrics().height() + 2 * PADDING)
        self.summary, self.reason = label(tone="muted", wrap=True), label(wrap=True)
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.reason.setMargin(8)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        # A height that changed with each total would move the list under the pointer.
        self.reason.setFixedHeight(7 * self.fontMetrics().height())
        self._failure = Banner()
        self._progress = named(QProgressBar(textVisible=False), "Progress of adding up")
        top = stack(self.summary, self._failure, self._progress, margin=8)
        whole = stack(top, self.list, self.reason, spacing=0)
        whole.setStretch(1, 1)
        self.setLayout(whole)
        self.setFocusProxy(self.list)
        self.list.selectionModel().currentRowChanged.connect(self._select)
        self.list.clicked.connect(self._select)
        workspace.documents.switched.connect(self._follow)
        workspace.selection.changed.connect(self._deselect_if_replaced)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        if not (event.spontaneous() or self._workspace.background.stopped):
            self._follow()

    def _follow(self) -> None:
        tab = self._workspace.documents.current
        document = tab.document if tab and self.isVisible() else None
        if document is not self._document:
            self._document, self._scope, self._signs = document, self._scope.renewed(), {}
            self.is_running = bool(document and document not in self._finished)
            self.totals.reset(self._finished.get(document, ()) if document else ())
            self._failure.clear()
            self._mark_signs(self.totals.rows)
            self._workspace.overlays.set_marks("total", {})
            if document and self.is_running:
                self._progress.setRange(0, 0)
                work = partial(self._add_up, document, self._scope)
                self._scope.run(work, lambda _: self._finish(document), self._fail)
        self._refresh()

    def _add_up(self, document: Document, scope: Scope) -> None:
        from pdfvision_gui.services.footing import foot

        # Naming a language insists on Tesseract, which a PDF without scans does not need.
        ocr = Ocr(self._workspace.settings.ocr_language)
        checks = paced(foot(document, None, None if ocr == Ocr() else ocr, scope.cancel))
        for _, on_page in groupby(checks, key=lambda check: check.claim.page):
            scope.post(self._take, document, [TotalRow.of(check) for check in on_page])

    def _take(self, document: Document, rows: list[TotalRow]) -> None:
        for row in rows:
            self.totals.add(row)
        self._progress.setRange(0, document.info.page_count)
        self._progress.setValue(rows[-1].check.claim.page or 0)
        self._mark_signs(rows)
        self._refresh()

    def _finish(self, document: Document) -> None:
        self._finished[document], self.is_running = self.totals.rows, False
        self._refresh()

    def _fail(self, error: PdfVisionError) -> None:
        self.is_running = False
        self._failure.say(f"Not all totals were added up. {error}", "danger")
        self._refresh()

    def _refresh(self) -> None:
        self._progress.setVisible(self.is_running)
        self.reason.setVisible(bool(self.totals.rows))
        if not self.list.currentIndex().isValid():
            self.reason.setText("Select a total to see its parts on the page.")
        self.summary.setText(self._summary() if self._document else "No document is open.")

    def _summary(self) -> str:
        counts = Counter(row.check.status for row in self.totals.rows)
        unread = counts.pop(Status.UNREADABLE, 0)
        if not (counts or unread):
            nothing = "" if self._failure.text else "No total was found."
            return "Adding up the tables…" if self.is_running else nothing
        words = {
            Status.DIFFERS: "off",
            Status.NEEDS_REVIEW: "to review",
            Status.CONFIRMED: "right",
        }
        parts = [f"{counts[status]:,} {word}" for status, word in words.items() if counts[status]]
        if unread:
            parts.append(f"{counted(unread, 'page')} not read")
        so_far = " so far" if self.is_running else ""
        return f"{counted(counts.total(), 'total')}{so_far}: {', '.join(parts)}"

    def _mark_signs(self, rows: list[TotalRow]) -> None:
        """A cell that is a total both down and across bears the worse of its two signs."""
        signed: set[tuple[int, Box]] = set()
        for check, outcome, difference in sorted(rows, key=lambda row: row.check.status.rank):
            if check.hits and ((hit := check.hits[0]).page, hit.bbox) not in signed:
                signed.add((hit.page, hit.bbox))
                colour, note = (
                    getattr(LIGHT, OUTCOME_TONES[outcome]),
                    f"{outcome.symbol}{difference}",
                )
                mark = Mark(hit.boxes, colour, MarkStyle.NOTE, note=note)
                self._signs.setdefault((PdfId.of_hit(hit), hit.page), []).append(mark)
        self._workspace.overlays.set_marks("totals", self._signs)

    def _deselect_if_replaced(self) -> None:
        if self._pick and self._workspace.selection.current is not self._pick:
            self._pick = None
            self.list.selectionModel().clear()
            self._workspace.overlays.set_marks("total", {})
            self._refresh()

    def _select(self, index: QModelIndex) -> None:
        if not (self._document and index.isValid()):
            return
        workspace, row = self._workspace, self.totals.rows[index.row()]
        check, pdf = row.check, PdfId.of(self._document)
        formula = check.derivation.formula if check.derivation else ""
        self.reason.setText(f"{check.reason}\n{formula}".strip())
        marks, page = defaultdict(list), check.claim.page or 1
        for part in check.derivation.operands if check.derivation else ():
            marks[pdf, part.page].append(Mark(part.boxes, query_colour(0)))
        focus = region = pick = None
        if check.hits:
            total = check.hits[0]
            colour = LIGHT.danger if row.outcome is Outcome.FAILS else SELECTION_COLOUR
            marks[pdf, page].append(Mark(total.boxes, colour, MarkStyle.CURRENT))
            focus = total.bbox
            region = Box.around(hit.region for hit in check.evidence if hit.page == page).rounded()
            remark = f"{check.claim.statement}: {check.reason}"
            pick = SelectedRegion(self._document, page, region, parts=check.evidence, remark=remark)
        workspace.overlays.set_marks("total", marks)
        workspace.search.list.clearSelection()
        self._pick = pick
        workspace.selection.choose(pick)
        workspace.navigator.show_in_context(pdf, page, focus, region)
