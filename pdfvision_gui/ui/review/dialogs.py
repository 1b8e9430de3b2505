"""The panel's questions. None blocks, so checking and saving go on behind them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QWidget,
)

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.ui.review.rows import file_name
from pdfvision_gui.ui.widgets import (
    ALL_FILES,
    Dialog,
    as_tooltip,
    ask_for_paths,
    button,
    label,
    named,
    row,
    stack,
)

_Standard = QDialogButtonBox.StandardButton
_MOST_PAGES = 999_999
_LONGEST_TEXT = 10**7
"""A box cuts its text at 32,767 characters unless told otherwise."""


def choose_file(
    parent: QWidget, title: str, start: Path, kinds: str, then: Callable[[Path], object]
) -> None:
    mode, filters = QFileDialog.FileMode.ExistingFile, [kinds, ALL_FILES]
    ask_for_paths(parent, title, mode, start, lambda paths: then(paths[0]), filters)


def choose_new_name(
    parent: QWidget, title: str, start: Path, kinds: str, then: Callable[[Path], object]
) -> None:
    """It does not offer to overwrite, because nothing ever is."""
    dialog = QFileDialog(parent, title, str(start), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()


class QuestionDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, verb: str, text: str = "") -> None:
        super().__init__(parent, title)
        self.setMinimumWidth(520)
        self.form = QFormLayout()
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._buttons = buttons = QDialogButtonBox(_Standard.Ok | _Standard.Cancel)
        for each in buttons.buttons():
            each.setIcon(QIcon())
        self.yes = buttons.button(_Standard.Ok)
        self.yes.setText(verb)
        self.yes.setProperty("tone", "primary")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        lead = [label(text, wrap=True)] if text else []
        self._layout = stack(*lead, self.form, margin=16, spacing=12)
        self.setLayout(self._layout)

    def open(self) -> None:
        self._layout.addWidget(self._buttons)  # Last, so that Tab reaches them last.
        super().open()

    def offer(self, caption: str, run: Callable[[], object]) -> None:
        """A third answer, besides yes and cancel."""
        other = self._buttons.addButton(caption, QDialogButtonBox.ButtonRole.ActionRole)
        other.setAutoDefault(False)
        other.clicked.connect(self.reject)
        other.clicked.connect(lambda: run())

    def ask_for(self, caption: str, text: str | None, hint: str = "") -> QLineEdit:
        box = QLineEdit(placeholderText=hint, maxLength=_LONGEST_TEXT)
        box.setText(text or "")
        box.setCursorPosition(0)
        self.form.addRow(caption, box)
        return box


class ClaimDialog(QuestionDialog):
    """`then` gets the claim, and the PDF to check it against."""

    def __init__(
        self,
        parent: QWidget,
        entry: Entry,
        pdfs: Sequence[Path],
        preset: Path | None,
        then: Callable[[Claim, str | None], object],
    ) -> None:
        is_new = not any((entry.claim.quote, entry.check, entry.attached))
        super().__init__(parent, *(("New claim", "Add") if is_new else ("Edit claim", "Change")))
        self._entry, claim = entry, entry.claim
        self.statement = self.ask_for("&Claim", claim.statement, "What is being asserted")
        self.quote = self.ask_for("&Quote", claim.quote, "Optional: words to check in the PDF")
        self.figure = self.ask_for("&Figure", claim.figure, "Optional: such as $1.58 billion")
        self.pdf = QComboBox(minimumContentsLength=20)
        self.pdf.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        if cited := entry.pdf or claim.file:
            self.pdf.addItem(file_name(cited), entry.pdf)
        else:
            self.pdf.addItem("None: I will attach the evidence")
        checked = entry.check.file if entry.check else None
        for path in pdfs:
            if not cited or str(path) not in (cited, checked):
                self.pdf.addItem(path.name, str(path))
        if is_new and preset:
            self.pdf.setCurrentIndex(self.pdf.findData(str(preset)))
        self._is_cited = bool(cited or entry.source)
        self.pdf.currentIndexChanged.connect(self._allow)
        self.page = QSpinBox(maximum=_MOST_PAGES)
        self.page.setSpecialValueText("Any")
        self.page.setValue(min(claim.page or 0, _MOST_PAGES))
        self.form.addRow("P&DF", self.pdf)
        self.form.addRow("&Page", self.page)
        for box in (self.statement, self.quote, self.figure):
            box.textChanged.connect(self._allow)
        self._allow()
        self.accepted.connect(lambda: then(*self._answer()))

    def _allow(self) -> None:
        """A quote or a figure is there to be checked, so it needs a PDF."""
        has_pdf = self._is_cited or self.pdf.currentData() is not None
        cites = bool(self.quote.text().strip() or self.figure.text().strip() or self._entry.check)
        self.page.setEnabled(has_pdf)
        self.yes.setEnabled(has_pdf if cites else bool(self.statement.text().strip()))

    def _answer(self) -> tuple[Claim, str | None]:
        old, page = self._entry.claim, self.page.value() or None
        statement, quote, figure = (
            box.text().strip() or None for box in (self.statement, self.quote, self.figure)
        )
        claim = replace(old, statement=statement, quote=quote, figure=figure)
        if page != old.page:
            claim = replace(
                claim,
                pages=(page,) if page else (),
                page_label=None,
                region=None,
                foreign_region=None,
            )
        if replace(claim, statement=old.statement) != old:
            claim = replace(claim, problem=None)
        return claim, self.pdf.currentData()


class SourcesDialog(QuestionDialog):
    """`then` gets the paths of the PDFs that are ticked."""

    def __init__(
        self,
        parent: QWidget,
        sources: Sequence[str],
        folder: Path,
        then: Callable[[list[str]], object],
    ) -> None:
        text = "The memo is checked against the PDFs that are ticked."
        super().__init__(parent, "Sources of the memo", "Check Against These", text)
        self.list = named(QListWidget(), "Sources")
        self._add(sources)

        def browse() -> None:
            mode, kinds = QFileDialog.FileMode.ExistingFiles, ["PDF (*.pdf)", ALL_FILES]
            ask_for_paths(self, "Add PDFs", mode, folder, self._add, kinds)

        more = button("Add PDFs…", browse)
        more.setAutoDefault(False)
        self.form.addRow(self.list)
        self.form.addRow(row(more, None))
        self.accepted.connect(lambda: (ticked := self._ticked()) != list(sources) and then(ticked))

    def _add(self, files: Sequence[str | Path]) -> None:
        for file in map(str, files):
            item = QListWidgetItem(file_name(file), self.list)
            item.setData(Qt.ItemDataRole.UserRole, file)
            item.setToolTip(as_tooltip(file))
            item.setCheckState(Qt.CheckState.Checked)

    def _ticked(self) -> list[str]:
        items = map(self.list.item, range(self.list.count()))
        checked = Qt.CheckState.Checked
        return [
            item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == checked
        ]


class PackDialog(QuestionDialog):
    """`then` gets the folder, and whether highlighted PDFs are wanted."""

    def __init__(
        self, parent: QWidget, summary: str, folder: Path, then: Callable[[Path, bool], object]
    ) -> None:
        super().__init__(parent, "Export evidence pack", "Export", summary)
        self.folder = QLineEdit(str(folder))
        self.folder.setAccessibleName("New folder")
        self.folder.textChanged.connect(lambda text: self.yes.setEnabled(bool(text.strip())))
        browse = button("Browse…", self._browse)
        browse.setAutoDefault(False)
        self.highlighted = QCheckBox("Add a copy of each PDF with the evidence &highlighted")
        self.form.addRow("New folder", row(self.folder, browse))
        self.form.addRow(self.highlighted)

        def answer() -> None:
            then(
                folder.parent / Path(self.folder.text()).expanduser(), self.highlighted.isChecked()
            )

        self.accepted.connect(answer)

    def _browse(self) -> None:
        start, box = Path(self.folder.text()), self.folder
        choose_new_name(self, "Name the pack", start, "", lambda p: box.setText(str(p)))
