"""All about the selected entry: what the claim says beside what the source says."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import (
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.ui.outcome_signs import OUTCOME_TONES, outcome_picture
from pdfvision_gui.ui.review import markup
from pdfvision_gui.ui.review.places import EvidencePlace, PlaceRole
from pdfvision_gui.ui.review.rows import ClaimRow, Obstacle, can_be_checked, file_name
from pdfvision_gui.ui.widgets import (
    Choice,
    ShortenedLabel,
    as_caption,
    as_tooltip,
    button,
    label,
    named,
    row,
    set_tone,
    small_label,
    stack,
    with_native_keys,
)

_SIGN = 20
_MOST_CHOICES = 3
_OBSTACLE_REASONS = {
    Obstacle.STALE: "Its PDF has changed. What follows was read from the earlier version.",
    Obstacle.CHECKING: "",
    Obstacle.NO_SOURCES: "",
    Obstacle.MISSING: "",
    Obstacle.LOCKED: "",
}
_ROLE_NAMES = {
    PlaceRole.ATTACHED: "attached",
    PlaceRole.CITED: "cited",
    PlaceRole.OPERAND: "operand",
}
_BARE = "Select words, cells or a hit in any PDF, or draw a region. Ctrl+D then attaches it."


class CardContent(NamedTuple):
    row: ClaimRow
    places: Sequence[EvidencePlace]
    current: int
    beside_memo: bool


class Card(QWidget):
    """Signals: `visit_wanted(index)` of a place; `choose_wanted()` and `dismiss_wanted()` for the
    current one.
    """

    visit_wanted = Signal(int)
    choose_wanted = Signal()
    dismiss_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Selected claim")
        self._content: CardContent | None = None
        self._choices: Sequence[Choice] = ()
        self._sign, self.caption, self._status = QLabel(), label(), small_label()
        self.caption.setFont(_bold(self.caption, 1.1))
        self._status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._buttons = [self._choice_button(index) for index in range(_MOST_CHOICES)]
        self.reason, self.remarks = label(wrap=True), small_label(wrap=True)
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._claim_heading, self._source_heading = _heading(), _heading()
        self.claim_says, self.source_says = _rich_label(), _rich_label()
        self._places_heading = _heading()
        self.places = named(QListWidget(), "Places in the sources")
        self.places.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.places.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.places.setFont(self._status.font())
        self.places.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.places.clicked.connect(lambda index: self.visit_wanted.emit(index.row()))
        self._choose = _small_button("Use This (A)", self.choose_wanted.emit)
        self._dismiss = _small_button("Not This (X)", self.dismiss_wanted.emit)
        self._lay_out()

    def show_content(self, content: CardContent, choices: Sequence[Choice]) -> None:
        before, self._content, self._choices = self._content, content, choices
        if not before or before.row.entry.key != content.row.entry.key:
            self._scroller.verticalScrollBar().setValue(0)
        shown, places, current, beside_memo = content
        entry, place = shown.entry, places[current] if places else None
        self._show_status(shown)
        is_waiting = shown.obstacle in (Obstacle.CHECKING, Obstacle.LOCKED) or not entry.check
        self._claim_heading.setText("THE MEMO SAYS" if entry.claim.span else "THE CLAIM SAYS")
        self.claim_says.setText(markup.claim_says(entry, place, with_sentence=not beside_memo))
        self._source_heading.setText(_source_heading(entry, place))
        has_nothing = not place and (is_waiting or bool(entry.check and entry.check.error))
        self.source_says.setText("" if has_nothing else markup.source_says(entry.check, place))
        self.remarks.setText(markup.remarks(entry))
        if not before or before.places != places:
            self.places.clear()
            for line in _place_lines(places):
                QListWidgetItem(line, self.places).setToolTip(as_tooltip(line))
        self.places.setCurrentRow(current)
        self._places_heading.setText(f"PLACE {current + 1} OF {len(places)}  (H, L)")
        self._side.setVisible(bool(places))
        self._choose.setEnabled(bool(place and place.hit and place.role is not PlaceRole.CITED))
        self._dismiss.setEnabled(self._choose.isEnabled())
        self._show_choices()

    def show_hint(self, text: str) -> None:
        self._content, self._choices = None, ()
        for each in self.findChildren(QLabel):
            each.clear()
        self.reason.setText(text)
        self.reason.show()
        self._side.hide()
        self._show_choices()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and (content := vars(self).get("_content")):
            self.show_content(content, self._choices)
        super().changeEvent(event)

    def _lay_out(self) -> None:
        top = row(self._sign, self.caption, self._status, *self._buttons)
        top.setStretch(2, 1)
        sides = row(
            stack(self._claim_heading, self.claim_says, None, spacing=2),
            stack(self._source_heading, self.source_says, None, spacing=2),
            spacing=16,
        )
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        text = QWidget()
        text.setLayout(stack(self.reason, sides, self.remarks, None, spacing=8))
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setWidget(text)
        for each in (self._scroller.viewport(), text):
            each.setBackgroundRole(QPalette.ColorRole.Base)
        self._side = QWidget()
        buttons = row(self._choose, self._dismiss, None)
        self._side.setLayout(stack(self._places_heading, self.places, buttons, spacing=3))
        body = row(self._scroller, self._side, spacing=12)
        body.setStretch(0, 5)
        body.setStretch(1, 3)
        whole = stack(top, body, spacing=4)
        whole.setStretch(1, 1)
        self.setLayout(whole)

    def _show_status(self, shown: ClaimRow) -> None:
        entry, density = shown.entry, self.devicePixelRatioF()
        self._sign.setPixmap(outcome_picture(shown.outcome, shown.is_judged, _SIGN, density))
        self.caption.setText(shown.caption)
        set_tone(self.caption, OUTCOME_TONES[shown.outcome])
        status = f"check: {shown.status_caption.lower()}" if shown.is_judged else ""
        name = "" if entry.claim.span else entry.claim.id[:40]
        self._status.setText(" · ".join(filter(None, [status, name])))
        reason = entry.check.reason if entry.check else ""
        if shown.obstacle:
            reason = _OBSTACLE_REASONS[shown.obstacle]
        elif any(hit.hidden for hit in entry.attached):
            reason = f"No reader can see some of the attached text. {reason}"
        elif not (entry.attached or can_be_checked(entry)):
            reason = with_native_keys(_BARE)
        self.reason.setText(reason)
        self.reason.setVisible(bool(reason))

    def _choice_button(self, index: int) -> QPushButton:
        return _small_button("", lambda: self._choices[index][1]())

    def _show_choices(self) -> None:
        for index, each in enumerate(self._buttons):
            each.setVisible(index < len(self._choices))
            if index < len(self._choices):
                each.setText(as_caption(self._choices[index][0]))


def _source_heading(entry: Entry, place: EvidencePlace | None) -> str:
    if not place:
        return "THE SOURCE SAYS"
    leads = {
        PlaceRole.ATTACHED: "ATTACHED",
        PlaceRole.CITED: "AT THE CITED PLACE",
        PlaceRole.CANDIDATE: "ANOTHER CANDIDATE",
    }
    if entry.status in (Status.NEEDS_REVIEW, Status.NOT_FOUND):
        leads[PlaceRole.MATCH] = "BEST CANDIDATE"  # It may have nothing to do with the claim.
    lead = "HIDDEN FROM READERS" if place.hit and place.hit.hidden else leads.get(place.role)
    name = file_name((place.hit and place.hit.attachment) or place.file)
    return f"{lead or 'THE SOURCE SAYS'} · p. {place.page} · {name}"


def _place_lines(places: Sequence[EvidencePlace]) -> Iterator[str]:
    several_files = len({place.file for place in places}) > 1
    for number, (role, page, hit, file, *_) in enumerate(places, 1):
        parts = [f"p. {page}", _ROLE_NAMES.get(role)]
        if hit:
            parts += hit.text[:80], *_what_it_is(hit)
        if several_files:
            parts.append(file_name(file))
        yield " ".join(f"{number}.  {' · '.join(filter(None, parts))}".splitlines())


def _what_it_is(hit: Hit) -> list[str]:
    """A figure's column and row, the shorter first so that both may fit; or the words around it."""
    if not (figure := hit.figure):
        return []
    if figure.row_label and figure.column_header:
        return sorted((figure.column_header, figure.row_label), key=len)
    start, end = hit.emphasis
    return [figure.row_label or " ".join(hit.context[max(start - 40, 0) : end + 80].split()[1:])]


def _bold(widget: QWidget, scale: float) -> QFont:
    font = widget.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setBold(True)
    return font


def _heading() -> QLabel:
    made = ShortenedLabel("muted")
    made.setFont(_bold(made, 0.8))
    return made


def _rich_label() -> QLabel:
    """For what `markup` gives, and nothing else."""
    made = label(wrap=True)
    made.setTextFormat(Qt.TextFormat.RichText)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def _small_button(caption: str, run: Callable[[], object]) -> QPushButton:
    made = button(caption, run, "small")
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made
