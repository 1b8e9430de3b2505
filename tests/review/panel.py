"""What a reviewer sees in the Review panel."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QLabel, QLineEdit

from pdfvision_gui.services.review.sources import versions_of


class Panel:
    def __init__(self, viewer):
        self.viewer, self.bench = viewer, viewer.window.workbench
        self.press, self.type, self.wait = viewer.press, viewer.type, viewer.wait

    def settle(self):
        """Wait until all is checked and saved, its PDFs are located, and a claim is selected."""
        bench, inspector = self.bench, self.bench.inspector

        def is_settled():
            used = {each for entry in bench.ledger.entries.values() for each in versions_of(entry)}
            is_busy = inspector.under_way or bench.ledger.unsaved or used - {*inspector.whereabouts}
            return bench.queue.key and not is_busy

        self.wait(is_settled)
        return self

    def select(self, name):
        self.bench.queue.select(self.entries[name].key)

    def answer(self, *texts):
        """Fill in the open dialog: a text for each box in turn, then Enter."""
        dialog = self.viewer.dialog()
        self.wait(dialog.isActiveWindow)
        for index, text in enumerate(texts):
            self.press(*["Tab"] * bool(index), "Ctrl+A")
            self.type(text)
        self.press("Return")
        self.viewer.activate()

    def choose_file(self, path):
        dialog = self.viewer.dialog()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.viewer.activate()

    @property
    def entries(self):
        return {entry.claim.id: entry for entry in self.bench.ledger.entries.values()}

    @property
    def listed(self):
        rows = map(self.bench.queue.rows.get, self.bench.queue.listed)
        return [(row.entry.claim.id, row.standing.caption) for row in rows]

    @property
    def selected(self):
        return self.bench.queue.entry.claim.id

    @property
    def progress(self):
        return self.bench.header.progress.text()

    @property
    def concern(self):
        return self.bench.concerns.text

    @property
    def labels(self):
        return self.bench.card.widget().findChildren(QLabel)

    @property
    def card(self):
        return "\n".join(map(_as_read, self.labels))


def _as_read(label):
    if label.textFormat() == Qt.TextFormat.PlainText:
        return label.text()
    document = QTextDocument()
    document.setHtml(label.text())
    return document.toPlainText()
