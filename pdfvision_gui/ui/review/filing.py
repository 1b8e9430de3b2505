"""Which casebook the window works in: opening, importing, naming and closing."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from pdfvision_gui.services.review.keeper import Keeper, Unnamed
from pdfvision_gui.services.review.opening import Intake, Outcome, read_intake, take_in
from pdfvision_gui.services.review.sources import Sources
from pdfvision_gui.store.casebook.file import SUFFIX, is_casebook
from pdfvision_gui.ui.review.dialogs import Question, choose_file, choose_new_name
from pdfvision_gui.ui.review.ledger import Ledger
from pdfvision_gui.ui.review.standing import file_name
from pdfvision_gui.ui.shell.desk import Desk
from pdfvision_gui.ui.widgets import counted

_OPENABLE = f"Claims, citations and casebooks (*.csv *.tsv *.xlsx *.json *.jsonl *.toon *{SUFFIX})"


def described(work: Unnamed) -> str:
    progress = f"{work.reviewed:,} of {work.claims:,} reviewed"
    return f"{file_name(work.subject) or 'typed claims'}, {progress}, {work.changed:%Y-%m-%d %H:%M}"


class Filing(QObject):
    """Signals: `opened()` once the ledger shows it; `listed(list[Unnamed])`."""

    opened = Signal()
    listed = Signal(object)

    def __init__(self, desk: Desk, ledger: Ledger, sources: Sources) -> None:
        super().__init__(ledger)
        self._desk, self._ledger, self._sources = desk, ledger, sources
        self._scope = desk.background.scope()
        self._was_asked = self._is_offering = False
        self._list()

    @property
    def folder(self) -> Path:
        """Where files that go with this work belong."""
        if named := self._ledger.named:
            return named.parent
        if homes := self._ledger.homes:
            return Path(homes[-1])
        return self._desk.current_path.parent if self._desk.current_path else Path.home()

    @property
    def title(self) -> str:
        sources = (entry.source for entry in self._ledger.entries.values())
        named = self._ledger.named or next(filter(None, sources), None) or self._desk.current_path
        return Path(file_name(str(named or "review"))).stem

    def open(self, path: Path) -> None:
        def read() -> Intake | None:
            return None if is_casebook(path) else read_intake(path)

        if self._is_offering:
            self._desk.tell("")
        self._was_asked, self._is_offering = True, False
        self._sources.trust(path)
        self._scope.run(read, partial(self._take, path))

    def choose(self) -> None:
        choose_file(self._desk.widget, "Open claims", self.folder, _OPENABLE, self.open)

    def name(self) -> None:
        start, kinds = self.folder / f"{self.title}{SUFFIX}", f"Casebooks (*{SUFFIX})"
        choose_new_name(self._desk.widget, "Save casebook as", start, kinds, self.save_as)

    def save(self) -> None:
        if self._ledger.named and not self._ledger.failure:
            self._desk.note(f"Every action is saved at once, in {self._ledger.named}.")
        else:
            self.name()

    def save_as(self, path: Path) -> None:
        def saved(named: Path) -> None:
            self._desk.settings.note_file(str(named))
            self._desk.tell(f"Saved as {named}. From now on every action goes there.")

        self._sources.trust(path)
        self._ledger.rescue(lambda keeper: keeper.save_as(path), saved)

    def close(self) -> None:
        self._ledger.ask(Keeper.close, lambda _: self._list())

    def discard(self, work: Unnamed) -> None:
        def discard() -> None:
            self._ledger.rescue(lambda keeper: keeper.discard(work.path), lambda _: self._list())

        text = f"Its claims, verdicts and notes ({described(work)}) will be deleted for good."
        question = Question(self._desk.widget, "Discard unnamed work", "Discard", text)
        question.accepted.connect(discard)
        question.open()

    def _list(self) -> None:
        self._ledger.rescue(Keeper.unnamed, self._offer)

    def _offer(self, works: list[Unnamed]) -> None:
        self.listed.emit(works)
        if works and not self._was_asked and not self._ledger.entries:
            self._is_offering = True
            resume = "Resume", partial(self.open, works[0].path)
            self._desk.tell(f"An unnamed review is waiting: {described(works[0])}.", "", [resume])
        self._was_asked = True

    def _take(self, path: Path, intake: Intake | None) -> None:
        if not intake:
            self._ledger.ask(lambda keeper: keeper.open(path), lambda _: self.opened.emit())
            return
        joins = bool(self._ledger.entries) and not intake.is_pack
        reviewer, claims = self._ledger.reviewer, counted(len(intake.action.added), "claim")

        def taken(outcome: Outcome) -> None:
            if outcome is Outcome.RESUMED:
                self._desk.note(f"Your earlier work on {path.name} is back, as you left it.")
            elif outcome is Outcome.PRESENT:
                self._desk.tell(f"The claims of {path.name} are in this casebook already.")
            elif joins:
                self._desk.tell(f"Added {claims} from {path.name} to this casebook.")
            self.opened.emit()

        self._ledger.ask(lambda keeper: take_in(keeper, intake, reviewer), taken)
