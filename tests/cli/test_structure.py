from pathlib import Path
from xml.etree import ElementTree

import pymupdf
import pytest

from pdfvision_gui.core.errors import PageTimedOut
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.resources import resource_path

SAMPLE = resource_path("sample.pdf")


def test_a_table_is_read_the_same_on_a_turned_cropped_and_enlarged_page(report, tmp_path):
    document = pymupdf.open(SAMPLE)
    document.select([1])
    document.fullcopy_page(0)
    for key, value in {"Rotate": "90", "UserUnit": "2", "CropBox": "[20 30 600 780]"}.items():
        document.xref_set_key(document[1].xref, key, value)
    document.save(tmp_path / "a.pdf")
    flags = "--layout", "--render-visual-regions", "--render-output", tmp_path
    for page in report(tmp_path / "a.pdf", *flags, "--search", "(1,577)")["pages"]:
        cells = [
            [cell["text"] for cell in row["cells"]] for row in page["layout"]["tables"][0]["rows"]
        ]
        assert ["Purchases of plant and equipment", "(1,577)", "(1,204)", "(986)"] in cells
        assert (
            "\n".join(b["text"] for b in page["layout"]["blocks"]).split() == page["text"].split()
        )
        assert any(block.get("level") == 1 for block in page["layout"]["blocks"])
        hit = Box.from_json(page["matches"][0]["bbox"])
        [region] = [r for r in page["visualRegions"] if Box.from_json(r).contains(*hit.centre)]
        assert (region["kind"], Path(region["image"]).exists()) == ("table", True)


def test_fields_links_and_annotations_are_listed(run, report):
    flags = "--form-fields", "--links", "--annotations"
    first, *_, form = report(SAMPLE, *flags)["pages"]
    fields = {field["name"]: field for field in form["formFields"]}
    assert fields["supplier"]["value"] == "Example Cable Works"
    assert fields["supplier"]["label"]["text"] == "Supplier"
    assert (fields["inspected"]["checked"], fields["disputed"]["checked"]) == (True, False)
    assert (fields["terms"]["value"], fields["terms"]["displayValue"]) == ("N45", "Net 45 days")
    assert [note["contents"] for note in form["annotations"]] == ["Approved for payment"]
    assert [(link["type"], link.get("page")) for link in first["links"]] == [
        ("destination", 2),
        ("url", None),
    ]
    assert (
        ElementTree.fromstring(run(SAMPLE, *flags, "--xml").out).find(".//field/label") is not None
    )
    assert "| choice | terms | Payment terms | Net 45 days |" in run(SAMPLE, *flags).out


def test_ocr_stands_beside_the_text_and_completes_the_coverage(run, report):
    assert "INCOMPLETE" in run(SAMPLE, "-p", "3").out
    found = report(SAMPLE, "-p", "3", "--ocr")
    [page] = found["pages"]
    assert (page["text"], found["coverageComplete"]) == ("", True)
    assert "turbine" in [word["text"] for word in page["ocr"]["words"]]


@pytest.mark.parametrize("flag", ["--layout", "--visual-regions"])
def test_a_layout_that_fails_costs_only_itself(report, memo, monkeypatch, flag):
    def fail(*_):
        raise PageTimedOut("It took too long.")

    for module in ("export.full_report", "documents.visual_regions"):
        monkeypatch.setattr(f"pdfvision_gui.services.{module}.page_structure", fail)
    [page] = report(memo, "-p", "3", flag)["pages"]
    assert page["text"] == "Net sales are stated in euros."
    assert [warning["code"] for warning in page["warnings"]] == ["page_timed_out"]
