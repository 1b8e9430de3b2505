"""What a reviewer sees of the memo, the list and the card."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit

from pdfvision_gui.services.review.sources import versions_of
from pdfvision_gui.ui.review.rows import Obstacle


class Panel:
    def __init__(self, viewer):
        self.viewer, self.review = viewer, viewer.window.review
        self.press, self.type, self.wait = viewer.press, viewer.type, viewer.wait

    def settle(self):
        """Wait until all is checked and saved, its PDFs are located, and a claim is selected."""
        review, checks = self.review, self.review.checks

        def is_settled():
            used = {each for entry in review.model.entries.values() for each in versions_of(entry)}
            is_busy = (
                any(row.obstacle is Obstacle.CHECKING for row in review.queue.rows.values())
                or checks.under_way
                or review.model.unsaved
                or review.evidence._visiting.isActive()
                or used - {*checks.locations}
                or (review.model.tie_out and not review.memo.is_ready)
            )
            return review.queue.key and not is_busy

        self.wait(is_settled)
        return self

    def select(self, name):
        self.review.queue.select(self.entries[name].key)

    def answer(self, *texts):
        """Fill in the open dialog: a text for each box in turn, then Enter."""
        dialog = self.viewer.dialog()
        self.wait(dialog.isActiveWindow)
        for index, text in enumerate(texts):
            self.press(*(["Tab"] if index else []), "Ctrl+A")
            self.type(text)
        self.press("Return")
        self.viewer.activate()

    def choose_file(self, path):
        dialog = self.viewer.dialog()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.viewer.activate()

    def click_figure(self, page, x, y):
        """In the source, while the reading is being corrected."""
        form, viewer = self.review.evidence.form, self.viewer
        before = len(form.operands)
        QTest.mouseClick(
            viewer.tab.canvas.viewport(), Qt.MouseButton.LeftButton, pos=viewer.point(page, x, y)
        )
        self.wait(lambda: len(form.operands) != before)

    def save_as(self, path):
        self.press("Ctrl+S")
        self.choose_file(path)
        return self.wait(lambda: self.review.model.named)

    @property
    def entries(self):
        return {_name(entry): entry for entry in self.review.model.entries.values()}

    @property
    def listed(self):
        """Each claim with the machine's status."""
        return [(_name(row.entry), row.status_caption) for row in self._rows]

    @property
    def signs(self):
        """Each claim with the sign that it bears."""
        return {_name(row.entry): row.outcome and row.outcome.symbol for row in self._rows}

    @property
    def selected(self):
        return _name(self.review.queue.entry)

    @property
    def progress(self):
        return self.review.header.progress.text().partition(" · ")[0]

    @property
    def tally(self):
        return " ".join(each.text() for each in self.review.header.tallies.values())

    @property
    def trouble(self):
        return self.review.troubles.text

    @property
    def labels(self):
        return self.review.evidence.card.findChildren(QLabel)

    @property
    def card(self):
        return "\n".join(map(_as_read, self.labels))

    @property
    def places(self):
        places = self.review.evidence.card.places
        return [places.item(at).text() for at in range(places.count())]

    @property
    def _rows(self):
        return map(self.review.queue.rows.get, self.review.queue.listed)


def _name(entry):
    """A row goes by its id, and a memo's claim by its words."""
    return entry.claim.cited or entry.claim.id


def _as_read(label):
    if label.textFormat() == Qt.TextFormat.PlainText:
        return label.text()
    document = QTextDocument()
    document.setHtml(label.text())
    return document.toPlainText()
