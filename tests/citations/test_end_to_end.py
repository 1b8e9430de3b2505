"""What the readers give, as the command reports it."""

import json

import pytest

from pdfvision_gui.cli.main import main
from tests.citations.test_answers import CITATION, PASSAGE
from tests.pdfs import text_pdf


@pytest.fixture
def check(tmp_path, capsys):
    pages = [[(72, 100, "Annual report for the year ended December 31, 2024")]] * 6
    pdf = text_pdf(tmp_path / "source.pdf", *pages, [(72, 100, PASSAGE)])

    def report_on(name, content):
        (tmp_path / name).write_text(content)
        status = main(["check", str(tmp_path / name), "--pdf", str(pdf), "--json"])
        return status, json.loads(capsys.readouterr().out)

    return report_on


@pytest.mark.parametrize(("figure", "status"), [("48", "confirmed"), ("84", "differs")])
def test_a_real_passage_does_not_confirm_a_wrong_sentence(check, figure, status):
    sentence = f"In 2024 revenue was ${figure} million."
    block = {"type": "text", "text": sentence, "citations": [CITATION | {"document_title": "AR"}]}

    _, report = check("reply.json", json.dumps({"role": "assistant", "content": [block]}))

    assert [(each["status"], each["claim"]) for each in report["checks"]] == [(status, sentence)]


def test_a_skipped_column_fails_a_check_whose_rows_all_hold(check):
    status, report = check("claims.csv", f"quote,page,Page in the annex\n{PASSAGE},7,2\n")

    assert (status, report["summary"]) == (3, {"confirmed": 1})
    assert "Page in the annex" in report["skipped"][0]
