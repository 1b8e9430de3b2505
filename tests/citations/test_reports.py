import pytest

from pdfvision_gui.cli.main import main
from pdfvision_gui.core.claims.model import InvalidClaim
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.services.check import Checker
from pdfvision_gui.services.check.pdf_finder import PdfFinder
from tests.citations.reading import claims_from_json, read_claims
from tests.pdfs import text_pdf

MATCH = {
    "page": 2,
    "text": "Net sales",
    "bbox": {"x": 72, "y": 92, "width": 40, "height": 10},
    "region": {"x": 60, "y": 88, "width": 200, "height": 18},
}


@pytest.fixture
def memo(tmp_path):
    return text_pdf(
        tmp_path / "memo.pdf", [(72, 100, "Debt fell.")], [(72, 100, "Net sales rose.")]
    )


@pytest.fixture
def printed(capsys):
    def output(*words):
        assert main([str(word) for word in words]) == 0
        return capsys.readouterr().out

    return output


@pytest.fixture
def checks(engine):
    return lambda claims, folder: list(Checker(PdfFinder(engine, folder).sources).check_all(claims))


@pytest.mark.parametrize("encoding", ["--json", "--toon"])
@pytest.mark.parametrize("shape", [["--matches-only"], []], ids=["compact", "full"])
def test_our_own_report_confirms(printed, checks, memo, shape, encoding):
    report = printed(memo, "--search", "net sales", "--search", "debt", *shape, encoding)

    found = checks(claims_from_json(report), memo.parent)

    assert [(c.status, c.claim.page, c.claim.quote, c.claim.extra["query"]) for c in found] == [
        ("confirmed", 1, "Debt", "debt"),
        ("confirmed", 2, "Net sales", "net sales"),
    ]
    assert all(check.claim.region and check.claim.sha256 == check.sha256 for check in found)


@pytest.mark.parametrize("encoding", ["--json", "--toon"])
def test_the_reports_of_several_pdfs_keep_their_files(printed, memo, encoding):
    other = text_pdf(memo.with_name("other.pdf"), [(72, 100, "Net sales fell.")])

    reports = printed(memo, other, "--search", "net sales", "--matches-only", encoding)

    assert [claim.file for claim in claims_from_json(reports)] == [str(memo), str(other)]


@pytest.mark.parametrize("encoding", ["--xml", "--markdown"])
def test_a_report_for_people_is_refused_with_the_remedy(printed, memo, encoding):
    with pytest.raises(InvalidClaim, match="--json or --toon"):
        claims_from_json(printed(memo, "--search", "debt", "--matches-only", encoding))


def test_a_pdf_that_is_not_the_cited_one_is_called_out(checks, memo):
    report = {"file": "D:\\agent\\memo.pdf", "sha256": "AB" * 32, "matches": [MATCH]}

    [check] = checks(claims_from_json(report), memo.parent)

    assert check.other_version
    assert "SHA-256 differs" in check.reason


def test_an_answer_of_the_mcp_server_is_a_report():
    answer = {"filePath": "in/memo.pdf", "query": "Net", "matches": [MATCH | {"line": 3}]}

    [claim] = claims_from_json(answer)

    assert (claim.file, claim.page, claim.quote) == ("in/memo.pdf", 2, "Net sales")
    assert (claim.region, claim.extra) == (Box(60, 88, 260, 106), {"query": "Net"})


def test_drawn_regions_run_ons_and_faults_of_a_report():
    astray = MATCH | {"bbox": MATCH["bbox"] | {"y": 500}}
    drawn = {"page": 1, "region": MATCH["region"], "text": ""}
    matches = [MATCH | {"continues": {"page": 3, "boxes": []}}, astray]
    failed = {"file": "b.pdf", "error": "encrypted_pdf", "message": "It is locked."}

    run_on, two_places, region, unread = claims_from_json(
        [
            {"file": "a.pdf", "matches": matches, "regions": [drawn]},
            failed | {"coverageComplete": False},
        ]
    )

    assert run_on.pages == (2, 3)
    assert two_places.problem.startswith("Match 2: It cites two places")
    assert (region.quote, region.region, region.problem) == (None, Box(60, 88, 260, 106), None)
    assert (unread.file, unread.problem[-13:]) == ("b.pdf", "It is locked.")


@pytest.mark.parametrize(
    "name",
    [
        *("compact.json", "compact.toon", "compact-rotated.json", "compact-userunit.json"),
        *("full.json", "full.toon"),
    ],
)
def test_reports_of_the_original_confirm_despite_their_drift(shared, checks, name):
    found = checks(read_claims(shared / "peer-reports" / name), shared)

    assert {check.status for check in found} == {"confirmed"}


def test_a_crop_of_the_original_cites_no_words_and_is_for_a_person(shared, checks):
    [check] = checks(read_claims(shared / "peer-reports" / "crop.json"), shared)

    assert check.status == "needs_review"
    assert check.region_text
