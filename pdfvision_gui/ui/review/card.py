"""All about the selected entry: the claim, what it cites, and what is really there."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLayout, QScrollArea, QSizePolicy, QToolButton, QWidget

from pdfvision_gui.core.claims.evidence import Evidence
from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.ui.background import Background, Scope
from pdfvision_gui.ui.review import markup, standing
from pdfvision_gui.ui.review.labels import heading_label, rich_label, small_label, with_native_keys
from pdfvision_gui.ui.review.places import Place
from pdfvision_gui.ui.review.rows import Row
from pdfvision_gui.ui.review.standing import file_name
from pdfvision_gui.ui.theme import colours
from pdfvision_gui.ui.widgets import (
    Choice,
    as_tooltip,
    button,
    icon_button,
    label,
    row,
    set_tone,
    stack,
)

_REASONS = {
    standing.STALE: "What follows was read from the earlier version.",
    standing.MISSING: "",
    standing.LOCKED: "",
    standing.BARE: "Select a hit or draw a region in any PDF, then press Ctrl+D to attach it.",
}
_MOST_COLUMNS = 12


class Card(QScrollArea):
    """Signals: `visit_wanted(index)` of a place; `detach_wanted(Evidence)`."""

    visit_wanted = Signal(int)
    detach_wanted = Signal(object)

    def __init__(self, background: Background, draw: Callable[[Evidence, Scope], QWidget]) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Selected claim")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scope, self._draw = background.scope(), draw
        self._shown: tuple[Row, Sequence[Place], Sequence[Choice]] | None = None
        self._links: list[QToolButton] = []

    def show_entry(self, shown: Row, places: Sequence[Place], choices: Sequence[Choice]) -> None:
        same = self._shown and self._shown[0].entry.key == shown.entry.key
        scrolled = self.verticalScrollBar().value() if same else 0
        self._shown = shown, places, choices
        self._fill(stack(*self._parts(*self._shown), None, margin=9, spacing=6))
        self.verticalScrollBar().setValue(scrolled)

    def show_hint(self, text: str) -> None:
        self._shown = None
        hint = label(text, "muted", wrap=True)
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._fill(stack(hint, margin=20))

    def mark_visited(self, index: int) -> None:
        for at, link in enumerate(self._links):
            link.setChecked(at == index and len(self._links) > 1)

    def scroll_to(self, index: int) -> None:
        self.verticalScrollBar().setValue(self._links[index].y() - 4 if index else 0)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and getattr(self, "_shown", None):
            self.show_entry(*self._shown)  # type: ignore[misc]
        super().changeEvent(event)

    def _fill(self, layout: QLayout) -> None:
        if not self._shown:
            self._scope, self._links = self._scope.renewed(), []
        if old := self.takeWidget():
            old.deleteLater()  # One of its buttons may be in the middle of a click.
            old.setParent(self)
        page = QWidget()
        page.setBackgroundRole(QPalette.ColorRole.Base)
        page.setLayout(layout)
        self.setWidget(page)

    def _parts(
        self, shown: Row, places: Sequence[Place], choices: Sequence[Choice]
    ) -> Iterator[QWidget | QLayout]:
        self._scope, self._links = self._scope.renewed(), []
        (entry, status), claim, finding = shown, shown.entry.claim, shown.entry.finding
        heading = label(status.caption, status.tone)
        font = heading.font()
        font.setBold(True)
        heading.setFont(font)
        name = small_label(claim.id[:40])
        name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        name.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        reason = finding.reason if finding else ""
        if any(map(standing.is_hidden, entry.attached)):
            reason = f"No reader can see some of the attached text. {reason}"
        reason = with_native_keys(_REASONS[status]) if status in _REASONS else reason
        top = row(heading, name, *(_choice(*choice) for choice in choices))
        top.setStretch(1, 1)
        yield stack(top, *[small_label(reason, wrap=True)] * bool(reason), spacing=2)
        if claim.statement:
            yield _section("Claim", markup.plain(claim.statement))
        match = finding.best[0] if finding and finding.best else None
        if claim.quote:
            yield _section("Cited text", markup.cited_words(claim.quote, match))
        if claim.figure:
            yield _section("Cited figure", markup.plain(claim.figure))
        for index, place in enumerate(places):
            yield stack(*self._place(entry, index, place), spacing=2)
        if remarks := "\n".join(_remarks(entry)):
            yield small_label(remarks, wrap=True)

    def _place(self, entry: Entry, index: int, place: Place) -> Iterator[QWidget | QLayout]:
        piece = place.piece
        link = QToolButton()
        link.setText(f"page {place.page}")
        link.setCheckable(True)
        link.setStyleSheet(f"QToolButton:enabled {{ color: {colours().accent}; padding: 0; }}")
        link.setFont(small_label().font())
        link.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        link.setEnabled(place.path is not None)
        link.setToolTip(as_tooltip(f"Show it in {place.path}. Enter shows the next place."))
        link.clicked.connect(lambda: self.visit_wanted.emit(index))
        self._links.append(link)
        caption = heading_label(place.caption)
        set_tone(caption, "danger" if piece and standing.is_hidden(piece) else "muted")
        heading = row(caption, None, link, spacing=2)
        if piece and place.is_attached:
            remove = icon_button("close", "Remove it", partial(self.detach_wanted.emit, piece))
            remove.setIconSize(remove.iconSize() * 0.75)
            heading.addWidget(remove)
        yield heading
        if not piece:
            return
        if piece.text.strip():
            yield rich_label(markup.found_words(piece))
        elif entry.claim.quote:
            yield small_label("No text.")
        if place.is_attached and piece.hit and piece.hit.detail:
            yield small_label(piece.hit.detail.describe(), wrap=True)
        if place.is_attached:
            yield small_label(
                file_name(piece.file) + " has changed since" * place.is_stale, wrap=True
            )
        is_elsewhere = entry.finding and entry.finding.status is Status.ELSEWHERE
        if place.path and place.region and (is_elsewhere or not piece.hit or piece.hit.hidden):
            yield self._draw(piece, self._scope)


def _remarks(entry: Entry) -> Iterator[str]:
    if entry.verdict and entry.judged_at:
        at = datetime.fromisoformat(entry.judged_at).astimezone()
        yield f"{entry.verdict.caption} · {entry.reviewer} · {at:%Y-%m-%d %H:%M}"
    if entry.moved_from:
        yield f"Moved here; it cited page {entry.moved_from.page}."
    for name, value in list(entry.claim.extra.items())[:_MOST_COLUMNS]:
        yield f"{name}: {value}"[:200]


def _choice(caption: str, run: Callable[[], object]) -> QWidget:
    made = button(caption, run)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setStyleSheet("padding: 2px 8px")
    return made


def _section(title: str, rich_text: str) -> QLayout:
    return stack(heading_label(title), rich_label(rich_text), spacing=2)
