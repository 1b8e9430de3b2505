"""What the window offers to the panels that work beside its pages."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.search.query import Hit
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.background import Background
from pdfvision_gui.ui.canvas.marks import Mark
from pdfvision_gui.ui.documents.library import Library
from pdfvision_gui.ui.widgets import Choice


class Pick(NamedTuple):
    """A region that the user has chosen: a hit's, perhaps resized, or one drawn by hand."""

    document: Document
    page: int
    region: Box
    hit: Hit | None = None
    queries: tuple[str, ...] = ()
    """What was searched for; `hit.query_index` points into it."""

    @property
    def path(self) -> Path:
        return Path(self.document.file.path)


class Desk(Protocol):
    library: Library
    background: Background
    settings: Settings

    @property
    def widget(self) -> QWidget:
        """The parent for dialogs."""

    @property
    def picks_changed(self) -> SignalInstance: ...

    @property
    def picks(self) -> list[Pick]:
        """The hits that are selected, or else the region drawn by hand."""

    @property
    def current_path(self) -> Path | None:
        """The PDF in view."""

    @property
    def export_folder(self) -> Path | None:
        """Set by --export-dir: exports go there without asking."""

    def show_place(self, path: Path, page: int, region: Box | None = None) -> None:
        """Open the PDF as it is now, asking for its password if need be, and zoom to the region."""

    def set_marks(self, owner: str, marks: Mapping[tuple[Path, int], Sequence[Mark]]) -> None:
        """Replace what `owner` draws over pages, by PDF and page."""

    def add_command(
        self, menu: str, text: str, run: Callable[[], object], keys: Sequence[str] = ()
    ) -> QAction:
        """Add to a menu and to the sheet of keys. A plain letter acts outside text boxes only."""

    def add_separator(self, menu: str) -> None: ...

    def note(self, text: str) -> None:
        """Say something briefly in the status bar."""

    def tell(self, text: str, tone: str = "", choices: Sequence[Choice] = ()) -> None:
        """Show a message above the pages. Tones are "", "warning" and "danger"."""

    def reveal(self, panel: QWidget) -> None:
        """Bring a side panel to the front."""

    def hold_open(self, reason: str) -> Callable[[], None]:
        """Put off closing the window until the returned function is called."""
