import json
from xml.etree import ElementTree

import pytest
import toon_format
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec import convert

from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.formats.markdown import escaping as markdown
from pdfvision_gui.formats.reports.markdown import to_markdown
from pdfvision_gui.formats.reports.model import CompactReport, FullReport, report_schema
from pdfvision_gui.formats.reports.xml import to_xml
from tests.pdfs import text_pdf

PROVENANCE = {"sha256": "0" * 64, "coverageComplete": True, "pagesNeedingOcr": []}
MARKUP = st.lists(st.sampled_from([*"\\`*_~|[]()<>!#&;:=+-. a1", "&amp;", "<b>", "7. "])).map(
    "".join
)
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def test_the_compact_report(report, memo):
    found = report(memo, "--search", "net sales", "--search", "euros", "--matches-only")
    assert (found["file"], found["totalPages"], found["totalMatches"]) == (str(memo), 3, 3)
    assert [(m["page"], m["queryIndex"]) for m in found["matches"]] == [(1, 0), (3, 0), (3, 1)]
    assert found["pageDiagnostics"] == [{"page": 2, "quality": {"nativeTextStatus": "empty"}}]
    assert (found["coverageComplete"], "pageUserUnits" in found) == (True, False)


def test_the_full_report(report, memo):
    found = report(memo, "--search", "euros", "--links")
    first, _, last = found["pages"]
    assert first["text"] == "Net sales rose, and net debt fell.\n\nMargins moved -5% -- twice."
    assert (first["matches"], first["links"]) == ([], [])
    assert [entry["matchCount"] for entry in found["overview"]] == [0, 0, 1]
    [match] = last["matches"]
    assert (match["query"], match["boxes"]) == ("euros", [match["bbox"]])
    assert {"region", "queryIndex"}.isdisjoint(match)
    assert "overview" not in report(memo, "-p", "1")


@pytest.mark.parametrize("flags", [[], ["--matches-only"]])
def test_toon_decodes_to_the_json(run, report, memo, flags):
    words = memo, "--search", "net", "--search", '1,"2": 3', *flags
    assert json.dumps(toon_format.loads(run(*words, "--toon").out)) == json.dumps(report(*words))


def test_hidden_text_is_called_out_in_every_format(run, tmp_path):
    lines = [(72, 100, "Plain words"), (72, 200, "secret", {"render_mode": 3})]
    words = text_pdf(tmp_path / "a.pdf", lines), "--search", "secret", "--matches-only"
    assert "HIDDEN from readers (invisible)" in run(*words).out
    assert ElementTree.fromstring(run(*words, "--xml").out).find("match").get("hidden")


def test_markup_in_a_pdf_stays_text_in_xml(run, tmp_path):
    text = '</text><b a="1">&amp; ]]>'
    pdf = text_pdf(tmp_path / 'a&"b.pdf'.replace('"', "'"), [(72, 100, text)])
    root = ElementTree.fromstring(run(pdf, "--search", text, "--search", "\x1b", "--xml").out)
    assert root.get("file") == str(pdf)
    assert root.findtext("pages/page/text").strip() == text
    assert root.find("pages/page/matches/match").get("query") == text


@given(st.lists(MARKUP.filter(str.strip), min_size=1, max_size=3))
def test_markup_in_a_pdf_stays_text_in_markdown(lines):
    def shown(source):
        inlines = [token.children for token in RENDERER.parse(source) if token.type == "inline"]
        return ["".join(p.content if p.type == "text" else "\n" for p in each) for each in inlines]

    tidy = [" ".join(line.split()) for line in lines]
    assert shown(markdown.paragraphs("\n".join(lines))) == ["\n".join(tidy)]
    assert shown(markdown.table(lines, [lines])) == tidy * 2


def test_the_published_schema_is_that_of_the_report_types():
    # fixtures/make_schema.py writes it again.
    assert json.loads(resource_path("report.schema.json").read_text("utf-8")) == report_schema()


def test_the_original_reports_fit_the_schema_and_broken_ones_do_not(shared, schema):
    reports = [json.loads(path.read_text()) for path in (shared / "peer-reports").glob("*.json")]
    assert len(reports) >= 6
    for each in reports:
        schema.validate(each)
        assert not schema.is_valid({**each, "totalPages": "1"})


def test_xml_and_markdown_follow_the_original(shared):
    def peer(name):
        return (shared / "peer-reports" / name).read_text()

    def elements(xml):
        return [(e.tag, e.attrib, e.text) for e in ElementTree.fromstring(xml).iter()]

    compact, full = json.loads(peer("compact.json")), json.loads(peer("full.json"))
    assert to_xml(convert(compact, CompactReport)).strip() == peer("compact.xml").strip()
    assert elements(to_xml(convert(full, FullReport))) == elements(peer("full.xml"))
    ours = to_markdown(convert(compact | PROVENANCE, CompactReport)).splitlines()
    assert [line for line in ours if line in peer("compact.md")] == peer("compact.md").splitlines()
