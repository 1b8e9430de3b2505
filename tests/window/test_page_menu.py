import pymupdf
import pytest
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QPlainTextEdit

from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.core.version import __version__
from tests.pdfs import text_pdf


@pytest.fixture
def v(viewer, ledger):
    """With "Entry 2 of" selected."""
    started = viewer(ledger)
    started.look_at(2)
    started.drag(2, (72, 96), (117, 96))
    return started


def print_to(v, path, *pages):
    v.press("Ctrl+P")
    dialog = v.dialog()
    dialog.printer().setOutputFileName(str(path))
    if pages:
        dialog.printer().setPrintRange(QPrinter.PrintRange.PageRange)
        dialog.printer().setFromTo(*pages)
    dialog.done(QDialog.DialogCode.Accepted)


def test_selected_words_are_searched(v):
    v.choose_on_page(2, (90, 96), "Search for “Entry 2 of”")

    assert [hit.page for hit in v.results()] == [2]


def test_selected_words_make_a_claim_that_is_not_checked_against_them(v):
    v.choose_on_page(2, (90, 96), "Make a Claim")

    dialog = v.dialog()
    texts = [box.text() for box in dialog.findChildren(QLineEdit)]
    texts += [box.toPlainText() for box in dialog.findChildren(QPlainTextEdit)]
    assert "Entry 2 of" in texts
    dialog.accept()
    entry = v.wait(lambda: v.window.review.queue.entry)
    assert (entry.claim.statement, entry.pdf, entry.check) == ("Entry 2 of", None, None)


def test_kept_words_leave_out_what_is_hidden_and_undo_is_under_edit(viewer, tmp_path):
    lines = [(72, 100, "The fee"), (120, 100, "secret", {"render_mode": 3}), (160, 100, "is due")]
    v = viewer(text_pdf(tmp_path / "fee.pdf", lines))
    v.look_at(1)
    v.press("Esc", "Ctrl+A")

    v.choose_on_page(1, (90, 96), "Keep as Evidence")

    model = v.window.review.model
    [hit] = v.wait(lambda: v.window.review.queue.entry).attached
    assert hit.text == "The fee is due"
    undo = v.window.commands.menus["Edit"].actions()[0]
    assert undo.text() == "Undo new claim"
    undo.trigger()
    v.wait(lambda: not model.entries)


def test_the_chosen_pages_are_printed(v, tmp_path):
    print_to(v, tmp_path / "paper.pdf", 2, 3)

    v.wait(lambda: v.message == "Printed 2 pages of ledger.pdf.")
    with pymupdf.open(tmp_path / "paper.pdf") as paper:
        second, third = (page.get_pixmap() for page in paper)
    assert second.samples != third.samples and not second.is_unicolor


def test_an_open_pdf_is_never_printed_over(v, ledger):
    before = ledger.read_bytes()

    print_to(v, ledger)

    assert v.message.startswith("Nothing was printed")
    assert ledger.read_bytes() == before


def test_open_does_not_start_in_the_programs_own_folder(viewer, ledger):
    v = viewer(ledger)
    assert v.tab
    v.window.open(resource_path("sample.pdf"))
    v.wait(lambda: v.tab.path != ledger)

    v.press("Ctrl+O")

    assert v.window.findChild(QFileDialog).directory().path() == str(ledger.parent)


def test_diagnostics_are_copied(viewer):
    v = viewer()

    v.window.commands["Copy Diagnostics"].trigger()

    v.wait(lambda: v.message.startswith("Copied"))
    assert QApplication.clipboard().text().startswith(f"pdfvision-gui {__version__}")
