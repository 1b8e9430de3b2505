"""Which casebook the window works in: opening, importing, naming and closing."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.core.wording import counted
from pdfvision_gui.services.review import actions
from pdfvision_gui.services.review.opening import (
    Arrival,
    Import,
    import_text,
    read_import,
    take_in,
)
from pdfvision_gui.services.review.redrafting import Redraft
from pdfvision_gui.services.review.session import CasebookSession, UnnamedWork
from pdfvision_gui.services.review.sources import Sources
from pdfvision_gui.store.casebook.file import SUFFIX, is_casebook
from pdfvision_gui.ui.review.dialogs import (
    QuestionDialog,
    SourcesDialog,
    choose_file,
    choose_new_name,
)
from pdfvision_gui.ui.review.model import CasebookModel
from pdfvision_gui.ui.review.rows import file_name
from pdfvision_gui.ui.widgets import CLAIMS_FILES, MEMO_FILES, with_native_keys
from pdfvision_gui.ui.workspace.workspace import Workspace

_MOST_SKIPPED = 3


def described(work: UnnamedWork) -> str:
    progress = f"{work.reviewed:,} of {work.claims:,} reviewed"
    return f"{file_name(work.subject) or 'typed claims'}, {progress}, {work.changed:%Y-%m-%d %H:%M}"


class FileCommands(QObject):
    """Signals: `opened()` once the model shows it; `closed()`; `listed(list[UnnamedWork])`."""

    opened = Signal()
    closed = Signal()
    listed = Signal(object)

    def __init__(self, workspace: Workspace, model: CasebookModel, sources: Sources) -> None:
        super().__init__(model)
        self._workspace, self._model, self._sources = workspace, model, sources
        self._messages, self._scope = workspace.messages, workspace.background.scope()
        self._was_asked = self._is_offering = False
        self._list()

    @property
    def folder(self) -> Path:
        """Where files that go with this work belong. The sample's folder is the program's own."""
        current = self._workspace.documents.current_path
        folders = [
            *([self._model.named.parent] if self._model.named else []),
            *map(Path, reversed(self._model.homes)),
            *([current.parent] if current else []),
        ]
        return next((each for each in folders if each != resource_path()), Path.home())

    @property
    def title(self) -> str:
        model = self._model
        sources = (entry.source for entry in model.entries.values())
        memo = model.tie_out.memo.file if model.tie_out else None
        named = model.named or memo or next(filter(None, sources), None)
        return Path(
            file_name(str(named or self._workspace.documents.current_path or "review"))
        ).stem

    def open(self, path: Path, pdfs: Sequence[Path] = (), *, as_draft: bool = False) -> None:
        """A memo, a casebook, a pack, or any file of claims. `pdfs` came along with it."""

        def read() -> Import | None:
            if is_casebook(path):
                return None
            return read_import(path, self._sources, pdfs)

        def take(imported: Import | None) -> None:
            self._take(path.name, imported, as_draft) if imported else self._open_casebook(path)

        self._begin(path, *pdfs)
        self._scope.run(read, take)

    def open_text(self, text: str) -> None:
        self._begin()
        self._scope.run(partial(import_text, text), partial(self._take, "the pasted text"))

    def choose(self) -> None:
        kinds = f"Claims, citations and casebooks ({CLAIMS_FILES})"
        choose_file(self._workspace.window, "Open claims", self.folder, kinds, self.open)

    def choose_draft(self) -> None:
        kinds, then = f"Memos ({MEMO_FILES})", partial(self.open, as_draft=True)
        choose_file(self._workspace.window, "Open the next draft", self.folder, kinds, then)

    def offer_sources(self, pdfs: Sequence[Path]) -> None:
        """The user has opened these. A memo without sources takes them; any other is asked."""
        if not (tie_out := self._model.tie_out):
            return
        known = {file_name(file) for file in tie_out.sources}
        new = [pdf for pdf in pdfs if pdf.name not in known and str(pdf) != tie_out.memo.file]
        if new and not tie_out.sources:
            self.add_sources(new)
        elif new:
            name = new[0].name if len(new) == 1 else f"these {len(new):,} PDFs"
            add = "Add as a Source", partial(self.add_sources, new)
            self._messages.tell(f"Is the memo to be checked against {name} too?", "", [add])

    def add_sources(self, pdfs: Sequence[Path]) -> None:
        self._messages.dismiss()
        if tie_out := self._model.tie_out:
            self.set_sources([*tie_out.sources, *map(str, pdfs)])

    def set_sources(self, files: Sequence[str]) -> None:
        if tie_out := self._model.tie_out:
            for file in set(files) - set(tie_out.sources):
                self._sources.trust(Path(file))
            files = [file for file in files if file != tie_out.memo.file]
            self._model.perform(actions.set_sources(tie_out, files, self._model.entries.values()))

    def edit_sources(self) -> None:
        if tie_out := self._model.tie_out:
            window = self._workspace.window
            SourcesDialog(window, tie_out.sources, self.folder, self.set_sources).open()

    def name(self) -> None:
        start, kinds = self.folder / f"{self.title}{SUFFIX}", f"Casebooks (*{SUFFIX})"
        choose_new_name(self._workspace.window, "Save casebook as", start, kinds, self.save_as)

    def save(self) -> None:
        if self._model.named and not self._model.failure:
            self._messages.note(f"Every action is saved at once, in {self._model.named}.")
        else:
            self.name()

    def save_as(self, path: Path) -> None:
        def saved(named: Path) -> None:
            self._workspace.settings.note_file(str(named))
            self._messages.tell(f"Saved as {named}. From now on every action goes there.")

        self._sources.trust(path)
        self._model.rescue(lambda session: session.save_as(path), saved)

    def close(self) -> None:
        def closed(_: None) -> None:
            self.closed.emit()
            self._list()

        self._model.ask(CasebookSession.close, closed)

    def discard(self, work: UnnamedWork) -> None:
        def discard() -> None:
            self._model.rescue(lambda session: session.discard(work.path), lambda _: self._list())

        text = f"Its claims, verdicts and notes ({described(work)}) will be deleted for good."
        question = QuestionDialog(self._workspace.window, "Discard unnamed work", "Discard", text)
        question.accepted.connect(discard)
        question.open()

    def _begin(self, *paths: Path) -> None:
        if self._is_offering:
            self._messages.dismiss()
        self._was_asked, self._is_offering = True, False
        for path in paths:
            self._sources.trust(path)

    def _list(self) -> None:
        self._model.rescue(CasebookSession.unnamed, self._offer)

    def _offer(self, works: list[UnnamedWork]) -> None:
        self.listed.emit(works)
        if works and not self._was_asked and not self._model.entries:
            self._is_offering = True
            resume = "Resume", partial(self.open, works[0].path)
            self._messages.tell(
                f"An unnamed review is waiting: {described(works[0])}.", "", [resume]
            )
        self._was_asked = True

    def _open_casebook(self, path: Path) -> None:
        def open_it(session: CasebookSession) -> Path | None:
            session.open(path)
            return session.salvaged_from(path)

        def opened(salvaged: Path | None) -> None:
            if salvaged:
                self._messages.tell(
                    f"{path.name} lacks your last changes. An unnamed copy has them.",
                    "warning",
                    [("Open the Copy", partial(self.open, salvaged))],
                )
                self._is_offering = True
            self.opened.emit()

        self._model.ask(open_it, opened)

    def _take(self, name: str, imported: Import, as_draft: bool = False) -> None:
        model, reviewer = self._model, self._model.reviewer
        joins = bool(model.entries) and not (imported.is_pack or imported.tie_out)
        # PDFs that were opened for an earlier memo are not taken for this one's.
        in_view = [] if model.tie_out else list(self._workspace.library.paths)

        def taken(arrival: Arrival | Redraft) -> None:
            if isinstance(arrival, Redraft):
                self._messages.tell(_redrafted(name, arrival))
            elif arrival is Arrival.RESUMED:
                self._messages.note(f"Your earlier work on {name} is back, as you left it.")
            elif arrival is Arrival.PRESENT:
                self._messages.tell(f"The claims of {name} are in this casebook already.")
            elif joins:
                claims = counted(len(imported.entries), "claim")
                self._messages.tell(f"Added {claims} from {name} to this casebook.")
            if imported.skipped:
                self._messages.tell(_skipped(name, imported.skipped), "warning")
            if model.tie_out and not model.tie_out.sources:
                self.offer_sources(in_view)
            self.opened.emit()

        model.ask(lambda session: take_in(session, imported, reviewer, as_draft=as_draft), taken)


def _redrafted(name: str, draft: Redraft) -> str:
    counts = {"reopened": draft.changed, "new": draft.added, "gone": draft.removed}
    claims = "".join(
        f", {counted(count, 'claim')} {what}" for what, count in counts.items() if count
    )
    undo = with_native_keys("Ctrl+Z goes back to the earlier one.")
    return f"Took {name} as the next draft: {counted(draft.kept, 'verdict')} kept{claims}. {undo}"


def _skipped(name: str, parts: Sequence[str]) -> str:
    more = len(parts) - _MOST_SKIPPED
    rest = f" And {more:,} more." if more > 0 else ""
    return f"Not all of {name} was used. {' '.join(parts[:_MOST_SKIPPED])}{rest}"
