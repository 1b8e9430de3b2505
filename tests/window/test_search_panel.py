import pymupdf
from PySide6.QtWidgets import QLabel, QListWidget, QPushButton

from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.ui.canvas.marks import MarkStyle
from pdfvision_gui.ui.documents.library import PdfId
from tests.pdfs import column, text_pdf


def said(widget):
    return " ".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def styles(v, page):
    return {mark.style for mark in v.tab.canvas.mark_sources["hits"](page)}


def test_scans_are_read_unasked_and_with_progress(viewer, sample):
    v, told = viewer(sample), set()
    v.window.search.session.progressed.connect(lambda: told.add(v.window.search.coverage.text))

    [hit] = v.search("gearbox")

    assert (hit.page, hit.source) == (3, Source.OCR)
    assert "Reading scans with OCR: 0 of 1 page done." in told
    assert v.coverage.startswith("4 of 4 pages searched")


def test_cancelled_scans_stay_unread_and_are_named(viewer, sample):
    # Other bytes, since a reading that is in the cache ends before it can be cancelled.
    sample.write_bytes(sample.read_bytes() + b"\n%unread\n")
    v = viewer(sample)
    session, banner = v.window.search.session, v.window.search.coverage

    def cancel():
        if banner.text.startswith("Reading scans"):
            session.progressed.disconnect(cancel)
            banner.findChildren(QPushButton)[-1].click()

    session.progressed.connect(cancel)
    v.wait(lambda: not session.ocr.is_automatic)

    assert v.search("gearbox") == []
    assert "Page 3 cannot be searched" in banner.text


def test_a_miss_is_not_passed_off_as_absence_and_ocr_mends_it(viewer, sample):
    v = viewer(sample, reads_scans=False)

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
    v = viewer(sample, search=["net sales"], reads_scans=False)
    v.results()
    v.window.settings.ocr_language = "xyz"

    v.press("Ctrl+R")

    v.wait(lambda: "install" in v.window.search.coverage.text.lower())
    assert len(v.search("operating income")) == 4


def test_the_details_name_each_unread_page(viewer, sample):
    v = viewer(sample, search=["net sales"], reads_scans=False)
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

    assert styles(v, 1) == {MarkStyle.HIDDEN, MarkStyle.HIT, MarkStyle.CURRENT}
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


def test_a_question_lists_its_best_passage_first_and_exports_it(viewer, sample, ledger, tmp_path):
    v = viewer(ledger, sample, export_dir=tmp_path / "out")
    v.press("Ctrl+5")

    hits = v.search("How much did they spend on plant?")

    assert "plant and equipment" in hits[0].text
    assert len(hits) > 1 and hits == sorted(hits, key=lambda hit: -hit.score)
    assert v.window.search.list.hits.lines(0)[0] == "sample.pdf"
    v.press("Return")
    v.wait(lambda: v.tab.path == sample)
    v.press("Ctrl+E")
    assert [match["page"] for match in v.exported()["matches"]] == [hits[0].page]


def test_words_that_stand_nowhere_are_offered_by_their_meaning(viewer, sample):
    v = viewer(sample)
    assert v.search("capex") == []

    v.click("Show in Meaning mode")

    assert "plant and equipment" in v.wait(lambda: v.pick).hit.text


def test_a_sentence_in_figure_mode_is_checked_as_a_memo_is(viewer, sample, tmp_path):
    v = viewer(sample, export_dir=tmp_path / "out")
    v.press("Ctrl+3")

    hits = v.search("Net income was $721 million in 2025")

    assert hits[0].text == "912"
    assert said(v.window.search.checks).startswith("✗ Differs: $721 million")
    v.press("Ctrl+E")
    assert [match["text"] for match in v.exported()["matches"]] == ["912"]
    v.search("Net income was $721 million in 2024")
    assert said(v.window.search.checks).startswith("✓ Confirmed")


def test_a_pdf_inside_another_is_searched_named_shown_and_exported(viewer, ledger, tmp_path):
    with pymupdf.open(text_pdf(tmp_path / "letter.pdf", [(72, 100, "See the annex.")])) as letter:
        letter.embfile_add("annex.pdf", ledger.read_bytes())
        letter.save(tmp_path / "bundle.pdf")
    v = viewer(tmp_path / "bundle.pdf", export_dir=tmp_path / "out")

    [hit] = v.search("entry 41 of")

    assert (hit.attachment, hit.page) == ("annex.pdf", 41)
    assert v.window.search.list.hits.lines(0)[0] == "annex.pdf in bundle.pdf"
    assert v.coverage == "61 of 61 pages searched"
    v.press("Return")
    v.wait(lambda: v.tab.pdf.attachment and v.tab.canvas.page == 41)
    assert MarkStyle.HIT in styles(v, 41)
    v.press("Esc")
    assert "(annex.pdf in bundle.pdf, page 41," in v.copied("Ctrl+C")
    v.press("Ctrl+E")
    assert [match["attachment"] for match in v.exported()["matches"]] == ["annex.pdf"]


def test_an_attached_pdf_opens_from_the_menu_and_its_scans_are_read(viewer, sample, tmp_path):
    with pymupdf.open(text_pdf(tmp_path / "letter.pdf", [(72, 100, "See the annex.")])) as letter:
        letter.embfile_add("annex.pdf", sample.read_bytes())
        letter.save(tmp_path / "bundle.pdf")
    v = viewer(tmp_path / "bundle.pdf")

    [hit] = v.search("gearbox")

    assert (hit.attachment, hit.source) == ("annex.pdf", Source.OCR)
    menu = v.window.commands.menus["Go"].actions()[-1].menu()
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    v.wait(lambda: v.window.windowTitle().startswith("annex.pdf in bundle.pdf"))


def test_a_struck_hit_is_drawn_differently_and_called_out(viewer, tmp_path):
    with pymupdf.open(text_pdf(tmp_path / "plain.pdf", [(72, 100, "The fee is $500 $750")])) as pdf:
        pdf[0].add_strikeout_annot(pdf[0].search_for("$500"))
        pdf.save(tmp_path / "redline.pdf")
    v = viewer(tmp_path / "redline.pdf", search=["$500"])
    v.results()

    assert styles(v, 1) == {MarkStyle.UNSURE, MarkStyle.CURRENT}
    assert v.window.evidence.alarm.text == "This text is struck out on the page."
    v.press("Esc")
    assert "struck out" in v.copied("Ctrl+C")


def test_a_folder_is_indexed_as_it_opens_and_the_index_rules_pages_out(
    viewer, sample, ledger, tmp_path
):
    v = viewer(tmp_path)
    v.results()
    library = v.window.library
    assert library.known(ledger).file.key in library.engine.index

    assert [hit.page for hit in v.search("entry 41 of the ledger")] == [41]

    assert len(v.window.search.session.results[PdfId(ledger)].pages) < 60
    assert v.coverage.startswith("64 of 64 pages searched")
