"""The review: the memo or the list of claims, and the parts that work with it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.services.review.session import UnnamedWork
from pdfvision_gui.ui.documents.selection import SelectedRegion, text_of
from pdfvision_gui.ui.memo.view import ClaimMark, MemoView
from pdfvision_gui.ui.review.card_controller import CardController
from pdfvision_gui.ui.review.checks import BackgroundChecks
from pdfvision_gui.ui.review.claim_list import ClaimList
from pdfvision_gui.ui.review.editing import EntryCommands
from pdfvision_gui.ui.review.files import FileCommands, described
from pdfvision_gui.ui.review.header import ReviewHeader
from pdfvision_gui.ui.review.model import CasebookModel
from pdfvision_gui.ui.review.packing import PackExport
from pdfvision_gui.ui.review.queue import ReviewQueue
from pdfvision_gui.ui.review.rows import Obstacle, file_name, title_of
from pdfvision_gui.ui.review.troubles import TroubleBanner
from pdfvision_gui.ui.review.verdict_bar import VERDICT_KEYS
from pdfvision_gui.ui.widgets import (
    Banner,
    button,
    icon_button,
    label,
    row,
    stack,
    with_native_keys,
)
from pdfvision_gui.ui.workspace.workspace import Workspace

_SORTING_MILLISECONDS = 2_500
"""How long checks get to bring the worst claim to the top before it is selected."""
_MOST_OFFERED = 3
_NUMBERED_PLACES = 9
_RECEIVER_LENGTH = 90
_NO_SOURCES = "Now its sources", "Drop the PDFs that the memo rests on here, or a folder of them."
_NO_PAGE = "No page to show yet", "The evidence of the selected claim appears here."


class ReviewPanel(QWidget):
    """Signals: `receiver_changed(title)` of the claim that evidence would be attached to."""

    receiver_changed = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._sides = workspace, workspace.sides
        self.model = model = CasebookModel(workspace, self)
        self.checks = checks = BackgroundChecks(workspace, model)
        self.queue = queue = ReviewQueue(model, checks)
        self.files = files = FileCommands(workspace, model, checks.sources)
        self.editing = editing = EntryCommands(workspace, model, checks, queue)
        self.evidence = CardController(workspace, model, checks, queue, editing)
        self._packing = PackExport(workspace, model, checks, files)
        self.troubles = TroubleBanner(workspace, model, checks, queue, files)
        self.memo, self.list = MemoView(), ClaimList(queue)
        self._as_list = icon_button("list", "The claims as a list, problems first (B)")
        self._as_list.setCheckable(True)
        self._sources = icon_button("folder", "The memo’s sources", files.edit_sources)
        self.header = ReviewHeader(
            self._as_list,
            self._sources,
            icon_button("add", with_native_keys("New claim (Ctrl+N)"), self._new_claim),
            icon_button(
                "export", with_native_keys("Export a pack (Ctrl+Shift+P)"), self._packing.ask
            ),
        )
        self._sorting = QTimer(self, singleShot=True, interval=_SORTING_MILLISECONDS)
        self._wants_first = False
        self._release: Callable[[], None] | None = None
        self._lay_out()
        self._add_commands()
        self._wire()
        self._refresh()

    def attach(self, picks: Sequence[SelectedRegion]) -> None:
        """To the claim on the card. While the card is out of view, they start a new one."""
        if self.evidence.is_correcting:
            self.evidence.pick_cells(list(picks))
            return
        self.editing.attach(picks, self.queue.entry if self.isVisible() else None)
        if picks:
            search = self._workspace.search
            self._sides.reveal(self, make_room=search.isVisible() and not search.form.texts)

    def claim_page_words(self) -> None:
        """Ask for a new claim, which starts with the words that are selected on the page."""
        tab = self._workspace.documents.current
        words = tab.selected_words() if tab else []
        self.editing.new_claim(text_of(words), words[0].pdf.path if words else None)

    def shut_down(self) -> None:
        self._sorting.stop()
        self.checks.shut_down()
        self.model.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self.evidence.mark_pages()

    def hideEvent(self, event: QHideEvent) -> None:
        if not (event.spontaneous() or self._workspace.background.stopped):
            self._show_state()
            self.evidence.mark_pages()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The memo and the list take the same keys."""
        if not isinstance(event, QKeyEvent):
            return False
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        run = self._keys.get((modifiers, Qt.Key(event.key())))
        if run and event.type() == QEvent.Type.KeyPress:
            run()
            return True
        return False

    def _lay_out(self) -> None:
        self._views = QStackedWidget()
        self._views.addWidget(self.list)
        self._views.addWidget(self.memo)
        self._start, self._work = _StartPage(self.files, self.editing.new_claim), QWidget()
        layout = stack(self.header, self.troubles, self._views, spacing=0)
        layout.setStretch(2, 1)
        self._work.setLayout(layout)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._start)
        self._pages.addWidget(self._work)
        self.setLayout(stack(self._pages))
        self._sides.review.setLayout(stack(self))
        self._work.setFocusProxy(self.list)
        self.setFocusProxy(self._work)

    def _wire(self) -> None:
        queue, editing, header = self.queue, self.editing, self.header
        queue.rows_changed.connect(self._mark_memo)
        queue.changed.connect(self._refresh)
        queue.chosen.connect(self._show_selection)
        queue.doubted.connect(self._warn)
        self.checks.watched.connect(self.troubles.refresh)
        self.checks.progressed.connect(self._count)
        self.model.state_changed.connect(self._show_state)
        self.files.opened.connect(self._opened)
        self.files.closed.connect(self._sides.hide_review)
        self._sorting.timeout.connect(self._refresh)
        header.narrowed.connect(queue.narrow)
        header.words.returnPressed.connect(self.setFocus)
        header.filter.activated.connect(lambda _: self.setFocus())
        editing.finished.connect(self._packing.offer)
        editing.added.connect(partial(self._sides.enter, self))
        self.evidence.left.connect(self.setFocus)
        self.memo.chosen.connect(queue.select)
        self.memo.chosen.connect(lambda _: self.evidence.visit(0))
        self.memo.claim_wanted.connect(self._new_claim)
        self.memo.selectionChanged.connect(self._hint_at_claim)
        self.list.clicked.connect(lambda _: self.evidence.visit(0))
        self._as_list.toggled.connect(self._switch_view)
        plain, shift = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
        self._keys: dict[tuple[Qt.KeyboardModifier, Qt.Key], Callable[[], object]] = {
            (plain, Qt.Key.Key_Down): partial(self._if_in_view, partial(queue.step, 1)),
            (plain, Qt.Key.Key_Up): partial(self._if_in_view, partial(queue.step, -1)),
            (plain, Qt.Key.Key_Right): partial(self.evidence.step, 1),
            (plain, Qt.Key.Key_Left): partial(self.evidence.step, -1),
            (plain, Qt.Key.Key_Space): self._next_problem,
            (shift, Qt.Key.Key_Space): partial(self._next_problem, back=True),
            (plain, Qt.Key.Key_Return): self._enter,
            (plain, Qt.Key.Key_Enter): self._enter,
            (plain, Qt.Key.Key_Backspace): partial(editing.judge, None),
            (plain, Qt.Key.Key_Delete): editing.remove,
            # A Mac has no other Delete key.
            (Qt.KeyboardModifier.ControlModifier, Qt.Key.Key_Backspace): editing.remove,
        }
        self.memo.installEventFilter(self)
        self.list.installEventFilter(self)

    def _add_commands(self) -> None:
        editing, files, evidence, queue = self.editing, self.files, self.evidence, self.queue
        commands = self._workspace.commands
        self._needing_claims: list[QAction] = []

        def add(text: str, run: Callable[[], object], *keys: str) -> QAction:
            return commands.add("Review", text, run, keys)

        def for_claim(text: str, run: Callable[[], object], *keys: str) -> QAction:
            self._needing_claims.append(add(text, partial(self._if_in_view, run), *keys))
            return self._needing_claims[-1]

        add("Open Claims or Citations…", files.choose)
        self._needing_memo = [
            add("Open the Next Draft…", files.choose_draft),
            add("Sources of the Memo…", files.edit_sources),
            add("Memo or List", self._as_list.toggle, "B"),
        ]
        add("New Claim…", self._new_claim, "Ctrl+N")
        add(
            "Attach Selection to Claim",
            lambda: self.attach(self._workspace.picks_to_keep),
            "Ctrl+D",
        )
        commands.separate("Review")
        for_claim("Next Problem", self._next_problem, "G")
        for_claim("Previous Problem", partial(self._next_problem, back=True), "Shift+G")
        for_claim("Next Claim", partial(queue.step, 1), "J")
        for_claim("Previous Claim", partial(queue.step, -1), "K")
        for_claim("Next Place", partial(evidence.step, 1), "L")
        for_claim("Previous Place", partial(evidence.step, -1), "H")
        numbered = commands.menus["Review"].addMenu("Go to Place")
        for index in range(_NUMBERED_PLACES):
            action = for_claim(f"Place {index + 1}", partial(evidence.visit, index), str(index + 1))
            commands.menus["Review"].removeAction(action)
            numbered.addAction(action)
        commands.separate("Review")
        # A key that is held down must not sign off one claim after another, or use up its places.
        for verdict, key in VERDICT_KEYS.items():
            for_claim(verdict.caption.title(), partial(editing.judge, verdict), key).setAutoRepeat(
                False
            )
        for_claim("Clear Verdict", partial(editing.judge, None))
        for_claim("Write a Note", evidence.verdicts.note.setFocus, "T")
        commands.separate("Review")
        for_claim("Use This Place", evidence.choose, "A").setAutoRepeat(False)
        for_claim("Remove This Place", evidence.dismiss, "X").setAutoRepeat(False)
        for_claim("Correct the Reading…", evidence.open_form, "E")
        for_claim("Move Citation to its Text", editing.move, "M")
        for_claim("Edit Claim…", self._edit, "F2")
        for_claim("Remove Claim", editing.remove)
        commands.separate("Review")
        self._needing_claims += [
            add("Check All Again", editing.check_all_again),
            add("Save Casebook…", files.save, "Ctrl+S"),
            add("Save Casebook As…", files.name),
            add("Export Evidence Pack…", self._packing.ask, "Ctrl+Shift+P"),
        ]
        add("Close Casebook", files.close)
        add("Reviewer’s Name…", editing.name_reviewer)
        for name in ("Undo", "Redo"):
            commands[name].triggered.connect(lambda _=False, back=name == "Undo": self._step(back))

    def _if_in_view(self, run: Callable[[], object]) -> None:
        """Nobody judges a claim that they cannot see: the first press only shows it."""
        if not (self.isVisible() and self.queue.key):
            self._sides.reveal(self)
            self._pick_first()
        elif not self.evidence.is_correcting:
            run()

    def _next_problem(self, *, back: bool = False) -> None:
        key = self.queue.next_problem(back=back)
        if key and key != self.queue.key:
            self.queue.select(key)
        else:
            self._workspace.messages.note(f"No {'other ' if key else ''}problem is waiting.")

    def _enter(self) -> None:
        self._new_claim() if self._selected_words else self.evidence.step(1)

    @property
    def _selected_words(self) -> Span | None:
        return self.memo.selected_span if self.memo.isVisible() else None

    def _hint_at_claim(self) -> None:
        if self._selected_words:
            self._workspace.messages.note("Enter makes a claim of the selected words.")

    def _new_claim(self) -> None:
        if span := self._selected_words:
            self.editing.claim_from_memo(span)
        else:
            self.claim_page_words()

    def _edit(self) -> None:
        is_memos = self.queue.entry and self.queue.entry.claim.span
        self.evidence.open_form() if is_memos else self.editing.edit()

    def _step(self, back: bool) -> None:
        self._sides.reveal(self)
        self.editing.step(back=back)

    def _warn(self, key: str) -> None:
        found = self.queue.rows[key].status_caption
        text = f"A claim that you marked Supported has now been checked: {found}."
        self._workspace.messages.tell(
            text, "danger", [("Show It", partial(self.queue.select, key))]
        )

    def _opened(self) -> None:
        self._sides.reveal(self)
        if self._workspace.search.form.texts:
            self._sides.reveal(self._workspace.search)
        self.header.clear_filters()
        self._as_list.setChecked(False)
        self.queue.select(None)
        self.setFocus()
        self._wants_first = True
        self._sorting.start()
        self._refresh()

    def _switch_view(self) -> None:
        wants_memo = bool(self.model.tie_out) and not self._as_list.isChecked()
        view, had_focus = self.memo if wants_memo else self.list, self.hasFocus()
        if view is not self._views.currentWidget():
            self._views.setCurrentWidget(view)
            self._work.setFocusProxy(view)
            if had_focus:
                view.setFocus()
            self.queue.follow_memo(wants_memo)
            self.memo.select(self.queue.key)

    def _is_first_known(self) -> bool:
        """A memo is checked in order, so its first problem is final. A list takes time to sort."""
        queue = self.queue
        if queue.count(lambda state: state.obstacle is Obstacle.NO_SOURCES):
            return False
        if not (checking := queue.count(lambda state: state.obstacle is Obstacle.CHECKING)):
            return True
        if queue.follows_memo:
            return queue.count(lambda state: state.is_waiting and not state.is_statement) > 0
        return not self._sorting.isActive() and checking < len(queue.rows)

    def _pick_first(self) -> None:
        self._wants_first, queue = False, self.queue
        if not queue.key:
            sentences = {key for key, each in queue.rows.items() if each.is_statement}
            first = (
                queue.next_problem(sentences)
                or queue.next_unjudged({*sentences, *self.checks.under_way})
                or queue.next_unjudged()
            )
            queue.select(first or next(iter(queue.listed), None))

    def _mark_memo(self, keys: list[str]) -> None:
        marks: dict[str, ClaimMark | None] = dict.fromkeys(keys)
        for key in keys:
            if (each := self.queue.rows.get(key)) and (span := each.entry.claim.span):
                marks[key] = ClaimMark(
                    span, each.outcome, each.is_judged, each.is_statement, each.caption
                )
        self.memo.show_memo(self.model.tie_out.memo if self.model.tie_out else None, marks)

    def _refresh(self) -> None:
        self._switch_view()
        if self._wants_first and self._is_first_known():
            self._pick_first()
        self._count()
        self._show_state()
        self.evidence.refresh()

    def _show_selection(self) -> None:
        self.memo.select(self.queue.key)
        self._show_state()
        self.evidence.refresh()

    def _count(self) -> None:
        self.header.count(self.queue.states, self.checks.scans)

    def _show_state(self) -> None:
        model, tie_out, entry = self.model, self.model.tie_out, self.queue.entry
        has_work = bool(model.entries or tie_out or model.failure)
        is_in_view = has_work and not self._sides.review.isHidden()
        self._pages.setCurrentWidget(self._work if has_work else self._start)
        self._sides.show_card(is_in_view)
        prompt = _NO_SOURCES if tie_out and not tie_out.sources else _NO_PAGE
        self._workspace.documents.welcome.set_prompt(prompt if is_in_view else None)
        self.receiver_changed.emit(
            title_of(entry)[:_RECEIVER_LENGTH] if entry and is_in_view else ""
        )
        self.header.title.setText(file_name(tie_out.memo.file) if tie_out else self.files.title)
        self.header.show_saving(model)
        self.evidence.show_saved()
        self.troubles.refresh()
        for tool in (self._as_list, self._sources):
            tool.setVisible(bool(tie_out))
        for action in self._needing_memo:
            action.setEnabled(bool(tie_out))
        for action in self._needing_claims:
            action.setEnabled(bool(model.entries))
        for verb, step in (("Undo", model.undo_label), ("Redo", model.redo_label)):
            action = self._workspace.commands[verb]
            action.setText(f"{verb} {step or ''}".strip())
            action.setEnabled(bool(step or model.unsaved))
        self._hold_while_unsaved()

    def _hold_while_unsaved(self) -> None:
        if self.model.unsaved and not self._release:
            self._release = self._workspace.hold_open("saving your latest changes")
        elif self._release and not self.model.unsaved:
            release, self._release = self._release, None
            release()


class _StartPage(QWidget):
    """The panel while it has no claims."""

    def __init__(self, files: FileCommands, new_claim: Callable[[], object]) -> None:
        super().__init__()
        self._files = files
        self._offers = [Banner() for _ in range(_MOST_OFFERED)]
        hint = (
            "Drop a memo here with its PDFs, or open a spreadsheet of claims or an agent’s "
            "citations. Or type a claim, and attach hits and regions to it with Ctrl+D."
        )
        title = label("Nothing to review yet", "strong")
        text = label(with_native_keys(hint), "muted", wrap=True)
        for each in (title, text):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = button("Open Claims…", files.choose, "primary"), button("New Claim…", new_claim)
        parts = None, title, text, row(None, *choices, None), None, *self._offers
        self.setLayout(stack(*parts, margin=16, spacing=10))
        files.listed.connect(self._offer)

    def _offer(self, works: Sequence[UnnamedWork]) -> None:
        for offer in self._offers[len(works) :]:
            offer.clear()
        for offer, work in zip(self._offers, works, strict=False):
            resume, discard = partial(self._files.open, work.path), self._files.discard
            choices = [("Resume", resume), ("Discard…", partial(discard, work))]
            offer.say(f"Unnamed review: {described(work)}", "", choices)
