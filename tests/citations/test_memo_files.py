"""Each kind of memo file, read into the same blocks."""

import io

import docx
import pymupdf
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from pdfvision_gui.core.claims.memo import CellPlace
from pdfvision_gui.core.claims.model import InvalidClaim
from pdfvision_gui.core.errors import LimitExceeded
from pdfvision_gui.core.limits import MEMO_CHARACTERS
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.formats.check_input import from_bytes
from pdfvision_gui.formats.memos.html import read_html
from pdfvision_gui.formats.memos.markdown import read_markdown
from pdfvision_gui.formats.memos.word import WordMemo
from pdfvision_gui.services.inputs import input_from_bytes, read_input
from tests.pdfs import column, text_pdf, with_unicode_map

MARKDOWN = """\
## Results

Sales were **$48 million**[^1] at Müller &amp; Co.

1. Costs fell
   - by 5%

| Item | Amount |
|------|-------:|
| Debt | (12) |

[^1]: See p. 7.
"""
HTML = """<!DOCTYPE html><html><head><title>9</title><style>p {width: 9px}</style></head><body>
<h2>Results</h2><p>Sales were <b>$48
  million</b><sup><a href="#fn1">1</a></sup> at Müller &amp; Co.<span hidden>$9</span></p>
<ol><li><p>Costs <del>rose</del> fell</p><ul><li>by 5%</li></ul></li></ol>
<table><tr><th>Item<th>Amount<tr><td>Debt<td><p>(12)</p></table>
<ol><li id="fn1">See p. 7. <a href="#fnref1">&#8617;</a></li></ol>"""
BLOCKS = [
    ("heading", 2, "Results"),
    ("paragraph", 0, "Sales were $48 million at Müller & Co."),
    ("listItem", 1, "Costs fell"),
    ("listItem", 2, "by 5%"),
    *(("cell", 0, text) for text in ("Item", "Amount", "Debt", "(12)")),
    ("footnote", 0, "See p. 7."),
]


def add_xml(parent, xml):
    parent.extend(parse_xml(f"<w:p {nsdecls('w', 'm')}>{xml}</w:p>"))


def run(text, properties="", tag="t"):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'


def saved(document):
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def word():
    document = docx.Document()
    document.add_heading("Results", 2)
    add_xml(
        document.add_paragraph("Sales were ")._p,
        f"<w:del>{run('$84', tag='delText')}</w:del><w:ins>{run('$48', '<w:b/>')}</w:ins>"
        f'{run(" million", "<w:b/>")}<w:r><w:footnoteReference w:id="5"/></w:r>'
        f"{run('$9', '<w:vanish/>')}<w:hyperlink>{run(' at Müller &amp; Co.')}</w:hyperlink>",
    )
    document.add_paragraph("Costs fell", "List Number")
    numbering = '<w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr>'
    add_xml(document.add_paragraph("by 5%")._p.get_or_add_pPr(), numbering)
    table = document.add_table(3, 2)
    for cell, text in zip(
        table._cells, ("Item", "Amount", "Old", "9", "Debt", "(12)"), strict=True
    ):
        cell.text = text
    add_xml(table.rows[1]._tr.get_or_add_trPr(), "<w:del/>")
    note = f'<w:footnote w:id="5"><w:p>{run(" See p. 7.")}</w:p></w:footnote>'
    notes = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>".encode()
    name, package = PackURI("/word/footnotes.xml"), document.part.package
    part = Part(name, CONTENT_TYPE.WML_FOOTNOTES, notes, package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    return saved(document)


def blocks_of(memo):
    return [(block.kind, block.level, memo.shown(block.span).text) for block in memo.blocks]


def texts_of(memo):
    return [text for *_, text in blocks_of(memo)]


FILES = {
    "memo.md": MARKDOWN.encode(),
    "Windows.txt": MARKDOWN.replace("\n", "\r\n").encode("utf-16"),
    "no suffix": MARKDOWN.encode("utf-8-sig"),
    "memo.html": HTML.encode(),
    "HTML with no suffix": HTML.encode("cp1252"),
    "memo.docx": word(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_blocks(name):
    memo = from_bytes(FILES[name], name).memo

    assert blocks_of(memo) == BLOCKS
    assert [block.label for block in memo.blocks if block.label] == ["1.", "•", "1"]
    assert [block.cell for block in memo.blocks if block.cell] == [
        CellPlace(0, row, column, header=row == 0) for row in (0, 1) for column in (0, 1)
    ]
    bold = [memo.text[slice(*mark.span)] for mark in memo.marks if mark.kind == "bold"]
    assert " ".join(bold) == "$48 million"
    assert [mark.text for mark in memo.marks if mark.kind == "note"] == ["1"]


def test_the_text_of_a_plain_file_is_the_file_as_written(tmp_path):
    written = MARKDOWN.replace("\n", "\r\n")
    (tmp_path / "memo.md").write_bytes(written.encode())

    read = read_input([tmp_path / "memo.md"])

    assert read.memo.text == written
    assert "$48 million" in [written[slice(*claim.span)] for claim in read.claims]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("5*3 + 2*4 = 23", "5*3 + 2*4 = 23"),
        ("~$5 and ~$6, not ~~$7~~", "~$5 and ~$6, not "),
        (r"\$5 in [the *10-K*](https://example.org/9)", "$5 in the 10-K"),
        ("in 2018<sup>1</sup>, `1.5` at <Company>", "in 2018¹, 1.5 at <Company>"),
        ("\x1b[32mSales of $5\x1b[0m", "Sales of $5"),
        ("> ~~struck\n> twice~~ $5", " $5"),
        ("> first\n> second", "first\nsecond"),
        ("Margin:\n\n        5 / 20 = 25%", "5 / 20 = 25%"),
        ("```\n5 / 20 = 25%\n```", "5 / 20 = 25%"),
        ("| a |\n|---|\n| 1 | 48 |", "48"),
        ("Costs:\n• rent of $5\n• wages of $6", "wages of $6"),
    ],
)
def test_markdown_shows_every_figure_and_no_markup(written, shown):
    assert texts_of(read_markdown(written))[-1] == shown


def test_cells_pasted_with_their_tabs_are_a_table():
    memo = read_markdown("\t2024\t2023\nSales\t48\t45\n")

    assert [(b.cell.row, b.cell.column) for b in memo.blocks] == [
        (0, 1),
        (0, 2),
        (1, 0),
        (1, 1),
        (1, 2),
    ]


def test_shown_text_leads_back_to_the_memo():
    memo = read_markdown("R&amp;D was **\\$48** million.")
    shown = memo.shown(memo.blocks[0].span)

    span = shown.span(shown.text.index("$"), shown.text.index("."))

    assert memo.text[slice(*span)] == "$48** million"
    assert shown.offset(span.start) == shown.text.index("$")


PIECES = [*"*_~`[]()<>\\|#-:!&\t \n\r•", "**", "\n\n", "|---|", "```", "[^a]", "<b>", "&amp;", "x"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*PIECES, "§"]), max_size=25).map("".join))
def test_blocks_and_marks_stay_in_order_and_cover_every_word(text):
    memo = read_markdown(text)

    ends = [at for block in memo.blocks for at in block.span]
    assert ends == sorted(ends)
    for block in memo.blocks:
        shown = memo.shown(block.span)
        assert list(shown.origins) == sorted(shown.origins)
        assert len(shown.origins) == len(shown.text)
    if "```" not in text and "~~~" not in text and "]:" not in text:
        assert sum(text[slice(*b.span)].count("§") for b in memo.blocks) == text.count("§")


def test_html_cells_keep_their_columns_under_spans():
    memo = read_html(
        "<table><tr><th rowspan=2>Item<th colspan=2>Year<tr><th>2024<th>2023</table>"
        "<table><tr><td><p>An e-mail's 10<sup>6</sup></p><p>layout</p></table>"
    )

    assert [block.cell for block in memo.blocks] == [
        CellPlace(0, 0, 0, True, row_span=2),
        CellPlace(0, 0, 1, True, column_span=2),
        CellPlace(0, 1, 1, True),
        CellPlace(0, 1, 2, True),
        None,
        None,
    ]
    assert texts_of(memo)[-2:] == ["An e-mail's 10⁶", "layout"]


def test_word_runs_are_split_to_hold_just_a_span():
    read = WordMemo(word())

    def runs_at(words):
        start = read.memo.text.index(words)
        return read.runs(Span(start, start + len(words)))

    assert [(each.text, each.bold) for each in runs_at("48 mill")] == [
        ("48", True),
        (" mill", True),
    ]
    assert [each.text for each in runs_at("12")] == ["12"]
    assert "footnoteReference" in runs_at("p. 7")[0].element.xml
    assert WordMemo(saved(read.document)).memo.text == read.memo.text


def test_word_joins_paragraphs_whose_break_was_deleted_and_reads_boxes_and_equations():
    document = docx.Document()
    add_xml(document.add_paragraph("Sales were ")._p.get_or_add_pPr(), "<w:rPr><w:del/></w:rPr>")
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Debt: 12')}</w:p></w:txbxContent></w:pict></w:r>"
    part = "<m:{0}><m:r><m:t>{1}</m:t></m:r></m:{0}>".format
    fraction = f"<m:oMath><m:f>{part('num', 96)}{part('den', 2)}</m:f></m:oMath>"
    add_xml(document.add_paragraph()._p, box + fraction)

    assert texts_of(WordMemo(saved(document)).memo) == ["Sales were 96 / 2", "Debt: 12"]


def test_a_large_picture_in_word_is_reported_and_a_logo_is_not():
    Image.new("RGB", (20, 10)).save(picture := io.BytesIO(), "PNG")
    document = docx.Document()
    document.add_paragraph("Sales were $48 million.")
    for inches in 1, 5:
        document.add_picture(picture, Inches(inches))

    assert from_bytes(saved(document), "memo.docx").skipped == (
        "1 large picture in the memo could not be read as text.",
    )


def test_a_pdf_memo_loses_its_furniture_and_keeps_a_sentence_across_pages(engine, tmp_path):
    bodies = "In the year under review the net sales of the group were", "$48 million | as planned."
    pages = [
        [(72, 40, "Draft 3"), *column(72, 300, [body]), (300, 760, f"Page {number} of 2")]
        for number, body in enumerate(bodies, 1)
    ]
    path = text_pdf(tmp_path / "memo.pdf", *pages)

    from_file = read_input([path], engine=engine).memo
    piped = input_from_bytes(path.read_bytes(), "standard input", engine=engine).memo

    assert texts_of(from_file) == texts_of(piped) == ["Draft 3", " ".join(bodies)]
    assert (from_file.file, piped.file) == (str(path), "standard input")


def test_words_own_bullets_start_list_items_in_a_pdf(engine, tmp_path):
    items = "Total debt at the end of the year was $12 million", "Cash on hand was $5 million"
    with pymupdf.open(
        text_pdf(tmp_path / "a.pdf", column(72, 300, [f"*{i}" for i in items]))
    ) as pdf:
        with_unicode_map(pdf[0], {"*": "\uf0b7"})
        pdf.save(tmp_path / "memo.pdf")

    memo = read_input([tmp_path / "memo.pdf"], engine=engine).memo

    assert blocks_of(memo) == [("listItem", 1, item) for item in items]


@pytest.mark.parametrize(
    "text",
    [
        "# Notes on report.pdf\n\nSales were $48 million.",
        "[Draft] Sales were $48 million.",
        "Sales, amount and page are below.\nSales were $48 million.",
        "| Item | Figure |\n|---|---|\n| Sales | $48 million |",
        "Sales rose a great deal. " * 20 + "\n\n| Claim | Page |\n|---|---|\n| Up 5% | 7 |",
    ],
)
def test_a_memo_is_not_taken_for_claims(text):
    assert from_bytes(text.encode(), "memo.md").memo.text == text


def test_claims_can_be_read_as_a_memo_on_request():
    assert from_bytes(b"quote,page\nSales were $48,1", "a.csv", "memo").memo


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("memo.md", b" \n", "It is empty"),
        ("memo.md", b"Sales\0\0\0\x01\x02" * 40, "It is not text: line 1 has a NUL"),
        ("memo.html", b"<html><script>9</script></html>", "It holds no text"),
        ("memo.docx", saved(docx.Document()), "It holds no text"),
        ("memo.docx", word()[:2000], "It is damaged, or is not a Word document"),
        ("memo.rtf", b"{\\rtf1 Sales}", "It is Rich Text"),
        ("memo.html", b"<div>" * 1500 + b"48", "It is nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_memo_that_cannot_be_read_says_why(name, content, complaint):
    with pytest.raises(InvalidClaim, match=f"^{name}: {complaint}"):
        input_from_bytes(content, name)


def test_an_oversized_memo_is_refused():
    with pytest.raises(LimitExceeded, match=r"^memo\.txt: It is over the limit of 1,000,000"):
        input_from_bytes(b"Sales 48. " * (MEMO_CHARACTERS // 10 + 1), "memo.txt")
