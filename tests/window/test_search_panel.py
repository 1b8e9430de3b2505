import pymupdf
from PySide6.QtWidgets import QLabel, QListWidget

from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.ui.canvas.marks import Style
from tests.pdfs import column, text_pdf


def said(widget):
    return " ".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def styles(v, page):
    return {mark.style for mark in v.tab.canvas.mark_sources["hits"](page)}


def test_a_miss_is_not_passed_off_as_absence_and_ocr_mends_it(viewer, sample):
    v = viewer(sample)

    assert v.search("gearbox") == []
    assert v.coverage.startswith("3 of 4 pages searched")
    assert "Page 3 cannot be searched" in v.window.search.coverage.text
    assert "not searched" in v.window.search.list.placeholder
    assert v.window.thumbnails.pages.facts(3) == ("3", 0, True)

    v.click("Read with OCR")

    [hit] = v.wait(v.results)
    assert (hit.page, hit.source) == (3, Source.OCR)
    assert v.coverage.startswith("4 of 4 pages searched")
    assert not v.window.search.coverage.isVisible()
    assert [hit.page for hit in v.search("warranty")] == [3]


def test_after_a_miss_the_pictures_on_a_text_page_are_offered_to_ocr(viewer, tmp_path):
    with pymupdf.open(text_pdf(tmp_path / "sign.pdf", [(20, 50, "Gearbox failure")])) as sign:
        picture = sign[0].get_pixmap(dpi=300, clip=(0, 0, 160, 90))
    prose = column(
        72, 100, ["The site was inspected in spring, and a sign stood at its gate."] * 12
    )
    with pymupdf.open(text_pdf(tmp_path / "prose.pdf", prose)) as document:
        document[0].insert_image((72, 300, 392, 480), pixmap=picture)
        document.save(tmp_path / "illustrated.pdf")
    v = viewer(tmp_path / "illustrated.pdf")

    assert v.search("gearbox") == []
    assert "picture" in v.window.search.list.placeholder
    v.click("Read with OCR")

    assert [hit.source for hit in v.wait(v.results)] == [Source.OCR]


def test_a_missing_ocr_language_is_explained_and_search_goes_on(viewer, sample):
    v = viewer(sample, search=["net sales"])
    v.results()
    v.window.settings.ocr_language = "xyz"

    v.press("Ctrl+R")

    v.wait(lambda: "install" in v.window.search.coverage.text.lower())
    assert len(v.search("operating income")) == 4


def test_the_details_name_each_unread_page(viewer, sample):
    v = viewer(sample, search=["net sales"])
    v.results()

    v.press("Ctrl+I")

    entries = v.dialog().findChild(QListWidget)
    assert entries.item(0).text() == "sample.pdf: 3 of 4 pages searched"
    assert entries.item(1).text().startswith("Page 3: ")


def test_absence_is_stated_only_when_every_page_was_searched(viewer, ledger):
    v = viewer(ledger)

    assert v.search("gearbox") == []
    assert v.window.search.list.placeholder == "Nothing was found, and every page was searched."


def test_a_stopped_search_says_so_and_can_go_on(viewer, ledger):
    v = viewer(ledger)
    assert v.tab
    v.type("entry")

    v.press("F3", "Ctrl+.")

    assert "stopped" in v.window.search.coverage.text
    v.click("Continue")
    assert len(v.results()) == 60


def test_an_invalid_regex_is_explained_in_place(viewer, sample):
    v = viewer(sample)
    v.press("Ctrl+2")

    assert v.search("net (sales") == []
    assert "missing )" in said(v.window.search.form)

    v.type("|income)")
    assert len(v.results()) == 6
    assert said(v.window.search.form) == ""


def test_each_query_has_its_own_colour_and_outline(viewer, sample):
    v = viewer(sample)
    v.search("cost of sales")
    v.press("Ctrl+Shift+F")
    v.type("net income")

    assert [hit.query_index for hit in v.results()] == [0, 1]
    first, second = v.tab.canvas.mark_sources["hits"](2)
    assert first.colour != second.colour and first.variant != second.variant


def test_switches_narrow_a_search(viewer, sample):
    v = viewer(sample)
    assert len(v.search("net sale")) == 5

    v.press("Alt+C")
    assert len(v.results()) == 1
    v.press("Alt+W")
    assert v.results() == []


def test_a_source_can_be_left_out(viewer, sample):
    v = viewer(sample)
    assert {hit.source for hit in v.search("example")} == {
        Source.NATIVE, Source.LINK, Source.FORM_FIELD,
    }  # fmt: skip

    for action in v.window.search.sources.actions():
        action.setChecked(action.text() == "Form")

    assert [hit.context for hit in v.results()] == ["Example Cable Works"]
    assert "filtered" in said(v.window.search)


def test_hidden_text_is_drawn_differently_and_called_out(viewer, tmp_path):
    white = text_pdf(
        tmp_path / "white.pdf",
        [(72, 100, "The loan was repaid", {"color": (1, 1, 1)}), (72, 200, "The loan is open")],
    )
    v = viewer(white, search=["the loan"])
    v.results()

    assert styles(v, 1) == {Style.HIDDEN, Style.HIT, Style.CURRENT}
    assert v.window.evidence.alarm.text.startswith("No reader can see this text")
    v.press("Esc")
    assert "hidden text" in v.copied("Ctrl+C")
    v.press("F3")
    assert v.window.evidence.alarm.text == ""


def test_a_value_written_otherwise_is_offered(viewer, sample):
    v = viewer(sample)
    assert v.search("$1.58 billion") == []

    v.click("Show in Figure mode")

    detail = v.wait(lambda: v.pick).hit.detail
    assert detail.row_label == "Purchases of plant and equipment"
    v.wait(lambda: "rounds to 1.58 billion" in v.window.evidence.words.toPlainText())


def test_a_changed_number_in_a_quote_raises_an_alarm(viewer, sample):
    v = viewer(sample)
    assert v.search("Lenders may demand repayment within 60 days of any breach") == []

    v.click("Show in Quote mode")

    v.wait(lambda: v.pick)
    assert "differs from what you quoted" in v.window.evidence.alarm.text
    assert "within 60 30 days" in v.window.evidence.words.toPlainText()


def test_a_folder_is_searched_past_a_locked_and_a_broken_file(viewer, sample, locked, tmp_path):
    (tmp_path / "broken.pdf").write_text("<html>Not found</html>")
    v = viewer(tmp_path, search=["net sales"])

    assert len(v.results()) == 5
    model = v.window.search.list.hits
    assert [model.lines(row)[0] for row in range(3)] == ["broken.pdf", "locked.pdf", "sample.pdf"]
    assert "2 documents could not be read" in v.coverage


def test_named_pdfs_get_a_tab_each_and_a_closed_one_is_not_searched(viewer, sample, ledger, locked):
    v = viewer(locked, ledger, sample)
    documents = v.window.documents

    v.wait(lambda: {tab.path for tab in documents.tabs} == {ledger, sample})
    assert v.tab.path == ledger

    v.press("Ctrl+W")

    assert v.search("ledger") == []
    assert v.window.search.session.request.paths == (locked, sample)


def test_stepping_crosses_documents_and_one_can_be_searched_alone(viewer, sample, ledger):
    v = viewer(ledger, sample)
    assert len(v.search("ledger")) == 60
    assert len(v.search("cost of")) == 1

    v.press("Return")
    v.wait(lambda: v.tab.path == sample)
    assert v.tab.canvas.page == 2

    v.press("Alt+A")
    v.wait(lambda: v.window.search.session.request.paths == (sample,))
    assert v.search("ledger") == []


def test_markup_in_a_name_or_a_page_stays_text(viewer, tmp_path):
    markup = "<b>bold<img src=x> & more"
    path = text_pdf(tmp_path / "<h1>R&D[*].pdf", [(72, 100, markup)])
    v = viewer(path, search=["bold"])

    v.wait(lambda: v.window.evidence.words.toPlainText() == markup)

    labels = [each for each in v.window.findChildren(QLabel) if "<h1>" in each.text()]
    assert labels and all(each.textFormat().name == "PlainText" for each in labels)
    assert v.window.windowHandle().title().startswith(path.name)
