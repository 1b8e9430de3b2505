"""The Review panel, and its commands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from pdfvision_gui.ui.review.concerns import Concerns
from pdfvision_gui.ui.review.editing import Editing
from pdfvision_gui.ui.review.filing import Filing
from pdfvision_gui.ui.review.guide import Guide
from pdfvision_gui.ui.review.header import Header
from pdfvision_gui.ui.review.inspector import Inspector
from pdfvision_gui.ui.review.labels import with_native_keys
from pdfvision_gui.ui.review.ledger import Ledger
from pdfvision_gui.ui.review.packing import Packing
from pdfvision_gui.ui.review.queue import Queue
from pdfvision_gui.ui.review.start import Start
from pdfvision_gui.ui.review.verdict_bar import VERDICT_KEYS, VerdictBar
from pdfvision_gui.ui.shell.desk import Desk, Pick
from pdfvision_gui.ui.widgets import icon_button, stack

_TALL = 800
_SORTING_MILLISECONDS = 2_500
"""How long checks get to bring the worst claim to the top before it is selected."""


class Workbench(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.ledger = ledger = Ledger(desk.background, desk.settings, self)
        self.inspector = inspector = Inspector(desk, ledger)
        self.queue = queue = Queue(ledger, inspector)
        self.filing = filing = Filing(desk, ledger, inspector.sources)
        self._editing = editing = Editing(desk, ledger, inspector, queue)
        self._packing = Packing(desk, ledger, inspector, filing)
        self._guide = Guide(desk, inspector, queue, editing)
        self.card = self._guide.card
        self.concerns = Concerns(desk, ledger, inspector, queue, filing)
        self.verdicts = VerdictBar()
        self.header = Header(
            icon_button("add", with_native_keys("New claim (Ctrl+N)"), editing.new_claim),
            icon_button(
                "export", with_native_keys("Export a pack (Ctrl+Shift+P)"), self._packing.ask
            ),
        )
        self._sorting = QTimer(self, singleShot=True, interval=_SORTING_MILLISECONDS)
        self._wants_first = False
        self._lay_out()
        self._add_commands()
        self._wire()
        self._refresh()

    def open(self, path: Path) -> None:
        """A casebook, a pack, or any file of claims or citations."""
        self.filing.open(path.absolute())

    def attach(self, picks: Sequence[Pick]) -> None:
        """Add them to the selected claim, or start one with them."""
        self._editing.attach(picks)
        if picks:
            self._guide.stay()
            self._desk.reveal(self)

    def shut_down(self) -> None:
        self._sorting.stop()
        self.inspector.shut_down()
        self.ledger.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        self._guide.mark_pages()
        self._guide.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._guide.mark_pages()

    def _lay_out(self) -> None:
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        split.addWidget(self.queue)
        lower = QWidget()
        lower.setLayout(stack(self.concerns, self.card, spacing=0))
        split.addWidget(lower)
        # The card needs its room first; a tall window has some to spare for the list.
        share = 3_200 if self._desk.widget.height() < _TALL else 4_000
        split.setSizes([share, 10_000 - share])
        self._start, self._work = Start(self.filing, self._editing.new_claim), QWidget()
        layout = stack(self.header, split, self.verdicts, spacing=0)
        layout.setStretch(1, 1)
        self._work.setLayout(layout)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._start)
        self._pages.addWidget(self._work)
        self.setLayout(stack(self._pages))
        self.setFocusProxy(self.queue)
        self.setTabOrder(self.queue, self.verdicts.note)

    def _wire(self) -> None:
        queue, editing = self.queue, self._editing
        queue.counted.connect(self._refresh)
        queue.chosen.connect(self._show_state)
        queue.doubted.connect(self._warn)
        self.inspector.watched.connect(self.concerns.refresh)
        self.ledger.state_changed.connect(self._show_state)
        self.filing.opened.connect(self._opened)
        self._sorting.timeout.connect(self._refresh)
        self.header.narrowed.connect(queue.narrow)
        self.header.narrowed.connect(self._refresh)
        self.header.words.returnPressed.connect(queue.setFocus)
        self.header.filter.activated.connect(lambda _: queue.setFocus())
        editing.finished.connect(self._packing.offer)
        queue.remove_wanted.connect(editing.remove)
        queue.unjudge_wanted.connect(partial(editing.judge, None))
        self.verdicts.judged.connect(editing.judge)
        self.verdicts.noted.connect(editing.write_note)
        self.verdicts.note_left.connect(queue.setFocus)

    def _add_commands(self) -> None:
        editing, filing = self._editing, self.filing
        self._needing_claims: list[QAction] = []

        def add(text: str, run: Callable[[], object], *keys: str) -> QAction:
            return self._desk.add_command("Review", text, run, keys)

        def add_revealing(text: str, run: Callable[[], object], *keys: str) -> QAction:
            def reveal_and_run() -> None:
                self._desk.reveal(self)
                run()

            return add(text, reveal_and_run, *keys)

        def add_for_claim(text: str, run: Callable[[], object], *keys: str) -> QAction:
            action = add(text, partial(self._if_in_view, run), *keys)
            self._needing_claims.append(action)
            return action

        add("Open Claims or Citations…", filing.choose)
        add_revealing("New Claim…", editing.new_claim, "Ctrl+N")
        add("Attach Selection to Claim", lambda: self.attach(self._desk.picks), "Ctrl+D")
        self._desk.add_separator("Review")
        add_for_claim("Next Claim", partial(self.queue.step, 1), "J")
        add_for_claim("Previous Claim", partial(self.queue.step, -1), "K")
        self._desk.add_separator("Review")
        for verdict, key in VERDICT_KEYS.items():
            # A key that is held down must not sign off one claim after another.
            add_for_claim(
                verdict.caption.title(), partial(editing.judge, verdict), key
            ).setAutoRepeat(False)
        add_for_claim("Clear Verdict", partial(editing.judge, None))
        add_for_claim("Write a Note", self.verdicts.note.setFocus, "T")
        self._desk.add_separator("Review")
        add_for_claim("Move Citation to its Text", editing.move, "M")
        add_for_claim("Edit Claim…", editing.edit, "F2")
        add_for_claim("Remove Claim", editing.remove)
        self._desk.add_separator("Review")
        self._undo = add_revealing("Undo", partial(editing.step, back=True), "Ctrl+Z")
        self._redo = add_revealing("Redo", partial(editing.step, back=False), "Ctrl+Shift+Z")
        self._desk.add_separator("Review")
        self._needing_claims += [
            add("Save Casebook…", filing.save, "Ctrl+S"),
            add("Save Casebook As…", filing.name),
            add("Export Evidence Pack…", self._packing.ask, "Ctrl+Shift+P"),
        ]
        add("Close Casebook", filing.close)
        add("Reviewer’s Name…", editing.name_reviewer)

    def _if_in_view(self, run: Callable[[], object]) -> None:
        """Nobody judges a claim that they cannot see: the first press only shows it."""
        if self.isVisible() and self.queue.key:
            run()
        else:
            self._desk.reveal(self)
            self._pick_first()

    def _warn(self, key: str) -> None:
        found = self.queue.rows[key].standing.caption
        text = f"A claim that you marked Supported has now been checked: {found}."
        self._desk.tell(text, "danger", [("Show It", partial(self.queue.select, key))])

    def _opened(self) -> None:
        self._desk.reveal(self)
        self.header.clear_filters()
        self.queue.select(None)
        self.queue.setFocus()
        self._wants_first = True
        self._sorting.start()
        self._refresh()

    def _pick_first(self) -> None:
        self._wants_first = False
        if not self.queue.key:
            first = self.queue.next_open(self.inspector.under_way) or self.queue.next_open()
            self.queue.select(first or next(iter(self.queue.listed), None))

    def _refresh(self) -> None:
        rows, checking = self.queue.rows.values(), len(self.inspector.under_way)
        is_sorted = not checking or (not self._sorting.isActive() and checking < len(rows))
        if self._wants_first and is_sorted:
            self._pick_first()
        self.header.count(rows, checking)
        self._guide.refresh()
        self._show_state()

    def _show_state(self) -> None:
        ledger = self.ledger
        self._pages.setCurrentWidget(
            self._work if ledger.entries or ledger.failure else self._start
        )
        self.header.show_saving(ledger)
        self.verdicts.show_entry(self.queue.entry, is_saved=not ledger.unsaved)
        self.concerns.refresh()
        for action in self._needing_claims:
            action.setEnabled(bool(ledger.entries))
        steps = (self._undo, "Undo", ledger.undo_label), (self._redo, "Redo", ledger.redo_label)
        for action, verb, label in steps:
            action.setText(f"{verb} {label or ''}".strip())
            action.setEnabled(bool(label or ledger.unsaved))
