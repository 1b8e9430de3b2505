import pymupdf
import pytest

from pdfvision_gui.core.text.layer import Hidden, Source


@pytest.fixture
def marked(new_path):
    def marked(*edits, rotation=0):
        document = pymupdf.open()
        page = document.new_page()
        page.insert_text((72, 100), "Supplier", fontsize=10)
        for edit in edits:
            edit(page)
        page.set_rotation(rotation)
        document.save(path := new_path())
        return path

    return marked


def field(kind, value, *, choices=None, top=88, **keys):
    def add(page):
        widget = pymupdf.Widget()
        widget.field_type, widget.field_name, widget.field_value = kind, f"field{top}", value
        widget.rect, widget.choice_values = pymupdf.Rect(150, top, 350, top + 16), choices
        widget.text_fontsize = 10
        xref = page.add_widget(widget).xref
        for key, entry in keys.items():
            page.parent.xref_set_key(xref, key, entry)

    return add


def link(anchor, target):
    def add(page):
        page.insert_text((72, 200), anchor, fontsize=10)
        page.insert_link(
            {"kind": pymupdf.LINK_URI, "uri": target, "from": pymupdf.Rect(70, 188, 300, 204)}
        )

    return add


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_form_value_is_found_once_and_cropped_with_its_label(find, marked, rotation):
    path = marked(field(pymupdf.PDF_WIDGET_TYPE_TEXT, "Harbour Freight"), rotation=rotation)

    [hit] = find(path, "freight")

    assert hit.source is Source.FORM_FIELD
    assert hit.bbox.contains(205, 96) and hit.bbox.width < 40
    assert hit.region.contains(75, 96)


def test_a_hidden_widget_is_not_searched(find, marked):
    assert find(marked(field(pymupdf.PDF_WIDGET_TYPE_TEXT, "secret", F="2")), "secret") == []


def test_a_value_that_the_field_does_not_show_is_called_out(find, marked):
    path = marked(field(pymupdf.PDF_WIDGET_TYPE_TEXT, "500", V="(900)"))

    assert [hit.hidden for hit in find(path, "500", "900")] == [None, Hidden.MISMATCH]


def test_a_list_is_found_by_what_was_chosen_and_not_by_its_other_options(find, marked):
    options = "[[(no)(Norway)][(se)(Sweden)][(fi)(Finland)]]"
    choice = field(pymupdf.PDF_WIDGET_TYPE_LISTBOX, "x", choices=["x"], Opt=options, V="[(no)(fi)]")

    hits = find(marked(choice), "norway", "sweden", "finland")

    assert [hit.text for hit in hits] == ["Norway", "Finland"]


def test_only_a_ticked_box_gives_its_export_value(find, marked):
    kind = pymupdf.PDF_WIDGET_TYPE_CHECKBOX

    [hit] = find(marked(field(kind, True), field(kind, False, top=200)), "yes")

    assert hit.bbox.top == pytest.approx(88)


def test_free_text_and_a_closed_note_are_each_found_once(find, marked):
    path = marked(
        lambda page: page.add_freetext_annot((72, 300, 300, 330), "approved in part"),
        lambda page: page.add_text_annot((72, 400), "approved by nobody"),
    )

    assert [hit.source for hit in find(path, "approved")] == [Source.ANNOTATION] * 2


def test_a_comment_on_a_highlight_is_found_but_is_not_text_on_the_page(find, engine, new_path):
    page = pymupdf.open().new_page()
    page.insert_text((72, 100), "Rent is due monthly.\nRepairs fall to the tenant.")
    for words, comment in (("due monthly", "Ask the agent"), ("the tenant", "the tenant")):
        page.add_highlight_annot(page.search_for(words)).set_info(content=comment)
    page.parent.save(path := new_path())

    [comment] = find(path, "ask the agent")

    assert comment.source is Source.ANNOTATION
    assert len(find(path, "tenant")) == 1
    assert (
        engine.open(path).page(1).text_in(comment.region).splitlines()[0] == "Rent is due monthly."
    )
    assert "agent" not in engine.open(path).page(1).text_in(comment.region)


@pytest.mark.parametrize(
    ("anchor", "sources"),
    [
        ("www.example.org/tariffs", [Source.NATIVE]),
        ("the new tariffs", [Source.NATIVE, Source.LINK]),
        ("read more", [Source.LINK]),
    ],
)
def test_a_link_counts_unless_it_is_printed_as_itself(find, marked, anchor, sources):
    path = marked(link(anchor, "https://www.example.org/tariffs"))

    assert [hit.source for hit in find(path, "tariffs")] == sources


@pytest.mark.parametrize(
    ("shown", "stored", "query", "hidden"),
    [
        ("12.5%", "0.125", "12.5%", [None]),
        ("$1,234.50", "1234.5", "1234.5", [None]),
        ("$1,234.50", "1234.5", "234", [None]),
        ("1.234,50", "1234.5", "1234.5", [None]),
        ("04/03/2019", "2019-03-04", "2019-03-04", [None]),
        ("100", "1000", "1000", [Hidden.MISMATCH]),
        ("1.5", "15", "15", [Hidden.MISMATCH]),
        ("12", "21", "21", [Hidden.MISMATCH]),
    ],
)
def test_a_value_is_found_as_shown_and_as_stored(find, marked, shown, stored, query, hidden):
    path = marked(field(pymupdf.PDF_WIDGET_TYPE_TEXT, shown, V=f"({stored})"))

    assert [hit.hidden for hit in find(path, query)] == hidden


def test_a_field_with_a_box_for_each_digit_holds_one_number(find, marked):
    comb = {"Ff": str(pymupdf.PDF_TX_FIELD_IS_COMB), "MaxLen": "9", "AP": "null"}

    [hit] = find(marked(field(pymupdf.PDF_WIDGET_TYPE_TEXT, "123456789", **comb)), "3456")

    assert hit.context == "123456789"


def test_a_value_in_white_is_hidden(find, marked):
    path = marked(field(pymupdf.PDF_WIDGET_TYPE_TEXT, "waived", DA="(/Helv 10 Tf 1 g)", AP="null"))

    assert [hit.hidden for hit in find(path, "waived")] == [Hidden.INVISIBLE]


@pytest.mark.parametrize("query", ["café", "caf%C3%A9", "menu"])
def test_a_link_is_found_once_with_or_without_its_escapes(find, marked, query):
    assert len(find(marked(link("here", "https://example.org/menu/caf%C3%A9")), query)) == 1
